"""The tables of modules and genes against traits and groups of samples."""

from collections.abc import Sequence
from typing import Annotated

import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import chosen_module
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.tables import for_each, table
from cegn_dash.model.study import CONSENSUS
from cegn_dash.results.result import Result

Asked = Annotated[str | None, Field(description="A trait; by default, those of gene_trait.")]

_SHIFT = "set baseline_set color difference low high p fdr n test".split()


@table(100)
def traits(result: Result) -> pd.DataFrame:
    """Return each module's link to each trait in each set."""
    return result.traits


@table(report=(70, "The closest modules and traits"))
def closest_traits(result: Result) -> pd.DataFrame:
    """Return the tested pairs of a module and a trait, surest first."""
    table = result.traits
    if result.comparisons.associations and len(result.sets) > 1:
        table = table[table["set"] != CONSENSUS]
    return surest_first(table).drop(columns=["i2"]).dropna(axis=1, how="all")


@table(102)
def missing_values(result: Result) -> pd.DataFrame:
    """Return how many values of each trait were read as missing, and from which marks."""
    if result.design.missing.empty:
        raise NothingToShow("There are no traits", "Add a sample sheet.")
    return result.design.missing


@table(report=(68, "Traits with missing values"), whole=True)
def incomplete_traits(result: Result) -> pd.DataFrame:
    """Return the rows of `missing_values` for the traits that lack a value."""
    every = missing_values(result)
    return every[every["missing"] > 0]


@table(105)
def trait_differences(result: Result) -> pd.DataFrame:
    """Return how much stronger each module's link to each trait is in one set than in another."""
    if result.comparisons.differences.empty:
        raise NothingToShow(
            "No link can be compared", "That needs a module, and a trait that varies in two sets."
        )
    return result.comparisons.differences


@table(report=(74, "The links that differ most: the effect in the set less that in the baseline"))
def largest_differences(result: Result) -> pd.DataFrame:
    """Return the differences in a link between sets, surest first."""
    return surest_first(trait_differences(result))


@table(107)
def survival(result: Result) -> pd.DataFrame:
    """Return each module's hazard ratio, for one standard deviation, for each censored outcome."""
    if result.comparisons.survival.empty:
        raise NothingToShow(
            "No survival is tested", "That needs a module, and a time and an event in `survival`."
        )
    return result.comparisons.survival


@table(report=(76, "Survival: hazard ratios for one standard deviation"))
def surest_hazards(result: Result) -> pd.DataFrame:
    """Return the hazard ratios, surest first."""
    return surest_first(survival(result))


@table(report=(72, "Shifts: the set less its baseline, in standard deviations"))
def largest_shifts(result: Result) -> pd.DataFrame:
    """Return the shifts between sets, surest first."""
    return surest_first(module_shift(result))[_SHIFT]


@table(160)
def module_shift(result: Result) -> pd.DataFrame:
    """Return how far each module is shifted between sets of one matrix."""
    if result.comparisons.shifts is None:
        raise NothingToShow(
            "No shift can be tested", "That needs a module, and sets from `split_by`."
        )
    return result.comparisons.shifts


@table(170, short=True)
def gene_significance(result: Result, *, trait: Asked = None) -> pd.DataFrame:
    """Return each gene's link to a trait."""
    return for_each(result.comparisons.significance, asked_traits(result, trait), "gene_trait")


@table(180)
def ranking_overlap(
    result: Result, *, trait: Asked = None, module: str | None = None
) -> pd.DataFrame:
    """Return the top genes that the rankings by kME and by t share, for one module or all."""
    tests, color = result.comparisons, chosen_module(result, module)

    def of_trait(name: str) -> pd.DataFrame:
        significance = tests.significance(name)
        colors = [color] if module else result.colors
        return pd.concat(tests.ranking_overlap(significance, own) for own in colors)

    return for_each(of_trait, asked_traits(result, trait), "gene_trait")


@table(190)
def eigengene_groups(result: Result, *, column: str | None = None) -> pd.DataFrame:
    """Return each eigengene in each group of samples against the others."""
    columns = [column] if column else result.parameters.statistics.group_by
    return for_each(result.comparisons.across_groups, columns, "group_by")


def surest_first(tests: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that have a p, smallest first."""
    return tests.dropna(subset="p").sort_values("p", kind="stable")


def asked_traits(result: Result, trait: str | None) -> Sequence[str]:
    """Return the chosen trait, or else those that the analysis's options name."""
    return [trait] if trait else result.gene_traits
