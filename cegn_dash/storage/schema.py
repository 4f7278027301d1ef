"""What project.json holds. docs/storage.md describes the format; changes need a migration."""

import secrets
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StringConstraints

from cegn_dash.model.input_files import InputFile, InputFiles, Role, Source
from cegn_dash.model.keys import digest
from cegn_dash.model.notes import Note
from cegn_dash.model.parameters import FIELDS, Parameters, Resampling
from cegn_dash.model.reading import Assembly, part_option

FORMAT = 3
UNTITLED = "Untitled project"
"""A new project's name, until its first run names it after its sets."""

Key = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{8,64}$")]
"""The name of a file or folder, which can hold nothing but hexadecimal digits."""
Access = Literal["view", "edit", "own"]
"""What someone may do with a project, in rising order."""
UNFINISHED = ("new", "waiting", "running")
"""The states of a job that is still to end."""
SUGGESTED = {"bootstraps": 100, "network_resamples": 1000}
"""The counts that the Stability screen runs unless the user sets others."""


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
    """Whether the user set the role, rather than a guess."""
    set_name: str
    reading: dict[str, Any] = {}
    simulated: bool = False
    """Whether it is one of the example's."""
    corrects: Key | None = None
    """The id of the first version of this file, if it is a later one."""

    @property
    def first_id(self) -> str:
        """The id that all versions of a file share."""
        return self.corrects or self.id

    @property
    def part(self) -> str:
        """The worksheet, or the file in a zip, that is chosen."""
        return str(self.reading.get(part_option(self.role), ""))

    @property
    def title(self) -> str:
        """Its name, with any chosen part."""
        return f"{self.name}: {self.part}" if self.part else self.name

    def same_as(self, other: "Upload") -> bool:
        """Tell whether two uploads hold the same table."""
        return (self.sha256, self.part) == (other.sha256, other.part)


class Setup(BaseModel):
    """Everything that decides a result: the files, and the options that differ from the default."""

    files: list[Upload] = []
    options: dict[str, Any] = {}
    evidence: dict[str, Key] = {}
    """By kind, the id of the evidence that was chosen to be shown. It decides no result."""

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
        return Resampling.pick(SUGGESTED | self.options)

    def with_resampling(self, options: Mapping[str, Any]) -> "Setup":
        """Return a copy with those of the options that are counts or the seed."""
        own = {name: value for name, value in options.items() if name in Resampling.model_fields}
        return self.model_copy(update={"options": self.options | own}).model_copy(deep=True)

    @property
    def simulated(self) -> bool:
        """Whether any of its matrices is simulated."""
        return any(file.simulated for file in self.with_role("matrix"))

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
    evidence_keys: dict[str, Key] = {}
    """What each kind of evidence depends on. Analyses with one such key share that evidence."""
    setup: Setup
    name: str = ""
    made: datetime = Field(default_factory=now)
    migrated: bool = False
    """Whether it comes from format 1 or 2, whose reader may have found other samples or genes."""


class Evidence(BaseModel):
    """What one kind of resampling found, with one seed and count. It is kept until deleted."""

    id: Key = Field(default_factory=new_id)
    file: Key = Field(default_factory=new_id)
    kind: str
    """The option that counts its replicates."""
    count: int
    seed: int
    finished: bool = True
    """Whether all replicates that were asked for are in it."""
    keys: list[Key]
    """It applies to each analysis that has one of these for its kind."""
    analysis: Analysis
    """The analysis that it was made on, which is kept with it."""
    sets: list[str] = []
    """What its tables call the sets, in the order in which those enter the consensus."""
    by_sample: bool = False
    """Whether it drew single samples, where subjects are now drawn whole."""
    adjust_for: list[str] = []
    """The covariates of its pairs' intervals."""
    made: datetime = Field(default_factory=now)

    def applies_to(self, analysis: Analysis) -> bool:
        """Tell whether nothing that it depends on differs in an analysis."""
        return analysis.evidence_keys.get(self.kind) in self.keys


class Change(BaseModel):
    """One difference, in words."""

    what: str
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        values = f"{self.before or 'none'} → {self.after or 'none'}"
        return f"{self.what}: {values}" if self.before or self.after else self.what


class Step(BaseModel):
    """A step of the history. Exchanging its values with the record's undoes it, or redoes it.

    None stands for a setup that did not change, or for an item that is absent.
    """

    id: Key = Field(default_factory=new_id)
    made: datetime = Field(default_factory=now)
    changes: list[Change]
    sitting: str = ""
    """What the saves of one stretch of typing share, so that they are one step."""
    setup: Setup | None = None
    files: dict[str, Upload | None] = {}
    saved: dict[str, Analysis | None] = {}
    notes: dict[str, Note | None] = {}
    evidence: dict[str, Evidence | None] = {}

    def __str__(self) -> str:
        return "; ".join(map(str, self.changes))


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
    changed: datetime = Field(default_factory=now)
    revision: int = 0
    setup: Setup = Setup()
    files: list[Upload] = []
    """Every file that has not been removed, whether or not the setup uses it."""
    recent: list[Analysis] = []
    """The latest results, oldest first. The last one is on screen."""
    saved: list[Analysis] = []
    notes: list[Note] = []
    evidence: list[Evidence] = []
    history: list[Step] = []
    """The steps that can be undone, oldest first."""
    undone: list[Step] = []
    """The steps that can be redone, the next one last."""
    job: Key | None = None
    problem: str = ""
    """Why the present setup gives no result, if that is known."""
    sharing: Sharing = Sharing()

    @property
    def analyses(self) -> list[Analysis]:
        """The recent analyses, latest first, the saved ones, and those with evidence."""
        return [*reversed(self.recent), *self.saved, *(found.analysis for found in self.evidence)]

    @property
    def unused_files(self) -> list[Upload]:
        """The files that the present setup leaves aside."""
        return [file for file in self.files if not any(map(file.same_as, self.setup.files))]

    @property
    def current(self) -> Analysis | None:
        """The analysis on screen."""
        return self.recent[-1] if self.recent else None

    @property
    def up_to_date(self) -> bool:
        """Whether the analysis on screen follows from the present setup."""
        return self.current is not None and self.current.setup.identity == self.setup.identity
