"""One input genome: its format, its records, and whether it is RNA."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import IO, cast

import numpy as np

from g4annot.errors import InputError
from g4annot.files.reading import STDIO, Decompressed, open_raw, source_name
from g4annot.files.staging import writing
from g4annot.sequence.alphabet import Alphabet
from g4annot.sequence.bases import SEPARATOR, Chunk, Indexed, duplicate_name
from g4annot.sequence.fasta import IndexedFasta, read_fasta
from g4annot.sequence.twobit import BYTE_ORDERS, TwoBit

MAX_RECORDS = 50_000_000


class Genome(ExitStack):
    """An open FASTA or 2bit file. `lengths` and `rna` are filled in as it is read."""

    def __init__(self, path: str, rna: bool = False) -> None:
        super().__init__()
        self.path = path
        self.source = source_name(path)
        self.lengths: dict[bytes, int] = {}
        self.bases_read = 0
        self.observers: list[Callable[[Chunk], None]] = []  # are shown all of `chunks`
        self._declared_rna = rna
        self._alphabet = Alphabet()

    def __enter__(self) -> "Genome":
        with ExitStack() as opened:
            raw = self._raw = opened.enter_context(open_raw(self.path))
            self._stream = Decompressed(raw, self.source)
            self._twobit = None
            if self._stream.peek(4) in BYTE_ORDERS:
                seekable = raw.seekable() and not self._stream.compressed
                self._twobit = TwoBit(raw if seekable else self._spool(opened), self.source)
            self.enter_context(opened.pop_all())
        return self

    @property
    def rna(self) -> bool:
        return self._declared_rna or self._alphabet.seen_u

    def share_read(self) -> float | None:
        """How far through the stored file the reader is, or None for a pipe."""
        if not self._raw.seekable():
            return None
        return self._raw.tell() / max(os.fstat(self._raw.fileno()).st_size, 1)

    def index(self) -> Indexed | None:
        """Random access, if the file allows it."""
        if self._twobit or self.path == STDIO or not Path(self.path).is_file():
            return self._twobit
        if not IndexedFasta.has_index(self.path, self._stream.compressed):
            return None
        fasta = IndexedFasta(self.path, self._alphabet)
        self.callback(fasta.close)
        return fasta

    def chunks(self) -> Iterator[Chunk]:
        """The whole genome, once."""
        if self._twobit:
            chunks = self._twobit.chunks()
        else:
            chunks = read_fasta(cast(IO[bytes], self._stream), self.source, self._alphabet)
        return self.of_one_kind(self._catalogued(chunks))

    def of_one_kind(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        """Pass chunks on, having settled `rna` from the first: rows must not depend on order."""
        opening = [chunk for _, chunk in zip(range(2), chunks, strict=False)]
        rna = self.rna
        for chunk in chain(opening, chunks):
            mixed = self._alphabet.seen_u and (self._alphabet.seen_t or not rna)
            if mixed and not self._declared_rna:
                raise InputError(
                    self.source,
                    "mixes DNA (T) and RNA (U). Pass --rna to read all of it as RNA, "
                    "or put T for each U to read it as DNA",
                )
            yield chunk

    def _catalogued(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        current = None
        for chunk in chunks:
            size = len(chunk.bases)
            self.bases_read += size - len(chunk.names)
            starts = np.flatnonzero(chunk.bases == SEPARATOR[0]).tolist() if chunk.names else []
            if current is not None:
                self.lengths[current] += starts[0] if starts else size
            if starts:
                self._add_records(chunk.names, (np.diff([*starts, size]) - 1).tolist())
                current = chunk.names[-1]
            for observer in self.observers:
                observer(chunk)
            yield chunk

    def _add_records(self, names: list[bytes], lengths: list[int]) -> None:
        added = dict(zip(names, lengths, strict=True))
        if len(added) < len(names) or not self.lengths.keys().isdisjoint(added):
            name = next(name for name, n in Counter(names).items() if n > 1 or name in self.lengths)
            raise duplicate_name(self.source, name)
        self.lengths.update(added)
        if len(self.lengths) > MAX_RECORDS:
            raise InputError(self.source, f"has over {MAX_RECORDS:,} records; split it")

    def _spool(self, opened: ExitStack) -> IO[bytes]:
        """2bit is read by offsets, which a pipe or an archive cannot seek to."""
        with writing(tempfile.gettempdir()):
            copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(self._stream, copy)
            copy.flush()
        return copy
