"""The sequences of the network's genes, matched by the names in a FASTA file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Ints
from cegn_dash.model.motifs import Sequence
from cegn_dash.stats.enrichment import best_column, gene_keys

_BETWEEN_FIELDS = re.compile(r"\||::|\s+|\([-+.]?\)")
_MOST_FIELDS = 4


class GeneSequences(NamedTuple):
    """The genes that have a sequence. Probes that share a name are one gene."""

    column: str
    """The column of the annotation that has the names."""
    genes: list[str]
    gene_of_row: Ints
    bases: list[bytes]
    """Each gene's distinct sequences, with an N between them."""


def match_sequences(records: list[Sequence], annotation: pd.DataFrame) -> GeneSequences:
    """Match by the field of the headers, and the id or annotation, that agree on most genes."""
    readings = list(_names(records))
    theirs = [set(names) - {""} for names in readings]
    column, cells, keys = best_column(annotation, set().union(*theirs))
    names = readings[int(np.argmax([len(own.intersection(keys)) for own in theirs]))]
    by_name: dict[str, set[bytes]] = {}
    for name, record in zip(names, records, strict=True):
        by_name.setdefault(name, set()).add(record.bases)
    shown = {key: str(cell) for key, cell in zip(keys, cells, strict=True) if key in by_name}
    shown.pop("", None)
    gene_of_row = pd.Index(list(shown), dtype=object).get_indexer(pd.Index(keys, dtype=object))
    bases = [b"N".join(sorted(by_name[key])) for key in shown]
    return GeneSequences(column, list(shown.values()), gene_of_row.astype(np.int64), bases)


def composition(bases: list[bytes]) -> Ints:
    """Return each sequence's number of known bases, of G or C, and of CG pairs."""
    rows = [(len(s) - s.count(b"N"), s.count(b"C") + s.count(b"G"), s.count(b"CG")) for s in bases]
    return np.array(rows, np.int64)


def _names(records: list[Sequence]) -> Iterator[list[str]]:
    """Yield each field of the headers, and each again without a number such as that of TP53_2."""
    split = [_BETWEEN_FIELDS.split(record.header) for record in records]
    for at in range(min(max(map(len, split)), _MOST_FIELDS)):
        names = ["".join(fields[at : at + 1]) for fields in split]
        yield gene_keys(names)
        yield gene_keys(re.sub(r"_\d+$", "", name) for name in names)
