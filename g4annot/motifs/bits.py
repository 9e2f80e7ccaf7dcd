"""Sets of positions, 64 to a word. One pass advances a pattern match at every position."""

import numpy as np
from numpy.typing import NDArray

from g4annot.compiled import abreast, compiled
from g4annot.text import Ints, Mask

Bits = NDArray[np.uint64]


def packed(members: Mask) -> Bits:
    """`members` fills whole words."""
    return np.packbits(members, bitorder="little").view("<u8")


def positions(bits: Bits) -> Ints:
    words = np.flatnonzero(bits != 0)
    found = np.flatnonzero(np.unpackbits(bits[words].view(np.uint8), bitorder="little").view(bool))
    return words[found >> 6] * 64 + (found & 63)


def covering(start: Ints, end: Ints, n_words: int) -> Bits:
    """The positions in some intervals that do not overlap."""
    edges, one = np.append(start, end), np.uint64(1)
    # Each edge flips the rest of its own word, and all later words.
    bits, later = np.zeros((2, n_words + 1), np.uint64)
    np.bitwise_xor.at(bits, edges >> 6, ~((one << (edges & 63).astype(np.uint64)) - one))
    np.bitwise_xor.at(later, (edges >> 6) + 1, ~np.uint64(0))
    return (bits ^ np.bitwise_xor.accumulate(later))[:-1]


@compiled(after=10_000_000)
def forward(state: Bits, allowed: Bits, n: int, also: Bits) -> Bits:
    """`also`, and p + n for each p in both `state` and `allowed`. The first word stays empty."""
    out, up, down = np.zeros(len(state), np.uint64), np.uint64(n), np.uint64(64 - n)
    for i in abreast(0, len(state) - 1):
        moved = (state[i + 1] & allowed[i + 1]) << up | (state[i] & allowed[i]) >> down
        out[i + 1] = also[i + 1] | moved
    return out


@compiled(after=10_000_000)
def backward(state: Bits, allowed: Bits, n: int, also: Bits) -> Bits:
    """`also`, and each p in `allowed` with p + n in `state`. The last word stays empty."""
    out, down, up = np.zeros(len(state), np.uint64), np.uint64(n), np.uint64(64 - n)
    for i in abreast(0, len(state) - 1):
        out[i] = also[i] | (allowed[i] & (state[i] >> down | state[i + 1] << up))
    return out
