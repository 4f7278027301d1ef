"""Modules against chance: the permutation test, and their preservation in other sets."""

from typing import Annotated

import numpy as np
from pydantic import Field

from cegn_dash.catalogue.choices import (
    one_of,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart, Panels, Part, axis, plain, rule
from cegn_dash.charts.module_labels import UNNAMED
from cegn_dash.charts.theme import ALERT, MUTED, category
from cegn_dash.figures.stability import LEGEND, SHADE, module_points
from cegn_dash.model.errors import counted
from cegn_dash.results.result import Result
from cegn_dash.tables import evidence

MOST_PANELS = 12
_SIZES = {"type": "log", "tickvals": [2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000]}


@figure(Section.STABILITY, 60)
def permutation_test(result: Result) -> Chart:
    """Draw genes in modules against the height of a constant cut (2007, Figure 4)."""
    table = evidence.permutation_test(result)

    def line(column: str, **style: object) -> Part:
        points = {"x": table["height"].tolist(), "y": table[column].tolist()}
        return {"type": "scatter", "mode": "lines", **points, **style}

    edge = {"line": {"width": 0}, "hoverinfo": "skip"}
    traces = [
        line("null_low", showlegend=False, **edge),
        line("null_high", name="95% by chance", fill="tonexty", fillcolor=SHADE, **edge),
        line("null_median", name="median", line={"color": MUTED}),
        line(
            "observed",
            name="observed",
            mode="lines+markers",
            marker={"color": category(0)},
            hovertext=[f"p = {p:.3g}" for p in table["p"]],
        ),
    ]
    layout = {
        "height": 340,
        "xaxis": axis("Height of a constant cut"),
        "yaxis": axis("Genes in modules"),
        **LEGEND,
    }
    title = f"Genes in modules against {counted(table['replicates'].iloc[0], 'permutation')}"
    return Chart("permutation-test", title, traces, layout, lambda: table)


@figure(Section.STABILITY, 70)
def chance_sizes(result: Result) -> Chart:
    """Draw how many modules reach each size, observed and by chance, under the user's own cut."""
    table, chance = evidence.size_test(result), evidence.chance_sizes(result)
    at_least = chance["modules_per_permutation"].to_numpy(float)[::-1].cumsum()[::-1]
    null = {
        "type": "scatter",
        "mode": "lines",
        "x": chance["size"].tolist(),
        "y": at_least.tolist(),
        "line": {"color": MUTED, "shape": "vh"},
        "name": "by chance, on average",
    }
    ranked = table.assign(rank=np.arange(1, len(table) + 1))
    observed = module_points(ranked, "size", "rank", result.names, hover="%{x:,} genes")
    layout: Part = {
        "height": 340,
        "xaxis": axis("Module size", **_SIZES),
        "yaxis": axis("Modules of this size or more", rangemode="tozero"),
        **LEGEND,
    }
    if limit := float(table["null_largest_95"].iloc[0]):
        style = {"line": {"color": ALERT, "dash": "dash"}, "name": "largest by chance (95%)"}
        layout["shapes"] = [rule(limit, upright=True, on="", showlegend=True, **style)]
    title = "Module sizes against chance"
    if chance.empty:
        title += ", which gave no module"
    return Chart("chance-sizes", title, [null, observed], layout, lambda: table)


Reference = Annotated[
    str | None, Field(description="The set whose own modules to show; by default, all.")
]


@figure(Section.STABILITY, 80, example='result, reference="Control"', modules=["like"])
def module_preservation(result: Result, *, reference: Reference = None) -> Chart:
    """Draw the Zsummary of each set's own modules in each other set, against their size."""
    table = evidence.module_preservation(result)
    if reference is not None:
        table = table[table["reference"] == one_of(reference, result.sets, "reference", "a set")]
    if table.empty:
        raise NothingToShow("No set has modules of its own", "There is nothing to test.")
    if table["replicates"].iloc[0] < 2:
        raise NothingToShow(
            "One permutation gives no Z", "Raise `preservation_permutations` to 100."
        )
    pairs = list(table.groupby(["reference", "test"], sort=False))
    title = "Preservation of each set's own modules"
    if len(pairs) > MOST_PANELS:
        title += f": the first {MOST_PANELS} of {len(pairs)} pairs of sets"
    grid = Panels(min(len(pairs), MOST_PANELS), 2, 260, (0.07, 90))
    z = table["z_summary"].fillna(0)
    span = [min(z.min(), 0) - 0.05 * max(z.max(), 10), 1.1 * max(z.max(), 10)]
    for at, ((own, test), rows) in enumerate(pairs[:MOST_PANELS]):
        heading = f"Modules of <b>{plain(own, 22)}</b> in <b>{plain(test, 22)}</b>"
        points = module_points(
            rows, "size", "z_summary", UNNAMED, hover="%{x:,} genes, Z = %{y:.1f}"
        )
        y = axis("" if at % grid.columns else "Zsummary", range=span)
        on = grid.add(at, heading, [points], axis("Module size", **_SIZES), y)
        grid.layout["shapes"] += [rule(2, on=on), rule(10, on=on)]
    return grid.chart(
        "module-preservation", title, lambda: table, min_width=340 * grid.columns
    ).with_legend(
        "Under 2 there is no sign of preservation; over 10 it is strong. Z grows with size, so "
        "read it beside the median rank. These colours are each set's own."
    )
