"""Find G-quadruplex motifs, and predict which of them fold and how stable they are."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from g4annot.errors import G4annotError, InputError, OutputError, UsageError
from g4annot.example import EXAMPLE
from g4annot.version import __version__

if TYPE_CHECKING:
    from g4annot.api import Table, enrich, predict_tm, promoters, scan, variants

__all__ = [
    "EXAMPLE",
    "G4annotError",
    "InputError",
    "OutputError",
    "Table",
    "UsageError",
    "__version__",
    "enrich",
    "predict_tm",
    "promoters",
    "scan",
    "variants",
]


def __getattr__(name: str) -> Any:
    """NumPy waits until it is needed, so that `g4annot --help` is quick."""
    if name in __all__:
        return getattr(import_module("g4annot.api"), name)
    raise AttributeError(f"module 'g4annot' has no attribute {name!r}")
