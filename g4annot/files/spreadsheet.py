"""Small tables as people save them: CSV, TSV or xlsx, with titles, blank rows and loose headers."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import charset_normalizer

from g4annot.errors import InputError
from g4annot.files.reading import Decompressed, open_raw, source_name

MAX_BYTES = 256 << 20
_HEADER_WITHIN = 50  # rows
_NOTHING = {"", "na", "n/a", "nan", "nd", "n.d.", "none", "null", "#n/a", "-", "\u2013", "\u2014"}

Row = tuple[int, list[str]]  # a line's number, and its cells


@dataclass(frozen=True)
class Sheet:
    """`columns` gives the position of each recognised heading, and `rows` are those below it."""

    source: str
    columns: dict[str, int]
    rows: list[Row]
    counted_as: str = "line"

    def cells(self, column: str) -> list[str]:
        """Empty where the cell, or the whole column, is missing."""
        i = self.columns.get(column)
        cells = (row[i].strip() if i is not None and i < len(row) else "" for _, row in self.rows)
        return ["" if cell.lower() in _NOTHING else cell for cell in cells]

    def parsed(self, column: str, parse: Callable[[str], object]) -> list:
        """`parse` raises ValueError with what is wrong."""
        values = []
        for (line, _), cell in zip(self.rows, self.cells(column), strict=True):
            try:
                values.append(parse(cell))
            except ValueError as error:
                place = f"{self.counted_as} {line}" + f", {column}" * (len(self.columns) > 2)
                raise InputError(self.source, f"{place}: {error}") from None
        return values


def read_document(path: str) -> str | list[list[Row]]:
    """A text file's text, or the rows of each of a workbook's sheets."""
    source = source_name(path)
    with open_raw(path) as raw:
        data = Decompressed(raw, source).read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(source, f"is over {MAX_BYTES >> 20} MiB; split it")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data, source)
    text = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100
    ).best()
    if text is None or "\0" in str(text):
        raise InputError(source, "is neither text nor xlsx; save it as CSV or xlsx")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


def _workbook(data: bytes, source: str) -> list[list[Row]]:
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        return [as_rows(sheet.iter_rows(min_row=1, values_only=True)) for sheet in book.worksheets]
    except Exception:  # A zip archive can be wrong in many ways, each with its own class.
        raise InputError(source, "is not a readable xlsx workbook; save it as CSV") from None


def as_rows(records: Iterable[Iterable[object]]) -> list[Row]:
    return list(enumerate(([("" if c is None else str(c)) for c in row] for row in records), 1))


def find_sheet(
    document: str | list[list[Row]], source: str, recognise: Callable[[str], str | None], key: str
) -> Sheet | None:
    """The table under the row that has the `key` column and the most recognised headings."""
    readings = (
        [_split(document, d, source) for d in "\t,;| "] if isinstance(document, str) else document
    )
    best: tuple[list[str | None], list[Row], Iterator[Row]] | None = None
    for reading in map(iter, readings):
        top = list(islice(reading, _HEADER_WITHIN))
        for i, (_, cells) in enumerate(top):
            names = [recognise(cell) for cell in cells]
            if key in names and (best is None or _merit(names) > _merit(best[0])):
                best = names, top[i:], reading
    if best is None:
        return None
    names, ((line, header), *top), rest = best
    for name in filter(None, names):
        if names.count(name) > 1:
            twins = " and ".join(repr(h) for h, n in zip(header, names, strict=True) if n == name)
            raise InputError(source, f"line {line}: {twins} both mean {name}; keep one")
    rows = [
        (line, cells)
        for line, cells in (*top, *rest)
        if "".join(cells).strip() and cells != header and not re.match(r"#(?![\dN])", cells[0])
    ]
    for line, cells in rows:
        if "".join(cells[len(header) :]).strip():
            raise InputError(
                source,
                f"line {line} has more cells than the header; quote any that hold the separator",
            )
    return Sheet(source, {name: i for i, name in enumerate(names) if name}, rows)


def _merit(names: list[str | None]) -> tuple[int, bool]:
    return sum(map(bool, names)), len(names) == 1


def _split(text: str, delimiter: str, source: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(source, f"line {reader.line_num}: {error}; is a quote open?") from None
