"""Whether an oligonucleotide can fold by itself, and into what class of G4."""

import numpy as np

from g4annot.motifs.chains import TRACTS, chain_runs
from g4annot.motifs.strands import Strands
from g4annot.sequence.bases import G
from g4annot.settings.scan import CANONICAL_LOOP
from g4annot.text import MISSING, Ints, Mask, Text
from g4annot.tm.encoding import distinct_strands
from g4annot.tm.folds import best_folds
from g4annot.tm.predict import BATCH

LABELS = Text.of([MISSING, b"canonical", b"two_tetrad", b"bulged", b"long_loop"])
NO_FOLD = 0
_BULGED_RUNS, _BULGED_G = 3, 11


def classify(sequences: Text) -> Ints:
    """An index into LABELS for each."""
    classes = [np.zeros(0, np.int64)]
    for begin in range(0, len(sequences), BATCH):
        strands, index = distinct_strands(sequences[begin : begin + BATCH])
        folds = best_folds(strands)
        bulged = (folds.end - folds.start > folds.tetrads).any(0)
        tests = [
            ~(folds.found & _has_tracts(strands)),
            _canonical(strands),
            folds.tetrads == 2,
            bulged,
        ]
        classes.append(np.select(tests, range(len(tests)), len(tests))[index])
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


def _canonical(strands: Strands) -> Mask:
    chains = chain_runs(strands.runs, CANONICAL_LOOP, strands.run_row)
    return np.isin(np.arange(len(strands)), strands.run_row[chains.first_run[chains.is_motif]])
