"""Readers of the providers' files: NCBI's gene_info, GO's OBO and GAF, GMT and MGI's homology."""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd

from cegn_dash.model.errors import InputError

_GENE_COLUMNS = (
    "#tax_id GeneID Symbol LocusTag Synonyms dbXrefs description type_of_gene Modification_date"
).split()
_GAF_COLUMNS = ["database", "id", "symbol", "term", "synonyms", "taxon"]
_DAMAGE = (ValueError, LookupError, EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error)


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
    with _opened(path, "NCBI's gene_info") as text:
        table = _tabbed(text, _GENE_COLUMNS).rename(columns={"#tax_id": "tax_id"})
        _expect(len(table) > 1 and bool(table["Modification_date"].str.len().eq(8).all()))
    own = (table["tax_id"] == table["tax_id"].mode()[0]) & (table["Symbol"] != "NEWENTRY")
    genes: pd.DataFrame = table[own]
    return genes.replace("-", "").reset_index(drop=True)


def copy_taxa(path: Path, taxa: Collection[str], target: Path) -> int:
    """Copy some taxa out of the gene_info of a whole group, and count their genes."""
    starts = tuple(f"{taxon}\t" for taxon in taxa)
    with _opened(path, "NCBI's gene_info") as text:
        head, lines = text.readline(), [line for line in text if line.startswith(starts)]
        _expect(head.startswith("#tax_id"))
    target.write_text("".join([head, *lines]), "utf-8")
    return len(lines)


def read_ontology(path: Path) -> Ontology:
    """Return the terms that are not obsolete. Only is_a and part_of pass genes upwards."""
    with _opened(path, "an ontology in OBO format") as text:
        ontology = _ontology(text.read())
        parents = {parent for term in ontology.terms.values() for parent in term.parents}
        # A file that was cut short still names the terms that it has lost.
        _expect(len(parents - ontology.terms.keys()) < len(ontology.terms) / 100)
    return ontology


def _ontology(text: str) -> Ontology:
    head, *stanzas = text.split("\n[")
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
    """Return the annotations that hold, and their date.

    The columns are database, id, symbol, term, synonyms and taxon.
    """
    rows, date = [], ""
    with _opened(path, "GO annotations in GAF format") as text:
        for line in text:
            if line.startswith("!"):
                tag, _, value = line.partition(":")
                if not date and tag.lower().replace(" ", "-") == "!date-generated":
                    date = value.strip()[:10]
            elif line.strip():
                cells = line.split("\t")
                _expect(len(cells) >= 15 and cells[4].startswith("GO:"))
                if "NOT" not in cells[3] and cells[6] != "ND":  # ND says that nothing is known.
                    taxon = cells[12].partition("|")[0].partition(":")[2]  # A second is a host's.
                    rows.append((*cells[:3], cells[4], cells[10], taxon))
        _expect(bool(rows))
    return pd.DataFrame(rows, columns=_GAF_COLUMNS, dtype=object), date


def read_gmt(path: Path) -> list[tuple[str, str, list[str]]]:
    """Return each set's name, its description and its genes."""
    with _opened(path, "gene sets in GMT format") as text:
        rows = [line.rstrip("\n").split("\t") for line in text if line.count("\t") > 1]
        _expect(bool(rows))
    return [(name, about, genes) for name, about, *genes in rows]


def read_orthologs(path: Path) -> pd.DataFrame:
    """Return the one-to-one pairs of MGI's homology classes: a column of Entrez ids a taxon."""
    names = {"DB Class Key": "group", "NCBI Taxon ID": "taxon", "EntrezGene ID": "gene"}
    with _opened(path, "MGI's homology classes") as text:
        table = _tabbed(text, list(names)).rename(columns=names).drop_duplicates()
    shared = table.duplicated(["group", "taxon"], keep=False) | table.duplicated("gene", keep=False)
    single = table[~table["group"].isin(table["group"][shared]) & (table["gene"] != "")]
    return single.pivot(index="group", columns="taxon", values="gene").dropna()


def _tabbed(text: IO[str], columns: list[str]) -> pd.DataFrame:
    return pd.read_csv(
        text, sep="\t", usecols=columns, dtype=str, na_filter=False, quoting=csv.QUOTE_NONE
    )


def _expect(holds: bool) -> None:
    if not holds:
        raise ValueError


@contextmanager
def _opened(path: Path, what: str) -> Iterator[IO[str]]:
    """Yield a file's text, and blame the file for what cannot be parsed.

    Its first bytes tell how it is packed, as browsers and proxies unpack files but keep the names.
    """
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(path.open("rb"))
            start = raw.peek(100)
            content: IO[bytes] | gzip.GzipFile = raw
            if start.lstrip().startswith(b"<"):
                raise InputError(f"{path.name} is a web page, not {what}. Try again later.")
            if start.startswith(b"\x1f\x8b"):
                content = gzip.GzipFile(fileobj=raw)
            elif start.startswith(b"PK"):
                archive = stack.enter_context(zipfile.ZipFile(raw))
                content = archive.open(max(archive.infolist(), key=lambda part: part.file_size))
            yield stack.enter_context(io.TextIOWrapper(content, "utf-8", "replace"))
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(f"{path.name} is damaged, or is not {what}. Get it anew.") from None
