"""Whether an oligonucleotide can fold by itself, and into what class of G4."""

from collections.abc import Iterator

import numpy as np

from g4annot.motifs.blocks import Block
from g4annot.motifs.chains import TRACTS
from g4annot.motifs.finding import motifs_by_class
from g4annot.motifs.strands import Strands
from g4annot.sequence.bases import Chunk, G
from g4annot.settings.scan import CLASSES, Search
from g4annot.text import MISSING, Ints, Mask, Text
from g4annot.tm.encoding import distinct_strands
from g4annot.tm.folds import best_folds
from g4annot.tm.predict import BATCH

LABELS = Text.of([*map(str.encode, CLASSES), MISSING])
NO_FOLD = len(CLASSES)
_BULGED_RUNS, _BULGED_G = 3, 11


def classify(sequences: Text) -> Ints:
    """An index into LABELS for each: the first class that a scan finds in it, else its fold's."""
    classes = [np.zeros(0, np.int64)]
    for begin in range(0, len(sequences), BATCH):
        strands, index = distinct_strands(sequences[begin : begin + BATCH])
        folds = best_folds(strands)
        bulged = (folds.end - folds.start > folds.tetrads).any(0)
        tests = [
            (~(folds.found & _has_tracts(strands)), NO_FOLD),
            *((found, kind) for kind, found in enumerate(_scanned(strands))),
            (folds.tetrads == 2, CLASSES.index("two_tetrad")),
            (bulged, CLASSES.index("bulged")),
        ]
        holds, kinds = zip(*tests, strict=True)
        classes.append(np.select(holds, kinds, CLASSES.index("long_loop"))[index])
    return np.concatenate(classes)


def _has_tracts(strands: Strands) -> Mask:
    """Four GG with a base between each, or three runs of GG or more and 11 G in all."""
    is_g = strands.bases == G
    edges = np.flatnonzero(np.diff(is_g, prepend=False))
    length, row = (
        edges[1::2] - edges[::2],
        np.searchsorted(strands.text.start, edges[::2], "right") - 1,
    )
    pairs, runs = (np.bincount(row, n, len(strands)) for n in ((length + 1) // 3, length > 1))
    return (pairs >= TRACTS) | ((runs >= _BULGED_RUNS) & (strands.total(is_g) >= _BULGED_G))


def _scanned(strands: Strands) -> Iterator[Mask]:
    block = Block.of([Chunk(np.roll(strands.bases, 1), [b""] * len(strands))])
    for motifs in motifs_by_class(block, G, Search(motifs="all")):
        yield np.isin(np.arange(len(strands)), block.record_at(motifs.start))
