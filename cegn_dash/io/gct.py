"""GCT: a table under a line of its sizes. In version 1.3 its first rows describe the samples."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from cegn_dash.io.table import Table
from cegn_dash.model.ids import distinct
from cegn_dash.model.study import Sheet


def stated_sizes(rows: Sequence[Sequence[str]]) -> list[int]:
    """Return the sizes in the second row of a GCT file, or none for any other file."""
    if len(rows) < 3 or not "".join(rows[0]).startswith(("#1.2", "#1.3")):
        return []
    sizes = [int(cell) for cell in rows[1] if cell.isdecimal()]
    return sizes if len(sizes) in (2, 4) else []


def with_gct_sheet(table: Table, sizes: Sequence[int]) -> Table:
    """Split a GCT 1.3 table into its matrix, which is the last columns, and its sample sheet."""
    if len(sizes) < 4:
        return table
    _, samples, _, traits = sizes
    last = range(len(table.header))[-samples:]
    cells = pd.DataFrame(
        [[table.header[at], *table.text(at, traits)] for at in last],
        columns=distinct(["id", *table.text(0, traits)]),
        dtype=object,
    )
    return replace(
        table,
        columns=[column[traits:] for column in table.columns],
        samples=table.header[-samples:],
        sheet=Sheet(table.name, cells, "id") if traits else None,
    )
