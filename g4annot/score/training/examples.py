"""The motifs of the training genomes, with all that features and labels are made from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from g4annot.errors import InputError
from g4annot.motifs.pieces import on_chromosomes
from g4annot.motifs.search import blocks_to_search
from g4annot.motifs.sites import cut_flanks, find_sites
from g4annot.motifs.strands import Strands
from g4annot.score.context import Array
from g4annot.score.model import FEATURES, unknown_bases
from g4annot.sequence.genome import Genome
from g4annot.settings.scan import ScanSettings, Search
from g4annot.settings.score import ScoreTraining
from g4annot.table import Table
from g4annot.text import Ints, Mask, Text

LABEL_FLANK = 50
MAX_MOTIFS = 2_000_000  # Training takes up to 8 kB for each.
_BATCH = 2048


def collect_motifs(paths: Sequence[str], training: ScoreTraining) -> tuple[Table, Table]:
    """The motifs, and the stretches that were searched. Both have the number of their `genome`.

    Motifs have a location, `sequence`, `contexts` (motifs, 2, width) and the shorter `flank`.
    """
    settings = ScanSettings(Search(motifs=training.motifs))
    genomes: list[Table] = []
    searched = []
    for number, path in enumerate(paths):
        tables = []
        with Genome(path) as genome:
            for block in blocks_to_search(genome, settings.search, settings.block_size):
                sites = find_sites(block, settings.search, genome.source)
                found = {
                    "sequence": sites.strands().text,
                    "contexts": sites.contexts().swapaxes(0, 1),
                    "flank": sites.flank_lengths().min(0),
                    "genome": np.full(len(sites), number),
                }
                tables.append(Table(sites.locations().data | found))
                if sum(map(len, genomes + tables)) > MAX_MOTIFS:
                    problem = f"brings over {MAX_MOTIFS:,} motifs; train on fewer chromosomes"
                    raise InputError(genome.source, problem)
        table = Table.concatenate(tables)
        length = np.array(list(genome.lengths.values()))
        records = Table(
            {
                "chrom": Text.of(genome.lengths),
                "start": 0 * length,
                "end": length,
                "strand": Text.of([b"+"])[0 * length],
                "genome": 0 * length + number,
            }
        )
        if training.genome_coordinates:
            table, records = (
                on_chromosomes(rows, genome.lengths, genome.source)[0] for rows in (table, records)
            )
        genomes.append(table)
        searched.append(records)
    return Table.concatenate(genomes), Table.concatenate(searched)


def is_canonical(motifs: Table) -> Mask:
    return motifs.data["motif"].equals(b"canonical")


@dataclass(frozen=True)
class Features:
    named: dict[str, Array]
    unknown: Ints

    def __getitem__(self, rows: Array) -> "Features":
        return Features({name: v[rows] for name, v in self.named.items()}, self.unknown[rows])


def featurise(motifs: Table, recipe: str, flanks: Ints | None = None) -> Features:
    """`flanks` (2, motifs) hides all but that much of the 5' and 3' flanks."""
    parts, unknown = [], []
    for begin in range(0, len(motifs), _BATCH):
        rows = slice(begin, begin + _BATCH)
        strands = Strands.of(motifs.data["sequence"][rows])
        contexts = motifs["contexts"][rows].swapaxes(0, 1).copy()
        if flanks is not None:
            contexts = cut_flanks(contexts, strands.text.length, flanks[:, rows])
        parts.append(Table(FEATURES[recipe](strands, contexts)))
        unknown.append(unknown_bases(contexts))
    return Features(Table.concatenate(parts).data, np.concatenate(unknown))
