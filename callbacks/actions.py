"""What buttons do."""

from collections.abc import Callable
from typing import Any

from dash import Dash, Input
from pydantic import BaseModel

from cegn_dash.model.errors import InputError
from cegn_dash.storage.schema import UNTITLED, Record, Setup, Sharing
from cegn_dash.web import ids
from cegn_dash.web.guard import audit, locate, member, open_project, project_at, url, workspace
from cegn_dash.workspace import jobs
from cegn_dash.workspace.access import sharing
from cegn_dash.workspace.projects import edits, history, named_analyses, notes
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.projects.uploads import add_file, add_part, use_again

from .feedback import go_to, launch, showing_errors


class Click(BaseModel):
    """A press of a button, with what was on screen. assets/buttons.js sends it."""

    name: str
    key: str
    pathname: str
    fields: dict[str, str]

    def project(self) -> Project:
        """Return the project on screen."""
        return project_at(self.pathname)

    def text(self, name: str) -> str:
        """Return what a field holds."""
        return self.fields.get(name, "").strip()


ACTIONS: dict[str, Callable[[Click], None]] = {}


def action(name: str) -> Callable[[Callable[[Click], None]], None]:
    """Name the function that a button calls."""
    return lambda function: ACTIONS.update({name: function})


def register(app: Dash) -> None:
    """Add the one callback that serves every button."""
    app.callback(Input(ids.PRESS, "data"), prevent_initial_call=True)(press)


def press(data: dict[str, Any]) -> None:
    """Do what the button stands for."""
    click = Click.model_validate(data)
    if click.name in ACTIONS:
        with showing_errors():
            ACTIONS[click.name](click)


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


@action("use-file")
def _use_file(click: Click) -> None:
    use_again(click.project(), click.key)
    edits.refresh(click.project())


@action("add-part")
def _add_part(click: Click) -> None:
    add_part(click.project(), click.key)


@action("exclude")
def _exclude(click: Click) -> None:
    def with_it(setup: Setup) -> dict[str, list[str]]:
        excluded = setup.parameters.preparation.exclude_sample
        return {"exclude_sample": list(dict.fromkeys([*excluded, click.key]))}

    edits.change_options(click.project(), with_it)


@action("undo")
def _undo(click: Click) -> None:
    edits.undo(click.project(), click.key)


@action("redo")
def _redo(click: Click) -> None:
    edits.undo(click.project(), click.key, back=False)


@action("clear-history")
def _clear_history(click: Click) -> None:
    history.clear(click.project())
    go_to(click.pathname)


@action("delete-note")
def _delete_note(click: Click) -> None:
    note, _, version = click.key.partition(" ")
    notes.delete(click.project(), note, version)


@action("start")
def _start(click: Click) -> None:
    project = click.project()
    project.check_access("edit")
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
    named_analyses.restore(click.project(), click.key)


@action("go-back")
def _go_back(click: Click) -> None:
    project = click.project()
    named_analyses.go_back(project, named_analyses.find(project.read(), click.key))


@action("go-back-to-job")
def _go_back_to_job(click: Click) -> None:
    project = click.project()
    if (job := jobs.current(project, project.read())) and job.analysis:
        named_analyses.go_back(project, job.analysis)


@action("show-evidence")
def _show_evidence(click: Click) -> None:
    named_analyses.show_evidence(click.project(), click.key)


@action("forget-evidence")
def _forget_evidence(click: Click) -> None:
    named_analyses.forget_evidence(click.project(), click.key)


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
