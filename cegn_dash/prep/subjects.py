"""Who each sample is from."""

import re

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Ints
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import folded, resolve, words
from cegn_dash.prep.cells import as_levels, as_numbers, is_numeric, numbers_name_groups

NOBODY = "none"
"""The value of `pair_by` that takes every sample for a subject of its own."""
SAMPLE_ID = "sample id"
"""What `pair_by` calls the samples' own ids, which name subjects if several sets have them."""
FEWEST_SUBJECTS = 3

_SUBJECT = "patient|subject|donor|individual|participant|person|volunteer|animal|mouse|mice|rat"
_SHORT = "pt|pat|subj|indiv"
_ID = "id|identifier|no|nr|num|number|code|name|barcode|tag|uuid"
_NAME = re.compile(
    rf"(.* )?(({_SUBJECT})s?|({_SUBJECT}|{_SHORT}|case( submitter)?)s? ?({_ID})( .*)?)( ch)?"
    r"|case|subj|usubjid|pid|mrn"
)
_MEASURED = {"of", "per", "age", "weight", "sex", "gender"}
"""As in "age of patient"."""
_VALUE = re.compile(rf"({_SUBJECT}|{_SHORT})[-_. #]*\d+", re.I)
_MOST_GROUPS = 5
"""So few values may be groups, such as the stages pT1 to pT4, or mice that are WT, Het and KO."""
_MOST_SAMPLES = 12
"""A column that is not named for subjects has at most so many samples to a value, on average."""


def subject_column(sheet: pd.DataFrame, pair_by: str | None) -> "pd.Series[str] | None":
    """Return the column that names subjects: the chosen one, or else one that clearly does.

    The sheet is indexed by set and sample.
    """
    columns = _columns(sheet)
    if pair_by is None:
        named = (as_levels(cells) for name, cells in columns.items() if _named(name, cells))
        own = (_within_sets(cells) if _differ_in_sex(cells, sheet) else cells for cells in named)
        return next((cells for cells in own if _repeats(cells)), None)
    if folded(pair_by) == NOBODY:
        return None
    cells = as_levels(columns[resolve(pair_by, columns, "pair_by", "a column of the sample sheet")])
    if (count := cells[cells != ""].nunique()) < FEWEST_SUBJECTS:
        raise InputError(
            f"`pair_by` needs at least {FEWEST_SUBJECTS} subjects, and '{cells.name}' has {count}. "
            "Name the column that says who a sample is from."
        )
    return cells


def possible_subjects(sheet: pd.DataFrame) -> list[str]:
    """Return the columns that could name subjects. Measurements repeat too, but are no labels."""
    found = []
    for name, cells in _columns(sheet).items():
        labels = not is_numeric(cells) or numbers_name_groups(cells)
        fine = (
            labels
            and cells.nunique() * _MOST_SAMPLES >= (cells != "").sum()
            and cells.nunique() > _MOST_GROUPS
        )
        if (_named(name, cells) or fine) and _repeats(as_levels(cells)):
            found.append(name)
    return found


def subject_numbers(cells: "pd.Series[str]") -> Ints:
    """Number the subjects by their names. A sample without a name is a subject of its own."""
    names = cells.to_numpy(object).copy()
    unknown = np.flatnonzero(names == "")
    names[unknown] = [f"\0{place}" for place in cells.index[unknown]]
    return np.unique(names.astype(object), return_inverse=True)[1]


def names_subjects(heading: str) -> bool:
    """Tell whether a heading is one such as `patient` or `donor_id`."""
    label = words(heading)
    return bool(_NAME.fullmatch(" ".join(label))) and _MEASURED.isdisjoint(label)


def _columns(sheet: pd.DataFrame) -> "dict[str, pd.Series[str]]":
    ids = pd.Series(sheet.index.get_level_values(-1), sheet.index, object, SAMPLE_ID)
    columns = {str(name): cells for name, cells in sheet.items()}
    return columns | ({SAMPLE_ID: ids} if ids.duplicated().any() else {})


def _named(name: str, cells: "pd.Series[str]") -> bool:
    """Tell whether a column's name or values speak of subjects."""
    if name == SAMPLE_ID:
        return True
    known = [cell for cell in cells.unique()[:50] if cell]
    if names_subjects(name):
        numbered = all(re.search(r"\d", cell) for cell in known)
        return (numbered or len(known) > _MOST_GROUPS) and not (as_numbers(cells) % 1 > 0).any()
    return len(known) > _MOST_GROUPS and all(map(_VALUE.fullmatch, known))


def _differ_in_sex(cells: "pd.Series[str]", sheet: pd.DataFrame) -> bool:
    """Tell whether a name stands for different subjects, as where each cohort counts from 1."""
    for column in (name for name in sheet.columns if words(name) in (["sex"], ["gender"])):
        sex = as_levels(sheet[column])
        known = ((cells != "") & (sex != "")).to_numpy()
        each = sex[known].groupby(cells.to_numpy()[known]).agg(["size", "nunique"])
        if (each["nunique"] > 1).sum() > max(1, 0.2 * (each["size"] > 1).sum()):
            return True
    return False


def _within_sets(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.mask(cells != "", cells + " in " + cells.index.get_level_values("set"))


def _repeats(cells: "pd.Series[str]") -> bool:
    known = cells[cells != ""]
    return FEWEST_SUBJECTS <= known.nunique() < len(known)
