"""The main job: sequence blocks -> motifs -> + G4-seq score -> + Tm -> + genes."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from g4annot.columns import SCAN_COLUMNS, Flag
from g4annot.motifs.blocks import FLANK, Block
from g4annot.motifs.pieces import on_chromosomes
from g4annot.motifs.search import blocks_to_search
from g4annot.motifs.sites import Sites, find_sites
from g4annot.runner import keep_freed_memory, ordered_map
from g4annot.score.model import ScoreModel, unknown_bases
from g4annot.sequence.bases import N
from g4annot.sequence.genome import Genome
from g4annot.sequence.names import read_aliases, renamed_lengths, ucsc_namer
from g4annot.sequence.region import Region
from g4annot.settings.common import thread_count
from g4annot.settings.scan import Filters, ScanSettings, Search
from g4annot.table import Table, format_flags, rounded
from g4annot.text import Text
from g4annot.tm.features import Conditions
from g4annot.tm.model import TmModel
from g4annot.tm.predict import BufferPredictor

if TYPE_CHECKING:
    from g4annot.genes.layout import Layout

BATCH = 2304  # motifs scored at a time: few enough for the cache, many enough to hide Python


class Annotator:
    """Adds every column to motifs. It holds the models, and can be shared between threads."""

    def __init__(self, settings: ScanSettings) -> None:
        self.score_model = ScoreModel.load(settings.score_model)
        self.tm_model = TmModel.load(settings.tm_model)
        self._predict_tm = BufferPredictor(self.tm_model, Conditions.of(settings.buffer))

    def __call__(self, sites: Sites, rna: bool) -> Table:
        strands, contexts, flanks = sites.strands(), sites.contexts(), sites.flank_lengths()
        score = self.score_model.predict(strands, contexts)
        tm = self._predict_tm(strands)
        # Past a record's end a flank is filled with N, which is no unknown base.
        filler = (FLANK - flanks).sum(0)
        unknown = unknown_bases(contexts[:, :, :FLANK]) - filler + strands.total(strands.bases == N)
        flags = (
            Flag.short_flank * (flanks.min(0) < FLANK)
            | Flag.unknown_bases * (unknown > 0)
            | Flag.score_extrapolated * self.score_model.extrapolates(strands)
            | Flag.tm_extrapolated * tm.extrapolated
            | Flag.rna * rna
        )
        numbers = {
            "g4_score": score.mm,
            "p_g4": score.p,
            "tm_c": tm.tm_c,
            "tm_sd_c": tm.sd_c,
            "g4hunter": strands.g4hunter(),
        }
        columns = {
            **sites.locations().data,
            **{name: rounded(name, values) for name, values in numbers.items()},
            "sequence": strands.text,
            "n_tracts": strands.n_runs,
            "loops": strands.loop_lists(),
            "flags": format_flags(flags),
        }
        return Table({column.name: columns[column.name] for column in SCAN_COLUMNS})


class Scan:
    """`tables` gives the rows in order, as one or more tables.

    After that, `lengths` has the records that rows can lie on and `bases` how many were searched.
    """

    def __init__(self, genome: Genome, settings: ScanSettings, join_genes: bool = True) -> None:
        self.genome, self.settings = genome, settings
        self.annotator = Annotator(settings)
        self.lengths: dict[bytes, int] = {}
        self.bases = 0
        self.gene_counts: dict[str, int] = {}
        self._region = Region.parse(settings.search.region) if settings.search.region else None
        self._annotation, self._rename = None, None
        genes = settings.gene_settings
        if genes.genes:
            from g4annot.genes.annotation import Annotation

            self._annotation = Annotation(genes, settings.search.circular)
        if settings.ucsc_names:
            self._rename = ucsc_namer(read_aliases(genes.aliases))
        self._joins = self._annotation if join_genes else None

    def tables(self) -> Generator[Table, None, None]:
        for table in self._all_tables():
            for begin in range(0, len(table) or 1, 4 * BATCH):
                rows = table[begin : begin + 4 * BATCH]
                yield rows.renamed(self._rename) if self._rename else rows
        genome = self.genome
        if self._annotation:
            self.gene_counts = self._annotation.counts(self._room(), genome.source)
        self.bases = sum(genome.lengths.values())
        if self._region:
            name, start, end = self._region.locate(self.lengths, genome.source)
            self.lengths, self.bases = {name: self.lengths[name]}, end - start
        self._room_for_rows = self._room()
        if self._rename:
            self.lengths = renamed_lengths(self.lengths, self._rename, genome.source)

    def layout(self) -> "Layout":
        """The genes on the records of `lengths`."""
        assert self._annotation
        return self._annotation.layout(self._room_for_rows)

    def _room(self) -> dict[bytes, int]:
        """How long each record may be: pieces do not tell how long their chromosome is."""
        pieces = self.settings.search.genome_coordinates
        return dict.fromkeys(self.lengths, 1 << 32) if pieces else self.lengths

    def _all_tables(self) -> Iterator[Table]:
        search, genome = self.settings.search, self.genome
        if search.genome_coordinates:
            pieces = self._tables(replace(search, region=None, strand="both"))
            table, self.lengths = on_chromosomes(
                Table.concatenate(list(pieces)), genome.lengths, genome.source
            )
            for rows in self._selected(table).batches(40 * BATCH):
                yield self._joins.join(rows, self._room()) if self._joins else rows
        else:
            tables = self._tables(search)
            yield from self._joins.joined(tables, genome) if self._joins else tables
            self.lengths = genome.lengths

    def _tables(self, search: Search) -> Iterator[Table]:
        genome, settings = self.genome, self.settings

        def annotate(block: Block) -> list[Table]:
            sites = find_sites(
                block, replace(search, strand="plus") if genome.rna else search, genome.source
            )
            batches = (sites[i : i + BATCH] for i in range(0, len(sites), BATCH))
            return [_filtered(self.annotator(b, genome.rna), settings.filters) for b in batches]

        keep_freed_memory()
        blocks = blocks_to_search(genome, search, settings.block_size)
        for tables in ordered_map(annotate, blocks, thread_count(settings.threads)):
            yield from tables or [no_rows()]
        yield no_rows()

    def _selected(self, table: Table) -> Table:
        """--strand and --region, for rows that have only now got their coordinates."""
        strand = self.settings.search.strand
        keep = (table.minus == (strand == "minus")) | (strand == "both")
        if self._region:
            name, start, end = self._region.locate(self.lengths, self.genome.source)
            keep &= table.data["chrom"].index_in(self.lengths) == list(self.lengths).index(name)
            keep &= (table["start"] < end) & (table["end"] > start)
        return table[keep]


def _filtered(table: Table, filters: Filters) -> Table:
    least = {"p_g4": filters.min_p, "g4_score": filters.min_score, "tm_c": filters.min_tm}
    for name, value in least.items():
        if value is not None:
            table = table[table[name] >= value]
    return table


def no_rows() -> Table:
    return Table(
        {c.name: Text.of([]) if c.type is str else np.zeros(0, c.type) for c in SCAN_COLUMNS}
    )
