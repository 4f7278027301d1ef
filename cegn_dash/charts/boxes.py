"""Box plots with their points, and lines that join a subject's samples."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Panels, Part, axis, labelled_axis, packed, plain
from cegn_dash.charts.theme import MUTED, category

_JITTER = 0.16


def boxes_by_panel(
    name: str,
    title: str,
    panels: Mapping[str, pd.DataFrame],
    groups: Sequence[str],
    titles: tuple[str, str],
    tests: Mapping[str, str],
) -> Chart:
    """Draw each table's values by group, under its heading and its entry in `tests`.

    A table has the columns sample, group and value, and subject where lines are to join them.
    The axes' `titles` are already `plain`.
    """
    grid = Panels(len(panels), 3 if len(panels) != 4 else 2, 260, (0.06, 110))
    for at, (heading, table) in enumerate(panels.items()):
        x = pd.Index(groups).get_indexer(pd.Index(table["group"]))
        jitter = np.random.default_rng(0).uniform(-_JITTER, _JITTER, len(x))
        traces = _lines(table.assign(x=x)) if "subject" in table else []
        for place in np.unique(x):
            own, color = table[x == place], category(place)
            across = place + jitter[x == place] * ("subject" not in table)
            traces += [_box(own["value"], place, color), _points(own, across, color)]
        counts = np.bincount(x, minlength=len(groups))
        labels = [f"{plain(group, 18)}<br>n = {n}" for group, n in zip(groups, counts, strict=True)]
        grid.add(
            at,
            f"<b>{plain(heading, 28)}</b><br>{tests.get(heading, '')}",
            traces,
            labelled_axis(labels, title={"text": titles[0]}, fixedrange=True),
            axis(titles[1] * (at % grid.columns == 0), **({"matches": "y"} if at else {})),
        )
    return grid.chart(
        name,
        title,
        lambda: pd.concat(panels, names=["panel", None]).reset_index("panel"),
        min_width=grid.width_for(tests.values(), max(250, 60 * len(groups))),
        max_width=max(380, 110 * len(groups)) * grid.columns + 80,
        below=76,
    )


def _box(values: "pd.Series[float]", place: int, color: str) -> Part:
    look = {"line": {"color": color, "width": 1.5}, "fillcolor": "rgba(0,0,0,0)", "width": 0.5}
    shown = {"boxpoints": "outliers", "marker": {"opacity": 0}, "hoverinfo": "skip"}
    return {"type": "box", "y": packed(values), "x0": int(place), **look, **shown}


def _points(table: pd.DataFrame, x: np.ndarray, color: str) -> Part:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": packed(x),
        "y": packed(table["value"]),
        "hovertext": [plain(label) for label in table["sample"]],
        "hovertemplate": "%{hovertext}<br>%{y:.3g}<extra></extra>",
        "marker": {"color": color, "size": 6 if len(x) < 300 else 3, "opacity": 0.75},
    }


def _lines(table: pd.DataFrame) -> list[Part]:
    """Return one trace that joins each subject's mean in one group to its mean in the next."""
    means = table[table["subject"] != ""].pivot_table("value", "subject", "x")
    x, y = [], []
    for _, own in means.iterrows():
        known = own.dropna()
        x += [*known.index, np.nan]
        y += [*known, np.nan]
    line = {"line": {"color": MUTED, "width": 1}, "opacity": 0.6, "hoverinfo": "skip"}
    return [{"type": "scatter", "mode": "lines", "x": packed(x), "y": packed(y), **line}]
