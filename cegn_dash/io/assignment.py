"""A table of genes and their modules, such as an earlier run's modules.csv."""

import re

import pandas as pd

from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import folded, match_ids, words
from cegn_dash.model.study import Sheet
from cegn_dash.modules.colors import GREY, color_name

_MODULE_WORDS = "color colour colors colours module modules cluster label labels".split()
_UNASSIGNED = {
    "",
    "0",
    "-1",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "grey",
    "gray",
    "unassigned",
}
_NUMBER = re.compile(r"\d{1,5}(\.\d+)?([eE]\+?0\d)?")


def module_column(names: list[str]) -> str | None:
    """Return the column that is called a colour or a module, other than an unmerged one."""
    final = [name for name in names if "unmerged" not in name.lower()]
    return next((name for word in _MODULE_WORDS for name in final if word in words(name)), None)


def as_assignment(sheet: Sheet, genes: "pd.Index[str]") -> "pd.Series[str]":
    """Return the module of each of the genes that the table lists. Numbers become R's colours."""
    cells = sheet.cells
    matches = {name: match_ids(genes, cells[name].tolist()) for name in cells.columns}
    ids = max(matches, key=lambda name: len(matches[name]))
    others = [name for name in cells.columns if name != ids]
    column = module_column(others) or (others[0] if len(others) == 1 else None)
    if len(matches[ids]) < 2:
        raise InputError(
            f"{sheet.name} lists none of the genes, whose ids are like {listing(genes[:3])}."
        )
    if column is None:
        raise InputError(f"{sheet.name} needs a column of gene ids and one named module or color.")
    matched = matches[ids]
    rows = cells[cells[ids].isin(set(matched.values()))]
    rows = pd.DataFrame({"id": rows[ids], "module": _colors(rows[column])}).drop_duplicates()
    if len(repeated := rows["id"][rows["id"].duplicated()].unique()):
        raise InputError(
            f"{sheet.name} puts {listing(repeated)} into more than one module. Keep one row a gene."
        )
    names = rows.set_index("id")["module"].loc[list(matched.values())].set_axis(list(matched))
    if names.nunique() > max(500, len(names) / 2):
        raise InputError(
            f"The column '{column}' of {sheet.name} has too many values to be modules."
        )
    return names


def _colors(cells: "pd.Series[str]") -> "pd.Series[str]":
    """Return each cell's module colour.

    Names that differ only in case or spaces are one module, under its most frequent spelling.
    """
    spellings: dict[str, str] = {}
    colors = {
        name: spellings.setdefault(folded(name).rstrip("."), _color(name))
        for name in cells.value_counts().index
    }
    return cells.map(colors)


def _color(name: str) -> str:
    if _NUMBER.fullmatch(name) and float(name).is_integer() and float(name) < 100_000:
        return color_name(int(float(name)))
    return GREY if folded(name) in _UNASSIGNED else name
