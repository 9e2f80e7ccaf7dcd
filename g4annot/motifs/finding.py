"""The motifs of one strand of a block. Each class is sought in what those before it leave free."""

from collections.abc import Iterator

import numpy as np

from g4annot.motifs.blocks import Block
from g4annot.motifs.chains import MIN_TRACT, Runs, chain_runs
from g4annot.motifs.relaxed import PATTERNS, Matcher
from g4annot.motifs.sieve import candidate_runs
from g4annot.settings.scan import CLASSES, Search
from g4annot.text import Ints


def motifs_by_class(block: Block, base: int, search: Search) -> Iterator[Runs]:
    """For each of CLASSES, up to the last that is wanted. `base` is G or C."""

    def canonical(runs: Runs) -> Runs:
        chains = chain_runs(runs, search.max_loop, block.record_at(runs.start))
        return Runs(chains.start, chains.end).where(chains.is_motif)

    runs = candidate_runs(block.bases, base, search.max_loop)
    motifs = canonical(runs)
    closed = _closed(block, motifs)
    yield canonical(_clipped(block, runs, closed)) if len(closed) else motifs
    if not search.relaxed:
        return
    matcher = Matcher(block.bases, base)
    for name in CLASSES[1 : search.classes[-1] + 1]:
        matcher.take(motifs)
        motifs = matcher.find(PATTERNS[name])
        if len(closed := _closed(block, motifs)):
            matcher.take(Runs(block.first[closed], block.own_from[closed]))
            matcher.take(Runs(block.own_to[closed], block.last[closed]))
            motifs = matcher.find(PATTERNS[name])
        yield motifs


def _closed(block: Block, motifs: Runs) -> Ints:
    """The circles that a motif goes all round. It has no ends, so those are read as lines."""
    if not block.circular:
        return np.zeros(0, np.int64)
    record = block.record_at(motifs.start)
    return np.unique(record[motifs.end - motifs.start > (block.own_to - block.own_from)[record]])


def _clipped(block: Block, runs: Runs, records: Ints) -> Runs:
    record = block.record_at(runs.start)
    clipped = np.clip(runs, block.own_from[record], block.own_to[record])
    start, end = np.where(np.isin(record, records), clipped, runs)
    return Runs(start, end).where(end - start >= MIN_TRACT)
