"""Counts over a whole run."""

from collections import Counter
from typing import Any

import numpy as np

from g4annot.settings.scan import LIKELY_P
from g4annot.table import Table

_MEDIANS = ("g4_score", "tm_c")


class Tally:
    """Values are rounded, so counting each one gives exact medians in constant memory."""

    def __init__(self) -> None:
        self.counts = {"motifs": 0, "plus": 0, "minus": 0, "likely_g4": 0}
        self._values: dict[str, Counter[float]] = {name: Counter() for name in _MEDIANS}

    def add(self, table: Table) -> None:
        minus = int(table.minus.sum())
        self.counts["motifs"] += len(table)
        self.counts["plus"] += len(table) - minus
        self.counts["minus"] += minus
        self.counts["likely_g4"] += int(np.sum(table["p_g4"] >= LIKELY_P))
        for name, seen in self._values.items():
            values, counts = np.unique(table[name][~np.isnan(table[name])], return_counts=True)
            seen.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))

    def medians(self) -> dict[str, Any]:
        return {name: _median(seen) for name, seen in self._values.items()}


def _median(seen: Counter[float]) -> float | None:
    if not seen:
        return None
    values, counts = np.array(sorted(seen.items())).T
    middle = [(seen.total() - 1) // 2, seen.total() // 2]
    return round(values[np.searchsorted(counts.cumsum(), middle, "right")].mean(), 3)
