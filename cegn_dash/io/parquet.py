"""Parquet files, which is also how an archive holds a table from memory."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from cegn_dash.io.table import Table, from_frame
from cegn_dash.model.limits import check_bytes, check_shape
from cegn_dash.model.study import Sheet

_METADATA_KEY = b"cegn-dash"


class _Samples(BaseModel, defer_build=True):
    """What a table knows of its samples, as an AnnData object's does, in the file's metadata."""

    columns: list[str]
    sheet: dict[str, list[str]]
    id_column: str | None


def read_parquet(name: str, raw: bytes) -> Table:
    """Read a Parquet file, once its size is known to be within the limits."""
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(pa.BufferReader(raw))
    check_shape(name, file.metadata.num_rows, file.metadata.num_columns)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    check_bytes(name, sum(group.total_byte_size for group in groups))
    table = from_frame(name, file.read().to_pandas())
    text = (file.schema_arrow.metadata or {}).get(_METADATA_KEY)
    if text is None:
        return table
    known = _Samples.model_validate_json(text)
    listed = known.id_column is None or known.id_column in known.sheet
    if not listed or table.header[-len(known.columns) :] != known.columns:
        raise ValueError("its columns are not those that its metadata lists")
    sheet = Sheet(name, pd.DataFrame(known.sheet, dtype=object), known.id_column)
    return replace(table, samples=known.columns, sheet=sheet)


def write_parquet(table: Table, path: Path) -> None:
    """Write a table so that it reads the same, with the sample sheet that it may carry."""
    from pyarrow.parquet import write_table

    metadata = None
    if table.samples and table.sheet:
        known = _Samples(
            columns=table.header[-len(table.samples) :],
            sheet={str(name): cells.tolist() for name, cells in table.sheet.cells.items()},
            id_column=table.sheet.id_column,
        )
        metadata = {_METADATA_KEY: known.model_dump_json()}
    write_table(pa.Table.from_arrays(table.columns, table.header, metadata=metadata), path)
