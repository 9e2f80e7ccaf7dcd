"""GTF, GFF2 and GFF3, in the dialects of Ensembl, GENCODE, RefSeq, FlyBase and gene finders."""

from functools import partial
from urllib.parse import unquote

import polars as pl

from g4annot.files.coordinates import Lines, field, position
from g4annot.genes.models import Models
from g4annot.runner import ordered_map

_CODING = ("cds", "coding_exon", "stop_codon")
_PART = r"^(exon|cds|coding_exon|stop_codon|pseudogenic_exon|.*utr)$"
_GENE = r"(gene|^orf)$"
_TRANSCRIPT = r"(rna|transcript|gene_segment)$"
_ENSEMBL_SOURCES = r"^(protein_coding|.*RNA|.*pseudogene|antisense|processed_transcript)$"


def read_gff(lines: Lines) -> Models:
    pieces = ordered_map(partial(_piece, lines), lines.pieces, min(pl.thread_pool_size(), 3))
    holders, parts, labels, circles = zip(*pieces, strict=True)
    transcripts, all_parts = _assembled(pl.concat(holders), pl.concat(labels), pl.concat(parts))
    return Models.of(transcripts, all_parts, set().union(*circles))


def _attribute(*keys: str) -> pl.Expr:
    """The first of these that a line has: `key=value` or `key "value"`."""

    def first_of(text: pl.Series) -> pl.Series:
        found = pl.repeat(None, len(text), dtype=pl.String, eager=True)
        for key in keys:
            if found.has_nulls():
                # A whole match is several times faster than a group.
                pair = text.str.extract(rf'(?:^[ "]*|;[ \xa0]*){key}[= \xa0]+"*[^;"]+', 0)
                value = pair.str.strip_chars_start('; \xa0"').str.strip_prefix(key)
                found = found.fill_null(value.str.strip_chars_start('= \xa0"').replace("", None))
        return found

    return pl.col("8").map_batches(first_of, return_dtype=pl.String)


def _keyed(name: pl.Expr) -> pl.Expr:
    """UCSC gives a transcript's copies on other chromosomes the same name."""
    return pl.concat_str("chrom", name, separator="\t").hash()


def _piece(
    lines: Lines, piece: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame, set[str]]:
    """Genes and transcripts; their parts; what parts say of their parents; and the circles."""
    piece = piece.with_columns(
        chrom=field(0),
        kind=field(2).str.to_lowercase(),
        start=position(piece, 3) - 1,
        end=position(piece, 4),
        strand=field(6),
    )
    is_part, kind = pl.col("kind").str.contains(_PART), pl.col("kind")
    good = (pl.col("start") >= 0) & (pl.col("end") > 0) & pl.col("chrom").is_not_null()
    good &= pl.col("strand").is_in(["+", "-", ".", "?"])
    lines.require(piece, good, "GFF or GTF, with a start from 1, an end and a strand")
    landmarks = piece.filter(kind.is_in(["region", "chromosome", "contig"]))
    circles = landmarks.filter(pl.col("8").str.contains("(?i)is_circular=true"))["chrom"]

    piece = piece.filter(pl.col("strand").is_in(["+", "-"]))
    unnamed = pl.format("{}:{}", "chrom", pl.col("start") + 1)
    gtf = not piece.head(50)["8"].str.contains(r"(^|;)\W*(ID|Parent|Name|locus_tag)=").any()
    described = {
        "minus": pl.col("strand") == "-",
        "gene_id": _attribute("gene_id", "Gene") if gtf else _attribute("gene_id", "locus_tag"),
        "biotype": pl.coalesce(
            _attribute("gene_biotype", "gene_type", "biotype"),
            field(1).str.extract(_ENSEMBL_SOURCES, 0),
        ),
        "gene": _attribute("gene_name", "gene"),
    }
    if gtf:
        own = _attribute("transcript_id", "Transcript", "name", "gene_id")
        gene_level, parent, part_of = _attribute("gene_id", "Gene"), described["gene_id"], own
    else:
        own = gene_level = _attribute("ID", "locus_tag", "Name")
        parent, part_of = _attribute("Parent"), _attribute("Parent", "ID", "locus_tag")
    is_gene = kind.str.contains(_GENE)
    holders = piece.filter(is_gene | kind.str.contains(_TRANSCRIPT)).select(
        "chrom",
        "start",
        "end",
        **described,
        kind=field(2),
        is_gene=is_gene,
        id=pl.when(is_gene).then(gene_level).otherwise(own).fill_null(unnamed).str.strip_chars(),
        parent=parent.str.strip_chars().str.split(",").list.first(),
        name=_attribute("Name") if not gtf else pl.lit(None, pl.String),
    )

    parts = piece.filter(is_part).with_columns(id=part_of.fill_null(unnamed).str.strip_chars(" ,"))
    if not gtf and parts["id"].str.contains(",", literal=True).any():
        parts = parts.with_columns(pl.col("id").str.split(",")).explode("id")
    parts = parts.with_columns(key=_keyed(pl.col("id")))
    labels = parts.unique("key", keep="first", maintain_order=True)
    return (
        holders,
        parts.select("key", "start", "end", coding=kind.is_in(_CODING)),
        labels.select("key", "chrom", "id", **described),
        set(circles),
    )


