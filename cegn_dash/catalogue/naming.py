"""The one place where the catalogue's tables and charts' numbers get their modules' names."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any

import pandas as pd

from cegn_dash.charts.chart import Chart
from cegn_dash.results.name_columns import with_name_columns, with_notes_column
from cegn_dash.results.result import Result

MODULE = ("color",)
"""The columns that hold the result's modules, unless an entry names others."""
PAIR = ("color", "other")


def naming_table(
    make: Callable[..., pd.DataFrame], columns: Sequence[str], *, notes: bool
) -> Callable[..., pd.DataFrame]:
    """Return a table's function, with names after some columns and perhaps `notes` at the end."""

    @wraps(make)
    def named(subject: object, /, *others: Any, **choices: Any) -> pd.DataFrame:
        table = make(subject, *others, **choices)
        if not isinstance(subject, Result):
            return table
        table = with_name_columns(table, dict.fromkeys(columns, subject.names))
        return with_notes_column(table, subject.module_notes, columns[0]) if notes else table

    return named


def naming_figure(draw: Callable[..., Chart], columns: Sequence[str]) -> Callable[..., Chart]:
    """Return a figure's function, with names after some columns of the chart's numbers."""

    @wraps(draw)
    def named(subject: object, /, *others: Any, **choices: Any) -> Chart:
        chart = draw(subject, *others, **choices)
        names = dict.fromkeys(columns, subject.names) if isinstance(subject, Result) else {}
        return replace(chart, data=lambda: with_name_columns(chart.data(), names))

    return named
