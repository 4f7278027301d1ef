"""Detection of whether a table has its genes in rows or in columns."""

import re
from collections.abc import Sequence
from typing import Literal

from cegn_dash.io.table import Table
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import folded, match_ids, words
from cegn_dash.model.limits import SAMPLES
from cegn_dash.model.study import Sheet

_GENE_ID = re.compile(
    r"ens[a-z]*[gtp]\d+|.*_at$|ilmn_\d+|a_\d+_p\d+|[nx][mrp]_\d+|at[1-5]g\d+|fbgn\d+|wbgene\d+|mmt\d+"
    r"|(gene|probe)[\W_]?\d+",
    re.I,
)
_SAMPLE_ID = re.compile(r"(gsm|srr|err|samn|tcga-|gtex-|sample|patient|subject|s[\W_]?\d+$)", re.I)
_GENE_WORDS = {"gene", "genes", "geneid", "probe", "symbol", "feature", "transcript", "protein"}
_SAMPLE_WORDS = {"sample", "samples", "sampleid", "patient", "subject", "individual", "barcode"}


def in_sheets(names: Sequence[str], sheets: Sequence[Sheet]) -> set[str]:
    """Return the names that the sheets list, each sheet in the one column that lists most."""
    listed: set[str] = set()
    for sheet in sheets:
        columns = sheet.id_candidates(names)
        matches = (match_ids(names, sheet.cells[column].tolist()) for column in columns)
        listed |= max(map(set, matches), key=len, default=set[str]())
    return listed


def orientation(table: Table, sheets: Sequence[Sheet]) -> Literal["rows", "columns"]:
    """Return where the genes are, judged by the sample sheet, then the labels, then the shape."""
    rows, columns = table.rows, len(table.header) - 1
    if table.samples is not None or rows > SAMPLES:
        return "rows"
    if columns > SAMPLES:
        return "columns"
    after_row_numbers = not table.header[0] and folded(table.header[1]) in _SAMPLE_WORDS
    side = int(after_row_numbers)
    across, down = table.header[side + 1 :], table.text(side)
    listed_across = len(in_sheets(across, sheets)) / max(columns, 1)
    if listed_across > 0.3:
        return "rows"
    # Numbers down the side may be Entrez ids, which a sheet's numbers match by chance.
    sides = [
        [c for c in table.text(at) if columns >= rows or not c.isdecimal()]
        for at in (0, 1)
        if sheets
    ]
    listed_down = max((len(in_sheets(ids, sheets)) for ids in sides), default=0) / rows
    if listed_down > (0.3 if columns >= rows else 0.8):
        return "columns"

    corner = set(words(table.header[side]))
    for_rows = bool(corner & _GENE_WORDS) + _most(_GENE_ID, down) + _most(_SAMPLE_ID, across)
    for_columns = bool(corner & _SAMPLE_WORDS) + _most(_GENE_ID, across) + _most(_SAMPLE_ID, down)
    if for_rows != for_columns:
        return "rows" if for_rows > for_columns else "columns"
    if rows >= columns:
        return "rows"
    if columns >= 10 * rows and columns >= 500:
        return "columns"
    raise InputError(
        f"{table.name} has {rows:,} rows and {columns:,} columns, and nothing shows which are the "
        f"genes. Set `genes_in`{'' if sheets else ', or add the sample sheet'}."
    )


def _most(pattern: re.Pattern[str], labels: Sequence[str]) -> bool:
    some = labels[:200]
    return sum(bool(pattern.match(label)) for label in some) > len(some) / 2
