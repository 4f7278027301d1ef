"""`cegn species`: the species whose genes are known."""

from pathlib import Path

import click

from cegn_dash.commands.options import plain_errors
from cegn_dash.commands.progress import show_progress
from cegn_dash.commands.run import PATH


@click.group()
def species() -> None:
    """Add, update, list and remove the species whose genes are known."""


@species.command()
@click.argument("name", nargs=-1, required=True)
@click.option("--from", "folder", type=PATH, help="Take the files from a folder, offline.")
def add(name: tuple[str, ...], folder: Path | None) -> None:
    """Download a species from NCBI and the Gene Ontology, or update it."""
    from cegn_dash.annotation.adding import add_species

    with plain_errors(), show_progress() as progress:
        outcome = add_species(" ".join(name), folder, progress=progress)
    click.echo(outcome)


@species.command("list")
@click.option("--available", is_flag=True, help="List those that can be downloaded instead.")
def list_all(available: bool) -> None:
    """List each installed species' names, version and origin."""
    from cegn_dash.annotation.organisms import organisms
    from cegn_dash.annotation.species import installed

    if available:
        for organism in organisms():
            click.echo(f"{organism.name}\t{organism.common or '-'}")
        return
    for own in installed():
        about, origin = own.about, "added" if own.added else "built in"
        click.echo(f"{about.name}\t{about.common or '-'}\t{about.version}\t{origin}")


@species.command()
@click.argument("name", nargs=-1, required=True)
def remove(name: tuple[str, ...]) -> None:
    """Remove an added species. Human and mouse go back to their built-in versions."""
    from cegn_dash.annotation.adding import remove_species

    with plain_errors():
        remove_species(" ".join(name))
