"""The choices that several figures and tables offer, and what each means if it is left out."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.model.ids import resolve
from cegn_dash.model.options import Names
from cegn_dash.model.study import Prepared
from cegn_dash.model.thresholds import SETS_SHOWN
from cegn_dash.results.result import Result

Module = Annotated[str | None, Field(description="A module's colour; by default, the largest.")]
SetName = Annotated[str | None, Field(description="The set to show.")]
Sets = Annotated[Names, Field(description=f"The sets to show; by default, the first {SETS_SHOWN}.")]
Trait = Annotated[str | None, Field(description="A trait; by default, the module's closest.")]
Category = Annotated[str | None, Field(description="A column of the gene annotation.")]


def one_of(wanted: str | None, names: Sequence[str], choice: str, what: str) -> str:
    """Return the name that was chosen, in any letter case, or else the first."""
    return names[0] if wanted is None else resolve(wanted, names, choice, what)


def some_of(wanted: Sequence[str], names: Sequence[str], choice: str, what: str) -> list[str]:
    """Return the names that were chosen, each once."""
    return list(dict.fromkeys(resolve(name, names, choice, what) for name in wanted))


def chosen_module(result: Result, wanted: str | None) -> str:
    """Return the chosen module, or else the largest."""
    if not result.colors:
        raise NothingToShow("There is no module", "Every gene is grey. Try another cut.")
    return one_of(wanted, result.colors, "module", "a module")


def chosen_sets(result: Result, wanted: Sequence[str]) -> list[str]:
    """Return the chosen sets, or else the first that fit a figure."""
    return (some_of(wanted, result.sets, "sets", "a set") or result.sets)[:SETS_SHOWN]


def chosen_trait(result: Result, wanted: str | None, module: str) -> str:
    """Return the chosen trait or contrast of sets, or else the one that a module follows best."""
    tests = result.comparisons
    if not tests.design.traits:
        raise NothingToShow("There is no trait to test", "Add a sample sheet.")
    return tests.closest_traits(module)[0] if wanted is None else tests.design.trait_named(wanted)


def tested_trait(result: Result, wanted: str | None, module: str | None) -> str:
    """Return the chosen trait, or else the one that a module, or any, follows most surely."""
    tests, names = result.comparisons, list(result.design.trait_values.columns)
    if wanted is not None:
        name = wanted if wanted in names else result.design.trait_named(wanted)
        return resolve(name, names, "trait", "a tested trait")
    p = np.nan_to_num(tests.associations[tests.overall].p, nan=2)
    own = p.min(axis=0) if module is None else p[result.colors.index(module)]
    return names[int(own.argmin())]


def chosen_category(result: Result, wanted: str | None) -> str:
    """Return the chosen column of the gene annotation, or else the first that holds categories."""
    if wanted is None and not result.enrichment.category_columns:
        raise NothingToShow("The genes have no categories", "No annotation column holds a few.")
    return wanted or result.enrichment.category_columns[0]


def prepared_of(data: Prepared | Result) -> Prepared:
    """Return the prepared values of a subject that need not have been run."""
    return data.prepared if isinstance(data, Result) else data


def sets_with_modules_first(result: Result) -> list[str]:
    """Return the sets, beginning with those that exclusive modules are in."""
    return list(dict.fromkeys([*result.parameters.present_among(result.sets), *result.sets]))
