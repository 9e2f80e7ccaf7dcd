"""The main job: sequence blocks -> motifs -> + G4-seq score -> + Tm -> + genes."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from g4annot.annotator import BATCH, Annotator
from g4annot.columns import SCAN_COLUMNS
from g4annot.errors import UsageError
from g4annot.motifs.blocks import Block
from g4annot.motifs.pieces import on_chromosomes
from g4annot.motifs.search import blocks_to_search
from g4annot.motifs.sites import find_sites
from g4annot.runner import keep_freed_memory, ordered_map
from g4annot.sequence.genome import Genome
from g4annot.sequence.names import read_aliases, renamed_lengths, ucsc_namer
from g4annot.sequence.region import Region
from g4annot.settings.common import thread_count
from g4annot.settings.scan import ScanSettings, Search
from g4annot.table import Table

if TYPE_CHECKING:
    from g4annot.genes.layout import Layout


class Scan:
    """`tables` gives the rows in order, as one or more tables.

    After that, `lengths` has the records that rows can lie on and `bases` how many were searched.
    """

    def __init__(
        self,
        genome: Genome,
        settings: ScanSettings,
        annotator: Annotator | None = None,
        join_genes: bool = True,
    ) -> None:
        self.genome, self.settings = genome, settings
        self.annotator = annotator or Annotator(settings)
        self.lengths: dict[bytes, int] = {}
        self.bases = 0
        self.gene_counts: dict[str, int] = {}
        self._region = Region.parse(settings.search.region) if settings.search.region else None
        self._annotation, self._rename = None, None
        genes = settings.gene_settings
        if genes.genes:
            from g4annot.genes.annotation import Annotation

            self._annotation = Annotation(genes, settings.search.circular)
        elif genes.biotype:
            raise UsageError("--biotype needs --genes")
        if settings.ucsc_names:
            self._rename = ucsc_namer(read_aliases(genes.aliases))
        self._joins = self._annotation if join_genes else None

    def tables(self) -> Generator[Table, None, None]:
        for table in self._all_tables():
            for begin in range(0, len(table) or 1, BATCH):
                rows = table[begin : begin + BATCH]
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
            for rows in self._selected(table).batches(10 * BATCH):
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
            return self.annotator.tables(sites, genome.rna)

        keep_freed_memory()
        blocks = blocks_to_search(genome, search, settings.block_size)
        for tables in ordered_map(annotate, blocks, thread_count(settings.threads)):
            yield from tables or [Table.empty(SCAN_COLUMNS)]
        yield Table.empty(SCAN_COLUMNS)

    def _selected(self, table: Table) -> Table:
        """--strand and --region, for rows that have only now got their coordinates."""
        strand = self.settings.search.strand
        keep = (table.minus == (strand == "minus")) | (strand == "both")
        if self._region:
            name, start, end = self._region.locate(self.lengths, self.genome.source)
            keep &= table.data["chrom"].index_in(self.lengths) == list(self.lengths).index(name)
            keep &= (table["start"] < end) & (table["end"] > start)
        return table[keep]
