"""Gene models with a line for each transcript: BED6, BED12 and UCSC's genePred tables."""

import polars as pl

from g4annot.errors import InputError
from g4annot.files.coordinates import Lines, field, position
from g4annot.genes.models import Models


def read_genepred(lines: Lines, strand: int) -> Models:
    """`strand` is that column: 2, or 3 after a bin number or refFlat's gene name."""
    extended = lines.is_number(strand + 8) and len(lines.first) > strand + 9
    flat = strand == 3 and not lines.is_number(0)
    gene = strand + 9 if extended else 0 if flat else strand - 2
    return _models(
        lines,
        "a genePred line",
        [
            piece.select(
                "line",
                chrom=field(strand - 1),
                strand=field(strand),
                transcript=field(strand - 2),
                gene=pl.coalesce(field(gene).replace("", None), field(strand - 2)),
                **{
                    name: position(piece, strand + i)
                    for i, name in enumerate(("start", "end", "cds_start", "cds_end"), 1)
                },
                starts=_numbers(strand + 6),
                ends=_numbers(strand + 7),
            )
            for piece in lines.pieces
        ],
    )


def read_bed(lines: Lines) -> Models:
    if not lines.is_strand(5):
        raise InputError(lines.source, "has no strand in column 6, so it gives no TSS; use BED6")
    blocks = len(lines.first) >= 12 and lines.is_number(6, 7, 9, 10, 11)
    frames = []
    for piece in lines.pieces:
        start = pl.lit(position(piece, 1))
        unnamed = pl.format("{}:{}", field(0), start + 1)
        name = field(3).replace([".", ""], None).fill_null(unnamed)
        starts = _numbers(11) + start if blocks else pl.lit([], pl.List(pl.Int64))
        sizes = _numbers(10) if blocks else starts
        frames.append(
            piece.select(
                "line",
                chrom=field(0),
                strand=field(5),
                transcript=name,
                gene=name,
                start=start,
                end=position(piece, 2),
                cds_start=position(piece, 6) if blocks else 0,
                cds_end=position(piece, 7) if blocks else 0,
                starts=starts,
                ends=starts + pl.when(starts.list.len() == sizes.list.len()).then(sizes),
            )
        )
    return _models(lines, "BED12" if blocks else "BED6", frames)


def _numbers(i: int) -> pl.Expr:
    return field(i).str.strip_chars(",").str.split(",").cast(pl.List(pl.Int64), strict=False)


def _models(lines: Lines, kind: str, frames: list[pl.DataFrame]) -> Models:
    rows = pl.concat(frames).with_columns(key=pl.col("line").cast(pl.UInt64))
    good = pl.all_horizontal(pl.all().is_not_null()) & pl.col("strand").is_in(["+", "-"])
    for name in ("starts", "ends"):
        good &= pl.col(name).list.drop_nulls().list.len() == pl.col("starts").list.len()
    lines.require(rows, good, f"{kind} with a start, an end and a strand of + or -")
    exons = rows.filter(pl.col("starts").list.len() > 0).explode("starts", "ends")
    exons = exons.select("key", "cds_start", "cds_end", start="starts", end="ends")
    coding = exons.select(
        "key",
        start=pl.max_horizontal("start", "cds_start"),
        end=pl.min_horizontal("end", "cds_end"),
        coding=True,
    ).filter(pl.col("start") < pl.col("end"))
    transcripts = rows.select(
        *("key", "chrom", "start", "end", "transcript", "gene"),
        minus=pl.col("strand") == "-",
        gene_id="gene",
        biotype=pl.lit(None, pl.String),
    )
    parts = pl.concat([exons.select("key", "start", "end", coding=False), coding])
    return Models.of(transcripts, parts, set())
