"""Spread tiles of work over the cores.

Each thread runs single-threaded BLAS and GIL-free kernels. Element-wise steps then scale as the
products do, results do not depend on the number of cores, and numba's own threading layers, which
survive neither forks nor concurrent callers, are never started.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numba
import numpy as np  # noqa: F401 (loads the BLAS that the controller looks for)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Function = TypeVar("Function", bound=Callable[..., object])

_HERE = threading.local()
_BLAS = ThreadpoolController().select(user_api="blas")
# BLAS has already weighed the CPU affinity and OMP_NUM_THREADS.
THREADS: int = max((pool["num_threads"] for pool in _BLAS.info()), default=os.cpu_count() or 1)


def kernel(function: Function) -> Function:
    """Compile with numba. Sums may be reordered, so that they vectorise; NaN keeps its meaning."""
    options = {"reassoc", "contract", "nsz"}
    compiled: Function = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=options)(
        function
    )
    return compiled


def in_order(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int | None = None
) -> Iterator[Outcome]:
    """Yield `work(item)` for each item, computed in threads only a few items ahead.

    Work that is itself in such a thread runs there, so the cores are never oversubscribed. With
    `threads` at 1 the items go one by one, and each may use all cores.
    """
    if getattr(_HERE, "pooled", False) or threads == 1:
        yield from map(work, items)
        return
    threads = threads or THREADS
    pending: deque[Future[Outcome]] = deque()
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_HERE, "pooled", True))
    with _BLAS.limit(limits=1):
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > 2 * threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def spans(start: int, stop: int, width: int) -> list[slice]:
    """Cut a range into consecutive slices."""
    return [slice(at, min(at + width, stop)) for at in range(start, stop, width)]
