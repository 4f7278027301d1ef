"""Taking files into a project: as new ones, as further worksheets or as corrections."""

import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from cegn_dash.io.likeness import repeat_each_other
from cegn_dash.io.measures import is_unit, layout_of
from cegn_dash.io.per_sample import JoinedTable
from cegn_dash.io.table import Table
from cegn_dash.io.workbook_reader import WhichPart
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import distinct
from cegn_dash.model.input_files import MOTIF_ROLES
from cegn_dash.model.limits import SETS
from cegn_dash.model.reading import part_option
from cegn_dash.model.study import CONSENSUS, Matrix
from cegn_dash.storage.disk import remove
from cegn_dash.storage.schema import Record, Setup, Upload, new_id
from cegn_dash.workspace.projects import roles
from cegn_dash.workspace.projects.drops import arrivals, drop_folder, receive, with_member
from cegn_dash.workspace.projects.edits import change_setup, file_of
from cegn_dash.workspace.projects.project import Project

MOST_FILES = 4 * SETS
_ENDINGS = re.compile(
    r"(\.(csv|tsv|txt|tab|gct|xlsx?|parquet|h5ad|gz|zip|tar|tgz|bz2|xz|rds|rda|rdata))+$", re.I
)
_FEWEST_SAMPLES = 10
"""A worksheet with fewer columns of numbers may well hold test results."""


def add_file(project: Project, name: str, stream: IO[bytes], size: int, replaces: str = "") -> str:
    """Take in one file. See `add_drop`."""
    project.check_access("edit")
    folder = drop_folder(project, new_id())
    try:
        receive(folder, name, stream, size)
        return add_drop(project, folder, replaces)
    finally:
        remove(folder)


def add_drop(project: Project, folder: Path, replaces: str = "") -> str:
    """Take in the files of a drop as one step, and return what the user should be told of it.

    `replaces` is the id of the file that they correct.
    """
    project.check_access("edit")
    told = []
    try:
        files = arrivals(folder)
        if replaces and len(files) > 1:
            raise InputError("Choose one file to replace it with.")
        with change_setup(project) as record:
            for name, content, path in files:
                new = Upload(name=name, sha256=content, size=path.stat().st_size, set_name="")
                path.replace(project.file(content))
                told.append(_take(project, record.setup, new, replaces))
            _find_sheets(project, record)
    finally:
        remove(folder)
    return " ".join(filter(None, told))


def use_again(project: Project, file_id: str) -> None:
    """Put a file that was left aside back into the setup, in place of any other version of it."""
    with change_setup(project) as record:
        file, setup = file_of(record.files, file_id).model_copy(deep=True), record.setup
        if not any(map(file.same_as, setup.files)):
            twins = [at for at, f in enumerate(setup.files) if f.first_id == file.first_id]
            if twins:
                file.set_name = setup.files[twins[0]].set_name
                setup.files[twins[0]] = file
            else:
                _append(setup, file)


def add_part(project: Project, file_id: str) -> None:
    """Add the next worksheet of a file that the setup does not use yet."""
    with change_setup(project) as record:
        if not _next_part(project, record.setup, file_of(record.setup.files, file_id)):
            raise InputError("All of its worksheets are in use.")


def _take(project: Project, setup: Setup, new: Upload, replaces: str) -> str:
    if replaces:
        return _replace(project, setup, file_of(setup.files, replaces), new)
    if twin := next((f for f in setup.files if (f.name, f.sha256) == (new.name, new.sha256)), None):
        return "" if _next_part(project, setup, twin) else f"{new.name} is in the project already."
    for old in (file for file in setup.with_role("matrix") if _genes_by_sample(project, file)):
        if _is_one_more(project, old, new):
            with_it = with_member(
                project, project.file(old.sha256), new.name, project.file(new.sha256)
            )
            size = with_it.path.stat().st_size
            _replace(
                project,
                setup,
                old,
                new.model_copy(update={"name": old.name, "sha256": with_it.sha256, "size": size}),
            )
            return f"{new.name} has joined the samples of {old.set_name}."
        if _genes_by_sample(project, new) and _corrects(project, old, new):
            return _replace(project, setup, old, new)
    namesakes = (file for file in setup.files if file.name == new.name)
    if earlier := next((file for file in namesakes if _corrects(project, file, new)), None):
        return _replace(project, setup, earlier, new)
    for file in _tables_in(project, new) or [_guessed(project, setup, new)]:
        _append(setup, file)
    return ""


