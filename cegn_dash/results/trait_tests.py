"""Genes and eigengenes against traits and groups of samples (Mason et al. 2009)."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import distinct, resolve
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.prep.cells import natural_key
from cegn_dash.results.sample_design import SampleDesign, of_set
from cegn_dash.stats.eigengene_networks import EigengeneNetworks, stacked
from cegn_dash.stats.membership import Membership
from cegn_dash.stats.shared_genes import hypergeometric_tails
from cegn_dash.stats.t_tests import t_test
from cegn_dash.stats.traits import Associations, associate, consensus_associations

POOLED = "all sets"
"""Stands for a set's name where a test compares sets with each other."""
_T_COLUMNS = {"p": "t_p", "fdr": "t_fdr", "n": "t_n"}


class Ranking(NamedTuple):
    """What genes are ranked by, "kME" or "t", and in which set."""

    measure: str
    set: str

    def __str__(self) -> str:
        return f"{self.measure} in {self.set}"


class _Samples(NamedTuple):
    expression: Floats
    trait: Floats
    subjects: "pd.Series[str] | None"


@dataclass(frozen=True, eq=False, repr=False)
class TraitTests(SampleDesign):
    """The tests of genes and eigengenes against the traits and groups of a study's design."""

    membership: Membership
    top_list: int
    _latest: dict[str, pd.DataFrame] = field(default_factory=dict, init=False)

    @cached_property
    def associations(self) -> dict[str, Associations]:
        """Modules × traits matrices for each set and, given several, for the consensus."""
        if self.trait_values.empty or not self.membership.colors:
            return {}
        found = {
            name: associate(e.values, self.trait_values.loc[name].to_numpy().T)
            for name, e in self.membership.components.items()
        }
        if len(found) > 1:
            found[CONSENSUS] = consensus_associations(list(found.values()))
        return found

    @cached_property
    def trait_table(self) -> pd.DataFrame:
        """The `associations`, a row a set, module and trait."""
        levels = [list(self.associations), self.membership.colors, list(self.trait_values.columns)]
        index = pd.MultiIndex.from_product(levels, names=["set", "color", "trait"])
        columns = {
            name: np.ravel([getattr(found, name) for found in self.associations.values()])
            for name in Associations._fields
        }
        return pd.DataFrame(columns, index).reset_index()

    def closest_traits(self, color: str) -> list[str]:
        """Return the contrasts between sets, then the traits by their p for one module."""
        p: dict[str, float] = {}
        if self.associations:
            *_, combined = self.associations.values()
            own = np.nan_to_num(combined.p[self.membership.colors.index(color)], nan=1)
            p = dict(zip(self.trait_values.columns, own, strict=True))
        return sorted(self.traits, key=lambda name: p.get(name, -1))

    def closest_module(self, significance: pd.DataFrame) -> str:
        """Return the module whose genes follow the trait of a `significance` most closely."""
        r = significance["r"].abs().to_numpy().reshape(-1, len(self.prepared.genes))
        closeness = {
            c: pd.Series(r[:, at].ravel()).mean() for c, at in self.membership.genes.items()
        }
        return str(pd.Series(closeness).fillna(0).idxmax())

    @property
    def possible_nodes(self) -> list[str]:
        """The traits that can join an eigengene network, as they vary in every set."""
        varies = (self.trait_values.groupby(level="set").nunique() > 1).all()
        return self.trait_values.columns[varies].tolist()

    def as_nodes(self, networks: EigengeneNetworks, traits: Sequence[str]) -> EigengeneNetworks:
        """Return the eigengene networks with some traits as further nodes."""
        if not traits:
            return networks
        tested = self.trait_values.columns
        names = list(
            dict.fromkeys(resolve(name, tested, "trait", "a tested trait") for name in traits)
        )
        if flat := [name for name in names if name not in self.possible_nodes]:
            raise InputError(f"{listing(flat)} cannot be a node, as it does not vary in every set.")
        nodes = {
            name: np.vstack([values, self.trait_values.loc[name][names].to_numpy().T])
            for name, values in networks.eigengenes.items()
        }
        return replace(networks, colors=distinct([*networks.colors, *names]), eigengenes=nodes)

    def significance(self, trait: str) -> pd.DataFrame:
        """Return each network gene's r with a trait and, if that has two values, its t.

        Args:
            trait: A tested trait, or the column that split one matrix into sets.

        Returns:
            The columns set, trait, gene, r, p, fdr, n, then difference, t, t_p, t_fdr, t_n, paired.

        Example:
            >>> table = result.comparisons.significance("responder")
        """
        trait = self.trait_named(trait)
        table = self._latest.get(trait)  # A screen draws several things from one trait's table.
        if table is None:
            table = self._significance(trait)
            self._latest.clear()
            self._latest[trait] = table
        return table.copy()

    def has_two_groups(self, trait: str) -> bool:
        """Tell whether genes get a t for one of the `traits`, in any set."""
        if trait in self.set_contrasts:
            return True
        return bool((self.trait_values[trait].groupby(level="set").nunique() == 2).any())

    def _significance(self, trait: str) -> pd.DataFrame:
        tables = []
        for name, (values, y, subjects) in self._samples(trait).items():
            found = associate(values, y[None])._asdict()
            table = pd.DataFrame({"set": name, "trait": trait, "gene": self.prepared.genes})
            table = table.assign(**{key: column[:, 0] for key, column in found.items()})
            levels = np.unique(y[~np.isnan(y)])
            if len(levels) == 2:
                tested = t_test(values, y == levels[0], y == levels[1], subjects)
                tables.append(table.join(tested.rename(columns=_T_COLUMNS)))
            else:
                tables.append(table.assign(paired=False))
        return pd.concat(tables, ignore_index=True)

    def rankings(self, significance: pd.DataFrame, color: str) -> dict[Ranking, Ints]:
        """Return each set's top genes by kME, and by t in the direction that the module moves."""
        membership = self.membership
        lists = {
            Ranking("kME", name): membership.top(name, color, self.top_list)
            for name in self.prepared.sets
        }
        inside = membership.labels == membership.colors.index(color) + 1
        for name, rows in significance.groupby("set", sort=False):
            if "t" not in rows or rows["t"].isna().all():
                continue
            t = rows["t"].to_numpy(float)
            kme = self.kme_beside(str(name), color)
            direction = 1 if np.nansum(t[inside] * kme[inside]) >= 0 else -1
            order = np.argsort(-direction * t, kind="stable")
            lists[Ranking("t", str(name))] = order[: self.top_list]
        return lists

    def kme_beside(self, name: str, color: str) -> Floats:
        """Return the kME that goes with a set of `significance`: the consensus for pooled sets."""
        return self.membership.own(name if name in self.prepared.sets else None, color)

    def found_by_one(self, significance: pd.DataFrame, color: str) -> dict[str, Ints]:
        """Return the top genes that kME finds and t does not, and the reverse, in each set."""
        lists, only = self.rankings(significance, color), {}
        for name in self.prepared.sets:
            by_kme = lists[Ranking("kME", name)]
            by_t = lists.get(Ranking("t", name), lists.get(Ranking("t", POOLED)))
            if by_t is not None:
                only[f"only kME in {name}"] = np.setdiff1d(by_kme, by_t)
                only[f"only t in {name}"] = np.setdiff1d(by_t, by_kme)
        return only

    def ranking_overlap(self, significance: pd.DataFrame, color: str) -> pd.DataFrame:
        """Count the top genes that rankings share, within a set and between sets.

        Columns: trait, color, first, second, top, overlap, expected, p.
        """
        lists = self.rankings(significance, color)
        pairs = [
            (first, second)
            for first, second in combinations(lists, 2)
            if first.measure == second.measure or second.set in (first.set, POOLED)
        ]
        overlap = np.array([len(np.intersect1d(lists[a], lists[b])) for a, b in pairs], int)
        total = len(self.prepared.genes)
        top = np.full(len(pairs), min(self.top_list, total))
        return pd.DataFrame(
            {
                "trait": significance["trait"].iloc[0],
                "color": color,
                "first": [str(first) for first, _ in pairs],
                "second": [str(second) for _, second in pairs],
                "top": top,
                "overlap": overlap,
                "expected": top**2 / total,
                "p": hypergeometric_tails(overlap, top, top, total)[0],
            }
        )

    def across_groups(self, column: str) -> pd.DataFrame:
        """Test each eigengene in each group against the set's other samples (2007, Figure 2H).

        Args:
            column: The sample sheet's column of groups.

        Returns:
            The columns set, column, group, color, r, p, fdr, n. The p of a correlation with a
            group's indicator is that of Student's t-test.

        Example:
            >>> table = result.comparisons.across_groups("sex")
        """
        cells, colors = self.groups(column), self.membership.colors
        groups = sorted(set(cells) - {""}, key=natural_key)
        labels = {"group": groups * len(colors), "color": np.repeat(colors, len(groups))}
        parts = []
        for name, found in self.membership.components.items():
            own = of_set(cells, name).to_numpy(object)
            indicators = np.array([own == group for group in groups], float)
            indicators[:, own == ""] = np.nan
            tested = associate(found.values, indicators)._asdict()
            flat = {key: values.ravel() for key, values in tested.items()}
            parts.append({"set": name, "column": cells.name, **labels, **flat})
        return stacked(parts, "set column group color r p fdr n")

    @cached_property
    def pooled_eigengenes(self) -> pd.DataFrame:
        """Each module's eigengene over the samples of all sets at once, in standard deviations."""
        samples = self.prepared.sheet.index
        modules = self.membership.genes.items()
        scores = {color: eigengene(self._pooled[genes])[0] for color, genes in modules}
        scaled: pd.DataFrame = pd.DataFrame(scores, samples) * np.sqrt(len(samples) - 1)
        return scaled

    @cached_property
    def shifts(self) -> pd.DataFrame | None:
        """How far each module is shifted between sets, if they were split from one matrix."""
        colors = self.membership.colors
        if not self.set_contrasts or not colors:
            return None
        sets = self.prepared.sheet.index.get_level_values("set")
        scores, tables = self.pooled_eigengenes.to_numpy().T, []
        for low, high in self.set_contrasts.values():
            labels = pd.DataFrame({"set": high, "baseline_set": low, "color": colors})
            tables.append(labels.join(t_test(scores, sets == low, sets == high, self.subjects)))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def _pooled(self) -> Floats:
        return np.hstack([frame.to_numpy() for frame in self.prepared.sets.values()])

    def _samples(self, trait: str) -> dict[str, _Samples]:
        if trait in self.set_contrasts:
            low, high = self.set_contrasts[trait]
            sets = self.prepared.sheet.index.get_level_values("set")
            y = np.select([sets == low, sets == high], [0.0, 1.0], np.nan)
            return {POOLED: _Samples(self._pooled, y, self.subjects)}
        return {
            name: _Samples(
                frame.to_numpy(),
                self.trait_values[trait].loc[name].to_numpy(),
                None if self.subjects is None else of_set(self.subjects, name),
            )
            for name, frame in self.prepared.sets.items()
        }
