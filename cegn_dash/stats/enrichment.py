"""Over- and under-representation of gene lists in gene sets, by Fisher's exact test."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Array, Floats, Ints
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.notices import Notice
from cegn_dash.model.thresholds import FDR, LISTED_P
from cegn_dash.stats.cell_types import holds_cell_types, readable
from cegn_dash.stats.folding import heads
from cegn_dash.stats.p_values import false_discovery_rate
from cegn_dash.stats.shared_genes import hypergeometric_tails
from cegn_dash.stats.term_sizes import FEWEST_GENES, MANY_TERMS, TermSizes

FEWEST_TERMS = 2
"""A single list cannot be its own background."""
_MOST_PROBES = 10
"""With more rows to a value, on average, a column holds categories such as chromosomes, not ids."""
_MOST_PARTS = 8
NEAR_MISSES = 10
"""Of a species' terms, a list keeps those under the FDR's threshold, and at least so many."""
COLUMNS = (
    "color collection term overlap term_size odds_ratio p fdr bonferroni p_under fdr_under ratio "
    "list_size background genes"
).split()
FOLDED = "folded_under"
"""The column with the better term that a near-duplicate folds under, and "" for a head."""

_SEVERAL = re.compile(r"\s*(///|;).*")
_VERSION = re.compile(r"^(ens[a-z]*\d+|\d+(?=\.0$))\.\d+$")
_NO_NAME = frozenset(["0", "na", "nan", "---", "-", "?"])


class _Hits(NamedTuple):
    """A list's number of background genes, and the pairs of a term and a gene that they are in."""

    size: int
    term: Ints
    gene: Ints


class _Rows(NamedTuple):
    """A list's rows of one collection, and the pairs of a row and a shared gene's position."""

    columns: dict[str, Array]
    row: Ints
    gene: Ints


