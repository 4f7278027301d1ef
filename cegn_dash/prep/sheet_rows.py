"""One row for each id of a sample sheet, which may have several."""

from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from cegn_dash.model.errors import counted, listing
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Sheet
from cegn_dash.prep.cells import as_levels

_STRAY_SHARE = 0.1
"""A column that differs within more of the ids describes their rows, and not the ids."""


class Rows(NamedTuple):
    """A sheet's cells, indexed by id, and what had to be left out of them."""

    cells: pd.DataFrame
    notices: list[Notice]


def one_row_each(sheet: Sheet, column: str, ids: Collection[str]) -> Rows:
    """Return the rows of some ids. Those of one id fill each other's gaps, and must agree."""
    rows = sheet.cells[sheet.cells[column].isin(ids)].drop_duplicates().set_index(column)
    if rows.index.is_unique:
        return Rows(rows, [])
    single = rows[~rows.index.duplicated()].copy()
    left_out: list[str] = []
    emptied: dict[str, list[str]] = {}
    for name in rows.columns:
        levels = as_levels(rows[name])
        known = (levels != "").to_numpy()
        kinds = levels[known].groupby(level=0).nunique()
        differing = kinds.index[kinds > 1].tolist()
        if len(differing) > max(1, _STRAY_SHARE * len(kinds)):
            left_out.append(name)
            continue
        single.loc[kinds.index, name] = rows[name][known].groupby(level=0).first()
        if differing:
            single.loc[differing, name] = ""
            emptied[name] = differing
    notices = []
    start = f"{sheet.name} has several rows for one value of '{column}'"
    if left_out:
        message = f"{start}. Left out, as they differ between those rows: {listing(left_out, 8)}."
        remedy = "To test one, give it in a sheet with one row for each sample."
        notices.append(Notice("sheet-columns-differ", message, remedy, "warning"))
    if emptied:
        whose = dict.fromkeys(name for own in emptied.values() for name in own)
        message = (
            f"{start}. They disagree on {listing(emptied)} for {counted(len(whose), 'id')} "
            f"({listing(whose)}), so those values count as missing."
        )
        notices.append(Notice("sheet-rows-differ", message, "Keep the right row.", "warning"))
    return Rows(single.drop(columns=left_out), notices)
