"""What the nulls need to know of a genome: its GC content along the way, and its gaps.

Positions here are in the stream of all records, each after its one separator.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from g4annot.intervals import RECORD, Intervals, on_axis
from g4annot.motifs.chains import find_runs
from g4annot.sequence.bases import Chunk, N, is_gc
from g4annot.text import Floats, Ints

BIN = 64
LEAST_GAP = 10  # N's in a row


@dataclass(frozen=True)
class Landscape:
    gc_before: NDArray[np.uint32]  # G and C before each bin; it may wrap, as only differences count
    origin: Ints  # of each record
    length: Ints
    stretches: Intervals  # of sequence between gaps and the ends of records

    def gc(self, first: Ints, bins: Ints | int) -> Floats:
        return (self.gc_before[first + bins] - self.gc_before[first]) / (BIN * bins)

    def of_records(self, records: Ints) -> "Landscape":
        record = np.searchsorted(self.origin, self.stretches.start, side="right") - 1
        return replace(self, stretches=self.stretches.where(np.isin(record, records)))

    def from_axis(self, intervals: Intervals) -> Intervals:
        """Cut to the ends of their records."""
        record = intervals.start // RECORD
        start, end = (
            self.origin[record] + np.clip(at - on_axis(record, 0), 0, self.length[record])
            for at in (intervals.start, intervals.end)
        )
        return Intervals(start, end)


class LandscapeBuilder:
    def __init__(self) -> None:
        self._gc: list[NDArray[np.uint8]] = []
        self._unbinned = np.zeros(0, bool)
        self._unknown = [np.zeros((2, 0), np.int64)]
        self._position = 0

    def add(self, chunk: Chunk) -> None:
        gc = np.append(self._unbinned, is_gc(chunk.bases))
        whole = len(gc) // BIN * BIN
        self._gc.append(np.bitwise_count(np.packbits(gc[:whole]).view(np.uint64)))
        self._unbinned = gc[whole:]
        if N in chunk.bases:
            self._unknown.append(self._position + np.array(find_runs(chunk.bases, N, 1)))
        self._position += len(chunk.bases)

    def finish(self, lengths: dict[bytes, int]) -> Landscape:
        gc = np.concatenate([[0], *self._gc, [self._unbinned.sum()]], dtype="u4", casting="unsafe")
        length = np.fromiter(lengths.values(), np.int64, len(lengths))
        end = np.cumsum(length + 1)
        runs = Intervals(*np.hstack(self._unknown)).merged()
        gaps = runs.where(runs.end - runs.start >= LEAST_GAP)
        stretches = Intervals(end - length, end).within(gaps.gaps())
        return Landscape(np.cumsum(gc, out=gc), end - length, length, stretches)
