"""The reading of a sample sheet's cells as numbers or categories."""

import re
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.ids import folded, words
from cegn_dash.prep.marks import MAY_BE_CODE, number_marks, text_marks

_BATCH_WORDS = frozenset(
    "batch plate run lane site center centre chip slide cage flowcell pool litter patient subject "
    "donor id date group cluster".split()
)
GROUPED = re.compile(r"-?[1-9]\d{0,2},\d{3}")
"""Reading leaves a comma in a number only where nothing shows what it marks."""


def natural_key(text: str) -> list[Any]:
    """Return a key that sorts day 2 before day 10."""
    parts = re.split(r"(\d{1,18})", text.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def as_numbers(cells: "pd.Series[str]") -> "pd.Series[float]":
    """Return a column's finite numbers, and NaN for anything else and for codes such as -999."""
    numbers = _written_numbers(cells)
    codes = number_marks(numbers.to_numpy())
    return numbers.mask(numbers.isin(codes)) if codes else numbers


def _written_numbers(cells: "pd.Series[str]") -> "pd.Series[float]":
    plain = [c.replace(",", "") if GROUPED.fullmatch(c) else c.removesuffix("%") for c in cells]
    text = pd.Series([cell.replace("−", "-") for cell in plain], cells.index, object, cells.name)
    numbers = pd.to_numeric(text, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def as_levels(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Return a column with "" where unknown, and each category in its most frequent spelling.

    Case, spaces and a final full stop make no new category, except in genotypes such as Aa and aa.
    """
    spelling: dict[str, str] = {}
    level = {}
    values = cells.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    marks = _marks(str(cells.name), values.tolist())
    for cell in values:
        key = cell if re.fullmatch(r"(\w)/?\1", cell, re.I) else folded(cell).rstrip(".")
        level[cell] = "" if cell in marks else spelling.setdefault(key, cell)
    return cells.map(level).astype(object)


def _marks(heading: str, values: list[str]) -> set[str]:
    """Return those of a column's distinct values that stand for a missing one."""
    marks = text_marks(heading, values)
    if any(map(MAY_BE_CODE.fullmatch, values)):
        numbers = _written_numbers(pd.Series(values, dtype=object))
        coded = numbers.isin(number_marks(numbers.to_numpy()))
        marks.update(value for value, is_code in zip(values, coded, strict=True) if is_code)
    return marks


def is_numeric(cells: "pd.Series[str]") -> bool:
    """Tell whether a column holds numbers, give or take a few remarks such as "<0.5"."""
    known = ~as_levels(cells).isin(["", "-"])
    numbers = as_numbers(cells)
    remarks = int((known & numbers.isna()).sum())
    return numbers.count() > 0 and (
        remarks == 0 or (numbers.nunique() > 5 and remarks <= known.sum() / 4)
    )


def numbers_name_groups(cells: "pd.Series[str]") -> bool:
    """Tell whether numbers are labels, as in `batch` or `plate_no` but not in `litter_size`."""
    label = [word for word in words(str(cells.name)) if word not in ("number", "no", "nr", "num")]
    return bool(_BATCH_WORDS & set(label[-1:])) and bool(
        (as_numbers(cells).dropna() % 1 == 0).all()
    )