class Matched:
    """A collection of gene sets, matched with the analysed genes.

    The background is the analysed genes that the collection annotates: modules tend to hold better
    known genes than grey does, which would enrich them in every term. For a single list
    it is all analysed genes.

    Genes are known by the collection's `column`, or else by whichever of their ids, parts of ids or
    annotation columns it lists most of. Probes that share that name count as one gene, and a probe
    without one does not count.
    """

    def __init__(
        self, collection: Collection, annotation: pd.DataFrame, sizes: TermSizes | None = None
    ) -> None:
        self.name, self._examples = collection.name, collection.genes[:3]
        self.built_in, self.cell_types = bool(collection.column), holds_cell_types(collection)
        if self.built_in:
            self.column, theirs = collection.column, collection.genes
            cells = keys = annotation[self.column].to_numpy(object)
            self.listed = len(theirs)
        else:
            theirs = np.array(gene_keys(collection.genes), object)
            listed = set(theirs) - {""}
            self.column, cells, best = best_column(annotation, listed)
            keys, self.listed = np.array(best, object), len(listed)

        self._gene_of_probe, ours = pd.factorize(np.where(keys == "", np.array(None), keys))
        self.analysed = len(ours)
        named = np.flatnonzero(self._gene_of_probe >= 0)
        self._probe = named[np.unique(self._gene_of_probe[named], return_index=True)[1]]
        symbols = annotation["symbol"].to_numpy(object) if "symbol" in annotation else cells
        unnamed = pd.Index(symbols, dtype=object).isin(["", "NA", *_NO_NAME])
        self._names = np.where(unnamed, cells, symbols)

        gene = pd.Index(ours, dtype=object).get_indexer(pd.Index(theirs, dtype=object))
        gene = gene[collection.gene]
        gene, term = _distinct_pairs(gene[gene >= 0], collection.term[gene >= 0])
        annotated = np.bincount(gene, minlength=self.analysed) > 0
        self.matched = int(annotated.sum())

        self.smallest, self.largest = (sizes or TermSizes()).limits(collection, self.matched)
        counts = np.bincount(term, minlength=len(collection.terms))
        tested = (counts >= self.smallest) & (counts <= (self.largest or self.analysed))
        self.terms, self.sizes = np.array(collection.terms, object)[tested], counts[tested]
        if self.cell_types:
            self.terms = np.array([readable(key) for key in self.terms], object)
        kept, renumbered = tested[term], tested.cumsum() - 1
        self._gene, self._term = gene[kept], renumbered[term[kept]]
        self._starts = np.searchsorted(self._gene, np.arange(self.analysed + 1))

        # The limits of size choose among the terms, and leave the background as it is.
        usable = int((counts >= min(self.smallest, FEWEST_GENES)).sum())
        self.annotated_only = self.built_in or usable >= FEWEST_TERMS
        self._in_background = annotated | (not self.annotated_only)
        self.background = int(self._in_background.sum())

    @property
    def size_range(self) -> str:
        """The sizes of the tested terms, such as '10 to 500'."""
        return f"{self.smallest:,} " + (f"to {self.largest:,}" if self.largest else "or more")

    @property
    def notice(self) -> Notice:
        """Say how well the collection's ids matched."""
        remedy = "Use a collection for this species and kind of id."
        limited = self.smallest > FEWEST_GENES or self.largest is not None
        if not len(self.terms) and limited and self.matched:
            message = f"No term of '{self.name}' has {self.size_range} of the analysed genes."
            remedy = f"Set `min_term_size` and `max_term_size`, or {remedy[0].lower()}{remedy[1:]}"
            return Notice("gene-sets-unmatched", message, remedy, "warning")
        if not len(self.terms):
            message = (
                f"No term of '{self.name}' has enough of the analysed genes. "
                f"Its ids are like {listing(self._examples)}."
            )
            return Notice("gene-sets-unmatched", message, remedy, "warning")
        against = f"those {self.matched:,}" if self.annotated_only else "all analysed genes"
        sizes = f" of {self.size_range} genes" * limited
        message = (
            f"'{self.name}' has {counted(self.listed, 'id')}, of which {self.matched:,} are among "
            f"the {self.analysed:,} analysed genes, matched by '{self.column}'. "
            f"Tested: {counted(len(self.terms), 'term')}{sizes}, against {against}."
        )
        if self.matched < 0.1 * min(self.analysed, self.listed):
            return Notice("gene-sets", message, remedy, "warning")
        return Notice("gene-sets", message)

    def test(self, lists: Mapping[str, Ints]) -> pd.DataFrame:
        """Test lists of gene positions. The terms of one list are a family for FDR and Bonferroni.

        `ratio` is Mason's: P(in the term | in the list) / P(in the term | not in the list).
        """
        return enrichment([self], lists)[COLUMNS]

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

    def _rows(self, hits: _Hits, numbers: dict[str, Array], kept: Array) -> _Rows:
        rows = np.flatnonzero(kept)
        rows = rows[np.argsort(numbers["p"][rows], kind="stable")]
        both, others = numbers["overlap"][rows], self.background - hits.size
        list_only, term_only = hits.size - both, self.sizes[rows] - both
        with np.errstate(divide="ignore", invalid="ignore"):
            odds_ratio = both * (others - term_only) / (list_only * term_only)
            ratio = both * others / (hits.size * term_only)

        row_of_term, shown = np.zeros(len(kept), np.int64), kept[hits.term]
        row_of_term[rows] = np.arange(len(rows))
        row, gene = row_of_term[hits.term[shown]], self._probe[hits.gene[shown]]
        # NumPy sorts short integers by radix, which is much faster.
        order = np.argsort(row.astype(np.min_scalar_type(len(rows))), kind="stable")
        names = self._names[gene[order]].tolist()
        spans = zip(both.cumsum().tolist(), both.tolist(), strict=True)
        columns = {name: values[rows] for name, values in numbers.items()} | {
            "collection": np.full(len(rows), self.name, object),
            "term": self.terms[rows],
            "term_size": self.sizes[rows],
            "odds_ratio": odds_ratio,
            "ratio": ratio,
            "list_size": np.full(len(rows), hits.size),
            "background": np.full(len(rows), self.background),
            "genes": np.array([", ".join(names[end - n : end]) for end, n in spans], object),
        }
        return _Rows(columns, row, gene)


