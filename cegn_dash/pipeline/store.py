"""The stage store: one .npy file for each result of a stage, named by its key.

The folder may be deleted at any time. Several processes may share it.
"""

import os
import secrets
import threading
import weakref
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from math import prod
from pathlib import Path
from tokenize import TokenError
from typing import IO, Protocol

import numpy as np
from filelock import FileLock, Timeout

from cegn_dash.model.arrays import Array, Stream, Vector

DEFAULT_CAP = 20 << 30
_SMALL = 1 << 17


class Stored(Vector, Protocol):
    """A stage's result: read it in slices, as if flat, or load it whole."""

    def load(self) -> Array:
        """Return the array in its own shape."""
        ...


class OnDisk:
    """An array on disk. It stays readable even if its file is evicted meanwhile."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        weakref.finalize(self, self._file.close)
        np.lib.format.read_magic(self._file)
        self.shape, _, self.dtype = np.lib.format.read_array_header_1_0(self._file)
        self._start = self._file.tell()
        self._mapping = threading.Lock()
        expected = self._start + prod(self.shape) * self.dtype.itemsize
        if self.dtype.hasobject or os.fstat(self._file.fileno()).st_size != expected:
            raise ValueError(f"{path.name} is damaged")

    def __len__(self) -> int:
        return prod(self.shape)

    def __getitem__(self, part: slice, /) -> Array:
        """Map only this part, so that a sweep over a large file keeps little of it in memory."""
        start, stop, _ = part.indices(len(self))
        if stop <= start:
            return np.empty(0, self.dtype)
        offset = self._start + start * self.dtype.itemsize
        with self._mapping:
            return np.asarray(np.memmap(self._file, self.dtype, "r", offset, stop - start))

    def load(self) -> Array:
        """Return a copy in memory, in the array's own shape."""
        return self[:].reshape(self.shape).copy()


class Store:
    """A folder of arrays up to a total size, which evicts those that were used longest ago.

    It never evicts what a running job has touched, nor what has been pinned.
    """

    def __init__(self, folder: Path, cap: int = DEFAULT_CAP) -> None:
        self.folder, self.cap = folder / "stages", cap
        self._lease: IO[bytes] | None = None

    def find(self, key: str) -> Stored | None:
        """Return the stored array, or None if it is absent or damaged."""
        path = self.folder / f"{key}.npy"
        try:
            stored = OnDisk(path)
            os.utime(path)
        except (OSError, ValueError, EOFError, SyntaxError, TokenError):
            return None
        self._hold(key)
        return stored

    def get(
        self, key: str, compute: Callable[[], Array | Stream], wait: Callable[[], None]
    ) -> Stored:
        """Return the stored array, computing it unless another process does so first."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock = self._lock(key)
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                wait()
        try:
            stored = self.find(key)
            while stored is None:
                self._hold(key)
                stored = self._put(key, compute())
        finally:
            lock.release()
        # Listing the folder costs more than a small replicate, so only some of those pay for it.
        if len(stored) > _SMALL or zlib.crc32(key.encode()) % 64 == 0 or self.cap < 1024 * _SMALL:
            self._evict(keep=key)
        return stored

    def taken(self, key: str) -> bool:
        """Tell whether an array is stored or is being computed."""
        return (self.folder / f"{key}.npy").exists() or self._busy(key)

    @contextmanager
    def leased(self) -> Iterator["Store"]:
        """Yield a view of the store that keeps all that it touches, until it ends or is killed."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        view, name = copy(self), secrets.token_hex(8)
        path = self.folder / f"{name}.lease"
        try:
            with self._lock(name), path.open("ab", buffering=0) as view._lease:
                yield view
        finally:
            view._lease = None
            path.unlink(missing_ok=True)
            path.with_suffix(".lock").unlink(missing_ok=True)
            self._evict()

    def pin(self, name: str, keys: Collection[str]) -> None:
        """Keep some arrays until other keys, or none, are pinned under this name."""
        path = self.folder / f"{name}.pin"
        if not keys:
            path.unlink(missing_ok=True)
            return
        draft = path.with_suffix(f".{secrets.token_hex(4)}.new")
        draft.write_text("\n".join(keys))
        draft.replace(path)

    def _put(self, key: str, value: Array | Stream) -> Stored | None:
        """Write an array. Return None if the folder was deleted meanwhile."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        # A lock is lost with its file, so two writers may meet. Each has a draft of its own.
        draft = self.folder / f"{key}.{secrets.token_hex(4)}.part"
        try:
            _write(draft, value)
            return OnDisk(draft.replace(self.folder / f"{key}.npy"))
        except FileNotFoundError:
            return None
        finally:
            draft.unlink(missing_ok=True)

    def _hold(self, key: str) -> None:
        if self._lease is not None:
            self._lease.write(f"{key}\n".encode())

    def _lock(self, key: str) -> FileLock:
        return FileLock(self.folder / f"{key}.lock")

    def _busy(self, key: str) -> bool:
        with suppress(Timeout), self._lock(key).acquire(blocking=False):
            return False
        return True

    def _evict(self, keep: str = "") -> None:
        kept, files = {keep}, []
        for path in self.folder.glob("*.*"):
            with suppress(OSError, Timeout):
                if path.suffix == ".npy":
                    status = path.stat()
                    files.append((status.st_mtime, status.st_size, path))
                elif path.suffix == ".pin" or (path.suffix == ".lease" and self._busy(path.stem)):
                    kept.update(path.read_text().split())
                elif path.suffix in (".part", ".lease"):  # A killed process leaves these, unlocked.
                    with self._lock(path.name.partition(".")[0]).acquire(blocking=False):
                        path.unlink()
        total = sum(size for _, size, _ in files)
        for _, size, path in sorted(files):
            if total > self.cap and path.stem not in kept:
                with suppress(OSError):
                    path.unlink()
                    total -= size
                    path.with_suffix(".lock").unlink()


class Scratch:
    """A store in memory, for a replicate whose stages nobody will want again."""

    def __init__(self) -> None:
        self._held: dict[str, Stored] = {}

    def find(self, key: str) -> Stored | None:
        """Return the array, if it has been computed."""
        return self._held.get(key)

    def get(
        self, key: str, compute: Callable[[], Array | Stream], _wait: Callable[[], None]
    ) -> Stored:
        """Compute an array and hold it."""
        value = compute()
        if isinstance(value, Stream):
            whole, filled = np.empty(value.size, np.float32), 0
            for piece in value.pieces:
                whole[filled : (filled := filled + len(piece))] = piece
            value = whole
        self._held[key] = _InMemory(value)
        return self._held[key]


class _InMemory:
    def __init__(self, array: Array) -> None:
        self._array, self._flat = array, array.reshape(-1).view()
        self._flat.flags.writeable = False  # As from disk, so that one compiled kernel serves both.

    def __len__(self) -> int:
        return self._array.size

    def __getitem__(self, part: slice, /) -> Array:
        return self._flat[part]

    def load(self) -> Array:
        return self._array.copy()


def _write(path: Path, value: Array | Stream) -> None:
    if isinstance(value, Stream):
        shape, dtype, pieces = (value.size,), np.dtype(np.float32), value.pieces
    else:
        shape, dtype, pieces = value.shape, value.dtype, [value]
    with path.open("wb") as file:
        header = {"descr": dtype.str, "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        for piece in pieces:
            file.write(np.ascontiguousarray(piece, dtype).reshape(-1).data)
