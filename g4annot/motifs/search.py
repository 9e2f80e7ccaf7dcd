"""From a genome and the user's search to the blocks that have to be looked at."""

from collections.abc import Iterator

import numpy as np

from g4annot.errors import InputError
from g4annot.motifs.blocks import MAX_MOTIF, REACH, Block, too_long
from g4annot.motifs.cutting import circular_blocks, linear_blocks, settled
from g4annot.sequence.bases import SEPARATOR, Chunk, Indexed, fetch_chunks
from g4annot.sequence.genome import Genome
from g4annot.sequence.region import Region
from g4annot.settings.scan import Search


def blocks_to_search(genome: Genome, search: Search, size: int) -> Iterator[Block]:
    start = 0
    if not search.region or search.genome_coordinates:
        chunks = genome.chunks()
    elif index := genome.index():
        genome.lengths = index.lengths()
        name, start, end = Region.parse(search.region).locate(genome.lengths, genome.source)
        if search.circular:
            start, end = 0, genome.lengths[name]
        else:
            start, end = _widened(index, genome, name, (start, end), search)
        chunks = genome.of_one_kind(fetch_chunks(index, name, start, end))
    else:
        chunks = _only(Region.parse(search.region), genome.chunks())

    if search.circular:
        blocks = circular_blocks(chunks, size, genome.source)
    else:
        blocks = linear_blocks(chunks, size, search, genome.source, start)
    for block in blocks:
        if genome.rna and search.strand == "minus":
            raise InputError(genome.source, "is RNA, which has no minus strand; drop --strand")
        yield block


def _widened(
    index: Indexed, genome: Genome, name: bytes, span: tuple[int, int], search: Search
) -> tuple[int, int]:
    """A range that holds, whole and with flanks, every motif that overlaps `span`."""
    (start, end), margin = span, 8 * REACH
    while True:
        low, high = max(start - margin, 0), min(end + margin, genome.lengths[name])
        before, after = index.fetch(name, low, start)[::-1], index.fetch(name, end, high)
        if all(len(side) < margin or settled(side, search) > REACH for side in (before, after)):
            return low, high
        if margin > MAX_MOTIF + 4 * REACH:
            raise too_long(genome.source, name)
        margin *= 2


def _only(region: Region, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """The records that a region names, out of a whole stream."""
    wanted = {region.text, region.chrom}
    inside = False
    for chunk in chunks:
        if not chunk.names:
            if inside:
                yield chunk
            continue
        edges = [*np.flatnonzero(chunk.bases == SEPARATOR[0]), len(chunk.bases)]
        if inside:
            yield Chunk(chunk.bases[: edges[0]], [])
        for i in sorted(map(chunk.names.index, wanted.intersection(chunk.names))):
            yield Chunk(chunk.bases[edges[i] : edges[i + 1]], [chunk.names[i]])
        inside = chunk.names[-1] in wanted
