"""Measured melting temperatures, in memory. A model carries those that it was fitted to."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from g4annot.text import Floats, Ints, Rows, Text
from g4annot.tm.features import Conditions

BELOW, EXACT, ABOVE = -1, 0, 1


@dataclass(frozen=True)
class Measurements:
    """For a `bound` other than EXACT, `tm_c` is the limit. `study` is text, such as a DOI."""

    sequence: Text
    study: Text
    cations: Floats
    fluorescence: Floats
    tm_c: Floats
    bound: Ints

    def __len__(self) -> int:
        return len(self.tm_c)

    def __getitem__(self, rows: Rows) -> "Measurements":
        return Measurements(*(values[rows] for values in vars(self).values()))

    @property
    def conditions(self) -> Conditions:
        return Conditions(self.cations, self.fluorescence, self.study.distinct()[1])

    @property
    def anywhere(self) -> Conditions:
        """The same buffers and methods, in a laboratory that no model has met."""
        return Conditions.standard(self.cations)._replace(fluorescence=self.fluorescence)

    def to_arrays(self) -> dict[str, Any]:
        arrays = dict(vars(self))
        for name in _TEXT:
            arrays[name], arrays[f"{name}_length"] = arrays[name].packed().data, arrays[name].length
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> Self:
        values = {field.name: arrays[field.name] for field in fields(cls)}
        for name in _TEXT:
            length = arrays[f"{name}_length"]
            if length.sum() != len(arrays[name]) or length.min() < 0:
                raise ValueError(f"{name} does not match its lengths")
            values[name] = Text.end_to_end(arrays[name], length)
        return cls(**values)

    def plus(self, other: "Measurements") -> "Measurements":
        mine, theirs = self.to_arrays(), other.to_arrays()
        return self.from_arrays({k: np.concatenate([mine[k], theirs[k]]) for k in mine})


_TEXT = ("sequence", "study")
