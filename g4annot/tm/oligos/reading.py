"""Oligonucleotides from the command line, Python, FASTA, a list or a table."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from g4annot.errors import InputError
from g4annot.files.reading import STDIO, source_name
from g4annot.files.spreadsheet import Row, Sheet, as_rows, find_sheet, read_document
from g4annot.settings.common import StrPath
from g4annot.settings.scan import CATIONS, MONOVALENT, Buffer
from g4annot.text import Floats, Mask, Rows, Text
from g4annot.tm.oligos.notation import parse_concentration, parse_sequence, recognise_heading

MAX_OLIGOS = 2_000_000

Cations = Mapping[str, float | None]


@dataclass(frozen=True)
class Oligos:
    """`study` is empty where none is named."""

    name: Text
    sequence: Text
    rna: Mask
    cations: Floats
    fluorescence: Floats
    study: Text

    def __getitem__(self, rows: Rows) -> "Oligos":
        return Oligos(*(values[rows] for values in vars(self).values()))


def read_oligos(given: str | StrPath | Iterable[str], cations: Cations) -> Oligos:
    """`cations` are the options; a table's own cells take their place."""
    return oligos_in(_sheet_of(given), cations)


def is_path(text: str) -> bool:
    return text == STDIO or os.path.exists(text) or bool(re.search(r"[/.]", text))


def _sheet_of(given: Any) -> Sheet:
    if isinstance(given, os.PathLike) or (isinstance(given, str) and is_path(given)):
        return read_sheet(os.fspath(given))
    if hasattr(given, "itertuples"):
        rows = as_rows([given.columns, *given.itertuples(index=False)])
        return _sheet_in([rows], "the table")
    sequences = [given] if isinstance(given, str) else given
    return Sheet("the sequences", {"sequence": 0}, as_rows([s] for s in sequences), "number")


def read_sheet(path: str) -> Sheet:
    return _sheet_in(read_document(path), source_name(path))


def _sheet_in(document: str | list[list[Row]], source: str) -> Sheet:
    if isinstance(document, str) and re.search(r"^[ \t]*>(?!=? *[\d.,]+ *[\t,;])", document, re.M):
        sheet = _fasta(document, source)
    else:
        sheet = find_sheet(document, source, recognise_heading, "sequence") or _list(
            document, source
        )
    if not sheet.rows:
        raise InputError(source, "holds no sequence")
    return sheet


def _fasta(text: str, source: str) -> Sheet:
    records: list[tuple[int, list[str]]] = []
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if content.startswith(">"):
            records.append((line, content[1:].split()[:1] or [""]))
        elif records and not content.startswith((";", "#")):
            records[-1][1].append(content)
        elif not records and _is_sequence(content):
            raise InputError(source, f"line {line} is a sequence with no '>' header; give it one")
    rows = [(line, [name, "".join(parts)]) for line, (name, *parts) in records]
    return Sheet(source, {"name": 0, "sequence": 1}, rows)


def _list(document: str | list[list[Row]], source: str) -> Sheet:
    """With no header: a sequence on each line, after a name or not, and perhaps under a title."""
    if isinstance(document, str):
        document = [as_rows(re.split("[\t,;]", line) for line in document.split("\n"))]
    rows = [(line, [c for c in cells if c.strip()]) for line, cells in document[0]]
    rows = [(line, cells) for line, cells in rows if cells and not cells[0].startswith("#")]
    if len(rows) > 1 and not re.search("[ACGTU]{6}|[53]'", "".join(rows[0][1]).upper()):
        rows = rows if _is_sequence(rows[0][1][-1]) else rows[1:]
    for line, cells in rows:
        if len(cells) > 2:
            raise InputError(source, f"line {line}: a table needs a column headed 'sequence'")
    return Sheet(source, {"name": 0, "sequence": 1}, [(n, ["", *cells][-2:]) for n, cells in rows])


def _is_sequence(text: str) -> bool:
    try:
        return b"N" not in parse_sequence(text)[0]
    except ValueError:
        return False


def oligos_in(sheet: Sheet, cations: Cations) -> Oligos:
    if len(sheet.rows) > MAX_OLIGOS:
        raise InputError(sheet.source, f"has over {MAX_OLIGOS:,} sequences; split it")
    parsed = sheet.parsed("sequence", parse_sequence)
    names = sheet.cells("name" if "name" in sheet.columns else "id")
    molecules = np.array([cell.upper() == "RNA" for cell in sheet.cells("molecule")], bool)
    methods = map(re.compile("fluor|fret", re.IGNORECASE).search, sheet.cells("method"))
    return Oligos(
        name=Text.of((" ".join(n.split()) or f"seq{i}").encode() for i, n in enumerate(names, 1)),
        sequence=Text.of(bases for bases, _ in parsed),
        rna=molecules | np.array([rna for _, rna in parsed], bool),
        cations=_cations(sheet, cations),
        fluorescence=np.array(list(map(bool, methods)), float),
        study=Text.of(study.encode() for study in sheet.cells("study")),
    )


def _refuse_thousands(cell: str) -> None:
    """Beside 12,5 a concentration of 1.000 may well be a thousand."""
    if re.match(r"[1-9]\.\d{3}\b", cell):
        raise ValueError(f"{cell!r} is ambiguous beside decimal commas; leave out the point")


def _cations(sheet: Sheet, options: Cations) -> Floats:
    """(rows, 5). A row's cell comes first, then the option, and then the default."""
    Buffer.from_keywords(options)
    values = np.tile(np.array([options.get(name) for name in CATIONS], float), (len(sheet.rows), 1))
    columns = [column for column in sheet.columns if column.split()[0] in CATIONS]
    if "buffer" in sheet.columns and not columns and np.isnan(values).all():
        raise InputError(
            sheet.source,
            "has its buffer as free text; give each cation a column in mM, such as k_mm and na_mm",
        )
    opening = (cell for _, row in sheet.rows[:10_000] for cell in row)
    decimal_commas = bool(columns) and any(re.fullmatch(r"\d+,\d\d?", cell) for cell in opening)
    for column in columns:
        name, _, unit = column.partition(" in ")
        if decimal_commas:
            sheet.parsed(column, _refuse_thousands)
        parse = cache(partial(parse_concentration, unit=unit or "mm"))
        cells, i = np.array(sheet.parsed(column, parse), float), list(CATIONS).index(name)
        values[:, i] = np.where(np.isnan(cells), values[:, i], cells)
    unstated = np.isnan(values[:, : len(MONOVALENT)]).all(1, keepdims=True)
    return np.where(
        np.isnan(values), unstated * np.array(astuple(Buffer.from_keywords({}))), values
    )
