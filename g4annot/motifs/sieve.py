"""Finding the few runs that can be part of a motif, without listing the many that cannot.

A tile of sequence is folded into eight lanes, one for each bit of a byte. Moving along the sequence
is then a slice, and one pass over the bytes advances a pattern match in all lanes at once.
"""

import numpy as np

from g4annot.compiled import abreast, compiled, step
from g4annot.motifs.chains import MIN_TRACT, TRACTS, Runs, find_runs
from g4annot.text import Bytes, Mask

CELL = 64
_LANE = 8192


def candidate_runs(bases: Bytes, base: int, max_loop: int) -> Runs:
    """Every run of every motif, and some others nearby, of which a few are cut short.

    `bases` is a whole number of cells long.
    """
    # With tracts of exactly three, a loop also takes in up to three spare bases of a run.
    longest_step = MIN_TRACT + max_loop + MIN_TRACT
    cells = np.flatnonzero(_cells_to_search(bases, np.uint8(base), longest_step))
    kept = bases.reshape(-1, CELL)[cells]
    kept[:-1][np.diff(cells) > 1, -1] = 0  # Cells that were apart must not share a run.
    start, end = find_runs(kept.ravel(), base)
    shift = (cells[start // CELL] - start // CELL) * CELL
    return Runs(start + shift, end + shift)


@compiled(after=26_000_000)
def _cells_to_search(bases: Bytes, base: np.uint8, longest_step: int) -> Mask:
    """Those with any of four triplets that each start 4 to `longest_step` after the one before."""
    wanted = np.zeros(len(bases) // CELL, np.bool_)
    reach = (TRACTS - 1) * longest_step + 2 * MIN_TRACT
    lane = min(_LANE, len(bases) // 8)
    triplet = np.zeros(lane + reach, np.uint8)
    match, spare = triplet.copy(), triplet.copy()
    for tile in range(0, len(bases), 8 * lane):
        _fold(bases[tile:], base, lane, spare)
        for i in abreast(0, len(spare) - 2):
            match[i] = triplet[i] = spare[i] & spare[i + 1] & spare[i + 2]
        for _ in range(TRACTS - 1):
            covered = 1  # The OR of each window, by doubling.
            while covered < longest_step - MIN_TRACT:
                later = match[min(covered, longest_step - MIN_TRACT - covered) :]
                for i in abreast(0, len(later)):
                    spare[i] = match[i] | later[i]
                covered += len(match) - len(later)
                match, spare = spare, match
            for i in abreast(0, len(match) - MIN_TRACT - 1):
                spare[i] = triplet[i] & match[i + MIN_TRACT + 1]
            match, spare = spare, match
        for word in np.flatnonzero(match[:lane].view(np.uint64)):
            for i in range(8 * word, 8 * word + 8):
                for bit in range(8 if match[i] else 0):
                    if match[i] >> bit & 1:
                        start = tile + bit * lane + i
                        wanted[start // CELL : (start + reach) // CELL + 1] = True
    return wanted


@step
def _fold(bases: Bytes, base: np.uint8, lane: int, same: Bytes) -> None:
    same[:] = 0
    for bit in range(8):
        part, mark = bases[bit * lane :][: len(same)], np.uint8(1 << bit)
        for i in abreast(0, len(part)):
            same[i] |= mark * (part[i] == base)
