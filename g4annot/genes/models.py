"""Gene models in one form, whatever file they came from."""

from dataclasses import dataclass, replace
from typing import Self

import polars as pl


@dataclass(frozen=True)
class Models:
    """`transcripts` is sorted by gene name and then transcript name, the order that breaks ties.

    It has `number` (its row), `chrom` (an index into `chroms`), `start`, `end`, `minus`,
    `transcript`, `gene`, `gene_id`, `biotype` and `locus`, a number for each gene. `parts` has
    the exons and CDS pieces: `number`, `start`, `end` and `coding`.
    """

    transcripts: pl.DataFrame
    parts: pl.DataFrame
    chroms: list[str]
    circles: set[str]

    @classmethod
    def of(cls, transcripts: pl.DataFrame, parts: pl.DataFrame, circles: set[str]) -> Self:
        """From frames that a `key` joins, and that have the chromosomes' names."""
        chroms = sorted(transcripts["chrom"].unique())
        coding = parts.group_by("key").agg(pl.col("coding").any())
        locus = ("chrom", "minus", "gene_id")
        inferred = pl.col("coding").cast(pl.Int8).max().over(locus)
        kinds = {1: "protein_coding", 0: "non_coding"}
        transcripts = (
            transcripts.join(coding, on="key", how="left")
            .with_columns(
                # No field of a BED may be empty or hold a space, and commas part names in a list.
                pl.col("transcript", "gene", "gene_id").str.replace_all(r"[\s,\p{Cc}]+|^$", "_"),
                pl.col("chrom").cast(pl.Enum(chroms)).to_physical().cast(pl.Int64),
                pl.coalesce("biotype", inferred.replace_strict(kinds, default="unknown")),
            )
            .sort("gene", "transcript", "chrom", "start", "end", "minus", "gene_id")
            .with_row_index("number")
            .with_columns(locus=pl.col("number").min().over(locus))
            .with_columns(pl.col("gene", "biotype").first().over("locus"))
        )
        owners = transcripts.select("key", "number", low="start", high="end")
        parts = parts.join(owners, on="key")
        # Where two transcripts have one name, a part belongs to the one that it lies in.
        inside = (pl.col("start") < pl.col("high")) & (pl.col("end") > pl.col("low"))
        parts = parts.filter(inside | (pl.col("low") > pl.col("high")))
        parts = parts.select("number", "start", "end", "coding")
        return cls(transcripts.drop("key", "coding"), parts, chroms, circles)

    def of_biotypes(self, biotypes: list[str]) -> Self:
        wanted = pl.col("biotype").str.to_lowercase().is_in([b.lower() for b in biotypes])
        return replace(self, transcripts=self.transcripts.filter(wanted))
