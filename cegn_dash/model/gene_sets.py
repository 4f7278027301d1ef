"""A collection of gene sets, such as pathways, and what is known of a species' genes."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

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
    column: str = ""
    """The column of the gene annotation that its genes are in, if that is known."""

    @classmethod
    def of(cls, name: str, sets: dict[str, list[str]]) -> "Collection":
        """Take each term's genes."""
        gene, genes = pd.factorize(
            np.array([g for members in sets.values() for g in members], object)
        )
        term = np.repeat(np.arange(len(sets)), [len(members) for members in sets.values()])
        return cls(name, list(sets), np.asarray(genes), term, gene)

    def among(self, ids: "pd.Series[str]") -> "Collection":
        """Return it without the other genes, and without the terms that are then empty."""
        wanted = pd.Series(self.genes, dtype=object).isin(ids).to_numpy()
        kept = wanted[self.gene]
        filled = np.bincount(self.term[kept], minlength=len(self.terms)) > 0
        return replace(
            self,
            terms=list(compress(self.terms, filled)),
            genes=self.genes[wanted],
            term=(filled.cumsum() - 1)[self.term[kept]],
            gene=(wanted.cumsum() - 1)[self.gene[kept]],
        )

    def as_mapping(self) -> dict[str, list[str]]:
        """Return each term's genes."""
        ends = np.searchsorted(self.term, np.arange(1, len(self.terms)))
        members = np.split(self.genes[self.gene], ends)
        return {term: genes.tolist() for term, genes in zip(self.terms, members, strict=False)}


class Credit(NamedTuple):
    """A source of annotation."""

    source: str
    date: str
    licence: str

    def __str__(self) -> str:
        return f"{self.source} ({', '.join(filter(None, [self.date, self.licence]))})"


@dataclass(frozen=True, eq=False, repr=False)
class KnownGenes:
    """The species of a study, with the version, the sources and the terms of its annotation."""

    species: str
    version: str
    credits: tuple[Credit, ...]
    gene_sets: tuple[Collection, ...]
