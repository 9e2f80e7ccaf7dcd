"""The alternative alleles of some VCF records, as arrays."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from g4annot.errors import InputError
from g4annot.sequence.alphabet import AMBIGUITY_CODES
from g4annot.sequence.names import Chromosomes, no_shared_name
from g4annot.text import Ints, Rows, Text, as_array, readable

if TYPE_CHECKING:
    from pysam import VariantRecord

_BASES = bytes(
    byte if byte in b"ACGT\0" else ord("N") if byte in b"N" + AMBIGUITY_CODES else ord("?")
    for byte in bytes(range(256)).upper()
)


@dataclass(frozen=True)
class Alleles:
    """`line` indexes the VCF's records, `number` a record's alleles, and `record` the genome's."""

    line: Ints
    number: Ints
    record: Ints
    start: Ints
    ref: Text
    alt: Text

    def __len__(self) -> int:
        return len(self.line)

    def __getitem__(self, rows: Rows) -> "Alleles":
        return Alleles(*(values[rows] for values in vars(self).values()))

    @property
    def end(self) -> Ints:
        return self.start + self.ref.length


class AlleleReader:
    """Places alleles on a genome's records, and counts those that have no place."""

    def __init__(
        self, lengths: Mapping[bytes, int], aliases: list[list[str]], source: str, partial: bool
    ) -> None:
        self._chromosomes = Chromosomes(map(readable, lengths), source, aliases)
        self._lengths = np.array([*lengths.values(), 0])
        self._source, self._partial = source, partial
        self._record_of: dict[int, int] = {}
        self._names: list[str] = []
        self.counts = Counter(
            records=0, alleles=0, symbolic=0, alleles_not_in_genome=0, alleles_past_the_end=0
        )

    def __call__(self, lines: "list[VariantRecord]") -> Alleles:
        contig, start = (
            np.fromiter(map(attrgetter(name), lines), np.int64, len(lines))
            for name in ("rid", "start")
        )
        alleles = [spelt or ("",) for spelt in map(attrgetter("alleles"), lines)]
        data = as_array("\0".join([*chain.from_iterable(alleles), ""]).encode().translate(_BASES))
        ends = np.flatnonzero(data == 0)
        length = np.diff(ends, prepend=-1) - 1
        spelt, symbolic = Text(data, ends - length, length), length == 0
        symbolic[np.searchsorted(ends, np.flatnonzero(data == ord("?")))] = True

        counts = np.fromiter(map(len, alleles), np.int64, len(lines))
        line, ref = np.repeat(np.arange(len(lines)), counts), np.cumsum(counts) - counts
        number = np.arange(len(line)) - ref[line]
        contigs, first, index = np.unique(contig, return_index=True, return_inverse=True)
        record = np.array([self._record(c, lines[i]) for c, i in zip(contigs, first, strict=True)])
        found = Alleles(line, number, record[index][line], start[line], spelt[ref[line]], spelt)

        plain = (number > 0) & ~symbolic & ~symbolic[ref[line]]
        placed = plain & (found.record >= 0)
        past = placed & ((found.end > self._lengths[found.record]) | (found.start < 0))
        if past.any() and not self._partial:
            bad, size = lines[line[past][0]], self._lengths[found.record[past][0]]
            raise InputError(
                self._source,
                f"{bad.chrom}:{bad.pos:,} lies outside that record, which has {size:,} bases. Is "
                "it another assembly? If the genome is cut short, pass --partial-genome",
            )
        self.counts.update(
            records=len(lines),
            alleles=len(line) - len(lines),
            symbolic=int(np.sum((number > 0) & ~plain)),
            alleles_not_in_genome=int(np.sum(plain & ~placed)),
            alleles_past_the_end=int(past.sum()),
        )
        return found[placed & ~past]

    def require_shared_names(self, genome: str) -> None:
        if self._names and max(self._record_of.values()) < 0:
            raise no_shared_name(self._source, self._names, genome, self._chromosomes.names)

    def _record(self, contig: int, line: "VariantRecord") -> int:
        if contig not in self._record_of:
            self._names.append(line.chrom)
            self._record_of[contig] = self._chromosomes.number_of(line.chrom)
        return self._record_of[contig]
