"""What project.json holds. docs/storage.md describes the format; changes need a migration."""

import secrets
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from cegn_dash.model.parameters import FIELDS, Parameters, Resampling
from cegn_dash.model.reading import Assembly
from cegn_dash.pipeline.runner import digest

FORMAT = 1
UNTITLED = "Untitled project"
"""A new project's name, until its first run names it after its sets."""

Key = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8,64}$")]
"""Names a file or folder, so it can hold nothing but hexadecimal digits."""
Access = Literal["view", "edit", "own"]
"""In rising order."""
Role = Literal["matrix", "sheet", "gene_map", "gene_sets", "assignment"]
UNFINISHED = ("new", "waiting", "running")
"""The states of a job that is still to end."""


def new_id() -> str:
    """Return an id that cannot be guessed."""
    return secrets.token_hex(12)


def now() -> datetime:
    """Return the present time in UTC."""
    return datetime.now(UTC)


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

    def files_key(self, *roles: Role) -> str:
        """Return a key that changes when the files of some kinds do, or how they are read."""
        chosen = (file for file in self.files if file.role in roles)
        return digest(
            [(f.name, f.sha256, f.role, f.set_name, sorted(f.reading.items())) for f in chosen]
        )

    @property
    def study_key(self) -> str:
        """Changes when the study as read does."""
        return digest([self.files_key("matrix", "sheet", "gene_map"), self.assembly])

    @property
    def modules_key(self) -> str:
        """Changes when the evidence from resampling no longer applies."""
        found = self.parameters
        groups = [
            found.network,
            found.consensus,
            found.method,
            found.cut,
            found.pruning,
            found.merging,
        ]
        others = [
            found.alongside.set_settings,
            found.statistics.pair_by,
            self.files_key("assignment"),
        ]
        return digest([self.prepared_key, groups, others])

    @property
    def prepared_key(self) -> str:
        """Changes when the values to correlate do."""
        found = self.parameters
        return digest(
            [self.study_key, found.preparation, found.preparation.remove and found.traits]
        )

    @property
    def key(self) -> str:
        """Changes when the result does."""
        return digest(
            [self.study_key, self.files_key("gene_sets", "assignment"), self.parameters.options()]
        )


class Analysis(BaseModel):
    """A result with the setup that gave it. One with a name is kept until it is deleted."""

    result: Key
    evidence: Key
    """Names the file of evidence, which results with the same modules share. It may not exist."""
    setup: Setup
    name: str = ""
    made: datetime = Field(default_factory=now)


class Note(BaseModel):
    """A user's name and remarks for a module. It belongs to these genes, not to a colour."""

    id: Key = Field(default_factory=new_id)
    genes: list[str]
    name: str = ""
    text: str = ""


class Sharing(BaseModel):
    """Who may see a project."""

    owner: str = ""
    """The empty name is the one user of a server without accounts."""
    members: dict[str, Literal["view", "edit"]] = {}
    link: str | None = None
    published: bool = False

    def opens_with(self, token: str) -> bool:
        """Tell whether a token is that of the present read-only link."""
        return self.link is not None and secrets.compare_digest(self.link.encode(), token.encode())


class Record(BaseModel):
    """One project."""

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
    def current(self) -> Analysis | None:
        """The analysis on screen."""
        return self.recent[-1] if self.recent else None

    @property
    def up_to_date(self) -> bool:
        """Whether the analysis on screen follows from the present setup."""
        return self.current is not None and self.current.setup.key == self.setup.key
