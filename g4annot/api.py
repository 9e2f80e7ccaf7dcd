"""What Python users call. Keywords mirror the commands' options."""

import os
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from g4annot.settings.common import StrPath, keywords_for
from g4annot.settings.scan import Buffer, Filters, Outputs, ScanSettings, Search
from g4annot.table import Table


def scan(genome: StrPath, **options: Any) -> Table:
    """Find and score the motifs in a FASTA or 2bit file.

    Keywords are the options of `g4annot scan`, with `_` for `-`: `region`, `strand`, `max_loop`,
    `circular`, `rna`, `genome_coordinates`, `min_p`, `min_score`, `min_tm`, `k_mm`, `na_mm`,
    `li_mm`, `nh4_mm`, `mg_mm`, `score_model`, `tm_model`, `threads` and `block_size`. With `bed`,
    `bed_columns`, `tsv`, `bigwig` or `summary` it also writes those files.
    """
    from g4annot.outputs import run_scan

    groups = (Search, Filters, Buffer, Outputs, ScanSettings)
    known = {field.name for group in groups for field in fields(group)}
    if unknown := options.keys() - (known - {"search", "filters", "buffer"}):
        raise TypeError(f"scan() got an unexpected keyword argument {min(unknown)!r}")
    tables: list[Table] = []
    settings, outputs = (
        ScanSettings.from_keywords(options),
        Outputs(**keywords_for(Outputs, options)),
    )
    run_scan(os.fspath(genome), settings, outputs, lambda table, _: tables.append(table))
    return Table.concatenate(tables)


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
