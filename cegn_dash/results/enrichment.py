"""The enrichment of modules in gene sets and in categories of the gene annotation."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Ints
from cegn_dash.model.errors import InputError
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.ids import resolve
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import CONSENSUS, Prepared
from cegn_dash.modules.labels import members
from cegn_dash.prep.cells import as_levels, natural_key
from cegn_dash.results.suggested_names import suggested_names
from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.stats.enrichment import Matched, built_in_notice, enrichment
from cegn_dash.stats.membership import Membership
from cegn_dash.stats.term_sizes import TermSizes

MOST_CATEGORIES = 60

_BySizes = dict[TermSizes, Matched]
_MATCHED: WeakKeyDictionary[Prepared, WeakKeyDictionary[Collection, _BySizes]] = WeakKeyDictionary()
"""Matching ids takes longer than testing, and a re-cut leaves it as it is."""


def gene_categories(prepared: Prepared, column: str) -> "pd.Series[str]":
    """Return an annotation column for the network's genes, unless it holds no categories."""
    name = resolve(column, prepared.annotation.columns, "gene_category", "a gene annotation column")
    cells = as_levels(prepared.annotation[name].iloc[: len(prepared.genes)])
    if not 2 <= (count := cells[cells != ""].nunique()) <= MOST_CATEGORIES:
        raise InputError(
            f"`gene_category` needs 2 to {MOST_CATEGORIES} categories, and '{name}' has {count:,}."
        )
    return cells


@dataclass(frozen=True, eq=False, repr=False)
class ModuleEnrichment:
    """The gene sets that each module is enriched for, among the network's genes."""

    membership: Membership
    networks: EigengeneNetworks
    collections: tuple[Collection, ...]
    top_list: int

    @cached_property
    def matched(self) -> list[Matched]:
        """The collections among the analysed genes."""
        prepared, options = self.membership.prepared, self.membership.parameters.statistics
        sizes = TermSizes(options.min_term_size, options.max_term_size)
        known = _MATCHED.setdefault(prepared, WeakKeyDictionary())
        found, annotation = [], prepared.annotation[: len(prepared.genes)]
        for collection in self.collections:
            matched = known.get(collection, {}).get(sizes) or Matched(collection, annotation, sizes)
            known[collection] = {sizes: matched}
            found.append(matched)
        return found

    @property
    def notices(self) -> list[Notice]:
        """How well each of the user's collections matched, and what was tested of the species'."""
        own = [matched.notice for matched in self.matched if not matched.built_in]
        built_in = [matched for matched in self.matched if matched.built_in]
        return [*own, built_in_notice(built_in)] if built_in else own

    @cached_property
    def suggested_names(self) -> dict[str, str]:
        """A short name from its cell type and terms for each module that has any, by its colour."""
        cell_types = next((matched.name for matched in self.matched if matched.cell_types), None)
        return suggested_names(self.modules, cell_types)

    @cached_property
    def meta_genes(self) -> dict[str, Ints]:
        """The positions of each consensus meta-module's genes."""
        labels = np.concatenate([[0], self.networks.meta_modules[CONSENSUS]])[
            self.membership.labels
        ]
        return {f"M{number}": genes for number, genes in members(labels).items()}

    def top_genes(self, color: str) -> Ints:
        """Return the positions of the genes with the strongest consensus kME for a module."""
        return self.membership.top(None, color, self.top_list)

    def test(self, lists: dict[str, Ints]) -> pd.DataFrame:
        """Test any lists of gene positions in every collection."""
        return enrichment(self.matched, lists)

    @cached_property
    def modules(self) -> pd.DataFrame:
        """The enrichment of each module."""
        return self.test(self.membership.genes)

    @cached_property
    def meta(self) -> pd.DataFrame:
        """The enrichment of each meta-module."""
        return self.test(self.meta_genes).rename(columns={"color": "meta_module"})

    @cached_property
    def top_kme(self) -> pd.DataFrame:
        """The enrichment of each module's top genes by kME."""
        return self.test({color: self.top_genes(color) for color in self.membership.colors})

    def categories(self, column: str) -> "pd.Series[str]":
        """Return a categorical annotation column for the network's genes, "" where unknown."""
        return gene_categories(self.membership.prepared, column)

    @cached_property
    def category_columns(self) -> list[str]:
        """The annotation columns that `categories` takes."""
        prepared, columns = self.membership.prepared, []
        counts = prepared.annotation.iloc[: len(prepared.genes)].nunique()
        # Spellings of one category count apart here, which spares tidying columns of ids.
        for name in counts.index[counts <= 2 * MOST_CATEGORIES]:
            with suppress(InputError):
                columns.append(str(self.categories(name).name))
        return columns

    def by_category(self, column: str, colors: list[str] | None = None) -> pd.DataFrame:
        """Test each module's top genes by kME against each category (Mason, Figure 3).

        The background is the genes whose category is known.

        Args:
            column: A column of the gene annotation.
            colors: The modules to test; by default, all.

        Example:
            >>> table = result.enrichment.by_category("planted_module")
        """
        cells = self.categories(column)
        known = cells[cells != ""]
        levels = {
            level: known.index[known == level].tolist()
            for level in sorted(set(known), key=natural_key)
        }
        # A gene without an id is left out of the background.
        ids = pd.DataFrame(index=cells.index.where(cells != "", ""))
        matched = Matched(Collection.of(str(cells.name), levels), ids)
        return matched.test(
            {color: self.top_genes(color) for color in colors or self.membership.colors}
        )
