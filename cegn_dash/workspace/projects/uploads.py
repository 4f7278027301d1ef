"""Taking in a file, and guessing what it is."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO

import pandas as pd

from cegn_dash.io.assignment import module_column
from cegn_dash.io.numbers import is_number
from cegn_dash.io.orientation import in_sheets
from cegn_dash.io.table import Table
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import distinct, words
from cegn_dash.model.input_files import Role
from cegn_dash.model.limits import SAMPLES, SETS, check_bytes
from cegn_dash.model.study import CONSENSUS, Sheet
from cegn_dash.storage.disk import remove
from cegn_dash.storage.schema import Setup, Upload, new_id
from cegn_dash.workspace.projects.edits import change_setup
from cegn_dash.workspace.projects.project import Project

MOST_FILES = 4 * SETS
_ENDINGS = re.compile(r"(\.(csv|tsv|txt|tab|gct|xlsx?|parquet|h5ad|gz|zip))+$", re.I)
_SAMPLE_WORDS = {"sample", "samples", "sampleid", "patient", "subject", "mice", "mouse", "barcode"}


def add_file(project: Project, name: str, stream: IO[bytes], size: int) -> None:
    """Keep a file under its hash. Nothing is recorded until all of it is on disk."""
    name = PureWindowsPath(name).name[:200] or "file"
    project.check_access("edit")
    check_bytes(name, size)
    if len(project.read().setup.files) >= MOST_FILES:
        raise InputError(f"A project takes {MOST_FILES} files. Put per-sample files into one zip.")
    draft = project.file(f".{new_id()}.part")
    draft.parent.mkdir(exist_ok=True)
    try:
        content = _receive(name, stream, size, draft)
        with change_setup(project) as setup:
            draft.replace(project.file(content))
            if not any((file.name, file.sha256) == (name, content) for file in setup.files):
                setup.files.append(_named(setup, name, content, size))
    finally:
        remove(draft)
    setup = project.read().setup
    roles = {
        file.id: _guess_role(project, setup, file) for file in setup.files if not file.role_chosen
    }
    with change_setup(project) as setup:
        for file in setup.files:
            file.role = file.role if file.role_chosen else roles.get(file.id, file.role)


def _named(setup: Setup, name: str, content: str, size: int) -> Upload:
    """Give a file, and the set that it may become, names that no other has."""
    stem = _ENDINGS.sub("", name) or name
    names = distinct([*(file.name for file in setup.files), name])
    set_names = distinct([CONSENSUS, *(file.set_name for file in setup.files), stem])
    return Upload(name=names[-1], sha256=content, size=size, set_name=set_names[-1])


def _receive(name: str, stream: IO[bytes], size: int, draft: Path) -> str:
    content = hashlib.sha256()
    with draft.open("wb") as file:
        while block := stream.read(min(1 << 20, size - file.tell())):
            content.update(block)
            file.write(block)
        if file.tell() < size:
            raise InputError(f"The upload of {name} was cut short. Please try again.")
        file.flush()
        os.fsync(file.fileno())
    return content.hexdigest()


def _guess_role(project: Project, setup: Setup, file: Upload) -> Role:
    """Guess what a file is. One that cannot be read stays a matrix, and its card shows why."""
    if ".gmt" in file.name.lower() or file.name.lower().endswith(".json"):
        return "gene_sets"
    try:
        table = _table(project, file, "matrix")
    except InputError:
        with suppress(InputError):  # Only a sheet may have rows of different lengths.
            ragged = _table(project, file, "sheet")
            if max(ragged.rows, len(ragged.header)) < 1000:
                return "sheet"
        return "matrix"
    rows, columns = table.rows, len(table.header)
    if columns == 1:
        return "gene_sets"
    if (
        columns < 20
        and rows >= 100
        and module_column(table.header[1:])
        and not _SAMPLE_WORDS & set(words(table.header[0]))
    ):
        return "assignment"
    if table.samples is not None or table.sheet or columns > 500:
        return "matrix"
    numeric = [any(map(is_number, table.text(at, 20))) for at in range(columns)]
    small = rows <= SAMPLES and rows * columns < 500_000
    if small and _lists_samples(table, numeric, _other_headers(project, setup, file)):
        return "sheet"
    if rows < 1000 and columns < 100 and _SAMPLE_WORDS & set(words(table.header[0])):
        return "sheet"
    if columns == 2 and rows >= 200 and any(table.header):
        return "gene_map"
    return "matrix" if rows >= 1000 or sum(numeric) >= max(4, 0.8 * columns - 1) else "sheet"


def _table(project: Project, file: Upload, role: Role) -> Table:
    reader = project.reader(Setup(files=[file.model_copy(update={"role": role})]))
    return reader.table(*reader.files.files)


def _other_headers(project: Project, setup: Setup, file: Upload) -> list[list[str]]:
    headers = []
    for other in setup.files:
        if other.id != file.id:
            with suppress(InputError):
                headers.append(_table(project, other, "matrix").header)
    return headers


def _lists_samples(table: Table, numeric: list[bool], headers: list[list[str]]) -> bool:
    """Tell whether a column names the columns of another file.

    Matching is costly, so numbers are taken for ids only in the first two columns.
    """
    ids = {str(at): table.text(at) for at, numbers in enumerate(numeric) if at < 2 or not numbers}
    sheet = Sheet(table.name, pd.DataFrame(ids, dtype=object))
    return any(
        len(in_sheets(header, [sheet])) > max(3, min(len(header), table.rows) / 2)
        for header in headers
    )
