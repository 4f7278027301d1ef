"""The sample lines of a GEO series matrix."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from cegn_dash.model.ids import distinct
from cegn_dash.model.study import Sheet

_KEPT = re.compile(r"!Sample_(geo_accession|title|description|(source_name|characteristics)\w*)")

_Line = dict[int, str]
"""The cells of one line that have one key, by the sample's position."""


def geo_sheet(name: str, rows: Sequence[Sequence[str]]) -> Sheet | None:
    """Make a sheet of the `!Sample_` lines among the top rows of a file, if there are any."""
    keys: dict[tuple[str, str], dict[int, _Line]] = {}
    for at, row in enumerate(rows):
        if row and (kept := _KEPT.fullmatch(row[0])):
            for sample, cell in enumerate(row[1:]):
                key, value = _keyed(kept[1], cell)
                if cell:
                    keys.setdefault((kept[1], key), {}).setdefault(at, {})[sample] = value
    if ("geo_accession",) * 2 not in keys:
        return None
    # The lines that GEO itself names come first, so that a submitter's key never takes their name.
    named = sorted(keys, key=lambda pair: pair[0] != pair[1])
    columns = [
        (key, cells)
        for label, key in named
        for cells in _columns([*keys[label, key].values()])
        # A description is prose, unless it is the sample's name in the supplementary files.
        if label != "description" or len(set(cells.values())) == len(cells) > 1
    ]
    names = distinct(key for key, _ in columns)
    table = pd.DataFrame({name: cells for name, (_, cells) in zip(names, columns, strict=True)})
    return Sheet(name, table.fillna("").sort_index(), "geo_accession")


def _keyed(label: str, cell: str) -> tuple[str, str]:
    """Return a cell's column and value. Characteristics are "key: value", and a line mixes keys."""
    key, colon, value = cell.partition(":")
    if not (colon and label.startswith("characteristics")):
        return label, cell.strip()
    channel = label.partition("_")[2]
    return key.strip() + f" ({channel})" * (channel not in ("", "ch1")), value.strip()


def _columns(lines: list[_Line]) -> Iterator[_Line]:
    """Yield a column for each time that a sample has a key.

    A sample that lacks one key has its later ones a line higher, so lines alone do not tell.
    """
    most = max(Counter(sample for line in lines for sample in line).values())
    if most == len(lines):
        yield from lines
        return
    values: dict[int, list[str]] = {}
    for line in lines:
        for sample, value in line.items():
            values.setdefault(sample, []).append(value)
    for at in range(most):
        yield {sample: own[at] for sample, own in values.items() if at < len(own)}