def _assembled(
    holders: pl.DataFrame, labels: pl.DataFrame, parts: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A transcript is a line that says so, or a gene with none, or else the parent of parts."""
    holders = holders.with_columns(key=_keyed(pl.col("id")), above=_keyed(pl.col("parent")))
    genes, rnas = holders.filter("is_gene"), holders.filter(~pl.col("is_gene"))
    # A mature miRNA is part of its precursor, and starts no transcription.
    other = rnas.join(genes, on="key", how="anti").select(above="key")
    nested = pl.col("above").is_in(other["above"].implode()) & (pl.col("above") != pl.col("key"))
    dropped, rnas = rnas.filter(nested), rnas.filter(~nested)
    labels = labels.unique("key", keep="first", maintain_order=True)
    implied = (
        labels.join(holders, on="key", how="anti")
        .join(parts.group_by("key").agg(pl.min("start"), pl.max("end")), on="key")
        .with_columns(above=_keyed(pl.col("gene_id")))
    )
    rnas = pl.concat([rnas, implied], how="diagonal")
    about_gene = genes.select(
        "gene_id", "biotype", above="key", gene=pl.coalesce("gene", "name"), parent="id"
    ).unique("above", keep="first")
    rnas = rnas.join(about_gene, on="above", how="left", suffix="_above").with_columns(
        pl.coalesce(f"{name}_above", name).alias(name) for name in ("gene_id", "gene", "biotype")
    )
    bare = genes.join(rnas, left_on="key", right_on="above", how="anti").with_columns(
        gene=pl.coalesce("gene", "name"), parent=pl.col("id"), kind=None
    )
    gene_id = pl.coalesce("gene_id", "parent", "id").str.strip_prefix("gene:")
    transcripts = pl.concat([rnas, bare], how="diagonal_relaxed").select(
        "key",
        "chrom",
        "start",
        "end",
        "minus",
        transcript=_decoded(pl.col("id").str.replace("^(transcript:|rna-|gene[-:]|cds-)", "")),
        gene_id=_decoded(gene_id),
        gene=_decoded(pl.coalesce("gene", gene_id)),
        biotype=pl.coalesce("biotype", pl.col("kind").str.extract("^(?i)([^m].*|m.+)rna$", 0)),
    )
    return transcripts, parts.join(dropped, on="key", how="anti")


def _decoded(text: pl.Expr) -> pl.Expr:
    def unescape(names: pl.Series) -> pl.Series:
        escaped = names.filter(names.str.contains("%", literal=True)).unique().to_list()
        return names.replace(escaped, list(map(unquote, escaped))) if escaped else names

    return text.map_batches(unescape, return_dtype=pl.String)
