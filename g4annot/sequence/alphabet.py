"""From the letters in a file to upper-case ACGTN."""

import re

import numpy as np

from g4annot.compiled import abreast, compiled
from g4annot.sequence.bases import SEPARATOR, A, C, G, N, T
from g4annot.text import Bytes, as_array

AMBIGUITY_CODES = b"RYSWKMBDHVX"
U = ord("U")

_UNUSUAL = 0xFF
_CLEAN = bytes.maketrans(AMBIGUITY_CODES + b"U", b"N" * len(AMBIGUITY_CODES) + b"T")
# White space, and the bytes of a byte-order mark, a no-break space and DOS's end-of-file mark.
_INVISIBLE = b" \t\n\r\v\f" + "\ufeff\xa0\x1a".encode()
_LINE_NUMBER = re.compile(rb"^[ \t]*\d+[ \t]+(?=[A-Za-z])", re.MULTILINE)
_LETTERS = b"ACGTUN" + AMBIGUITY_CODES + SEPARATOR


class NotABase(Exception):
    """`before` is the clean sequence that leads up to the character."""

    def __init__(self, before: bytes, character: bytes, strays: bytes) -> None:
        if re.search(rb"[EFILPQ]", strays) and not strays.strip(b"EFIJLOPQZ*"):
            advice = "This looks like protein; give a DNA or RNA sequence"
        elif character in b"-.":
            advice = "This looks like an alignment; remove its gaps, as with `seqkit seq -g`"
        else:
            advice = "Give DNA or RNA in IUPAC letters, under header lines that begin with '>'"
        super().__init__(f"{character.decode('latin-1')!a} is not a base. {advice}")
        self.before = before


class Alphabet:
    """Cleans a file's letters piece by piece, and remembers whether they held T or U."""

    def __init__(self) -> None:
        self.seen_t = False
        self.seen_u = False

    def clean(self, text: bytes) -> Bytes:
        """Sequence lines, which may hold SEPARATORs, without white space and as ACGTN."""
        bases = _upper_case(_joined(text))
        highest = int(bases.max(initial=0))
        if highest == _UNUSUAL:
            return self._clean_unusual(text)
        self.seen_t |= highest == T
        return bases

    def _clean_unusual(self, text: bytes) -> Bytes:
        letters = text.translate(None, _INVISIBLE).upper()
        if letters.translate(None, _LETTERS):
            letters = _LINE_NUMBER.sub(b"", text).translate(None, _INVISIBLE).upper()
            if strays := letters.translate(None, _LETTERS):
                raise NotABase(letters[: letters.index(strays[:1])], strays[:1], strays[:20])
        self.seen_t |= T in letters
        self.seen_u |= U in letters
        return np.frombuffer(letters.translate(_CLEAN), np.uint8)


def _joined(text: bytes) -> Bytes:
    """Without line breaks. Lines of one width, as most are, need no interpreter lock."""
    first, last = text.find(b"\n"), text.rfind(b"\n")
    width, letters = text.find(b"\n", first + 1) - first, as_array(text)
    if width > 1 and (last - first) % width == 0:
        lines = letters[first:last].reshape(-1, width)
        if (lines[:, 0] == ord("\n")).all():  # A break within these is caught as _UNUSUAL.
            joined = np.empty(len(text) - len(lines) - 1, np.uint8)
            end = last - len(lines)
            joined[:first], joined[end:] = letters[:first], letters[last + 1 :]
            joined[first:end].reshape(len(lines), -1)[:] = lines[:, 1:]
            return joined
    return as_array(text.replace(b"\n", b""))


@compiled(after=13_000_000)
def _upper_case(letters: Bytes) -> Bytes:
    """All that most of a genome needs. What is then not ACGTN or a SEPARATOR becomes _UNUSUAL."""
    bases = np.empty(len(letters), np.uint8)
    for i in abreast(0, len(letters)):
        base = np.uint8(letters[i] & 0xDF)
        other = (base != A) & (base != C) & (base != G) & (base != T) & (base != N)
        bases[i] = base | np.uint8(_UNUSUAL) * (other & (letters[i] != 0))
    return bases
