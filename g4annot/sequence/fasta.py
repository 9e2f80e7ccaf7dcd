"""FASTA as people save it, from a stream or through a samtools index."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from g4annot.errors import InputError
from g4annot.files.reading import as_utf8
from g4annot.sequence.alphabet import Alphabet, NotABase
from g4annot.sequence.bases import CHUNK_SIZE, SEPARATOR, Chunk, no_sequence
from g4annot.text import Bytes, readable

UNNAMED = b"sequence"
MAX_HEADER = 1_000_000

_HEADER = re.compile(rb">[ \t]*(\S*)[^\n]*")
_COMMENT = re.compile(rb"[;#][^\n]*")
_BASES = re.compile(rb"[ACGTUN]{10}", re.IGNORECASE)
_OTHER_FORMATS = {
    rb"@": "FASTQ or SAM; convert it, as with `seqkit fq2fa`",
    rb"(LOCUS|ID) {3}": "GenBank or EMBL; export it as FASTA",
    rb"PK\x03\x04": "a zip archive or an office document; unpack it, or save it as plain text",
    rb"\{\\rtf": "rich text; save it as plain text",
    rb"[^\0]*\0": "binary data; give FASTA or 2bit",
}


def read_fasta(stream: IO[bytes], source: str, alphabet: Alphabet) -> Iterator[Chunk]:
    pieces = _whole_lines(as_utf8(stream), source)
    name, position = UNNAMED, 0
    for text in chain([_from_first_header(pieces, source)], pieces):
        if SEPARATOR in text:
            raise InputError(source, "holds NUL bytes, so it is damaged; fetch it again")
        names, text = _take_headers(text)
        try:
            bases = alphabet.clean(text)
        except NotABase as error:
            *earlier, last = error.before.split(SEPARATOR)
            if earlier:
                name, position = names[len(earlier) - 1], 0
            place = f"record {readable(name)!r}, position {position + len(last) + 1:,}"
            raise InputError(source, f"{place}: {error}") from None
        position += len(bases)
        if names:
            name, position = names[-1], int(np.argmin(bases[::-1]))
        yield Chunk(bases, names)


def _whole_lines(stream: IO[bytes], source: str) -> Iterator[bytes]:
    """The stream in pieces that never end inside a header or a comment."""
    rest = b""
    while data := stream.read(CHUNK_SIZE):
        text = rest + data.replace(b"\r", b"\n")
        cut = text.rfind(b"\n") + 1
        long = len(text) - cut > CHUNK_SIZE // 2 and not any(m in text[cut:] for m in b">;#")
        if long or (cut and text[cut:].isalpha()):  # Only bases are cut, and nothing is copied.
            cut = len(text)
        elif len(text) - cut > MAX_HEADER:
            raise InputError(
                source, f"has a header of over {MAX_HEADER:,} characters; is a line break missing?"
            )
        yield text[:cut]
        rest = text[cut:]
    yield rest


def _from_first_header(pieces: Iterator[bytes], source: str) -> bytes:
    """The opening piece, less any title, and with a header if the sequence is bare."""
    text = next((piece for piece in pieces if piece.strip()), b"")
    # The last line of a file, if no line break ends it, comes as a piece of its own.
    text = (text + next(pieces, b"")).removeprefix("\ufeff".encode())
    for pattern, advice in _OTHER_FORMATS.items():
        if re.match(pattern, text[:1000]):
            raise InputError(source, f"is not FASTA or 2bit. It looks like {advice}")
    header = re.search(rb"^[ \t]*>", text, re.MULTILINE)
    opening = _COMMENT.sub(b"", text[: header.start()] if header else text)
    if header and not _BASES.search(opening):
        return text[header.start() :]
    visible = b"".join(opening.split()).upper()
    if not visible:
        raise no_sequence(source)
    if len(visible.translate(None, b"ACGTUN")) > len(visible) / 2:
        raise InputError(
            source,
            "is not FASTA or 2bit: it has no '>' header and is not DNA or RNA. "
            "Is it protein, a table or other text?",
        )
    return b">\n" + text


def _take_headers(text: bytes) -> tuple[list[bytes], bytes]:
    """The records' names, and the text with a SEPARATOR for each header and with no comments."""
    if b";" in text or b"#" in text:
        # Only what is not part of a header is a comment, and a comment may hold a '>'.
        text = re.sub(rb"(>[^\n]*)|" + _COMMENT.pattern, rb"\1", text)
    if b">" not in text:
        return [], text
    parts = _HEADER.split(text)
    names = parts[1::2]
    if b"" in names:
        names = [name or UNNAMED for name in names]
    return names, SEPARATOR.join(parts[::2])


class IndexedFasta:
    """Plain or BGZF FASTA with the index that `samtools faidx` made."""

    def __init__(self, path: str, alphabet: Alphabet) -> None:
        import pysam

        pysam.set_verbosity(0)
        self._path = path
        self._alphabet = alphabet
        try:
            # An absolute path, because htslib takes anything like a URL for one.
            self._file = pysam.FastaFile(str(Path(path).absolute()))
        except (OSError, ValueError):
            raise self._mismatch() from None

    @staticmethod
    def has_index(path: str, compressed: bool) -> bool:
        """Given a missing index pysam would write one, and given a stale one it would misread."""
        indexes = [Path(path + suffix) for suffix in (".fai", ".gzi")[: 1 + compressed]]
        return all(i.is_file() and i.stat().st_mtime >= Path(path).stat().st_mtime for i in indexes)

    def lengths(self) -> dict[bytes, int]:
        return dict(zip(map(str.encode, self._file.references), self._file.lengths, strict=True))

    def fetch(self, name: bytes, start: int, end: int) -> Bytes:
        try:
            bases = self._alphabet.clean(self._file.fetch(name.decode(), start, end).encode())
        except NotABase as error:
            raise InputError(self._path, f"record {readable(name)!r}: {error}") from None
        except (OSError, ValueError):
            raise self._mismatch() from None
        if len(bases) != end - start:
            raise self._mismatch()
        return bases

    def close(self) -> None:
        self._file.close()

    def _mismatch(self) -> InputError:
        return InputError(
            self._path, "does not match its .fai index; delete that, or run `samtools faidx` again"
        )
