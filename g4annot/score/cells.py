"""A motif's surroundings in cells of 8 nt: patterns, G4Hunter sums and the cheapest folds.

The loops step along the sequence with many sides abreast, which the compiler turns into vectors.
"""

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import compiled, step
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
_PAD = 8
_ABREAST = 256
_N_SUMS, _N_FOLDS = len(SUMS), len(FOLDS)


def cells_of(contexts: Bytes) -> dict[str, NDArray[np.int16]]:
    """(cells, 2 * motifs) for each of SUMS and FOLDS: the 5' sides, then the 3' sides.

    A sum counts what ends in the cell. A fold is how far under NO_FOLD the cheapest one there is.
    """
    return dict(zip(SUMS + FOLDS, _cells(contexts.reshape(-1, _LENGTH)), strict=True))


@compiled(after=30 * _LENGTH)
def _cells(sides: Bytes) -> NDArray[np.int16]:
    cells = np.zeros((_N_SUMS + _N_FOLDS, _LENGTH // CELL, len(sides)), np.int16)
    bases = np.zeros((_PAD + _LENGTH + _PAD, _ABREAST), np.uint8)
    # The cost of one to four tracts that end at each place, and of what may come before each.
    cost = np.full((_N_FOLDS + 1, _PAD + _LENGTH, _ABREAST), NO_FOLD, np.uint8)
    looped = cost.copy()
    looped[0] = 0
    for begin in range(0, len(sides), _ABREAST):
        n = min(_ABREAST, len(sides) - begin)
        for cell in range(_LENGTH // CELL):
            for i in range(n):
                for k in range(CELL):
                    bases[_PAD + CELL * cell + k, i] = sides[np.uint64(begin + i), CELL * cell + k]
        for cell in range(_LENGTH // CELL):
            totals = np.zeros((_N_SUMS + _N_FOLDS, _ABREAST), np.int8)
            for place in range(_PAD + CELL * cell, _PAD + CELL * cell + CELL):
                _add_patterns(bases, place, n, totals)
                for joined in range(_N_FOLDS + 1):
                    _extend_folds(bases, place, n, joined, cost, looped, totals)
            for channel in range(len(totals)):
                out = cells[channel, cell, begin:]
                for i in range(n):
                    out[i] = totals[channel, i]
    return cells


@step
def _add_patterns(bases: Bytes, p: int, n: int, totals: NDArray[np.int8]) -> None:
    for i in range(n):
        b0, b1, b2, b3 = bases[p, i], bases[p - 1, i], bases[p - 2, i], bases[p - 3, i]
        g4, g5, g6 = bases[p - 4, i] == G, bases[p - 5, i] == G, bases[p - 6, i] == G
        pair = (b0 == G) & (b1 == G)
        triple = pair & (b2 == G)
        totals[0, i] += g4hunter_value(
            b3, b2, b1, b0, bases[p + 1, i], bases[p + 2, i], bases[p + 3, i]
        )
        totals[1, i] += b0 == A
        totals[2, i] += b0 == C
        totals[3, i] += b0 == G
        totals[4, i] += b0 == T
        totals[5, i] += b0 == N
        totals[6, i] += (b0 == C) & (b1 == C)
        totals[7, i] += triple & (b3 == G)
        totals[8, i] += triple & (b3 == A) & g4 & g5 & g6
        totals[9, i] += triple & (b3 == T) & g4 & g5 & g6
        totals[10, i] += triple & g5 & g6 & (bases[p - 7, i] == G)
        totals[11, i] += pair & (b3 == G) & g4


@step
def _extend_folds(
    bases: Bytes, p: int, n: int, joined: int, cost: Bytes, looped: Bytes, totals: NDArray[np.int8]
) -> None:
    """One step of a shortest path over tracts and loops, after `joined` tracts.

    It sees the bulged neighbours that the canonical motif misses.
    """
    never = np.uint8(NO_FOLD)
    for i in range(n):
        g0, g1 = bases[p, i] == G, bases[p - 1, i] == G
        g2, g3 = bases[p - 2, i] == G, bases[p - 3, i] == G
        whole = looped[joined, p - 3, i]
        bulged = np.uint8(looped[joined, p - 4, i] + BULGE)
        whole, bulged = whole if g0 & g1 & g2 else never, bulged if g0 & g3 & (g1 | g2) else never
        cost[joined, p, i] = min(whole, bulged, never)
    if joined:
        for i in range(n):
            ease = np.int8(NO_FOLD - cost[joined, p, i])
            totals[_N_SUMS + joined - 1, i] = max(totals[_N_SUMS + joined - 1, i], ease)
    if joined < _N_FOLDS:
        for i in range(n):
            loop, best = np.uint8(0), never
            for length in range(1, LONGEST_LOOP + 1):
                loop = np.uint8(loop + LOOP_BASE - (bases[p + 1 - length, i] == T))
                path = cost[joined, p - length, i] + loop + LONG_LOOP * (length > 1)
                best = min(best, np.uint8(path))
            looped[joined + 1, p, i] = best
