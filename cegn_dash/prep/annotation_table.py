"""A user's own table about the genes, such as a platform's, as further columns of annotation."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import distinct, match_ids
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Matrix, Sheet, symbols_in

_MOST_ID_COLUMNS = 12


def pairs_sets(matrices: Mapping[str, Matrix], table: Sheet) -> bool:
    """Tell whether a table maps one set's ids to another's, rather than describes them."""
    columns = [name for name in table.cells.columns if name != "column 1"]
    if len(matrices) < 2 or len(columns) > 2:
        return False
    sides = {_id_column(matrix, table)[0] for matrix in matrices.values()}
    return len(sides) > 1 or None in sides


def with_table(matrices: Mapping[str, Matrix], table: Sheet) -> dict[str, Matrix]:
    """Add a table's columns to the annotation of each matrix whose genes it lists."""
    listed = {key: _id_column(matrix, table) for key, matrix in matrices.items()}
    if not any(ids for _, ids in listed.values()):
        first = next(iter(matrices.values()))
        raise InputError(
            f"{table.name} lists no gene of {first.name}, whose ids are like "
            f"{listing(first.values.index[:3])}."
        )
    return {
        key: _described(matrices[key], table, column, ids) if column else matrices[key]
        for key, (column, ids) in listed.items()
    }


def _id_column(matrix: Matrix, table: Sheet) -> tuple[str | None, dict[str, str]]:
    """Return the column that lists most of a matrix's ids, exactly if it can, and their matches."""
    found = {
        str(name): match_ids(matrix.values.index, cells)
        for name, cells in list(table.cells.items())[:_MOST_ID_COLUMNS]
    }
    best = max(found, key=lambda name: sum(1 + (a == b) for a, b in found[name].items()))
    return best if found[best] else None, found[best]


def _described(matrix: Matrix, table: Sheet, column: str, ids: dict[str, str]) -> Matrix:
    rows = table.cells[table.cells[column].isin(set(ids.values()))].drop_duplicates()
    by_id = rows.mask(rows == "").groupby(column)
    # Where an id's rows disagree, that column says nothing of it.
    single = (
        by_id.first().where(by_id.nunique() == 1)
        if rows[column].duplicated().any()
        else rows.set_index(column)
    )
    index = matrix.values.index
    own = single.reindex(index.map(ids)).fillna("").astype(object).set_axis(index)
    annotation = pd.concat([matrix.annotation, own], axis=1)
    annotation.columns = pd.Index(distinct(annotation.columns), dtype=object)
    if "symbol" not in annotation and (symbols := symbols_in(annotation)).any():
        annotation["symbol"] = symbols
    message = (
        f"{matrix.name}: {table.name} describes {counted(len(ids), 'gene')} of "
        f"{index.nunique():,}, with {listing(own.columns)}."
    )
    few = 10 * len(ids) < min(index.nunique(), len(table.cells))
    notice = Notice(
        "genes-described",
        message,
        "Check that it has these ids." * few,
        "warning" if few else "info",
    )
    return replace(matrix, annotation=annotation, notices=(*matrix.notices, notice))
