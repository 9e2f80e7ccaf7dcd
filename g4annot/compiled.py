"""Inner loops, which Numba compiles once there is enough work to repay loading it.

Numba takes most of a second to load, longer than a small job needs in all. So a loop runs as plain
Python at first. It must give the same result either way: no arithmetic in one may overflow its
NumPy type. It only reads its arguments, and releases the interpreter lock.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

Loop = TypeVar("Loop", bound=Callable[..., Any])

_steps: list[Callable[..., Any]] = []


def step(function: Loop) -> Loop:
    """Marks a function that compiled loops call. It may write to its arguments."""
    _steps.append(function)
    return function


def compiled(after: int, work: Callable[[Any], Any] = np.size) -> Callable[[Loop], Loop]:
    """A loop is interpreted until the `work` of its first argument adds up to more than `after`."""

    def decorate(loop: Loop) -> Loop:
        seen = 0

        @wraps(loop)
        def call(*arguments: Any) -> Any:
            nonlocal seen
            if seen <= after and (seen := seen + work(arguments[0])) <= after:
                return loop(*arguments)
            return machine_code(loop)(*map(_of_one_type, arguments))

        return cast(Loop, call)

    return decorate


@cache
def machine_code(loop: Callable[..., Any]) -> Callable[..., Any]:
    import numba

    while _steps:
        numba.extending.register_jitable(forceinline=True)(_steps.pop())
    try:
        return numba.njit(loop, nogil=True, cache=True)
    except RuntimeError:  # Neither the package's folder nor the home folder can be written to.
        return numba.njit(loop, nogil=True)


def _of_one_type(argument: Any) -> Any:
    """Numba would compile a loop again for an array that is strided, or read-only, or neither."""
    if isinstance(argument, np.ndarray):
        argument = np.ascontiguousarray(argument).view()
        argument.flags.writeable = False
    return argument
