"""Columns of text as arrays: many strings in one buffer, with no Python object for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import abreast, compiled

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int64]
Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]
Rows = Ints | Mask | slice

MISSING = b"NA"


def as_array(data: bytes) -> Bytes:
    return np.frombuffer(data, np.uint8)


def readable(data: bytes) -> str:
    return data.decode(errors="backslashreplace")


def ranges(start: Ints, length: Ints) -> Ints:
    """The concatenation of `arange(start[i], start[i] + length[i])`."""
    index = np.repeat(start - (np.cumsum(length) - length), length)
    index += np.arange(len(index))
    return index


@dataclass(frozen=True)
class Text:
    """Row i is `data[start[i] : start[i] + length[i]]`. Rows may share bytes, in any order."""

    data: Bytes
    start: Ints
    length: Ints

    @classmethod
    def of(cls, strings: Iterable[bytes]) -> Self:
        strings = list(strings)
        length = np.fromiter(map(len, strings), np.int64, len(strings))
        return cls.end_to_end(as_array(b"".join(strings)), length)

    @classmethod
    def end_to_end(cls, data: Bytes, length: Ints) -> Self:
        return cls(data, np.cumsum(length) - length, length)

    @classmethod
    def concatenate(cls, parts: Sequence["Text"]) -> Self:
        """The rows of all parts, one part after another."""
        shifts = np.cumsum([0] + [len(part.data) for part in parts])
        return cls(
            np.concatenate([part.data for part in parts]),
            np.concatenate(
                [part.start + shift for part, shift in zip(parts, shifts, strict=False)]
            ),
            np.concatenate([part.length for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, rows: Rows) -> "Text":
        return Text(self.data, self.start[rows], self.length[rows])

    def packed(self) -> "Text":
        """A copy whose `data` is its rows in order, and nothing else."""
        return Text.end_to_end(_gather(self.length, self.start, self.data), self.length)

    def where(self, keep: Mask, other: bytes) -> "Text":
        """These rows where `keep` holds, and `other` elsewhere."""
        return Text(
            np.concatenate([self.data, as_array(other)]),
            np.where(keep, self.start, len(self.data)),
            np.where(keep, self.length, len(other)),
        )

    def distinct(self) -> tuple["Text", Ints]:
        """Each text once, in order of first appearance, and which of those each row is."""
        rows = self.tolist()
        number = dict(zip(dict.fromkeys(rows), count()))
        return Text.of(number), np.fromiter(map(number.__getitem__, rows), np.int64, len(rows))

    def index_in(self, labels: Iterable[bytes]) -> Ints:
        """The position of each row's text among labels that hold it."""
        number = {label: i for i, label in enumerate(labels)}
        return np.fromiter(map(number.__getitem__, self.tolist()), np.int64, len(self))

    def numbered(self, numbers: dict[bytes, int]) -> Ints:
        """Each row's number in a list of texts, to which new ones are added."""
        # Rows with the same text mostly share their bytes, so few need a look-up.
        _, first, label = np.unique(self.start, return_index=True, return_inverse=True)
        order = np.argsort(first)
        found = [numbers.setdefault(row, len(numbers)) for row in self[first[order]].tolist()]
        return np.array(found, np.int64)[np.argsort(order)][label]

    def or_missing(self, rows: Ints) -> "Text":
        """These rows, with `NA` for -1."""
        return Text.concatenate([self, Text.of([MISSING])])[rows]

    def mapped(self, change: Callable[[bytes], bytes]) -> "Text":
        distinct, index = self.distinct()
        return Text.of(map(change, distinct.tolist()))[index]

    def equals(self, other: bytes) -> Mask:
        same = self.length == len(other)
        for i, byte in enumerate(other):
            same[same] = self.data[self.start[same] + i] == byte
        return same

    def in_lists(self, counts: Ints) -> "Text":
        """Row i has the next `counts[i]` of these with commas between them, or is `NA`."""
        items = join(self, b",")
        edges = np.append(items.start, len(items.data))[np.append(0, np.cumsum(counts))]
        return Text(items.data, edges[:-1], np.diff(edges) - 1).where(counts > 0, MISSING)

    def tolist(self) -> list[bytes]:
        bounds = map(slice, self.start.tolist(), (self.start + self.length).tolist())
        return list(map(self.data.tobytes().__getitem__, bounds))


@compiled(after=80_000)
def _gather(length: Ints, start: Ints, data: Bytes) -> Bytes:
    out = np.empty(length.sum(), np.uint8)
    filled = 0
    for row in range(len(start)):
        for i in abreast(0, length[row]):
            out[np.uint64(filled + i)] = data[np.uint64(start[row] + i)]
        filled += length[row]
    return out


def join(*pieces: Text | bytes) -> Text:
    """Join pieces within each row; plain bytes are the same in every row. The result is packed."""
    n = next(len(piece) for piece in pieces if isinstance(piece, Text))
    first_row = np.zeros(n, np.int64)
    pool = Text.concatenate([p if isinstance(p, Text) else Text.of([p])[first_row] for p in pieces])
    by_row = np.arange(len(pool)).reshape(len(pieces), n).T.ravel()
    return Text.end_to_end(pool[by_row].packed().data, pool.length.reshape(len(pieces), n).sum(0))


def format_numbers(values: NDArray[np.number], decimals: int = 0) -> Text:
    """Fixed-point text, with `NA` for NaN."""
    known = values == values
    scaled = np.rint(np.where(known, values, 0) * 10**decimals).astype(np.int64)
    rest = np.abs(scaled)
    n_digits = np.searchsorted(10 ** np.arange(19), rest, side="right").clip(decimals + 1)
    length = n_digits + (decimals > 0) + (scaled < 0)
    width = int(length.max(initial=0))
    characters = np.empty((len(values), width), np.uint8)
    for place in range(width):
        if decimals and place == decimals:
            characters[:, -1 - place] = ord(".")
        else:
            higher = rest // 10
            characters[:, -1 - place] = rest - 10 * higher + ord("0")
            rest = higher
    text = Text(characters.ravel(), np.arange(1, len(values) + 1) * width - length, length)
    text.data[text.start[scaled < 0]] = ord("-")
    return text.where(known, MISSING)