def _genes_by_sample(project: Project, file: Upload) -> set[str]:
    """Return the genes of a zip of one file a sample. Any other file has none."""
    with suppress(InputError):
        if zipfile.is_zipfile(project.file(file.sha256)):
            table = roles.table_of(project, file)
            return set(table.text(0)) if isinstance(table, JoinedTable) else set()
    return set()


def _is_one_more(project: Project, bundle: Upload, new: Upload) -> bool:
    """Tell whether a file is a single sample with the genes of a zip of such files."""
    with suppress(InputError):
        table = roles.table_of(project, new)
        layout = layout_of(table)
        single = layout.one_sample and not isinstance(table, JoinedTable)
        unit = not any(table.header) or len(table.header) > 2 or any(map(is_unit, layout.values))
        return single and unit and set(table.text(layout.ids)) == _genes_by_sample(project, bundle)
    return False


def _guessed(project: Project, setup: Setup, file: Upload) -> Upload:
    return roles.with_role(file, roles.guess_role(project, file, setup.with_role("matrix")))


def _append(setup: Setup, file: Upload) -> None:
    """Add a file, with names for it and for its set that no other has."""
    if len(setup.files) >= MOST_FILES:
        raise InputError(f"A project takes {MOST_FILES} files. Put per-sample files into one zip.")
    stem = file.set_name or _ENDINGS.sub("", file.part or file.name) or file.name
    sets = setup.with_role("assignment") if file.set_name and file.role != "matrix" else setup.files
    file.set_name = distinct([CONSENSUS, *(other.set_name for other in sets), stem])[-1]
    file.name = _free_name(setup, file)
    setup.files.append(file)


def _free_name(setup: Setup, file: Upload) -> str:
    others = dict.fromkeys(other.name for other in setup.files if other.sha256 != file.sha256)
    return distinct([*others, file.name])[-1]


def _replace(project: Project, setup: Setup, old: Upload, new: Upload) -> str:
    """Give a file another content, and so each use of a worksheet that the new one has too.

    Its role, set and corrections stay.
    """
    name, parts = old.name, {part.part for part in _parts(project, new)}
    fellows = [f for f in setup.files if f.sha256 == old.sha256 and f.part in parts]
    if old.part not in parts:
        old.reading.pop(part_option(old.role), None)
        fellows = [old]
    for file in fellows if new.sha256 != old.sha256 else ():
        file.corrects = file.first_id
        file.id, file.sha256, file.size, file.simulated = new_id(), new.sha256, new.size, False
    for file in fellows:
        file.name = _free_name(setup, new)
    return f"{new.name} has replaced {'its earlier version' if name == new.name else name}."


def _corrects(project: Project, old: Upload, new: Upload) -> bool:
    """Tell whether a namesake is a new version of a file, and not, say, another cohort's."""
    new = old.model_copy(update={"sha256": new.sha256})
    if old.role in ("gene_sets", *MOTIF_ROLES):
        return True
    try:
        before = roles.table_of(project, old, old.role)
    except InputError:
        return True
    if old.role == "matrix":
        one, other = roles.matrix_of(project, old), roles.matrix_of(project, new)
        return other is not None and (one is None or _same_data(one, other))
    with suppress(InputError):
        ids = _row_ids(roles.table_of(project, new, old.role))
        return len(ids & _row_ids(before)) > before.rows / 2
    return False


