"""A server's project. Every change happens under its lock and replaces project.json whole."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import get_args

from filelock import FileLock

from cegn_dash.model.errors import InputError
from cegn_dash.pipeline.plan import Scan
from cegn_dash.pipeline.runner import NotStored, Runner
from cegn_dash.pipeline.store import Store
from cegn_dash.results.result import Result
from cegn_dash.storage.disk import remove, remove_old_drafts
from cegn_dash.storage.folder import PARTS, ProjectFolder
from cegn_dash.storage.schema import (
    UNFINISHED,
    UNTITLED,
    Access,
    Analysis,
    Record,
    Setup,
    name_after,
    now,
)

EXAMPLE_NAME = "Example study (simulated)"
RECENT = 10
"""Results kept without a name, so that a link on a page that is slightly behind still works."""


class NoSuchProject(InputError):  # noqa: N818
    """The error for a project that does not exist, or is not this user's to see."""

    def __init__(self) -> None:
        super().__init__("There is no such project. It may have been deleted.")


class NotAllowed(InputError):  # noqa: N818
    """The error for a visitor who may see the project, but not do this."""


@dataclass(frozen=True)
class Project(ProjectFolder):
    """A server's project, which many processes read and change."""

    store: Store
    """The stage store, which is apart from the project and may vanish."""
    access: Access = "own"
    """What its holder may do. The web layer lowers this to each visitor's rights."""

    @property
    def id(self) -> str:
        """The name of the folder."""
        return self.folder.name

    def read(self) -> Record:
        """Return the project as it is now."""
        try:
            return super().read()
        except FileNotFoundError:
            raise NoSuchProject from None

    def check_access(self, needed: Access) -> None:
        """Refuse what the holder may not do."""
        if get_args(Access).index(self.access) < get_args(Access).index(needed):
            raise NotAllowed(
                "Only the project's owner can do that."
                if needed == "own"
                else "You can look at this project, but not change it."
            )

    @contextmanager
    def locked(self) -> Iterator[Record]:
        """Yield the record, while nothing in the project changes."""
        self.read()
        with FileLock(self.folder / "project.lock"):
            yield self.read()

    @contextmanager
    def edit(self, needed: Access = "edit") -> Iterator[Record]:
        """Yield the record to change. It is saved unless the block raises."""
        self.check_access(needed)
        with self.locked() as record:
            yield record
            record.revision += 1
            record.changed = now()
            self.write(record)
            self._sweep(record)

    def recut(self, setup: Setup) -> Result:
        """Return a setup's result, or raise `NotStored` if that needs a costly stage."""
        return self.reader(setup).result(setup.parameters, Runner(self.store, quick_only=True))

    def stored_scan(self, setup: Setup) -> Scan | None:
        """Return a setup's power scan, if it needs no costly stage."""
        try:
            return self.reader(setup).scan(setup.parameters, Runner(self.store, quick_only=True))
        except NotStored:
            return None

    def show(self, record: Record, setup: Setup, result: Result) -> None:
        """Store a result and put it on screen. Call this within `edit`."""
        if record.name == UNTITLED or (record.name == EXAMPLE_NAME and not setup.simulated):
            record.name = name_after(result.sets)
        bring_forward(record, self.add(record, setup, result))

    def _sweep(self, record: Record) -> None:
        """Delete what nothing refers to any more, and drafts that a killed process left."""
        used = self.in_use(record, *self._in_work(record))
        for part, names in used.items():
            self._keep(part, names)
        # Finding out which values the results use means reading them all, so one folder is spared.
        if not used["results"] or len(list((self.folder / "prepared").glob("*"))) > 1:
            self._keep("prepared", self.prepared_in_use(used["results"]))
        for part in (".", "jobs", *PARTS):
            remove_old_drafts(self.folder / part)

    def _in_work(self, record: Record) -> list[Setup | Analysis]:
        """Return the setup and the analysis of an unfinished job, which will need them."""
        path = self.folder / "jobs" / f"{record.job}.json"
        if not path.exists() or (job := json.loads(path.read_bytes()))["status"] not in UNFINISHED:
            return []
        analyses = [Analysis.model_validate(job["analysis"])] if job.get("analysis") else []
        return [Setup.model_validate(job["setup"]), *analyses]

    def _keep(self, kind: str, names: set[str]) -> None:
        for path in (self.folder / kind).glob("[!.]*"):
            if path.name not in names:
                remove(path)


def bring_forward(record: Record, analysis: Analysis) -> None:
    """Make an analysis the one on screen."""
    earlier = [other for other in record.recent if other.result != analysis.result]
    record.recent = [*earlier, analysis.model_copy(update={"name": ""}, deep=True)][-RECENT:]
    record.problem = ""
