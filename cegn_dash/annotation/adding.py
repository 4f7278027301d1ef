"""The adding, updating, listing and removing of species."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

import pandas as pd

from cegn_dash.annotation.organisms import organism_named, same_species
from cegn_dash.annotation.species import (
    BUILT_IN,
    About,
    added_folder,
    file_name,
    installed,
    species_in,
    species_named,
)
from cegn_dash.model.errors import InputError, counted
from cegn_dash.model.progress import Progress, ignore


def add_species(
    name: str, folder: str | PathLike[str] | None = None, *, progress: Progress = ignore
) -> str:
    """Add or update a species, and return a sentence on what is now known of it.

    Without a folder, its files are downloaded. If anything fails, nothing changes.

    Args:
        name: Its Latin name, such as "Arabidopsis thaliana".
        folder: A folder with NCBI's gene_info and, for terms, GO's GAF and go-basic.obo.
        progress: A function that takes each step's name and its finished share.

    Example:
        >>> cegn.add_species("Arabidopsis thaliana")  # doctest: +SKIP
    """
    from cegn_dash.annotation import sources
    from cegn_dash.annotation.build import build

    organism = organism_named(name)
    with _scratch() as scratch:
        files = (
            sources.downloaded(organism, scratch, progress)
            if folder is None
            else sources.in_folder(organism, Path(folder), scratch)
        )
        progress("Building the annotation", 0)
        earlier = (species_in(added_folder()) | species_in(BUILT_IN)).get(organism.name)
        draft = scratch / file_name(organism.name)
        about = build(organism.name, files, draft, organism.common, earlier=earlier)
        _check_taxon(about, files.gene_info)
        draft.replace(added_folder() / draft.name)
    progress("Building the annotation", 1)
    species = species_named(about.name)
    terms = species.part("terms").num_rows
    return (
        f"{about.name} is installed, with {counted(species.genes.num_rows, 'gene')} and "
        f"{counted(terms, 'term')}. Its version is {about.version}."
    )


def list_species() -> pd.DataFrame:
    """Return the installed species: name, common name, taxon, version, and whether it was added.

    Example:
        >>> "Mus musculus" in cegn.list_species()["name"].tolist()
        True
    """
    return pd.DataFrame(
        [own.about.model_dump(exclude={"credits"}) | {"added": own.added} for own in installed()]
    )


def remove_species(name: str) -> None:
    """Remove a species that was added. Human and mouse go back to their built-in versions.

    Args:
        name: Its Latin or common name.

    Example:
        >>> cegn.remove_species("Arabidopsis thaliana")  # doctest: +SKIP
    """
    try:
        species = species_named(name)
    except InputError:
        raise InputError(f"'{name}' is not installed.") from None
    if not species.added:
        raise InputError(f"{species.about.name} is built in, and cannot be removed.")
    species.path.unlink()


def _check_taxon(about: About, gene_info: Path) -> None:
    """Refuse genes whose taxon contradicts an installed species."""
    for other in (species.about for species in installed()):
        if (other.name == about.name) != (other.taxon in same_species(about.taxon)):
            raise InputError(
                f"{gene_info.name} has the genes of taxon {about.taxon}, and the installed "
                f"{other.name} is taxon {other.taxon}. Is the file of another species?"
            )


@contextmanager
def _scratch() -> Iterator[Path]:
    """Yield an empty folder beside the species, to one process at a time."""
    from filelock import FileLock, Timeout

    scratch = added_folder() / ".adding"
    scratch.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(scratch.with_name(".lock")).acquire(blocking=False)
    except Timeout:
        raise InputError("Another species is being added. Wait for it to finish.") from None
    with lock:
        shutil.rmtree(scratch, ignore_errors=True)  # A killed process leaves its own.
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
