"""The gathering of a species' official files, from their providers or from a folder."""

from difflib import get_close_matches
from functools import partial
from pathlib import Path

from cegn_dash.annotation.build import Sources
from cegn_dash.annotation.downloads import NotOffered, Providers, download
from cegn_dash.annotation.official_files import copy_taxa, read_gaf
from cegn_dash.annotation.organisms import Organism, organisms, same_species
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.progress import Progress

_ONTOLOGY = "go-basic.obo"
_REACTOME = "ReactomePathways.gmt"
_HOMOLOGY = "HOM_MouseHumanSequence.rpt"
_WITH_REACTOME = ("Homo sapiens",)
_WITH_HOMOLOGY = ("Homo sapiens", "Mus musculus")


def downloaded(organism: Organism, scratch: Path, progress: Progress) -> Sources:
    """Download a species' files into a scratch folder."""
    name, hosts = organism.name, Providers.load()
    if not organism.gaf:
        close = get_close_matches(name, [known.name for known in organisms()], 1, 0.8)
        raise InputError(
            f"No download is known for {name}. "
            + (f"Did you mean {close[0]}? " if close else "")
            + "To see which are, run: cegn species list --available. Any other is added from "
            "a folder of its files."
        )

    def get(host: str, path: str) -> Path:
        target = scratch / Path(path).name
        tick = partial(progress, f"Downloading {target.name}")
        tick(0)
        download(f"{host.rstrip('/')}/{path}", target, hosts, tick)
        return target

    gaf = get(hosts.go_url, f"annotations/gaf/{organism.gaf}.gaf.gz")
    try:
        genes = get(hosts.ncbi_url, f"{organism.group}/{organism.gene_info}.gz")
    except NotOffered:  # Only the better-known species have a file of their own.
        group = get(hosts.ncbi_url, f"{organism.group}/All_{organism.group}.gene_info.gz")
        genes = _out_of_group(organism, group, gaf, scratch)
    return Sources(
        genes,
        get(hosts.go_url, f"ontology/{_ONTOLOGY}"),
        gaf,
        reactome=get(hosts.reactome_url, f"{_REACTOME}.zip") if name in _WITH_REACTOME else None,
        homology=get(hosts.mgi_url, _HOMOLOGY) if name in _WITH_HOMOLOGY else None,
    )


def in_folder(organism: Organism, folder: Path, scratch: Path) -> Sources:
    """Find a species' files, packed or not, under the names that their providers give them."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")

    def find(*patterns: str) -> Path | None:
        for pattern in patterns:
            found = sorted(path for path in folder.glob(pattern) if path.name[0] != ".")
            if len({path.name.removesuffix(".gz").removesuffix(".zip") for path in found}) > 1:
                raise InputError(
                    f"{folder} has {listing(path.name for path in found)}. "
                    f"Leave only the one for {organism.name}."
                )
            if found:
                return found[0]
        return None

    code = organism.gaf.partition("-")[0]
    gaf = find(f"{organism.gaf}.gaf*", f"{code}[-.]*gaf*", "*.gaf*") if code else find("*.gaf*")
    ontology = find(f"{_ONTOLOGY}*", "*.obo*") if gaf else None
    if gaf and not ontology:
        raise InputError(f"{folder} has {gaf.name}, but not {_ONTOLOGY}, which names its terms.")
    genes = find(f"{organism.gene_info}*")
    if not genes and gaf and (group := find(f"All_{organism.group}.gene_info*", "All_*_info*")):
        genes = _out_of_group(organism, group, gaf, scratch)
    if not genes:
        raise InputError(f"{folder} has no {organism.gene_info}.gz, NCBI's file of its genes.")
    return Sources(
        genes,
        ontology,
        gaf,
        reactome=find(f"{_REACTOME}*") if organism.name in _WITH_REACTOME else None,
        homology=find(f"{_HOMOLOGY}*") if organism.name in _WITH_HOMOLOGY else None,
    )


def _out_of_group(organism: Organism, group: Path, gaf: Path, scratch: Path) -> Path:
    """Return a gene_info of the taxon that the GAF is about."""
    taxon, target = read_gaf(gaf)[0]["taxon"].mode()[0], scratch / organism.gene_info
    if not copy_taxa(group, same_species(taxon), target):
        raise InputError(f"{group.name} has no gene of {organism.name} (taxon {taxon}).")
    return target
