"""The genome as 2bit, for a browser that does not have it. Soft masking is not kept."""

import shutil
import struct
from collections.abc import Iterable

import numpy as np

from g4annot.errors import OutputError
from g4annot.files.staging import Staging, writing
from g4annot.motifs.chains import find_runs
from g4annot.sequence.bases import SEPARATOR, Chunk, N
from g4annot.text import as_array

_MAX_NAME = 255


class TwoBitWriter:
    """The index comes first in the file, so records wait in another."""

    def __init__(self, staging: Staging, target: str) -> None:
        self._target, self._path = target, staging.path(target)
        self._spool = staging.scratch(target)
        self._file = staging.append_to(self._spool)
        self._sizes: list[int] = []
        self._record: _Record | None = None

    def add(self, chunk: Chunk) -> None:
        continued, *opened = chunk.bases.tobytes().split(SEPARATOR, len(chunk.names))
        if self._record:
            self._record.add(continued)
        for bases in opened:
            self._close_record()
            self._record = _Record()
            self._record.add(bases)

    def finish(self, names: Iterable[bytes]) -> None:
        self._close_record()
        names = list(names)
        if max(map(len, names)) > _MAX_NAME:
            raise OutputError(f"{self._target}: 2bit takes names of up to {_MAX_NAME} characters")
        long = sum(self._sizes) + sum(len(name) + 5 for name in names) + 16 >= 1 << 32
        pointer = struct.Struct("<Q" if long else "<I")
        offset = 16 + sum(1 + len(name) + pointer.size for name in names)
        with writing(self._target), self._path.open("wb") as file, self._spool.open("rb") as spool:
            self._file.flush()
            file.write(struct.pack("<4I", 0x1A412743, long, len(names), 0))
            for name, size in zip(names, self._sizes, strict=True):
                file.write(bytes([len(name)]) + name + pointer.pack(offset))
                offset += size
            shutil.copyfileobj(spool, file)

    def _close_record(self) -> None:
        if self._record:
            with writing(self._target):
                self._sizes.append(sum(map(self._file.write, self._record.parts())))


class _Record:
    def __init__(self) -> None:
        self._length, self._unpacked = 0, b""
        self._packed: list[bytes] = []
        self._gaps = [np.zeros((2, 0), np.int64)]

    def add(self, bases: bytes) -> None:
        if b"N" in bases:
            self._gaps.append(self._length + np.array(find_runs(as_array(bases), N, 1)))
        self._length += len(bases)
        bases = self._unpacked + bases
        # Bits 1 and 2 of A, C, T and G count from 0 to 3. The product gathers four such codes in a
        # word's top byte, the first one highest. 2bit then has A and T the other way round.
        words = np.frombuffer(bases, "<u4", len(bases) // 4) & np.uint32(0x06060606)
        words >>= 1
        words *= np.uint32(0x40100401)
        words >>= 24
        packed = words.astype(np.uint8)
        self._packed.append((packed ^ (~packed & 0x55) * 2).tobytes())
        self._unpacked = bases[4 * len(words) :]

    def parts(self) -> list[bytes]:
        length = self._length
        self.add(b"T" * (-length % 4))
        start, end = np.hstack(self._gaps).astype("<u4")
        gaps = start.tobytes() + (end - start).tobytes()
        return [struct.pack("<2I", length, len(start)), gaps, bytes(8), *self._packed]
