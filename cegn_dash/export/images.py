"""Figures as files, drawn by Kaleido."""

import shutil
from collections.abc import Iterable
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from cegn_dash.charts.chart import Chart
from cegn_dash.charts.theme import page_width, themed
from cegn_dash.io.csv_writer import write_csv
from cegn_dash.model.errors import InputError

SCALES = {"svg": 1, "pdf": 1, "png": 3}
NEEDS = (
    "Figures as files are drawn by Chrome or Chromium. Install one on the computer that runs cegn."
    if find_spec("kaleido")
    else "Figures as files need the package Kaleido, which draws with Chrome: pip install kaleido"
)
_OFFLINE = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]


def can_draw() -> bool:
    """Tell whether Kaleido and a browser for it are installed."""
    if find_spec("kaleido") is None:
        return False
    from choreographer.browsers import Chromium

    found = Chromium.find_browser(skip_local=False)
    return bool(found and shutil.which(found))


def write_figures(charts: Iterable[Chart], folder: Path) -> None:
    """Write charts as SVG, PDF and PNG, with their numbers as CSV."""
    if not can_draw():
        raise InputError(NEEDS)
    import kaleido

    folder.mkdir(exist_ok=True)
    orders = []
    for chart in charts:
        write_csv(chart.data(), folder / f"{chart.name}.csv")
        size = {"width": page_width(chart), "height": chart.layout["height"]}
        for kind, scale in SCALES.items():
            path, options = folder / f"{chart.name}.{kind}", {"format": kind, "scale": scale}
            orders.append({"fig": themed(chart, "print"), "path": path, "opts": size | options})
    kaleido.write_fig_from_object_sync(orders, kopts=_offline_page(), cancel_on_error=True)


def _offline_page() -> dict[str, Any]:
    """Return options that keep Kaleido from fetching MathJax, and Chromium from updating."""
    from choreographer.browsers import Chromium
    from kaleido import PageGenerator

    class OfflineChromium(Chromium):
        def get_cli(self) -> list[str]:
            return [*super().get_cli(), *_OFFLINE]

    page = PageGenerator(
        plotly=Path(str(files("plotly") / "package_data" / "plotly.min.js")).as_uri(),
        mathjax=False,
        others=[(Path(__file__).parent / "templates" / "crisp.js").as_uri()],
    )
    return {"page_generator": page, "browser_cls": OfflineChromium}
