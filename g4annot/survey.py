"""What a report or an analysis keeps of a scan: a few numbers a motif, and the best rows."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from g4annot.intervals import Intervals, on_axis
from g4annot.settings.scan import LIKELY_P
from g4annot.table import Table
from g4annot.text import Ints, Mask

BEST = 100
_KEPT = ("start", "end", "g4_score", "p_g4", "tm_c")


class Survey:
    """A writer that writes no file. Once finished, `motifs` has `record`, `minus` and _KEPT."""

    closed = False

    def __init__(self, more: Callable[[Table], dict[str, NDArray[Any]]] = lambda _: {}) -> None:
        """`more` gives further columns to keep."""
        self._more = more
        self._parts: list[Table] = []
        self._names: dict[bytes, int] = {}
        self._best: list[Table] = []

    def write(self, table: Table) -> None:
        kept = {"record": table.data["chrom"].numbered(self._names), "minus": table.minus}
        self._parts.append(Table(kept | {n: table[n] for n in _KEPT} | self._more(table)))
        self._best = [_best(Table.concatenate([*self._best, _best(table)]))]

    def finish(self, lengths: dict[bytes, int]) -> None:
        self.lengths, self.motifs = lengths, Table.concatenate(self._parts)
        number = {name: i for i, name in enumerate(lengths)}
        renumbered: Ints = np.array([number[name] for name in self._names], np.int64)
        self.motifs.data["record"] = renumbered[self.motifs["record"]]
        self._parts = []

    @property
    def best(self) -> Table:
        return self._best[0]

    @cached_property
    def likely(self) -> Mask:
        return self.motifs["p_g4"] >= LIKELY_P

    @cached_property
    def intervals(self) -> Intervals:
        record = self.motifs["record"]
        return Intervals(on_axis(record, self.motifs["start"]), on_axis(record, self.motifs["end"]))


def _best(table: Table) -> Table:
    return next(table[np.argsort(-table["g4_score"], kind="stable")[:BEST]].batches(BEST))
