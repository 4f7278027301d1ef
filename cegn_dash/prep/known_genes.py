"""Symbols, names and terms for the genes of a study, and the joining of its sets by them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cegn_dash.annotation.recognition import Reading, genes_of, readings
from cegn_dash.annotation.species import Species, installed, species_named
from cegn_dash.model.errors import counted
from cegn_dash.model.gene_sets import KnownGenes
from cegn_dash.model.ids import distinct, folded, match_ids
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Matrix, symbols_in
from cegn_dash.prep.gene_ids import renamed

NO_SPECIES = ("none", "off")
_KIND_WORDS = {"entrez": "Entrez ids", "accession": "accessions", "symbol": "symbols"}


class Identified(NamedTuple):
    """A matrix's species, and for each row its gene's entrez, symbol and name, or ""."""

    species: Species
    genes: pd.DataFrame
    notice: Notice


def identify(matrix: Matrix) -> Identified | None:
    """Return the genes of a matrix's rows, unless its species is not known or not wanted."""
    if folded(matrix.species) in NO_SPECIES:
        return None
    told = folded(matrix.species) != "auto"
    candidates = [species_named(matrix.species)] if told else installed()
    found = readings(matrix.annotation, candidates, told=told)
    if not (found or told):
        return None
    species = found[0].species if found else candidates[0]
    rows = genes_of(found) if found else np.full(len(matrix.values), -1)
    own = species.genes.take(pa.array(rows, mask=rows < 0))
    columns = {name: pc.fill_null(own[name], "").to_pylist() for name in own.column_names}
    genes = pd.DataFrame(columns, matrix.values.index, dtype=object)
    return Identified(species, genes, _said(matrix, species, found, int((rows >= 0).sum())))


def with_known_genes(
    matrices: Mapping[str, Matrix], *, join: bool
) -> tuple[dict[str, Matrix], KnownGenes | None]:
    """Add symbols, Entrez ids and names to the annotation. With `join`, sets get common ids."""
    found = {key: own for key, matrix in matrices.items() if (own := identify(matrix))}
    if not found:
        return dict(matrices), None
    theirs = dict.fromkeys(str(name) for m in matrices.values() for name in m.annotation.columns)
    column, about = distinct([*theirs, "entrez_id", "gene_description"])[-2:]
    named = dict(matrices)
    for key, own in found.items():
        annotation = matrices[key].annotation
        symbols = own.genes["symbol"].mask(own.genes["symbol"] == "", symbols_in(annotation))
        added = {"symbol": symbols} if "symbol" not in annotation else {}
        added |= {column: own.genes["entrez"], about: own.genes["name"]}
        notices = (*matrices[key].notices, own.notice)
        named[key] = replace(matrices[key], annotation=annotation.assign(**added), notices=notices)
    (first, home), *others = found.items()
    for key, own in others if join else ():
        named[key] = _joined(named[key], own, named[first], home)
    facts = home.species.about
    gene_sets = tuple(replace(terms, column=column) for terms in home.species.collections)
    return named, KnownGenes(facts.name, facts.version, (*facts.credits,), gene_sets)


def _joined(matrix: Matrix, own: Identified, first: Matrix, home: Identified) -> Matrix:
    """Give a matrix the first one's ids, unless the two are of one species and share theirs."""
    same_species = own.species is home.species
    ours, theirs = _row_of_each_gene(matrix, own), _row_of_each_gene(first, home)
    across = (
        dict(zip(ours, ours, strict=True)) if same_species else own.species.orthologs(home.species)
    )
    names = {row: theirs[across[gene]] for gene, row in ours.items() if across.get(gene) in theirs}
    alike = match_ids(matrix.values.index, first.values.index)
    if not names or (same_species and 2 * len(alike) >= len(names)):
        return matrix
    how = "their genes" if same_species else f"one-to-one orthologs in {home.species.about.title}"
    message = (
        f"{matrix.name}: joined {counted(len(names), 'row')} of {len(matrix.values):,} with "
        f"{first.name}, by {how}. They take its ids, and the rest are listed as left out."
    )
    notice = Notice("genes-joined", message, "To join by id alone, set `join_genes` to off.")
    marked = {row: f"{row} (unmapped)" for row in alike}  # Lest it meet a mere namesake.
    return renamed(matrix, marked | names, notice)


def _row_of_each_gene(matrix: Matrix, own: Identified) -> dict[str, str]:
    """Return a row's id for each gene. Of several probes, that with the highest mean counts."""
    order = np.argsort(matrix.values.mean(axis=1).fillna(-np.inf).to_numpy(), kind="stable")
    entrez = own.genes["entrez"].iloc[order]
    return {gene: str(row) for row, gene in entrez.items() if gene}


def _said(matrix: Matrix, species: Species, found: list[Reading], matched: int) -> Notice:
    rows, about = len(matrix.values), species.about
    told = folded(matrix.species) != "auto"
    by = " and ".join(
        dict.fromkeys(
            f"the {_KIND_WORDS[r.kind]} in '{r.column or matrix.id_column}'" for r in found
        )
    )
    message = (
        f"{matrix.name}: {'taken' if told else 'recognised'} as {about.title}. {matched:,} of "
        f"{counted(rows, 'row')} ({matched / rows:.0%}) match a gene{f', by {by}' * bool(by)}. "
        f"The annotation's version is {about.version}."
    )
    if told and matched < rows / 4:
        return Notice("species", message, "Check the species and the column of ids.", "warning")
    return Notice("species", message, "" if told else "If that is wrong, set `species`.")
