"""From a file, an archive or an object in memory to the tables in it."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from cegn_dash.io.delimited import decode, read_delimited
from cegn_dash.io.h5ad import from_anndata, read_h5ad
from cegn_dash.io.parquet import read_parquet
from cegn_dash.io.per_sample import join_samples
from cegn_dash.io.table import Table, from_frame
from cegn_dash.io.workbook_reader import WhichPart, read_workbook
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import resolve
from cegn_dash.model.input_files import Source
from cegn_dash.model.limits import check_bytes

_ZIP, _GZIP, _XLS, _HDF, _PARQUET = b"PK\3\4", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"\x89HDF", b"PAR1"
_UNMEASURED = 1 << 27


class _Request(NamedTuple):
    part: str | None
    option: str
    short_rows: bool


def open_table(
    source: Source, part: str | None = None, *, sheet: bool = False, column: str | None = None
) -> Table:
    """Read a table, by the content of a file rather than its ending.

    `part` names a worksheet, a file in a zip or a layer. A zip or a folder of per-sample files
    gives one table.
    """
    name, data = source
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return from_frame(name, data)
    if hasattr(data, "obs_names"):
        return from_anndata(name, data, part)
    if not isinstance(data, Path):
        kind = type(data).__name__
        raise InputError(f"{name} is a {kind}. Give a path, a DataFrame or an AnnData object.")
    request = _Request(part, "samples_worksheet" if sheet else "worksheet", sheet)
    with _readable(name):
        if data.is_dir():
            files = {p.relative_to(data).as_posix(): p for p in data.rglob("*") if p.is_file()}
            check_bytes(name, sum(path.stat().st_size for path in files.values()))
            return _from_members(name, {key: p.read_bytes for key, p in files.items()}, request)
        check_bytes(name, data.stat().st_size)
        with data.open("rb") as file:
            if file.read(len(_HDF)) == _HDF:
                return read_h5ad(name, data, part)
        return _from_bytes(name, data.read_bytes(), request)


def read_text(source: Source) -> str:
    """Read a text file that is no table, gzipped or not."""
    name, path = source
    with _readable(name):
        check_bytes(name, path.stat().st_size)
        raw = path.read_bytes()
        return decode(name, _unpack(name, raw) if raw.startswith(_GZIP) else raw)


def fingerprint(source: Source) -> str:
    """Return the `content_hash` of a user's file or folder, unless it is too large."""
    name, path = source
    with _readable(name):
        files = [inner for inner in path.rglob("*") if inner.is_file()] if path.is_dir() else [path]
        check_bytes(name, sum(file.stat().st_size for file in files))
        return content_hash(path)


def content_hash(path: Path) -> str:
    """Return a file's SHA-256. A folder's is that of its files' names and hashes."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = sorted(inner for inner in path.rglob("*") if inner.is_file())
    lines = [f"{content_hash(file)}  {file.relative_to(path).as_posix()}\n" for file in files]
    return hashlib.sha256("".join(lines).encode()).hexdigest()


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(f"There is no file {error.filename}. Check the path.") from None
    except (
        OSError,
        EOFError,
        ValueError,
        zlib.error,
        zipfile.BadZipFile,
        RuntimeError,
        pa.ArrowException,
    ) as error:
        raise InputError(
            f"{name} cannot be read ({error}). It may be damaged or cut short."
        ) from None


def _from_bytes(name: str, raw: bytes, request: _Request, *, nested: bool = False) -> Table:
    if raw.startswith(_GZIP):
        raw = _unpack(name, raw)
    if raw.startswith(_PARQUET):
        return read_parquet(name, raw)
    if raw.startswith(_ZIP):
        archive = zipfile.ZipFile(io.BytesIO(raw))
        check_bytes(name, sum(member.file_size for member in archive.infolist()))
        members = [member for member in archive.namelist() if not member.endswith("/")]
        if not {"[Content_Types].xml", "mimetype"} & set(members):
            if nested:
                raise InputError(f"{name} is a zip inside a zip. Unpack it first.")
            return _from_members(
                name, {key: partial(archive.read, key) for key in members}, request
            )
    if raw.startswith((_ZIP, _XLS)):
        return read_workbook(name, raw, request.part, request.option)
    return read_delimited(name, raw, short_rows=request.short_rows)


def _unpack(name: str, raw: bytes) -> bytes:
    """Return a gzip's content. It states no size, so a large one is measured before it is held."""
    stream = gzip.GzipFile(fileobj=io.BytesIO(raw))
    start = stream.read(_UNMEASURED)
    check_bytes(name, len(start))
    if len(start) < _UNMEASURED:
        return start
    while stream.read(1 << 20):
        check_bytes(name, stream.tell())
    stream.rewind()
    return stream.read()


def _from_members(name: str, members: dict[str, Callable[[], bytes]], request: _Request) -> Table:
    parts = sorted(
        key
        for key in members
        if not any(step.startswith((".", "__MACOSX")) for step in PurePosixPath(key).parts)
    )
    if not parts:
        raise InputError(f"{name} is empty.")

    def read(key: str) -> Table:
        raw = members[key]()
        return _from_bytes(f"{name}/{key}", raw, request._replace(part=None), nested=True)

    if request.part or len(parts) == 1:
        key = resolve(request.part or parts[0], parts, request.option, f"a file in {name}")
        return replace(read(key), worksheets=(*parts,))
    joined = join_samples(name, parts, read)
    if joined is None:
        raise WhichPart(name, parts, request.option)
    return joined
