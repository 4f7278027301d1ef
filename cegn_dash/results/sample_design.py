"""The design of a study: its subjects, covariates, traits and outcomes. It needs no modules."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

import numpy as np
import pandas as pd

from cegn_dash.cache import per_object
from cegn_dash.model.arrays import Flags, Floats, Ints
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import match_ids, resolve
from cegn_dash.model.keys import digest
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Design, Parameters
from cegn_dash.model.study import Prepared
from cegn_dash.prep.adjust import coded, is_covariate
from cegn_dash.prep.cells import as_levels
from cegn_dash.prep.missing import missing_values
from cegn_dash.prep.subjects import subject_column, subject_numbers
from cegn_dash.prep.survival import Outcome, outcomes, survival_columns
from cegn_dash.prep.traits import Column, classify, encode
from cegn_dash.stats.effects import Effects, effects

MOST_GROUPS = 60
_FEWEST_TESTED = 4


def design_of(prepared: Prepared, parameters: Parameters) -> "SampleDesign":
    """Return the design of prepared values, which a new cut leaves as it is."""
    options, types, removed = (
        parameters.design,
        parameters.traits.trait,
        parameters.preparation.remove,
    )
    known, key = _designs(prepared), digest([options, types, removed])
    design = known.get(key)
    if design is None:
        design = known[key] = SampleDesign(
            prepared.sheet,
            prepared.split_by,
            tuple(prepared.sets),
            prepared.network_order,
            options,
            types,
            removed,
        )
    return design


@per_object
def _designs(_prepared: Prepared) -> "dict[str, SampleDesign]":
    return {}


@dataclass(frozen=True, eq=False, repr=False)
class SampleDesign:
    """What is known of a study's samples, as every test uses it. Arrays follow the sheet's rows."""

    sheet: pd.DataFrame
    split_by: str | None
    sets: tuple[str, ...]
    network_order: tuple[str, ...]
    options: Design
    declared: Mapping[str, str]
    """The types that the user gave to columns."""
    removed: tuple[str, ...]

    def check(self) -> None:
        """Raise `InputError` if the design names what the sheet lacks."""
        _ = self.trait_values
        terms = self.covariates()
        for name in self.sets:
            if (count := (~np.isnan(terms[self.rows(name)]).any(axis=1)).sum()) < _FEWEST_TESTED:
                gappy = [column for column, own in self._covariates.items() if np.isnan(own).any()]
                raise InputError(
                    f"`adjust_for` leaves {counted(count, 'sample')} of '{name}' to test, as the "
                    f"others have no value of {listing(gappy)}. Fill it in, or leave it out."
                )

    def rows(self, *sets: str) -> Flags:
        """Return which samples are in some sets."""
        return self.sheet.index.get_level_values("set").isin(sets)

    def test(
        self, y: Floats, x: Floats, rows: Flags, covariates: Floats, sides: Flags | None = None
    ) -> Effects:
        """Test responses on the samples `rows`, given x, covariates and `sides` for all samples."""
        subjects = None if self.subjects is None else self.subjects[rows]
        return effects(
            y, x[rows], covariates[rows], subjects, None if sides is None else sides[rows]
        )

    @cached_property
    def subject_names(self) -> "pd.Series[str] | None":
        """The column that says who each sample is from, if there is one."""
        return subject_column(self.sheet, self.options.pair_by)

    @cached_property
    def subjects(self) -> Ints | None:
        """A number for each sample's subject, or None if no subject repeats."""
        if self.subject_names is None:
            return None
        numbers = subject_numbers(self.subject_names)
        return numbers if numbers.max() + 1 < len(numbers) else None

    @cached_property
    def repeats(self) -> tuple[Ints, ...] | None:
        """The `subjects` of each set, in the order in which the sets enter the consensus."""
        if self.subjects is None:
            return None
        return tuple(self.subjects[self.rows(name)] for name in self.network_order)

    @cached_property
    def sets_share_subjects(self) -> bool:
        """Whether any subject is in more than one set."""
        each = [np.unique(own) for own in self.repeats or ()]
        return bool(each) and len(np.unique(np.concatenate(each))) < sum(map(len, each))

    @property
    def covariate_names(self) -> list[str]:
        """The columns that tests are adjusted for."""
        return list(self._covariates)

    def covariates(self, tested: str | None = None, *, sets: bool = False) -> Floats:
        """Return samples × terms, NaN where unknown, with terms for the `sets` if asked.

        A `tested` trait or column is not adjusted for itself, unless its effect has been removed.
        """
        own = self.source(tested) if tested else None
        terms = [t for name, t in self._covariates.items() if name != own or name in self._removed]
        if sets:
            terms += [self.rows(name)[:, None] * 1.0 for name in self.sets[1:]]
        return np.hstack([np.empty((len(self.sheet), 0)), *terms])

    @cached_property
    def _removed(self) -> list[str]:
        return [str(self._column(name, "remove").name) for name in self.removed]

    @cached_property
    def _covariates(self) -> dict[str, Floats]:
        spelled = match_ids(self.declared, self.sheet.columns)
        types = {spelled.get(name): kind for name, kind in self.declared.items()}
        adjusted = [str(self._column(name, "adjust_for").name) for name in self.options.adjust_for]
        terms = {}
        for name in dict.fromkeys([*adjusted, *self._removed]):
            numeric = is_covariate(self.sheet[name], types.get(name))
            levels = as_levels(self.sheet[name])
            count, known = levels[levels != ""].nunique(), (levels != "").sum()
            if name not in self._removed and not 2 <= count <= (known if numeric else known / 2):
                raise InputError(
                    f"`adjust_for` names '{name}', which has {counted(count, 'value')} in "
                    f"{counted(known, 'sample')}. Name a number, or a column of a few groups."
                )
            terms[name] = coded(self.sheet[name], numeric=numeric)
            if name in self._removed and not self.split_by:  # Each matrix had a model of its own.
                terms[name] = np.hstack([terms[name] * self.rows(s)[:, None] for s in self.sets])
        return terms

    @cached_property
    def _survival(self) -> tuple[list[Outcome], list[Notice]]:
        return outcomes(self.sheet, self.options.survival)

    @property
    def outcomes(self) -> dict[str, Outcome]:
        """The censored outcomes, by name."""
        return {outcome.name: outcome for outcome in self._survival[0]}

    @cached_property
    def reserved(self) -> dict[str, str]:
        """The columns that are no traits unless they are declared, each with the reason."""
        named = {} if self.subject_names is None else {str(self.subject_names.name): "subjects"}
        return survival_columns(self.sheet, self._survival[0]) | named

    @cached_property
    def columns(self) -> list[Column]:
        """How each column of the sheet is tested."""
        return classify(self.sheet, self.declared, self.reserved)

    @cached_property
    def _encoded(self) -> tuple[pd.DataFrame, list[Notice]]:
        return encode(self.sheet, self.columns)

    @property
    def trait_values(self) -> pd.DataFrame:
        """The number that each sample has for each tested trait, indexed by set and sample."""
        return self._encoded[0]

    @cached_property
    def missing(self) -> pd.DataFrame:
        """For each column of the sheet, how many values are missing, and how they are marked."""
        return missing_values(self.sheet, self.columns)

    @cached_property
    def varies(self) -> pd.DataFrame:
        """Sets × traits: whether a trait has more than one value in a set."""
        return self.trait_values.groupby(level="set").nunique() > 1

    def level_names(self, trait: str) -> dict[float, str]:
        """Return the groups that a trait's numbers stand for, or none if it is a measurement."""
        column = next((c for c in self.columns if c.name == self.source(trait)), None)
        present = np.unique(self.trait_values[trait].dropna())
        if column is None or not column.levels:
            return {value: f"{value:g}" for value in present} if len(present) <= 2 else {}
        names = column.levels
        if column.type == "categorical" and len(names) > 2:
            names = "rest", trait.removeprefix(f"{column.name}: ").removesuffix(" vs rest")
        return {value: names[int(value)] for value in present}

    def source(self, trait: str) -> str:
        """Return the column that a trait or a contrast of sets comes from."""
        own = (name for name in self.sheet.columns if f"{trait}: ".startswith(f"{name}: "))
        return max(own, key=len, default=trait)

    @property
    def recognised(self) -> list[Notice]:
        """The notices on how traits and outcomes were read."""
        return [*self._encoded[1], *self._survival[1]]

    @property
    def removed_terms(self) -> dict[str, Floats]:
        """The terms of the columns whose effect was taken out of the values."""
        return {name: self._covariates[name] for name in self._removed}

    @cached_property
    def set_contrasts(self) -> dict[str, tuple[str, str]]:
        """The pairs of sets whose values can be compared directly, by name, baseline first."""
        return self._named(combinations(self.sets, 2))

    @cached_property
    def either_way(self) -> dict[str, tuple[str, str]]:
        """The `set_contrasts` and their reverses, which a user may ask for."""
        return self._named(permutations(self.sets, 2))

    def _named(self, pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, str]]:
        return {f"{self.split_by}: {b} vs {a}": (a, b) for a, b in pairs if self.split_by}

    @cached_property
    def traits(self) -> list[str]:
        """Everything that genes can be tested against: the contrasts of sets, and the traits."""
        varies = self.varies.any()
        return list(dict.fromkeys([*self.set_contrasts, *self.trait_values.columns[varies]]))

    def trait_named(self, name: str) -> str:
        """Find one of the `traits`. A column's name will do for its only contrast."""
        prefix = f"{name.casefold()}: "
        contrasts = [trait for trait in self.traits if trait.casefold().startswith(prefix)]
        if len(contrasts) == 1 and name not in self.traits:
            return contrasts[0]
        return resolve(
            name, [*dict.fromkeys([*self.traits, *self.either_way])], "gene_trait", "a tested trait"
        )

    def without_reserved(self, traits: Sequence[str]) -> list[str]:
        """Return the names that are not those of a column that serves the design."""
        ignored = [c.name for c in self.columns if c.name in self.reserved and c.reason]
        reserved = match_ids(traits, ignored)
        return [name for name in traits if name not in reserved]

    def groups(self, column: str) -> "pd.Series[str]":
        """Return each sample's group in a column of the sheet, "" where unknown."""
        cells = self._column(column, "group_by")
        if reason := _no_groups(cells, MOST_GROUPS):
            raise InputError(f"`group_by` {reason}.")
        return cells

    def group_columns(self, most: int) -> list[str]:
        """Return the columns that divide a set into groups, at most so many."""
        sheet = self.sheet
        return [name for name in sheet.columns if not _no_groups(as_levels(sheet[name]), most)]

    def _column(self, name: str, option: str) -> "pd.Series[str]":
        sheet = self.sheet
        return as_levels(
            sheet[resolve(name, sheet.columns, option, "a column of the sample sheet")]
        )


def _no_groups(cells: "pd.Series[str]", most: int) -> str:
    known = cells[cells != ""]
    if not 2 <= known.nunique() <= most:
        return f"needs 2 to {most} groups, and '{cells.name}' has {known.nunique():,}"
    if known.groupby(level="set").nunique().max() < 2:
        return f"compares groups within a set, and '{cells.name}' has one value in each set"
    return ""
