"""The guard: the one way from a request to a project.

It hands out a project that knows what its visitor may do, and refuses every write beyond that.
tests/web/test_guard.py tries each callback and route against it.
"""

from collections.abc import Iterator
from dataclasses import replace

from flask import current_app, request, session
from flask_login import current_user

from cegn_dash.model.errors import InputError
from cegn_dash.storage.schema import Record
from cegn_dash.web.proxies import peer_address
from cegn_dash.workspace.access.accounts import user_name
from cegn_dash.workspace.access.sharing import Visitor
from cegn_dash.workspace.log import log
from cegn_dash.workspace.projects.project import NoSuchProject, Project
from cegn_dash.workspace.workspace import Workspace


def workspace() -> Workspace:
    """Return the running server's workspace."""
    found: Workspace = current_app.extensions["cegn"]
    return found


def url(path: str = "") -> str:
    """Return the address of a path within the application."""
    return workspace().settings.prefix + path


def visitor() -> Visitor:
    """Return who is asking."""
    settings, links = workspace().settings, session.get("links", ())
    if workspace().single_user:
        return Visitor("")
    if settings.user_header:
        if not settings.trusts(peer_address()):
            return Visitor(None, links)
        return Visitor(user_name(request.headers.get(settings.user_header, "")) or None, links)
    return Visitor(current_user.name if current_user.is_authenticated else None, links)


def member() -> str:
    """Return the name of a visitor who may have projects."""
    if (name := visitor().name) is None:
        raise InputError("Only users who are signed in can do that.")
    return name


def open_project(project_id: str) -> Project:
    """Return a project with the visitor's rights. One that is not theirs seems not to exist."""
    project = workspace().project(project_id)
    access = visitor().access(project.read().sharing, demo=workspace().settings.demo)
    if access is None:
        raise NoSuchProject
    return replace(project, access=access)


def visible_projects() -> Iterator[tuple[Project, Record]]:
    """Yield the projects that the visitor may see, with their rights."""
    who, demo = visitor(), workspace().settings.demo
    for project, record in workspace().projects():
        if access := who.access(record.sharing, demo=demo):
            yield replace(project, access=access), record


def audit(what: str, project: Project | None = None) -> None:
    """Log who did what. Names of files, genes and samples are data, and stay out."""
    name = visitor().name
    who = "a visitor" if name is None else name or "the local user"
    log.info("%r %s%s", who, what, f" in project {project.id}" if project else "")


def locate(pathname: str) -> tuple[str | None, str]:
    """Return the project id and the screen that an address names."""
    parts = pathname.removeprefix(workspace().settings.prefix).strip("/").split("/")
    if parts[0] != "p" or len(parts) < 2:
        return None, "home"
    return parts[1], parts[2] if len(parts) > 2 else "data"


def project_at(pathname: str) -> Project:
    """Return the project that an address names."""
    return open_project(locate(pathname)[0] or "")
