"""Modules against traits, as R's `labeledHeatmap`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cegn_dash.figures.chart import Chart
from cegn_dash.figures.heatmap import cells, table_heatmap, written
from cegn_dash.figures.theme import color_axis
from cegn_dash.results.result import Result

_MOST_CELLS_WITH_P = 9
"""So many cells in a row leave room for p beside r, as the paper prints it."""


def trait_heatmap(result: Result, sets: Sequence[str], only: Sequence[str] = ()) -> Chart:
    """Draw r for each module and each trait that a set can test, or `only` some traits."""
    order = result.networks.order
    chosen = {name: result.associations[name] for name in sets}
    tested = np.flatnonzero(np.any([~np.isnan(a.r).all(axis=0) for a in chosen.values()], axis=0))
    tested = tested if len(tested) else np.arange(result.trait_values.shape[1])
    tested = result.trait_values.columns.get_indexer(pd.Index(only)) if only else tested
    traits, colors = list(result.trait_values.columns[tested]), [result.colors[k] for k in order]
    with_p = len(traits) * len(sets) <= _MOST_CELLS_WITH_P
    panels = {}
    for name, found in chosen.items():
        r, p, fdr, n = (values[np.ix_(order, tested)] for values in found)
        numbers = written("{:z.2f}", r) if len(traits) <= 40 else np.full(r.shape, "", object)
        marked = numbers + np.where(fdr < 0.05, "*", "")
        if with_p:
            marked = marked + written(" ({:.1g})", p)
        panels[name] = cells(
            r,
            written("r = {:.2f}<br>p = {:.2g}<br>FDR = {:.2g}<br>n = {}", r, p, fdr, n),
            text=np.where(np.isnan(r), "", marked).tolist(),
            texttemplate="%{text}",
            hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
            meta={"link": "?module={y}&trait={x}", "x": traits, "y": colors},
        )
    chart = table_heatmap(
        "module-traits",
        "Correlation of modules with traits",
        panels,
        colors,
        traits,
        color_axis("Correlation", -1, 1),
        lambda: result.traits[
            result.traits["set"].isin(sets) & result.traits["trait"].isin(traits)
        ],
    )
    return replace(chart, max_width=300 + 110 * len(traits) * len(sets)) if with_p else chart
