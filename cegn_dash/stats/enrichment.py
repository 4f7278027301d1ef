"""Over- and under-representation of gene lists in gene sets, by Fisher's exact test."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.notices import Notice
from cegn_dash.model.thresholds import LISTED_P
from cegn_dash.stats.p_values import false_discovery_rate
from cegn_dash.stats.shared_genes import hypergeometric_tails

FEWEST_GENES = 3
"""A term with fewer of the analysed genes is not tested, unless it is the only one."""
FEWEST_TERMS = 2
"""A single list cannot be its own background."""
_MOST_PROBES = 10
"""With more rows to a value, on average, a column holds categories such as chromosomes, not ids."""
_MOST_PARTS = 8
ALL_ROWS = 200
"""Of a collection with more terms, only rows with a p under `LISTED_P` on either side are kept."""
COLUMNS = (
    "color collection term overlap term_size odds_ratio p fdr bonferroni p_under fdr_under ratio "
    "list_size background genes"
).split()

_SEVERAL = re.compile(r"\s*(///|;).*")
_VERSION = re.compile(r"^(ens[a-z]*\d+|\d+(?=\.0$))\.\d+$")
_NO_NAME = frozenset(["0", "na", "nan", "---", "-", "?"])


class _Hits(NamedTuple):
    """A list's number of background genes, and the pairs of a term and a gene that they are in."""

    size: int
    term: Ints
    gene: Ints


class Matched:
    """A collection of gene sets, matched with the analysed genes.

    The background is the analysed genes that the collection annotates: modules tend to hold better
    known genes than grey does, which would enrich them in every term. For a single list
    it is all analysed genes.

    Genes are known by whichever of their ids, parts of ids or annotation columns the collection
    lists most of. Probes that share that name count as one gene, and a probe without one does not
    count.
    """

    def __init__(self, collection: Collection, annotation: pd.DataFrame) -> None:
        self.name, self._examples = collection.name, collection.genes[:3]
        theirs = pd.Index(_keys(collection.genes), dtype=object)
        listed = set(theirs) - {""}
        self.column, cells, keys = _best_column(annotation, listed)

        self._gene_of_probe, ours = pd.factorize(np.array([key or None for key in keys], object))
        self.analysed = len(ours)
        named = self._gene_of_probe >= 0
        self._names = np.empty(self.analysed, object)
        self._names[self._gene_of_probe[named]] = cells[named]

        gene = pd.Index(ours, dtype=object).get_indexer(theirs)[collection.gene]
        gene, term = _distinct_pairs(gene[gene >= 0], collection.term[gene >= 0])
        annotated = np.bincount(gene, minlength=self.analysed) > 0
        self.matched, self.listed = int(annotated.sum()), len(listed)

        sizes = np.bincount(term, minlength=len(collection.terms))
        tested = sizes >= (FEWEST_GENES if len(sizes) > 1 else 1)
        self.terms, self.sizes = np.array(collection.terms, object)[tested], sizes[tested]
        kept, renumbered = tested[term], tested.cumsum() - 1
        self._gene, self._term = gene[kept], renumbered[term[kept]]
        self._starts = np.searchsorted(self._gene, np.arange(self.analysed + 1))

        self.annotated_only = len(self.terms) >= FEWEST_TERMS
        self._in_background = annotated | (not self.annotated_only)
        self.background = int(self._in_background.sum())

    @property
    def notice(self) -> Notice:
        """Say how well the collection's ids matched."""
        remedy = "Use a collection for this species and kind of id."
        if not len(self.terms):
            message = (
                f"No term of '{self.name}' has enough of the analysed genes. "
                f"Its ids are like {listing(self._examples)}."
            )
            return Notice("gene-sets-unmatched", message, remedy, "warning")
        against = f"those {self.matched:,}" if self.annotated_only else "all analysed genes"
        message = (
            f"'{self.name}' has {counted(self.listed, 'id')}, of which {self.matched:,} are among "
            f"the {self.analysed:,} analysed genes, matched by '{self.column}'. "
            f"Tested: {counted(len(self.terms), 'term')}, against {against}."
        )
        if self.matched < 0.1 * min(self.analysed, self.listed):
            return Notice("gene-sets", message, remedy, "warning")
        return Notice("gene-sets", message)

    def test(self, lists: Mapping[str, Ints]) -> pd.DataFrame:
        """Test lists of gene positions. The terms of one list are a family for FDR and Bonferroni.

        `ratio` is Mason's: P(in the term | in the list) / P(in the term | not in the list).
        """
        if not lists or not len(self.terms):
            return pd.DataFrame(columns=COLUMNS)
        parts = [self._test(genes) for genes in lists.values()]
        table = pd.DataFrame({key: np.concatenate([p[key] for p in parts]) for key in parts[0]})
        names = np.repeat(np.array(list(lists), object), [len(part["p"]) for part in parts])
        return table.assign(color=names, collection=self.name, background=self.background)[COLUMNS]

    def annotatability(self, genes: Ints) -> float:
        """Return the sum of −log10 p over all terms (Shannon et al. 2016)."""
        _, p, _ = self._tails(self._hits(genes))
        return float(-np.log10(np.maximum(p, 1e-300)).sum())

    def _hits(self, probes: Ints) -> _Hits:
        genes = np.unique(self._gene_of_probe[probes])
        genes = genes[genes >= 0]
        genes = genes[self._in_background[genes]]
        starts = self._starts[genes]
        counts = self._starts[genes + 1] - starts
        # Each gene's run of pairs, one after another.
        before = counts.cumsum() - counts
        at = np.repeat(starts - before, counts) + np.arange(counts.sum())
        return _Hits(len(genes), self._term[at], self._gene[at])

    def _tails(self, hits: _Hits) -> tuple[Ints, Floats, Floats]:
        """Most terms share their size and overlap with another, so each case is summed once."""
        overlap = np.bincount(hits.term, minlength=len(self.terms))
        case, cases = pd.factorize(self.sizes * (hits.size + 1) + overlap)
        sizes, overlaps = np.divmod(np.asarray(cases), hits.size + 1)
        upper, lower = hypergeometric_tails(overlaps, sizes, np.array(hits.size), self.background)
        return overlap, upper[case], lower[case]

    def _test(self, probes: Ints) -> dict[str, Array]:
        hits = self._hits(probes)
        overlap, p, under = self._tails(hits)
        kept = (p < LISTED_P) | (under < LISTED_P) | (len(self.terms) <= ALL_ROWS)
        rows = np.flatnonzero(kept)
        rows = rows[np.argsort(p[rows], kind="stable")]

        both, others = overlap[rows], self.background - hits.size
        list_only, term_only = hits.size - both, self.sizes[rows] - both
        with np.errstate(divide="ignore", invalid="ignore"):
            odds_ratio = both * (others - term_only) / (list_only * term_only)
            ratio = both * others / (hits.size * term_only)
        return {
            "term": self.terms[rows],
            "overlap": both,
            "term_size": self.sizes[rows],
            "odds_ratio": odds_ratio,
            "p": p[rows],
            "fdr": false_discovery_rate(p)[rows],
            "bonferroni": np.minimum(p[rows] * len(p), 1),
            "p_under": under[rows],
            "fdr_under": false_discovery_rate(under)[rows],
            "ratio": ratio,
            "list_size": np.full(len(rows), hits.size),
            "genes": self._shared_genes(hits, kept, rows),
        }

    def _shared_genes(self, hits: _Hits, kept: Array, rows: Ints) -> Array:
        term, gene = hits.term[kept[hits.term]], hits.gene[kept[hits.term]]
        order = np.argsort(term, kind="stable")
        names = self._names[gene[order]].tolist()
        starts, ends = np.searchsorted(term[order], [rows, rows + 1]).tolist()
        return np.array([", ".join(names[a:b]) for a, b in zip(starts, ends, strict=True)], object)


