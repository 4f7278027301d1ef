"""Uploads and the health check, and how routes answer errors."""

import shutil
from tempfile import TemporaryFile

from flask import Blueprint, Response, request
from pydantic import ValidationError

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.model.errors import InputError
from cegn_dash.model.spelling import in_words
from cegn_dash.storage.disk import disk_failure
from cegn_dash.web.guard import audit, member, open_project, workspace
from cegn_dash.workspace.projects import notes
from cegn_dash.workspace.projects.drops import drop_folder, receive
from cegn_dash.workspace.projects.edits import refresh
from cegn_dash.workspace.projects.project import NoSuchProject, NotAllowed
from cegn_dash.workspace.projects.transfer import import_project
from cegn_dash.workspace.projects.uploads import add_drop, add_file

routes = Blueprint("cegn", __name__)


@routes.app_errorhandler(InputError)
def refuse(error: InputError) -> Response:
    """Answer bad input with its message, as plain text."""
    status = {NoSuchProject: 404, NothingToShow: 404, NotAllowed: 403}.get(type(error), 400)
    return Response(in_words(str(error)), status, mimetype="text/plain")


@routes.app_errorhandler(OSError)
def disk_failed(error: OSError) -> Response:
    """Say that the disk is at fault, without naming a path on it."""
    return Response(disk_failure(error), 507, mimetype="text/plain")


@routes.get("/healthz")
def health() -> str:
    """Answer 200 while the server is up."""
    return "ok"


@routes.put("/upload/<project_id>")
def upload(project_id: str) -> str:
    """Stream the request's body into a project or, with `drop`, to the files that wait for it."""
    project, size, name = open_project(project_id), _body_size(), request.args.get("name", "")
    project.check_access("edit")
    workspace().check_quota(project.read().sharing.owner, size)
    if "drop" in request.args:
        receive(drop_folder(project, request.args["drop"]), name, request.stream, size)
    else:
        add_file(project, name, request.stream, size)
        refresh(project)
    audit(f"uploaded {size} bytes", project)
    return "ok"


@routes.post("/upload/<project_id>")
def finish_upload(project_id: str) -> Response:
    """Take the files of a drop into a project, and answer with what the user should be told."""
    project = open_project(project_id)
    folder = drop_folder(project, request.args.get("drop", ""))
    told = add_drop(project, folder, request.args.get("replaces", ""))
    refresh(project)
    return Response(told, mimetype="text/plain")


@routes.post("/note/<project_id>")
def save_note(project_id: str) -> dict[str, int]:
    """Save a `Draft`, and answer with a revision that has it."""
    project = open_project(project_id)
    try:
        draft = notes.Draft.model_validate_json(request.get_data())
    except ValidationError:
        raise InputError("That is no note. Reload the page.") from None
    notes.write(project, draft)
    return {"revision": project.read().revision}


@routes.put("/import")
def import_archive() -> str:
    """Make a project of the archive in the request's body."""
    owner = member()
    workspace().check_quota(owner, _body_size())
    with TemporaryFile() as file:
        shutil.copyfileobj(request.stream, file)
        audit("imported an archive", import_project(workspace(), file, owner))
    return "ok"


def _body_size() -> int:
    if request.content_length is None:
        raise InputError("The upload did not state its size. Send a Content-Length header.")
    return request.content_length
