"""How modules, and their links to traits, change between sets."""

from typing import Annotated

import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import Module, chosen_module, tested_trait
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, Variant, figure
from cegn_dash.charts.boxes import boxes_by_panel
from cegn_dash.charts.chart import Chart, plain
from cegn_dash.charts.module_labels import module_axis_title
from cegn_dash.figures.groups import MARKS, signed_p
from cegn_dash.figures.legends import allowances, driven, effect_text, per_unit
from cegn_dash.model.thresholds import SETS_SHOWN
from cegn_dash.results.result import Result
from cegn_dash.tables import traits

By = Annotated[str | None, Field(description="A trait of groups, to give each its own panel.")]


@figure(Section.TRAITS, 20, example="trial")
def module_shift(result: Result) -> Chart:
    """Draw how far each module is shifted between sets that were split from one matrix."""
    shifts = traits.module_shift(result)
    table = shifts.assign(group=shifts["set"] + " vs " + shifts["baseline_set"], set="")
    title = "Shift of each module between the sets"
    chart = signed_p("module-shift", title, result, table, table["t"], "?module={y}&trait=")
    return chart.with_legend(
        "The first set of each pair is tested against the second, on the pooled scores.",
        MARKS,
        allowances(result),
    )


@figure(Section.TRAITS, 22)
def trait_differences(result: Result) -> Chart:
    """Draw how each module's link to each trait differs between the sets."""
    found = traits.trait_differences(result)
    table = found.assign(group=found["trait"], set=found["set"] + " vs " + found["baseline_set"])
    shown = table["set"].unique()[:SETS_SHOWN]
    table = table[table["set"].isin(shown)]
    title = "Difference in each link between the sets"
    link = "?module={y}&trait={x}"
    chart = signed_p("trait-differences", title, result, table, table["effect"], link)
    return chart.with_legend(
        "A trait's effect in the first set of each pair is tested against that in the second.",
        MARKS,
        allowances(result),
    )


def _surest_change(result: Result) -> list[Variant]:
    """Return the surest shift, and the surest difference in a trait of groups."""
    tests = result.comparisons
    if tests.shifts is None:
        return []
    groups = [
        name for name in tests.differences["trait"].unique() if result.design.level_names(name)
    ]
    found = tests.differences[tests.differences["trait"].isin(groups)]
    return [
        Variant({"module": row["color"], "trait": row.get("trait")}, suffix)
        for suffix, table in (("", tests.shifts), ("-by-trait", found))
        for _, row in traits.surest_first(table).head(1).iterrows()
    ]


@figure(Section.TRAITS, 23, _surest_change, example='trial, module="turquoise", trait="responder"')
def module_change(result: Result, *, module: Module = None, trait: By = None) -> Chart:
    """Draw a module's pooled scores across the sets, with a line for each subject."""
    color, design, shifts = (
        chosen_module(result, module),
        result.design,
        traits.module_shift(result),
    )
    scores = result.comparisons.scores
    table = scores.table(scores.pooled)[color].rename("value").reset_index()
    table = table.rename(columns={"set": "group"})
    if design.sets_share_subjects and design.subject_names is not None:
        table["subject"] = design.subject_names.to_numpy()
    if trait is None:
        panels, tested = {"All samples": table}, shifts[shifts["color"] == color]
        what, effect = "The shift of", "difference"
    else:
        name = tested_trait(result, trait, color)
        if not (levels := design.level_names(name)):
            raise NothingToShow(f"'{name}' has no groups", "Choose a trait of a few levels.")
        values, column = design.trait_values[name].to_numpy(), name.rpartition(": ")[0] or name
        panels = {f"{column}: {level}": table[values == value] for value, level in levels.items()}
        found = result.comparisons.differences
        tested = found[(found["color"] == color) & (found["trait"] == name)]
        what, effect = f"The effect is {per_unit(result, name)}. Its difference for", "effect"
    titles = plain(design.split_by), module_axis_title(color, result.names, "score (SD)")
    title = f"Change of {result.title(color)} between the sets"
    chart = boxes_by_panel("module-change", title, panels, result.sets, titles, {})
    return chart.with_legend(
        "Lines join a subject's samples." * ("subject" in table),
        _contrasts(what, tested, effect),
        allowances(result),
        driven(result, color),
    )


def _contrasts(what: str, tested: pd.DataFrame, effect: str) -> str:
    each = [
        f"{row['set']} less {row['baseline_set']} is {effect_text(row, effect)}"
        for _, row in tested.head(SETS_SHOWN).iterrows()
    ]
    return f"{what} {'; '.join(each)}." if each else ""
