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
from cegn_dash.figures.legends import allowances
from cegn_dash.model.thresholds import FDR
from cegn_dash.prep.traits import MOST_LEVELS
from cegn_dash.results.result import Result
from cegn_dash.tables import traits

Groups = Annotated[
    str | None,
    Field(description="A column of the sample sheet; by default, the first with a few groups."),
]
MARKS = f"Red is higher and blue lower; * marks an FDR under {FDR}."


@figure(
    Section.TRAITS,
    30,
    lambda result: each("column", result.parameters.statistics.group_by),
    example='result, column="sex"',
)
def eigengene_groups(result: Result, *, column: Groups = None) -> Chart:
    """Draw each eigengene in each group of samples, against the other samples of its set."""
    chosen_module(result, None)
    column = column or next(iter(result.design.group_columns(MOST_LEVELS)), None)
    if column is None:
        raise NothingToShow(
            "The sheet has no groups", "No column divides the samples into a few groups."
        )
    table = traits.eigengene_groups(result, column=column)
    chart = signed_p("eigengene-groups", f"Eigengenes across {column}", result, table, table["r"])
    return chart.with_legend(
        "Each group is tested against the set's other samples.", MARKS, allowances(result)
    )


def signed_p(
    name: str,
    title: str,
    result: Result,
    table: pd.DataFrame,
    direction: "pd.Series[float]",
    link: str = "",
) -> Chart:
    """Draw modules against a table's groups, a panel for each of its sets."""
    colors = result.networks.ordered_colors
    groups = table["group"].unique().tolist()
    strength = -np.log10(np.maximum(table["p"], 1e-300))
    signed = table.assign(signed=np.sign(direction) * strength)
    panels = {}
    for heading, rows in signed.groupby("set", sort=False):
        value, p, fdr = (
            rows.pivot(index="color", columns="group", values=key)
            .reindex(index=colors, columns=groups)
            .to_numpy(float)
            for key in ("signed", "p", "fdr")
        )
        panels[str(heading)] = cells(
            value,
            written("p = {:.1e}<br>FDR = {:.1e}", p, fdr),
            text=np.where(fdr < FDR, "*", "").tolist(),
            texttemplate="%{text}",
            hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
            meta={"link": link, "x": groups, "y": colors} if link else {},
        )
    return table_heatmap(
        name, title, panels, colors, groups, color_axis("Signed −log₁₀ p", -6, 6), lambda: table
    )
