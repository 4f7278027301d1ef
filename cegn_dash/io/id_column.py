"""The choice of a matrix's column of ids."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from cegn_dash.io.columns import is_text
from cegn_dash.io.numbers import MISSING, Numbers
from cegn_dash.io.table import ID_WORDS, Table
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import words

_MOST_ROW_NUMBERS = 250_000
_NOT_IDS = {"description", "chr", "chromosome", "strand", "start", "end", "length", "position"}


def find_id_column(table: Table, numbers: Sequence[Numbers], samples: Collection[int]) -> int:
    """Return the column of ids: the first if it can be, else the one whose ids repeat least."""
    scores = {}
    first = next((at for at, c in enumerate(table.columns) if c.null_count < len(c)), 0)
    for at, column in enumerate(numbers):
        if at in samples:
            continue
        label = set(words(table.header[at]))
        text, titled = is_text(column), bool(label & ID_WORDS)
        if not (text or titled or at == first):
            continue
        if (
            not text
            and (stem := _stem(table.header[at]))
            and stem in map(_stem, table.header[at + 1 :])
        ):
            continue  # S1 beside S2 is a sample, even if its counts all differ.
        ids = [cell for cell in table.text(at) if cell.lower() not in MISSING]
        unique = len(set(ids)) / table.rows
        values = column.values[np.isfinite(column.values)]
        if not text and (np.any(values % 1) or (label and not titled and unique < 0.99)):
            continue
        # Row numbers have gaps once a table is filtered, but stay below the larger Entrez ids.
        small = label <= {"x", "index"} and np.all(values <= _MOST_ROW_NUMBERS)
        counts_rows = not text and (small or np.all(np.diff(values) == 1)) and "gene" not in label
        likely = unique >= 0.3 and not counts_rows and not label & _NOT_IDS
        if ids and (likely or counts_rows or titled):
            scores[at] = (likely, at == first, text, unique, titled, "gene" in label, -len(label))
    if not scores:
        raise InputError(
            f"{table.name} has no column of gene ids. Put them in the first column, or name "
            "their column with `id_column`."
        )
    return max(scores, key=scores.__getitem__)


def _stem(name: str) -> str:
    """Return what numbered relatives share: Pt for Pt12_On, and "" for a name with no number."""
    found = re.match(r"(\D*)\d", name)
    return f"{found[1].lower()}#" if found else ""
