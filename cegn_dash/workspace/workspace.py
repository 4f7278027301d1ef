"""The data folder: projects, the stage store and the queue."""

import io
import re
import secrets
import shutil
import socket
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from cegn_dash.model.errors import InputError
from cegn_dash.model.parameters import Resampling
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Store
from cegn_dash.resampling.run import ResamplingRun
from cegn_dash.settings import Settings, is_loopback
from cegn_dash.simulation.example import example_files
from cegn_dash.storage.disk import remove, remove_old_drafts, size_of, staged, write_text
from cegn_dash.storage.evidence import add_evidence, shown_evidence
from cegn_dash.storage.folder import PARTS
from cegn_dash.storage.schema import Record, Setup, Sharing, new_id
from cegn_dash.workspace.access.accounts import Accounts, user_name
from cegn_dash.workspace.access.sharing import set_published
from cegn_dash.workspace.jobs.queue import Queue
from cegn_dash.workspace.projects.project import EXAMPLE_NAME, NoSuchProject, Project
from cegn_dash.workspace.projects.uploads import add_file

EXAMPLE_OPTIONS = {"set_modules": True}
DEMO_ID = "0" * 24
_DEMO_EVIDENCE = {
    "bootstraps": 40,
    "permutations": 40,
    "preservation_permutations": 20,
    "network_resamples": 1000,
}
OPEN_SERVER = (
    "Without accounts, anyone who could reach it would see every project. To share it, make an "
    "account with `cegn user add NAME`, set CEGN_USER_HEADER behind a sign-on proxy, or set "
    "CEGN_DEMO=1."
)


