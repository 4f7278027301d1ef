"""The scale-free scan."""

from typing import Annotated

from pydantic import Field

from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart, Panels, axis, plain, rule
from cegn_dash.charts.theme import ALERT, category
from cegn_dash.network.scale_free import GOOD_FIT
from cegn_dash.pipeline.plan import Scan
from cegn_dash.results.result import Result
from cegn_dash.tables import preparation

Powers = Annotated[
    tuple[float, ...], Field(description="The powers to mark; by default, the chosen ones.")
]


@figure(Section.NETWORK, 10)
def power_scan(scan: Scan | Result, *, powers: Powers = ()) -> Chart:
    """Draw the scale-free fit and the mean connectivity against β."""
    if isinstance(scan, Result):
        table, chosen = preparation.power_scan(scan), powers or tuple(scan.powers.values())
    else:
        table, chosen = scan.table, powers or (scan.power,)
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
    ).with_legend("The vertical line marks the chosen β.")
