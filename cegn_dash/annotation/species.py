"""The species whose genes are known: the two that are built in, and any that were added."""

import os
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from platformdirs import user_data_path
from pydantic import BaseModel

from cegn_dash.model.arrays import Ints
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.gene_sets import Collection, Credit
from cegn_dash.model.ids import folded

BUILT_IN = Path(__file__).with_name("data")
KINDS = ("entrez", "accession", "symbol", "alias")
"""The kinds of id, surest first. An accession is Ensembl's, a model organism's or a locus tag."""
GO_BRANCHES = {
    "biological_process": "GO process",
    "cellular_component": "GO component",
    "molecular_function": "GO function",
}


class About(BaseModel, defer_build=True):
    """A species' names, and the version and sources of what is known of it."""

    name: str
    common: str = ""
    taxon: str
    version: str
    credits: list[Credit]

    @property
    def title(self) -> str:
        """Its common name, or else its Latin one."""
        return self.common or self.name


@dataclass(frozen=True, eq=False, repr=False)
class Species:
    """A species' file. Its parts are read on first use, and genes go by their rows in `genes`."""

    path: Path
    about: About

    @property
    def added(self) -> bool:
        """Whether it was added or updated, rather than built in."""
        return self.path.parent != BUILT_IN

    @cached_property
    def genes(self) -> pa.Table:
        """A row a gene: entrez, symbol, name."""
        return self.part("genes")

    def find(self, keys: pa.Array, kind: str, *, any_case: bool = False) -> Ints:
        """Return the gene that each id of one kind names, or −1."""
        ids = self._folded[kind] if any_case else self._ids[kind]
        at = pc.index_in(pc.utf8_upper(keys) if any_case else keys, ids["key"])
        return np.asarray(pc.fill_null(ids["gene"].take(at), -1), np.int64)

    def has_accessions_like(self, start: str) -> bool:
        """Tell whether any of its accessions begins with a text."""
        return bool(pc.any(pc.starts_with(self._ids["accession"]["key"], start)).as_py())

    @cached_property
    def collections(self) -> tuple[Collection, ...]:
        """Its terms, whose genes are Entrez ids. Each of GO's has those of the terms below it."""
        terms, entrez = self.part("terms"), self.genes["entrez"].to_numpy()
        found = []
        for name in terms["collection"].unique().to_pylist():
            own = terms.filter(pc.equal(terms["collection"], name))
            genes = own["genes"].combine_chunks()
            pairs = pc.list_parent_indices(genes).to_numpy(), genes.flatten().to_numpy()
            found.append(Collection(name, own["term"].to_pylist(), entrez, *pairs))
        return tuple(found)

    def orthologs(self, other: "Species") -> dict[str, str]:
        """Return the Entrez id in another species of each gene that has just one ortholog there."""
        pairs = self.part("orthologs").to_pydict()
        own, theirs = (pairs.get(species.about.taxon) for species in (self, other))
        return dict(zip(own, theirs, strict=True)) if own and theirs else {}

    @cached_property
    def _ids(self) -> dict[str, pa.Table]:
        ids = self.part("ids")
        ids = ids.set_column(ids.column_names.index("key"), "key", ids["key"].cast(pa.string()))
        return {kind: ids.filter(pc.equal(ids["kind"], kind)) for kind in KINDS}

    @cached_property
    def _folded(self) -> dict[str, pa.Table]:
        """The ids in capitals, without those that then name several genes."""
        tables = {}
        for kind, ids in self._ids.items():
            upper = pa.table({"key": pc.utf8_upper(ids["key"]), "gene": ids["gene"]})
            span = upper.group_by("key").aggregate([("gene", "min"), ("gene", "max")])
            single = span.filter(pc.equal(span["gene_min"], span["gene_max"]))
            tables[kind] = pa.table({"key": single["key"], "gene": single["gene_min"]})
        return tables

    def part(self, name: str) -> pa.Table:
        """Return one of its tables: genes, ids, terms or orthologs."""
        from pyarrow.parquet import ParquetFile

        with zipfile.ZipFile(self.path) as archive:
            return ParquetFile(pa.BufferReader(archive.read(name))).read()


def added_folder() -> Path:
    """Return the folder of the species that were added or updated."""
    data = os.environ.get("CEGN_DATA_DIR") or user_data_path("cegn-dash")
    return Path(os.environ.get("CEGN_SPECIES_DIR") or Path(data, "species"))


def file_name(name: str) -> str:
    """Return the name of a species' file."""
    return f"{name.replace(' ', '_')}.zip"


def installed() -> list[Species]:
    """Return every species. One that was added takes the place of a built-in one of its name."""
    return list((species_in(BUILT_IN) | species_in(added_folder())).values())


def species_in(folder: Path) -> dict[str, Species]:
    """Return the species of a folder's readable files, by name."""
    found = {}
    for path in sorted(folder.glob("[!.]*.zip")):
        with suppress(OSError, ValueError, KeyError, zipfile.BadZipFile):
            species = _opened(path, path.stat().st_mtime_ns)
            found[species.about.name] = species
    return found


def species_named(wanted: str) -> Species:
    """Return a species by its Latin or common name, or by its taxon."""
    known = installed()
    for species in known:
        about = species.about
        if folded(wanted.replace("_", " ")) in map(folded, (about.name, about.title, about.taxon)):
            return species
    raise InputError(
        f"`species` names '{wanted}', which is not installed. Choose from "
        f"{listing((species.about.title for species in known), 20)} or none, or add it with: "
        'cegn species add "Genus species"'
    )


@lru_cache(16)
def _opened(path: Path, _changed: int) -> Species:
    with zipfile.ZipFile(path) as archive:
        return Species(path, About.model_validate_json(archive.read("about")))
