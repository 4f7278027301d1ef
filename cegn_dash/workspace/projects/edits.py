"""Changing a project's setup. Cheap changes reach the screen at once; costly ones wait for Run."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from cegn_dash.model.errors import InputError
from cegn_dash.model.parameters import FIELDS, reject_unknown
from cegn_dash.model.reading import Assembly, MatrixReading, SheetReading
from cegn_dash.pipeline.runner import NotStored
from cegn_dash.storage.schema import Record, Setup, Upload
from cegn_dash.workspace.jobs.resampling_counts import SUGGESTED
from cegn_dash.workspace.projects.pinned_stages import update_pins
from cegn_dash.workspace.projects.project import Project, bring_forward

OPTIONS = FIELDS | Assembly.model_fields
_NAMING_SETS = ("use_set", "reference_set", "exclusive_to", "set_settings", "power")


@contextmanager
def change_setup(project: Project) -> Iterator[Setup]:
    """Yield the setup to change. An invalid one raises, and nothing is saved."""
    with project.edit() as record:
        split_by, names = record.setup.assembly.split_by, _set_names(record.setup)
        yield record.setup
        _ = record.setup.identity, record.setup.resampling
        record.problem = ""
        gone = names - _set_names(record.setup)
        split_anew = record.setup.assembly.split_by != split_by
        for option in _NAMING_SETS:  # A choice among the sets lapses with any set that it names.
            value = record.setup.options.get(option)
            named = [value] if isinstance(value, str) and option != "power" else value
            if isinstance(named, list | dict) and (split_anew or gone.intersection(named)):
                del record.setup.options[option]


def set_options(project: Project, values: Mapping[str, Any]) -> None:
    """Set options of the analysis, then `refresh`. None restores an option's default."""
    reject_unknown(values, OPTIONS)
    with change_setup(project) as setup:
        merged = setup.options | dict(values)
        setup.options = {
            k: v
            for k, v in merged.items()
            if v is not None and (v != OPTIONS[k].default or k in SUGGESTED)
        }
    refresh(project)


def set_reading(project: Project, file_id: str, name: str, value: Any) -> None:
    """Correct a file's role, its set's name or how it is read."""
    with change_setup(project) as setup:
        file = _file(setup, file_id)
        if name == "role":
            file.role = Upload.model_validate(dict(file) | {name: value}).role
            file.role_chosen = True
        elif name == "set_name":
            if not (text := str(value or "").strip()[:60]):
                raise InputError("A set needs a name.")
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
    """Take a file out of the setup. Saved analyses keep their copy."""
    with change_setup(project) as setup:
        setup.files.remove(_file(setup, file_id))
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


def _file(setup: Setup, file_id: str) -> Upload:
    for file in setup.files:
        if file.id == file_id:
            return file
    raise InputError("That file has been removed from the project.")


def _set_names(setup: Setup) -> set[str]:
    return {file.set_name for file in setup.with_role("matrix")}
