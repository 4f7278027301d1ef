"""The columns of a file of one sample, and the choice of the one that holds its values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cegn_dash.io.numbers import MISSING, is_number, parse_numbers
from cegn_dash.io.table import Table
from cegn_dash.io.workbook_reader import WhichPart
from cegn_dash.model.errors import listing
from cegn_dash.model.ids import resolve, words

_COUNTS = {"count", "counts", "reads", "unstranded", "stranded"}
_UNITS = _COUNTS | set("tpm fpkm rpkm cpm coverage value signal intensity expression".split())
_QUALIFIERS = set("num est estimated expected raw read first second uq normalized avg".split())
_FEATURES = set("length len start end stop chr chrom chromosome strand id entrez entrezid".split())
_SHARED_START = re.compile(r"(.+)[ ._:-].*(\n\1[ ._:-].*)+")
_STRANDS = ("unstranded", "forward", "reverse")
WIDEST, _SOME_ROWS = 30, 200
_STRANDED, _UNSTRANDED = 0.8, 0.65
"""The least share of a stranded library on its strand, and the most of an unstranded one."""


class WhichColumn(WhichPart):
    """The error that asks the user which column of each sample's file to take.

    It has `parts` too if the files may as well be matrices.
    """

    def __init__(self, message: str, columns: Sequence[str], parts: Sequence[str] = ()) -> None:
        self.args, self.columns, self.parts = (message,), list(columns), list(parts)


class Layout(NamedTuple):
    """The position of a table's ids, and of its columns of values by their names."""

    ids: int
    values: dict[str, int]
    one_sample: bool
    """Whether the values are one sample's, in one unit or several, rather than several samples'."""


def layout_of(table: Table) -> Layout:
    """Tell a table's values from its ids and from what describes its genes, such as a length."""
    header = table.header
    if not 1 < len(header) <= WIDEST:
        return Layout(0, {}, one_sample=False)
    first = table.text(0, _SOME_ROWS)
    numbered = not header[0] and any(header) and first == [str(k + 1) for k in range(len(first))]
    ids = int((numbered or not any(first)) and not _holds_numbers(table, 1))
    ids = _past_places(table, ids)
    found = [
        at
        for at in range(ids + 1, len(header))
        if not is_about_genes(header[at]) and _holds_numbers(table, at)
    ]
    if len(found) == 3 and not any(header) and _forward_share(table, found) is not None:
        return Layout(ids, dict(zip(_STRANDS, found, strict=True)), one_sample=True)
    values = {header[at] or f"column {at + 1}": at for at in found}
    in_units = sum(bool(_UNITS.intersection(words(name))) for name in values)
    units = any(map(is_unit, values)) and 2 * in_units >= len(values)
    samples = len(values) < len(found) or any(name[-1].isdigit() for name in values)
    return Layout(ids, values, len(found) == 1 or (units and not samples))


def _past_places(table: Table, start: int) -> int:
    """Return the column of ids, which may follow a chromosome or a class, and a place on it."""
    if are_ids(table.text(start, _SOME_ROWS)):
        return start
    for at in range(start + 1, len(table.header) - 1):
        if not _holds_numbers(table, at):
            if are_ids(table.text(at, _SOME_ROWS)):
                return at
        elif table.header[at] and not is_about_genes(table.header[at]):
            break
    return start


def are_ids(cells: Sequence[str]) -> bool:
    """Tell whether cells mostly differ, as ids do and chromosomes do not."""
    return 2 * len(set(cells)) > len(cells)


