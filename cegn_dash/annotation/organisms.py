"""The species that can be downloaded, and what their providers call their files.

organisms.csv has the eukaryotes of the Gene Ontology's download page of July 2026 (CC BY 4.0), with
the model organism's GAF where there is one and UniProt's otherwise. `group` is NCBI's folder.
"""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from cegn_dash.model.errors import InputError, abridged
from cegn_dash.model.ids import folded

_AT_NCBI = {"Canis lupus familiaris": "Canis familiaris"}
_STRAINS = ({"4932", "559292"}, {"4896", "284812"}, {"4530", "39947"}, {"5833", "36329"})
"""The two yeasts, rice and Plasmodium, which go by the taxon of the species or of one strain."""


class Organism(NamedTuple):
    """A species' names. One that is not listed has only the first."""

    name: str
    common: str = ""
    group: str = ""
    gaf: str = ""

    @property
    def gene_info(self) -> str:
        """The name of NCBI's file of its genes, unpacked."""
        return f"{_AT_NCBI.get(self.name, self.name).replace(' ', '_')}.gene_info"


def organisms() -> list[Organism]:
    """Return the species that can be downloaded."""
    lines = Path(__file__).with_suffix(".csv").read_text("utf-8").splitlines()
    return [Organism(**row) for row in csv.DictReader(lines)]


def organism_named(wanted: str) -> Organism:
    """Return a listed species by its Latin or common name, or any other by its Latin one."""
    name = " ".join(wanted.replace("_", " ").split()).capitalize()
    for known in organisms():
        spellings = (known.name, known.common, _AT_NCBI.get(known.name, ""))
        if name and folded(name) in map(folded, spellings):
            return known
    if not re.fullmatch(r"[A-Z][a-z]{1,30}( [a-z0-9][a-z0-9.-]{0,30}){1,4}", name):
        raise InputError(
            f"'{abridged(wanted, 60)}' is not a species' name. Give the Latin one, such as "
            "Arabidopsis thaliana."
        )
    return Organism(name)


def same_species(taxon: str) -> set[str]:
    """Return a taxon with any other that the providers use for its species."""
    return next((taxa for taxa in _STRAINS if taxon in taxa), {taxon})
