"""From sequences and conditions to a kernel's inputs, scaled as the training rows were."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from g4annot.motifs.strands import Strands
from g4annot.text import Floats, Ints, Text
from g4annot.tm.features import Conditions, Groups
from g4annot.tm.kernels import Inputs
from g4annot.tm.recipes import Recipe

MAX_LENGTH = 2000  # Of a longer sequence, only this much is read.


def heads(strands: Strands) -> Strands:
    data, start, length = vars(strands.text).values()
    if length.max(initial=0) <= MAX_LENGTH:
        return strands
    return Strands.of(Text(data, start, np.minimum(length, MAX_LENGTH)))


def distinct_strands(sequences: Text) -> tuple[Strands, Ints]:
    """Each sequence once, and which of those each row is."""
    distinct, index = sequences.distinct()
    return heads(Strands.of(distinct)), index


def distinct_conditions(conditions: Conditions) -> tuple[Conditions, Ints]:
    _, first, index = np.unique(
        np.column_stack(conditions), axis=0, return_index=True, return_inverse=True
    )
    return conditions.take(first), index.ravel()


def _matrix(named: dict[str, np.ndarray]) -> Floats:
    return np.array(list(named.values()), np.float64).T


@dataclass(frozen=True)
class Encoder:
    recipe: Recipe
    features: dict[str, list[str]]
    scalings: dict[str, Floats]

    @classmethod
    def fitted(cls, recipe: Recipe, sequences: Text, conditions: Conditions) -> Self:
        groups = recipe.sequence(distinct_strands(sequences)[0]) | recipe.conditions(conditions)
        scalings = {name: scaler(_matrix(groups[name])) for name, scaler in recipe.scalers.items()}
        return cls(recipe, {name: list(group) for name, group in groups.items()}, scalings)

    def inputs(self, sequences: Text, conditions: Conditions) -> Inputs:
        strands, sequence = distinct_strands(sequences)
        conditions, condition = distinct_conditions(conditions)
        groups = self.recipe.sequence(strands), self.recipe.conditions(conditions)
        return Inputs(self.scaled(groups[0]), self.scaled(groups[1]), sequence, condition)

    def scaled(self, groups: Groups) -> dict[str, Floats]:
        matrices = {name: _matrix(named) for name, named in groups.items()}
        for name in matrices.keys() & self.scalings.keys():
            centre, scale, low, high = self.scalings[name]
            matrices[name] = (matrices[name].clip(low, high) - centre) / scale
        return matrices