def without_sample_name(table: Table, path: str) -> Table:
    """Cut a sample's name from the headings of its values: `WT_1_count` becomes `count`.

    The name is what they all begin or end with, if it is in the file's path or units remain.
    """
    layout = layout_of(table)
    places = list(layout.values.values())
    if len(places) < 2 or any(map(is_unit, layout.values)):
        return table
    for step in (1, -1):
        headings = [table.header[at][::step] for at in places]
        if shared := _SHARED_START.fullmatch("\n".join(headings)):
            rest = [heading[shared.end(1) + 1 :][::step] for heading in headings]
            name = shared[1][::step]
            own = name in path and not _UNITS.intersection(words(name))
            worded = all(len(part) > 1 and not re.search(r"\d", part) for part in rest)
            if all(map(is_unit, rest)) or (own and worded):
                cut = dict(zip(places, rest, strict=True))
                return replace(table, header=[cut.get(*pair) for pair in enumerate(table.header)])
    return table


def is_about_genes(heading: str) -> bool:
    """Tell whether a heading names a gene's place, length or id."""
    return bool(_FEATURES.intersection(words(heading)[-1:])) and heading[-1].isalpha()


def is_unit(heading: str) -> bool:
    """Tell whether a heading names a unit and nothing else, such as a sample."""
    own = set(words(heading))
    return bool(own & _UNITS) and own <= _UNITS | _QUALIFIERS and not any(map(str.isdigit, heading))


def choose(
    name: str, tables: Sequence[Table], values: dict[str, int], asked: str | None
) -> tuple[str, str]:
    """Return the column to take from files with the same columns, and the reason, if one is due.

    Counts come before TPM. Of the counts on both strands and on each, the data choose.
    """
    if asked:
        return resolve(asked, values, "value_column", f"a column of values in {name}"), ""
    units = [heading for heading in values if is_unit(heading)]
    counts = [
        u for u in units if set(words(u)) - _QUALIFIERS <= _COUNTS and "norm" not in u.lower()
    ]
    strands = list(values) if tuple(values) == _STRANDS else counts
    if len(strands) == 3:
        shares = [_forward_share(table, [values[s] for s in strands]) for table in tables]
        if known := [share for share in shares if share is not None]:
            return _by_strand(name, strands, known, list(values))
    best = counts or [unit for unit in units if unit.lower() == "tpm"] or list(values)
    if len(best) > 1:
        raise WhichColumn(
            f"{name}: each sample's file has the columns {listing(values, 12)}. Choose one with "
            "`value_column`.",
            list(values),
        )
    return best[0], ""


def _by_strand(
    name: str, strands: list[str], shares: list[float], choices: list[str]
) -> tuple[str, str]:
    low, high = min(shares), max(shares)
    if low >= _STRANDED:
        return strands[1], "the libraries are forward-stranded"
    if high <= 1 - _STRANDED:
        return strands[2], "the libraries are reverse-stranded"
    if low >= 1 - _UNSTRANDED and high <= _UNSTRANDED:
        return strands[0], "the libraries are unstranded"
    raise WhichColumn(
        f"{name}: the samples have {low:.0%} to {high:.0%} of their reads on the forward strand, "
        f"which fits no one kind of library. Set `value_column` to one of {listing(strands)}; "
        "the first suits any library.",
        choices,
    )


def _forward_share(table: Table, columns: list[int]) -> float | None:
    """Return the second column's share of the first, if that is about the sum of the other two.

    Medians over genes are blind to the rows that count unassigned reads.
    """
    both, forward, reverse = (parse_numbers(table.columns[at], "auto").values for at in columns)
    seen = (both > 0) & (forward + reverse > 0)
    if not seen.any():
        return None
    seen &= both >= np.median(both[seen])
    either = forward[seen] + reverse[seen]
    adds_up = 0.9 < np.median(either / both[seen]) < 1.15 and (either == both[seen]).mean() > 0.2
    return float(np.median(forward[seen] / either)) if adds_up else None


def _holds_numbers(table: Table, column: int) -> bool:
    cells = table.columns[column].drop_null()[:_SOME_ROWS].to_pylist()
    filled = [text for cell in cells if (text := str(cell).strip()).lower() not in MISSING]
    return 2 * sum(map(is_number, filled)) > len(filled)
