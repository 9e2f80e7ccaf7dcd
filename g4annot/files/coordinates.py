"""Files with a line for each interval (BED, GFF, bedGraph, genePred), as people save them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import IO

import polars as pl

from g4annot.errors import InputError
from g4annot.files.reading import as_utf8

PIECE = 1 << 24
MAX_POSITION = 1 << 32
_MAX_FIELDS = 16
_NO_DATA = r"^\s*\"?(#|track\b|browser\b)"
_NUMBER = re.compile(r"\d[\d,]*(\.\d+)?([eE]\+\d+)?")
_SEQUENCES = re.compile(rb"\n(##FASTA|>)")


@dataclass(frozen=True)
class Lines:
    """`first` has the fields of the first line of data. Each of `pieces` has `line`, `0`, `1`..."""

    source: str
    first: list[str]
    pieces: Iterator[pl.DataFrame]

    def is_number(self, *fields: int) -> bool:
        return all(i < len(self.first) and _NUMBER.fullmatch(self.first[i]) for i in fields)

    def is_strand(self, i: int) -> bool:
        return i < len(self.first) and self.first[i] in ("+", "-", ".", "?")

    @property
    def is_gff(self) -> bool:
        return self.is_number(3, 4) and self.is_strand(6) and not self.is_number(2)

    def require(self, piece: pl.DataFrame, good: pl.Expr, expected: str) -> None:
        if len(bad := piece.filter(~good.fill_null(False))):
            problem = f"line {bad['line'][0]:,} is not {expected}; mend or remove it"
            raise InputError(self.source, problem)


def field(i: int) -> pl.Expr:
    return pl.col(str(i)).str.strip_chars(' "\xa0')


def position(piece: pl.DataFrame, i: int) -> pl.Series:
    """Null for what is no coordinate. R's 1e+05 is exact; a spreadsheet's 1.23E+08 is not."""
    number = piece[str(i)].cast(pl.Int64, strict=False)
    if number.has_nulls():
        text = piece.select(field(i)).to_series().str.replace_all(r"[,'\s]|E.*", "_")
        real = text.str.replace_all(r"_(\d{3})", "$1").cast(pl.Float64, strict=False)
        number = real.set((real % 1 != 0).fill_null(True), None).cast(pl.Int64, strict=False)
    return number.set(~number.is_between(0, MAX_POSITION).fill_null(False), None)


def read_lines(stream: IO[bytes], source: str, kinds: str) -> Lines:
    """`kinds` names the formats that the caller takes."""
    texts = whole_lines(as_utf8(stream), source)
    text = next(texts, b"").removeprefix("\ufeff".encode())
    opening = text[: 1 << 20].decode(errors="replace").split("\n")
    lines = {i: line for i, line in enumerate(opening[:5000]) if not re.match(_NO_DATA, line)}
    readings = {s: {i: _split(line, s) for i, line in lines.items()} for s in "\t,; "}
    separator = max(readings, key=lambda s: sum(map(_has_interval, readings[s].values())))
    rows = readings[separator]
    first = next((i for i, fields in rows.items() if _has_interval(fields)), None)
    if first is None:
        raise InputError(source, f"is not {kinds}: no line has a chromosome, a start and an end")
    # A title or a heading is skipped, but not a line of data that is merely faulty.
    skipped = first
    while any(map(_NUMBER.fullmatch, (above := rows.get(skipped - 1, []))[1:])):
        if len(above) != len(rows[first]):
            break
        skipped -= 1
    most = 8 if Lines(source, rows[first], iter(())).is_gff else -1

    def pieces() -> Iterator[pl.DataFrame]:
        line = skipped + 1
        for piece in chain([text.split(b"\n", skipped)[-1]], texts):
            frame = _frame(piece, separator, most, line, source)
            line += len(frame)
            blank = pl.all_horizontal(field(i).fill_null("") == "" for i in range(3))
            yield frame.filter(~blank & ~pl.col("0").fill_null("").str.contains(_NO_DATA))

    return Lines(source, rows[first], pieces())


def whole_lines(stream: IO[bytes], source: str) -> Iterator[bytes]:
    """Whole lines, up to any sequences that follow them."""
    rest = b""
    while data := stream.read(PIECE):
        text = rest + data
        if b"\r" in text:
            text = text.replace(b"\r\n", b"\n")
            text = text[:-1].replace(b"\r", b"\n") + text[-1:]
        if b">" in text and (sequences := _SEQUENCES.search(b"\n" + text)):
            yield text[: sequences.start()]
            return
        cut = text.rfind(b"\n") + 1
        if len(text) - cut > max(PIECE, 1 << 24):
            raise InputError(source, "has a line of over 16 MiB; is it the right file?")
        if cut:
            yield text[:cut]
        rest = text[cut:]
    yield rest.removesuffix(b"\r")


def _split(line: str, separator: str) -> list[str]:
    if separator in ",;":
        fields = next(csv.reader([line[:100_000].replace("\0", "")], delimiter=separator), [])
    else:
        fields = line.split(separator.strip(" ") or None)
    return [text.strip(' "\xa0') for text in fields]


def _has_interval(fields: list[str]) -> bool:
    return any(all(map(_NUMBER.fullmatch, pair)) for pair in pairwise(fields[1:7]))


def _frame(text: bytes, separator: str, most_splits: int, line: int, source: str) -> pl.DataFrame:
    if separator == " ":
        text = b"\n".join(b"\t".join(row.split(None, most_splits)) for row in text.split(b"\n"))
        separator = "\t"
    heading = separator.join(map(str, range(_MAX_FIELDS if most_splits < 0 else most_splits + 1)))
    try:
        frame = pl.read_csv(
            b"%b\n%b" % (heading.encode(), text),
            separator=separator,
            quote_char=None if separator == "\t" else '"',
            infer_schema=False,
            truncate_ragged_lines=True,
            encoding="utf8-lossy",
        )
    except pl.exceptions.PolarsError:
        raise InputError(source, f"has a stray quotation mark after line {line - 1:,}") from None
    return frame.with_row_index("line", line)
