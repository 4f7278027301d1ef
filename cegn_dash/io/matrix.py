"""The reading of a table as an expression matrix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from cegn_dash.io.columns import find_samples, is_text
from cegn_dash.io.families import chosen_columns
from cegn_dash.io.gene_rows import SUMMARY_ROW, tidy_genes
from cegn_dash.io.id_column import find_id_column
from cegn_dash.io.numbers import (
    Numbers,
    decimal_mark,
    is_number,
    may_group_by_points,
    parse_columns,
)
from cegn_dash.io.orientation import in_sheets, orientation
from cegn_dash.io.per_sample import count_column, sample_name
from cegn_dash.io.sheet import as_sheet, column_names
from cegn_dash.io.table import Table, from_frame
from cegn_dash.io.traits_among_genes import EDGE, TRAIT_NAMES, trait_columns, trait_rows
from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import distinct, folded, resolve
from cegn_dash.model.limits import SAMPLES
from cegn_dash.model.notices import Notice
from cegn_dash.model.reading import Decimal, MatrixReading
from cegn_dash.model.study import Matrix, Sheet


def as_matrix(table: Table, reading: MatrixReading, sheets: Sequence[Sheet] = ()) -> Matrix:
    """Return a table as a matrix, with its ids, samples and annotation told apart.

    Sample sheets are the best evidence of which is which.
    """
    if table.rows == 0:
        raise InputError(f"{table.name} has no rows of data.")
    if len(table.header) < 2:
        raise InputError(
            f"{table.name} has a single column. A matrix needs a column of gene ids and one a "
            "sample, separated by commas, semicolons, tabs or spaces."
        )
    sheets = [*sheets, table.sheet] if table.sheet else sheets
    grid = parse_columns(table.columns, _decimal(table, reading.decimal))
    genes_in = orientation(table, sheets) if reading.genes_in == "auto" else reading.genes_in
    read = _genes_in_rows if genes_in == "rows" else _genes_in_columns
    matrix = read(table, grid, reading, sheets)
    _check_samples(matrix, len(table.header))
    return tidy_genes(
        replace(matrix, notices=table.notices + matrix.notices, species=reading.species)
    )


def _decimal(table: Table, asked: Decimal) -> Decimal:
    if asked != "auto":
        return asked
    columns = [cells for cells in table.cells_by_column(2000) if any(map(is_number, cells))]
    mark = decimal_mark(cell for cells in columns for cell in cells)
    # Judged by column, as one annotation column of "1,2" proves nothing about the samples' 6.347.
    if mark != "auto" and sum(decimal_mark(cells) == mark for cells in columns) > len(columns) / 3:
        return mark
    for sign, word in ((".", "point"), (",", "comma")):
        doubtful = [cells for cells in columns if any(sign in c and is_number(c) for c in cells)]
        if (word, mark) == ("point", "auto"):
            doubtful = list(filter(may_group_by_points, doubtful))
        if word != mark and len(doubtful) > len(columns) / 3:
            example = next(cell for cell in doubtful[0] if sign in cell and is_number(cell))
            raise InputError(
                f"{table.name}: the {word} in '{example}' may mark decimals or thousands. Set "
                "`decimal` to the mark that this file uses for decimals: point or comma."
            )
    return mark


def _id_column(table: Table, numbers: list[Numbers], asked: str | None, samples: set[int]) -> int:
    if not asked:
        return find_id_column(table, numbers, samples)
    names = column_names(table.header)
    return names.index(resolve(asked, names, "id_column", f"a column of {table.name}"))


def _select(values: Floats, rows: list[int]) -> Floats:
    """Take rows, without a copy if they are neighbours."""
    together = rows and rows[-1] - rows[0] + 1 == len(rows)
    return values[rows[0] : rows[-1] + 1] if together else values[rows]


def _genes_in_rows(
    table: Table, grid: Numbers, reading: MatrixReading, sheets: Sequence[Sheet]
) -> Matrix:
    header, names = list(table.header), column_names(table.header)
    numbers = list(map(Numbers, *grid))
    single = count_column(table)
    if reading.sample_columns:
        known = chosen_columns(
            table.name, [a or b for a, b in zip(header, names, strict=True)], reading.sample_columns
        )
    elif table.samples is not None:
        known = list(range(len(header) - len(table.samples), len(header)))
    elif single is not None and len(header) > 2 and "Geneid" not in header:
        known, header[single] = [single], sample_name(table.name)
    else:
        known = []
    in_sheet = set() if known else in_sheets(header, sheets)
    listed = (
        {at for at, name in enumerate(header) if name in in_sheet} if len(in_sheet) > 1 else set()
    )

    id_at = _id_column(table, numbers, reading.id_column, {*known, *listed})
    samples = [at for at in known if at != id_at] or find_samples(
        table, numbers, id_at, listed, sheet=bool(sheets)
    )
    notices = []
    if not any(table.header):
        stem = sample_name(table.name)
        for count, at in enumerate(samples, 1):
            header[at] = f"{stem}_{count}" if len(samples) > 1 else stem
        message = (
            f"{table.name} seems to have no header, so its first row counts as a gene and its "
            "samples are named after the file."
        )
        remedy = "Add a header, or if the samples are numbered, head the id column 'gene'."
        notices.append(Notice("no-header", message, remedy, "warning"))

    genes = pd.Index(table.text(id_at), dtype=object, name="gene")
    taken = {id_at, *samples}
    others = {names[at]: table.text(at) for at in range(len(header)) if at not in taken}
    others = {
        name: cells
        for name, cells in others.items()
        if name in header or not all(map(is_number, filter(None, cells)))
    }
    if numeric := [
        name
        for name, c in zip(names, numbers, strict=True)
        if name in others and not is_text(c) and any(others[name])
    ]:
        message = f"{table.name}: the numbers in {listing(numeric, 8)} are kept as gene annotation."
        remedy = "" if reading.sample_columns else "If they are samples, set `sample_columns`."
        notices.append(Notice("annotation", message, remedy))
    values, sheet, top = _select(grid.values, samples).T, table.sheet, 0
    if table.samples is None and table.sheet is None and len(samples) > 3:
        worded = grid.unreadable[samples, :EDGE].mean(axis=0) > 0.5
        if top := trait_rows(table.text(id_at), values, worded) * (table.rows > EDGE):
            sheet = _sheet_of_rows(table, id_at, samples, top)
            rows = listing(sheet.cells.columns[1:], EDGE)
            message = f"{table.name}: these rows describe the samples, and are no genes: {rows}."
            notices.append(Notice("trait-rows", message))
    _check_cells(
        table, grid, samples, id_at, (genes != "") & (np.arange(len(genes)) >= top), reading
    )
    return Matrix(
        table.name,
        pd.DataFrame(
            values[top:],
            index=genes[top:],
            columns=pd.Index([header[at] for at in samples], dtype=object),
            copy=False,
        ),
        pd.DataFrame(others, index=genes, dtype=object)[top:],
        names[id_at],
        sheet=sheet,
        notices=(*notices,),
    )


def _sheet_of_rows(table: Table, id_at: int, samples: list[int], rows: int) -> Sheet:
    """Return the first rows of the sample columns as a sheet."""
    names = distinct(["sample id", *(name or "group" for name in table.text(id_at, rows))])
    lines = [[table.header[at], *table.text(at, rows)] for at in samples]
    return as_sheet(from_frame(table.name, pd.DataFrame(lines, columns=names)), names[0])


def _sample_ids(table: Table, id_at: int, texts: set[int]) -> list[str]:
    """Return a column of ids or, if they repeat, its cells joined with those of the next texts."""
    first = joined = table.text(id_at)
    at = id_at
    while len(set(joined)) < len(joined) and (at := at + 1) in texts:
        joined = [
            f"{name}_{cell}" * bool(name) for name, cell in zip(joined, table.text(at), strict=True)
        ]
    # A few repeats among ids are a mistake, which a second column must not hide.
    return joined if len(set(first)) <= 0.75 * len(set(joined)) else first


def _genes_in_columns(
    table: Table, grid: Numbers, reading: MatrixReading, sheets: Sequence[Sheet]
) -> Matrix:
    """Read a matrix that has a row for each sample.

    Here the id column names the samples, and columns that are no genes describe them.
    """
    names, numbers = column_names(table.header), list(map(Numbers, *grid))
    texts = {
        at for at in np.flatnonzero(grid.unreadable.any(axis=1)).tolist() if is_text(numbers[at])
    }
    id_at = _id_column(table, numbers, reading.id_column, set(range(EDGE, len(names))) - texts)
    ids = table.text(id_at) if reading.id_column else _sample_ids(table, id_at, texts)
    headings = set(names) - set(ids)
    stated = {name for name in _names(reading.sample_columns) if name in headings}
    wanted = reading.sample_columns
    if stated:
        wanted = tuple(name for name in _names(wanted) if name not in stated)
    # Descriptions come as a block, so a number left of the last of them is no gene either.
    block = max((at for at in texts if at < min(EDGE, len(names) / 2)), default=0)
    unnamed = {at for at, name in enumerate(table.header) if not folded(name)}
    columns = sorted(set(range(block, len(names))) - {id_at, *texts, *unnamed})
    doubts: list[Notice] = []
    if stated:
        columns = [at for at in columns if names[at] not in stated]
    else:
        columns, doubts = _without_traits(table, grid, columns, sheets, names[id_at])
    if not columns:
        raise InputError(f"{table.name} has no columns of numbers. Is it a sample sheet?")
    about = sorted(set(range(len(names))) - set(columns))
    values = _select(grid.values, columns)
    kept = np.array([not SUMMARY_ROW.fullmatch(name) for name in ids])
    kept &= np.array(list(map(bool, ids))) | ~np.isnan(values).all(axis=0)
    if wanted:
        kept = np.isin(np.arange(len(ids)), chosen_columns(table.name, ids, wanted))
    _check_cells(table, grid, columns, id_at, kept, reading)

    genes = pd.Index([table.header[at] for at in columns], dtype=object, name="gene")
    cells, id_name = {names[at]: table.columns[at] for at in about}, names[id_at]
    if ids != table.text(id_at):
        id_name = distinct([*cells, "sample"])[-1]
        cells = {id_name: pa.chunked_array([ids], pa.string())} | cells
    sheet = Table(table.name, list(cells), list(cells.values()))
    remedy = "If that is wrong, set `genes_in`." if reading.genes_in == "auto" else ""
    message = f"{table.name} was read with genes in columns and samples in rows."
    if others := [name for name in cells if name != id_name]:
        message += f" Taken to describe the samples: {listing(others, EDGE)}."
    return Matrix(
        table.name,
        pd.DataFrame(
            values if kept.all() else values[:, kept],
            index=genes,
            columns=pd.Index(ids, dtype=object)[kept],
            copy=False,
        ),
        pd.DataFrame(index=genes),
        names[id_at],
        "columns",
        as_sheet(sheet, id_name) if others else None,
        (Notice("transposed", message, remedy), *doubts),
    )


def _names(entries: Sequence[str]) -> list[str]:
    return [name.strip() for entry in entries for name in entry.split(",")]


def _without_traits(
    table: Table, grid: Numbers, columns: list[int], sheets: Sequence[Sheet], id_name: str
) -> tuple[list[int], list[Notice]]:
    """Return the genes among columns of numbers, and a warning of those that may be either."""
    labels = [table.header[at] for at in columns]
    known = {*TRAIT_NAMES, *(folded(name) for sheet in sheets for name in sheet.cells.columns)}
    named = np.array([folded(label) in known for label in labels], bool)
    traits, doubtful = trait_columns(labels, _select(grid.values, columns), named)
    genes = [at for place, at in enumerate(columns) if place not in traits]
    if not doubtful:
        return genes, []
    readings = " ".join(
        f"Read as {kind}: {listing([labels[at] for at in sorted(places)], EDGE)}."
        for kind, places in (("traits", doubtful & traits), ("genes", doubtful - traits))
        if places
    )
    message = f"{table.name}: some columns could be genes or traits. {readings}"
    remedy = (
        "To decide, list all columns of numbers that are traits in `sample_columns`, or just "
        f"'{id_name}' if there are none."
    )
    return genes, [Notice("gene-or-trait", message, remedy, "warning")]


def _check_cells(
    table: Table, grid: Numbers, columns: list[int], id_at: int, rows: Flags, reading: MatrixReading
) -> None:
    faults = grid.unreadable[columns] & rows
    if total := int(np.count_nonzero(faults)):
        row = int(faults.any(axis=0).argmax())
        at = columns[faults[:, row].argmax()]
        cell = table.text(at, row + 1)[row]
        if not is_number(cell):
            remedy = "Correct it, or leave the cell empty if the value is missing."
            if not reading.sample_columns:
                remedy += " If the column is no sample, set `sample_columns`."
        elif reading.decimal == "auto":
            remedy = "If the file's decimal mark was mistaken, set `decimal`."
        else:
            remedy = f"It does not fit the {reading.decimal} that was named as the decimal mark."
        more = f" Nor are {counted(total - 1, 'more cell')}." if total > 1 else ""
        raise InputError(
            f"{table.name}: '{cell[:40]}' in column '{table.header[at]}', data row {row + 1} "
            f"('{table.text(id_at, row + 1)[row][:40]}'), is not a finite number.{more} {remedy}"
        )


def _check_samples(matrix: Matrix, columns: int) -> None:
    samples = matrix.values.columns
    if len(samples) == 0:
        raise InputError(f"{matrix.name} has no sample with numbers. Is it a sample sheet?")
    numeric = len(samples) if matrix.genes_in == "rows" else len(matrix.values)
    if numeric < 4 and len(matrix.values) < 200 and columns > 2 * numeric + 1:
        raise InputError(f"{matrix.name} holds mostly text. Is it a sample sheet, not a matrix?")
    if len(samples) > SAMPLES:
        raise InputError(f"{matrix.name} has {len(samples):,} samples; the limit is {SAMPLES:,}.")
    if "" in samples:
        line = "column" if matrix.genes_in == "rows" else "row"
        raise InputError(f"{matrix.name}: a {line} of numbers has no name. Name it, or delete it.")
    if repeated := [name for name, count in Counter(samples).items() if count > 1]:
        raise InputError(
            f"{matrix.name}: the sample id {listing(repeated)} is repeated. Give each sample an "
            "id of its own."
        )
