"""The gene columns. Every motif keeps its one row."""

import numpy as np
import polars as pl

from g4annot.columns import GENE_COLUMNS
from g4annot.genes.layout import INTERGENIC, REGIONS, Layout
from g4annot.intervals import RECORD, Intervals
from g4annot.table import Table, Values
from g4annot.text import Ints, Mask, Text

SIDES = ("template", "coding")


def hits(motifs: Intervals, minus: Mask, features: pl.DataFrame) -> pl.DataFrame:
    """A row of `features` for each `motif` that overlaps it. `coding` is 1 if strands agree."""
    feature, motif = motifs.overlaps(features["start"].to_numpy(), features["end"].to_numpy())
    found = features.select(pl.col("^(number|locus|minus|region|start)$"))[feature]
    return found.with_columns(
        motif=motif, coding=(pl.col("minus") == pl.Series(minus[motif])).cast(pl.Int64)
    )


def gene_columns(motifs: Intervals, minus: Mask, layout: Layout) -> Table:
    n, transcripts = len(minus), layout.transcripts
    genes, names = (texts(transcripts[name]) for name in ("gene", "transcript"))
    sides = Text.of(map(str.encode, SIDES))

    def spread(frame: pl.DataFrame, column: str) -> Ints:
        """For each motif, or -1."""
        values = np.full(n, -1)
        values[frame["motif"].to_numpy()] = frame[column].to_numpy()
        return values

    def row_of(numbers: Ints) -> Ints:
        return np.where(numbers < 0, -1, np.searchsorted(transcripts["number"], numbers))

    nearest, distance = _nearest(motifs, layout.around_starts(0, 1))
    promoters = hits(motifs, minus, layout.promoters()).unique(["motif", "locus"])
    promoters = promoters.sort("motif", "locus")
    counts = np.bincount(promoters["motif"].to_numpy(), minlength=n)
    hosts = hits(motifs, minus, layout.regions()).sort("motif", "region", "locus")
    hosts = hosts.filter(pl.col("motif").is_first_distinct())
    columns: dict[str, Values] = {
        "gene": genes.or_missing(row_of(nearest)),
        "transcript": names.or_missing(row_of(nearest)),
        "tss_distance": distance,
        "in_promoter": (counts > 0).astype(np.int64),
        "promoter_genes": genes[row_of(promoters["number"].to_numpy())].in_lists(counts),
        "promoter_strands": sides[promoters["coding"].to_numpy()].in_lists(counts),
        "host_gene": genes.or_missing(row_of(spread(hosts, "number"))),
        "region": Text.of(map(str.encode, (*REGIONS, INTERGENIC)))[spread(hosts, "region")],
        "host_strand": sides.or_missing(spread(hosts, "coding")),
    }
    return Table({column.name: columns[column.name] for column in GENE_COLUMNS})


def texts(names: pl.Series) -> Text:
    length = names.str.len_bytes().to_numpy().astype(np.int64)
    return Text.end_to_end(np.frombuffer("".join(names.to_list()).encode(), np.uint8), length)


def _nearest(motifs: Intervals, starts: pl.DataFrame) -> tuple[Ints, np.ndarray]:
    """The transcript with the nearest TSS, or -1, and the signed distance from that."""
    starts = starts.sort("start", "number").filter(pl.col("start").is_first_distinct())
    # A TSS on no record at either end, so that each motif has one on both sides.
    place, number, minus = (
        np.concatenate([[-far], starts[name].to_numpy().astype(np.int64), [far]])
        for name, far in (("start", 1 << 62), ("number", 0), ("minus", 0))
    )
    after = np.searchsorted(place, motifs.start)
    offsets = motifs.start - place[after - 1], np.minimum(motifs.end - 1 - place[after], 0)
    gap = offsets[0] + offsets[1]
    right = (gap > 0) | ((gap == 0) & (number[after] < number[after - 1]))
    chosen, offset = after - 1 + right, np.where(right, offsets[1], offsets[0])
    best = number[chosen]
    covered, motif = motifs.overlaps(place, place + 1)
    np.minimum.at(best, motif, number[covered])
    found = place[chosen] // RECORD == motifs.start // RECORD
    return np.where(found, best, -1), np.where(found, offset * (1 - 2 * minus[chosen]), np.nan)
