"""Placing rows found in records named `chr22:100-200` on the chromosome that they were cut from."""

import re
from typing import NamedTuple

import numpy as np

from g4annot.errors import InputError
from g4annot.table import Table
from g4annot.text import Text, readable

# As samtools faidx and bedtools getfasta name them; the latter may add `name::` and `(strand)`.
_PIECE = re.compile(rb"(?:.*::)?(.+):(\d[\d,]{0,17})-(\d[\d,]{0,17})(?:\(([-+.]?)\)|(/rc))?")


class Piece(NamedTuple):
    chrom: bytes
    start: int
    end: int
    reversed: bool


def locate_piece(name: bytes, length: int, source: str) -> Piece:
    """The length tells samtools' 1-based names from bedtools' 0-based ones."""
    match = _PIECE.fullmatch(name)
    if not match:
        return Piece(name, 0, length, False)
    first, last = (int(match[i].replace(b",", b"")) for i in (2, 3))
    if length > last - max(first - 1, 0):
        raise InputError(
            source,
            f"record {readable(name)!r} has {length:,} bases, more than its name allows; "
            "mend the name, or drop --genome-coordinates",
        )
    # A shorter record is samtools' answer to a range that passes the chromosome's end.
    start = first if length == last - first else max(first - 1, 0)
    return Piece(match[1], start, start + length, match[4] == b"-" or bool(match[5]))


def on_chromosomes(
    table: Table, lengths: dict[bytes, int], source: str
) -> tuple[Table, dict[bytes, int]]:
    """The rows in genome coordinates, sorted, and how far each chromosome is known to reach."""
    pieces = [locate_piece(name, length, source) for name, length in lengths.items()]
    reach: dict[bytes, int] = {}
    for piece in pieces:
        reach[piece.chrom] = max(reach.get(piece.chrom, 0), piece.end)
    number = {chrom: i for i, chrom in enumerate(reach)}
    places = np.array([(number[piece.chrom], *piece[1:]) for piece in pieces], np.int64)
    chrom, low, high, flip = places[table.data["chrom"].index_in(lengths)].T
    start, end = table["start"], table["end"]
    moved = {
        "chrom": Text.of(reach)[chrom],
        "start": np.where(flip, high - end, low + start),
        "end": np.where(flip, high - start, low + end),
        "strand": Text.of([b"+", b"-"])[table.minus ^ flip],
    }
    return Table({**table.data, **moved})[np.lexsort((moved["start"], chrom))], reach
