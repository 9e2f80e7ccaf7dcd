"""A part of a genome that can be searched and scored on its own.

A block owns the motifs that start in a stated range, and holds all of each with its flanks. So no
row depends on where the cuts fell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from g4annot.errors import InputError
from g4annot.motifs.sieve import CELL
from g4annot.sequence.bases import SEPARATOR, Chunk
from g4annot.text import Bytes, Ints, readable

FLANK = 200
REACH = 512  # Whether a base is in a motif depends on none that is further away.
MAX_MOTIF = 20_000_000

_MARGIN = 2 * FLANK  # of filler at a block's ends, so that a window never leaves the array


@dataclass
class Block:
    """Records or parts of records, end to end. Each array has an index into `bases` a record."""

    bases: Bytes
    names: list[bytes]
    first: Ints  # the first base held
    last: Ints  # one past the last base held
    origin: Ints  # coordinate 0, which may lie outside the block
    own_from: Ints
    own_to: Ints
    circular: bool = False  # if so, each record is owned whole, and unrolled either side

    @classmethod
    def of(cls, chunks: Sequence[Chunk]) -> Self:
        """Chunks, of which the first opens a record, as whole records."""
        edges = _MARGIN + np.cumsum([0] + [len(chunk.bases) for chunk in chunks])
        separators = [
            edge + np.flatnonzero(chunk.bases == SEPARATOR[0])
            for edge, chunk in zip(edges, chunks, strict=False)
            if chunk.names
        ]
        bounds = np.concatenate([*separators, edges[-1:]])
        before, after = (
            np.zeros(_MARGIN + n, np.uint8) for n in (0, -(edges[-1] + _MARGIN) % CELL)
        )
        bases = np.concatenate([before, *(chunk.bases for chunk in chunks), after])
        names = [name for chunk in chunks for name in chunk.names]
        first, last = bounds[:-1] + 1, bounds[1:]
        return cls(bases, names, first, last, first.copy(), first.copy(), last.copy())

    def record_at(self, position: Ints) -> Ints:
        return np.searchsorted(self.first, position, side="right") - 1


def too_long(source: str, name: bytes) -> InputError:
    return InputError(
        source,
        f"record {readable(name)!r} holds one unbroken motif of over {MAX_MOTIF:,} bases, which is "
        "past the limit; mask it or split the record",
    )
