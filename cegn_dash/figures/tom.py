"""The topological overlap of genes in the order of their tree, as R's `TOMplot`."""

import numpy as np
import pandas as pd

from cegn_dash.catalogue.choices import (
    SetName,
    one_of,
)
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart, Part, held_range, labelled_axis, plain
from cegn_dash.charts.dendrogram import NAMED_LEAVES, band, band_names, band_width
from cegn_dash.charts.heatmap import cells
from cegn_dash.charts.theme import BLANK, REDS, color_axis
from cegn_dash.figures.gene_tree import Zoom, leaves_in_view
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.colors import color_names
from cegn_dash.modules.tree import leaf_order
from cegn_dash.network.triangle import as_square
from cegn_dash.results.result import Result

MOST_GENES = 450
"""The most genes drawn, as more would be finer than the screen. A wide view spaces them evenly."""


@figure(Section.MODULES, 30, example='result, set_name="Control", zoom=(0, 200)')
def tom_heatmap(result: Result, *, set_name: SetName = None, zoom: Zoom = None) -> Chart:
    """Draw the consensus TOM, or one set's calibrated TOM, in the order of the gene tree."""
    names = [CONSENSUS, *result.sets] if len(result.sets) > 1 else [*result.sets, CONSENSUS]
    name = one_of(set_name, names, "set_name", "a set")
    first, last = leaves_in_view(result, zoom) or (0, len(result.labels) - 1)
    step = -(-(last - first + 1) // MOST_GENES)
    order = leaf_order(result.tree)
    genes = order[first : last + 1 : step]
    triangle = result.gene_networks.tom_among(genes)[name]
    square = as_square(triangle, np.nan)
    titles = result.prepared.titles(result.prepared.genes[genes])
    named = len(genes) <= NAMED_LEAVES * 0.6
    spacing: Part = {"x0": first, "dx": step}
    ticks = {
        "tickvals": list(range(first, last + 1, step)),
        "ticktext": [plain(t, 26) for t in titles],
        "showticklabels": named,
        "tickfont": {"size": 9},
    }
    ends = [first - step / 2, first + (len(genes) - 0.5) * step]
    modules = band(color_names(result.labels[genes]), 0, "Module", names=result.names) | spacing
    written = band_names(color_names(result.labels[order]), 0, (first, last), names=result.names)
    layout = {
        "height": 720 if named else 620,
        "xaxis": labelled_axis([], tickangle=-90, anchor="y", constrain="domain")
        | ticks
        | held_range(*ends),
        "yaxis": labelled_axis([], domain=[0, 0.955])
        | ticks
        | {"range": ends[::-1], "fixedrange": True},
        "yaxis2": labelled_axis(["Modules"], domain=[0.96, 1], fixedrange=True),
        "coloraxis": color_axis(
            "Topological overlap", 0, float(np.quantile(triangle, 0.995)) or 1, REDS
        ),
        "plot_bgcolor": BLANK,
        "annotations": written,
        "meta": {"zooms": len(result.labels)},
    }
    every = f", one gene in {step}" if step > 1 else ""
    return Chart(
        "topological-overlap",
        f"Topological overlap ({name}{every})",
        [
            cells(
                square,
                y0=first,
                dy=step,
                hovertemplate="%{y} × %{x}: %{z:.3f}<extra></extra>",
                **spacing,
            ),
            modules | {"meta": {"link": "module?module={text}"}},
        ],
        layout,
        lambda: pd.DataFrame(square, pd.Index(titles, name="gene"), titles).reset_index(),
        min_width=max(band_width(written, (first, last)), 9 * len(genes) * named) + 170,
        max_width=1000,
    ).with_legend("Genes are in the order of the tree.")
