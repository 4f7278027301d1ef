"""Modules against survival: hazard ratios and Kaplan–Meier curves."""

from typing import Annotated
from urllib.parse import quote

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import one_of
from cegn_dash.catalogue.figures import Section, Variant, each, figure
from cegn_dash.charts import survival_curves as charts
from cegn_dash.charts.chart import Chart, plain
from cegn_dash.charts.forest import forest
from cegn_dash.charts.theme import category
from cegn_dash.figures.legends import driven, effect_text
from cegn_dash.model.errors import listing
from cegn_dash.model.thresholds import SETS_SHOWN
from cegn_dash.results.result import Result
from cegn_dash.results.survival import at_risk
from cegn_dash.stats.survival import kaplan_meier
from cegn_dash.tables import traits

Outcome = Annotated[str | None, Field(description="A survival outcome; by default, the first.")]
Surest = Annotated[
    str | None, Field(description="A module's colour; by default, the one with the smallest p.")
]
_HALVES = {"Low": category(0), "High": category(5)}


def _each_outcome(result: Result) -> list[Variant]:
    return each("outcome", result.design.outcomes)


@figure(Section.TRAITS, 24, _each_outcome, example='trial, outcome="OS"')
def hazard_ratios(result: Result, *, outcome: Outcome = None) -> Chart:
    """Draw a forest plot of each module's hazard ratio, in each set."""
    name, table = _of_outcome(result, outcome)
    table = table[table["set"].isin([*result.sets[:SETS_SHOWN], result.comparisons.overall])]
    measure = f"Hazard ratio of {plain(name)} for one SD of the eigengene"
    link = f"?module={{i}}&outcome={quote(name, safe='')}"
    chart = forest(
        "hazard-ratios",
        f"Hazard ratios: {name}",
        table,
        result.networks.ordered_colors,
        result.names,
        measure,
        link,
    )
    return chart.with_legend(
        "Below 1, a higher eigengene goes with a later event.", chart.legend, _model(result)
    )


@figure(Section.TRAITS, 25, _each_outcome, example='trial, module="turquoise", outcome="OS"')
def survival_curves(result: Result, *, module: Surest = None, outcome: Outcome = None) -> Chart:
    """Draw the Kaplan–Meier curves of the subjects above and below a module's median."""
    name, table = _of_outcome(result, outcome)
    surest = table.sort_values("p", kind="stable")["color"].unique().tolist()
    color, design = one_of(module, surest, "module", "a module"), result.design
    panels = {}
    for own in result.sets[:SETS_SHOWN]:
        scores, time, event, _ = at_risk(
            design, result.comparisons.scores, design.outcomes[name], own
        )
        values = scores[result.colors.index(color)]
        high = values > (np.median(values) if len(values) else 0)
        halves = zip(_HALVES, (~high, high), strict=True)
        panels[own] = {half: kaplan_meier(time[rows], event[rows]) for half, rows in halves}
    title, time_title = f"{name} by {result.title(color)}", design.outcomes[name].time_column
    chart = charts.survival_curves("survival-curves", title, panels, _HALVES, time_title)
    rows = table[(table["color"] == color) & table["set"].isin(panels)]
    ratios = [f"{row['set']} {effect_text(row, 'hazard_ratio')}" for _, row in rows.iterrows()]
    return chart.with_legend(
        "Subjects are split at the eigengene's median, and ticks mark censoring. The test uses the "
        f"eigengene itself, and its hazard ratio for one SD is: {'; '.join(ratios)}.",
        _model(result),
        driven(result, color),
    )


def _of_outcome(result: Result, wanted: str | None) -> tuple[str, pd.DataFrame]:
    table = traits.survival(result)
    name = one_of(wanted, list(result.design.outcomes), "outcome", "a survival outcome")
    return name, table[table["trait"] == name]


def _model(result: Result) -> str:
    names = result.design.covariate_names
    return f"Cox's model is adjusted for {listing(names, 12)}." if names else ""
