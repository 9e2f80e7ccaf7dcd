"""The sequence around each allele, with it and without."""

from threading import Lock

import numpy as np

from g4annot.errors import InputError
from g4annot.intervals import RECORD, Intervals, on_axis
from g4annot.motifs.blocks import Block
from g4annot.sequence.bases import SEPARATOR, Chunk, Indexed, N
from g4annot.text import Ints, Text, as_array, readable
from g4annot.vcf.alleles import Alleles

_GAP = 8192  # Reading this many bases in vain costs as much as another fetch.


class Reference:
    """A genome that threads can share."""

    def __init__(self, index: Indexed, source: str) -> None:
        self._index, self._lock, self.source = index, Lock(), source
        lengths = index.lengths()
        self.names, self.lengths = np.array(list(lengths), object), np.array([*lengths.values()])

    def stretches(self, record: Ints, start: Ints, end: Ints) -> Text:
        low = on_axis(record, start)
        spans = Intervals(low, on_axis(record, end) + _GAP).merged()
        number, first = spans.start // RECORD, spans.start % RECORD - RECORD // 2
        length = spans.end - _GAP - spans.start
        with self._lock:
            parts = list(
                map(
                    self._index.fetch, self.names[number], first.tolist(), (first + length).tolist()
                )
            )
        span = np.searchsorted(spans.start, low, "right") - 1
        offset = (np.cumsum(length) - length - spans.start)[span]
        return Text(np.concatenate(parts), low + offset, end - start)


class Haplotypes:
    """Up to `margin` bases either side of some alleles."""

    def __init__(self, reference: Reference, alleles: Alleles, margin: int) -> None:
        self.reference, self.alleles, self.margin = reference, alleles, margin
        low = np.maximum(alleles.start - margin, 0)
        high = np.minimum(alleles.end + margin, reference.lengths[alleles.record])
        around = reference.stretches(alleles.record, low, high)
        self._at = around.start + alleles.start - low
        self._alt = len(around.data) + alleles.alt.start
        self._data = np.concatenate([around.data, alleles.alt.data, as_array(SEPARATOR)])

    def require_ref(self, vcf: str) -> None:
        """An unknown base, on either side, agrees with any."""
        alleles = self.alleles
        found, stated = (
            Text(self._data, self._at, alleles.ref.length).packed(),
            alleles.ref.packed(),
        )
        wrong = np.flatnonzero((found.data != stated.data) & (found.data != N) & (stated.data != N))
        if len(wrong):
            row = np.searchsorted(found.start, wrong[:1], "right") - 1
            name = readable(self.reference.names[alleles.record[row[0]]])
            ref, genome = (readable(text[row].tolist()[0][:30]) for text in (stated, found))
            raise InputError(
                vcf,
                f"REF is {ref} at {name}:{alleles.start[row[0]] + 1:,}, but "
                f"{self.reference.source} has {genome}. Is it the wrong assembly?",
            )

    def block(self, rows: Ints, margin: int, alt: bool) -> Block:
        """A record for each of `rows`, whose coordinate 0 is the allele's first base."""
        alleles, at, one = self.alleles[rows], self._at[rows], np.ones(len(rows), np.int64)
        left = np.minimum(alleles.start, margin)
        right = np.minimum(self.reference.lengths[alleles.record] - alleles.end, margin)
        middle = (self._alt[rows], alleles.alt.length) if alt else (at, alleles.ref.length)
        pieces = (
            (one * (len(self._data) - 1), one),
            (at - left, left),
            middle,
            (at + alleles.ref.length, right),
        )
        start, length = np.array(pieces).transpose(1, 2, 0).reshape(2, -1)
        bases = Text(self._data, start, length).packed().data
        block = Block.of([Chunk(bases, self.reference.names[alleles.record].tolist())])
        block.origin = block.first + left
        return block
