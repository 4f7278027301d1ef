"""The rows of sample sheets that belong to each matrix's samples."""

from collections.abc import Mapping, Sequence

import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import folded, match_ids
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Matrix, Sheet


def describe_samples(
    matrices: Mapping[str, Matrix], sheets: Sequence[Sheet], matched: Sequence[str] = ()
) -> tuple[dict[str, pd.DataFrame], list[Notice]]:
    """Return what all sheets say of each matrix's samples, and what stayed unmatched."""
    described = {key: pd.DataFrame(index=m.values.columns) for key, m in matrices.items()}
    covered: dict[str, set[str]] = {key: set() for key in matrices}
    notices: list[Notice] = []
    own = [(m.sheet, [key]) for key, m in matrices.items() if m.sheet]
    for sheet, keys in own + [(sheet, list(matrices)) for sheet in sheets]:
        samples = {key: described[key].index.tolist() for key in keys}
        column = id_column(sheet, list(samples.values()))
        used: set[str] = set()
        loose: dict[str, str] = {}
        for key in keys:
            matches = match_ids(samples[key], sheet.cells[column].tolist())
            rows = _rows(sheet, column, matches).reindex(samples[key], fill_value="")
            described[key] = _combine(described[key], rows, sheet.name)
            covered[key].update(matches)
            used.update(matches.values())
            loose.update({ours: theirs for ours, theirs in matches.items() if ours != theirs})
        notices += _sheet_notices(sheet, column, used, loose)
    for key, matrix in matrices.items():
        absent = [name for name in matrix.values.columns if name not in covered[key]]
        if absent and sheets:
            message = (
                f"{matrix.name}: no sample sheet lists {counted(len(absent), 'sample')} "
                f"({listing(absent, 10)}), so they have no traits."
            )
            remedy = "Check their spelling, or exclude them."
            notices.append(Notice("samples-not-in-sheet", message, remedy, "warning"))
    return described, notices


def id_column(sheet: Sheet, samples: Sequence[Sequence[str]]) -> str:
    """Return the column that lists most of the matrices' samples."""
    names = sheet.id_candidates(name for ids in samples for name in ids)
    rows = {}
    for name in names:
        cells = sheet.cells[name].tolist()
        row_of = {cell: row for row, cell in enumerate(cells)}
        found = ({s: row_of[c] for s, c in match_ids(ids, cells).items()} for ids in samples)
        rows[name] = list(found)
    counts = {name: sum(map(len, found)) for name, found in rows.items()}
    if not any(counts.values()):
        raise InputError(
            f"No column of {sheet.name} holds the ids of the samples, which are like "
            f"{listing(samples[0][:3])}. Add a column with those ids."
            if sheet.id_column is None
            else f"The column '{sheet.id_column}' of {sheet.name} holds none of the samples' ids, "
            f"which are like {listing(samples[0][:3])}. Change `samples_id_column`."
        )
    # Row numbers can list more numbered samples than the real ids do, so a near rival counts too.
    best = [name for name in names if counts[name] >= 0.75 * max(counts.values())]
    best.sort(key=counts.__getitem__, reverse=True)
    pairs = (pair for name in best for pair in zip(rows[best[0]], rows[name], strict=True))
    if any(
        chosen.get(sample, row) != row for chosen, rival in pairs for sample, row in rival.items()
    ):
        raise InputError(
            f"{sheet.name}: the columns {listing(best)} each list the samples, in different "
            "orders. Choose with `samples_id_column`."
        )
    if any(best[0] in ids for ids in samples) and best[0] not in sheet.cells[best[0]].tolist():
        raise InputError(
            f"{sheet.name} begins with the sample '{best[0]}'. Add a first row of column names."
        )
    return best[0]


def _rows(sheet: Sheet, column: str, matches: dict[str, str]) -> pd.DataFrame:
    rows = sheet.cells[sheet.cells[column].isin(set(matches.values()))].drop_duplicates()
    if len(repeated := rows[column][rows[column].duplicated()].unique()):
        raise InputError(
            f"{sheet.name}: the sample id {listing(repeated)} is repeated in column '{column}', "
            "with different values. Keep one row for each sample."
        )
    return rows.set_index(column).loc[list(matches.values())].set_axis(list(matches))


def _combine(known: pd.DataFrame, rows: pd.DataFrame, source: str) -> pd.DataFrame:
    """Add a sheet's columns to those already known.

    Columns of one name fill each other's gaps. If they disagree, both are kept.
    """
    columns = dict(known.items())
    spelled = {folded(name): name for name in known.columns}
    for label, cells in rows.items():
        name = spelled.get(folded(str(label)), str(label))
        if name not in columns:
            columns[name] = cells
        elif ((columns[name] != cells) & (columns[name] != "") & (cells != "")).any():
            columns[f"{label} ({source})"] = cells
        else:
            columns[name] = columns[name].where(cells == "", cells)
    return pd.DataFrame(columns, index=known.index, dtype=object)


def _sheet_notices(
    sheet: Sheet, column: str, used: set[str], loose: dict[str, str]
) -> list[Notice]:
    message = f"{sheet.name}: matched {counted(len(used), 'sample')} by the column '{column}'"
    if loose:
        ours, theirs = next(iter(loose.items()))
        message += (
            f", {len(loose):,} of them despite the spelling, such as '{ours}' with '{theirs}'"
        )
    if unused := [cell for cell in sheet.cells[column] if cell and cell not in used]:
        message += f". No matrix has its other {counted(len(unused), 'row')}: {listing(unused)}"
    return [Notice("sheet-matched", f"{message}.")]
