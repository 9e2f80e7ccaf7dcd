"""How work is spread over threads. NumPy, BLAS and XGBoost release the interpreter lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")


def keep_freed_memory() -> None:
    """Stop glibc from handing memory back between batches, only to fault it in again.

    Freeing one large block raises its thresholds for good; that saves an eighth of a scan's time.
    """
    np.empty(31 << 20, np.uint8)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map`, on `threads` threads in all, holding a few items at a time.

    The calling thread makes the items and takes the results. It is one of the count, and works on
    an item itself whenever the others have enough to do.
    """
    helpers = threads - 1
    if not helpers:
        yield from map(work, items)
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(helpers)
    try:
        for item in items:
            if sum(not future.done() for future in pending) < helpers + 2:
                pending.append(pool.submit(work, item))
            else:
                pending.append(Future())
                pending[-1].set_result(work(item))
            while pending and (pending[0].done() or len(pending) > 4 * threads):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
