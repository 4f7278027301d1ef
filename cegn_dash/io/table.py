"""A rectangle of cells under a header, whatever kind of file it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cegn_dash.io.numbers import MISSING, is_number
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import words
from cegn_dash.model.limits import check_shape
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Sheet

HEAD_ROWS = 60
"""The rows in which the header is looked for, comments apart."""

ID_WORDS = frozenset(
    "id ids gene genes geneid probe probes probeset symbol name names feature features transcript "
    "protein orf entrez entrezid ensembl accession identifier sample samples sampleid".split()
)
_HEAD_CELLS = 100
_COMMENT = re.compile(r"\s*\"?(#|!|```|sep=)")


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of text or numbers. A column without a name has "" in the header."""

    name: str
    header: list[str]
    columns: list[pa.ChunkedArray]
    samples: list[str] | None = None
    """The sample columns, if the format says which they are."""
    sheet: Sheet | None = None
    worksheets: tuple[str, ...] = ()
    """The parts of the file, of which this table is one."""
    notices: tuple[Notice, ...] = ()

    @property
    def rows(self) -> int:
        """The number of rows under the header."""
        return len(self.columns[0]) if self.columns else 0

    def text(self, column: int, rows: int | None = None) -> list[str]:
        """Return the first rows of a column, or all, as trimmed text."""
        cells = pc.cast(self.columns[column][:rows], pa.string())
        texts: list[str] = pc.utf8_trim_whitespace(pc.fill_null(cells, "")).to_pylist()
        return texts

    def cells(self, most: int = 4000) -> list[str]:
        """Return cells from all over the table, for judging how it writes numbers."""
        return [cell for column in self.cells_by_column(most) for cell in column]

    def cells_by_column(self, most: int = 4000) -> list[list[str]]:
        """Return the same cells, a list for each column of text."""
        across = self.columns[:: max(1, len(self.columns) // 40)]
        down = pa.array(range(0, self.rows, max(1, self.rows * len(across) // most)), pa.int64())
        picked = (
            column.take(down).to_pylist() for column in across if pa.types.is_string(column.type)
        )
        return [[cell.strip() for cell in column if cell] for column in picked]


def is_comment(line: str) -> bool:
    """Tell whether a line, or a row's first cell, is a remark rather than part of the table."""
    return bool(_COMMENT.match(line))


def find_header(name: str, rows: Sequence[Sequence[str]]) -> tuple[list[str], int]:
    """Return the header and the position of the first data row among the top rows of a file.

    Titles, remarks and rows of group names above the header are passed over. A table that begins
    with data gets an empty header.
    """
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [at for at, row in enumerate(rows) if any(row)]
    body = [at for at in filled if not is_comment(rows[at][0])]
    if not body:
        raise InputError(f"{name} is empty. Save the table again and check its size.")
    corner = min(next(k for k, cell in enumerate(rows[at]) if cell) for at in body)
    labels = {at: _labels(rows[at], corner) for at in body}
    at = next(at for at in body if labels[at] > max(labels.values()) * 2 / 3)
    row = rows[at]
    above, below = [rows[k] for k in filled if k < at], [rows[k] for k in body if k > at]
    values = [cell for cell in row[corner + 1 :] if cell]
    numbers = bool(values) and sum(map(is_number, values)) >= len(values) / 2
    if header := _header_above(above, row, below, numbers=numbers):
        return header, at
    # A row of numbers is data, or else the samples are numbered.
    return (list(row), at + 1) if not numbers or _names_samples(row, below, corner) else ([], at)


def _header_above(
    above: Sequence[list[str]], row: list[str], below: Sequence[list[str]], *, numbers: bool
) -> list[str]:
    """Return the header among the lines above the first full row, if that row is data.

    Such a header is marked as a comment, or lacks the name of the first column, as R's does.
    """
    if not above:
        return []
    last = above[-1]
    marked = list(takewhile(lambda line: _is_marked_row(line, len(row)), reversed(above)))
    if marked:
        # Several such lines may describe the columns of a header that follows them.
        lone = len(marked) == 1 and not _heads_numbers(row, below)
        if not (numbers or lone or _is_like(row, below)):
            return []
        last = max(reversed(marked), key=lambda line: len(set(line)))
    short = len(last) == len(row) - 1 and all(last) and not is_comment(last[0])
    titled = len(last) == 1 and " " in last[0]
    wide = numbers and sum(map(bool, last)) > max(1, sum(map(bool, row)) - 2)
    if marked or wide or (short and not titled and _is_like(row, below)):
        return [last[0].lstrip("# "), *last[1:]]
    return []


def _is_marked_row(line: Sequence[str], width: int) -> bool:
    """Tell a comment with a cell for most columns from one that a spreadsheet has padded."""
    filled = sum(map(bool, line))
    return bool(re.match(r"#\w", line[0])) and len(line) == width and filled > max(1, width / 2)


def _is_like(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Tell whether a row is one of those below: by a cell that recurs, or an id of their form."""
    form = re.sub(r"\d+", "0", row[0])
    return any(
        re.sub(r"\d+", "0", other[0]) == form
        or any(ours and ours == theirs for ours, theirs in zip(row, other, strict=False))
        for other in below
        if other != row
    )


def _heads_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Tell whether a row has words, and no number, over a column of numbers."""
    columns = zip(row, *below, strict=False) if len(below) > 2 else ()
    return not any(map(is_number, row)) and any(
        top.lower() not in MISSING and all(map(is_number, rest)) for top, *rest in columns
    )


def _names_samples(row: Sequence[str], below: Sequence[Sequence[str]], corner: int) -> bool:
    """Tell whether a first row of numbers is a header."""
    label, values = row[corner], [cell for cell in row[corner + 1 :] if cell]
    if not label or any(any(other[len(row) :]) for other in below):
        return True
    if ID_WORDS & set(words(label)) and not re.search(r"\d", label):
        return True
    rising = [float(cell) for cell in values if re.fullmatch(r"\d+(\.\d+)?", cell)]
    if len(rising) == len(values) > 6 and rising == sorted(set(rising)):  # Times or doses.
        return True
    if not (all(map(str.isdecimal, values)) and len(set(values)) == len(values) > 3):
        return False
    fractions = [
        any(not cell.isdecimal() for cell in other[-3:] if is_number(cell)) for other in below
    ]
    return values == sorted(values, key=float) or sum(fractions) > 0.9 * len(below) > 0


def _labels(row: Sequence[str], corner: int) -> int:
    """Count a row's different texts and all its numbers. An empty corner counts as a text."""
    cells = [cell for cell in row[corner + 1 :] if cell][:_HEAD_CELLS]
    texts = [cell for cell in cells if not is_number(cell)]
    return 1 + len(set(texts)) + len(cells) - len(texts)


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    """Take a DataFrame's columns, after its index unless that merely counts the rows."""
    check_shape(name, *frame.shape)
    named: list[tuple[Any, Any]] = list(frame.items())
    if frame.index.name or not frame.index.equals(pd.RangeIndex(len(frame))):
        levels = [frame.index.get_level_values(k) for k in range(frame.index.nlevels)]
        named = [("" if level.name is None else level.name, level) for level in levels] + named
    header = [re.sub(r"^Unnamed: \d+$", "", str(label).strip()) for label, _ in named]
    return Table(name, header, [_column(values) for _, values in named])


def _column(values: "pd.Series[Any] | pd.Index[Any]") -> pa.ChunkedArray:
    if isinstance(values.dtype, pd.SparseDtype):
        values = pd.Series(values.to_numpy())
    if values.dtype.kind in "iuf":
        return pa.chunked_array([pa.array(values.array, from_pandas=True)])
    cells = [None if gap else str(cell) for cell, gap in zip(values, values.isna(), strict=True)]
    return pa.chunked_array([cells], pa.string())
