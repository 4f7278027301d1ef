"""Kaplan–Meier curves above their numbers at risk, a panel for each set."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Panels, Part, axis, packed, plain

_AXIS, _ROW = 46, 17
"""The pixels of the time axis with its title, and of a row of numbers at risk."""
_MOST_STEPS = 7.5
"""Along the time axis, which then has four to eight ticks."""
_COLUMNS = ["set", "group", "time", "at_risk", "events", "censored", "survival"]


def survival_curves(
    name: str,
    title: str,
    panels: Mapping[str, Mapping[str, pd.DataFrame]],
    colors: Mapping[str, str],
    time_title: str,
) -> Chart:
    """Draw each group's `kaplan_meier` table under its set's heading, in the group's colour."""
    tables = [
        table.assign(set=heading, group=group)[_COLUMNS]
        for heading, groups in panels.items()
        for group, table in groups.items()
        if len(table)
    ]
    last = max((table["time"].max() for table in tables), default=0) or 1
    times = _round_times(last)
    below = _AXIS + _ROW * (1 + max(map(len, panels.values()))) + 10
    grid = Panels(len(panels), 2, 230, (0.17, below + 40))
    listed: set[str] = set()
    for at, (heading, groups) in enumerate(panels.items()):
        traces = []
        for group, table in groups.items():
            if len(table):
                traces += _curve(group, table, colors[group], in_legend=group not in listed)
                listed.add(group)
        # Zooming would part the ticks from the numbers under them.
        fixed = {"fixedrange": True, "showgrid": False}
        on = grid.add(
            at,
            f"<b>{plain(heading, 36)}</b>",
            traces,
            axis(
                plain(time_title),
                range=[-0.04 * last, 1.04 * last],
                tickvals=times,
                ticktext=[f"{time:,.10g}" for time in times],
                tickangle=0,
                **fixed,
            ),
            axis("Share without the event", range=[-0.03, 1.04], dtick=0.25, fixedrange=True),
        )
        grid.layout["annotations"] += _at_risk(groups, colors, times, on)
    top = 60
    return grid.chart(
        name,
        title,
        lambda: pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=_COLUMNS),
        min_width=400 * grid.columns,
        max_width=480 * grid.columns + 120,
        height=grid.height + top + below,
        margin={"t": top, "b": below, "l": 120},
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1 + 26 / grid.height, "yanchor": "bottom"},
    )


def _round_times(last: float) -> list[float]:
    """Return times from 0 in steps of 1, 2 or 5 times a power of ten."""
    power = 10 ** np.floor(np.log10(last / _MOST_STEPS))
    step = next(size * power for size in (1, 2, 5, 10) if last / (size * power) <= _MOST_STEPS)
    # 3 × 0.1 is more than 0.3, and would miss who left then.
    return [float(f"{at * step:.10g}") for at in range(int(last / step + 1e-9) + 1)]


def _curve(group: str, table: pd.DataFrame, color: str, *, in_legend: bool) -> list[Part]:
    censored = table[table["censored"] > 0]
    shared = {"type": "scatter", "name": plain(group, 30), "legendgroup": plain(group, 200)}
    steps = {
        "mode": "lines",
        "x": packed(np.r_[0, table["time"]]),
        "y": packed(np.r_[1, table["survival"]]),
        "customdata": packed(np.r_[table["at_risk"].iloc[0], table["at_risk"]]),
        "line": {"shape": "hv", "color": color, "width": 2},
        "hovertemplate": "%{y:.0%} at %{x:,.4~r}<br>%{customdata} at risk",
        "showlegend": in_legend,
    }
    ticks = {
        "mode": "markers",
        "x": packed(censored["time"]),
        "y": packed(censored["survival"]),
        "marker": {"symbol": "line-ns-open", "size": 7, "color": color, "line": {"width": 1.3}},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    return [shared | steps, shared | ticks]


def _at_risk(
    groups: Mapping[str, pd.DataFrame], colors: Mapping[str, str], times: list[float], on: str
) -> list[Part]:
    """Return the table under a panel: how many of each group are still followed at each time."""

    def cell(text: str, row: int, **place: object) -> Part:
        down = {"y": 0, "yref": f"y{on} domain", "yanchor": "top", "yshift": -_AXIS - row * _ROW}
        return {"text": text, "showarrow": False, **down, **place}

    edge = {"x": 0, "xref": f"x{on} domain"}
    cells = [cell("<b>Number at risk</b>", 0, xanchor="left", **edge)]
    for row, (group, table) in enumerate(groups.items(), 1):
        label = f'{plain(group, 13)} <span style="color:{colors[group]}">■</span>'
        cells.append(cell(label, row, xanchor="right", xshift=-8, **edge))
        counts = np.r_[table["at_risk"], 0][np.searchsorted(table["time"], times)]
        cells += [
            cell(f"{int(count):,}", row, x=time, xref=f"x{on}", xanchor="center")
            for time, count in zip(times, counts, strict=True)
        ]
    return cells
