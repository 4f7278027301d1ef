"""Eigengenes across groups of samples: Figure 2H of Langfelder and Horvath (2007)."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import Module, chosen_module
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, each, figure
from cegn_dash.charts.boxes import boxes_by_panel
from cegn_dash.charts.chart import Chart, plain
from cegn_dash.charts.heatmap import cells, table_heatmap, written
from cegn_dash.charts.module_labels import module_axis_title
from cegn_dash.charts.theme import color_axis
from cegn_dash.figures.legends import allowances, driven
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
    column = _chosen_column(result, column)
    table = traits.eigengene_groups(result, column=column)
    title = f"Eigengenes across {column}"
    chart = signed_p("eigengene-groups", title, result, table, table["r"], "?module={y}")
    return chart.with_legend(
        "Each group is tested against the set's other samples.", MARKS, allowances(result)
    )


@figure(example='result, module="blue", column="sex"')
def module_groups(result: Result, *, module: Module = None, column: Groups = None) -> Chart:
    """Draw one module's eigengene in each group of samples, as boxes with a panel for each set."""
    color, scores = chosen_module(result, module), result.comparisons.scores
    levels = result.design.groups(_chosen_column(result, column))
    tested = traits.eigengene_groups(result, column=str(levels.name))
    values = scores.table(scores.within_sets)[color]
    table = pd.DataFrame({"group": levels, "value": values})[levels != ""].reset_index()
    panels = {
        str(name): rows.drop(columns="set") for name, rows in table.groupby("set", sort=False)
    }
    surest = traits.surest_first(tested[tested["color"] == color]).drop_duplicates("set")
    tests = {
        row["set"]: f"{plain(row['group'], 18)}: p = {row['p']:.2g}" for _, row in surest.iterrows()
    }
    titles = plain(levels.name), module_axis_title(color, result.names, "eigengene (SD)")
    title, groups = f"{result.title(color)} across {levels.name}", tested["group"].unique().tolist()
    return boxes_by_panel("module-groups", title, panels, groups, titles, tests).with_legend(
        "Each heading names the group that differs most surely from the set's other samples.",
        allowances(result),
        driven(result, color),
    )


def _chosen_column(result: Result, wanted: str | None) -> str:
    column = wanted or next(iter(result.design.group_columns(MOST_LEVELS)), None)
    if column is None:
        raise NothingToShow(
            "The sheet has no groups", "No column divides the samples into a few groups."
        )
    return column


def signed_p(
    name: str,
    title: str,
    result: Result,
    table: pd.DataFrame,
    direction: "pd.Series[float]",
    link: str,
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
            meta={"link": link, "x": groups, "y": colors},
        )
    return table_heatmap(
        name,
        title,
        panels,
        colors,
        groups,
        color_axis("Signed −log₁₀ p", -6, 6),
        lambda: table,
        row_names=result.names,
    )
