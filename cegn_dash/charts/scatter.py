"""One quantity against another, a panel for each set."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cegn_dash.charts.chart import Chart, Panels, Part, axis, packed, plain
from cegn_dash.charts.theme import MUTED, category


def scatter_by_set(
    name: str,
    title: str,
    sets: Mapping[str, pd.DataFrame],
    tests: Mapping[str, str] | None = None,
    *,
    titles: Mapping[str, str] | None = None,
) -> Chart:
    """Draw each table's second column against its first, with its index naming the points.

    A heading has the set's entry in `tests`, or else plain r. A p is the design's to give.
    An axis has its column's entry in `titles`, which is already `plain`, or else its heading.
    """
    grid = Panels(len(sets), 3 if len(sets) != 4 else 2, 240, (0.06, 90))
    for at, (heading, table) in enumerate(sets.items()):
        known = table.dropna()
        x, y = known.to_numpy(float).T
        traces: list[Part] = [
            {
                "type": "scatter",
                "mode": "markers",
                "x": packed(x),
                "y": packed(y),
                "hovertext": [plain(label) for label in known.index],
                "hovertemplate": "%{hovertext}<br>%{x:.3g}, %{y:.3g}<extra></extra>",
                "marker": {
                    "color": category(at),
                    "size": 6 if len(x) < 500 else 3,
                    "opacity": 0.75,
                },
            }
        ]
        summary = f"n = {len(x)}, no correlation"
        if len(x) > 2 and np.ptp(x) > 0 and np.ptp(y) > 0:
            r = np.corrcoef(x, y)[0, 1]
            summary = tests[heading] if tests else f"r = {r:.2f}"
            ends = np.array([x.min(), x.max()])
            fit = y.mean() + r * y.std() / x.std() * (ends - x.mean())
            traces.append(
                {
                    "type": "scatter",
                    "mode": "lines",
                    "x": ends.tolist(),
                    "y": fit.tolist(),
                    "line": {"color": MUTED},
                    "hoverinfo": "skip",
                }
            )
        across, up = ((titles or {}).get(label) or plain(label) for label in table.columns)
        same = [{"matches": letter} if at else {} for letter in "xy"]
        grid.add(
            at,
            f"<b>{plain(heading, 24)}</b><br>{summary}",
            traces,
            axis(across, **same[0]),
            axis(up * (at % grid.columns == 0), **same[1]),
        )
    return grid.chart(
        name,
        title,
        lambda: pd.concat(sets, names=["set", "point"]).reset_index(allow_duplicates=True),
        min_width=grid.width_for((tests or {}).values(), 280 if titles else 220),
        max_width=480 * grid.columns + 80,
    )
