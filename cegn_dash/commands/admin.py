"""`cegn user` and `cegn project`: looking after a data folder."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cegn_dash.commands.options import given, plain_errors
from cegn_dash.commands.run import PATH
from cegn_dash.commands.serve import data_dir as data_dir_option
from cegn_dash.model.errors import InputError

if TYPE_CHECKING:
    from cegn_dash.workspace.workspace import Workspace


@contextmanager
def _workspace(data_dir: Path | None) -> Iterator["Workspace"]:
    from cegn_dash.settings import Settings
    from cegn_dash.workspace.workspace import Workspace

    with plain_errors():
        yield Workspace(Settings.load(**given({"data_dir": data_dir})))


def _password() -> str:
    """Ask on a terminal, or take a line of standard input. An argument would show in ps."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))


@click.group()
def user() -> None:
    """Look after accounts. With the first one, the server asks everyone to sign in."""


@user.command("add")
@click.argument("name")
@data_dir_option
def add_user(name: str, data_dir: Path | None) -> None:
    """Make an account."""
    with _workspace(data_dir) as workspace:
        workspace.accounts.add(name, _password())
        if any(not record.sharing.owner for _, record in workspace.projects()):
            click.echo(
                "Projects from before there were accounts have no owner: see `cegn project give`."
            )


@user.command()
@click.argument("name")
@data_dir_option
def passwd(name: str, data_dir: Path | None) -> None:
    """Set a new password, which signs the user out everywhere."""
    with _workspace(data_dir) as workspace:
        workspace.accounts.set_password(workspace.accounts.existing(name), _password())


@user.command()
@click.argument("name")
@data_dir_option
def remove(name: str, data_dir: Path | None) -> None:
    """Delete an account. Its projects stay, without an owner."""
    with _workspace(data_dir) as workspace:
        workspace.remove_user(name)


@user.command("list")
@data_dir_option
def list_users(data_dir: Path | None) -> None:
    """List the accounts, with the disk space that each uses."""
    with _workspace(data_dir) as workspace:
        for name in workspace.accounts.names():
            click.echo(f"{name}\t{workspace.usage(name) / 2**30:.2f} GB")


@click.group()
def project() -> None:
    """Look after the dashboard's projects."""


@project.command("list")
@data_dir_option
def list_projects(data_dir: Path | None) -> None:
    """List each project's id, owner and name."""
    with _workspace(data_dir) as workspace:
        for found, record in workspace.projects():
            click.echo(f"{found.id}\t{record.sharing.owner or '-'}\t{record.name!r}")


@project.command()
@click.argument("project_id")
@click.argument("archive", type=PATH)
@data_dir_option
def export(project_id: str, archive: Path, data_dir: Path | None) -> None:
    """Write a project as one archive."""
    from cegn_dash.storage.disk import staged
    from cegn_dash.workspace.projects.transfer import export_project

    with _workspace(data_dir) as workspace:
        if archive.exists():
            raise InputError(f"{archive} exists already. Name another file.")
        with staged(archive) as draft:
            export_project(workspace.project(project_id), draft)


@project.command("import")
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--owner", default="", help="The user who gets it, on a server with accounts.")
@data_dir_option
def import_archive(archive: Path, owner: str, data_dir: Path | None) -> None:
    """Make a new project of an archive, and print its id."""
    from cegn_dash.workspace.projects.transfer import import_project

    with _workspace(data_dir) as workspace:
        click.echo(import_project(workspace, archive, owner and workspace.known_user(owner)).id)


@project.command()
@click.argument("project_id")
@click.argument("owner")
@data_dir_option
def give(project_id: str, owner: str, data_dir: Path | None) -> None:
    """Give a project to a user."""
    with _workspace(data_dir) as workspace, workspace.project(project_id).edit() as record:
        record.sharing.owner = workspace.known_user(owner)


@project.command()
@click.argument("project_id")
@click.option("--undo", is_flag=True, help="Take it off the demo.")
@data_dir_option
def publish(project_id: str, undo: bool, data_dir: Path | None) -> None:
    """Show a project to every visitor of the demo."""
    from cegn_dash.workspace.access.sharing import set_published

    with _workspace(data_dir) as workspace:
        set_published(workspace.project(project_id), wanted=not undo)
