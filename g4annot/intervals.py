"""Half-open intervals as arrays. All records lie far apart on one axis."""

from typing import Self

import numpy as np

from g4annot.text import Ints, Mask, ranges

RECORD = 1 << 34  # The room for one record, which begins half-way along it.


def on_axis(record: Ints, position: Ints | int) -> Ints:
    return record * RECORD + RECORD // 2 + position


class Intervals:
    """In any order, and free to overlap."""

    def __init__(self, start: Ints, end: Ints) -> None:
        self.start, self.end = start, end
        self._order = np.argsort(start, kind="stable")
        self._starts, self._reach = start[self._order], np.maximum.accumulate(end[self._order])

    def __len__(self) -> int:
        return len(self.start)

    def where(self, keep: Mask) -> Self:
        return type(self)(self.start[keep], self.end[keep])

    def touching(self, other: "Intervals") -> Mask:
        """Which of these share a base with `other`."""
        found = np.zeros(len(self), bool)
        found[self.overlaps(other.start, other.end)[1]] = True
        return found

    def overlaps(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Every pair that shares a base: an index into the arguments, and one into these.

        It is quickest when these are the shorter ones.
        """
        first = np.searchsorted(self._reach, start, side="right")
        count = np.maximum(np.searchsorted(self._starts, end) - first, 0)
        given, own = np.repeat(np.arange(len(start)), count), self._order[ranges(first, count)]
        shared = (self.end[own] > start[given]) & (end > start)[given]
        return given[shared], own[shared]

    def merged(self) -> Self:
        """The same bases, as sorted intervals that do not touch."""
        opens = np.ones(len(self.start), bool)
        opens[1:] = self._starts[1:] > self._reach[:-1]
        return type(self)(self._starts[opens], self._reach[np.roll(opens, -1)])

    def within(self, other: "Intervals") -> Self:
        """The parts of these that lie in merged `other`."""
        own, theirs = other.overlaps(self.start, self.end)
        start = np.maximum(self.start[own], other.start[theirs])
        return type(self)(start, np.minimum(self.end[own], other.end[theirs]))

    def gaps(self) -> Self:
        """All of the axis that these leave free."""
        merged, far = self.merged(), np.iinfo(np.int64).max
        return type(self)(np.append(-far, merged.end), np.append(merged.start, far))
