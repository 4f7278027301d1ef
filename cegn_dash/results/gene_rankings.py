"""The top genes by kME and by t, and what the two rankings share (Mason et al. 2009)."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.stats.membership import Membership
from cegn_dash.stats.shared_genes import hypergeometric_tails

POOLED = "all sets"
"""Stands for a set's name where a test compares sets with each other."""


class Ranking(NamedTuple):
    """What genes are ranked by, "kME" or "t", and in which set."""

    measure: str
    set: str

    def __str__(self) -> str:
        return f"{self.measure} in {self.set}"


@dataclass(frozen=True, eq=False, repr=False)
class GeneRankings:
    """Rankings of genes, given a table of their `significance` for one trait."""

    membership: Membership
    top_list: int

    def rankings(self, significance: pd.DataFrame, color: str) -> dict[Ranking, Ints]:
        """Return each set's top genes by kME, and by t in the direction that the module moves.

        In an unsigned network a module's genes move both ways, so both rankings go by size.
        """
        membership = self.membership
        lists = {
            Ranking("kME", name): membership.top(name, color, self.top_list)
            for name in self.membership.prepared.sets
        }
        inside = membership.labels == membership.colors.index(color) + 1
        for name, rows in significance.groupby("set", sort=False):
            if "t" not in rows or rows["t"].isna().all():
                continue
            t = rows["t"].to_numpy(float)
            kme = self.kme_beside(str(name), color)
            direction = 1 if np.nansum(t[inside] * kme[inside]) >= 0 else -1
            order = membership.strongest_first(direction * t)
            lists[Ranking("t", str(name))] = order[: self.top_list]
        return lists

    def kme_beside(self, name: str, color: str) -> Floats:
        """Return the kME that goes with a set of `significance`: the consensus for pooled sets."""
        return self.membership.own(name if name in self.membership.prepared.sets else None, color)

    def found_by_one(self, significance: pd.DataFrame, color: str) -> dict[str, Ints]:
        """Return the top genes that kME finds and t does not, and the reverse, in each set."""
        lists, only = self.rankings(significance, color), {}
        for name in self.membership.prepared.sets:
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
        total = len(self.membership.prepared.genes)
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

    def closest_module(self, significance: pd.DataFrame) -> str:
        """Return the module whose genes follow the trait of a `significance` most closely."""
        r = significance["r"].abs().to_numpy().reshape(-1, len(self.membership.prepared.genes))
        closeness = {
            c: pd.Series(r[:, at].ravel()).mean() for c, at in self.membership.genes.items()
        }
        return str(pd.Series(closeness).fillna(0).idxmax())
