"""Finding the few runs that can be part of a motif, without listing the many that cannot.

A tile of sequence is folded into eight lanes, one for each bit of a byte. Moving along the sequence
is then a slice, and one NumPy operation advances a pattern match in all lanes at once.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from g4annot.motifs.chains import MIN_TRACT, TRACTS, Runs, find_runs
from g4annot.text import Bytes, Ints

CELL = 64
_LANE = 1 << 17
_BITS = (1 << np.arange(8, dtype=np.uint8))[:, None]


def candidate_runs(bases: Bytes, base: int, max_loop: int) -> Runs:
    """Every run of every motif, and some others nearby, of which a few are cut short.

    `bases` is a whole number of cells long.
    """
    # With tracts of exactly three, a loop also takes in up to three spare bases of a run.
    longest_step = MIN_TRACT + max_loop + MIN_TRACT
    reach = (TRACTS - 1) * longest_step + 2 * MIN_TRACT
    wanted = np.zeros(len(bases) // CELL, bool)
    for tile in range(0, len(bases), 8 * _LANE):
        starts = tile + _matches(bases[tile : tile + 8 * _LANE + reach], base, longest_step, reach)
        for offset in (*range(0, reach, CELL), reach):
            wanted.put((starts + offset) // CELL, True, mode="clip")

    cells = np.flatnonzero(wanted)
    kept = bases.reshape(-1, CELL)[cells]
    kept[:-1][np.diff(cells) > 1, -1] = 0  # Cells that were apart must not share a run.
    start, end = find_runs(kept.ravel(), base)
    shift = (cells[start // CELL] - start // CELL) * CELL
    return Runs(start + shift, end + shift)


def _matches(tile: Bytes, base: int, longest_step: int, reach: int) -> Ints:
    """Where four triplets begin that each start 4 to `longest_step` after the one before."""
    lane = min(_LANE, len(tile) // 8 + 1)
    if missing := 8 * lane + reach - len(tile):
        tile = np.concatenate([tile, np.zeros(max(missing, 0), np.uint8)])
    lanes = (sliding_window_view(tile, lane + reach)[::lane][:8] == base).view(np.uint8)
    lanes *= _BITS
    same = np.bitwise_or.reduce(lanes)
    match = triplet = same[:-2] & same[1:-1] & same[2:]
    for _ in range(TRACTS - 1):
        match = _any_within(match, longest_step - MIN_TRACT)[MIN_TRACT + 1 :]
        match &= triplet[: len(match)]
    places = np.flatnonzero(match[:lane] != 0)
    lanes_hit, which = np.nonzero(match[places] & _BITS)
    return lanes_hit * lane + places[which]


def _any_within(bits: Bytes, width: int) -> Bytes:
    """The OR of each window of `width`, by doubling."""
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        bits = bits[:-step] | bits[step:]
        covered += step
    return bits