def _row_ids(table: Table) -> set[str]:
    """Return the first column that names the rows, rather than counts them."""
    for at in range(len(table.header)):
        cells = table.text(at)
        counts = all(c.isdecimal() and int(c) <= 2 * table.rows for c in cells if c)
        if not counts and len(set(cells)) > 0.9 * len(cells):
            return set(cells)
    return set()


def _same_data(first: Matrix, second: Matrix) -> bool:
    """Tell whether two matrices measure the same samples, rather than the same subjects."""
    one, other = (m.values[~m.values.index.duplicated()] for m in (first, second))
    one, other = one.align(other, join="inner")
    if 2 * one.shape[1] <= first.values.shape[1] or one.empty:
        return False
    step = max(1, len(one) // 400)
    return repeat_each_other(one.to_numpy()[::step].T, other.to_numpy()[::step].T)


def _parts(project: Project, file: Upload) -> list[Upload]:
    """Return a file once for each worksheet, or each file of a zip."""
    try:
        names = list(roles.table_of(project, file).worksheets)
    except InputError as error:
        names = error.parts if isinstance(error, WhichPart) else []
    whole = {"role": "matrix", "role_chosen": False, "corrects": None, "set_name": ""}
    return [
        file.model_copy(update=whole | {"id": new_id(), "reading": {"worksheet": name}})
        for name in names
    ]


def _tables_in(project: Project, file: Upload) -> list[Upload]:
    """Return a workbook's sets and its sample sheet, unless it has one table or is ambiguous."""
    parts = _parts(project, file)
    if not 1 < len(parts) <= SETS + 1:
        return []
    read = [(part, roles.matrix_of(project, part)) for part in parts]
    found = [(p, m) for p, m in read if m and m.values.shape[1] >= _FEWEST_SAMPLES]
    if not found or any(m.sheet and m.sheet.id_column == "obs_names" for _, m in found):
        return []
    largest = max((matrix for _, matrix in found), key=lambda matrix: matrix.values.size)
    genes = largest.values.index
    sets = [(part, m) for part, m in found if m.values.index.isin(genes).mean() > 0.5]
    if any(_same_data(a, b) for at, (_, a) in enumerate(sets) for _, b in sets[:at]):
        return []
    chosen = [part for part, _ in sets]
    for part in (part for part in parts if part not in chosen):
        with suppress(InputError):
            if roles.role_beside(project, roles.table_of(project, part), chosen) == "sheet":
                return [*chosen, roles.with_role(part, "sheet")]
    return chosen if len(chosen) > 1 else []


def _next_part(project: Project, setup: Setup, file: Upload) -> bool:
    """Add a worksheet that is not in use. Tell whether there was one."""
    parts = _parts(project, file)
    used = {other.part for other in setup.files if other.sha256 == file.sha256}
    if "" in used:
        with suppress(InputError):
            header = roles.table_of(project, file).header
            used |= {p.part for p in parts if roles.table_of(project, p).header == header}
    left = [part for part in parts if part.part not in used] if len(parts) > 1 else []
    if left:
        _append(setup, _guessed(project, setup, left[0]))
    return bool(left)


def _find_sheets(project: Project, record: Record) -> None:
    """Correct the one guess that needs a later file: numbers about samples are no matrix.

    A role stands once the user has chosen it, or has run an analysis with it.
    """
    run = {file.id for analysis in record.analyses for file in analysis.setup.files}
    for file in sorted(record.setup.with_role("matrix"), key=lambda file: file.size):
        larger = [other for other in record.setup.with_role("matrix") if other.size > file.size]
        if not file.role_chosen and file.id not in run:
            with suppress(InputError):
                if roles.role_beside(project, roles.table_of(project, file), larger) == "sheet":
                    record.setup.files[record.setup.files.index(file)] = roles.with_role(
                        file, "sheet"
                    )
