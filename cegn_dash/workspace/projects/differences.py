"""What differs between two setups, in words."""

from collections.abc import Iterator
from typing import Any

from cegn_dash.model.parameters import FIELDS
from cegn_dash.model.reading import READING_FIELDS, Assembly
from cegn_dash.storage.schema import Change, Setup, Upload

OPTIONS = FIELDS | Assembly.model_fields
ROLES = {
    "matrix": "Expression matrix",
    "sheet": "Sample sheet",
    "gene_map": "Gene map",
    "gene_sets": "Gene sets",
    "assignment": "Modules of an earlier run",
    "sequences": "Sequences of genes",
    "motifs": "Motifs",
}


def differences(first: Setup, second: Setup, *, resampling: bool = False) -> list[Change]:
    """Return the options and the files that differ. The counts and the seed come on request."""
    one, two = (
        setup.parameters.options()
        | setup.assembly.model_dump()
        | (setup.resampling.model_dump() if resampling else {})
        for setup in (first, second)
    )
    options = [
        Change(
            what=OPTIONS[name].title or name, before=as_text(one[name]), after=as_text(two[name])
        )
        for name in one
        if one[name] != two[name]
    ]
    return [*_of_files(first.files, second.files), *options]


def names_of(changes: list[Change]) -> str:
    """Return what was changed, as part of a sentence."""
    return ", ".join(dict.fromkeys(change.what for change in changes))


def as_text(value: object) -> str:
    """Write the value of an option."""
    if isinstance(value, dict):
        return ", ".join(f"{key} = {as_text(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(value) or "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    return "none" if value is None else f"{value:.10g}" if isinstance(value, float) else str(value)


def _of_files(first: list[Upload], second: list[Upload]) -> Iterator[Change]:
    gone, new = [], list(second)
    for file in first:
        twin = next((f for f in new if f.id == file.id or f.same_as(file)), None)
        if twin is None:
            gone.append(file)
            continue
        new.remove(twin)
        one, two = _facts(file), _facts(twin)
        for what in (what for what in one if one[what] != two[what]):
            yield Change(what=f"{what} of {file.name}", before=one[what], after=two[what])
    if gone or new:
        names = {file.title for file in gone}
        after = [f"{f.title} (another version)" if f.title in names else f.title for f in new]
        yield Change(what="Files", before=", ".join(f.title for f in gone), after=", ".join(after))


def _facts(file: Upload) -> dict[str, Any]:
    reading = {
        f"“{field.title}”": as_text(file.reading[name])
        for name, field in READING_FIELDS.items()
        if name in file.reading
    }
    guessed = {f"“{field.title}”": "recognised" for field in READING_FIELDS.values()}
    own = {"File name": file.name, "Role": ROLES[file.role], "Set name": file.set_name}
    return own | guessed | reading
