"""The command line: picks a command, and is the one place where errors become messages."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType

from g4annot.cli.options import COMMANDS, Parser
from g4annot.errors import G4annotError, UsageError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else "scan"
    command = import_module(f"g4annot.cli.{name.replace('-', '_')}")
    parser = Parser("g4annot" if name == "scan" else f"g4annot {name}", command.__doc__)
    command.add_arguments(parser)
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) == signal.SIG_DFL:  # nohup's choice stands
            signal.signal(stop, _unwind)
    try:
        options = parser.parse_intermixed_args(arguments)
        _cap_library_threads(options.threads)
        command.run(options)
    except G4annotError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        return _fail("out of memory; try fewer --threads", 1)
    except KeyboardInterrupt:
        return _fail("interrupted; no output file was changed", 128 + signal.SIGINT)
    return 0


def _cap_library_threads(threads: int | None) -> None:
    """BLAS, OpenMP and Polars size their pools when they load."""
    if threads and threads > 0:
        for name in (
            "OMP_NUM_THREADS",
            "OPENBLAS_NUM_THREADS",
            "MKL_NUM_THREADS",
            "POLARS_MAX_THREADS",
        ):
            os.environ[name] = str(threads)


def _unwind(number: int, frame: FrameType | None) -> None:
    """Leave through every `with`, so that temporary files are removed."""
    sys.exit(128 + number)


def _fail(message: str, status: int) -> int:
    print(f"g4annot: error: {message}", file=sys.stderr)
    return status
