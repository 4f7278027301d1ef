"""What buttons do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import ALL, MATCH, Dash, Input, State, ctx

from cegn_dash.model.errors import InputError
from cegn_dash.storage.schema import UNTITLED, Record, Sharing
from cegn_dash.web import ids
from cegn_dash.web.guard import audit, locate, member, open_project, project_at, url, workspace
from cegn_dash.workspace import jobs
from cegn_dash.workspace.access import sharing
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.uploads import add_file

from .feedback import go_to, launch, showing_errors
from .forms import plain_options


@dataclass(frozen=True)
class Click:
    """A press of a button, with what was on screen."""

    key: str
    pathname: str
    fields: dict[str, Any]
    options: dict[str, Any]

    def project(self) -> Project:
        """Return the project on screen."""
        return project_at(self.pathname)

    def text(self, name: str) -> str:
        """Return what a field holds."""
        return str(self.fields.get(name) or "").strip()


ACTIONS: dict[str, Callable[[Click], None]] = {}


def action(name: str) -> Callable[[Callable[[Click], None]], None]:
    """Name the function that a button calls."""
    return lambda function: ACTIONS.update({name: function})


def register(app: Dash) -> None:
    """Add the one callback that serves every button."""
    app.callback(
        Input(ids.action(MATCH, MATCH), "n_clicks"),
        State(ids.URL, "pathname"),
        State(ids.field(ALL), "value"),
        State(ids.option(ALL, ALL), "value"),
        prevent_initial_call=True,
    )(press)


def press(clicks: int | None, pathname: str, *_values: Any) -> None:
    """Do what the button stands for."""
    button = ctx.triggered_id
    if clicks and button and button["name"] in ACTIONS:
        _, fields, options = ctx.states_list
        typed = {field["id"]["name"]: field.get("value") for field in fields}
        with showing_errors():
            ACTIONS[button["name"]](
                Click(str(button["key"]), pathname, typed, plain_options(options))
            )


@action("new")
def _new(_click: Click) -> None:
    project = workspace().create(Record(name=UNTITLED, sharing=Sharing(owner=member())))
    go_to(url(f"p/{project.id}/data"))


@action("example")
def _example(_click: Click) -> None:
    go_to(url(f"p/{workspace().example(member()).id}/modules"))


@action("rename")
def _rename(click: Click) -> None:
    if not click.text("name"):
        raise InputError("A project needs a name.")
    with open_project(click.key).edit() as record:
        record.name = click.text("name")[:80]
    go_to(click.pathname)


@action("duplicate")
def _duplicate(click: Click) -> None:
    workspace().duplicate(open_project(click.key), member())


@action("delete")
def _delete(click: Click) -> None:
    project = open_project(click.key)
    workspace().delete(project)
    audit("deleted everything", project)
    go_to(url())


@action("remove-file")
def _remove_file(click: Click) -> None:
    edits.remove_file(click.project(), click.key)
    go_to(click.pathname)


@action("add-collection")
def _add_collection(click: Click) -> None:
    project, path = click.project(), workspace().gene_set_library().get(click.text("collection"))
    project.check_access("edit")
    if path is None:
        raise InputError("The server no longer has that collection.")
    workspace().check_quota(project.read().sharing.owner, path.stat().st_size)
    with path.open("rb") as file:
        add_file(project, path.name, file, path.stat().st_size)
    edits.refresh(project)


@action("exclude")
def _exclude(click: Click) -> None:
    project = click.project()
    excluded = project.read().setup.parameters.preparation.exclude_sample
    edits.set_options(project, {"exclude_sample": list(dict.fromkeys([*excluded, click.key]))})


@action("start")
def _start(click: Click) -> None:
    project = click.project()
    edits.set_options(project, click.options)
    workspace().check_quota(project.read().sharing.owner)
    kinds: dict[str, jobs.Kind] = {"scan": "scan", "resample": "resample"}
    job = jobs.submit(project, kinds.get(click.key, "run"))
    audit(f"started job {job.id} ({job.kind})", project)
    launch(project, job)
    if click.key == "run" and locate(click.pathname)[1] == "network":
        go_to(url(f"p/{project.id}/modules"))


@action("cancel")
def _cancel(click: Click) -> None:
    jobs.cancel(click.project())
    audit("cancelled the job", click.project())


@action("dismiss")
def _dismiss(click: Click) -> None:
    jobs.dismiss(click.project())


@action("save")
def _save(click: Click) -> None:
    project = click.project()
    project.check_access("edit")
    workspace().check_quota(project.read().sharing.owner)
    named_analyses.save(project, click.key, click.text("new-name"))


@action("rename-analysis")
def _rename_analysis(click: Click) -> None:
    named_analyses.save(click.project(), click.key, click.text("name"))
    go_to(click.pathname)


@action("restore")
def _restore(click: Click) -> None:
    named_analyses.restore(click.project(), click.key.strip())


@action("forget")
def _forget(click: Click) -> None:
    named_analyses.forget(click.project(), click.key)
    go_to(click.pathname)


@action("share")
def _share(click: Click) -> None:
    project = click.project()
    project.check_access("own")
    name = workspace().known_user(click.text("member"))
    sharing.set_member(project, name, "edit" if click.key == "edit" else "view")
    audit(f"shared with {name!r}", project)


@action("unshare")
def _unshare(click: Click) -> None:
    sharing.set_member(click.project(), click.key, None)
    audit(f"stopped sharing with {click.key!r}", click.project())


@action("link")
def _link(click: Click) -> None:
    sharing.set_link(click.project(), wanted=click.key == "make")
    audit("made a link" if click.key == "make" else "revoked the link", click.project())


@action("publish")
def _publish(click: Click) -> None:
    sharing.set_published(click.project(), wanted=click.key == "yes")
    audit("published" if click.key == "yes" else "unpublished", click.project())
