"""Cutting a stream of bases into blocks."""

from collections.abc import Iterable, Iterator

import numpy as np

from g4annot.errors import InputError
from g4annot.motifs.blocks import MAX_MOTIF, REACH, Block, too_long
from g4annot.motifs.finding import motifs_by_class
from g4annot.sequence.bases import SEPARATOR, C, Chunk, G
from g4annot.settings.scan import Search
from g4annot.text import Bytes, as_array, readable

MAX_CIRCLE = 100_000_000


def settled(bases: Bytes, search: Search) -> int:
    """The position before which no motif starts that more sequence could change or flank."""
    limit, window = len(bases) - REACH, 4 * REACH
    while True:
        begin = max(len(bases) - window, 0)
        block = Block.of([Chunk(as_array(SEPARATOR), [b""]), Chunk(bases[begin:], [])])
        cut, shift = limit, begin - block.origin[0]
        for base in (G, C):
            for start, end in motifs_by_class(block, base, search):
                cut = int((shift + start[shift + end > limit]).min(initial=cut))
        if begin == 0 or cut > begin + REACH:
            return max(cut, 0)
        window *= 8


def linear_blocks(
    chunks: Iterable[Chunk], size: int, search: Search, source: str, start: int = 0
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
        cut = max(first + settled(block.bases[first:last], search), block.own_from[-1])
        if last - cut > MAX_MOTIF + 2 * REACH:
            raise too_long(source, block.names[-1])
        block.own_to[-1] = cut
        keep = max(first, cut - REACH)
        held = [Chunk(np.append(as_array(SEPARATOR), block.bases[keep:last]), block.names[-1:])]
        start, owned = keep - origin, cut - origin
        # A long chain doubles the next block, so it is copied a bounded number of times in all.
        wanted = max(size, min(last - cut, MAX_MOTIF + 3 * REACH - (last - cut)))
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
        turns = REACH // max(len(ring), 1) + 1
        before, after = bytes(ring[-REACH:]) * turns, bytes(ring[:REACH]) * turns
        again = (ring, after[:REACH]) if len(ring) <= MAX_MOTIF else (ring[: MAX_MOTIF + REACH],)
        parts += [SEPARATOR, before[-REACH:], ring, *again]
    block = Block.of([Chunk(as_array(b"".join(parts)), circles.names)])
    block.origin = block.own_from = block.first + REACH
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
