"""Numbers as people write them: missing-value marks, decimal commas and grouped thousands."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.reading import Decimal
from cegn_dash.parallel import in_order, spans

MISSING = ("", *"na n/a nan null none #n/a <na> - -- . ? nd n.d.".split())

_PLAIN = r"[+-]?(\d+{0}?\d*|{0}\d+)([eE][+-]?\d+)?"
_GROUPED = r"[+-]?[1-9]\d{{0,2}}([{1} '’]\d{{3}})+({0}\d*)?"
_PATTERNS = {
    "auto": "^(" + _PLAIN.format(r"\.") + "|" + _GROUPED.format(r"\.", "") + ")$",
    "point": "^(" + _PLAIN.format(r"\.") + "|" + _GROUPED.format(r"\.", ",") + ")$",
    "comma": "^(" + _PLAIN.format(",") + "|" + _GROUPED.format(",", ".") + ")$",
}
_POINT, _COMMA = re.compile(_PATTERNS["point"]), re.compile(_PATTERNS["comma"])
_SWAP_MARKS = bytes.maketrans(b",.", b".,")
_BATCH_CELLS, _PIECE_CELLS = 100_000, 10_000


class Numbers(NamedTuple):
    """Values, NaN where a cell is missing or unreadable, and which cells are unreadable."""

    values: Floats
    unreadable: Flags


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number with either decimal mark."""
    return len(cell) < 40 and bool(_POINT.match(cell) or _COMMA.match(cell))


def decimal_mark(cells: Iterable[str]) -> Decimal:
    """Return the mark that most cells prove, or auto if none proves one, as 12 and 1,234 do not."""
    votes = sum(bool(_POINT.match(c)) - bool(_COMMA.match(c)) for c in cells if len(c) < 40)
    return "point" if votes > 0 else "comma" if votes < 0 else "auto"


def may_group_by_points(cells: Iterable[str]) -> bool:
    """Tell whether cells such as 12, 987 and 1.234 could be whole numbers with thousands points."""
    numbers = [cell for cell in cells if is_number(cell) and cell != "0"]
    return 0 < sum("." in cell for cell in numbers) < len(numbers) and all(
        re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})?", cell) for cell in numbers
    )


def parse_numbers(column: pa.ChunkedArray, decimal: Decimal) -> Numbers:
    """Read a column of text or numbers. Infinities count as unreadable."""
    # Arrow's cast does the converting, but alone refuses a column for one NA or 1,5. pandas'
    # to_numeric drops such spellings, loses digits and is slower. See tests/io/test_libraries.py
    # and benchmarks/libraries.py.
    if pa.types.is_string(column.type):
        values, unreadable = _parse_text(column.combine_chunks(), decimal)
    else:
        values, unreadable = _floats(column), np.zeros(len(column), bool)
    infinite = np.isinf(values)
    values[infinite] = np.nan
    return Numbers(values, unreadable | infinite)


def parse_columns(columns: Sequence[pa.ChunkedArray], decimal: Decimal) -> Numbers:
    """Read a whole table, into arrays of columns × rows.

    Short columns are read many at a time, so that a wide table costs no more than a long one.
    """
    shape = len(columns), len(columns[0])
    grid = Numbers(np.empty(shape), np.empty(shape, bool))

    def fill(batch: slice) -> None:
        chunks = [chunk for column in columns[batch] for chunk in column.chunks]
        parsed = parse_numbers(pa.chunked_array(chunks, columns[batch.start].type), decimal)
        for whole, part in zip(grid, parsed, strict=True):
            whole[batch] = part.reshape(-1, shape[1])

    batches: list[slice] = []
    for _, same_type in groupby(column.type for column in columns):
        start = batches[-1].stop if batches else 0
        batches += spans(start, start + len(list(same_type)), max(1, _BATCH_CELLS // shape[1]))
    list(in_order(fill, batches))
    return grid


def _floats(cells: pa.Array | pa.ChunkedArray) -> Floats:
    return np.require(pc.cast(cells, pa.float64(), safe=False), requirements=["W", "E"])


def _parse_text(cells: pa.Array, decimal: Decimal) -> Numbers:
    """Read cells of text as numbers.

    Those that look plain are cast, which is many times faster than patterns are.
    """
    try:
        values = _floats(_plain_cells(cells, decimal))
    except pa.ArrowInvalid:
        if len(cells) <= _PIECE_CELLS:
            return _parse_by_pattern(cells, decimal)
        # One cell such as 1p36 need not slow down its whole batch.
        pieces = [_parse_text(cells[at], decimal) for at in spans(0, len(cells), _PIECE_CELLS)]
        return Numbers(*map(np.concatenate, zip(*pieces, strict=True)))
    unreadable = np.zeros(len(cells), bool)
    if len(rest := np.flatnonzero(np.isnan(values))):
        values[rest], unreadable[rest] = _parse_by_pattern(cells.take(rest), decimal)
    return Numbers(values, unreadable)


def _plain_cells(cells: pa.Array, decimal: Decimal) -> pa.Array:
    """Keep the cells that begin and end as numbers do, with a decimal point. The rest are null."""
    _, offsets, text = cells.buffers()
    if not text:
        return pa.nulls(len(cells), pa.string())
    bounds = np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1]
    signs = np.frombuffer(text, np.uint8)
    first, last = signs.take(bounds[:-1], mode="clip"), signs.take(bounds[1:] - 1, mode="clip")
    plain = (bounds[:-1] < bounds[1:]) & (first >= ord("-")) & (first <= ord("9"))
    plain &= (last >= ord("0")) & (last <= ord("9"))
    if cells.null_count:
        plain &= np.asarray(cells.is_valid())
    if decimal == "comma":
        text = pa.py_buffer(text.to_pybytes().translate(_SWAP_MARKS))
    valid = pa.py_buffer(np.packbits(plain, bitorder="little"))
    return pa.StringArray.from_buffers(len(cells), pa.py_buffer(bounds), text, valid)


def _parse_by_pattern(cells: pa.Array, decimal: Decimal) -> Numbers:
    encoded = pc.fill_null(cells, "").dictionary_encode()
    text = pc.utf8_trim_whitespace(encoded.dictionary)
    text = pc.replace_substring_regex(text, r"\p{No}", "^")  # NFKC would make 102 of 10².
    text = pc.utf8_normalize(text, "NFKC")
    text = pc.replace_substring_regex(text, "[−–]", "-")
    missing = pc.is_in(pc.ascii_lower(text), pa.array(MISSING))
    text = pc.replace_substring_regex(text, r"^\((\d.*)\)$|^(\d.*)-$", r"-\1\2")  # As in accounts.
    readable = pc.match_substring_regex(text, _PATTERNS[decimal])
    text = pc.if_else(readable, text, pa.scalar(None, pa.string()))
    text = pc.replace_substring_regex(text, "[. '’]" if decimal == "comma" else "[, '’]", "")
    values = _floats(pc.replace_substring(text, ",", "."))
    codes = np.asarray(encoded.indices)
    return Numbers(values[codes], ~np.asarray(pc.or_(missing, readable))[codes])
