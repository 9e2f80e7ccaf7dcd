"""Inner loops, which Numba compiles once there is enough work to repay loading it.

Numba takes most of a second to load, longer than a small job needs in all. Until then a loop runs
as plain Python, where `abreast` turns it into whole-array NumPy. It must give the same result
either way, so no arithmetic in it may overflow its NumPy type. It only reads its arguments.
"""

from collections.abc import Callable, Iterable
from functools import cache, wraps
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

Loop = TypeVar("Loop", bound=Callable[..., Any])

_steps: list[Callable[..., Any]] = []
_loading = Lock()


def abreast(start: Any, stop: Any) -> Iterable[Any]:
    """`range`, for passes that do not depend on each other. Plain Python takes all at once."""
    return (np.arange(start, stop),)


def step(function: Loop) -> Loop:
    """Marks a function that compiled loops call. It may write to its arguments."""
    _steps.append(function)
    return function


def compiled(after: int) -> Callable[[Loop], Loop]:
    """`after` is how many elements of its first argument, over all calls, make a job large."""

    def decorate(loop: Loop) -> Loop:
        seen = 0

        @wraps(loop)
        def call(*arguments: Any) -> Any:
            nonlocal seen
            seen += arguments[0].size
            if seen <= after and not _numba.cache_info().currsize:
                return loop(*arguments)
            with _loading:
                code = machine_code(loop)
            return code(*map(_of_one_type, arguments))

        return cast(Loop, call)

    return decorate


def from_now_on() -> None:
    """Compile each loop at its next call, however small that is."""
    _numba()


@cache
def machine_code(loop: Callable[..., Any]) -> Callable[..., Any]:
    numba = _numba()
    while _steps:
        numba.extending.register_jitable(forceinline=True)(_steps.pop())
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(loop, **options, cache=True)
    except RuntimeError:  # Neither the package's folder nor the home folder can be written to.
        return numba.njit(loop, **options)


@cache
def _numba() -> Any:
    import numba

    numba.extending.overload(abreast, strict=False, inline="always")(
        lambda a, b: lambda a, b: range(a, b)
    )
    return numba


def _of_one_type(argument: Any) -> Any:
    """Numba would compile a loop again for an array that is strided, or read-only, or neither."""
    if isinstance(argument, np.ndarray):
        argument = np.ascontiguousarray(argument).view()
        argument.flags.writeable = False
    return argument
