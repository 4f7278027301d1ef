"""The scale-free scan."""

import pandas as pd

from cegn_dash.figures.chart import Chart, Panels, axis, plain, rule
from cegn_dash.figures.theme import ALERT, category
from cegn_dash.network.scale_free import GOOD_FIT


def power_scan(table: pd.DataFrame, chosen: list[float]) -> Chart:
    """Draw the fit and the mean connectivity against β, with the chosen powers marked."""
    grid = Panels(2, 2, 260, (0.1, 0))
    for at, (column, title) in enumerate(
        {"signed_r2": "Signed R²", "mean_k": "Mean connectivity"}.items()
    ):
        traces = [
            {
                "type": "scatter",
                "mode": "lines+markers",
                "name": plain(name),
                "legendgroup": str(position),
                "showlegend": at == 0,
                "x": rows["power"].tolist(),
                "y": rows[column].tolist(),
                "marker": {"color": category(position), "size": 7, "symbol": position % 5},
                "hovertemplate": "β = %{x}: %{y:.3g}",
                "meta": {"option": "power", "i": rows["power"].tolist()},
            }
            for position, (name, rows) in enumerate(table.groupby("set", sort=False))
        ]
        scale = {"type": "log", "dtick": 1} if at else {}
        on = grid.add(at, "", traces, axis("Power β"), axis(title, **scale))
        line = {"color": ALERT, "width": 1.5}
        grid.layout["shapes"] += [
            rule(power, upright=True, on=on, line=line) for power in set(chosen)
        ]
    grid.layout["shapes"].append(rule(GOOD_FIT))
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom"}
    return grid.chart(
        "power-scan",
        "Scale-free fit and connectivity",
        lambda: table,
        showlegend=True,
        legend=legend,
    )
