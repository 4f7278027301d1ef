"""R's matrices and data frames as tables.

rdata's own conversion merges columns of one name, and leaves dates as numbers.
"""

from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import RObject, RObjectType

from cegn_dash.io.r_parser import pairs, texts
from cegn_dash.io.table import Table, from_frame
from cegn_dash.model.errors import InputError
from cegn_dash.model.limits import check_shape

_VECTORS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)


def is_table(value: RObject) -> bool:
    """Tell whether an object is a matrix or a data frame."""
    about = pairs(value.attributes)
    if value.info.type is RObjectType.VEC:
        return "data.frame" in texts(about.get("class"))
    return value.info.type in _VECTORS and "dim" in about and len(about["dim"].value) == 2


def as_table(name: str, value: RObject) -> Table:
    """Return a matrix or a data frame as a table, with its row names first."""
    read = _data_frame if value.info.type is RObjectType.VEC else _matrix
    return from_frame(name, read(name, value))


def _matrix(name: str, value: RObject) -> pd.DataFrame:
    about = pairs(value.attributes)
    shape = [int(size) for size in about["dim"].value]
    check_shape(name, *shape)
    rows, columns = map(texts, about["dimnames"].value) if "dimnames" in about else ([], [])
    if not columns or not (rows or value.info.type is RObjectType.STR):
        raise InputError(
            f"{name} holds a matrix without {'row' if columns else 'column'} names. Name its genes "
            "and samples in R, with rownames(x) and colnames(x), and save it again."
        )
    cells = _cells(value).to_numpy().reshape(shape, order="F")
    return pd.DataFrame(cells, pd.Index(rows) if rows else None, [c or "" for c in columns])


def _data_frame(name: str, value: RObject) -> pd.DataFrame:
    about = pairs(value.attributes)
    names = [heading or "" for heading in texts(about.get("names"))]
    for heading, column in zip(names, value.value, strict=True):
        width = pairs(column.attributes).get("dim")
        if column.info.type not in _VECTORS or (width and width.value[0] != len(column.value)):
            raise InputError(
                f"{name}: the column '{heading}' holds a list or a table. Remove it in R, with "
                f'x[["{heading}"]] <- NULL, and save the data frame again.'
            )
        check_shape(name, len(column.value), len(names))
    frame = pd.DataFrame(dict(enumerate(map(_cells, value.value)))).set_axis(names, axis=1)
    # R stores the row names 1, 2, 3, … as NA and their number.
    rows = _cells(about["row.names"])
    automatic = about["row.names"].info.type is RObjectType.INT and rows[:1].isna().all()
    return frame if automatic else frame.set_axis(pd.Index(rows))


def _cells(vector: RObject) -> "pd.Series[Any]":
    """Return a vector as R prints it: factors by their labels, and dates as dates."""
    if vector.info.type is RObjectType.STR:
        return pd.Series(texts(vector), dtype=object)
    about = pairs(vector.attributes)
    classes = texts(about.get("class"))
    if "integer64" in classes:  # The bits of a whole number in a double, with the least as NA.
        whole = pd.Series(vector.value.view(np.int64), dtype="Int64")
        return whole.mask(whole == np.iinfo(np.int64).min)
    numbers = pd.Series(np.ma.filled(vector.value.astype(float), np.nan))
    if vector.info.type is RObjectType.LGL:
        return numbers.map({0: "FALSE", 1: "TRUE"})
    if "factor" in classes:
        return numbers.map(dict(enumerate(texts(about.get("levels")), 1)))
    if "Date" in classes or "POSIXct" in classes:
        seconds = numbers * (86400 if "Date" in classes else 1)
        zone = next(iter(texts(about.get("tzone"))), None) or "UTC"
        times = pd.to_datetime(seconds.round().astype("Int64"), unit="s", utc=True, errors="coerce")
        stamps = times.dt.tz_convert(zone).dt.strftime("%Y-%m-%d %H:%M:%S")
        return stamps.astype("string").str.removesuffix(" 00:00:00")
    return numbers
