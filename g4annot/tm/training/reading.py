"""A table of measured melting temperatures."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from g4annot.errors import InputError
from g4annot.settings.scan import CATIONS
from g4annot.text import Ints
from g4annot.tm.measurements import EXACT, Measurements
from g4annot.tm.oligos.classes import NO_FOLD, classify
from g4annot.tm.oligos.notation import parse_bound, parse_tm
from g4annot.tm.oligos.reading import Cations, oligos_in, read_sheet

MAX_ROWS = 50_000


@dataclass(frozen=True)
class MeasuredTable:
    """`folds` are the table's own `fold_*` columns; `skipped` the lines that cannot be used."""

    data: Measurements
    line: Ints
    folds: dict[str, Ints]
    skipped: dict[str, list[int]]


def read_measurements(path: str, cations: Cations) -> MeasuredTable:
    sheet = read_sheet(path)
    if "tm_c" not in sheet.columns:
        raise InputError(sheet.source, "needs columns headed 'sequence' and 'tm_c'")
    if not any(c.split()[0] in CATIONS for c in sheet.columns) and not any(cations.values()):
        raise InputError(
            sheet.source, "does not give the buffer; add columns such as k_mm, or pass --k-mm"
        )
    if len(sheet.rows) > MAX_ROWS:
        raise InputError(sheet.source, f"has over {MAX_ROWS:,} rows, which is past the limit")
    wanted = [cell.lower() not in ("0", "0.0", "no", "false") for cell in sheet.cells("usable")]
    rows = [
        (row, bool(tm))
        for row, tm, w in zip(sheet.rows, sheet.cells("tm_c"), wanted, strict=True)
        if w
    ]
    skipped = {"no Tm": [line for (line, _), measured in rows if not measured]}
    sheet = replace(sheet, rows=[row for row, measured in rows if measured])

    oligos = oligos_in(sheet, cations)
    tm_c, bound = np.array(sheet.parsed("tm_c", parse_tm)).reshape(-1, 2).T
    bound = np.where(bound == EXACT, sheet.parsed("bound", parse_bound), bound).astype(np.int64)
    study = oligos.study.where(oligos.study.length > 0, Path(path).name.encode())
    data = Measurements(oligos.sequence, study, oligos.cations, oligos.fluorescence, tm_c, bound)
    line = np.array([line for line, _ in sheet.rows], np.int64)
    folding = classify(data.sequence) != NO_FOLD
    skipped["too few tracts to fold"] = line[~folding].tolist()
    folds = {
        column: np.unique(np.array(sheet.cells(column), str)[folding], return_inverse=True)[1]
        for column in sheet.columns
        if column.startswith("fold_")
    }
    return MeasuredTable(
        data[folding], line[folding], folds, {k: v for k, v in skipped.items() if v}
    )
