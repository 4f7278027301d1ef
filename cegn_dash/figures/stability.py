"""The stability of modules: Figures 1 to 5 of Shannon et al. (2016)."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import (
    Module,
    chosen_module,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart, Panels, Part, axis, labelled_axis, plain
from cegn_dash.charts.module_labels import (
    UNNAMED,
    WHOLE,
    ModuleNames,
    module_label,
    room_for_names,
    swatches,
)
from cegn_dash.charts.theme import ALERT, MUTED, OUTLINE, category
from cegn_dash.model.errors import counted
from cegn_dash.modules.colors import color_hex
from cegn_dash.network.correlation import correlation
from cegn_dash.results.result import Result
from cegn_dash.tables import evidence

MEASURES = {
    "jaccard": ("h_index_jaccard", "Jaccard similarity"),
    "similarity": ("h_index", "The paper's similarity"),
}
"""The column of each similarity's H-index, and its title."""
Measure = Annotated[
    Literal["jaccard", "similarity"], Field(description="Jaccard's similarity, or the paper's.")
]
LEGEND = {"showlegend": True, "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}}
SHADE = "rgba(138,146,156,0.25)"
_SCORES = {"range": [0, 1.05]}
_FINDERS = {"wgcna": "WGCNA", "pls": "PLS network", "kmeans": "k-means"}
_SHAPES = {
    "size": "Genes",
    "neighbours": "Neighbours per gene, over size",
    "shortest_paths": "Appearances in shortest paths",
    "triads": "Share of possible triads",
}
_FEWEST_TO_CORRELATE = 4


def module_points(
    table: pd.DataFrame,
    x: str,
    y: str,
    names: ModuleNames,
    *,
    size: int = 10,
    hover: str = "%{x:,.4~g}, %{y:.3~g}",
) -> Part:
    """Draw a table's rows as points in their modules' colours."""
    colors = [color_hex(color) for color in table["color"]]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": table[x].tolist(),
        "y": table[y].tolist(),
        "marker": {"color": colors, "size": size, "line": OUTLINE},
        "hovertext": [module_label(color, names, WHOLE) for color in table["color"]],
        "hovertemplate": f"%{{hovertext}}: {hover}<extra></extra>",
        "showlegend": False,
    }


@figure(Section.STABILITY, 10, example='result, measure="similarity"')
def stability(result: Result, *, measure: Measure = "jaccard") -> Chart:
    """Draw each module's best matches, its H-index, and that of random sets of its size."""
    column, title = MEASURES[measure]
    table = evidence.stability(result).sort_values(column, ascending=False, kind="stable")
    scores = result.evidence["stability_scores"].groupby("color")[measure]
    traces = [
        _box(scores.get_group(color), at, color_hex(color))
        for at, color in enumerate(table["color"])
    ]
    diamond = {"symbol": "diamond", "color": "white", "line": {"color": "black", "width": 1}}
    cross = {"symbol": "x", "color": ALERT}
    link = {"meta": {"link": "?module={i}", "i": table["color"].tolist()}}
    traces.append(_marks("H-index", table[column], diamond) | link)
    traces.append(_marks("H-index of random genes", table[f"random_{column}"], cross) | link)
    heading = f"Best match of each module in {counted(table['replicates'].iloc[0], 'bootstrap')}"
    chart = _across_modules(
        "stability", heading, traces, list(table["color"]), result.names, title, lambda: table
    )
    return chart.with_legend(
        "An H-index of 0.8 means that 80% of the bootstraps find a module that is at least 0.8 "
        "alike. The paper's similarity also gives 1 to a module that is swallowed by a larger "
        "one; Jaccard's does not. Whiskers span 90% of the bootstraps."
    )


