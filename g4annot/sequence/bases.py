"""The form in which every reader hands over sequence."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from g4annot.compiled import abreast, compiled
from g4annot.errors import InputError
from g4annot.text import Bytes, Ints, Mask, as_array, readable

A, C, G, T, N = b"ACGTN"
SEPARATOR = b"\0"
CHUNK_SIZE = 1 << 19  # Fits a core's cache, where each pass over it is several times faster.

_LETTERS = np.array([as_array(bytes.maketrans(b"ACGT", to)) for to in (b"ACGT", b"TGCA")])


@dataclass(frozen=True)
class Chunk:
    """Upper-case ACGTN, with a SEPARATOR before the first base of each record in `names`.

    Bases before the first separator continue the previous chunk's last record.
    """

    bases: Bytes
    names: list[bytes]


class Indexed(Protocol):
    """A genome that can be read from any position."""

    def lengths(self) -> dict[bytes, int]: ...

    def fetch(self, name: bytes, start: int, end: int) -> Bytes: ...


def fetch_chunks(index: Indexed, name: bytes, start: int, end: int) -> Iterator[Chunk]:
    """Part of a record, as if it were a whole one."""
    yield Chunk(as_array(SEPARATOR), [name])
    for position in range(start, end, CHUNK_SIZE):
        yield Chunk(index.fetch(name, position, min(position + CHUNK_SIZE, end)), [])


def is_gc(bases: Bytes) -> Mask:
    return bases | (C ^ G) == G


def duplicate_name(source: str, name: bytes) -> InputError:
    return InputError(
        source,
        f"has duplicate record names: two are called {readable(name)!r}. A name is the first word "
        "of a header; make each unique, as with `seqkit rename`",
    )


def no_sequence(source: str) -> InputError:
    return InputError(source, "holds no sequence; give a FASTA or 2bit file")


@compiled(after=5000)
def read_strand(length: Ints, first: Ints, way: Ints, minus: Mask, bases: Bytes) -> Bytes:
    """Stretches of `bases`, end to end, each read forwards (`way` 1) or backwards (-1)."""
    out = np.empty(length.sum(), np.uint8)
    filled = 0
    for row in range(len(first)):
        letters = _LETTERS[np.uint8(minus[row])]
        for i in abreast(0, length[row]):
            out[np.uint64(filled + i)] = letters[bases[np.uint64(first[row] + way[row] * i)]]
        filled += length[row]
    return out
