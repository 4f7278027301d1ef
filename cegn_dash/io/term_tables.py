"""Tables of genes and their terms, such as eggNOG-mapper's annotations and BioMart's export."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from cegn_dash.annotation.species import installed
from cegn_dash.io.table import ID_WORDS, Table, is_comment
from cegn_dash.model.ids import words

_Columns = Sequence[Sequence[str]]
_ACCESSION = re.compile(
    r"GO:\d{7}|(ko:)?K\d{5}|(path:[a-z]{2,4}|ko|map)\d{5}|M0\d{4}|R-[A-Z]{3}-\d+|IPR\d{6}|PF\d{5}"
)
_SEPARATOR = re.compile(r"[\s,;|]+")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][+-]?\d+)?")
_TERM_WORDS = frozenset("term terms pathway pathways go kegg geneset gs signature".split())
_EMPTY = frozenset(["", "-", "--", "---", "NA", "nan"])
_LOOKED_AT, _MOST_COLUMNS = 2000, 30


class _Layout(NamedTuple):
    """The positions of a table's columns."""

    gene: int
    terms: list[int]
    accessions: bool
    name: int | None = None


def is_term_table(table: Table) -> bool:
    """Tell whether a table gives genes their terms, by its accessions or its headings."""
    if not 2 <= len(table.columns) <= _MOST_COLUMNS:
        return False
    columns = [table.text(at, _LOOKED_AT) for at in range(len(table.columns))]
    # eggNOG-mapper has two columns of numbers. With more, it is a matrix with an annotation.
    if sum(_mostly(_NUMBER, cells) for cells in columns[1:]) > 2:
        return False
    return _layout(list(table.header), columns) is not None


def term_sets(lines: list[str]) -> dict[str, list[str]] | None:
    """Return each term's genes, unless the lines are no table of genes and terms."""
    kept = [line for line in lines if line.startswith("#query") or not is_comment(line)]
    if len(kept) < 2:
        return None
    delimiter = next((mark for mark in "\t,;" if mark in kept[0]), "\t")
    quoting = csv.QUOTE_MINIMAL if delimiter != "\t" else csv.QUOTE_NONE
    try:
        rows = list(csv.reader(kept, delimiter=delimiter, quoting=quoting))  # type: ignore[arg-type]
    except csv.Error:
        return None
    # The rows of a GMT file are long, and unlike each other.
    if max(map(len, rows)) > _MOST_COLUMNS:
        return None
    columns = [[c.strip(' "') for c in cells] for cells in zip_longest(*rows, fillvalue="")]
    header = [cells[0] for cells in columns]
    if any(map(_is_heading, header)) and not any(map(_ACCESSION.search, header)):
        columns = [cells[1:] for cells in columns]
    else:
        header = [""] * len(header)
    layout = _layout(header, columns) or _unheaded_pairs(columns)
    return _sets(layout, columns) if layout else None


def _is_heading(cell: str) -> bool:
    found = set(words(cell))
    return bool(found & (ID_WORDS | _TERM_WORDS | {"query"})) and not re.search(r"\d", cell)


def _layout(header: list[str], columns: _Columns) -> _Layout | None:
    headings = [set(words(heading)) for heading in header]
    of_terms = [
        at for at, own in enumerate(headings) if own & _TERM_WORDS or own == {"gene", "set"}
    ]
    coded = [at for at, cells in enumerate(columns) if _mostly(_ACCESSION, cells)]
    others = [at for at in range(len(columns)) if at not in (*coded, *of_terms)]
    if not others:
        return None
    gene = next((at for at in others if headings[at] & (ID_WORDS | {"query"})), others[0])
    # BRITE's classes are written like KEGG's pathways, but are none.
    terms = [at for at in coded if "brite" not in headings[at]]
    # A GMT file may have accessions too, but each of them once.
    if any(_repeats([t for c in columns[at][:_LOOKED_AT] for t in _split(c)]) for at in terms):
        names = [at for at in of_terms if headings[at] & {"name", "description"}]
        return _Layout(gene, terms, True, names[0] if names and len(terms) == 1 else None)
    if len(columns) == 2 and of_terms and _repeats(columns[of_terms[0]]):
        return None if _mostly(_NUMBER, columns[of_terms[0]]) else _Layout(gene, of_terms, False)
    return None


def _unheaded_pairs(columns: _Columns) -> _Layout | None:
    """Find the terms of two columns. A list of genes marked up or down stays a list."""
    if len(columns) != 2:
        return None
    counts = [len(set(cells) - _EMPTY) for cells in columns]
    term = int(counts[1] <= counts[0])
    if 3 <= counts[term] <= len(columns[term]) / 3 and not _mostly(_NUMBER, columns[term]):
        return _Layout(1 - term, [term], False)
    return None


def _sets(layout: _Layout, columns: _Columns) -> dict[str, list[str]]:
    sets: dict[str, dict[str, None]] = defaultdict(dict)
    for at in layout.terms:
        for gene, cell in zip(columns[layout.gene], columns[at], strict=True):
            if gene not in _EMPTY and cell not in _EMPTY:
                for term in _split(cell) if layout.accessions else [cell]:
                    sets[term][gene] = None
    # eggNOG-mapper lists each pathway twice, as ko00010 and map00010.
    terms = [t for t in sets if not (t.startswith("ko") and f"map{t[2:]}" in sets)]
    names = _go_names() if any(term.startswith("GO:") for term in terms) else {}
    if layout.name is not None:
        pairs = zip(columns[layout.terms[0]], columns[layout.name], strict=True)
        names |= {term: f"{name} ({term})" for term, name in pairs if name not in _EMPTY}
    return {names.get(term, term): list(sets[term]) for term in terms}


def _go_names() -> dict[str, str]:
    terms = (t for species in installed() for own in species.collections for t in own.terms)
    return {term[-11:-1]: term for term in terms if term[-12:-8] == "(GO:"}


def _split(cell: str) -> list[str]:
    return [] if cell in _EMPTY else list(filter(None, _SEPARATOR.split(cell)))


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    """Tell whether a column's filled cells begin with a word of one kind."""
    filled = list(islice((cell for cell in cells if cell not in _EMPTY), _LOOKED_AT))
    fitting = sum(bool(pattern.fullmatch(_SEPARATOR.split(cell, 1)[0])) for cell in filled)
    return fitting > 0.9 * len(filled)


def _repeats(values: Sequence[str]) -> bool:
    return len(set(values)) < len(values)
