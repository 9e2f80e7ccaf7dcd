"""Inputs from a file or a pipe, compressed or not, with failures turned into messages."""

import codecs
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from xopen import xopen

from g4annot.errors import InputError

STDIO = "-"

_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")


def source_name(path: object) -> str:
    return "standard input" if path == STDIO else str(path)


class _Interruptible(io.FileIO):
    """Python runs signal handlers only between bytecodes.

    Without this, a SIGTERM that comes between two system calls of one long read would wait for as
    long as a pipe stays silent.
    """

    def readinto(self, buffer: Any) -> Any:
        return super().readinto(buffer)


@contextmanager
def open_raw(path: str) -> Iterator[io.BufferedReader]:
    """The bytes as stored.

    The stream has a number for a name, so xopen goes by content and not by extension.
    """
    try:
        descriptor = os.dup(sys.stdin.fileno()) if path == STDIO else os.open(path, os.O_RDONLY)
        file: io.BufferedReader = io.BufferedReader(_Interruptible(descriptor))
    except OSError as error:
        problem = f"cannot be read: {error.strerror}. Check the path"
        raise InputError(source_name(path), problem) from None
    with file:
        yield file


def as_utf8(stream: IO[bytes]) -> IO[bytes]:
    """PowerShell and Excel save text as UTF-16, with a mark that says so."""
    if cast(Any, stream).peek(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return cast(IO[bytes], codecs.EncodedFile(stream, "utf-8", "utf-16", "replace"))
    return stream


class Decompressed(io.BufferedIOBase):
    """The content of a stream."""

    def __init__(self, raw: io.BufferedReader, source: str) -> None:
        self._raw, self._source = raw, source
        self._require_bgzf_end()
        self._stream: Any = xopen(raw, "rb", threads=0)
        self.compressed = self._stream is not raw

    def peek(self, size: int) -> bytes:
        return self._guarded(self._stream.peek, size)[:size]

    def read(self, size: int | None = -1) -> bytes:
        return self._guarded(self._stream.read, size)

    read1 = read

    def readable(self) -> bool:
        return True

    def _guarded(self, read: Callable[[Any], bytes], size: int | None) -> bytes:
        try:
            return read(size)
        except Exception as error:  # Each decompressor has an error class of its own.
            raise self._damaged(str(error)) from None

    def _require_bgzf_end(self) -> None:
        """BGZF that was cut between blocks is still valid gzip; only its last block tells."""
        head = self._raw.peek(16)
        if head[:4] == _BGZF_END[:4] and head[12:14] == b"BC" and self._raw.seekable():
            descriptor, size = self._raw.fileno(), len(_BGZF_END)
            if os.pread(descriptor, size, max(os.fstat(descriptor).st_size - size, 0)) != _BGZF_END:
                raise self._damaged("its last BGZF block is missing")

    def _damaged(self, detail: str) -> InputError:
        return InputError(self._source, f"is truncated or damaged ({detail}); fetch it again")
