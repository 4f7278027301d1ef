"""The buttons of the card of species, and the poll that follows a download."""

from dash import Dash, Input, set_props

from cegn_dash.annotation.adding import remove_species
from cegn_dash.model.errors import InputError
from cegn_dash.web.components.species import ON_A_SERVER, POLL, PROGRESS, progress_bar
from cegn_dash.web.guard import audit, workspace
from cegn_dash.workspace import species_job
from cegn_dash.workspace.workspace import Workspace

from .actions import Click, action
from .feedback import redraw


def register(app: Dash) -> None:
    """Add the poll, which is on the page only while a species is being added."""
    app.callback(Input(POLL, "n_intervals"), prevent_initial_call=True)(follow)


def follow(_polls: int | None) -> None:
    """Show the progress, and redraw once there is an outcome."""
    job = species_job.current(workspace()) if workspace().single_user else None
    if job and job.status == "running":
        set_props(PROGRESS, {"children": progress_bar(job)})
    else:
        redraw()


def _own_machine() -> Workspace:
    if not workspace().single_user:
        raise InputError(ON_A_SERVER)
    return workspace()


@action("add-species")
def _add(click: Click) -> None:
    species_job.start(_own_machine(), click.key or click.text("species"))
    audit("began to add a species")


@action("remove-species")
def _remove(click: Click) -> None:
    species_job.dismiss(_own_machine())
    remove_species(click.key)
    audit("removed a species")


@action("dismiss-species")
def _dismiss(_click: Click) -> None:
    species_job.dismiss(_own_machine())
