"""Who may do what with a project."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from cegn_dash.model.errors import InputError
from cegn_dash.pipeline.runner import NotStored
from cegn_dash.storage.schema import Access, Sharing
from cegn_dash.workspace.projects.pinned_stages import needed_stages
from cegn_dash.workspace.projects.project import Project


@dataclass(frozen=True)
class Visitor:
    """Whoever sent a request."""

    name: str | None
    """The user's name: None if not signed in, and "" on a server without accounts."""
    links: Collection[str] = ()

    def access(self, sharing: Sharing, *, demo: bool) -> Access | None:
        """Return what this visitor may do, or None if the project is not theirs to see."""
        if self.name in ("", sharing.owner):
            return "own"
        if self.name in sharing.members:
            return sharing.members[self.name]
        linked = any(map(sharing.opens_with, self.links))
        return "view" if linked or (demo and sharing.published) else None


def set_member(project: Project, name: str, access: str | None) -> None:
    """Let a user view or edit a project, or neither."""
    with project.edit("own") as record:
        members: dict[str, str] = dict(record.sharing.members)
        members.pop(name, None)
        if access:
            members[name] = access
        record.sharing = Sharing.model_validate(dict(record.sharing) | {"members": members})


def set_link(project: Project, *, wanted: bool) -> None:
    """Make a new read-only link, or revoke it. Either way the earlier one stops working."""
    with project.edit("own") as record:
        record.sharing.link = secrets.token_hex(24) if wanted else None


def set_published(project: Project, *, wanted: bool) -> None:
    """Show a project to the demo's visitors, or no longer."""
    project.check_access("own")
    project.store.pin(project.id, _stages_for_visitors(project) if wanted else ())
    with project.edit("own") as record:
        record.sharing.published = wanted


def _stages_for_visitors(project: Project) -> set[str]:
    current = project.read().current
    if current is None:
        raise InputError("Run the analysis before you publish it.")
    with suppress(NotStored):
        keys = needed_stages(project, current)
        if all(project.store.find(key) is not None for key in keys):
            return keys
    raise InputError(
        "The network is no longer in the cache. Press Rebuild on the Network screen first."
    )