@figure(example='result, module="blue"')
def stability_curve(
    result: Result, *, module: Module = None, measure: Measure = "jaccard"
) -> Chart:
    """Draw the share of bootstraps that reach each score, and the largest square under that."""
    column, title = MEASURES[measure]
    color, every = chosen_module(result, module), evidence.stability_scores(result)
    falling = np.sort(every.loc[every["color"] == color, measure].to_numpy())[::-1]
    shares = np.arange(1, len(falling) + 1) / len(falling)
    h = result.evidence["stability"].set_index("color")[column][color]
    curve = {
        "type": "scatter",
        "mode": "lines",
        "x": [0, *shares.tolist()],
        "y": [falling[0], *falling.tolist()],
        "line": {"shape": "vh"},
        "hovertemplate": "%{x:.0%} reach %{y:.2f}<extra></extra>",
    }
    corners = {"type": "rect", "x0": 0, "y0": 0, "x1": h, "y1": h}
    fill = {"fillcolor": color_hex(color), "opacity": 0.35, "layer": "below", "line": OUTLINE}
    middle = max(h / 2, 0.12)
    layout = {
        "height": 340,
        "xaxis": axis("Share of the bootstraps", range=[0, 1], constrain="domain"),
        "yaxis": axis(title, scaleanchor="x", constrain="domain", **_SCORES),
        "shapes": [corners | fill],
        "annotations": [{"x": middle, "y": middle, "text": f"H = {h:.2f}", "showarrow": False}],
    }
    table = pd.DataFrame({"share": shares, measure: falling})
    heading = f"The H-index of {result.title(color)}"
    return Chart("stability-curve", heading, [curve], layout, lambda: table)


@figure(Section.STABILITY, 30)
def stability_by_set(result: Result, *, measure: Measure = "jaccard") -> Chart:
    """Draw the same modules' H-index in each set alone, beside that in all together."""
    column, title = MEASURES[measure]
    table = evidence.stability_by_set(result)
    traces: list[Part] = []
    if "stability" in result.evidence:
        together = result.evidence["stability"][column].tolist()
        bars = {"type": "bar", "y": together, "name": "all sets", "marker": {"color": SHADE}}
        traces.append(bars | {"hovertemplate": "all sets: %{y:.2f}<extra></extra>"})
    shifts = np.linspace(-0.4, 0.4, len(result.sets) + 2)[1:-1]
    for at, (name, rows) in enumerate(table.groupby("set", sort=False)):
        marks = _marks(plain(name), rows[column], {"color": category(at), "symbol": at % 5})
        traces.append(marks | {"x": (np.arange(len(rows)) + shifts[at]).tolist()})
    heading = "Stability in each set alone"
    return _across_modules(
        "stability-by-set",
        heading,
        traces,
        result.colors,
        result.names,
        f"H-index ({title})",
        lambda: table,
    ).with_legend("The result's modules against those found on bootstraps of one set.")


@figure(Section.STABILITY, 40, modules=())
def stability_by_size(result: Result, *, measure: Measure = "jaccard") -> Chart:
    """Draw the H-indices of the modules that subsets of the samples give."""
    return _variants(result, evidence.stability_by_size(result), "size", measure).with_legend(
        "Each point is a module found on a subset of the samples, in that subset's own colours. If "
        "the boxes still rise at the right, more samples would help."
    )


@figure(Section.STABILITY, 50, example="one_set", modules=())
def stability_by_finder(result: Result, *, measure: Measure = "jaccard") -> Chart:
    """Draw the H-indices of the modules that WGCNA, the PLS network and k-means give."""
    chart = _variants(result, evidence.stability_by_finder(result), "finder", measure)
    return chart.with_legend("Each point is one of that finder's own modules.")


