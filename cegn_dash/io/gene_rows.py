"""The rows of a matrix that are no genes, and ids that a spreadsheet has damaged."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import distinct
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Matrix

SUMMARY_ROW = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|alignment_not_unique"
    r"|too_low_aQual|not_aligned|ambiguous|(?i:(grand )?totals?|sum|average|mean):?"
)


_DATE = re.compile(
    r"\d{4}[-/]\d\d[-/]\d\d( .*)?|\d\d?/\d\d?/\d\d(\d\d)?|\d\d?\.\d\d?\.\d{4}"
    r"|(mar|sep|oct|dec)-\d\d"
    r"|\d\d?[-. ]+(mar|mär|mrz|sep|oct|okt|dec|dez|feb|nov|apr)(-\d{2,4})?",
    re.I,
)


_DAY_NUMBER = re.compile(r"(3[6-9]|4\d)\d{3}")


_NO_ID = {"", "NA", "---", "N/A", "n/a", "#N/A", "<NA>", "-"}
_NO_ID_IF_REPEATED = ("nan", "NaN", "NULL", "null", "None")
"""Each of these can be a gene, as nan is in the fly."""


def tidy_genes(matrix: Matrix) -> Matrix:
    """Leave out rows that are no genes, and report ids that Excel turned into dates."""
    ids: list[str] = matrix.values.index.tolist()
    notices = list(matrix.notices)
    marks = _NO_ID | {name for name in _NO_ID_IF_REPEATED if ids.count(name) > 1}
    nameless = np.array([name in marks for name in ids])
    summary = np.array([bool(SUMMARY_ROW.fullmatch(name)) for name in ids])
    if count := int(matrix.values[nameless].notna().any(axis=1).sum()):
        message = (
            f"{matrix.name}: left out {counted(count, 'row')} with no id in '{matrix.id_column}'."
        )
        notices.append(Notice("rows-without-id", message, level="warning"))
    if summary.any():
        names = listing(matrix.values.index[summary])
        notices.append(Notice("summary-rows", f"{matrix.name}: left out the summary rows {names}."))
    if dates := _like_dates(ids):
        # MARCH1 and MARC1 become the same date, so equal dates must not be collapsed.
        for row, name in zip(dates, distinct(ids[row] for row in dates), strict=True):
            ids[row] = name
        notices.append(
            Notice(
                "ids-like-dates",
                f"{matrix.name} has {counted(len(dates), 'gene id')} that Excel turned into dates, "
                f"such as {listing((ids[row] for row in dates), 3)}. The rows are kept.",
                "Restore names such as SEPT2 and MARCH1 from the original file.",
                "warning",
            )
        )
    index = pd.Index(ids, dtype=object, name="gene")
    values, annotation = matrix.values.copy(deep=False), matrix.annotation.set_axis(index)
    values.index = index
    if (gone := nameless | summary).any():
        values, annotation = values[~gone], annotation[~gone]
    if values.empty:
        raise InputError(f"{matrix.name} has no rows with a gene id in '{matrix.id_column}'.")
    return replace(matrix, values=values, annotation=annotation, notices=(*notices,))


def _like_dates(ids: list[str]) -> list[int]:
    """Return the rows whose ids look like dates.

    Among symbols, a number such as 44256 is a date that has lost its format.
    """
    symbols = sum(map(str.isdecimal, ids)) < len(ids) / 10
    return [
        row
        for row, name in enumerate(ids)
        if _DATE.fullmatch(name) or (symbols and _DAY_NUMBER.fullmatch(name))
    ]
