"""Eigengenes across groups of samples: Figure 2H of Langfelder and Horvath (2007)."""

import numpy as np
import pandas as pd

from cegn_dash.figures.chart import Chart
from cegn_dash.figures.heatmap import cells, table_heatmap, written
from cegn_dash.figures.theme import color_axis
from cegn_dash.results.result import Result


def group_heatmap(result: Result, column: str) -> Chart:
    """Draw each group against the other samples of its set."""
    table = result.comparisons.across_groups(column)
    return _signed("eigengene-groups", f"Eigengenes across {column}", result, table, table["r"])


def shift_heatmap(result: Result, shifts: pd.DataFrame) -> Chart:
    """Draw each set against each earlier one, on eigengenes of all their samples."""
    table = shifts.assign(group=shifts["set"] + " vs " + shifts["baseline_set"], set="")
    return _signed(
        "module-shift", "Shift of each module between the sets", result, table, table["t"]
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
            text=np.where(fdr < 0.05, "*", "").tolist(),
            texttemplate="%{text}",
            hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
        )
    return table_heatmap(
        name, title, panels, colors, groups, color_axis("Signed −log₁₀ p", -6, 6), lambda: table
    )
