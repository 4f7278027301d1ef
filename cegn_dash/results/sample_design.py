"""How a study's samples can be compared: traits, groups and pairs. It needs no modules."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import pandas as pd

from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import resolve
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Prepared
from cegn_dash.prep.cells import as_levels
from cegn_dash.stats.t_tests import FEWEST_PAIRS

MOST_GROUPS = 60


@dataclass(frozen=True, eq=False, repr=False)
class SampleDesign:
    """The traits, groups and subjects of a study's samples.

    A trait here is one that is tested or, where one matrix was split, a pair of its sets.
    """

    prepared: Prepared
    trait_values: pd.DataFrame
    pair_by: str | None

    @cached_property
    def subjects(self) -> "pd.Series[str] | None":
        """Who each sample is from, if a column pairs them."""
        if self.pair_by is None:
            return None
        cells = self._column(self.pair_by, "pair_by")
        if not can_pair(cells):
            raise InputError(
                f"`pair_by` needs at least {FEWEST_PAIRS} subjects with several samples each, and "
                f"'{cells.name}' has fewer. Name the column that says who a sample is from."
            )
        return cells

    @property
    def notices(self) -> list[Notice]:
        """Say which subjects' samples are averaged when the sets are compared."""
        if self.subjects is None or not self.set_contrasts:
            return []
        counts = self.subjects[self.subjects != ""].groupby(level="set").value_counts()
        repeated = counts[counts > 1].index.unique(-1)
        if repeated.empty:
            return []
        message = f"Paired t-tests average the several samples of {listing(repeated)} in one set."
        return [Notice("pairs-averaged", message)]

    @cached_property
    def set_contrasts(self) -> dict[str, tuple[str, str]]:
        """The pairs of sets whose values can be compared directly, by name."""
        column = self.prepared.split_by
        pairs = combinations(self.prepared.sets, 2) if column else ()
        return {f"{column}: {high} vs {low}": (low, high) for low, high in pairs}

    @cached_property
    def traits(self) -> list[str]:
        """Everything that genes can be tested against."""
        varies = (self.trait_values.groupby(level="set").nunique() > 1).any()
        return list(dict.fromkeys([*self.set_contrasts, *self.trait_values.columns[varies]]))

    def trait_named(self, name: str) -> str:
        """Find one of the `traits`. A column's name will do for its only contrast."""
        prefix = f"{name.casefold()}: "
        contrasts = [trait for trait in self.traits if trait.casefold().startswith(prefix)]
        if len(contrasts) == 1 and name not in self.traits:
            return contrasts[0]
        return resolve(name, self.traits, "gene_trait", "a tested trait")

    def groups(self, column: str) -> "pd.Series[str]":
        """Return each sample's group in a column of the sheet, "" where unknown."""
        cells = self._column(column, "group_by")
        if reason := _no_groups(cells, MOST_GROUPS):
            raise InputError(f"`group_by` {reason}.")
        return cells

    def group_columns(self, most: int) -> list[str]:
        """Return the columns that divide a set into groups, at most so many."""
        sheet = self.prepared.sheet
        return [name for name in sheet.columns if not _no_groups(as_levels(sheet[name]), most)]

    def _column(self, name: str, option: str) -> "pd.Series[str]":
        sheet = self.prepared.sheet
        return as_levels(
            sheet[resolve(name, sheet.columns, option, "a column of the sample sheet")]
        )


def of_set(cells: "pd.Series[str]", name: str) -> "pd.Series[str]":
    """Return one set's part of a column of the sheet."""
    return cells[cells.index.get_level_values("set") == name]


def can_pair(cells: "pd.Series[str]") -> bool:
    """Tell whether enough subjects have several samples for a paired test."""
    return bool((cells[cells != ""].value_counts() > 1).sum() >= FEWEST_PAIRS)


def _no_groups(cells: "pd.Series[str]", most: int) -> str:
    known = cells[cells != ""]
    if not 2 <= known.nunique() <= most:
        return f"needs 2 to {most} groups, and '{cells.name}' has {known.nunique():,}"
    if known.groupby(level="set").nunique().max() < 2:
        return f"compares groups within a set, and '{cells.name}' has one value in each set"
    return ""
