"""Readers of the providers' files: NCBI's gene_info, GO's OBO and GAF, GMT and MGI's homology."""

import csv
import io
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa


class Term(NamedTuple):
    """A term of the Gene Ontology, with the terms that it is a kind or a part of."""

    name: str
    branch: str
    parents: list[str]


class Ontology(NamedTuple):
    """The terms by id, the ids that were merged into them, and the release."""

    terms: dict[str, Term]
    merged: dict[str, str]
    date: str


def read_gene_info(path: Path) -> pd.DataFrame:
    """Return NCBI's genes of a file's main taxon, with "" where a cell has nothing."""
    table = _tabbed(path).rename(columns={"#tax_id": "tax_id"})
    own = (table["tax_id"] == table["tax_id"].mode()[0]) & (table["Symbol"] != "NEWENTRY")
    genes: pd.DataFrame = table[own]
    return genes.replace("-", "").reset_index(drop=True)


def read_ontology(path: Path) -> Ontology:
    """Return the terms that are not obsolete. Only is_a and part_of pass genes upwards."""
    head, *stanzas = "".join(_lines(path)).split("\n[")
    terms, merged = {}, dict[str, str]()
    for stanza in (stanza for stanza in stanzas if stanza.startswith("Term]")):
        tags = [line.partition(": ")[::2] for line in stanza.splitlines()]
        single = dict(tags)
        if single.get("is_obsolete") != "true":
            parents = [value.split()[0] for tag, value in tags if tag == "is_a"]
            relations = (value.split() for tag, value in tags if tag == "relationship")
            parents += [words[1] for words in relations if words[0] == "part_of"]
            terms[single["id"]] = Term(single["name"], single["namespace"], parents)
            merged |= {value: single["id"] for tag, value in tags if tag == "alt_id"}
    release = dict(line.partition(": ")[::2] for line in head.splitlines()).get("data-version", "")
    return Ontology(terms, merged, next((p for p in release.split("/") if p[:1].isdigit()), ""))


def read_gaf(path: Path) -> tuple[pd.DataFrame, str]:
    """Return the annotations that hold (id, symbol, term, synonyms, taxon), and their date."""
    head = list(takewhile(lambda line: line.startswith("!"), _lines(path)))
    dates = (line for line in head if line.lower().replace(" ", "-").startswith("!date-generated"))
    columns = {
        1: "id",
        2: "symbol",
        3: "qualifier",
        4: "term",
        6: "code",
        10: "synonyms",
        12: "taxon",
    }
    table = _tabbed(path, header=None, skiprows=len(head), usecols=list(columns)).rename(
        columns=columns
    )
    # ND says that nothing is known.
    holds = ~table["qualifier"].str.contains("NOT") & (table["code"] != "ND")
    return table[holds], next((line.partition(":")[2].strip()[:10] for line in dates), "")


def read_gmt(path: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Yield each set's name, its description and its genes."""
    for line in _lines(path):
        if line.count("\t") > 1:
            name, about, *genes = line.rstrip("\r\n").split("\t")
            yield name, about, genes


def read_orthologs(path: Path) -> pd.DataFrame:
    """Return the one-to-one pairs of MGI's homology classes: a column of Entrez ids a taxon."""
    names = {"DB Class Key": "group", "NCBI Taxon ID": "taxon", "EntrezGene ID": "gene"}
    table = _tabbed(path, usecols=list(names)).rename(columns=names).drop_duplicates()
    shared = table.duplicated(["group", "taxon"], keep=False) | table.duplicated("gene", keep=False)
    single = table[~table["group"].isin(table["group"][shared]) & (table["gene"] != "")]
    return single.pivot(index="group", columns="taxon", values="gene").dropna()


def _tabbed(path: Path, **how: object) -> pd.DataFrame:
    options = {"sep": "\t", "dtype": str, "na_filter": False, "quoting": csv.QUOTE_NONE, **how}
    table: pd.DataFrame = pd.read_csv(path, **options)  # type: ignore[call-overload]
    return table


def _lines(path: Path) -> Iterator[str]:
    with io.TextIOWrapper(pa.input_stream(path), "utf-8") as text:  # It unpacks a .gz.
        yield from text
