"""A project's folder. Every change happens under its lock and replaces project.json whole."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from filelock import FileLock

from cegn_dash import __version__
from cegn_dash.cache import memoize
from cegn_dash.io.files import Source
from cegn_dash.model.errors import InputError
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.study import Prepared
from cegn_dash.pipeline.references import read_collections
from cegn_dash.pipeline.runner import digest
from cegn_dash.pipeline.store import Store
from cegn_dash.results.result import Result
from cegn_dash.storage import results
from cegn_dash.storage.disk import remove, remove_old_drafts, write_text
from cegn_dash.storage.schema import (
    FORMAT,
    UNFINISHED,
    UNTITLED,
    Access,
    Analysis,
    Record,
    Setup,
    now,
)

PARTS = ("files", "prepared", "results", "evidence")
"""The folders that, with project.json, are the whole of a project."""
RECENT = 10
"""Results kept without a name, so that a link on a page that is slightly behind still works."""


class NoSuchProject(InputError):  # noqa: N818
    """The project does not exist, or is not this user's to see."""

    def __init__(self) -> None:
        super().__init__("There is no such project. It may have been deleted.")


class NotAllowed(InputError):  # noqa: N818
    """The visitor may see the project, but not do this."""


def prepared_bytes(prepared: Prepared) -> int:
    """Return about how much memory prepared values take."""
    return sum(8 * frame.size for frame in (*prepared.sets.values(), *prepared.others.values()))


@dataclass(frozen=True)
class Project:
    """Files, settings and results that last. The stage store is apart, and may vanish."""

    folder: Path
    store: Store
    access: Access = "own"
    """What its holder may do. The web layer lowers this to each visitor's rights."""

    @property
    def id(self) -> str:
        """The name of the folder."""
        return self.folder.name

    def read(self) -> Record:
        """Return the project as it is now."""
        try:
            content = json.loads((self.folder / "project.json").read_text("utf-8"))
        except FileNotFoundError:
            raise NoSuchProject from None
        if content["format"] > FORMAT:
            raise InputError("This project was saved by a newer cegn-dash. Upgrade to open it.")
        return Record.model_validate(content)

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
            write_text(self.folder / "project.json", record.model_dump_json())
            self._sweep(record)

    def file(self, sha256: str) -> Path:
        """Return where an upload is kept."""
        return self.folder / "files" / sha256

    def collections(self, setup: Setup) -> tuple[Collection, ...]:
        """Return a setup's gene sets."""
        sources = [
            Source(file.name, self.file(file.sha256)) for file in setup.with_role("gene_sets")
        ]
        return memoize(
            ("collections", *sources),
            lambda: read_collections(sources),
            lambda found: sum(30 * len(c.gene) for c in found),
        )

    def result(self, analysis: Analysis) -> Result:
        """Return a stored result, with its gene sets and whatever evidence it has so far."""
        folder, evidence = self.folder / "results" / analysis.result, self.evidence(analysis)

        def load() -> Result:
            values = self.folder / "prepared" / results.prepared_of(folder)
            prepared = memoize(values, lambda: results.load_prepared(values), prepared_bytes)
            return replace(
                results.load_result(folder, prepared), collections=self.collections(analysis.setup)
            )

        def size(result: Result) -> int:
            return prepared_bytes(result.prepared)

        result = memoize(folder, load, size)
        if not evidence.exists():
            return result
        return memoize(
            (folder, evidence.stat().st_mtime_ns),
            lambda: results.with_evidence(result, evidence),
            size,
        )

    def evidence(self, analysis: Analysis) -> Path:
        """Return where an analysis's evidence is kept."""
        return self.folder / "evidence" / analysis.evidence

    def show(self, record: Record, setup: Setup, result: Result) -> None:
        """Store a result and put it on screen. Call this within `edit`."""
        values, key, evidence = (
            digest([__version__, k]) for k in (setup.prepared_key, setup.key, setup.modules_key)
        )
        results.save_prepared(result.prepared, self.folder / "prepared" / values)
        results.save_result(result, self.folder / "results" / key, values)
        if record.name == UNTITLED:
            record.name = ", ".join(result.sets)[:80]
        bring_forward(record, Analysis(result=key, evidence=evidence, setup=setup))

    def _sweep(self, record: Record) -> None:
        """Delete what nothing refers to any more, and drafts that a killed process left."""
        analyses = [*record.recent, *record.saved]
        setups = [record.setup, *(analysis.setup for analysis in analyses), *self._in_work(record)]
        kept = {analysis.result for analysis in analyses}
        self._keep("files", {file.sha256 for setup in setups for file in setup.files})
        self._keep("evidence", {analysis.evidence for analysis in analyses})
        self._keep("results", kept)
        # Finding out which values the results use means reading them all, so one folder is spared.
        if not kept or len(list((self.folder / "prepared").glob("*"))) > 1:
            folders = [self.folder / "results" / key for key in kept]
            self._keep("prepared", {results.prepared_of(path) for path in folders if path.exists()})
        for part in (".", "jobs", *PARTS):
            remove_old_drafts(self.folder / part)

    def _in_work(self, record: Record) -> list[Setup]:
        """Return the setup of an unfinished job, whose result will need its files."""
        path = self.folder / "jobs" / f"{record.job}.json"
        if not path.exists():
            return []
        job = json.loads(path.read_bytes())
        return [Setup.model_validate(job["setup"])] if job["status"] in UNFINISHED else []

    def _keep(self, kind: str, names: set[str]) -> None:
        for path in (self.folder / kind).glob("[!.]*"):
            if path.name not in names:
                remove(path)


def bring_forward(record: Record, analysis: Analysis) -> None:
    """Make an analysis the one on screen."""
    earlier = [other for other in record.recent if other.result != analysis.result]
    record.recent = [*earlier, analysis.model_copy(update={"name": ""}, deep=True)][-RECENT:]
    record.problem = ""