def enrichment(collections: Iterable[Matched], lists: Mapping[str, Ints]) -> pd.DataFrame:
    """Test lists in every collection, and mark each list's near-duplicates.

    Each of the user's collections is a family for FDR and Bonferroni. A species' collections are
    one family together, since nobody chose among them.
    """
    usable = [matched for matched in collections if len(matched.terms)]
    families = [[matched] for matched in usable if not matched.built_in]
    families += filter(None, [[matched for matched in usable if matched.built_in]])
    if not families or not lists:
        return pd.DataFrame(columns=[*COLUMNS, FOLDED])
    parts = []
    for name, genes in lists.items():
        found = [rows for family in families for rows in _test_family(family, genes)]
        part = _stacked([rows.columns for rows in found])
        part["color"] = np.full(len(part["p"]), name, object)
        parts.append(part | {FOLDED: _folded_under(found, part["term"], part["p"])})
    return pd.DataFrame(_stacked(parts))[[*COLUMNS, FOLDED]]


def built_in_notice(collections: Sequence[Matched]) -> Notice:
    """Say in one line what was tested of a species' collections."""
    tested = [matched for matched in collections if len(matched.terms)]
    if not tested:
        message = f"No built-in term has {collections[0].size_range} of the analysed genes."
        return Notice("built-in-terms", message)
    terms = counted(sum(len(matched.terms) for matched in tested), "built-in term")
    names = ", ".join(matched.name for matched in tested)
    return Notice("built-in-terms", f"Tested {terms} ({names}), with one FDR over them all.")


def _test_family(family: list[Matched], probes: Ints) -> list[_Rows]:
    hits = [matched._hits(probes) for matched in family]
    tails = [matched._tails(own) for matched, own in zip(family, hits, strict=True)]
    overlap, p, under = map(np.concatenate, zip(*tails, strict=True))
    numbers = {"overlap": overlap, "p": p, "p_under": under}
    numbers |= {"fdr": false_discovery_rate(p), "fdr_under": false_discovery_rate(under)}
    numbers["bonferroni"] = np.minimum(p * len(p), 1)
    if family[0].built_in:
        kept = (numbers["fdr"] < FDR) | (numbers["fdr_under"] < FDR)
        small = np.flatnonzero(p < LISTED_P)
        kept[small[np.argsort(p[small], kind="stable")[:NEAR_MISSES]]] = True
    else:
        kept = (p < LISTED_P) | (under < LISTED_P) | (len(p) <= MANY_TERMS)
    found, start = [], 0
    for matched, own in zip(family, hits, strict=True):
        span = slice(start, start := start + len(matched.terms))
        found.append(matched._rows(own, {k: v[span] for k, v in numbers.items()}, kept[span]))
    return found


def _folded_under(found: list[_Rows], terms: Array, p: Floats) -> Array:
    """Return the head of each over-represented row of one list, where that is another row."""
    starts = np.cumsum([0, *(len(rows.columns["p"]) for rows in found)])
    row = np.concatenate([rows.row + start for rows, start in zip(found, starts, strict=False)])
    gene, over = np.concatenate([rows.gene for rows in found]), (p < LISTED_P)[row]
    order = np.argsort(p, kind="stable")
    rank = np.argsort(order)
    head = order[heads(rank[row[over]], gene[over], len(p))][rank]
    return np.where(head == np.arange(len(p)), "", terms[head])


def _stacked(parts: list[dict[str, Array]]) -> dict[str, Array]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def best_column(annotation: pd.DataFrame, listed: set[str]) -> tuple[str, Array, list[str]]:
    """Return the name, cells and keys of the column that has most of the listed genes."""
    columns = [("id", annotation.index.to_numpy(object))]
    columns += _id_parts(annotation.index.tolist())
    columns += [(str(name), cells.to_numpy(object)) for name, cells in annotation.items()]
    keyed = [(name, cells, gene_keys(cells)) for name, cells in columns]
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


def gene_keys(names: Iterable[str]) -> list[str]:
    """Ignore case, an Ensembl version, and all but the first of several names in one cell."""
    keys = (name.strip().strip('"').casefold() for name in names)
    keys = (key if key.isalnum() else _VERSION.sub(r"\1", _SEVERAL.sub("", key)) for key in keys)
    return ["" if key in _NO_NAME else key for key in keys]
