"""Genes' significance for a trait against their membership of a module (Mason et al. 2009)."""

from typing import Annotated, Literal

import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import (
    Trait,
    chosen_module,
    chosen_trait,
)
from cegn_dash.catalogue.figures import Section, each, figure
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.scatter import scatter_by_set
from cegn_dash.model.errors import InputError
from cegn_dash.results.result import Result

Closest = Annotated[
    str | None,
    Field(description="A module's colour; by default, the trait's closest, or the largest."),
]
Measure = Annotated[Literal["r", "t"], Field(description="The correlation or, for two groups, t.")]


@figure(
    Section.TRAITS,
    40,
    lambda result: each("trait", result.gene_traits),
    example='result, trait="responder", measure="t"',
)
def gene_significance(
    result: Result, *, module: Closest = None, trait: Trait = None, measure: Measure = "r"
) -> Chart:
    """Draw the significance of a module's genes for a trait against their kME."""
    tests, color = result.comparisons, chosen_module(result, module)
    name = chosen_trait(result, trait, color)
    table = tests.significance(name)
    if trait and not module:
        color = tests.closest_module(table)
    if measure not in table:
        raise InputError(f"'{name}' has more than two values, so its `measure` can only be r.")
    label, genes = f"{_measure_name(table, measure)} for {name}", result.membership.genes[color]
    titles, sets = result.prepared.titles(result.prepared.genes[genes]), {}
    for heading, rows in table.groupby("set", sort=False):
        kme = tests.kme_beside(str(heading), color)
        points = {"kME": kme[genes], label: rows[measure].to_numpy(float)[genes]}
        sets[str(heading)] = pd.DataFrame(points, titles)
    title = f"Gene significance for {name} against kME in {result.title(color)}"
    chart = scatter_by_set("gene-significance", title, sets)
    return chart.with_legend("Each point is a gene of the module.")


def _measure_name(table: pd.DataFrame, measure: str) -> str:
    """Name a measure. Sets may differ in whether enough of their samples pair."""
    paired = table.loc[table[measure].notna(), "paired"]
    if measure == "r" or not paired.any():
        return measure
    return "paired t" if paired.all() else "t (paired in some sets)"
