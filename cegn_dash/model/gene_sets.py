"""What a user brings to compare modules with: gene sets, and earlier assignments."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Ints


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class References:
    """Collections, and assignments that give each of their genes a module's name."""

    collections: tuple[Collection, ...] = ()
    assignments: dict[str, "pd.Series[str]"] = field(default_factory=dict)
