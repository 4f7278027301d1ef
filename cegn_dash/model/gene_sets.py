"""A collection of gene sets, such as pathways."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Collection:
    """Gene sets as pairs: `terms[term[k]]` holds `genes[gene[k]]`."""

    name: str
    terms: list[str]
    genes: Array
    term: Ints
    gene: Ints

    @classmethod
    def of(cls, name: str, sets: dict[str, list[str]]) -> "Collection":
        """Take each term's genes."""
        gene, genes = pd.factorize(
            np.array([g for members in sets.values() for g in members], object)
        )
        term = np.repeat(np.arange(len(sets)), [len(members) for members in sets.values()])
        return cls(name, list(sets), np.asarray(genes), term, gene)

    def as_mapping(self) -> dict[str, list[str]]:
        """Return each term's genes."""
        ends = np.searchsorted(self.term, np.arange(1, len(self.terms)))
        members = np.split(self.genes[self.gene], ends)
        return {term: genes.tolist() for term, genes in zip(self.terms, members, strict=False)}
