"""How calibration brings the sets' networks to one scale."""

import numpy as np
import pandas as pd

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart, axis, plain
from cegn_dash.charts.theme import MUTED, category
from cegn_dash.results.result import Result

SAMPLED_GENES = 400


@figure(Section.NETWORK, 20)
def calibration(result: Result) -> Chart:
    """Draw each set's TOM quantiles against the reference set's, before and after calibration."""
    options = result.parameters
    if (
        len(result.sets) < 2
        or options.method.consensus != "overlap"
        or options.network.hard_threshold
    ):
        raise NothingToShow(
            "Nothing was calibrated", "That needs the usual consensus of weighted networks."
        )
    genes = np.arange(0, len(result.labels), -(-len(result.labels) // SAMPLED_GENES))
    shares = np.concatenate([np.linspace(0.05, 0.95, 19), [0.97, 0.99, 0.995, 0.999]])
    table = pd.DataFrame({"quantile": shares})
    for stage, calibrated in (("before", False), ("after", True)):
        for name, triangle in result.gene_networks.tom_among(genes, calibrated=calibrated).items():
            if name in result.sets:
                table[f"{name} {stage}"] = np.quantile(triangle, shares)
    reference = result.gene_networks.reference_set
    own = table[f"{reference} after"].tolist()
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": own,
            "y": own,
            "name": "equal",
            "line": {"color": MUTED, "width": 1},
        }
    ]
    traces += [
        {
            "type": "scatter",
            "mode": "markers",
            "x": table[f"{reference} {stage}"].tolist(),
            "y": table[f"{name} {stage}"].tolist(),
            "name": f"{plain(name)}, {stage}",
            "marker": {"color": category(position), "size": 7, "symbol": symbol},
        }
        for position, name in enumerate(result.sets)
        for stage, symbol in (("before", "circle-open"), ("after", "circle"))
        if name != reference
    ]
    scale = {"type": "log", "dtick": 1, "exponentformat": "power"}
    layout = {
        "height": 340,
        "showlegend": True,
        "xaxis": axis(f"Quantiles of the TOM in {plain(reference)}", **scale),
        "yaxis": axis("Quantiles in the other sets", **scale),
    }
    return Chart(
        "calibration",
        f"Calibration, on {len(genes)} evenly spaced genes",
        traces,
        layout,
        lambda: table,
        min_width=480,
    ).with_legend("Points on the line mean that the sets are on one scale.")
