"""A motif's surroundings in cells of 8 nt: patterns, G4Hunter sums and the cheapest folds.

A tile holds _ROW sides with position first, so a step along the sequence is _ROW bytes and every
loop is one run of vectors.
"""

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import abreast, compiled, step
from g4annot.motifs.blocks import FLANK
from g4annot.motifs.sites import INSIDE
from g4annot.motifs.strands import g4hunter_value
from g4annot.sequence.bases import A, C, G, N, T
from g4annot.text import Bytes

CELL = 8
# In a pattern, N stands for any base; alone, it is an unknown one.
SUMS = ("hunter", "A", "C", "G", "T", "N", "CC", "GGGG", "GGGAGGG", "GGGTGGG", "GGGNNGGG", "GGNGG")
FOLDS = ("fold2", "fold3", "fold4")

# Penalties of a fold, in arbitrary units that were chosen on design folds. They sum within a byte.
LOOP_BASE = 3  # each base of a loop; a T costs one less
LONG_LOOP = 6  # once for a loop of more than one base
LONGEST_LOOP = 8
BULGE = 14
NO_FOLD = 100

_LENGTH = FLANK + INSIDE
_ROW = 64
_FIRST = LONGEST_LOOP * _ROW  # Before and after the tile is padding.
_LAST = _FIRST + _LENGTH * _ROW
_N_SUMS, _N_FOLDS = len(SUMS), len(FOLDS)


def cells_of(contexts: Bytes) -> dict[str, NDArray[np.int16]]:
    """(cells, 2 * motifs) for each of SUMS and FOLDS: the 5' sides, then the 3' sides.

    A sum counts what ends in the cell. A fold is how far under NO_FOLD the cheapest one there is.
    """
    return dict(zip(SUMS + FOLDS, _cells(contexts.reshape(-1, _LENGTH)), strict=True))


@compiled(after=3000 * _LENGTH)
def _cells(sides: Bytes) -> NDArray[np.int16]:
    cells = np.zeros((_N_SUMS + _N_FOLDS, _LENGTH // CELL, len(sides)), np.int16)
    bases = np.zeros(_LAST + _FIRST, np.uint8)
    values = np.zeros((_N_SUMS, _LAST), np.int8)
    cost = np.full(_LAST, NO_FOLD, np.uint8)
    before = cost.copy()
    for begin in range(0, len(sides), _ROW):
        tile = sides[begin : begin + _ROW]
        for side in range(len(tile)):
            for place in abreast(0, _LENGTH):
                bases[_FIRST + _ROW * place + side] = tile[side, place]
        _mark_patterns(bases, values)
        for channel in range(_N_SUMS):
            _pool(values[channel], False, cells[channel], begin)
        before[:] = 0
        _add_tract(bases, before, cost, values[0])
        for channel in range(_N_SUMS, _N_SUMS + _N_FOLDS):
            _add_loop(bases, cost, before)
            _add_tract(bases, before, cost, values[0])
            _pool(values[0], True, cells[channel], begin)
    return cells


@step
def _mark_patterns(bases: Bytes, values: NDArray[np.int8]) -> None:
    for i in abreast(_FIRST, _LAST):
        b0, b1, b2, b3 = bases[i], bases[i - _ROW], bases[i - 2 * _ROW], bases[i - 3 * _ROW]
        x, y, z = bases[i + _ROW], bases[i + 2 * _ROW], bases[i + 3 * _ROW]
        values[0, i] = g4hunter_value(b3, b2, b1, b0, x, y, z)
        values[1, i], values[2, i], values[3, i] = b0 == A, b0 == C, b0 == G
        values[4, i], values[5, i], values[6, i] = b0 == T, b0 == N, (b0 == C) & (b1 == C)
        pair, g4 = (b0 == G) & (b1 == G), bases[i - 4 * _ROW] == G
        triple = pair & (b2 == G)
        looped = triple & (bases[i - 5 * _ROW] == G) & (bases[i - 6 * _ROW] == G)
        values[7, i] = triple & (b3 == G)
        values[8, i], values[9, i] = looped & g4 & (b3 == A), looped & g4 & (b3 == T)
        values[10, i] = looped & (bases[i - 7 * _ROW] == G)
        values[11, i] = pair & (b3 == G) & g4


@step
def _add_tract(bases: Bytes, before: Bytes, cost: Bytes, ease: NDArray[np.int8]) -> None:
    """With `_add_loop`, a shortest path. It sees bulged neighbours, which the motif misses."""
    for i in abreast(_FIRST, _LAST):
        g0, g1 = bases[i] == G, bases[i - _ROW] == G
        g2, g3 = bases[i - 2 * _ROW] == G, bases[i - 3 * _ROW] == G
        whole = np.uint8(before[i - 3 * _ROW] + NO_FOLD * ~(g0 & g1 & g2))
        bulged = np.uint8(before[i - 4 * _ROW] + BULGE + NO_FOLD * ~(g0 & g3 & (g1 | g2)))
        cost[i] = best = np.minimum(np.minimum(whole, bulged), np.uint8(NO_FOLD))
        ease[i] = NO_FOLD - best


@step
def _add_loop(bases: Bytes, cost: Bytes, after: Bytes) -> None:
    after[:_FIRST] = NO_FOLD
    for i in abreast(_FIRST, _LAST):
        loop, best = np.uint8(0), np.uint8(NO_FOLD)
        for n in range(LONGEST_LOOP):
            loop = np.uint8(loop + LOOP_BASE - (bases[np.uint64(i - n * _ROW)] == T))
            path = cost[np.uint64(i - (n + 1) * _ROW)] + loop + LONG_LOOP * (n > 0)
            best = np.minimum(best, np.uint8(path))
        after[i] = best


@step
def _pool(values: NDArray[np.int8], highest: bool, cells: NDArray[np.int16], begin: int) -> None:
    """The sum of each cell, or its highest value."""
    for cell in range(len(cells)):
        out, rows = cells[cell, begin : begin + _ROW], values[_FIRST + cell * CELL * _ROW :]
        for i in abreast(0, len(out)):
            pooled = rows[i]
            for k in range(1, CELL):
                value = rows[i + k * _ROW]
                pooled = np.maximum(pooled, value) if highest else np.int8(pooled + value)
            out[i] = pooled
