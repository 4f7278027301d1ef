"""How closely genes belong to modules: kME and kIM (Mason et al. 2009).

R's `signedKME`, `consensusKME` and `intramodularConnectivity`.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy.special import ndtr

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.model.parameters import Network, Parameters
from cegn_dash.model.study import CONSENSUS, Prepared
from cegn_dash.modules.eigengenes import Eigengenes
from cegn_dash.modules.labels import members
from cegn_dash.network.adjacency import connectivity
from cegn_dash.network.consensus import across_sets
from cegn_dash.network.correlation import correlation
from cegn_dash.parallel import in_order
from cegn_dash.stats.eigengene_networks import stacked
from cegn_dash.stats.p_values import correlation_p, fisher

Signed = TypeVar("Signed", Floats, "pd.Series[float]")


def consensus_kme(sets: list[Floats], quantile: float) -> Floats:
    """Take the quantile from the side nearer zero, and 0 if its sign opposes the median's."""
    median = across_sets(sets, 0.5)
    chosen = np.where(median > 0, across_sets(sets, quantile), across_sets(sets, 1 - quantile))
    return np.where(chosen * median < 0, 0, chosen)


def meta_z(sets: list[Floats], counts: list[Ints]) -> Floats:
    """Combine Z = atanh(r) √(n − 2) across sets with weights √n, by Stouffer's rule."""
    weighted = sum(
        fisher(r) * np.sqrt(np.maximum(n - 2, 0) * n) for r, n in zip(sets, counts, strict=True)
    )
    z: Floats = weighted / np.sqrt(np.maximum(sum(counts), 1))
    return z


