"""Writers of CSV and JSON files."""

import json
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

_FORMULA = r"^([=@\t\r]|[+-].*[^\d.])"


def as_text(cells: pa.Array) -> pa.Array:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    runs = pc.and_(pc.match_substring_regex(cells, _FORMULA), pc.not_equal(cells, "---"))
    return pc.if_else(runs, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def rounded(table: pd.DataFrame, digits: int = 7) -> pd.DataFrame:
    """Keep so many significant digits of each float, however small, and all whole digits."""
    floats = table.select_dtypes(np.float64)
    values = floats.to_numpy()
    size = np.abs(np.nan_to_num(values, nan=1, posinf=1, neginf=1))
    places = digits - 1 - np.floor(np.log10(np.maximum(size, 1e-300))).astype(int)
    scale = (10.0 ** np.arange(308))[np.maximum(places, 0)]
    short = np.where(size > 1e-300, np.rint(values * scale) / scale, values)
    others = table.drop(columns=floats.columns)
    return pd.concat([others, pd.DataFrame(short, table.index, floats.columns)], axis=1)[
        table.columns
    ]


def write_csv(table: pd.DataFrame, target: Path | IO[bytes]) -> None:
    """Write a table without its index, in UTF-8, with text in quotes and NaN as an empty cell."""
    columns = [
        pa.array(column, from_pandas=True)
        if column.dtype.kind in "biuf"
        else as_text(pa.array(column.astype(object), pa.string(), from_pandas=True))
        for _, column in table.items()
    ]
    names = as_text(pa.array(list(table.columns), pa.string())).to_pylist()
    pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), target)


def write_json(content: Any, path: Path) -> None:
    """Write indented JSON in UTF-8. NaN, which JSON lacks, is an error."""
    text = json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", "utf-8")
