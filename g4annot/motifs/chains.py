"""The motif, `(G{3,}N{1,12}){3,}G{3,}` at its longest, in terms of runs.

It is a maximal chain of runs of three or more G, at most `max_loop` apart, with room for four
tracts. A run of n has room for (n + 1) // 4, since a loop of one G can part two tracts.
"""

from typing import NamedTuple

import numpy as np

from g4annot.text import Bytes, Ints, Mask

MIN_TRACT = 3
TRACTS = 4


class Runs(NamedTuple):
    start: Ints
    end: Ints

    def where(self, keep: Mask) -> "Runs":
        return Runs(self.start[keep], self.end[keep])


class Chains(NamedTuple):
    start: Ints
    end: Ints
    first_run: Ints
    is_motif: Mask


def room(length: Ints) -> Ints:
    """How many tracts fit in a run."""
    return (length + 1) // (MIN_TRACT + 1)


def find_runs(bases: Bytes, base: int, shortest: int = MIN_TRACT) -> Runs:
    """Maximal runs of one base."""
    opens = same = np.zeros(len(bases) + 1 + shortest, bool)
    np.equal(bases, base, out=same[1:-shortest])
    for n in range(1, shortest):
        opens = opens[:-1] & same[n:]
    edges = np.flatnonzero(opens[1:] != opens[:-1])
    return Runs(edges[::2], edges[1::2] + shortest - 1)


def chain_runs(runs: Runs, max_loop: int, record: Ints | None = None) -> Chains:
    """Link neighbouring runs, but never those of two records."""
    opens = np.ones(len(runs.start), bool)
    opens[1:] = runs.start[1:] - runs.end[:-1] > max_loop
    if record is not None:
        opens[1:] |= record[1:] != record[:-1]
    first = np.flatnonzero(opens)
    tracts = np.add.reduceat(room(runs.end - runs.start), first)
    return Chains(runs.start[first], runs.end[np.roll(opens, -1)], first, tracts >= TRACTS)
