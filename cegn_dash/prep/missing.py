"""The values of each trait that are read as missing."""

from collections.abc import Collection, Iterator, Sequence

import pandas as pd

from cegn_dash.model.errors import listing
from cegn_dash.model.notices import Notice
from cegn_dash.prep.cells import as_levels, as_numbers, is_numeric
from cegn_dash.prep.marks import MAY_BE_CODE
from cegn_dash.prep.traits import Column, classify

_MOST_MARKS = _MOST_TRAITS = 8


def missing_values(sheet: pd.DataFrame, columns: Sequence[Column] | None = None) -> pd.DataFrame:
    """Return a row for each column of a sheet: trait, type, known, missing, and marks with counts.

    The types are those of `columns`, or else the recognised ones.
    """
    rows = []
    for column in classify(sheet, {}) if columns is None else columns:
        marks = _marks(sheet[column.name], column)
        gone = sum(marks.values())
        rows.append((column.name, column.type, len(sheet) - gone, gone, _in_words(marks)))
    return pd.DataFrame(rows, columns=["trait", "type", "known", "missing", "marks"])


def missing_notices(
    sheet: pd.DataFrame, columns: Sequence[Column], reserved: Collection[str]
) -> Iterator[Notice]:
    """Say which marks were read as missing in the traits and in the columns of the design."""
    used = [c for c in columns if c.type != "ignore" or c.name in reserved]
    found = {column.name: _marks(sheet[column.name], column) for column in used}
    if said := [f"'{name}': {_in_words(own)}" for name, own in found.items() if any(own)]:
        more = f"; and in {len(said) - _MOST_TRAITS:,} more" * (len(said) > _MOST_TRAITS)
        message = f"Read as missing in {'; '.join(said[:_MOST_TRAITS])}{more}."
        yield Notice("trait-missing", message)
    codes = {name: list(filter(MAY_BE_CODE.fullmatch, own)) for name, own in found.items()}
    if coded := [name for name, own in codes.items() if own]:
        numbers = dict.fromkeys(code for name in coded for code in codes[name])
        message = (
            f"In {listing(coded)}, {listing(numbers)} lies far from all other values, and is read "
            "as a code for a missing value."
        )
        remedy = "If it was measured, change it slightly in the sheet, as from -999 to -999.001."
        yield Notice("trait-codes", message, remedy, "warning")


def _marks(cells: "pd.Series[str]", column: Column) -> dict[str, int]:
    """Count the cells that give no value, by what they hold, most frequent first."""
    numeric = column.type == "numeric" or (column.type == "ignore" and is_numeric(cells))
    unknown = as_numbers(cells).isna() if numeric else as_levels(cells) == ""
    return {str(mark): count for mark, count in cells[unknown].value_counts().items()}


def _in_words(marks: dict[str, int]) -> str:
    each = [f"{mark[:40] or 'empty'} ({count:,})" for mark, count in marks.items()]
    return ", ".join(each[:_MOST_MARKS]) + ", …" * (len(each) > _MOST_MARKS)
