"""Tables as one workbook, in which text stays text and no cell is a formula."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

MOST_CELLS = 400_000
"""A larger table, but for the first, is left to its CSV file: Excel is no place for it."""


def write_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write a sheet for each table, and a last one that lists them."""
    from xlsxwriter import Workbook

    sheets: dict[str, pd.DataFrame] = {}
    listed = []
    for name, table in tables.items():
        fits = not sheets or table.size <= MOST_CELLS
        listed.append((name, len(table), "in this workbook" if fits else f"in {name}.csv"))
        if fits:
            sheets[name] = table
    sheets["contents"] = pd.DataFrame(listed, columns=["table", "rows", "where"])
    with Workbook(path, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True, "num_format": "@"})
        text = book.add_format({"num_format": "@"})
        for name, table in sheets.items():
            _fill(book.add_worksheet(name), table, bold, text)


def _fill(sheet: Any, table: pd.DataFrame, bold: Any, text: Any) -> None:
    """Write each cell by its type, as the general `write` would make formulas and links of text."""
    sheet.freeze_panes(1, 0)
    for column, heading in enumerate(table.columns):
        sheet.set_column(column, column, min(max(len(heading) + 2, 13), 40))
        sheet.write_string(0, column, _not_rich(heading), bold)
    cells = np.where(table.notna(), table.to_numpy(object), "")
    for row, values in enumerate(cells.tolist(), 1):
        for column, value in enumerate(values):
            if value == "":
                continue
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value)
            elif isinstance(value, str) or math.isinf(value):
                sheet.write_string(row, column, _not_rich(str(value)), text)
            else:
                sheet.write_number(row, column, value)


def _not_rich(value: str) -> str:
    """Return text that XlsxWriter will not take for rich text.

    XlsxWriter copies text between <r> and </r> into the file as XML.
    """
    return f"{value} " if value.startswith("<r>") and value.endswith("</r>") else value
