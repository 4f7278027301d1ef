"""The card of the species whose genes are known, from which one's own machine adds more."""

import dash_mantine_components as dmc
from dash import dcc, html

from cegn_dash.annotation.species import Species, installed
from cegn_dash.web.components.parts import Node, alert, button, card, held_field, hint, row
from cegn_dash.web.guard import workspace
from cegn_dash.workspace import species_job
from cegn_dash.workspace.species_job import SpeciesJob

POLL = "species-poll"
PROGRESS = "species-progress"
ON_A_SERVER = (
    "On a server only the administrator can add or update a species, with the command: "
    'cegn species add "Genus species"'
)


def species_card() -> Node:
    """List the species, and offer to add one or say who can."""
    own_machine = workspace().single_user
    job = species_job.current(workspace()) if own_machine else None
    running = job if job and job.status == "running" else None
    entries = [_entry(own, tools=own_machine and not running) for own in installed()]
    if running:
        below = [html.Div(progress_bar(running), id=PROGRESS), dcc.Interval(id=POLL, interval=1000)]
    else:
        below = [_outcome(job), *_form()] if own_machine else [hint(ON_A_SERVER)]
    about = "Their genes get symbols, names and terms with nothing to upload."
    return card("Species", html.Ul(entries, className="list"), *below, about=about)


def progress_bar(job: SpeciesJob) -> Node:
    """Show the step that a job is at."""
    bar = dmc.Progress(
        value=100 * job.share, animated=True, className="bar", **{"aria-label": "Progress"}
    )
    return html.Div([html.Strong(f"{job.name}: {job.text}"), bar], className="job")


def _entry(species: Species, *, tools: bool) -> Node:
    about = species.about
    facts = [about.common, "added" if species.added else "built in", f"version {about.version}"]
    verbs = {"Update": "add-species"} | ({"Remove": "remove-species"} if species.added else {})
    buttons = [
        button(verb, name, about.name, variant="subtle", size="compact-xs")
        for verb, name in verbs.items()
    ]
    text = html.Div([html.Em(about.name), hint(" · ".join(filter(None, facts)))])
    return html.Li([text, row(*buttons) if tools else None])


def _outcome(job: SpeciesJob | None) -> Node:
    if job is None:
        return None
    dismiss = button("Dismiss", "dismiss-species", size="compact-xs")
    if job.status == "done":
        return alert(job.text, dismiss, level="info")
    return alert(f"{job.name} was not added. {job.text}", dismiss, level="error")


def _form() -> list[Node]:
    name = held_field("species", "Species to add", placeholder="Arabidopsis thaliana")
    return [
        row(name, button("Download and add", "add-species")),
        hint(
            "Adding and updating download public files from NCBI and the Gene Ontology, and for "
            "human and mouse from Reactome and MGI. Nothing of your studies is sent."
        ),
    ]
