"""What project.json holds. docs/storage.md describes the format; changes need a migration."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from cegn_dash.model.input_files import InputFile, InputFiles, Role, Source
from cegn_dash.model.keys import digest
from cegn_dash.model.notes import Note
from cegn_dash.model.parameters import FIELDS, Parameters, Resampling
from cegn_dash.model.reading import Assembly

FORMAT = 2
UNTITLED = "Untitled project"
"""A new project's name, until its first run names it after its sets."""

Key = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8,64}$")]
"""The name of a file or folder, which can hold nothing but hexadecimal digits."""
Access = Literal["view", "edit", "own"]
"""What someone may do with a project, in rising order."""
UNFINISHED = ("new", "waiting", "running")
"""The states of a job that is still to end."""


def new_id() -> str:
    """Return an id that cannot be guessed."""
    return secrets.token_hex(12)


def now() -> datetime:
    """Return the present time in UTC."""
    return datetime.now(UTC)


def name_after(sets: list[str]) -> str:
    """Return the name of a project that its user has not named."""
    return ", ".join(sets)[:80]


class Upload(BaseModel):
    """A user's file and how to read it."""

    id: Key = Field(default_factory=new_id)
    name: str
    sha256: Key
    size: int
    role: Role = "matrix"
    role_chosen: bool = False
    """Whether the user set the role. Otherwise it is guessed anew as other files arrive."""
    set_name: str
    reading: dict[str, Any] = {}


class Setup(BaseModel):
    """Everything that decides a result: the files, and the options that differ from the default."""

    files: list[Upload] = []
    options: dict[str, Any] = {}

    def with_role(self, role: Role) -> list[Upload]:
        """Return the files of one kind."""
        return [file for file in self.files if file.role == role]

    @property
    def parameters(self) -> Parameters:
        """The options of the analysis. Resampling is a job of its own, so it is not among them."""
        own = FIELDS.keys() - Resampling.model_fields.keys()
        return Parameters.of({name: value for name, value in self.options.items() if name in own})

    @property
    def resampling(self) -> Resampling:
        """What the Stability screen will run."""
        return Resampling.pick(self.options)

    @property
    def assembly(self) -> Assembly:
        """The options that turn files into sets."""
        return Assembly.pick(self.options)

    def input_files(self, locate: Callable[[str], Any]) -> InputFiles:
        """Return the files for reading, given where the copy with each hash is."""
        files = (
            InputFile(
                Source(f.name, locate(f.sha256)), f.role, f.set_name, f.reading, f.sha256, True
            )
            for f in self.files
        )
        return InputFiles(tuple(files), self.assembly)

    @property
    def identity(self) -> str:
        """A text that two setups share if they ask for the same analysis."""
        files = [
            (f.name, f.sha256, f.role, f.set_name, sorted(f.reading.items())) for f in self.files
        ]
        return digest([files, self.assembly, self.parameters.options()])


class Analysis(BaseModel):
    """A result with the setup that gave it. One with a name is kept until it is deleted."""

    result: Key
    evidence: Key
    """The name of the file of evidence, which need not exist."""
    evidence_key: Key | None = None
    """What that evidence depends on. Analyses with one such key share the file."""
    setup: Setup
    name: str = ""
    made: datetime = Field(default_factory=now)


class Sharing(BaseModel):
    """Who may see a project."""

    owner: str = ""
    """The owner's name, or "" for the one user of a server without accounts."""
    members: dict[str, Literal["view", "edit"]] = {}
    link: str | None = None
    published: bool = False

    def opens_with(self, token: str) -> bool:
        """Tell whether a token is that of the present read-only link."""
        return self.link is not None and secrets.compare_digest(self.link.encode(), token.encode())


class Record(BaseModel):
    """A project's record: the content of project.json."""

    format: int = FORMAT
    name: str
    simulated: bool = False
    changed: datetime = Field(default_factory=now)
    revision: int = 0
    setup: Setup = Setup()
    recent: list[Analysis] = []
    """The latest results, oldest first. The last one is on screen."""
    saved: list[Analysis] = []
    notes: list[Note] = []
    job: Key | None = None
    problem: str = ""
    """Why the present setup gives no result, if that is known."""
    sharing: Sharing = Sharing()

    @property
    def analyses(self) -> list[Analysis]:
        """Every analysis that is kept: the recent ones, latest first, and then the saved ones."""
        return [*reversed(self.recent), *self.saved]

    @property
    def current(self) -> Analysis | None:
        """The analysis on screen."""
        return self.recent[-1] if self.recent else None

    @property
    def up_to_date(self) -> bool:
        """Whether the analysis on screen follows from the present setup."""
        return self.current is not None and self.current.setup.identity == self.setup.identity
