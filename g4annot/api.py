"""What Python users call. Keywords mirror the commands' options."""

import os
from collections.abc import Iterable
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from g4annot.settings.analysis import NullSettings
from g4annot.settings.common import StrPath, keywords_for
from g4annot.settings.scan import Buffer, Filters, GeneSettings, Outputs, ScanSettings, Search
from g4annot.settings.variants import VariantOutputs
from g4annot.table import Table

if TYPE_CHECKING:
    from g4annot.analyses import Analysis

_MODELS = {"score_model", "tm_model", "threads", "block_size"}
_FITTED = {"tsv", "summary", "motifs", "max_loop", "aliases", "partial_genome"}
_ANALYSES = _FITTED | {"report", "circular"}


def scan(genome: StrPath, **options: Any) -> Table:
    """Find and score the motifs in a FASTA or 2bit file.

    Keywords are the options of `g4annot scan`, with `_` for `-`, such as `region`, `min_p`, `k_mm`
    and `genes`. With `bed`, `bigwig` and so on it also writes those files.
    """
    from g4annot.outputs import run_scan

    known = _names(Search, Filters, GeneSettings, Outputs) | {"ucsc_names"}
    settings, _, outputs = _grouped("scan", options, known)
    tables: list[Table] = []
    run_scan(os.fspath(genome), settings, outputs, lambda table, _: tables.append(table))
    return Table.concatenate(tables)


def promoters(genome: StrPath, genes: StrPath, **options: Any) -> "Analysis":
    """`g4annot promoters`: `.table` has a row for each gene, and `.summary` the statistics."""
    from g4annot.analyses import run_promoters

    known = _ANALYSES | _names(GeneSettings, NullSettings)
    groups = _grouped("promoters", options | {"genes": genes}, known)
    return run_promoters(os.fspath(genome), *groups, lambda *_: None)


def enrich(genome: StrPath, regions: StrPath, **options: Any) -> "Analysis":
    """`g4annot enrich`: `.table` has a row for each null and set of motifs."""
    from g4annot.analyses import run_enrich

    groups = _grouped("enrich", options, _ANALYSES | _names(NullSettings))
    return run_enrich(os.fspath(genome), regions, *groups, lambda *_: None)


def variants(genome: StrPath, vcf: StrPath, **options: Any) -> Table:
    """The table of `g4annot variants`: a row for each allele and strand with an effect."""
    from g4annot.vcf.run import run_variants

    settings, _, _ = _grouped("variants", options, _FITTED | _names(VariantOutputs))
    outputs = VariantOutputs(**keywords_for(VariantOutputs, options))
    tables: list[Table] = []
    run_variants(
        os.fspath(genome), os.fspath(vcf), settings, outputs, lambda t, _: tables.append(t)
    )
    return Table.concatenate(tables)


def _names(*groups: type) -> set[str]:
    return {field.name for group in groups for field in fields(group)}


def _grouped(
    function: str, options: dict[str, Any], known: set[str]
) -> tuple[ScanSettings, NullSettings, Outputs]:
    if unknown := options.keys() - known - _MODELS - _names(Buffer):
        raise TypeError(f"{function}() got an unexpected keyword argument {min(unknown)!r}")
    return (
        ScanSettings.from_keywords(options),
        NullSettings(**keywords_for(NullSettings, options)),
        Outputs(**keywords_for(Outputs, options)),
    )


def predict_tm(
    sequences: str | StrPath | Iterable[str],
    *,
    k_mm: float | None = None,
    na_mm: float | None = None,
    li_mm: float | None = None,
    nh4_mm: float | None = None,
    mg_mm: float | None = None,
    tm_model: StrPath | None = None,
) -> Table:
    """The table of `g4annot tm`, for sequences as typed, a file of them or a pandas DataFrame.

    K+ is 100 mM unless a monovalent cation is given.
    """
    from g4annot.tm.model import TmModel
    from g4annot.tm.oligos.reading import read_oligos
    from g4annot.tm.oligos.table import tm_table

    cations = {"k_mm": k_mm, "na_mm": na_mm, "li_mm": li_mm, "nh4_mm": nh4_mm, "mg_mm": mg_mm}
    return tm_table(read_oligos(sequences, cations), TmModel.load(tm_model))
