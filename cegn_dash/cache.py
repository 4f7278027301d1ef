"""Caches in memory: one within a budget of bytes, and one that lasts as long as an object."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import psutil
from cachetools import LRUCache, cached

Value = TypeVar("Value")
Owner = TypeVar("Owner")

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


def per_object(derive: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Keep a function's value for as long as its argument lives. The value must not refer to it."""
    known: WeakKeyDictionary[Owner, Value] = WeakKeyDictionary()

    @wraps(derive)
    def cached_derive(owner: Owner) -> Value:
        if owner not in known:
            known[owner] = derive(owner)
        return known[owner]

    return cached_derive
