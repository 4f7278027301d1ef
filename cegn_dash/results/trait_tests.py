"""The tests of modules and genes against traits, groups and sets, under the study's design."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import distinct, resolve
from cegn_dash.model.study import CONSENSUS
from cegn_dash.model.thresholds import SETS_SHOWN
from cegn_dash.prep.cells import natural_key
from cegn_dash.results.gene_rankings import POOLED, GeneRankings
from cegn_dash.results.sample_design import SampleDesign
from cegn_dash.results.scores import Scores
from cegn_dash.results.survival import survival_table
from cegn_dash.stats.effects import Effects
from cegn_dash.stats.eigengene_networks import EigengeneNetworks, stacked
from cegn_dash.stats.p_values import false_discovery_rate
from cegn_dash.stats.traits import (
    Associations,
    combined_associations,
    consensus_associations,
    side_by_side,
)


@dataclass(frozen=True, eq=False, repr=False)
class TraitTests(GeneRankings):
    """The tests of modules and genes. A module's effects are in its standard deviations."""

    design: SampleDesign
    _latest: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    @cached_property
    def scores(self) -> Scores:
        """The scores that are tested."""
        return Scores(self.membership)

    @property
    def overall(self) -> str:
        """The name under which all sets speak together: "combined", or the only set."""
        sets = self.design.sets
        return distinct([*sets, "combined"])[-1] if len(sets) > 1 else sets[0]

    @cached_property
    def associations(self) -> dict[str, Associations]:
        """Modules × traits for each set and, given several, for the consensus and combined."""
        design = self.design
        if design.trait_values.empty or not self.membership.colors:
            return {}
        sets = {name: self._against_traits(name) for name in design.sets}
        found = {name: Associations.of(own) for name, own in sets.items()}
        if len(sets) > 1:
            signs = self.scores.signs
            found[CONSENSUS] = consensus_associations(list(found.values()))
            if design.sets_share_subjects:
                found[self.overall] = Associations.of(self._against_traits(*design.sets))
            else:
                found[self.overall] = combined_associations(
                    [
                        own._replace(effect=own.effect * signs[name][:, None])
                        for name, own in sets.items()
                    ]
                )
        return found

    def _against_traits(self, *sets: str) -> Effects:
        design, rows = self.design, self.design.rows(*sets)
        y = (self.scores.aligned if len(sets) > 1 else self.scores.within_sets)[:, rows]
        return side_by_side(
            [
                design.test(
                    y, x.to_numpy(), rows, design.covariates(str(trait), sets=len(sets) > 1)
                )
                for trait, x in design.trait_values.items()
            ]
        )

    @cached_property
    def trait_table(self) -> pd.DataFrame:
        """The `associations`, a row a set, module and trait."""
        levels = [
            list(self.associations),
            self.membership.colors,
            list(self.design.trait_values.columns),
        ]
        index = pd.MultiIndex.from_product(levels, names=["set", "color", "trait"])
        columns = {
            name: np.ravel([getattr(found, name) for found in self.associations.values()])
            for name in Associations._fields
        }
        return pd.DataFrame(columns, index).reset_index()

    @cached_property
    def differences(self) -> pd.DataFrame:
        """How much stronger each module's link to each trait is in one set than in an earlier one.

        The columns are set, baseline_set, color, trait, effect, low, high, p, fdr, n and test.
        """
        design, parts = self.design, []
        varies = design.varies
        pairs = list(combinations(design.sets, 2)) if self.membership.colors else []
        if len(design.sets) > SETS_SHOWN:  # Each set is then compared with the first alone.
            pairs = pairs[: len(design.sets) - 1]
        for baseline, name in pairs:
            rows, later, found = design.rows(baseline, name), design.rows(name), {}
            y = self.scores.across_sets[:, rows]
            for trait in varies.columns[varies.loc[[baseline, name]].all()]:
                x = design.trait_values[trait].to_numpy()
                # A covariate that acts otherwise in one set would pass for a change in the trait's.
                others = design.covariates(trait)
                terms = np.column_stack([others, others * later[:, None], later, x])
                found[trait] = design.test(y, later * (x - np.nanmean(x)), rows, terms, later)
            if found:
                parts.append({"set": name, "baseline_set": baseline, **self._rows("trait", found)})
        columns = "set baseline_set color trait effect low high p fdr n test"
        return stacked(parts, columns)[columns.split()]

    @cached_property
    def shifts(self) -> pd.DataFrame | None:
        """How far each module is shifted between sets, if they were split from one matrix."""
        if not self.design.set_contrasts or not self.membership.colors:
            return None
        design, tables = self.design, []
        for contrast, (baseline, name) in design.set_contrasts.items():
            found, paired = self._between(self.scores.pooled, contrast, design.rows(name))
            own = found.columns()
            table: dict[str, Any] = {"set": name, "baseline_set": baseline}
            table |= {"color": self.membership.colors}
            table |= {"difference": own.pop("effect"), "t": found.t, "p": found.p}
            table |= {"fdr": false_discovery_rate(found.p), "n": found.n, "paired": paired}
            tables.append(pd.DataFrame(table | own))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def survival(self) -> pd.DataFrame:
        """Each module's hazard ratio for each censored outcome, for one standard deviation.

        The columns are set, color, trait, hazard_ratio, low, high, p, fdr, n, events and
        proportional_p.
        """
        return survival_table(self.design, self.scores, self.overall)

    def across_groups(self, column: str) -> pd.DataFrame:
        """Test each eigengene in each group against the set's other samples (2007, Figure 2H).

        Args:
            column: The sample sheet's column of groups.

        Returns:
            The columns set, column, group, color, r, p, fdr, n, effect, low, high and test.

        Example:
            >>> table = result.comparisons.across_groups("sex")
        """
        design, parts = self.design, []
        cells = design.groups(column)
        groups = sorted(set(cells) - {""}, key=natural_key)
        terms = design.covariates(str(cells.name))
        for name in design.sets if self.membership.colors else ():
            rows = design.rows(name)
            y = self.scores.within_sets[:, rows]
            inside = {group: np.where(cells == "", np.nan, cells == group) for group in groups}
            found = {group: design.test(y, x, rows, terms) for group, x in inside.items()}
            parts.append({"set": name, "column": cells.name, **self._rows("group", found)})
        columns = "set column group color r p fdr n effect low high test"
        return stacked(parts, columns)[columns.split()]

    def significance(self, trait: str) -> pd.DataFrame:
        """Return each network gene's r with a trait and, if that has two values, its t.

        Args:
            trait: A tested trait, or the column that split one matrix into sets.

        Returns:
            The columns set, trait, gene, r, p, fdr, n, then difference, t, t_p, t_fdr, t_n, paired.

        Example:
            >>> table = result.comparisons.significance("responder")
        """
        trait = self.design.trait_named(trait)
        table = self._latest.get(trait)  # A screen draws several things from one trait's table.
        if table is None:
            table = self._significance(trait)
            self._latest.clear()
            self._latest[trait] = table
        return table.copy()

    def has_two_groups(self, trait: str) -> bool:
        """Tell whether genes get a t for one of the `traits`, in any set."""
        if trait in self.design.either_way:
            return True
        return bool((self.design.trait_values[trait].groupby(level="set").nunique() == 2).any())

    def _significance(self, trait: str) -> pd.DataFrame:
        design, prepared, tests = self.design, self.membership.prepared, {}
        if trait in design.either_way:
            values = np.hstack([frame.to_numpy() for frame in prepared.sets.values()])
            tests[POOLED] = *self._between(values, trait), True
        else:
            x, terms = design.trait_values[trait].to_numpy(), design.covariates(trait)
            for name, frame in prepared.sets.items():
                rows = design.rows(name)
                levels = np.unique(x[rows & ~np.isnan(x)])
                step = np.ptp(levels) if len(levels) == 2 else 1
                found = design.test(frame.to_numpy(), x / step, rows, terms)
                tests[name] = found, self._paired(x, rows), len(levels) == 2
        tables = []
        for name, (found, paired, two_groups) in tests.items():
            fdr = false_discovery_rate(found.p)
            table = {"set": name, "trait": trait, "gene": prepared.genes, "r": found.r}
            table |= {"p": found.p, "fdr": fdr, "n": found.n}
            if two_groups:
                table |= {
                    "difference": found.effect,
                    "t": found.t,
                    "t_p": found.p,
                    "t_fdr": fdr,
                    "t_n": found.n,
                }
            tables.append(
                pd.DataFrame(table | {"paired": paired and two_groups, "test": found.test})
            )
        return pd.concat(tables, ignore_index=True)

    @property
    def tests_run(self) -> set[str]:
        """The names of the tests that modules were put to, as the `test` columns have them."""
        tables = [self.trait_table, self.differences, self.shifts]
        names = {name for table in tables if table is not None for name in table["test"].unique()}
        return names - {""}

    def closest_traits(self, color: str) -> list[str]:
        """Return the contrasts between sets, then the traits by their p for one module."""
        p: dict[str, float] = {}
        if self.associations:
            own = self.associations[self.overall].p[self.membership.colors.index(color)]
            p = dict(zip(self.design.trait_values.columns, np.nan_to_num(own, nan=1), strict=True))
        return sorted(self.design.traits, key=lambda name: p.get(name, -1))

    @property
    def possible_nodes(self) -> list[str]:
        """The traits that can join an eigengene network, as they vary in every set."""
        varies = self.design.varies.all()
        return self.design.trait_values.columns[varies].tolist()

    def as_nodes(self, networks: EigengeneNetworks, traits: Sequence[str]) -> EigengeneNetworks:
        """Return the eigengene networks with some traits as further nodes."""
        if not traits:
            return networks
        tested = self.design.trait_values.columns
        names = list(
            dict.fromkeys(resolve(name, tested, "trait", "a tested trait") for name in traits)
        )
        if flat := [name for name in names if name not in self.possible_nodes]:
            raise InputError(f"{listing(flat)} cannot be a node, as it does not vary in every set.")
        nodes = {
            name: np.vstack([values, self.design.trait_values.loc[name][names].to_numpy().T])
            for name, values in networks.eigengenes.items()
        }
        colors = distinct([*networks.colors, *names])
        added = dict(zip(colors[len(networks.colors) :], names, strict=True))
        return replace(networks, colors=colors, eigengenes=nodes, samples={}, traits=added)

    def _between(
        self, values: Floats, contrast: str, sides: Flags | None = None
    ) -> tuple[Effects, bool]:
        """Test one set against another, and tell whether any subject is in both."""
        design = self.design
        baseline, name = design.either_way[contrast]
        rows, x = design.rows(baseline, name), design.rows(name) * 1.0
        found = design.test(values[:, rows], x, rows, design.covariates(contrast), sides)
        return found, self._paired(x, rows)

    def _paired(self, x: Floats, rows: Flags) -> bool:
        subjects = self.design.subjects
        return subjects is not None and bool(
            (pd.Series(x[rows]).groupby(subjects[rows]).nunique() > 1).any()
        )

    def _rows(self, key: str, found: dict[str, Effects]) -> dict[str, Any]:
        """Return the columns of a row for each module and each `key`, as one family of tests."""
        colors = self.membership.colors
        tested = Associations.of(side_by_side(list(found.values())))._asdict()
        named = {"color": np.repeat(colors, len(found)), key: list(found) * len(colors)}
        return named | {name: values.ravel() for name, values in tested.items()}