def enrichment(collections: Iterable[Matched], lists: Mapping[str, Ints]) -> pd.DataFrame:
    """Test lists in every collection."""
    tables = [table for matched in collections if len(table := matched.test(lists))]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _best_column(annotation: pd.DataFrame, listed: set[str]) -> tuple[str, Array, list[str]]:
    """Return the name, cells and keys of the column that has most of the listed genes."""
    columns = [("id", annotation.index.to_numpy(object))]
    columns += _id_parts(annotation.index.tolist())
    columns += [(str(name), cells.to_numpy(object)) for name, cells in annotation.items()]
    keyed = [(name, cells, _keys(cells)) for name, cells in columns]
    candidates = [keyed[0], *(column for column in keyed[1:] if _names_genes(column[2]))]
    return max(candidates, key=lambda candidate: len(listed.intersection(candidate[2])))


def _id_parts(ids: list[str]) -> list[tuple[str, Array]]:
    """Return each part of ids such as ENSG00000141510|TP53 as a column of its own."""
    split = [name.split("|") for name in ids]
    most = min(max(map(len, split), default=0), _MOST_PARTS)
    return [
        (f"part {at + 1} of the id", np.array([_part(parts, at) for parts in split], object))
        for at in range(most if most > 1 else 0)
    ]


def _part(parts: list[str], at: int) -> str:
    return parts[0] if len(parts) == 1 else "".join(parts[at : at + 1])


def _names_genes(keys: list[str]) -> bool:
    known = list(filter(None, keys))
    return len(known) <= _MOST_PROBES * len(set(known))


def _distinct_pairs(gene: Ints, term: Ints) -> tuple[Ints, Ints]:
    """Sort pairs by gene, and drop those that a term lists twice."""
    terms = term.max(initial=0) + 1
    pairs = np.sort(gene * terms + term)
    return np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], terms)


def _keys(names: Iterable[str]) -> list[str]:
    """Ignore case, an Ensembl version, and all but the first of several names in one cell."""
    keys = (name.strip().strip('"').casefold() for name in names)
    keys = (key if key.isalnum() else _VERSION.sub(r"\1", _SEVERAL.sub("", key)) for key in keys)
    return ["" if key in _NO_NAME else key for key in keys]
