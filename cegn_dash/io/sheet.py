"""The reading of a table as a sample sheet."""

import re
import unicodedata
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from cegn_dash.io.numbers import decimal_mark, parse_numbers
from cegn_dash.io.table import Table
from cegn_dash.model.ids import distinct, resolve
from cegn_dash.model.reading import Decimal
from cegn_dash.model.study import Sheet


def column_names(header: list[str]) -> list[str]:
    """Give every column a name of its own; one that has none is called by its position."""
    return distinct(name or f"column {at}" for at, name in enumerate(header, 1))


def as_sheet(table: Table, id_column: str | None = None) -> Sheet:
    """Return a table as a sample sheet.

    The cells stay text, except that numbers such as 1.234,5 are written plainly.
    """
    usual_mark = decimal_mark(table.cells())
    columns = {}
    for at, name in enumerate(column_names(table.header)):
        cells = [unicodedata.normalize("NFC", cell).strip("\0") for cell in table.text(at)]
        if pa.types.is_string(table.columns[at].type) and name != id_column:
            own_mark = decimal_mark(cells[:1000])
            cells = _plainly(cells, usual_mark if own_mark == "auto" else own_mark)
        if any(cells) or table.header[at]:
            columns[name] = cells
    frame = pd.DataFrame(columns, dtype=object)
    if id_column is not None:
        id_column = resolve(id_column, columns, "samples_id_column", f"a column of {table.name}")
    return Sheet(table.name, frame[(frame != "").any(axis=1)], id_column, partial(_turned, table))


def _turned(table: Table) -> Sheet:
    """Read a table whose header lists the samples, and whose first column names the traits."""
    traits, *samples = (table.text(at) for at in range(len(table.header)))
    columns = [table.header[1:], *zip(*samples, strict=True)]
    cells = [pa.chunked_array([column], pa.string()) for column in columns]
    header = [table.header[0] or "sample", *traits]
    return as_sheet(Table(table.name, header, cells), header[0])


def _plainly(cells: list[str], mark: Decimal) -> list[str]:
    """Respell a column of numbers. Cells such as 007 and 1e5 may be ids, and stay as typed."""
    values, unreadable = parse_numbers(pa.chunked_array([cells], pa.string()), mark)
    if np.isfinite(values).sum() <= unreadable.sum():
        return cells
    plain = re.compile(r"[+-]?[\deE]+" if mark == "comma" else r"[+-]?[\d.]+([eE][+-]?\d+)?")
    return [
        cell if np.isnan(value) or plain.fullmatch(cell) else str(value).removesuffix(".0")
        for cell, value in zip(cells, values.tolist(), strict=True)
    ]