def _variants(result: Result, table: pd.DataFrame, what: str, measure: str) -> Chart:
    if table.empty:
        raise NothingToShow("No module was found", "There is nothing to compare.")
    column, title = MEASURES[measure]
    if what == "size":
        heading, key = "Stability against sample size", "samples"
        across = "Samples" if len(result.sets) == 1 else "Samples in the smallest set"
    else:
        heading, key, across = "Stability of the three finders", "finder", "Module finder"
    traces, labels = [], []
    for at, (name, rows) in enumerate(table.groupby(key, sort=False)):
        spread = rows.assign(at=at + np.linspace(-0.25, 0.25, len(rows) + 2)[1:-1])
        traces.append(_box(rows[column], at, SHADE))
        traces.append(module_points(spread, "at", column, UNNAMED, size=7, hover="%{y:.2f}"))
        subsets = rows["subset"].nunique() if what == "size" else 1
        modules = counted(round(len(rows) / subsets), "module")
        labels.append(f"{_FINDERS.get(str(name), str(name))}<br>{modules}")
    layout = {
        "height": 360,
        "xaxis": labelled_axis(labels, title={"text": across}),
        "yaxis": axis(f"H-index ({title})", **_SCORES),
    }
    return Chart(f"stability-by-{what}", heading, traces, layout, lambda: table)


@figure(Section.STABILITY, 20)
def stability_against(result: Result, *, measure: Measure = "jaccard") -> Chart:
    """Draw the H-index against each module's size, topology and annotatability."""
    column, _ = MEASURES[measure]
    table, across = evidence.stability(result).copy(), dict(_SHAPES)
    for matched in result.enrichment.matched:
        key = f"annotatability: {matched.name}"
        modules = result.membership.genes.values()
        table[key] = [matched.annotatability(genes) for genes in modules]
        across[key] = f"Σ −log₁₀ p in {plain(matched.name, 24)}"
    grid = Panels(len(across), 2 if len(across) == 4 else 3, 200, (0.06, 90))
    for at, (key, title) in enumerate(across.items()):
        y = axis("" if at % grid.columns else "H-index", **_SCORES)
        points = module_points(table, key, column, result.names)
        grid.add(at, _spearman(table, key, column), [points], axis(title, rangemode="tozero"), y)
    heading = "Stability against topology"
    if result.enrichment.matched:
        heading += " and annotation"
    return grid.chart(
        "stability-against", heading, lambda: table, min_width=240 * grid.columns + 60
    ).with_legend(
        "Genes are linked where |r| is two standard deviations above the mean correlation."
    )


def _spearman(table: pd.DataFrame, x: str, y: str) -> str:
    values = table[[x, y]].to_numpy(float).T
    rho = correlation(values[:1], values[1:], "spearman").item()
    if np.isnan(rho) or len(table) < _FEWEST_TO_CORRELATE:
        return ""
    return f"Spearman's ρ = {rho:.2f}"


def _across_modules(
    name: str,
    heading: str,
    traces: list[Part],
    colors: Sequence[str],
    names: ModuleNames,
    title: str,
    data: Callable[[], pd.DataFrame],
) -> Chart:
    labels, slanted = swatches(colors, names), int(0.71 * room_for_names(colors, names))
    layout = {
        "height": 380 + slanted,
        "xaxis": labelled_axis(labels, tickangle=-45),
        "yaxis": axis(title, **_SCORES),
        **LEGEND,
    }
    least, most = 120 + slanted + 18 * len(labels), 400 + slanted + 90 * len(labels)
    return Chart(name, heading, traces, layout, data, min_width=least, max_width=most)


def _marks(name: str, values: "pd.Series[float]", marker: Part) -> Part:
    return {
        "type": "scatter",
        "mode": "markers",
        "y": values.tolist(),
        "name": name,
        "marker": {"size": 9, **marker},
        "hovertemplate": f"{name}: %{{y:.2f}}<extra></extra>",
    }


def _box(values: "pd.Series[float]", at: int, fill: str) -> Part:
    """Return a box whose whiskers reach the 5th and the 95th percentile."""
    names = ("lowerfence", "q1", "median", "q3", "upperfence")
    ends = values.quantile([0.05, 0.25, 0.5, 0.75, 0.95]).tolist()
    return {
        "type": "box",
        "x": [at],
        "width": 0.6,
        "line": {"color": MUTED, "width": 1.2},
        "fillcolor": fill,
        "showlegend": False,
        "hoverinfo": "skip",
        **{name: [end] for name, end in zip(names, ends, strict=True)},
    }
