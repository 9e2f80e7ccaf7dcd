"""Checks and helpers that all groups of settings share."""

import math
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import fields
from typing import Any

from g4annot.errors import UsageError

StrPath = str | os.PathLike[str]


def option(name: str) -> str:
    """The command-line spelling of a keyword."""
    return "--" + name.replace("_", "-")


def listed(names: str | Iterable[str]) -> list[str]:
    """From a list, or from names joined by commas."""
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def require_named(outputs: Collection[StrPath | None]) -> None:
    if "" in outputs:
        raise UsageError("an output's name is empty; is a shell variable not set?")


def require_range(name: str, value: float | None, low: float, high: float = math.inf) -> None:
    if value is not None and not low <= value <= high:
        allowed = f"{low:g} or more" if high == math.inf else f"between {low:g} and {high:g}"
        raise UsageError(f"{option(name)} must be {allowed}, not {value:g}")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise UsageError(f"{option(name)} must be one of {', '.join(choices)}, not {value!r}")


def thread_count(threads: int | None) -> int:
    """The number asked for, or else the cores that this process may use."""
    require_range("threads", threads, 1)
    if threads:
        return threads
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def keywords_for(group: type, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords that are set and that belong to a dataclass."""
    return {f.name: keywords[f.name] for f in fields(group) if keywords.get(f.name) is not None}
