"""Changing a project's setup. Cheap changes reach the screen at once; costly ones wait for Run."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cegn_dash.model.errors import InputError
from cegn_dash.model.parameters import reject_unknown
from cegn_dash.model.reading import MatrixReading, SheetReading
from cegn_dash.model.study import CONSENSUS
from cegn_dash.pipeline.runner import NotStored
from cegn_dash.storage.schema import SUGGESTED, Record, Setup, Upload
from cegn_dash.workspace.projects import history
from cegn_dash.workspace.projects.differences import OPTIONS
from cegn_dash.workspace.projects.pinned_stages import update_pins
from cegn_dash.workspace.projects.project import Project, bring_forward
from cegn_dash.workspace.projects.roles import with_role
from cegn_dash.workspace.projects.set_choices import follow_sets


@contextmanager
def change_setup(project: Project) -> Iterator[Record]:
    """Yield the record whose setup is to change. An invalid one raises, and nothing is saved."""
    with history.step(project) as record:
        before = record.setup.model_copy(deep=True)
        yield record
        _ = record.setup.identity, record.setup.resampling
        follow_sets(before, record.setup)
        if record.setup.identity != before.identity:
            record.problem = ""


def set_options(project: Project, values: Mapping[str, Any]) -> None:
    """Set options of the analysis, then `refresh`. None restores an option's default."""
    change_options(project, lambda _: values)


def change_options(project: Project, changes: Callable[[Setup], Mapping[str, Any]]) -> None:
    """Set options whose new values depend on the setup, which nothing else changes meanwhile."""
    with change_setup(project) as record:
        values = changes(record.setup)
        reject_unknown(values, OPTIONS)
        record.setup.options = {
            k: v
            for k, v in (record.setup.options | dict(values)).items()
            if v is not None and (v != OPTIONS[k].default or k in SUGGESTED)
        }
    refresh(project)


def set_reading(project: Project, file_id: str, name: str, value: Any) -> None:
    """Correct a file's role, its set's name or how it is read."""
    with change_setup(project) as record:
        file = file_of(record.setup.files, file_id)
        if name == "role":
            changed = with_role(file, Upload.model_validate(dict(file) | {name: value}).role)
            file.role, file.reading, file.role_chosen = changed.role, changed.reading, True
        elif name == "set_name":
            if not (text := str(value or "").strip()[:60]):
                raise InputError("A set needs a name.")
            others = [f.set_name for f in record.setup.with_role(file.role) if f is not file]
            if text in [CONSENSUS, *others]:
                raise InputError(f"The name '{text}' is taken.")
            file.set_name = text
        else:
            reject_unknown([name], MatrixReading.model_fields | SheetReading.model_fields)
            # Columns that were named in another worksheet or orientation mean nothing in this one.
            stale = {"id_column", "sample_columns"} if name in ("worksheet", "genes_in") else set()
            file.reading = {k: v for k, v in file.reading.items() if k not in stale | {name}}
            file.reading |= {name: value} if value and value != "auto" else {}
            MatrixReading.pick(file.reading)
            SheetReading.pick(file.reading)
    refresh(project)


def remove_file(project: Project, file_id: str) -> None:
    """Take a file out of the project. Saved analyses, evidence and the history keep their copy."""
    with change_setup(project) as record:
        if gone := next((file for file in record.files if file.id == file_id), None):
            record.setup.files = [file for file in record.setup.files if file.id != file_id]
            used = {file.id for file in record.setup.files}
            record.files = [f for f in record.files if f.id in used or not f.same_as(gone)]
    refresh(project)


def undo(project: Project, step_id: str, *, back: bool = True) -> None:
    """Undo or redo steps of the history, then `refresh`."""
    history.move(project, step_id, back=back)
    refresh(project)


def refresh(project: Project) -> None:
    """Bring the result on screen up to date, if that needs no costly stage."""
    record = project.read()
    if record.current is not None and not record.up_to_date:
        _catch_up(project, record)
    update_pins(project)


def _catch_up(project: Project, earlier: Record) -> None:
    """Re-cut, or else fall back on a kept analysis, which older stages may have made."""
    setup, result, known, problem = earlier.setup, None, None, ""
    wanted = setup.identity
    try:
        result = project.recut(setup)
    except NotStored:
        known = next((a for a in earlier.analyses if a.setup.identity == wanted), None)
        if known is None:
            return
    except InputError as error:
        problem = str(error)
    with project.edit() as record:
        if record.setup.identity != wanted:
            return  # A later change has its own turn.
        if known:
            bring_forward(record, known)
        elif result:
            project.show(record, setup, result)
        record.problem = problem


def file_of(files: list[Upload], file_id: str) -> Upload:
    """Return the file with an id."""
    for file in files:
        if file.id == file_id:
            return file
    raise InputError("That file has been removed from the project.")
