"""Modules against traits, as R's `labeledHeatmap`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated
from urllib.parse import quote

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import (
    Module,
    Trait,
    chosen_module,
    some_of,
    tested_trait,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, Variant, each, figure
from cegn_dash.charts.boxes import boxes_by_panel
from cegn_dash.charts.chart import Chart, plain
from cegn_dash.charts.forest import forest
from cegn_dash.charts.heatmap import cells, table_heatmap, written
from cegn_dash.charts.module_labels import module_axis_title, room_for_names
from cegn_dash.charts.scatter import scatter_by_set
from cegn_dash.charts.theme import color_axis
from cegn_dash.figures.legends import allowances, driven, effect_text, per_unit
from cegn_dash.model.options import Names
from cegn_dash.model.study import CONSENSUS
from cegn_dash.model.thresholds import FDR, SETS_SHOWN
from cegn_dash.results.result import Result
from cegn_dash.tables.traits import surest_first

_MOST_CELLS_WITH_P = 9
"""So many cells in a row leave room for p beside r, as the paper prints it."""


Panels = Annotated[Names, Field(description='Sets, "consensus" or "combined"; by default, all.')]
Traits = Annotated[
    Names, Field(description="The traits to show; by default, all that can be tested.")
]


def _each_panel(result: Result) -> list[Variant]:
    panels = dict.fromkeys([*result.sets[:SETS_SHOWN], CONSENSUS, result.comparisons.overall])
    names = [name for name in panels if name in result.comparisons.associations]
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
    names, columns = list(result.comparisons.associations), list(result.design.trait_values.columns)
    shown = some_of(sets, names, "sets", "a set") or names
    chart = _heatmap(result, shown, some_of(traits, columns, "traits", "a tested trait"))
    return chart.with_legend(
        f"* marks an FDR under {FDR} among all modules and traits of that panel.",
        "With few traits, p is in brackets.",
        "The consensus shows the weakest correlation where all sets agree in sign, and is blank "
        "elsewhere." * (CONSENSUS in shown),
        "Combined is what all sets say together." * (shown[-1] not in [*result.sets, CONSENSUS]),
        allowances(result),
    )


def _surest_link(result: Result) -> list[Variant]:
    best = surest_first(result.traits).head(1)
    return [Variant({"module": row.color, "trait": row.trait}) for row in best.itertuples()]


@figure(Section.TRAITS, 16, _surest_link, example='result, module="turquoise", trait="weight"')
def module_trait(result: Result, *, module: Module = None, trait: Trait = None) -> Chart:
    """Draw a module's eigengene against a trait in each set: as points, or as boxes by group."""
    _check_tested(result)
    color, design, scores = chosen_module(result, module), result.design, result.comparisons.scores
    name = tested_trait(result, trait, color)
    x, y = design.trait_values[name], scores.table(scores.within_sets)[color]
    rows = result.traits[(result.traits["color"] == color) & (result.traits["trait"] == name)]
    tests = {row["set"]: effect_text(row) for _, row in rows.iterrows()}
    title, quantity = "Each sample's eigengene and trait", "eigengene (SD)"
    up = module_axis_title(color, result.names, quantity)
    if levels := design.level_names(name):
        table = pd.DataFrame({"group": x.map(levels), "value": y}).dropna().reset_index()
        panels = {own: table[table["set"] == own].drop(columns="set") for own in result.sets}
        across = plain(name.rpartition(": ")[0] or name)
        chart = boxes_by_panel(
            "module-trait", title, panels, [*levels.values()], (across, up), tests
        )
    else:
        column = f"{color} {quantity}"
        table = pd.concat([x, y.rename(column)], axis=1)
        points = {own: pd.DataFrame(table.loc[own]) for own in result.sets}
        tests = {
            row["set"]: f"r = {row['r']:z.2f}; {effect_text(row)}" for _, row in rows.iterrows()
        }
        chart = scatter_by_set("module-trait", title, points, tests, titles={column: up})
    return chart.with_legend(
        f"The effect is {per_unit(result, name)}, with its 95% interval.",
        allowances(result),
        driven(result, color),
    )


@figure(Section.TRAITS, 15, example='result, trait="weight"')
def trait_effects(result: Result, *, trait: Trait = None) -> Chart:
    """Draw a forest plot of one trait's effect on each module, in each set and combined."""
    _check_tested(result)
    name, table = tested_trait(result, trait, None), result.traits
    sets = [*result.sets[:SETS_SHOWN], result.comparisons.overall]
    table = table[(table["trait"] == name) & table["set"].isin(sets)]
    measure = f"Effect of {plain(name)} on the eigengene (SD)"
    link = f"?module={{i}}&trait={quote(name, safe='')}"
    chart = forest(
        "trait-effects",
        f"Effect of {name}",
        table,
        result.networks.ordered_colors,
        result.names,
        measure,
        link,
    )
    return chart.with_legend(
        f"The effect is {per_unit(result, name)}.", chart.legend, allowances(result)
    )


def _check_tested(result: Result) -> None:
    chosen_module(result, None)
    if not result.comparisons.associations:
        raise NothingToShow("No trait is tested", "Add a sample sheet, or set `trait`.")


def _heatmap(result: Result, sets: Sequence[str], only: Sequence[str]) -> Chart:
    order = result.networks.order
    chosen = {name: result.comparisons.associations[name] for name in sets}
    tested = np.flatnonzero(np.any([~np.isnan(a.r).all(axis=0) for a in chosen.values()], axis=0))
    tested = tested if len(tested) else np.arange(result.design.trait_values.shape[1])
    tested = result.design.trait_values.columns.get_indexer(pd.Index(only)) if only else tested
    traits, colors = (
        list(result.design.trait_values.columns[tested]),
        result.networks.ordered_colors,
    )
    with_p = len(traits) * len(sets) <= _MOST_CELLS_WITH_P
    panels = {}
    for name, found in chosen.items():
        r, p, fdr, n = (values[np.ix_(order, tested)] for values in found[:4])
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
        row_names=result.names,
    )
    if not with_p:
        return chart
    left, across = room_for_names(colors, result.names), len(traits) * len(sets)
    least = max(chart.min_width, 200 + left + 75 * across)
    return replace(chart, min_width=least, max_width=300 + left + 110 * across)
