"""The guess at what an uploaded file is."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from cegn_dash.io.assignment import module_column
from cegn_dash.io.families import numbered
from cegn_dash.io.motif_roles import motif_role
from cegn_dash.io.numbers import is_number
from cegn_dash.io.orientation import orientation
from cegn_dash.io.table import Table
from cegn_dash.io.term_tables import is_term_table
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import words
from cegn_dash.model.input_files import Role
from cegn_dash.model.limits import SAMPLES
from cegn_dash.model.reading import part_option
from cegn_dash.model.study import Matrix
from cegn_dash.prep.sample_names import SampleNames
from cegn_dash.storage.folder import ProjectFolder
from cegn_dash.storage.schema import Setup, Upload

_SAMPLE_WORDS = {"sample", "samples", "sampleid", "patient", "subject", "mice", "mouse", "barcode"}
_FEWEST_GENES = 100


class _Labels(NamedTuple):
    """The ids along a matrix's edges. Where its orientation is open, either may be the samples."""

    genes: set[str]
    samples: list[list[str]]


def with_role(file: Upload, role: Role) -> Upload:
    """Return a file in another role, with the same worksheet."""
    reading = {k: v for k, v in file.reading.items() if k != part_option(file.role)}
    reading |= {part_option(role): file.part} if file.part else {}
    return file.model_copy(update={"role": role, "reading": reading})


def table_of(project: ProjectFolder, file: Upload, role: Role = "matrix") -> Table:
    """Return a file's cells, as they are read in some role."""
    reader = project.reader(Setup(files=[with_role(file, role)]))
    return reader.table(*reader.files.files)


def matrix_of(project: ProjectFolder, file: Upload) -> Matrix | None:
    """Return a file as a matrix, if it can be read as one on its own."""
    reader = project.reader(Setup(files=[with_role(file, "matrix")]))
    try:
        return reader.matrix(reader.files.files[0], [])
    except InputError:
        return None


def is_about_samples(table: Table) -> bool:
    """Tell whether the heading of a table's first column speaks of samples."""
    heading = set(words(table.header[0]))
    return bool(heading & _SAMPLE_WORDS) and "gene" not in heading


def guess_role(project: ProjectFolder, file: Upload, matrices: Iterable[Upload]) -> Role:
    """Guess what a file is. One that cannot be read stays a matrix, and its card shows why."""
    if re.search(r"\.gmt|\.json$|\.emapper\.annotations", file.name.lower()):
        return "gene_sets"
    if role := motif_role(project.file(file.sha256)):
        return role
    try:
        table = table_of(project, file)
    except InputError:
        with suppress(InputError):  # Only a sheet may have rows of different lengths.
            ragged = table_of(project, file, "sheet")
            if max(ragged.rows, len(ragged.header)) < 1000:
                return "sheet"
        return "matrix"
    rows, columns, of_samples = table.rows, len(table.header), is_about_samples(table)
    if columns == 1:
        return "gene_sets"
    if columns < 20 and rows >= 100 and module_column(table.header[1:]) and not of_samples:
        return "assignment"
    if table.samples is not None or table.sheet or columns > 500:
        return "matrix"
    if known := role_beside(project, table, matrices):
        return known
    if of_samples and not _mostly_numbers(table) and rows <= SAMPLES:
        return "sheet"
    if (
        of_samples
        and columns < 100
        and rows < 1000
        and 2 * len(numbered(table.header)[0]) < columns
    ):
        return "sheet"  # Numbered headings would be samples or genes, and not traits.
    if is_term_table(table) and not _has_symbol_for_each_row(table):
        return "gene_sets"
    if rows >= 1000 and sum(_numeric(table)[1:]) < min(5, (columns - 1) / 2):
        return "gene_map"  # A platform's table.
    of_ids = columns <= 4 and not any(_numeric(table)[1:]) and len(set(table.text(0))) > 100
    if rows >= 200 and (of_ids or (columns == 2 and any(table.header))):
        return "gene_map"
    return "matrix" if rows >= 1000 or _mostly_numbers(table) else "sheet"


def role_beside(project: ProjectFolder, table: Table, matrices: Iterable[Upload]) -> Role | None:
    """Tell a matrix by the genes that it shares with others, and a sheet by their samples."""
    if table.rows > SAMPLES or len(table.header) > 500 or table.rows * len(table.header) > 500_000:
        return None
    known, numbers = [], _mostly_numbers(table)
    for other in matrices:
        with suppress(InputError):
            known.append(_labels(table_of(project, other), other))
    # Numbers down the side may be a sheet's, and match Entrez ids by chance.
    edges = table.header[1:], [name for name in table.text(0) if not name.isdecimal()]
    if numbers and any(
        len(labels.genes.intersection(edge)) > max(3, len(edge) / 2)
        for labels in known
        for edge in edges
    ):
        return "matrix"
    # Matching is costly, so numbers are taken for ids only in the first two columns.
    columns = [table.text(at) for at, own in enumerate(_numeric(table)) if at < 2 or not own]
    columns += [table.header[1:]] * (table.rows < _FEWEST_GENES and not numbers)  # Samples across.
    wide = all(_numeric(table)[1:]) and len(table.header) > 12
    for labels in (labels for labels in known if labels.genes or not wide):
        for own in map(SampleNames, labels.samples):
            for ids in columns:
                listed = own.as_spelled(ids) or own.without_affixes(ids) or own.by_barcode(ids)
                if len(listed) > max(3, min(len(own.names), len(ids)) / 2):
                    return "sheet"
    return None


def _has_symbol_for_each_row(table: Table) -> bool:
    named = any("symbol" in words(heading) for heading in table.header[1:])
    return named and len(set(table.text(0))) == table.rows


def _labels(table: Table, file: Upload) -> _Labels:
    across, down = table.header[1:], table.text(0)
    try:
        in_rows = (file.reading.get("genes_in") or orientation(table, [])) == "rows"
    except InputError:
        return _Labels(set(), [across, down])
    return _Labels(set(down), [across]) if in_rows else _Labels(set(across), [down])


def _numeric(table: Table) -> list[bool]:
    return [any(map(is_number, table.text(at, 20))) for at in range(len(table.header))]


def _mostly_numbers(table: Table) -> bool:
    return sum(_numeric(table)) >= max(4, 0.8 * len(table.header) - 1)
