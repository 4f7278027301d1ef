"""Colours and type of charts. Every scale but R's module colours suits colour-blind readers."""

import textwrap
from typing import TYPE_CHECKING, Any, Literal

from cegn_dash.charts.chart import Chart, Part, plain

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

WIDTH = 900
"""A figure's pixels. Printed 180 mm wide, its type is then about 7 points."""
Theme = Literal["light", "dark", "print"]

DIVERGING = [[0, "#2166ac"], [0.25, "#92c5de"], [0.5, "#f7f7f7"], [0.75, "#f4a582"], [1, "#b2182b"]]
REDS = [[0, "#fff7f3"], [0.35, "#fcbba1"], [0.7, "#ef6548"], [1, "#7f0000"]]
PURPLES = [[0, "#fcfbfd"], [0.4, "#bcbddc"], [0.75, "#807dba"], [1, "#3f007d"]]
CATEGORIES = [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#8c7ae6",
    "#999933",
]
MUTED, ALERT, OUTLINE = "#8a929c", "#d55e00", {"color": "#8a929c", "width": 0.7}
BLANK = "#dfe3e8"
"""The ground of a heatmap in any theme, as on a dark one empty cells would stand out most."""
FONT = "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


def category(position: int) -> str:
    """Return the colour of a set or a group."""
    return CATEGORIES[position % len(CATEGORIES)]


def ink_on(color: str) -> str:
    """Return black or white, whichever is easier to read on a colour given as #rrggbb."""
    red, green, blue = (channel / 255 for channel in bytes.fromhex(color[1:]))
    luminance = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
    return "black" if luminance > 0.18 else "white"


def color_axis(
    title: str, low: float, high: float, scale: list[Any] = DIVERGING, **bar: Any
) -> Part:
    """Return one colour scale, for all the panels that are compared."""
    size = {
        "thickness": 12,
        "len": 180,
        "lenmode": "pixels",
        "y": 1,
        "yanchor": "top",
        "outlinewidth": 0,
    }
    legend = {"title": {"text": title, "side": "right"}, **size, **bar}
    return {"cmin": low, "cmax": high, "colorscale": scale, "colorbar": legend}


def themed(chart: Chart, theme: Theme) -> Part:
    """Return a chart's figure in a theme."""
    return {"data": chart.traces, "layout": chart.layout | {"template": template(theme)}}


def for_notebook(chart: Chart) -> "Figure":
    """Return a chart as a Plotly figure that stands alone: on white, and with its title."""
    from plotly.graph_objects import Figure

    drawn = themed(chart, "print")
    lines = textwrap.wrap(chart.title, int(page_width(chart) / 7.2), max_lines=4, placeholder="…")
    layout, room = drawn["layout"], 16 + 18 * max(len(lines), 1)
    margin = layout.get("margin", {})
    layout["title"] = {
        "text": "<br>".join(plain(line, len(line)) for line in lines),
        "font": {"size": 14},
        "x": 0.01,
        "y": 1,
        "yanchor": "top",
        "pad": {"t": 10 if len(lines) < 2 else 20},  # Plotly sets several lines a line higher.
    }
    layout["margin"] = margin | {"t": margin.get("t", 30) + room}
    layout["height"] += room
    layout["width"] = page_width(chart)
    return Figure(drawn)


def page_width(chart: Chart) -> int:
    """Return the pixels that a chart takes on paper."""
    return max(chart.min_width, min(WIDTH, chart.max_width or WIDTH))


def template(theme: Theme) -> Part:
    """Return the defaults that a theme gives every chart."""
    ink, grid = ("#d5d8dd", "#373b42") if theme == "dark" else ("#23272d", "#e9ecef")
    ground = "white" if theme == "print" else "rgba(0,0,0,0)"
    axis = {
        "automargin": True,
        "gridcolor": grid,
        "linecolor": MUTED,
        "showline": True,
        "tickcolor": MUTED,
        "ticks": "outside",
        "ticklen": 4,
        "title": {"standoff": 8},
        "zeroline": False,
    }
    return {
        "layout": {
            "font": {
                "family": "Arial, Helvetica, sans-serif" if theme == "print" else FONT,
                "size": 12,
                "color": ink,
            },
            "paper_bgcolor": ground,
            "plot_bgcolor": ground,
            "colorway": [ink],
            "margin": {"l": 60, "r": 20, "t": 30, "b": 50},
            "hovermode": "closest",
            "showlegend": False,
            "modebar": {"bgcolor": ground, "color": MUTED, "activecolor": ink},
            "shapedefaults": {"line": {"color": MUTED}},
            "xaxis": axis,
            "yaxis": axis,
        }
    }
