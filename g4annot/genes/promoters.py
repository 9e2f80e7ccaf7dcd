"""Motifs by gene, and around the TSS."""

from typing import Any

import numpy as np
import polars as pl

from g4annot.columns import PROMOTER_COLUMNS
from g4annot.genes.join import SIDES, hits, texts
from g4annot.genes.layout import INTERGENIC, REGIONS, Layout
from g4annot.intervals import Intervals, on_axis
from g4annot.survey import Survey
from g4annot.table import Table, Values
from g4annot.text import Text

PROFILE_REACH, PROFILE_BIN = 2000, 100


def gene_table(survey: Survey, layout: Layout) -> Table:
    """A motif counts once for a gene, however many of the gene's promoters it overlaps."""
    found = hits(survey.intervals, survey.motifs["minus"], layout.promoters())
    found = found.unique(["locus", "motif"])
    rows = found["motif"].to_numpy()
    found = found.with_columns(
        likely=survey.likely[rows],
        **{n: survey.motifs[n][rows] for n in ("g4_score", "p_g4", "tm_c")},
    )
    coding, likely = pl.col("coding") == 1, pl.col("likely")
    counted = found.group_by("locus").agg(
        n_motifs=pl.len(),
        n_template=(~coding).sum(),
        n_coding=coding.sum(),
        n_likely=likely.sum(),
        n_likely_template=(likely & ~coding).sum(),
        n_likely_coding=(likely & coding).sum(),
        **{f"best_{name}": pl.max(name) for name in ("g4_score", "p_g4", "tm_c")},
    )
    genes = (
        layout.starts.group_by("locus")
        .agg(
            pl.first("gene", "gene_id", "biotype", "record", "minus"),
            tss=pl.when(pl.first("minus")).then(pl.max("tss")).otherwise(pl.min("tss")),
            n_tss=pl.len(),
        )
        .join(counted, on="locus", how="left")
        .with_columns(pl.col("^n_.*$").fill_null(0).cast(pl.Int64))
        .sort("record", "tss", "locus")
    )
    columns: dict[str, Values] = {
        **{name: genes[name].to_numpy() for name in genes.columns},
        **{name: texts(genes[name]) for name in ("gene", "gene_id", "biotype")},
        "chrom": Text.of(survey.lengths)[genes["record"].to_numpy()],
        "strand": Text.of([b"+", b"-"])[genes["minus"].to_numpy().astype(np.int64)],
    }
    return Table({column.name: columns[column.name] for column in PROMOTER_COLUMNS})


def tss_profile(survey: Survey, layout: Layout) -> dict[str, Any]:
    """Motifs for each kb and TSS, by where their middle base is. Upstream is negative."""
    middle = (survey.intervals.start + survey.intervals.end) // 2
    starts = layout.around_starts(0, 1)
    tss = starts["start"].to_numpy()
    site, motif = Intervals(middle, middle + 1).overlaps(
        tss - PROFILE_REACH, tss + PROFILE_REACH + 1
    )
    minus = starts["minus"].to_numpy()[site]
    offset = (middle[motif] - tss[site]) * (1 - 2 * minus)
    edges = np.arange(-PROFILE_REACH, PROFILE_REACH + 1, PROFILE_BIN)
    coding, per_kb = minus == survey.motifs["minus"][motif], 1000 / PROFILE_BIN
    profile: dict[str, Any] = {"edges": edges.tolist()}
    for name, chosen in (("all", True), ("likely_g4", survey.likely[motif])):
        counts = (np.histogram(offset[chosen & (coding == i)], edges - 0.5)[0] for i in (0, 1))
        scaled = ((n * per_kb / max(len(layout.starts), 1)).round(5).tolist() for n in counts)
        profile[name] = dict(zip(SIDES, scaled, strict=True))
    return profile


def genomic_regions(layout: Layout) -> dict[str, Intervals]:
    """Promoters, and a partition of the records that have genes: a base is its first of REGIONS."""

    def intervals(frame: pl.DataFrame) -> Intervals:
        return Intervals(frame["start"].to_numpy(), frame["end"].to_numpy()).merged()

    record, length = (
        layout.transcripts.select("record", "length").unique().sort("record").to_numpy().T
    )
    free = whole = Intervals(on_axis(record, 0), on_axis(record, length))
    named, regions = {"promoter": intervals(layout.promoters()).within(whole)}, layout.regions()
    for i, name in enumerate(REGIONS):
        own = intervals(regions.filter(pl.col("region") == i))
        named[name], free = own.within(free), free.within(own.gaps())
    return named | {INTERGENIC: free}
