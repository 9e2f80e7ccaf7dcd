"""The non-canonical classes: four tracts with longer loops, with bulges, or of only two G.

A motif is a stretch of overlapping matches, widened to whole runs of G. So it is the same from
either end, and wherever the search began.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from g4annot.motifs.bits import Bits, backward, covering, forward, packed, positions
from g4annot.motifs.chains import TRACTS, Runs
from g4annot.sequence.bases import SEPARATOR
from g4annot.text import Bytes

Move = Callable[[Bits, Bits, int, Bits], Bits]


class Pattern(NamedTuple):
    tracts: tuple[str, ...]  # with x for any base but G; the set is its own mirror image
    longest_loop: int


PATTERNS = {
    "long_loop": Pattern(("GGG",), 30),
    "bulged": Pattern(("GGG", "GxGG", "GGxG", "GxxGG", "GGxxG", "GxxxGG", "GGxxxG"), 12),
    "two_tetrad": Pattern(("GG",), 7),
}


class Matcher:
    """One strand of `bases`: whole words, of which the first and the last hold no base."""

    def __init__(self, bases: Bytes, base: int) -> None:
        self._g = packed(bases == base)
        self._none = np.zeros_like(self._g)
        self._all = ~self._none
        self._free_for = {1: packed(bases != SEPARATOR[0])}

    def take(self, stretches: Runs) -> None:
        """Keep later matches out of these."""
        self._free_for = {1: self._free(1) & ~covering(*stretches, len(self._g))}

    def find(self, pattern: Pattern) -> Runs:
        tracts, longest = self._tracts(pattern), pattern.longest_loop

        def over_tract(move: Move, state: Bits) -> Bits:
            reached = self._none
            for length, starts in tracts.items():
                reached = move(state, starts, length, reached)
            return reached

        # Where a tract may start after k others, and where one may end before k others.
        may_start, may_end = [self._all], [self._all]
        for _ in range(TRACTS - 1):
            for move, states in ((forward, may_start), (backward, may_end)):
                states.append(self._over_loop(move, over_tract(move, states[-1]), longest))

        covered = used = self._none
        for length in range(max(tracts), 0, -1):
            if length in tracts:
                for start, end in zip(may_start, reversed(may_end), strict=True):
                    used = backward(end, start & tracts[length], length, used)
            covered = forward(covered, self._all, 1, used)

        # Two matches that are no more than a loop apart also make a match together.
        after = forward(covered, self._all, 1, self._none)
        first = covered & ~after & ~self._over_loop(forward, after, longest)
        last = after & ~covered & ~self._over_loop(backward, covered, longest)
        return self._widened(Runs(positions(first), positions(last)))

    def _free(self, n: int) -> Bits:
        """Where n bases begin that no motif has taken."""
        if n not in self._free_for:
            half = n // 2
            self._free_for[n] = backward(self._free(n - half), self._free(half), half, self._none)
        return self._free_for[n]

    def _tracts(self, pattern: Pattern) -> dict[int, Bits]:
        """For each length, where a tract of it begins."""
        begins = {"G": self._g & self._free(1), "x": ~self._g & self._free(1)}
        found: dict[int, Bits] = {}
        for tract in pattern.tracts:
            for tail in (tract[-n:] for n in range(2, len(tract) + 1)):
                if tail not in begins:
                    begins[tail] = backward(begins[tail[1:]], begins[tail[0]], 1, self._none)
            found[len(tract)] = found.get(len(tract), self._none) | begins[tract]
        return found

    def _over_loop(self, move: Move, state: Bits, longest: int) -> Bits:
        """What lies 1 to `longest` free bases on, by doubling."""
        reached, covered = move(state, self._free(1), 1, self._none), 1
        while n := min(covered, longest - covered):
            reached, covered = move(reached, self._free(n), n, reached), covered + n
        return reached

    def _widened(self, motifs: Runs) -> Runs:
        g = (self._g & self._free(1)).view(np.uint8)
        for edge, offset, way in ((motifs.start, -1, -1), (motifs.end, 0, 1)):
            rows = np.arange(len(edge))
            while len(rows):
                at = edge[rows] + offset
                rows = rows[g[at >> 3] >> (at & 7) & 1 == 1]
                edge[rows] += way
        return motifs
