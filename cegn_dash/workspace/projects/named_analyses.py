"""Named analyses within a project."""

from typing import Any

from cegn_dash.model.errors import InputError
from cegn_dash.storage.schema import Analysis, Record, Setup
from cegn_dash.workspace.projects.pinned_stages import update_pins
from cegn_dash.workspace.projects.project import Project, bring_forward


def find(record: Record, result: str) -> Analysis:
    """Return a saved or recent analysis."""
    for analysis in [*record.saved, *record.recent]:
        if analysis.result == result:
            return analysis
    raise InputError("That analysis is no longer kept. Reload the page.")


def save(project: Project, result: str, name: str) -> None:
    """Keep an analysis under a name, or rename it."""
    name = name.strip()[:80]
    with project.edit() as record:
        analysis = find(record, result)
        if not name or any(other.name == name and other is not analysis for other in record.saved):
            raise InputError("Give the analysis a name that no other has.")
        if analysis.name:
            analysis.name = name
        else:
            record.saved.append(analysis.model_copy(update={"name": name}, deep=True))


def restore(project: Project, result: str) -> None:
    """Put an analysis on screen, with the files and settings that gave it."""
    with project.edit() as record:
        analysis = find(record, result)
        record.setup = analysis.setup.model_copy(deep=True)
        bring_forward(record, analysis)
    update_pins(project)


def forget(project: Project, result: str) -> None:
    """Delete a saved analysis."""
    with project.edit() as record:
        record.saved = [analysis for analysis in record.saved if analysis.result != result]


def differences(first: Setup, second: Setup) -> dict[str, tuple[Any, Any]]:
    """Return the options whose values differ. Differences in the files come under "files"."""
    one, two = (s.parameters.options() | s.assembly.model_dump() for s in (first, second))
    found = {name: (one[name], two[name]) for name in one if one[name] != two[name]}
    ours, theirs = (
        [(f.name, f.sha256, f.role, f.set_name, f.reading) for f in s.files]
        for s in (first, second)
    )
    if ours != theirs:
        found["files"] = (
            [file[0] for file in ours if file not in theirs],
            [file[0] for file in theirs if file not in ours],
        )
    return found
