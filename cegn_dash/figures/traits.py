"""Modules against traits, as R's `labeledHeatmap`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import (
    Module,
    Trait,
    chosen_module,
    chosen_trait,
    one_of,
    some_of,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, Variant, each, figure
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.heatmap import cells, table_heatmap, written
from cegn_dash.charts.scatter import scatter_by_set
from cegn_dash.charts.theme import color_axis
from cegn_dash.model.options import Names
from cegn_dash.model.study import CONSENSUS
from cegn_dash.model.thresholds import FDR, SETS_SHOWN
from cegn_dash.results.result import Result

_MOST_CELLS_WITH_P = 9
"""So many cells in a row leave room for p beside r, as the paper prints it."""


Panels = Annotated[Names, Field(description='Sets, or "consensus"; by default, all.')]
Traits = Annotated[
    Names, Field(description="The traits to show; by default, all that can be tested.")
]


def _each_panel(result: Result) -> list[Variant]:
    names = [
        n for n in (*result.sets[:SETS_SHOWN], CONSENSUS) if n in result.comparisons.associations
    ]
    return [own._replace(choices={"sets": [own.choices["sets"]]}) for own in each("sets", names)]


@figure(
    Section.TRAITS,
    10,
    _each_panel,
    example='result, sets=["consensus"], traits=["weight", "glucose"]',
)
def trait_heatmap(result: Result, *, sets: Panels = (), traits: Traits = ()) -> Chart:
    """Draw the correlation of each module with each trait, a panel a set."""
    _check_tested(result)
    names, columns = list(result.comparisons.associations), list(result.fit.trait_values.columns)
    shown = some_of(sets, names, "sets", "a set") or names
    chart = _heatmap(result, shown, some_of(traits, columns, "traits", "a tested trait"))
    return chart.with_legend(
        f"* marks an FDR under {FDR} among all modules and traits of that panel.",
        "With few traits, p is in brackets.",
        "The consensus shows the weakest correlation where all sets agree in sign, and is blank "
        "elsewhere." * (CONSENSUS in shown),
    )


@figure(example='result, module="turquoise", trait="weight"')
def module_trait(result: Result, *, module: Module = None, trait: Trait = None) -> Chart:
    """Draw a module's eigengene against a trait in each set."""
    _check_tested(result)
    color, values = chosen_module(result, module), result.fit.trait_values
    closest = [name for name in result.comparisons.closest_traits(color) if name in values]
    name = chosen_trait(result, trait, color) if trait not in (None, *values) else trait
    name = one_of(name, [*closest, *values.columns], "trait", "a tested trait")
    eigengene = result.eigengenes.set_index(["set", "sample"])[color].rename(f"{color} eigengene")
    table = pd.concat([values[name], eigengene], axis=1)
    points = {name: pd.DataFrame(table.loc[name]) for name in result.sets}
    return scatter_by_set("module-trait", "Each sample's eigengene and trait", points)


def _check_tested(result: Result) -> None:
    chosen_module(result, None)
    if not result.comparisons.associations:
        raise NothingToShow("No trait is tested", "Add a sample sheet, or set `trait`.")


def _heatmap(result: Result, sets: Sequence[str], only: Sequence[str]) -> Chart:
    order = result.networks.order
    chosen = {name: result.comparisons.associations[name] for name in sets}
    tested = np.flatnonzero(np.any([~np.isnan(a.r).all(axis=0) for a in chosen.values()], axis=0))
    tested = tested if len(tested) else np.arange(result.fit.trait_values.shape[1])
    tested = result.fit.trait_values.columns.get_indexer(pd.Index(only)) if only else tested
    traits, colors = (
        list(result.fit.trait_values.columns[tested]),
        [result.colors[k] for k in order],
    )
    with_p = len(traits) * len(sets) <= _MOST_CELLS_WITH_P
    panels = {}
    for name, found in chosen.items():
        r, p, fdr, n = (values[np.ix_(order, tested)] for values in found)
        numbers = written("{:z.2f}", r) if len(traits) <= 40 else np.full(r.shape, "", object)
        marked = numbers + np.where(fdr < FDR, "*", "")
        if with_p:
            marked = marked + written(" ({:.1g})", p)
        panels[name] = cells(
            r,
            written("r = {:.2f}<br>p = {:.2g}<br>FDR = {:.2g}<br>n = {}", r, p, fdr, n),
            text=np.where(np.isnan(r), "", marked).tolist(),
            texttemplate="%{text}",
            hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
            meta={"link": "?module={y}&trait={x}", "x": traits, "y": colors},
        )
    chart = table_heatmap(
        "module-traits",
        "Correlation of modules with traits" + f": {sets[0]}" * (len(sets) == 1 < len(result.sets)),
        panels,
        colors,
        traits,
        color_axis("Correlation", -1, 1),
        lambda: result.traits[
            result.traits["set"].isin(sets) & result.traits["trait"].isin(traits)
        ],
    )
    return replace(chart, max_width=300 + 110 * len(traits) * len(sets)) if with_p else chart
