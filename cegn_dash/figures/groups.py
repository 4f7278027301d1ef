"""Eigengenes across groups of samples: Figure 2H of Langfelder and Horvath (2007)."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import (
    chosen_module,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, each, figure
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.heatmap import cells, table_heatmap, written
from cegn_dash.charts.theme import color_axis
from cegn_dash.model.thresholds import FDR
from cegn_dash.prep.traits import MOST_LEVELS
from cegn_dash.results.result import Result
from cegn_dash.tables import traits

Groups = Annotated[
    str | None,
    Field(description="A column of the sample sheet; by default, the first with a few groups."),
]
_MARKS = f"Red is higher and blue lower; * marks an FDR under {FDR}."


@figure(
    Section.TRAITS,
    30,
    lambda result: each("column", result.parameters.statistics.group_by),
    example='result, column="sex"',
)
def eigengene_groups(result: Result, *, column: Groups = None) -> Chart:
    """Draw each eigengene in each group of samples, against the other samples of its set."""
    chosen_module(result, None)
    column = column or next(iter(result.comparisons.group_columns(MOST_LEVELS)), None)
    if column is None:
        raise NothingToShow(
            "The sheet has no groups", "No column divides the samples into a few groups."
        )
    table = traits.eigengene_groups(result, column=column)
    chart = _signed("eigengene-groups", f"Eigengenes across {column}", result, table, table["r"])
    return chart.with_legend("A t-test of each group against the set's other samples.", _MARKS)


@figure(Section.TRAITS, 20, example="split")
def module_shift(result: Result) -> Chart:
    """Draw how far each module is shifted between sets that were split from one matrix."""
    shifts = traits.module_shift(result)
    table = shifts.assign(group=shifts["set"] + " vs " + shifts["baseline_set"], set="")
    kinds = {"paired" if paired else "unpaired" for paired in shifts["paired"]}
    kind = kinds.pop() if len(kinds) == 1 else "paired where the sets share subjects"
    chart = _signed(
        "module-shift", "Shift of each module between the sets", result, table, table["t"]
    )
    return chart.with_legend(
        f"The t-test is {kind}, on eigengenes of all samples together.", _MARKS
    )


def _signed(
    name: str, title: str, result: Result, table: pd.DataFrame, direction: "pd.Series[float]"
) -> Chart:
    colors = [result.colors[k] for k in result.networks.order]
    groups = table["group"].unique().tolist()
    strength = -np.log10(np.maximum(table["p"], 1e-300))
    signed = table.assign(signed=np.sign(direction) * strength)
    panels = {}
    for heading, rows in signed.groupby("set", sort=False):
        value, p, fdr = (
            rows.pivot(index="color", columns="group", values=key)
            .loc[colors, groups]
            .to_numpy(float)
            for key in ("signed", "p", "fdr")
        )
        panels[str(heading)] = cells(
            value,
            written("p = {:.1e}<br>FDR = {:.1e}", p, fdr),
            text=np.where(fdr < FDR, "*", "").tolist(),
            texttemplate="%{text}",
            hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
        )
    return table_heatmap(
        name, title, panels, colors, groups, color_axis("Signed −log₁₀ p", -6, 6), lambda: table
    )
