"""UCSC's 2bit format: both byte orders, versions 0 and 1. No library reads all four."""

import os
import struct
from collections.abc import Iterator
from itertools import product
from typing import IO, NamedTuple

import numpy as np

from g4annot.errors import InputError
from g4annot.sequence.bases import (
    CHUNK_SIZE,
    SEPARATOR,
    Chunk,
    N,
    duplicate_name,
    fetch_chunks,
    no_sequence,
)
from g4annot.text import Bytes, Ints, as_array, ranges

BYTE_ORDERS = {b"\x43\x27\x41\x1a": "<", b"\x1a\x41\x27\x43": ">"}

_FOUR_BASES = np.frombuffer(b"".join(map(bytes, product(b"TCAG", repeat=4))), np.uint32)


class _Record(NamedTuple):
    length: int
    gaps: Ints | None  # (2, gaps): the starts and ends of runs of N
    offset: int  # of the packed bases in the file


def _unpack(packed: bytes) -> Bytes:
    return _FOUR_BASES.take(as_array(packed)).view(np.uint8)


class TwoBit:
    def __init__(self, file: IO[bytes], source: str) -> None:
        self._file, self._source = file, source
        self._size = file.seek(0, os.SEEK_END)
        file.seek(0)
        self._order = BYTE_ORDERS[file.read(4)]
        version, count, _ = struct.unpack(self._order + "3I", self._read(12))
        if version > 1:
            raise InputError(source, f"is 2bit version {version}; only 0 and 1 can be read")
        if not count:
            raise no_sequence(source)
        self._word = struct.Struct(self._order + "I")
        offsets = self._read_index(count, struct.Struct(self._order + "IQ"[version]))
        self._records = {name: self._read_record(offset) for name, offset in offsets.items()}

    def lengths(self) -> dict[bytes, int]:
        return {name: record.length for name, record in self._records.items()}

    def fetch(self, name: bytes, start: int, end: int) -> Bytes:
        record = self._records[name]
        self._file.seek(record.offset + start // 4)
        bases = _unpack(self._read((end + 3) // 4 - start // 4))[start % 4 :][: end - start]
        if record.gaps is not None:
            starts, ends = record.gaps
            inside = slice(np.searchsorted(ends, start), np.searchsorted(starts, end))
            first, last = record.gaps[:, inside].clip(start, end) - start
            bases[ranges(first, last - first)] = N
        return bases

    def chunks(self) -> Iterator[Chunk]:
        """The whole genome. Short records share a chunk."""
        short: list[bytes] = []
        size = 0
        for name, record in self._records.items():
            if short and size + record.length > CHUNK_SIZE:
                yield self._short_records(short)
                short, size = [], 0
            if record.length > CHUNK_SIZE:
                yield from fetch_chunks(self, name, 0, record.length)
            else:
                short.append(name)
                size += record.length + 1
        if short:
            yield self._short_records(short)

    def _short_records(self, names: list[bytes]) -> Chunk:
        records = (self.fetch(name, 0, self._records[name].length).data for name in names)
        return Chunk(as_array(SEPARATOR + SEPARATOR.join(records)), names)

    def _read_index(self, count: int, offset: struct.Struct) -> dict[bytes, int]:
        self._require(count * (1 + offset.size))
        offsets: dict[bytes, int] = {}
        for _ in range(count):
            entry = self._read(self._read(1)[0] + offset.size)
            words = entry[: -offset.size].split()
            if not words:
                raise self._damaged()
            if words[0] in offsets:
                raise duplicate_name(self._source, words[0])
            (offsets[words[0]],) = offset.unpack(entry[-offset.size :])
        return offsets

    def _read_record(self, offset: int) -> _Record:
        self._file.seek(min(offset, self._size))
        length, n_gaps = self._read_word(), self._read_word()
        gaps = None
        if n_gaps:
            self._require(8 * n_gaps)
            words = np.frombuffer(self._read(8 * n_gaps), self._order + "u4")
            gaps = words.reshape(2, -1).cumsum(0, dtype=np.int64)
            if gaps[1, -1] > length or (np.diff(gaps.T.ravel()) < 0).any():
                raise self._damaged()
        soft_masks = 8 * self._read_word() + 4
        self._require(soft_masks + (length + 3) // 4)
        return _Record(length, gaps, self._file.tell() + soft_masks)

    def _read_word(self) -> int:
        return self._word.unpack(self._read(4))[0]

    def _read(self, size: int) -> bytes:
        data = self._file.read(size)
        if len(data) < size:
            raise self._damaged()
        return data

    def _require(self, size: int) -> None:
        """Check a size that the file claims before anything is allocated for it."""
        if self._file.tell() + size > self._size:
            raise self._damaged()

    def _damaged(self) -> InputError:
        return InputError(self._source, "is a truncated or damaged 2bit file; fetch it again")