class Workspace:
    """Everything that a server keeps. Only its own user can read the folders."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.folder = settings, settings.data_dir.resolve()
        for part in ("projects", "cache"):
            self.private_folder(part)
        self.accounts = Accounts(self.private_folder("accounts") / "users.json")
        self.store = Store(self.folder / "cache", int(settings.cache_gb * 2**30))
        memory = (settings.memory_gb or 0) * 2**30 or psutil.virtual_memory().total * 0.7
        self.queue = Queue(
            self.folder / "cache" / f"queue-{socket.gethostname()}", int(memory), settings.jobs
        )

    @property
    def single_user(self) -> bool:
        """Whether this is someone's own machine: loopback only, and no login."""
        return not (self.settings.demo or self.settings.user_header or self.accounts.in_use)

    @property
    def has_login(self) -> bool:
        """Whether users sign in here, rather than at a proxy or not at all."""
        return self.accounts.in_use and not self.settings.user_header

    def check_address(self, host: str) -> None:
        """Refuse to listen beyond loopback with nothing to tell users apart."""
        if self.single_user and not is_loopback(host):
            raise InputError(f"The server will not listen on {host}. {OPEN_SERVER}")

    def private_folder(self, name: str) -> Path:
        """Return a folder that only the server's own user can open, as diskcache unpickles."""
        (self.folder / name).mkdir(parents=True, exist_ok=True, mode=0o700)
        return self.folder / name

    def secret(self) -> str:
        """Return the key that signs cookies. It outlives restarts, and all processes share it."""
        path = self.private_folder("accounts") / "secret"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_text(path, secrets.token_hex(32))
        return path.read_text()

    def known_user(self, name: str) -> str:
        """Return the name of a user. A sign-on proxy's users cannot be looked up."""
        if not user_name(name):
            raise InputError("Type a user's name.")
        return user_name(name) if self.settings.user_header else self.accounts.existing(name)

    def remove_user(self, name: str) -> None:
        """Delete an account, and leave nothing for a later one of that name to inherit."""
        name = self.accounts.existing(name)
        for project, found in self.projects():
            if name == found.sharing.owner or name in found.sharing.members:
                with project.edit() as record:
                    record.sharing.members.pop(name, None)
                    if name == record.sharing.owner:
                        record.sharing.owner, record.sharing.link = "", None
        self.accounts.remove(name)

    def usage(self, owner: str) -> int:
        """Return the bytes of a user's projects."""
        return sum(
            size_of(project.folder)
            for project, record in self.projects()
            if record.sharing.owner == owner
        )

    def check_quota(self, owner: str, more: int = 0) -> None:
        """Refuse what would take a user past the quota. One's own machine has none."""
        if owner and (used := self.usage(owner)) + more > self.settings.quota_gb * 2**30:
            raise InputError(
                f"That would pass the quota of {self.settings.quota_gb:g} GB, of which "
                f"{used / 2**30:.2f} GB is used. Delete a project or a saved analysis first."
            )

    def project(self, project_id: str) -> Project:
        """Return a project by its id, which may be anything that a browser sent."""
        if not re.fullmatch(r"[0-9a-f]{24}", project_id):
            raise NoSuchProject
        return Project(self.folder / "projects" / project_id, self.store)

    def projects(self) -> Iterator[tuple[Project, Record]]:
        """Yield every project that can be read."""
        for folder in (self.folder / "projects").iterdir():
            with suppress(InputError, ValueError, KeyError):
                project = self.project(folder.name)
                yield project, project.read()

    def create(
        self, record: Record, source: Project | None = None, project_id: str | None = None
    ) -> Project:
        """Make a project, empty or with the files and results of another."""
        self.check_quota(record.sharing.owner, size_of(source.folder) if source else 0)
        project = self.project(project_id or new_id())
        with staged(project.folder) as draft:
            draft.mkdir()
            for part in PARTS:
                if source and (source.folder / part).exists():
                    shutil.copytree(
                        source.folder / part, draft / part, ignore=shutil.ignore_patterns(".*")
                    )
            (draft / "project.json").write_text(record.model_dump_json(), "utf-8")
        return project

    def duplicate(self, source: Project, owner: str) -> Project:
        """Copy a project whole, as a private one."""
        source.check_access("edit")
        with source.locked() as record:
            changes = {
                "name": f"{record.name} (copy)",
                "job": None,
                "sharing": Sharing(owner=owner),
            }
            return self.create(record.model_copy(update=changes), source)

    def delete(self, project: Project) -> None:
        """Delete a project. It vanishes in one step, which also stops its job."""
        project.check_access("own")
        remove(project.folder.rename(project.folder.with_name(f".{new_id()}.part")))
        self.store.pin(project.id, ())

    def sweep(self) -> None:
        """Delete what a killed server left of projects that it was making or deleting."""
        remove_old_drafts(self.folder / "projects")

    def gene_set_library(self) -> dict[str, Path]:
        """Return the collections that the server's owner has provided, by file name."""
        folder = self.settings.gene_sets_dir or self.folder / "gene-sets"
        return {path.name: path for path in sorted(folder.glob("*.gmt*")) if path.is_file()}

    def example(self, owner: str = "", project_id: str | None = None) -> Project:
        """Make a project of the simulated example, with its results."""
        setup = Setup(options=EXAMPLE_OPTIONS)
        project = self.create(
            Record(name=EXAMPLE_NAME, setup=setup, sharing=Sharing(owner=owner)),
            None,
            project_id,
        )
        for name, content in example_files().items():
            add_file(project, name, io.BytesIO(content), len(content))
        with project.edit() as record:
            record.history = []
            for file in record.setup.files:
                file.simulated = True
        self._analyse(project)
        return project

    def publish_example(self) -> None:
        """Make sure that the demo has its example, with the evidence that visitors cannot start."""
        project = self.project(DEMO_ID)
        with FileLock(self.folder / "cache" / "demo.lock"):
            if project.folder.exists() and not project.read().sharing.published:
                self.delete(project)
            if project.folder.exists():
                self._analyse(project)
            else:
                self.example(project_id=DEMO_ID)
            record = project.read()
            if (analysis := record.current) and not shown_evidence(record, analysis):
                options, runner = Resampling.pick(_DEMO_EVIDENCE), Runner(self.store)
                result = ResamplingRun(project.bare_result(analysis), options, runner).gather()
                with project.edit() as record:
                    for kind in _DEMO_EVIDENCE:
                        add_evidence(
                            record, project.evidence, analysis, result, kind, finished=True
                        )
            set_published(project, wanted=True)

    def _analyse(self, project: Project) -> None:
        setup = project.read().setup
        result = project.reader(setup).result(setup.parameters, Runner(self.store))
        with project.edit() as record:
            project.show(record, setup, result)
