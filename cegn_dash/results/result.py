"""The result of an analysis. Its tables are derived on first use."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.ids import distinct
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Network, Parameters
from cegn_dash.model.study import CONSENSUS, Prepared, resolve
from cegn_dash.modules.colors import GREY, color_name, color_names
from cegn_dash.modules.eigengenes import Eigengenes
from cegn_dash.network.consensus import combined
from cegn_dash.network.tom import topological_overlap
from cegn_dash.pipeline.plan import network_at, present_among, reference_among
from cegn_dash.pipeline.stages import adjacency_of, cut_height
from cegn_dash.results.enrichment import ModuleEnrichment
from cegn_dash.results.trait_tests import TraitTests
from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.stats.membership import Membership
from cegn_dash.stats.shared_genes import shared_genes
from cegn_dash.stats.traits import Associations, associate, consensus_associations


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Modules, their eigengenes, and what follows from them."""

    prepared: Prepared
    parameters: Parameters
    powers: dict[str, float]
    exponents: Floats
    """The power that calibrated each set's TOM."""
    curves: Floats
    """Each set's quantiles of overlap, if all quantiles were matched instead."""
    scan: pd.DataFrame | None
    """The scale-free fit by set and power, if β was chosen from it."""
    tree: Floats
    """The gene tree as SciPy's linkage matrix, with heights of 1 − TOM."""
    unmerged: Ints
    labels: Ints
    """Each gene's module: 0 is grey, and 1, 2, … follow decreasing size."""
    components: dict[str, Eigengenes]
    unmerged_eigengenes: list[Floats]
    """Each set's eigengenes of the modules before merging, by rising label."""
    partitions: pd.DataFrame
    """Other modules of the genes, a column each: a set's own, the other sign's, or uploaded."""
    other_trees: dict[str, Floats]
    """The trees of those partitions that were found here."""
    trait_values: pd.DataFrame
    """The number that each sample has for each tested trait, indexed by set and sample."""
    sample_quality: pd.DataFrame
    """A row a sample, worst first: set, sample, z_connectivity, outlier, PC1, PC2."""
    notices: tuple[Notice, ...]
    seconds: dict[str, float]
    inputs: dict[str, Any] = field(default_factory=dict)
    sources: tuple[Path, ...] = ()
    """The files that it was read from, which writing it must not replace."""
    collections: tuple[Collection, ...] = ()
    evidence: dict[str, pd.DataFrame] = field(default_factory=dict)
    """The tables from resampling, by the names of their files."""

    def __repr__(self) -> str:
        return f"<Result: {len(self.colors)} modules of {len(self.labels):,} genes in {self.sets}>"

    @property
    def sets(self) -> list[str]:
        """The names of the sets."""
        return list(self.prepared.sets)

    @cached_property
    def colors(self) -> list[str]:
        """The modules' colours by decreasing size, without grey."""
        return [color_name(label) for label in range(1, self.labels.max() + 1)]

    @property
    def cut_height(self) -> float:
        """The height at which the tree was cut."""
        return cut_height(self.tree, self.parameters.cut)

    @property
    def reference_set(self) -> str:
        """The set whose scale the others were calibrated to."""
        return reference_among(self.sets, self.parameters)

    @cached_property
    def gene_networks(self) -> dict[str, Network]:
        """The options of each set's network. In a generalised consensus they are the set's own."""
        generalised = self.parameters.method.consensus != "overlap"
        settings = self.parameters.alongside.set_settings if generalised else {}
        return {
            name: network_at(self.parameters.changed(**settings.get(name, {})), power)
            for name, power in self.powers.items()
        }

    @cached_property
    def modules(self) -> pd.DataFrame:
        """A row a gene: gene, module, color, unmerged, then the gene annotation."""
        own = {
            "gene": self.prepared.genes,
            "module": self.labels,
            "color": color_names(self.labels),
            "unmerged": self.unmerged,
        }
        table = pd.concat(
            [
                pd.DataFrame(own),
                self.prepared.annotation[: len(self.labels)].reset_index(drop=True),
            ],
            axis=1,
        )
        return table.set_axis(distinct(table.columns), axis=1)

    @cached_property
    def assignment(self) -> "pd.Series[str]":
        """Each gene's colour, by its id."""
        colors: list[str] = color_names(self.labels).tolist()
        return pd.Series(colors, self.prepared.genes)

    @cached_property
    def eigengenes(self) -> pd.DataFrame:
        """A row a sample: set, sample, then one column a colour."""
        values = np.vstack([found.values.T for found in self.components.values()])
        return pd.DataFrame(values, self.prepared.sheet.index, self.colors).reset_index()

    @cached_property
    def networks(self) -> EigengeneNetworks:
        """The eigengene network of each set, and how the sets differ."""
        return EigengeneNetworks(
            self.colors,
            {name: found.values for name, found in self.components.items()},
            self.parameters.meta_modules.meta_cut_height,
        )

    def networks_with(self, traits: Sequence[str]) -> EigengeneNetworks:
        """Return the eigengene networks with some traits as further nodes."""
        if not traits:
            return self.networks
        tested = self.trait_values.columns
        names = [resolve(name, tested, "trait", "a tested trait") for name in traits]
        values_by_set = self.trait_values.groupby(level="set").nunique()
        if flat := [name for name in names if values_by_set[name].min() < 2]:
            raise InputError(f"{listing(flat)} cannot be a node, as it does not vary in every set.")
        nodes = {
            name: np.vstack([found.values, self.trait_values.loc[name][names].to_numpy().T])
            for name, found in self.components.items()
        }
        return replace(self.networks, colors=distinct([*self.colors, *names]), eigengenes=nodes)

    @cached_property
    def comparisons(self) -> TraitTests:
        """Genes and eigengenes against traits and groups of samples."""
        options = self.parameters.statistics
        return TraitTests(
            self.prepared, self.trait_values, options.pair_by, self.membership, options.top_list
        )

    @cached_property
    def enrichment(self) -> ModuleEnrichment:
        """Modules, meta-modules and top genes against gene sets."""
        meta = self.networks.meta_modules[CONSENSUS]
        return ModuleEnrichment(
            self.membership, meta, self.collections, self.parameters.statistics.top_list
        )

    def overlap_with(self, name: str) -> pd.DataFrame:
        """Return the genes that one of the `partitions` shares with the result's modules."""
        other = self.partitions[name]
        return shared_genes(other[other != ""], self.assignment)

    @cached_property
    def overlap(self) -> pd.DataFrame | None:
        """All `partitions` against the modules: set, set_color, color, overlap, p, fdr."""
        tables = {name: self.overlap_with(name) for name in self.partitions.columns}
        if not tables:
            return None
        table = pd.concat(tables, names=["set"]).reset_index(level=0).reset_index(drop=True)
        return table.rename(columns={"first": "set_color", "second": "color"})

    @cached_property
    def membership(self) -> Membership:
        """How closely each gene belongs to each module."""
        return Membership(
            self.prepared,
            self.labels,
            self.colors,
            self.components,
            self.parameters,
            self.gene_networks,
        )

    @cached_property
    def module_stats(self) -> pd.DataFrame:
        """A row a set and module, with its size, variance explained, C and meta-modules."""
        tables = [
            {
                "set": name,
                "color": self.colors,
                "size": np.bincount(self.labels)[1:],
                "variance_explained": found.variance_explained,
                "connectivity": self.networks.connectivity[name],
                "meta_module": self.networks.meta_modules[name],
                "consensus_meta_module": self.networks.meta_modules[CONSENSUS],
            }
            for name, found in self.components.items()
        ]
        return pd.concat(map(pd.DataFrame, tables), ignore_index=True)

    def genes_of(self, color: str) -> Ints:
        """Return the positions of a module's genes."""
        name = resolve(color, [GREY, *self.colors], "module", "a module")
        return np.flatnonzero(self.labels == [GREY, *self.colors].index(name))

    def overlap_among(self, genes: Ints, *, calibrated: bool = True) -> dict[str, Floats]:
        """Return the calibrated TOM among some genes, as a triangle for each set and the consensus.

        It is computed anew from those genes' rows of the adjacency, so it needs no stored network.
        """
        order = np.concatenate([genes, np.setdiff1d(np.arange(len(self.labels)), genes)])
        found = {}
        for at, (name, frame) in enumerate(self.prepared.sets.items()):
            rows = adjacency_of(
                frame.to_numpy()[order],
                self.gene_networks[name],
                first=len(genes),
            )
            found[name] = np.concatenate(list(topological_overlap(rows).pieces))
            if calibrated and len(self.curves):
                found[name] = np.interp(found[name], self.curves[at], self.curves.mean(axis=0))
            elif calibrated:
                found[name] **= np.float32(self.exponents[at])
        present = present_among(self.sets, self.parameters)
        absent = [at for at, name in enumerate(self.sets) if name not in present]
        quantile = self.parameters.consensus.consensus_quantile
        return found | {CONSENSUS: combined(list(found.values()), quantile, absent)}

    @cached_property
    def associations(self) -> dict[str, Associations]:
        """Modules × traits matrices for each set and, given several, for the consensus."""
        if self.trait_values.empty or not self.colors:
            return {}
        found = {
            name: associate(e.values, self.trait_values.loc[name].to_numpy().T)
            for name, e in self.components.items()
        }
        if len(found) > 1:
            found[CONSENSUS] = consensus_associations(list(found.values()))
        return found

    @cached_property
    def traits(self) -> pd.DataFrame:
        """A row a set, module and trait: set, color, trait, r, p, fdr, n."""
        levels = [list(self.associations), self.colors, self.trait_values.columns.tolist()]
        index = pd.MultiIndex.from_product(levels, names=["set", "color", "trait"])
        columns = {
            name: np.ravel([getattr(found, name) for found in self.associations.values()])
            for name in Associations._fields
        }
        return pd.DataFrame(columns, index).reset_index()

    @cached_property
    def dropped(self) -> pd.DataFrame:
        """The genes and samples that were left out: kind, set, id, reason."""
        return self.prepared.dropped_table()
