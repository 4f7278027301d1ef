"""The genes of each GO term: a GAF's annotations, passed up the ontology."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache

import pandas as pd

from cegn_dash.annotation.official_files import Ontology
from cegn_dash.annotation.organisms import same_species
from cegn_dash.annotation.species import GO_BRANCHES
from cegn_dash.model.errors import InputError

Term = tuple[str, str, list[int]]
"""A term's collection, its label and the rows of its genes."""

_RowOf = Mapping[str, Mapping[str, int]]
"""For each kind of id, the row of the gene that each id names."""


def go_terms(
    ontology: Ontology, gaf: pd.DataFrame, row_of: _RowOf, taxon: str, name: str
) -> Iterator[Term]:
    """Yield the terms that have genes, each with those of the terms below it."""

    @cache
    def above(term: str) -> frozenset[str]:
        parents = (own for own in ontology.terms[term].parents if own in ontology.terms)
        return frozenset({term}).union(*map(above, parents))

    direct, genes = defaultdict(set), defaultdict[str, set[int]](set)
    for row, term in _annotations(gaf, row_of, taxon):
        if (own := ontology.merged.get(term, term)) in ontology.terms:
            direct[own].add(row)
    if not direct:
        raise InputError(
            f"The GO annotations name no gene of {name}. Are both files of that species?"
        )
    for term, rows in direct.items():
        for ancestor in above(term):
            genes[ancestor] |= rows
    for branch, collection in GO_BRANCHES.items():
        for term in sorted(term for term in genes if ontology.terms[term].branch == branch):
            yield collection, f"{ontology.terms[term].name} ({term})", sorted(genes[term])


def _annotations(gaf: pd.DataFrame, row_of: _RowOf, taxon: str) -> Iterator[tuple[int, str]]:
    """Yield each annotation's gene and term. A GAF names its genes in several ways."""
    own = gaf[gaf["taxon"].isin(same_species(taxon))]
    # Another taxon may be a strain or another species. Only accessions tell, as symbols are shared.
    gaf, by_symbol = (own, True) if len(own) else (gaf, False)
    entrez, symbols, aliases = (row_of.get(kind, {}) for kind in ("entrez", "symbol", "alias"))
    accessions = {key.upper(): row for key, row in row_of.get("accession", {}).items()}
    found = {}
    named = gaf[["database", "id", "symbol", "synonyms"]].drop_duplicates(["database", "id"])
    for database, key, symbol, synonyms in named.to_numpy():
        if database == "PR":  # MGI calls an isoform of Mecp2 mMECP2/iso:1.
            symbol = symbol.partition("/")[0].removeprefix("m").capitalize()
        texts = f"{symbol}|{synonyms}".upper().split("|")
        tagged = {accessions[text] for text in texts if text in accessions}
        surest_first = [
            entrez.get(key) if database == "NCBIGene" else accessions.get(key.upper()),
            tagged.pop() if len(tagged) == 1 else None,
            *([symbols.get(symbol), aliases.get(symbol)] if by_symbol else []),
        ]
        if rows := [row for row in surest_first if row is not None]:
            found[database, key] = rows[0]
    if by_symbol or len(found) > len(named) / 2:
        for database, key, term in gaf[["database", "id", "term"]].to_numpy():
            if (database, key) in found:
                yield found[database, key], term
