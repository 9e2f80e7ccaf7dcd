"""G4-seq tracks: bedGraph, BED or bigWig, read in pieces, sorted or not."""

import csv
import io
import re
from collections.abc import Iterator
from typing import IO, NamedTuple, cast

import numpy as np
import pandas
import pyBigWig

from g4annot.errors import InputError
from g4annot.files.reading import Decompressed, open_raw
from g4annot.text import Floats, Ints, Mask

_BIGWIG = (b"\x26\xfc\x8f\x88", b"\x88\x8f\xfc\x26")
_PIECE = 1 << 24
_INTERVAL = re.compile(r'^ *"?([^\s,;"#]+)"?(?: *([\t,;]) *| +)"?\d+"?[\t,; ]+"?\d+\b.*', re.M)
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?|nan?", re.IGNORECASE)
_NO_DATA = re.compile(r"^(?:track\b|browser\b|#|[\t,; ]+$).*", re.M)


class Intervals(NamedTuple):
    chroms: list[str]
    chrom: Ints  # into `chroms`
    start: Ints
    end: Ints
    mm: Floats
    minus: Mask | None  # if the file has a strand column


def read_track(path: str) -> Iterator[Intervals]:
    with open_raw(path) as raw:
        if raw.peek(4)[:4] in _BIGWIG:
            yield from _read_bigwig(path)
        else:
            yield from _read_text(Decompressed(raw, path), path)


def _read_bigwig(path: str) -> Iterator[Intervals]:
    try:
        # With a folder in front, because pyBigWig fetches whatever looks like a URL.
        with pyBigWig.open(path if path.startswith("/") else f"./{path}") as file:
            for chrom, length in file.chroms().items():
                for begin in range(0, length, _PIECE):
                    if found := file.intervals(chrom, begin, min(begin + _PIECE, length)):
                        start, end, mm = np.array(found).T
                        first = np.zeros(len(mm), np.int64)
                        yield Intervals(
                            [chrom], first, start.astype(int), end.astype(int), mm, None
                        )
    except RuntimeError:
        raise InputError(path, "is a truncated or damaged bigWig; fetch it again") from None


def _read_text(stream: Decompressed, path: str) -> Iterator[Intervals]:
    lines = io.TextIOWrapper(cast(IO[bytes], stream), "utf-8-sig", errors="replace")
    text = lines.read(_PIECE) + lines.readline(_PIECE)
    first = _INTERVAL.search(text)
    if not first:
        raise InputError(path, "is not bedGraph, BED or bigWig: no line has chrom, start and end")
    separator = first[2]
    fields = next(csv.reader([first[0]], delimiter=separator)) if separator else first[0].split()
    fields = [field.strip() for field in fields]
    # bedGraph has its value in column 4; BED has a name there, and the value in 5.
    value = next((i for i in (3, 4) if i < len(fields) and _NUMBER.fullmatch(fields[i])), None)
    if value is None:
        raise InputError(path, "has no mismatch level (mm%) in column 4 or 5")
    strand = [i for i, field in enumerate(fields) if i > value and field in ("+", "-")][:1]

    line = text.count("\n", 0, first.start()) + 1
    text = text[first.start() :]
    while text:
        yield _parse(text, separator, [0, 1, 2, value, *strand], path, line)
        line += text.count("\n")
        text = lines.read(_PIECE) + lines.readline(_PIECE)


def _parse(text: str, separator: str | None, columns: list[int], path: str, line: int) -> Intervals:
    """`line` is the number of the text's first line."""
    text = _NO_DATA.sub("", text)
    if separator != ",":
        text = text.replace(",", ".")
    # A first row that is as wide as needed, so that pandas fills out shorter ones.
    ruler = (separator or " ").join("0" * (max(columns) + 1))
    try:
        frame = pandas.read_csv(
            io.StringIO(f"{ruler}\n{text}"),
            sep=separator or r"\s+",
            header=None,
            usecols=columns,
            dtype={0: "category"},
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )[1:].dropna(how="all")
    except ValueError as error:
        raise InputError(path, f"cannot be read as a table after line {line:,}: {error}") from None
    start, end, mm = (pandas.to_numeric(frame[i], errors="coerce") for i in columns[1:4])
    good = frame[0].notna() & (start >= 0) & (end >= start) & (end < 1 << 32)
    good &= mm.between(-100, 100) | frame[columns[3]].isna()
    if not good.all():
        raise InputError(
            path,
            f"line {line + good.idxmin() - 1:,} is not chrom, start, end and a mismatch level "
            "(mm%) of up to 100; mend or remove it",
        )
    known = mm.notna().to_numpy()
    minus = [frame[i].astype(str).str.strip().to_numpy()[known] == "-" for i in columns[4:]]
    return Intervals(
        [str(name).strip() for name in frame[0].cat.categories],
        frame[0].cat.codes.to_numpy(np.int64)[known],
        start.to_numpy(np.int64)[known],
        end.to_numpy(np.int64)[known],
        mm.to_numpy(np.float64)[known],
        minus[0] if minus else None,
    )
