"""What a server process remembers between requests, within a budget of bytes."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import psutil
from cachetools import LRUCache, cached

Value = TypeVar("Value")

_OVERHEAD = 8 << 20
_CACHE: LRUCache[Any, tuple[Any, int]] = LRUCache(
    psutil.virtual_memory().total // 4, getsizeof=lambda entry: entry[1]
)


@cached(_CACHE, key=lambda key, *_: key, condition=threading.Condition())
def _entry(key: Hashable, make: Callable[[], Any], size: Callable[[Any], int]) -> tuple[Any, int]:
    value = make()
    return value, size(value) + _OVERHEAD


def memoize(
    key: Hashable, make: Callable[[], Value], size: Callable[[Value], int] = lambda _: 0
) -> Value:
    """Return the value of a key. If several threads want it, one makes it and the rest wait."""
    value: Value = _entry(key, make, size)[0]
    return value
