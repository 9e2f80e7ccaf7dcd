"""A file of genes meeting one genome."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import polars as pl

from g4annot.genes.join import gene_columns
from g4annot.genes.layout import Layout
from g4annot.genes.reading import read_genes
from g4annot.intervals import Intervals, on_axis
from g4annot.sequence.genome import Genome
from g4annot.sequence.names import Chromosomes, read_aliases
from g4annot.settings.scan import GeneSettings
from g4annot.table import Table
from g4annot.text import readable

_LEAST_ROWS = 20_000  # to join at a time, since each join has a fixed cost


class Annotation:
    def __init__(self, settings: GeneSettings, circular: bool) -> None:
        assert settings.genes
        self._settings, self._circular = settings, circular
        self._models = read_genes(settings.genes, settings.biotypes)
        self._chromosomes = Chromosomes(
            self._models.chroms, str(settings.genes), read_aliases(settings.aliases)
        )

    def joined(self, tables: Iterable[Table], genome: Genome) -> Iterator[Table]:
        """Rows wait until their record has been read to its end, which decides what fits on it."""
        waiting: list[Table] = []
        n_waiting, records = 0, dict[bytes, int]()
        for table in tables:
            begun = len(records)
            record = table.data["chrom"].numbered(records)
            if n_waiting >= _LEAST_ROWS and len(records) > begun:
                ready = Table.concatenate([*waiting, table[record < begun]])
                yield self.join(ready, genome.lengths)
                waiting, n_waiting, table = [], 0, table[record >= begun]
            waiting.append(table)
            n_waiting += len(table)
        self.require_shared_names(genome.lengths, genome.source)
        yield self.join(Table.concatenate(waiting), genome.lengths)

    def require_shared_names(self, lengths: Mapping[bytes, int], genome: str) -> None:
        self._chromosomes.require_shared(map(readable, lengths), genome)

    def join(self, table: Table, lengths: Mapping[bytes, int]) -> Table:
        names: dict[bytes, int] = {}
        record = table.data["chrom"].numbered(names)
        layout = self.layout({name: lengths[name] for name in names})
        motifs = Intervals(on_axis(record, table["start"]), on_axis(record, table["end"]))
        return Table(table.data | gene_columns(motifs, table.minus, layout).data)

    def layout(self, lengths: Mapping[bytes, int]) -> Layout:
        """Records are numbered in the order given."""
        chrom = np.array([self._chromosomes.number_of(readable(name)) for name in lengths], int)
        circles = [i for i, name in enumerate(self._models.chroms) if name in self._models.circles]
        records = pl.DataFrame(
            {
                "record": np.arange(len(chrom)),
                "chrom": chrom,
                "length": np.fromiter(lengths.values(), np.int64, len(chrom)),
                "circular": np.isin(chrom, circles) | self._circular,
            }
        )
        layout = Layout(self._models, records, self._settings)
        if len(past := layout.past_the_end) and not self._settings.partial_genome:
            row = past.sort(pl.max_horizontal("start", "end")).row(-1, named=True)
            what, end = f"gene {row['gene']!r}", max(row["start"], row["end"])
            if row["end"] < row["start"] < row["length"]:
                what += ", which ends before it starts,"
            raise self._chromosomes.past_the_end(what, row["chrom"], end, row["length"])
        return layout

    def counts(self, lengths: Mapping[bytes, int], genome: str) -> dict[str, int]:
        """Check the fit with the whole genome, and say what became of the genes."""
        self.require_shared_names(lengths, genome)
        layout = self.layout(lengths)
        kept, cut = (set(t["locus"].unique()) for t in (layout.transcripts, layout.past_the_end))
        return {
            "genes": len(kept),
            "transcripts": len(layout.transcripts),
            "tss": len(layout.starts),
            "genes_past_the_end": len(cut - kept),
            "transcripts_past_the_end": len(layout.past_the_end),
            "genes_not_in_genome": self._models.transcripts["locus"].n_unique() - len(kept | cut),
        }
