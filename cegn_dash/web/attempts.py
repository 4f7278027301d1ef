"""The limits on failed attempts to sign in."""

import sqlite3
import time
from pathlib import Path

import diskcache
from limits import parse
from limits.storage import Storage
from limits.strategies import FixedWindowRateLimiter

ATTEMPTS = {
    "name and address": parse("5 per 15 minutes"),
    "address": parse("30 per 15 minutes"),
    "name": parse("50 per 15 minutes"),
}


class Attempt:
    """One attempt to sign in, which counts as failed until it is forgiven.

    Counting before the password is checked means that many guesses at once gain nothing.
    """

    def __init__(self, folder: Path, name: str, address: str) -> None:
        self._limiter = FixedWindowRateLimiter(DiskStorage(folder))
        self._keys = {"name and address": [name, address], "address": [address], "name": [name]}

    def count(self) -> bool:
        """Count the attempt, and tell whether it is allowed.

        The narrowest limit comes first, so that one address cannot use up a name's allowance.
        """
        return all(
            self._limiter.hit(ATTEMPTS[kind], kind, *key) for kind, key in self._keys.items()
        )

    def forgive(self) -> None:
        """Take back this attempt, and no earlier one."""
        for kind, key in self._keys.items():
            self._limiter.hit(ATTEMPTS[kind], kind, *key, cost=-1)


class DiskStorage(Storage):
    """Counters that all processes share. Those of `limits` need a server, or serve one process."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._cache = diskcache.Cache(str(folder))
        self._cache.close()  # Each use opens its own connection.

    @property
    def base_exceptions(self) -> tuple[type[Exception], ...]:
        """The errors of the database."""
        return sqlite3.Error, diskcache.Timeout

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        """Add to a counter, which lasts `expiry` seconds from its first use and stops at 0."""
        with self._cache as cache, cache.transact(retry=True):
            before, end = cache.get(key, 0, expire_time=True)
            count: int = max(before + amount, 0)
            cache.set(key, count, expire=end - time.time() if end else expiry)
        return count

    def get(self, key: str) -> int:
        """Return a counter."""
        with self._cache as cache:
            return int(cache.get(key, 0))

    def get_expiry(self, key: str) -> float:
        """Return the time at which a counter ends."""
        with self._cache as cache:
            return float(cache.get(key, expire_time=True)[1] or time.time())

    def check(self) -> bool:
        """Tell whether the storage can be reached, as a local folder always can."""
        return True

    def reset(self) -> int:
        """Delete all counters, and return their number."""
        with self._cache as cache:
            return int(cache.clear(retry=True))

    def clear(self, key: str) -> None:
        """Delete a counter."""
        with self._cache as cache:
            cache.delete(key, retry=True)
