"""The files of an analysis, each with its role and how it is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

from cegn_dash.model.ids import distinct
from cegn_dash.model.reading import Assembly, MatrixReading, SheetReading

Role = Literal["matrix", "sheet", "gene_map", "gene_sets", "assignment", "sequences", "motifs"]
STUDY_ROLES: tuple[Role, ...] = ("matrix", "sheet", "gene_map")
"""The files that make a study. The others are what its modules are compared with."""
MOTIF_ROLES: tuple[Role, ...] = ("sequences", "motifs")


class Source(NamedTuple):
    """A path or an object in memory, such as a DataFrame, and what messages call it."""

    name: str
    data: Any

    @classmethod
    def of(cls, data: Any, label: str) -> "Source":
        """Call a file by its name and anything else by a label."""
        if isinstance(data, str | PathLike):
            return cls(Path(data).name or str(data), Path(data))
        return data if isinstance(data, Source) else cls(label, data)


class Member(NamedTuple):
    """A file within a project archive."""

    archive: Path
    name: str


@dataclass(frozen=True, eq=False, repr=False)
class InputFile:
    """A file, or an object in memory that stands for one."""

    source: Source
    role: Role
    set_name: str = ""
    """The name of a matrix's set, or of an assignment."""
    reading: Mapping[str, Any] = field(default_factory=dict)
    """The options that correct how it is read."""
    sha256: str | None = None
    """The hash of what was read, or None for an object in memory."""
    stored: bool = False
    """Whether it is a project's copy, whose path means nothing to the user."""

    @property
    def location(self) -> Path | None:
        """Where the user has the file: its path, or the bare name of a project's copy."""
        if self.stored:
            return Path(self.source.name)
        return self.source.data if isinstance(self.source.data, Path) else None


@dataclass(frozen=True, eq=False, repr=False)
class InputFiles:
    """All files of an analysis, and the options that turn them into sets."""

    files: tuple[InputFile, ...] = ()
    assembly: Assembly = field(default_factory=Assembly)
    outdated: bool = False
    """Whether the study that was read from them had been edited by the time of the analysis."""

    def with_role(self, *roles: Role) -> list[InputFile]:
        """Return the files of some kinds, kind by kind."""
        return [file for role in roles for file in self.files if file.role == role]

    @property
    def paths(self) -> list[Path]:
        """The files on disk, which writing a result must not replace."""
        places = (file.source.data for file in self.files)
        found = (place.archive if isinstance(place, Member) else place for place in places)
        return [path for path in found if isinstance(path, Path)]

    @property
    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each file, by its name."""
        files = self.with_role(
            "matrix", "assignment", "sheet", "gene_sets", "gene_map", *MOTIF_ROLES
        )
        known = dict.fromkeys((f.location, f.sha256) for f in files if f.location and f.sha256)
        names = distinct(place.name for place, _ in known)
        return {name: content for name, (_, content) in zip(names, known, strict=True)}

    def options(self) -> dict[str, Any]:
        """Return what `cegn run` needs to read the same files, as far as they have paths."""
        assembly = self.assembly.model_dump(exclude_defaults=True)
        if not all(file.location for file in self.with_role(*STUDY_ROLES)):
            return assembly

        def listed(role: Role) -> list[str]:
            return [str(file.location) for file in self.with_role(role) if file.location]

        def named(role: Role) -> dict[str, str]:
            return {f.set_name: str(f.location) for f in self.with_role(role) if f.location}

        return {
            "set": named("matrix"),
            "samples": listed("sheet"),
            "gene_map": next(iter(listed("gene_map")), None),
            **_reading({f.set_name: f for f in self.with_role("matrix")}, MatrixReading),
            **_reading({f.source.name: f for f in self.with_role("sheet")}, SheetReading),
            **assembly,
            "gene_sets": listed("gene_sets"),
            "assignment": named("assignment"),
            **{role: listed(role) for role in MOTIF_ROLES if listed(role)},
        }


def _reading(
    files: Mapping[str, InputFile], group: type[MatrixReading | SheetReading]
) -> dict[str, Any]:
    """Return each option's one value for all files, or else its value for each by name."""
    options = {}
    for option in group.model_fields:
        own = {name: f.reading[option] for name, f in files.items() if option in f.reading}
        if values := list(own.values()):
            options[option] = values[0] if values == values[:1] * len(files) else own
    return options
