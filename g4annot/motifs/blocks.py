"""Cutting a genome into blocks that can be searched and scored independently.

A block owns the motifs that start in a stated range, and holds all of each with its flanks. So no
row depends on where the cuts fell.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from g4annot.errors import InputError
from g4annot.motifs.chains import chain_runs, find_runs
from g4annot.motifs.sieve import CELL
from g4annot.sequence.bases import SEPARATOR, C, Chunk, G
from g4annot.text import Bytes, Ints, as_array, readable

FLANK = 200
MAX_MOTIF = 20_000_000
MAX_CIRCLE = 100_000_000

_MARGIN = 2 * FLANK  # of filler at a block's ends, so that a window never leaves the array


@dataclass
class Block:
    """Records or parts of records, end to end. Each array has an index into `bases` a record."""

    bases: Bytes
    names: list[bytes]
    first: Ints  # the first base held
    last: Ints  # one past the last base held
    origin: Ints  # coordinate 0, which may lie outside the block
    own_from: Ints
    own_to: Ints
    circular: bool = False  # if so, each record is owned whole, and unrolled either side

    @classmethod
    def of(cls, chunks: Sequence[Chunk]) -> Self:
        """Chunks, of which the first opens a record, as whole records."""
        edges = _MARGIN + np.cumsum([0] + [len(chunk.bases) for chunk in chunks])
        separators = [
            edge + np.flatnonzero(chunk.bases == SEPARATOR[0])
            for edge, chunk in zip(edges, chunks, strict=False)
            if chunk.names
        ]
        bounds = np.concatenate([*separators, edges[-1:]])
        before, after = (
            np.zeros(_MARGIN + n, np.uint8) for n in (0, -(edges[-1] + _MARGIN) % CELL)
        )
        bases = np.concatenate([before, *(chunk.bases for chunk in chunks), after])
        names = [name for chunk in chunks for name in chunk.names]
        first, last = bounds[:-1] + 1, bounds[1:]
        return cls(bases, names, first, last, first.copy(), first.copy(), last.copy())


def too_long(source: str, name: bytes) -> InputError:
    return InputError(
        source,
        f"record {readable(name)!r} holds one unbroken motif of over {MAX_MOTIF:,} bases, which is "
        "past the limit; mask it or split the record",
    )


def settled(bases: Bytes, max_loop: int) -> int:
    """The position before which no chain starts that more sequence could extend or flank."""
    limit, window = len(bases) - FLANK, 8 * FLANK
    while True:
        begin = max(len(bases) - window, 0)
        cut = limit
        for base in (G, C):
            chains = chain_runs(find_runs(bases[begin:], base), max_loop)
            cut = int((begin + chains.start[begin + chains.end > limit]).min(initial=cut))
        if begin == 0 or cut > begin + FLANK:
            return max(cut, 0)
        window *= 8


def linear_blocks(
    chunks: Iterable[Chunk], size: int, max_loop: int, source: str, start: int = 0
) -> Iterator[Block]:
    """`start` is the coordinate of the first base."""
    owned = start  # The coordinate from which the first record held is owned.
    held: list[Chunk] = []
    wanted = size

    def assemble() -> Block:
        block = Block.of(held)
        block.origin[0] -= start
        block.own_from[0] += owned - start
        return block

    for chunk in _at_most(size, chunks):
        held.append(chunk)
        wanted -= len(chunk.bases)
        if wanted > 0:
            continue
        block = assemble()
        first, last, origin = block.first[-1], block.last[-1], block.origin[-1]
        cut = max(first + settled(block.bases[first:last], max_loop), block.own_from[-1])
        if last - cut > MAX_MOTIF + 2 * FLANK:
            raise too_long(source, block.names[-1])
        block.own_to[-1] = cut
        keep = max(first, cut - FLANK)
        held = [Chunk(np.append(as_array(SEPARATOR), block.bases[keep:last]), block.names[-1:])]
        start, owned = keep - origin, cut - origin
        # A long chain doubles the next block, so it is copied a bounded number of times in all.
        wanted = max(size, min(last - cut, MAX_MOTIF + 3 * FLANK - (last - cut)))
        yield block
    if held:
        yield assemble()


def circular_blocks(chunks: Iterable[Chunk], size: int, source: str) -> Iterator[Block]:
    """Blocks of whole records: a circle's first motifs need its last bases."""
    held: list[Chunk] = []
    n_held = 0
    for chunk in _at_most(size, chunks):
        if chunk.names and n_held >= size:
            opening = int(np.argmin(chunk.bases))
            yield _unrolled(Block.of([*held, Chunk(chunk.bases[:opening], [])]), source)
            chunk, held, n_held = Chunk(chunk.bases[opening:], chunk.names), [], 0
        held.append(chunk)
        n_held += len(chunk.bases)
        if n_held > MAX_CIRCLE + 2 * size:
            break
    if held:
        yield _unrolled(Block.of(held), source)


def _unrolled(circles: Block, source: str) -> Block:
    length = circles.last - circles.first
    if length.max() > MAX_CIRCLE:
        raise InputError(
            source,
            f"record {readable(circles.names[length.argmax()])!r} has over {MAX_CIRCLE:,} bases, "
            "too many for a circle. --circular applies to every record; choose one with --region",
        )
    parts: list[bytes | memoryview] = []
    for first, last in zip(circles.first.tolist(), circles.last.tolist(), strict=True):
        ring = circles.bases.data[first:last]
        turns = FLANK // max(len(ring), 1) + 1
        before, after = bytes(ring[-FLANK:]) * turns, bytes(ring[:FLANK]) * turns
        again = (ring, after[:FLANK]) if len(ring) <= MAX_MOTIF else (ring[: MAX_MOTIF + FLANK],)
        parts += [SEPARATOR, before[-FLANK:], ring, *again]
    block = Block.of([Chunk(as_array(b"".join(parts)), circles.names)])
    block.origin = block.own_from = block.first + FLANK
    block.own_to = block.origin + length
    block.circular = True
    return block


def _at_most(size: int, chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    for chunk in chunks:
        if len(chunk.bases) <= size:
            yield chunk
            continue
        names = iter(chunk.names)
        for start in range(0, len(chunk.bases), size):
            bases = chunk.bases[start : start + size]
            yield Chunk(bases, [next(names) for _ in range(np.sum(bases == SEPARATOR[0]))])
