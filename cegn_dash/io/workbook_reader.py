"""Spreadsheets: xlsx and xls."""

import io
import re
import zipfile
from itertools import islice
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from cegn_dash.io.table import HEAD_ROWS, Table, find_header
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import resolve
from cegn_dash.model.limits import check_shape
from cegn_dash.model.notices import Notice

_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})(\d{1,10})["'][^>/]*>""")
_SPARSE_AREA = 2_000_000


class WhichPart(InputError):  # noqa: N818
    """The error that asks the user to choose a table.

    A file holds several tables, and only the user knows which is meant.
    """

    def __init__(self, name: str, parts: list[str], option: str, advice: str = "") -> None:
        advice = advice or f"Choose with `{option}`."
        super().__init__(f"{name} holds several tables: {listing(parts)}. {advice}")
        self.parts = parts


def read_workbook(name: str, raw: bytes, wanted: str | None, option: str) -> Table:
    """Read the worksheet that is named, or the one that is far larger than the others."""
    if raw.startswith(b"PK"):
        _check_extents(name, zipfile.ZipFile(io.BytesIO(raw)))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        titles = book.sheet_names
        chosen = [resolve(wanted, titles, option, f"a sheet of {name}")] if wanted else titles
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=True) for title in chosen}
    except CalamineError as error:
        raise InputError(f"{name} cannot be opened as a workbook ({error}).") from None
    sizes = {title: sheet.height * sheet.width for title, sheet in sheets.items()}
    large = [title for title, size in sizes.items() if size * 3 > max(sizes.values())] or chosen[:1]
    if len(large) > 1:
        raise WhichPart(name, titles, option)
    sheet = sheets[large[0]]
    check_shape(name, sheet.height, sheet.width)

    rows = _rows(sheet)
    header, first = find_header(name, [[_text(cell) for cell in row] for row in rows[:HEAD_ROWS]])
    if len(rows) <= first:
        raise InputError(f"{name} has a header but no rows of data.")
    columns = [_column(cells) for cells in zip(*rows[first:], strict=True)]
    message = f"{name}: read the worksheet '{large[0]}', the largest of {len(titles)}."
    notices = [Notice("worksheet", message, f"Choose another with `{option}`.")] * (len(chosen) > 1)
    return Table(
        name, header or [""] * len(columns), columns, worksheets=(*titles,), notices=(*notices,)
    )


def _check_extents(name: str, archive: zipfile.ZipFile) -> None:
    """Measure each worksheet, as calamine allocates its whole rectangle or aborts the process."""
    members = archive.namelist()
    if "xl/workbook.xml" not in members:
        raise InputError(f"{name} is not an xlsx workbook. Save the table as xlsx or CSV.")
    for member in members:
        filled, height, last = 0, 0, b"A"
        with archive.open(member) as file:
            while member.endswith(".xml") and (block := file.read(1 << 22)):
                if cells := _FILLED_CELL.findall(block + _rest_of_tag(file)):
                    letters, rows = zip(*cells, strict=True)
                    filled, height = filled + len(cells), max(height, *map(int, set(rows)))
                    last = max(last, *set(letters), key=lambda text: (len(text), text))
        width = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(last)))
        if height * width > max(_SPARSE_AREA, 20 * filled):
            raise InputError(
                f"{name}: a worksheet reaches to row {height:,} and column {last.decode()}, but is "
                "nearly empty. Delete the stray cells far from the table, or copy the table into "
                "a new workbook."
            )
        check_shape(name, height, width)


def _rest_of_tag(file: IO[bytes]) -> bytes:
    return b"".join(islice(iter(lambda: file.read(1), b">"), 1000)) + b">"


def _rows(sheet: CalamineSheet) -> list[list[Any]]:
    """Return a worksheet's rows.

    A value in cells that are merged downwards, such as a group's name, holds for each row.
    """
    rows: list[list[Any]] = sheet.to_python(preserve_errors=True)
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def _column(cells: tuple[Any, ...]) -> pa.ChunkedArray:
    if all(type(cell) is float and not 1e10 <= abs(cell) < 1e16 for cell in cells):
        return pa.chunked_array([cells], pa.float64())
    return pa.chunked_array([[_text(cell) or None for cell in cells]], pa.string())


def _text(cell: Any) -> str:
    """Return a cell as text.

    A spreadsheet has no whole numbers, so the id 7 arrives as 7.0.
    """
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
