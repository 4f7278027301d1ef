"""The tables of modules and genes against traits and groups of samples."""

from collections.abc import Sequence
from typing import Annotated

import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import chosen_module
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.tables import for_each, table
from cegn_dash.results.result import Result

Asked = Annotated[str | None, Field(description="A trait; by default, those of gene_trait.")]


@table(100)
def traits(result: Result) -> pd.DataFrame:
    """Return each module's link to each trait in each set."""
    return result.traits


@table(report=(70, "The closest modules and traits"))
def closest_traits(result: Result) -> pd.DataFrame:
    """Return the tested pairs of a module and a trait, surest first."""
    return surest_first(result.traits)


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
    return [trait] if trait else result.parameters.statistics.gene_trait
