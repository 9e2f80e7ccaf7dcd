"""Outputs are written under other names, and take their own only when all are complete."""

import errno
import os
import secrets
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from g4annot.errors import OutputError, UsageError
from g4annot.files.reading import STDIO


@contextmanager
def writing(target: object) -> Iterator[None]:
    """Report a failed write under the name that the user gave."""
    try:
        yield
    except OSError as error:
        name = "standard output" if target == STDIO else target
        raise OutputError(
            f"{name}: cannot be written: {error.strerror or error}. "
            "Check that the folder exists, may be written to and has room"
        ) from None


class Staging(ExitStack):
    """The outputs of one run. Leaving it without `commit` leaves every target as it was."""

    def __init__(self, inputs: Iterable[str | os.PathLike[str] | None]) -> None:
        super().__init__()
        given = [path for path in inputs if path]
        if given.count(STDIO) > 1:
            raise UsageError("only one input can come from standard input")
        self._inputs = [Path("/dev/stdin" if path == STDIO else path) for path in given]
        self._claimed: set[Path] = set()
        self._moves: dict[str, tuple[Path, Path]] = {}
        self._copies: dict[str, Path] = {}
        self._stale: list[Path] = []

    def path(self, target: str) -> Path:
        """An empty file, which `commit` will turn into `target`."""
        with writing(target):
            final = self._claim(target)
        staged = self.scratch(target)
        if self.is_stream(target):
            self._copies[target] = staged
        else:
            self._moves[target] = staged, final
        return staged

    def open(self, target: str) -> IO[bytes]:
        """Like `path`, but open; and a pipe or a terminal gets its bytes as they come."""
        with writing(target):
            if self.is_stream(target):
                self._claim(target)
                return self.append_to(target)
            return self.append_to(self.path(target))

    def scratch(self, target: str, suffix: str = ".tmp") -> Path:
        """An empty file that lasts for this run, on the disk that `target` is on."""
        with writing(target):
            folder = (
                tempfile.gettempdir() if self.is_stream(target) else Path(target).resolve().parent
            )
            path = Path(folder, f".g4annot-{secrets.token_hex(8)}{suffix}")
            self.callback(_discard, path)
            path.touch(exist_ok=False)
        return path

    def folder(self, target: str) -> Path:
        """A folder for outputs. If it is new, it is removed unless some are committed to it."""
        with writing(target):
            if not Path(target).is_dir():
                Path(target).mkdir()
                self.callback(_remove_if_empty, Path(target))
        return Path(target)

    def append_to(self, path: str | Path) -> IO[bytes]:
        """Appending, so that /dev/stdout honours the shell's `>>`."""
        file = open(os.dup(sys.stdout.fileno()) if path == STDIO else path, "ab")  # noqa: SIM115
        self.callback(_close_quietly, file)
        return file

    def supersede(self, path: str) -> None:
        """Have `commit` remove a file that describes the old content of a target."""
        self._stale.append(Path(path))

    @staticmethod
    def is_stream(target: str) -> bool:
        if target == STDIO or target.startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/")):
            return True
        return Path(target).exists() and not Path(target).is_file()

    def commit(self) -> None:
        for target, staged in self._copies.items():
            with writing(target), suppress(BrokenPipeError), staged.open("rb") as content:
                stream = self.append_to(target)
                shutil.copyfileobj(content, stream)
                stream.flush()
        with _uninterrupted():
            for target, (staged, final) in self._moves.items():
                with writing(target):
                    if final.exists():
                        shutil.copymode(final, staged)
                    staged.replace(final)
            for path in self._stale:
                _discard(path)

    def _claim(self, target: str) -> Path:
        path = Path("/dev/stdout" if target == STDIO else target)
        final = Path(os.path.realpath(path))
        if path.is_file() and any(i.exists() and i.samefile(path) for i in self._inputs):
            raise UsageError(f"{target}: is also an input; choose another name for the output")
        if final in self._claimed and target != os.devnull:
            raise UsageError(f"{target}: is named for two outputs; give each its own")
        self._claimed.add(final)
        if path.is_dir() or target.endswith(os.sep):
            raise OSError(errno.EISDIR, "it is a folder")
        if target != STDIO and path.exists() and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        return final


def _discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _close_quietly(file: IO[bytes]) -> None:
    """Writers flush before `commit`, so an error here only repeats one that was reported."""
    with suppress(OSError):
        file.close()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ignore Ctrl-C and its kin, which would leave some files new and others old."""
    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    with ExitStack() as restore:
        with suppress(ValueError):  # Only the main thread has handlers, or is interrupted.
            for stop in stops:
                restore.callback(signal.signal, stop, signal.signal(stop, signal.SIG_IGN))
        yield
