"""The building of a species' file from the providers' files."""

import hashlib
import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from cegn_dash.annotation import official_files as official
from cegn_dash.annotation.go_terms import Term, go_terms
from cegn_dash.annotation.species import GO_BRANCHES, KINDS, About, Species
from cegn_dash.model.errors import InputError
from cegn_dash.model.gene_sets import Credit

_NCBI = "NCBI's data policy"
_CC_BY = "CC BY 4.0"
_CARRIED = {
    "gaf": (tuple(GO_BRANCHES.values()), "Gene Ontology|GO annotations"),
    "reactome": (("Reactome",), "Reactome"),
    "cell_types": (("Cell types",), "[Cc]ell.type"),
    "homology": ((), "homology"),
}
"""For each file that an update may lack, its collections and a pattern of its credits."""


class Sources(NamedTuple):
    """The files of one species. Only its genes are needed."""

    gene_info: Path
    ontology: Path | None = None
    gaf: Path | None = None
    reactome: Path | None = None
    cell_types: Path | None = None
    homology: Path | None = None


def build(
    name: str,
    sources: Sources,
    target: Path,
    common: str = "",
    known: Mapping[str, Credit] = {},
    earlier: Species | None = None,
) -> About:
    """Write a species' file. `known` has credits, by field, that the files do not state.

    What the sources lack is carried over from an `earlier` file, with its credits.
    """
    info = official.read_gene_info(sources.gene_info)
    ids, day = _ids(info), info["Modification_date"].max()
    row_of = {
        str(kind): dict(zip(own["key"], own["gene"], strict=True))
        for kind, own in ids.groupby("kind")
    }
    # Where an id is of two kinds, the surer one counts.
    rows = {key: row for kind in reversed(KINDS) for key, row in row_of.get(kind, {}).items()}
    credits = {"gene_info": Credit("NCBI Gene", f"{day[:4]}-{day[4:6]}-{day[6:]}", _NCBI)}
    taxon, terms = str(info["tax_id"][0]), list[Term]()
    if sources.ontology and sources.gaf:
        ontology, (gaf, date) = (
            official.read_ontology(sources.ontology),
            official.read_gaf(sources.gaf),
        )
        terms += go_terms(ontology, gaf, row_of, taxon, name)
        credits["ontology"] = Credit("Gene Ontology", ontology.date, _CC_BY)
        credits["gaf"] = Credit("GO annotations", date, _CC_BY)
    for field, collection, licence in (
        ("reactome", "Reactome", "CC0"),
        ("cell_types", "Cell types", _CC_BY),
    ):
        if path := getattr(sources, field):
            if not (listed := list(_listed_terms(path, collection, rows))):
                raise InputError(f"{path.name} names no gene of {name}. Is it of that species?")
            terms += listed
            credits[field] = Credit(collection, "", licence)
    orthologs = pd.DataFrame({taxon: []}, dtype=str)
    if sources.homology and taxon in (pairs := official.read_orthologs(sources.homology)):
        orthologs, credits["homology"] = pairs, Credit("MGI's homology classes", "", _CC_BY)
    credited = [known.get(field, credit) for field, credit in credits.items()]
    for field, (collections, pattern) in _CARRIED.items():
        if earlier and field not in credits:
            terms += _carried_terms(earlier, collections, row_of["entrez"])
            credited += [own for own in earlier.about.credits if re.search(pattern, own.source)]
            if field == "homology":
                orthologs = earlier.part("orthologs")
    genes = info[["GeneID", "Symbol", "description"]].set_axis(["entrez", "symbol", "name"], axis=1)
    schema = pa.schema(
        {"collection": pa.string(), "term": pa.string(), "genes": pa.list_(pa.int32())}
    )
    parts = {
        "genes": _parquet(genes),
        "ids": _parquet(ids),
        "terms": _parquet(
            pa.Table.from_pylist([dict(zip(schema.names, t, strict=True)) for t in terms], schema)
        ),
        "orthologs": _parquet(orthologs),
    }
    about = About(
        name=name,
        common=common,
        taxon=taxon,
        version=f"{credits['gene_info'].date}+{hashlib.sha256(b''.join(parts.values())).hexdigest()[:8]}",
        credits=credited,
    )
    with zipfile.ZipFile(target, "w") as archive:
        for part, content in {"about": about.model_dump_json().encode(), **parts}.items():
            archive.writestr(zipfile.ZipInfo(part), content)  # No date: equal sources, equal bytes.
    return about


def _ids(info: pd.DataFrame) -> pd.DataFrame:
    """Return each id that names one gene: key, kind, and the gene's row."""
    others = info["dbXrefs"].str.split("|").explode()
    others = others[~others.str.match("MIM|AllianceGenome|miRBase|IMGT|$")]
    tags = info["LocusTag"]
    by_kind = {
        "entrez": info["GeneID"],
        "accession": pd.concat(
            [
                others.str.replace("^[^:]*:?", "", n=1, regex=True),
                tags,
                tags.str.partition("_")[2].where(tags.str.match(r"[A-Z][a-z]{3}_|CELE_|SPOM_"), ""),
            ]
        ),
        "symbol": info["Symbol"],
        "alias": info["Synonyms"].str.split("|").explode(),
    }
    coding, tables = info["type_of_gene"] == "protein-coding", []
    for kind, keys in by_kind.items():
        table = keys[keys != ""].rename("key").rename_axis("gene").reset_index().drop_duplicates()
        if kind != "entrez":
            table = table[~table["key"].str.isdecimal()]
        if kind == "accession":  # An Ensembl gene also lists the RNAs and read-throughs within it.
            is_coding = table["gene"].map(coding)
            table = table[is_coding | ~table["key"].isin(table["key"][is_coding])]
        if kind == "alias":
            table = table[~table["key"].isin(info["Symbol"])]
        tables.append(table.drop_duplicates("key", keep=False).assign(kind=kind))
    ids: pd.DataFrame = pd.concat(tables)
    return ids.sort_values(["kind", "key"]).astype({"gene": "int32"})


def _carried_terms(
    earlier: Species, collections: tuple[str, ...], row_of_entrez: Mapping[str, int]
) -> Iterator[Term]:
    for collection in (own for own in earlier.collections if own.name in collections):
        for label, genes in collection.as_mapping().items():
            if found := _rows(genes, row_of_entrez):
                yield collection.name, label, found


def _rows(genes: list[str], row_of: Mapping[str, int]) -> list[int]:
    return sorted({row_of[gene] for gene in genes if gene in row_of})


def _listed_terms(path: Path, collection: str, rows: Mapping[str, int]) -> Iterator[Term]:
    for name, about, genes in official.read_gmt(path):
        if name.startswith("REACTOME_"):  # MSigDB's copy has lost the spaces and the case.
            name = name.removeprefix("REACTOME_").replace("_", " ").capitalize()
        label = f"{name} ({about})" if re.fullmatch(r"R-[A-Z]{3}-\d+", about) else name
        if found := _rows(genes, rows):
            yield collection, label, found


def _parquet(table: pd.DataFrame | pa.Table) -> bytes:
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table.rename_axis(columns=None), preserve_index=False)
    lists = {"genes.list.element": "DELTA_BINARY_PACKED"} if "genes" in table.column_names else None
    content, plain = io.BytesIO(), table.replace_schema_metadata()
    pq.write_table(
        plain,
        content,
        compression="zstd",
        compression_level=15,
        use_dictionary=False,
        column_encoding=lists,
    )
    return content.getvalue()
