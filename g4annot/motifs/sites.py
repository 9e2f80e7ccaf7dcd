"""The motifs of one block, and the sequence in and around them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from g4annot.motifs.blocks import FLANK, MAX_MOTIF, Block, too_long
from g4annot.motifs.finding import motifs_by_class
from g4annot.motifs.strands import Strands
from g4annot.sequence.bases import C, G, N, read_strand
from g4annot.sequence.region import Region
from g4annot.settings.scan import CLASSES, Search
from g4annot.table import Table
from g4annot.text import Bytes, Ints, Mask, Rows, Text, format_numbers, join

INSIDE = 56  # How far a context reaches into the motif from each end.


@dataclass(frozen=True)
class Sites:
    """`start` and `end` index the block's bases, `record` its records, and `kind` CLASSES."""

    block: Block
    record: Ints
    start: Ints
    end: Ints
    minus: Mask
    kind: Ints

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Rows) -> "Sites":
        arrays = ("record", "start", "end", "minus", "kind")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def batches(self, size: int) -> Iterator["Sites"]:
        return (self[begin : begin + size] for begin in range(0, len(self), size))

    def coordinates(self) -> tuple[Ints, Ints]:
        origin = self.block.origin[self.record]
        return self.start - origin, self.end - origin

    def locations(self) -> Table:
        """The columns that say where each motif is."""
        start, end = self.coordinates()
        records, row_record = np.unique(self.record, return_inverse=True)
        chrom = Text.of(map(self.block.names.__getitem__, records.tolist()))[row_record]
        side = self.minus.astype(np.int64)
        suffix = Text.of([b"_plus", b"_minus"])[side]
        return Table(
            {
                "chrom": chrom,
                "start": start,
                "end": end,
                "name": join(b"G4_", chrom, b"_", format_numbers(start), suffix),
                "strand": Text.of([b"+", b"-"])[side],
                "motif": Text.of(map(str.encode, CLASSES))[self.kind],
            }
        )

    def strands(self) -> Strands:
        """The G-rich strand of each motif."""
        first, length = np.where(self.minus, self.end - 1, self.start), self.end - self.start
        bases = read_strand(length, first, 1 - 2 * self.minus, self.minus, self.block.bases)
        return Strands.of(Text.end_to_end(bases, length))

    def flank_lengths(self) -> Ints:
        """(2, motifs): how much of the left and the right flank the record has."""
        first, last = self.block.first[self.record], self.block.last[self.record]
        return np.minimum([self.start - first, last - self.end], FLANK)

    def contexts(self) -> Bytes:
        """(2, motifs, FLANK + INSIDE): the G-rich strand's 5' and 3' surroundings.

        Each row runs inwards, from the far end of a flank into the motif. N fills in past the
        record's ends.
        """
        backwards, minus = np.append(self.minus, ~self.minus), np.tile(self.minus, 2)
        first = np.where(
            backwards, np.tile(self.end + FLANK - 1, 2), np.tile(self.start - FLANK, 2)
        )
        length = np.full(len(first), FLANK + INSIDE)
        sides = read_strand(length, first, 1 - 2 * backwards, minus, self.block.bases)
        sides = sides.reshape(2, len(self), FLANK + INSIDE)
        flanks = self.flank_lengths()
        return cut_flanks(sides, self.end - self.start, np.where(self.minus, flanks[::-1], flanks))


def cut_flanks(contexts: Bytes, length: Ints, flanks: Ints) -> Bytes:
    """Overwrite with N all that lies beyond `flanks` (2, motifs) of each motif's ends."""
    rows = np.flatnonzero(flanks.min(0) < FLANK)
    place = np.arange(-FLANK, INSIDE, dtype=np.int16)
    near = -flanks[:, rows, None].astype(np.int16)
    far = np.minimum(length[rows] + flanks[::-1, rows], INSIDE)[..., None].astype(np.int16)
    contexts[:, rows] = np.where((place < near) | (place >= far), np.uint8(N), contexts[:, rows])
    return contexts


def find_sites(block: Block, search: Search, source: str) -> Sites:
    """The motifs that a block owns, by start."""
    found = [
        np.array([*runs, np.full(len(runs.start), base), np.full(len(runs.start), kind)])
        for base in {"both": [G, C], "plus": [G], "minus": [C]}[search.strand]
        for kind, runs in enumerate(motifs_by_class(block, base, search))
        if kind in search.classes
    ]
    start, end, base, kind = np.concatenate(found, axis=1)
    sites = Sites(block, block.record_at(start), start, end, base == C, kind)
    owned = (start >= block.own_from[sites.record]) & (start < block.own_to[sites.record])
    sites = sites[np.flatnonzero(owned)[np.argsort(start[owned], kind="stable")]]
    if len(long := sites[sites.end - sites.start > MAX_MOTIF]):
        raise too_long(source, block.names[long.record[0]])
    return _overlapping(sites, Region.parse(search.region)) if search.region else sites


def _overlapping(sites: Sites, region: Region) -> Sites:
    block = sites.block
    low, high = np.array(list(map(region.within, block.names)))[sites.record].T
    start, end = sites.coordinates()
    keep = (start < high) & (end > low)
    if block.circular:
        keep |= end - (block.own_to - block.own_from)[sites.record] > low
    return sites[keep]
