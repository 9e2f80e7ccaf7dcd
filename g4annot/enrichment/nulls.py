"""Moving regions to random places of the same length: anywhere, or with the same GC content."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from g4annot.enrichment.landscape import BIN, Landscape
from g4annot.intervals import Intervals
from g4annot.runner import ordered_map
from g4annot.text import Floats, Ints, Mask

NULLS = ("plain", "gc_matched")
MOST_PLACES = 6_000_000  # for each length; in a larger genome they are evenly spaced
LEAST_MATCHES = 20  # With fewer places of its GC content, a region takes the nearest in GC.
_AT_ONCE = 1 << 20
_MOST_THREADS = 4  # One thread makes the random moves, and cannot feed more.


class MotifCounter:
    def __init__(self, motifs: Intervals, likely: Mask) -> None:
        self._sides = []
        for edge in (motifs.start, motifs.end):
            order = np.argsort(edge)
            self._sides.append((edge[order], np.append(0, np.cumsum(likely[order]))))

    def __call__(self, start: Ints, end: Ints) -> Ints:
        """(2, intervals): the motifs that overlap each, and the likely G4s."""
        (starts, likely_started), (ends, likely_ended) = self._sides
        counts = np.empty((2, len(start)), np.int64)
        for begin in range(0, len(start), _AT_ONCE):
            part = start[begin : begin + _AT_ONCE]
            # In order, the searches stay in the cache. Sorting values is quicker than argsort.
            order = begin + np.sort(part * _AT_ONCE + np.arange(len(part))) % _AT_ONCE
            started = np.searchsorted(starts, end[order])
            ended = np.searchsorted(ends, start[order], side="right")
            counts[0, order] = started - ended
            counts[1, order] = likely_started[started] - likely_ended[ended]
        return counts


@dataclass(frozen=True)
class Draws:
    """The first two axes of each array are the null, and all motifs or likely G4s."""

    totals: Ints  # motifs in each draw
    per_region: Floats  # motifs in each region, over all draws
    regions_hit: Floats  # regions with a motif, over all draws
    unmoved: Mask  # for each region: no other place in the genome has room for it


class _Places(NamedTuple):
    first_bin: Ints
    percent: Ints  # of G and C, by which they are sorted


class _Move(NamedTuple):
    """Some draws of some regions of one set. `start` is (draws, regions)."""

    result: Draws
    null: int
    draws: slice
    rows: Ints
    start: Ints
    length: Ints


def draw(
    sets: list[tuple[Intervals, int]],
    landscape: Landscape,
    count: MotifCounter,
    seed: int,
    threads: int,
) -> list[Draws]:
    """For each set of regions, which lie outside gaps, its number of draws under both nulls."""
    results = [
        Draws(
            np.zeros((2, 2, n), int),
            np.zeros((2, 2, len(r))),
            np.zeros((2, 2)),
            np.zeros(len(r), bool),
        )
        for r, n in sets
    ]

    def counted(move: _Move) -> tuple[_Move, Ints, Ints, Ints]:
        counts = count(move.start.ravel(), (move.start + move.length).ravel())
        counts = counts.reshape(2, *move.start.shape)
        return move, counts.sum(2), counts.sum(1), np.count_nonzero(counts, axis=(1, 2))

    moves = _moves([regions for regions, _ in sets], results, landscape, seed)
    for move, totals, per_region, hit in ordered_map(counted, moves, min(threads, _MOST_THREADS)):
        move.result.totals[move.null, :, move.draws] += totals
        move.result.per_region[move.null][:, move.rows] += per_region
        move.result.regions_hit[move.null] += hit
    return results


def _moves(
    sets: list[Intervals], results: list[Draws], landscape: Landscape, seed: int
) -> Iterator[_Move]:
    """It also marks the regions that cannot move."""
    random = np.random.default_rng(seed)
    bins = [(regions.end - 1) // BIN - regions.start // BIN + 1 for regions in sets]
    classes = list(map(_rounded_up, bins))
    for width in np.unique(np.concatenate(classes)).tolist():
        places = _places(landscape, width, random)
        for regions, own_bins, own, result in zip(sets, bins, classes, results, strict=True):
            rows = np.flatnonzero(own == width)
            if not len(rows):
                continue
            start, length = regions.start[rows], (regions.end - regions.start)[rows]
            result.unmoved[rows] = not len(places.first_bin)
            percent = _percent(landscape.gc(start // BIN, own_bins[rows]))
            n, step = result.totals.shape[2], max(_AT_ONCE // len(rows), 1)
            for null, (low, high) in enumerate(_choices(places, percent)):
                for begin in range(0, n, step):
                    shape = (min(step, n - begin), len(rows))
                    moved = np.broadcast_to(start, shape)
                    if len(places.first_bin):
                        chosen = low + (random.random(shape) * (high - low)).astype(np.int64)
                        moved = places.first_bin[chosen] * BIN + start % BIN
                    yield _Move(result, null, slice(begin, begin + step), rows, moved, length)


def _rounded_up(bins: Ints) -> Ints:
    """To three binary digits, so that regions of any length share few lists of places."""
    unit = 1 << np.maximum(np.frexp(bins)[1].astype(np.int64) - 3, 0)
    return -(-bins // unit) * unit


def _percent(gc: Floats) -> Ints:
    return np.rint(100 * gc).astype(np.uint8)


def _places(landscape: Landscape, width: int, random: np.random.Generator) -> _Places:
    """Windows of `width` bins that hold no gap."""
    first = -(-landscape.stretches.start // BIN)
    room = np.maximum(landscape.stretches.end // BIN - width + 1 - first, 0)
    total = int(room.sum())
    step = max(min(width // 16, total // 100_000), total // MOST_PLACES + 1)
    index = np.arange(random.integers(step), total, step)
    before = np.cumsum(room) - room
    index += np.repeat(first - before, np.diff(np.searchsorted(index, before), append=len(index)))
    percent = _percent(landscape.gc(index, width))
    order = np.argsort(percent, kind="stable")
    return _Places(index[order], percent[order])


def _choices(places: _Places, percent: Ints) -> Iterator[tuple[Ints | int, Ints | int]]:
    """For each of NULLS, the range of places that a region may go to."""
    n = len(places.percent)
    yield 0, n
    low, high = (np.searchsorted(places.percent, percent, side) for side in ("left", "right"))
    spare = np.maximum(LEAST_MATCHES - (high - low) + 1, 0) // 2
    yield np.maximum(low - spare, 0), np.minimum(high + spare, n)
