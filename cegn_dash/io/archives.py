"""Folders, zips, tars and compressed files, unpacked within the limits."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path

from cegn_dash.model import limits
from cegn_dash.model.errors import InputError, listing

ZIP = b"PK\3\4"
MOST_MEMBERS = 5 * limits.SAMPLES
_UNMEASURED = 1 << 27
_Opener = Callable[..., io.BufferedIOBase]
_PACKERS: dict[bytes, _Opener] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
}
_LITTER = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/|~\$|(desktop\.ini|thumbs\.db)$)", re.I)


class TooLarge(InputError):  # noqa: N818
    """The error for an archive whose files together exceed the limit."""


class Archive:
    """Files by their relative paths, without those that operating systems leave behind."""

    def __init__(self, name: str, members: Mapping[str, Callable[[], bytes]]) -> None:
        if len(members) > MOST_MEMBERS:
            raise InputError(f"{name} holds more than {MOST_MEMBERS:,} files, which is the limit.")
        self.name = name
        self.paths = sorted(path for path in members if not is_litter(path))
        self._members = members
        self._sizes: dict[str, int] = {}
        self._total = 0

    def read(self, path: str) -> bytes:
        """Return a file's content, unpacked. All that is read counts towards one limit."""
        raw = unpack(f"{self.name}/{path}", self._members[path]())
        self._total += len(raw) - self._sizes.get(path, 0)
        self._sizes[path] = len(raw)
        try:
            limits.check_bytes(self.name, self._total)
        except InputError as error:
            raise TooLarge(*error.args) from None
        return raw


def is_litter(path: str) -> bool:
    """Tell whether a file is hidden, or is one that a file manager or Excel leaves behind."""
    return bool(_LITTER.search(path))


def opener_of(start: bytes) -> _Opener | None:
    """Return what opens a gzip, bzip2 or xz file, given its first bytes."""
    return next((opener for magic, opener in _PACKERS.items() if re.match(magic, start)), None)


def unpack(name: str, raw: bytes) -> bytes:
    """Return the content of a gzip, bzip2 or xz file, and any other as it is.

    They state no size, so a large one is measured before it is held.
    """
    opener = opener_of(raw)
    if opener is None:
        return raw
    with opener(io.BytesIO(raw)) as stream:
        start = stream.read(_UNMEASURED)
        limits.check_bytes(name, len(start))
        if len(start) < _UNMEASURED:
            return start
        while stream.read(1 << 20):
            limits.check_bytes(name, stream.tell())
        stream.seek(0)
        return stream.read()


def folder_files(name: str, folder: Path) -> dict[str, Path]:
    """Return the files under a folder by their relative paths, unless they are too large."""
    files = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    sizes = {key: path.stat().st_size for key, path in files.items()}
    if sum(sizes.values()) > limits.FILE_BYTES:
        raise InputError(
            f"{name} holds more than {limits.FILE_BYTES / 2**30:g} GB of data, which is the limit. "
            f"Its largest files are {listing(sorted(sizes, key=lambda key: -sizes[key])[:3])}. "
            "Copy only the tables that you need to another folder."
        )
    return files


def open_folder(name: str, folder: Path) -> Archive:
    """Return a folder as an archive."""
    return Archive(name, {key: path.read_bytes for key, path in folder_files(name, folder).items()})


def open_archive(name: str, raw: bytes) -> Archive | None:
    """Return a zip or a tar as an archive, or None for anything else, workbooks included."""
    if raw.startswith(ZIP):
        zipped = zipfile.ZipFile(io.BytesIO(raw))
        limits.check_bytes(name, sum(member.file_size for member in zipped.infolist()))
        paths = [path for path in zipped.namelist() if not path.endswith(("/", "\\"))]
        if {"[Content_Types].xml", "mimetype"} & set(paths):
            return None
        return Archive(name, {_relative(path): partial(zipped.read, path) for path in paths})
    if raw[257:263] in (b"ustar\0", b"ustar ") and b"\0" in raw[:257]:
        return _open_tar(name, raw)
    return None


def _open_tar(name: str, raw: bytes) -> Archive:
    tar = tarfile.TarFile(fileobj=io.BytesIO(raw))
    entries = list(islice(tar, MOST_MEMBERS + 1))
    # tarfile takes a missing or damaged header for the end, which would lose the later samples.
    if len(entries) > MOST_MEMBERS or raw[tar.offset : tar.offset + 512] != bytes(512):
        raise ValueError(f"its end is not found after {len(entries):,} files")
    files = [entry for entry in entries if not entry.isdir()]
    limits.check_bytes(name, sum(entry.size for entry in files))

    def read(entry: tarfile.TarInfo) -> bytes:
        try:
            file = tar.extractfile(entry)
        except KeyError:
            raise ValueError("it is a link to a file outside the tar") from None
        return file.read() if file else b""

    return Archive(name, {_relative(entry.name): partial(read, entry) for entry in files})


def _relative(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./")
