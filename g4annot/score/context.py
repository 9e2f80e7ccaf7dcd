"""Features of a motif's surroundings: composition, G4Hunter windows and the cheapest fold.

Arrays here are (cells, 2 * motifs): the 5' sides and then the 3' sides, each running inwards.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from g4annot.motifs.blocks import FLANK
from g4annot.score.cells import CELL, NO_FOLD, cells_of
from g4annot.text import Bytes

Array = NDArray[Any]
Named = Iterator[tuple[str, Array]]

DISTANCES = (0, 16, 48, 80, 120, 160, FLANK)
ZONES = {
    "far": slice(0, (FLANK - 112) // CELL),
    "mid": slice((FLANK - 112) // CELL, (FLANK - 48) // CELL),
    "near": slice((FLANK - 48) // CELL, FLANK // CELL),
    "motif": slice(FLANK // CELL, None),
}
WEAK_FOLD = 40


def context_features(contexts: Bytes) -> Named:
    """`contexts` as `Sites.contexts` gives them. Yields an array of (motifs,) for each feature."""
    cells = cells_of(contexts)
    for name in ("G", "C", "hunter"):
        yield from _binned(name, cells[name], DISTANCES)
    for name in ("T", "A"):
        yield from _binned(name, cells[name], (0, 16, 120))
    yield from _binned("CC", cells["CC"], (0, 120))
    yield from _binned("N", cells["N"], (0, FLANK))
    hunter = cells["hunter"]
    for width in (16, 32, 64, 128):
        half = width // 2 // CELL
        hunter = np.concatenate([hunter[:half], hunter[half:] + hunter[:-half]])
        yield from _best(f"hunter{width}", hunter)
    for name in ("GGGG", "GGGAGGG", "GGGTGGG", "GGGNNGGG", "GGNGG"):
        yield from _sides(f"{name}_flank", cells[name][: FLANK // CELL].sum(0, dtype=np.int16))
        yield name, _both(cells[name][ZONES["near"].start :].sum(0, dtype=np.int16))
    for n_tracts in (2, 3, 4):
        yield from _folds(n_tracts, cells[f"fold{n_tracts}"])


def _folds(n_tracts: int, ease: Array) -> Named:
    yield from _best(f"fold{n_tracts}", ease, zones=n_tracts == 4)
    weak = NO_FOLD - WEAK_FOLD * (n_tracts - 1) // 3
    excess = np.maximum(ease - weak, 0)
    for zone, cells in (("flank", slice(FLANK // CELL)), ("motif", ZONES["motif"])):
        yield from _sides(f"folds{n_tracts}_{zone}", excess[cells].sum(0, dtype=np.int16))
    yield f"folds{n_tracts}", _both(excess.sum(0, dtype=np.int16))


def _sides(name: str, values: Array) -> Named:
    yield from zip((f"{name}_5p", f"{name}_3p"), values.reshape(2, -1), strict=True)


def _both(values: Array) -> Array:
    return np.add(*values.reshape(2, -1))


def _binned(name: str, cells: Array, distances: tuple[int, ...]) -> Named:
    """Totals from the motif out to each distance, and between the distances."""
    within: Any = 0
    for near, far in pairwise(distances):
        between = cells[(FLANK - far) // CELL : (FLANK - near) // CELL].sum(0, dtype=np.int16)
        within = within + between
        yield from _sides(f"{name}_{near}to{far}", between)
        if near and far in (48, 120, FLANK):
            yield from _sides(f"{name}_0to{far}", within)
    yield f"{name}_flanks", _both(within)


def _best(name: str, cells: Array, zones: bool = True) -> Named:
    """The highest value anywhere, and in each zone."""
    yield name, cells.max(0).reshape(2, -1).max(0)
    if zones:
        for zone, rows in ZONES.items():
            yield from _sides(f"{name}_{zone}", cells[rows].max(0))
