"""Moving a project out of a server and into one, as an archive."""

from pathlib import Path
from typing import IO

from cegn_dash.storage.archive import LOCAL, pack, unpack
from cegn_dash.storage.disk import staged
from cegn_dash.storage.schema import Sharing, new_id
from cegn_dash.workspace.projects.project import Project
from cegn_dash.workspace.workspace import Workspace


def export_project(project: Project, target: Path | IO[bytes]) -> None:
    """Write a project as an archive."""
    with project.locked() as record:
        pack(project, record, target)


def import_project(workspace: Workspace, source: Path | IO[bytes], owner: str) -> Project:
    """Make a new project of an archive, once all of it is known to be sound."""
    project = workspace.project(new_id())
    with staged(project.folder) as folder:
        draft = unpack(source, folder, lambda size: workspace.check_quota(owner, size))
        draft.write(draft.read().model_copy(update={"sharing": Sharing(owner=owner), **LOCAL}))
    return project
