"""A forest plot: effects with their intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Part, axis, labelled_axis, plain, rule
from cegn_dash.charts.heatmap import written
from cegn_dash.charts.module_labels import ModuleNames, room_for_names, swatches
from cegn_dash.charts.theme import category
from cegn_dash.model.thresholds import FDR

_RATIOS = [0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 30, 100]


def forest(
    name: str,
    title: str,
    table: pd.DataFrame,
    colors: Sequence[str],
    names: ModuleNames,
    measure: str,
    link: str,
) -> Chart:
    """Draw a row for each module, in which each set has a point and an interval.

    The table has set, color, low, high, p, fdr, n, and effect or hazard_ratio. A click follows
    `link`, in which {i} stands for the module.
    """
    ratio, sets = "hazard_ratio" in table, list(table["set"].unique())
    traces: list[Part] = []
    for at, heading in enumerate(sets):
        own = table[table["set"] == heading].dropna(subset="p")
        keys = "hazard_ratio" if ratio else "effect", "low", "high", "p", "fdr", "n"
        x, low, high, p, fdr, n = (own[key].to_numpy() for key in keys)
        rows = pd.Index(colors).get_indexer(pd.Index(own["color"]))
        bars = {"array": _finite(high - x), "arrayminus": _finite(x - low), "width": 0}
        text = "{:.2f} ({:.2f} to {:.2f})<br>p = {:.2g}<br>FDR = {:.2g}<br>n = {}"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(heading, 30),
                "x": _finite(x),
                "y": (rows + 0.75 * ((at + 0.5) / len(sets) - 0.5)).tolist(),
                "error_x": {"type": "data", "color": category(at), "thickness": 1.3, **bars},
                "marker": {
                    "color": category(at),
                    "size": 8,
                    "symbol": np.where(fdr < FDR, "circle", "circle-open").tolist(),
                },
                "hovertext": written(text, x, low, high, p, fdr, n).tolist(),
                "hovertemplate": "%{hovertext}",
                "meta": {"link": link, "i": own["color"].tolist()},
            }
        )
    scale = {"type": "log", "tickvals": _RATIOS, "ticktext": [f"{x:g}" for x in _RATIOS]}
    layout = {
        "height": 130 + len(colors) * max(22, 6 + 10 * len(sets)),
        "margin": {"t": 40, "b": 60},
        "xaxis": axis(measure, **(scale if ratio else {})),
        "yaxis": labelled_axis(swatches(colors, names), downward=True, fixedrange=True),
        "shapes": [rule(int(ratio), upright=True)],
        "showlegend": len(sets) > 1,
    }
    left = room_for_names(colors, names)
    chart = Chart(name, title, traces, layout, lambda: table, 480 + left, 860 + left)
    return chart.with_legend(f"Bars are 95% intervals, and a full point has an FDR under {FDR}.")


def _finite(values: np.ndarray) -> list[float]:
    return list(np.clip(values, -1e6, 1e6).tolist())
