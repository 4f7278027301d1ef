"""The columns that a user's names and notes add to a table of modules."""

from collections.abc import Mapping

import pandas as pd

from cegn_dash.model.ids import distinct
from cegn_dash.model.notes import Note

_OF_THE_MODULE = ("color", "id", "Modules")
"""The columns whose names are headed module_name. Any other lends its own heading."""


def with_name_columns(
    table: pd.DataFrame, columns: Mapping[str, Mapping[str, str]]
) -> pd.DataFrame:
    """Return a table in which some columns of colours are each followed by the modules' names.

    `columns` has the names for each. Without any it is the same table. A column of numbers is a
    user's, whatever its heading.
    """
    for column, names in columns.items():
        at = next((at for at, heading in enumerate(table.columns) if heading == column), None)
        if names and at is not None and table.iloc[:, at].dtype.kind not in "biuf":
            heading = "module_name" if column in _OF_THE_MODULE else f"{column}_name"
            table = _inserted(table, at + 1, heading, table.iloc[:, at], names)
    return table


def with_notes_column(table: pd.DataFrame, notes: Mapping[str, Note], column: str) -> pd.DataFrame:
    """Return a table that ends in the notes on the modules of a column, if any has a text."""
    texts = {color: note.text for color, note in notes.items() if note.text.strip()}
    return _inserted(table, table.shape[1], "notes", table[column], texts) if texts else table


def _inserted(
    table: pd.DataFrame, at: int, heading: str, colors: "pd.Series[str]", texts: Mapping[str, str]
) -> pd.DataFrame:
    wider, cells = table.copy(deep=False), [texts.get(color, "") for color in colors.tolist()]
    wider.insert(at, distinct([*table.columns, heading])[-1], pd.Series(cells, table.index, str))
    return wider