@dataclass(frozen=True, eq=False, repr=False)
class Membership:
    """How closely each gene belongs to each module. Grey is no module, and has no column or hub."""

    prepared: Prepared
    labels: Ints
    colors: list[str]
    components: dict[str, Eigengenes]
    parameters: Parameters
    networks: dict[str, Network]
    """Each set's network, with its power."""

    @cached_property
    def genes(self) -> dict[str, Ints]:
        """The positions of each module's genes, by its colour."""
        return dict(zip(self.colors, members(self.labels).values(), strict=True))

    def kme_of(self, expression: Floats, eigengenes: Floats) -> Floats:
        """Correlate genes with eigengenes by the network's own measure."""
        return correlation(expression, eigengenes, self.parameters.network.correlation)

    @cached_property
    def _in_network(self) -> dict[str, Floats]:
        return {
            s: self.kme_of(f.to_numpy(), self.components[s].values)
            for s, f in self.prepared.sets.items()
        }

    def own(self, name: str | None, color: str) -> Floats:
        """Return all network genes' kME for a module, in one set or, for None, the consensus."""
        columns = {key: kme[:, self.colors.index(color)] for key, kme in self._in_network.items()}
        return columns[name] if name else self._combined(columns)

    def top(self, name: str | None, color: str, count: int | None = None) -> Ints:
        """Return the positions of the genes with the strongest such kME, members or not."""
        return self.strongest_first(self.own(name, color))[:count]

    def _defining(self, sets: dict[str, Array]) -> list[Array]:
        """Return the values of the sets that define a module: if exclusive, those that have it."""
        return [sets[name] for name in self.parameters.present_among(sets)]

    def _combined(self, sets: dict[str, Floats]) -> Floats:
        return consensus_kme(self._defining(sets), self.parameters.consensus.consensus_quantile)

    def measured(self, name: str) -> tuple[pd.DataFrame, "pd.Series[int]"]:
        """Return the kME of all of a set's genes (genes × colours), and their sample counts."""
        frames = [self.prepared.sets[name], self.prepared.others[name]]
        counts = pd.concat([frame.count(axis=1) for frame in frames])
        others = self.kme_of(self.prepared.others[name].to_numpy(), self.components[name].values)
        kme = np.vstack([self._in_network[name], others])
        kme[counts.to_numpy() < 3] = np.nan
        return pd.DataFrame(kme, counts.index, self.colors), counts

    @cached_property
    def kme(self) -> pd.DataFrame:
        """A row a set and measured gene: set, gene, n, kME by colour, then p_ and each colour.

        The consensus, for the genes that every set has, holds the consensus kME, its meta-analysis
        z_ and that z's two-sided p.
        """
        found = {name: self.measured(name) for name in self.prepared.sets}

        def tested(name: str) -> pd.DataFrame:
            r, n = found[name][0].to_numpy(), found[name][1]
            return self._wide(n, r, p=correlation_p(r, n.to_numpy()[:, None]))

        tables = dict(zip(found, in_order(tested, found), strict=True))
        if len(found) > 1:
            genes = pd.concat([n for _, n in found.values()], axis=1, join="inner").index
            sets = {name: kme.loc[genes].to_numpy() for name, (kme, _) in found.items()}
            counts = self._defining({name: n[genes].to_numpy() for name, (_, n) in found.items()})
            z = meta_z(self._defining(sets), [n[:, None] for n in counts])
            total = pd.Series(np.sum(counts, axis=0), genes)
            tables[CONSENSUS] = self._wide(total, self._combined(sets), p=2 * ndtr(-abs(z)), z=z)
        return pd.concat(tables, names=["set", "gene"]).reset_index()

    def of_gene(self, gene: str) -> dict[str, "pd.Series[float]"]:
        """Return one gene's kME by colour, in each set that measured it."""
        found = {}
        for name, own in self.components.items():
            for frame in (self.prepared.sets[name], self.prepared.others[name]):
                if gene in frame.index:
                    found[name] = pd.Series(
                        self.kme_of(frame.loc[[gene]].to_numpy(), own.values)[0], self.colors
                    )
        return {name: kme for name, kme in found.items() if kme.notna().any()}

    def nearest(self, gene: str) -> dict[str, tuple[str, float]]:
        """Return the module of a gene's strongest kME, and that kME with its sign, by set."""
        found = {}
        for name, kme in self.of_gene(gene).items():
            color = str(self.strength(kme).idxmax())
            found[name] = color, float(kme[color])
        return found

    def hubs_of(self, color: str, *, kim: bool = True) -> dict[str, pd.DataFrame]:
        """Return a module's genes with their kme and kim, in each set and for the consensus."""
        genes, at = self.genes[color], self.colors.index(color)
        measures = {"kme": {name: kme[genes, at] for name, kme in self._in_network.items()}}
        if kim:
            measures["kim"] = {name: self._kim(name, genes) for name in self.prepared.sets}
        if len(self.prepared.sets) > 1:
            measures["kme"][CONSENSUS] = self._combined(measures["kme"])
            if kim:
                quantile = self.parameters.consensus.consensus_quantile
                measures["kim"][CONSENSUS] = across_sets(self._defining(measures["kim"]), quantile)
        ids = self.prepared.genes[genes]
        return {
            name: pd.DataFrame({key: by_set[name] for key, by_set in measures.items()}, ids)
            for name in measures["kme"]
        }

    def _kim(self, name: str, genes: Ints) -> Floats:
        network = self.networks[name]
        assert isinstance(network.power, float)
        return connectivity(
            self.prepared.sets[name].to_numpy()[genes],
            network.network_type,
            network.power,
            method=network.correlation,
            threshold=network.hard_threshold,
        )

    @property
    def unsigned(self) -> bool:
        """Whether a gene that opposes an eigengene belongs to it as well as one that follows it."""
        return self.parameters.network.network_type == "unsigned"

    @property
    def ranked_by(self) -> str:
        """The name of what ranks genes: kME or |kME|."""
        return "|kME|" if self.unsigned else "kME"

    def strength(self, values: Signed) -> Signed:
        """Return what ranks genes: their kME or t, or its size where the network is unsigned."""
        return abs(values) if self.unsigned else values

    def strongest_first(self, values: Floats) -> Ints:
        """Return the positions of genes by falling `strength`, with the unknown ones last."""
        return np.argsort(-self.strength(values), kind="stable")

    @cached_property
    def hubs(self) -> pd.DataFrame:
        """A row a set and module member, best first: set, color, gene, kme, kim, and any symbol."""
        parts = []
        for color in self.colors:
            for name, table in self.hubs_of(color).items():
                ranked = table.sort_values("kme", ascending=False, key=self.strength, kind="stable")
                own = {column: ranked[column].to_numpy() for column in ranked.columns}
                parts.append({"set": name, "color": color, "gene": ranked.index, **own})
        table = stacked(parts, "set color gene kme kim")
        symbols = self.prepared.annotation.get("symbol")
        return table if symbols is None else table.assign(symbol=table["gene"].map(symbols))

    @cached_property
    def top_hubs(self) -> list[list[str]]:
        """The five genes of each module with the strongest consensus kME."""
        return [self.ranked(color).index[:5].tolist() for color in self.colors]

    def ranked(self, color: str, name: str = CONSENSUS) -> "pd.Series[float]":
        """Return a module's genes with their kME in one set or the consensus, top hubs first."""
        hubs = self.hubs_of(color, kim=False)
        kme = hubs.get(name, next(iter(hubs.values())))["kme"]
        return kme.sort_values(ascending=False, key=self.strength, kind="stable")

    def _wide(self, counts: "pd.Series[int]", kme: Floats, **more: Floats) -> pd.DataFrame:
        names = [*self.colors, *(f"{kind}_{color}" for kind in more for color in self.colors)]
        table = pd.DataFrame(np.hstack([kme, *more.values()]), counts.index, names)
        table.insert(0, "n", counts)
        return table
