"""Features of a motif's surroundings: composition, G4Hunter windows and the cheapest fold.

Arrays here are (position, 2 * motifs): the 5' sides and then the 3' sides, each running inwards.
With position first, a step along the sequence is a slice and a window sum is a few additions.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from g4annot.motifs.blocks import FLANK
from g4annot.motifs.strands import g4hunter_values
from g4annot.sequence.bases import A, C, G, N, T
from g4annot.text import Bytes, Mask

Array = NDArray[Any]
Named = Iterator[tuple[str, Array]]

CELL = 8
DISTANCES = (0, 16, 48, 80, 120, 160, FLANK)
ZONES = {
    "far": slice(0, (FLANK - 112) // CELL),
    "mid": slice((FLANK - 112) // CELL, (FLANK - 48) // CELL),
    "near": slice((FLANK - 48) // CELL, FLANK // CELL),
    "motif": slice(FLANK // CELL, None),
}

# Penalties of a fold, in arbitrary units that were chosen on design folds. They sum within a byte.
LOOP_BASE = 3  # each base of a loop; a T costs one less
LONG_LOOP = 6  # once for a loop of more than one base
BULGE = 14
NO_FOLD = 100
WEAK_FOLD = 40


def context_features(contexts: Bytes) -> Named:
    """`contexts` as `Sites.contexts` gives them. Yields an array of (motifs,) for each feature."""
    bases = np.ascontiguousarray(contexts.reshape(-1, contexts.shape[-1]).T)
    is_a, is_c, is_g, is_t = (bases == base for base in (A, C, G, T))
    hunter = _cell_sums(g4hunter_values(is_g, is_c))
    yield from _binned("G", _cell_sums(is_g), DISTANCES)
    yield from _binned("C", _cell_sums(is_c), DISTANCES)
    yield from _binned("hunter", hunter, DISTANCES)
    yield from _binned("T", _cell_sums(is_t), (0, 16, 120))
    yield from _binned("A", _cell_sums(is_a), (0, 16, 120))
    yield from _binned("CC", _cell_sums(is_c & _later(is_c, 1)), (0, 120))
    yield from _binned("N", _cell_sums(bases == N), (0, FLANK))
    for width in (16, 32, 64, 128):
        hunter = hunter + _later(hunter, width // 2 // CELL)
        yield from _best(f"hunter{width}", hunter)
    pair = is_g & _later(is_g, 1)
    triple = pair & _later(is_g, 2)
    one_base_loop = triple & _later(triple, 4)
    patterns = {
        "GGGG": pair & _later(pair, 2),
        "GGGAGGG": one_base_loop & _later(is_a, 3),
        "GGGTGGG": one_base_loop & _later(is_t, 3),
        "GGGNNGGG": triple & _later(triple, 5),
        "GGNGG": pair & _later(pair, 3),
    }
    for name, ends in patterns.items():
        cells = _cell_sums(ends)
        yield from _sides(f"{name}_flank", cells[: FLANK // CELL].sum(0, dtype=np.int16))
        yield name, _both(cells[ZONES["near"].start :].sum(0, dtype=np.int16))
    bulged = (pair & _later(is_g, 3)) | (is_g & _later(pair, 2))
    yield from _folds({3: _penalty(triple, 0), 4: _penalty(bulged, BULGE)}, is_t)


def _folds(tracts: dict[int, Bytes], is_t: Mask) -> Named:
    """How cheaply two, three and four tracts can be joined, ending at each position.

    This is a shortest path over tracts and loops of 1-8, and it sees bulged neighbours that the
    canonical motif misses. `tracts` gives, by length, the penalty of one that ends at a position.
    """
    steps = {1: LOOP_BASE - is_t.view(np.uint8)}
    for width in (2, 4):
        steps[width] = steps[width // 2] + _later(steps[width // 2], width // 2)

    cost = np.minimum(*tracts.values())
    ceiling = np.full_like(cost, NO_FOLD)
    for n_tracts in (2, 3, 4):
        one_base = _later(cost, 1, NO_FOLD) + steps[1]
        loop = one_base + np.uint8(LONG_LOOP)
        for width, step in steps.items():
            np.minimum(loop[width:], loop[:-width] + step[width:], out=loop[width:])
        np.minimum(loop, one_base, out=loop)
        cost = ceiling.copy()
        for length, penalty in tracts.items():
            np.minimum(cost[length:], loop[:-length] + penalty[length:], out=cost[length:])

        ease = NO_FOLD - cost.reshape(-1, CELL, cost.shape[1]).min(1).astype(np.int16)
        yield from _best(f"fold{n_tracts}", ease, zones=n_tracts == 4)
        weak = NO_FOLD - WEAK_FOLD * (n_tracts - 1) // 3
        excess = np.maximum(ease - weak, 0)
        for zone, cells in (("flank", slice(FLANK // CELL)), ("motif", ZONES["motif"])):
            yield from _sides(f"folds{n_tracts}_{zone}", excess[cells].sum(0, dtype=np.int16))
        yield f"folds{n_tracts}", _both(excess.sum(0, dtype=np.int16))


def _penalty(present: Mask, cost: int) -> Bytes:
    return NO_FOLD - present.view(np.uint8) * np.uint8(NO_FOLD - cost)


def _later(values: Array, steps: int, fill: int = 0) -> Array:
    """At each position, the value from `steps` before."""
    moved = np.empty_like(values)
    moved[:steps], moved[steps:] = fill, values[:-steps]
    return moved


def _cell_sums(values: Array) -> Array:
    cells = values.view(np.int8).reshape(-1, CELL, values.shape[1])
    return cells.sum(1, dtype=np.int8).astype(np.int16)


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
