"""The buttons of the card that pairs samples with the rows of a sheet."""

from cegn_dash.model.errors import InputError
from cegn_dash.prep.sample_pairs import as_texts
from cegn_dash.storage.schema import Setup
from cegn_dash.web.components.sample_pairs import pairing_of, proposals_key
from cegn_dash.workspace.projects import edits

from .actions import Click, action


@action("accept-pairs")
def _accept(click: Click) -> None:
    project = click.project()

    def with_them(setup: Setup) -> dict[str, list[str]]:
        pairing = pairing_of(project.reader(setup))
        if proposals_key(pairing) != click.key:
            raise InputError("The proposals have changed meanwhile. Look at the new ones first.")
        return {"match_sample": [*setup.assembly.match_sample, *as_texts(pairing.proposed)]}

    edits.change_options(project, with_them)


@action("forget-pairs")
def _forget(click: Click) -> None:
    edits.set_options(click.project(), {"match_sample": None})
