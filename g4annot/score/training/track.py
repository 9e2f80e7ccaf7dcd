"""G4-seq tracks: bedGraph, BED or bigWig, read in pieces, sorted or not."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple, cast

import numpy as np
import polars as pl
import pyBigWig

from g4annot.errors import InputError
from g4annot.files.coordinates import field, position, read_lines
from g4annot.files.reading import Decompressed, open_raw
from g4annot.text import Floats, Ints, Mask

_BIGWIG = (b"\x26\xfc\x8f\x88", b"\x88\x8f\xfc\x26")
_PIECE = 1 << 24
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d+)?|nan?", re.IGNORECASE)


class Levels(NamedTuple):
    chroms: list[str]
    chrom: Ints  # into `chroms`
    start: Ints
    end: Ints
    mm: Floats
    minus: Mask | None  # if the file has a strand column


def read_track(path: str) -> Iterator[Levels]:
    with open_raw(path) as raw:
        if raw.peek(4)[:4] in _BIGWIG:
            yield from _read_bigwig(path)
        else:
            yield from _read_text(Decompressed(raw, path), path)


def _read_bigwig(path: str) -> Iterator[Levels]:
    try:
        # With a folder in front, because pyBigWig fetches whatever looks like a URL.
        with pyBigWig.open(path if path.startswith("/") else f"./{path}") as file:
            for chrom, length in file.chroms().items():
                for begin in range(0, length, _PIECE):
                    if found := file.intervals(chrom, begin, min(begin + _PIECE, length)):
                        start, end, mm = np.array(found).T
                        first = np.zeros(len(mm), np.int64)
                        yield Levels([chrom], first, start.astype(int), end.astype(int), mm, None)
    except RuntimeError:
        raise InputError(path, "is a truncated or damaged bigWig; fetch it again") from None


def _read_text(stream: Decompressed, path: str) -> Iterator[Levels]:
    lines = read_lines(cast(IO[bytes], stream), path, "bedGraph, BED or bigWig")
    # bedGraph has its value in column 4; BED has a name there, and the value in 5.
    value = next((i for i in (3, 4) if _NUMBER.fullmatch("".join(lines.first[i : i + 1]))), None)
    if value is None:
        raise InputError(path, "has no mismatch level (mm%) in column 4 or 5")
    strand = next((i for i, text in enumerate(lines.first) if i > value and text in ("+", "-")), 0)
    unknown = field(value).fill_null("").str.to_lowercase().is_in(["", "na", "nan"])
    for piece in lines.pieces:
        piece = piece.filter(~unknown)
        piece = piece.with_columns(
            start=position(piece, 1),
            end=position(piece, 2),
            mm=field(value).str.replace(",", ".").cast(pl.Float64, strict=False),
        )
        good = (pl.col("start") <= pl.col("end")) & (pl.col("mm").abs() <= 100) & (field(0) != "")
        lines.require(piece, good, "chrom, start, end and a mismatch level (mm%) of up to 100")
        chroms = piece.select(field(0).unique()).to_series().to_list()
        chrom = piece.select(field(0).cast(pl.Enum(chroms)).to_physical().cast(pl.Int64))
        yield Levels(
            chroms,
            chrom.to_series().to_numpy(),
            piece["start"].to_numpy(),
            piece["end"].to_numpy(),
            piece["mm"].to_numpy(),
            piece.select(field(strand) == "-").to_series().to_numpy() if strand else None,
        )
