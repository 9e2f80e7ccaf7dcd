"""G-rich sequences in one flat array, with what the columns and both models read from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import abreast, compiled, step
from g4annot.motifs.chains import Runs, find_runs
from g4annot.sequence.bases import SEPARATOR, C, G
from g4annot.text import Bytes, Floats, Ints, Mask, Text, format_numbers, join

Base = np.uint8

_DIGITS = np.array([b"ACGT".find(byte) % 5 for byte in range(256)], np.uint8)  # 4 for no base


class Loops(NamedTuple):
    """The gaps between neighbouring runs of one sequence, for all sequences."""

    row: Ints
    start: Ints
    length: Ints


@dataclass(frozen=True)
class Strands:
    """Sequences in order, each followed by a SEPARATOR, so that no run spans two."""

    text: Text
    pairs: Mask | None = None  # the sequences in which two G make a run; elsewhere it takes three

    @classmethod
    def of(cls, sequences: Text) -> Self:
        spaced = join(sequences, SEPARATOR)
        return cls(Text(spaced.data, spaced.start, sequences.length))

    def __len__(self) -> int:
        return len(self.text)

    @property
    def bases(self) -> Bytes:
        return self.text.data

    def total(self, values: NDArray[np.int8] | Mask) -> Ints:
        """For each sequence, the sum of a value that is given for each of `bases`."""
        return sums_between(self.text.start, self.text.start + self.text.length, values.view("i1"))

    @cached_property
    def runs(self) -> Runs:
        """Runs of G, as indexes into `bases`."""
        if self.pairs is None:
            return find_runs(self.bases, G)
        runs = find_runs(self.bases, G, 2)
        row = np.searchsorted(self.text.start, runs.start, "right") - 1
        return runs.where(self.pairs[row] | (runs.end - runs.start > 2))

    @cached_property
    def n_runs(self) -> Ints:
        return np.diff(np.searchsorted(self.runs.start, self.text.start), append=len(self.runs.end))

    @cached_property
    def run_row(self) -> Ints:
        return np.repeat(np.arange(len(self)), self.n_runs)

    @cached_property
    def loops(self) -> Loops:
        before = np.flatnonzero(self.run_row[1:] == self.run_row[:-1])
        start = self.runs.end[before]
        return Loops(self.run_row[before], start, self.runs.start[before + 1] - start)

    def kmer_counts(self, k: int) -> Ints:
        """(sequences, 4 ** k): overlapping occurrences, in alphabetical order of the k-mers."""
        digits = _DIGITS.take(self.bases)
        code = np.zeros(max(len(digits) - k + 1, 0), np.int64)
        known = np.ones(len(code), bool)
        for offset in range(k):
            code = 4 * code + digits[offset:][: len(code)]
            known &= digits[offset:][: len(code)] < 4
        row = np.repeat(np.arange(len(self)), self.text.length + 1)[: len(code)]
        return np.bincount((row * 4**k + code)[known], minlength=len(self) * 4**k).reshape(-1, 4**k)

    def loop_lists(self) -> Text:
        return format_numbers(self.loops.length).in_lists(np.maximum(self.n_runs - 1, 0))

    def g4hunter(self) -> Floats:
        return self.total(_g4hunter_values(np.pad(self.bases, 3))) / np.maximum(self.text.length, 1)


@compiled(after=40_000)
def sums_between(start: Ints, end: Ints, values: NDArray[np.int8]) -> Ints:
    sums = np.zeros(len(start), np.int64)
    for row in range(len(start)):
        sums[row] = values[start[row] : end[row]].sum()
    return sums


@compiled(after=1_000_000)
def _g4hunter_values(padded: Bytes) -> NDArray[np.int8]:
    values = np.zeros(len(padded) - 6, np.int8)
    for i in abreast(0, len(values)):
        a, b, c, d = padded[i], padded[i + 1], padded[i + 2], padded[i + 3]
        values[i] = g4hunter_value(a, b, c, d, padded[i + 4], padded[i + 5], padded[i + 6])
    return values


@step
def g4hunter_value(a: Base, b: Base, c: Base, base: Base, x: Base, y: Base, z: Base) -> np.int8:
    """The middle one of seven bases scores the length of its run, up to 4: a G plus, a C minus.

    Bedrat, Lacroix and Mergny (2016), Nucleic Acids Research 44, 1746.
    """
    before, after = c == base, x == base
    two_before, two_after = before & (b == base), after & (y == base)
    run = 1 + before + after + two_before + two_after
    run = np.minimum(
        np.int8(run + (two_before & (a == base)) + (two_after & (z == base))), np.int8(4)
    )
    return np.int8(run * (base == G) - run * (base == C))
