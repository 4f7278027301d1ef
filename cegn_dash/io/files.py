"""The way from a file, an archive or an object in memory to the table in it."""

import hashlib
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from cegn_dash.io import archives, matrix_market
from cegn_dash.io.archives import Archive
from cegn_dash.io.delimited import decode, read_delimited
from cegn_dash.io.file_names import is_paperwork, matching
from cegn_dash.io.h5ad import HDF, from_anndata, read_h5ad
from cegn_dash.io.parquet import read_parquet
from cegn_dash.io.per_sample import JoinedTable, join_samples
from cegn_dash.io.sample_files import Member, describe, passed_over, why_not_samples
from cegn_dash.io.table import Table, from_frame
from cegn_dash.io.workbook_reader import WhichPart, read_workbook
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import resolve
from cegn_dash.model.input_files import Source
from cegn_dash.model.limits import check_bytes
from cegn_dash.model.notices import Notice

_XLS, _PARQUET = b"\xd0\xcf\x11\xe0", b"PAR1"
_R_FILE = re.compile(rb"(RDX[23]\n)?X\n\0\0\0[\2\3]")
_DAMAGE = (
    *(OSError, EOFError, ValueError, RuntimeError, pa.ArrowException),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)


class _Request(NamedTuple):
    part: str | None = None
    sheet: bool = False
    column: str | None = None

    @property
    def option(self) -> str:
        return "samples_worksheet" if self.sheet else "worksheet"


def open_table(
    source: Source, part: str | None = None, *, sheet: bool = False, column: str | None = None
) -> Table:
    """Read a table, by the content of a file rather than its ending.

    `part` names a worksheet, a file in an archive, a layer or an R object. An archive of one file
    a sample gives one table, of each file's `column`.
    """
    table = _from_source(source, _Request(part, sheet, column))
    if column and not isinstance(table, JoinedTable):
        message = f"{source.name} is not one file a sample, so `value_column` has no effect on it."
        remedy = "Choose among a matrix's columns with `sample_columns`."
        return _noting(table, Notice("value-column-unused", message, remedy, "warning"))
    return table


def read_member(archive: Archive, path: str, column: str | None = None) -> Member:
    """Read a file of an archive that may or may not be a sample's."""
    name, raw = f"{archive.name}/{path}", b""
    if is_paperwork(path):
        return Member(path)
    try:
        with _readable(name):
            raw = archive.read(path)
            return describe(path, _from_bytes(name, raw, _Request()), column)
    except archives.TooLarge:
        raise
    except InputError as error:
        return Member(path, fault=str(error), start=raw[:4096].decode(errors="replace"))


def read_text(source: Source) -> str:
    """Read a text file that is no table, compressed or not."""
    name, path = source
    with _readable(name):
        check_bytes(name, path.stat().st_size)
        return decode(name, archives.unpack(name, path.read_bytes()))


def fingerprint(source: Source) -> str:
    """Return the `content_hash` of a user's file or folder, unless it is too large."""
    name, path = source
    with _readable(name):
        if path.is_dir():
            archives.folder_files(name, path)
        check_bytes(name, path.stat().st_size)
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
    except _DAMAGE as error:
        raise InputError(
            f"{name} cannot be read ({error}). It may be damaged or cut short."
        ) from None


def _from_source(source: Source, request: _Request) -> Table:
    name, data = source
    if isinstance(data, Table):
        return data
    if isinstance(data, pd.DataFrame):
        return from_frame(name, data)
    if hasattr(data, "obs_names"):
        return from_anndata(name, data, request.part)
    if not isinstance(data, Path):
        kind = type(data).__name__
        raise InputError(f"{name} is a {kind}. Give a path, a DataFrame or an AnnData object.")
    with _readable(name):
        if data.is_dir():
            return _from_archive(archives.open_folder(name, data), request)
        check_bytes(name, data.stat().st_size)
        with data.open("rb") as file:
            if file.read(len(HDF)) == HDF:
                return read_h5ad(name, data, request.part)
        raw = archives.unpack(name, data.read_bytes())
        archive = archives.open_archive(name, raw)
        return _from_archive(archive, request) if archive else _from_bytes(name, raw, request)


def _from_bytes(name: str, raw: bytes, request: _Request) -> Table:
    """Read a single file, which is unpacked already."""
    if archives.open_archive(name, raw):
        raise InputError(f"{name} is an archive inside an archive. Unpack it first.")
    if raw.startswith((archives.ZIP, _XLS)):
        return read_workbook(name, raw, request.part, request.option)
    if raw.startswith(_PARQUET):
        return read_parquet(name, raw)
    if raw.startswith(HDF):
        return read_h5ad(name, io.BytesIO(raw), request.part)
    if _R_FILE.match(raw):
        from cegn_dash.io.r_objects import read_r_file  # rdata is slow to import.

        return read_r_file(name, raw, request.part, request.option)
    if raw.startswith(matrix_market.BANNER):
        raise matrix_market.without_names(name)
    return read_delimited(name, raw, short_rows=request.sheet)


def _from_archive(archive: Archive, request: _Request) -> Table:
    """Read the file that is named or is the only table, or else join the files of the samples."""
    name, paths, part = archive.name, archive.paths, request.part
    if not paths:
        raise InputError(f"{name} is empty.")
    tables = [path for path in paths if not is_paperwork(path)] or paths
    if not request.sheet:
        tables = matrix_market.matrices(tables) or tables

    def read(path: str) -> Table:
        if matrix_market.matrices([path]):
            table = matrix_market.read_matrix_market(archive, path)
        else:
            table = _from_bytes(f"{name}/{path}", archive.read(path), request._replace(part=None))
        return replace(table, worksheets=(*tables,))

    if part and (fits := matching(paths, part)):
        paths = tables = fits
    elif part:
        return read(resolve(part, paths, request.option, f"a file in {name}"))
    if len(tables) == 1:
        used = {*tables, *matrix_market.name_files(paths, tables[0])}
        return _noting(read(tables[0]), *passed_over(name, [p for p in paths if p not in used]))
    if not request.sheet and not matrix_market.matrices(tables):
        members = [read_member(archive, path, request.column) for path in paths]
        if joined := join_samples(name, members, request.column):
            return joined
        if part or request.column:
            advice = (
                f"They cannot be joined as one file a sample. {why_not_samples(members)} Merge "
                "them into one matrix, or give `worksheet` the full name of a single file."
            )
            raise WhichPart(name, tables, request.option, advice)
    advice = f"Give `{request.option}` the full name of a single file." if part else ""
    raise WhichPart(name, tables, request.option, advice)


def _noting(table: Table, *notices: Notice) -> Table:
    return replace(table, notices=(*table.notices, *notices))
