"""GMT files, tables of genes and terms, and plain lists of genes."""

import re
from collections.abc import Mapping
from pathlib import Path, PurePath
from typing import Any

from pydantic import TypeAdapter, ValidationError

from cegn_dash.io.files import open_table, read_text
from cegn_dash.io.table import ID_WORDS, is_comment
from cegn_dash.io.term_tables import term_sets
from cegn_dash.model.errors import InputError
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.ids import distinct, words
from cegn_dash.model.input_files import Source

_ACCESSION = re.compile(r"[A-Za-z]+:\d+|R-[A-Z]{3}-\d+|WP\d+|[a-z]{3}\d{5}")
_FRACTION = re.compile(r"-?\d*[.,]\d+([eE][+-]?\d+)?|\d[eE]-\d+")
_UNNAMED = re.compile(r'("")?[\t,;]')
_WORKBOOKS = (".xlsx", ".xls", ".ods")


def read_collection(source: Source) -> Collection:
    """Read a GMT file, a table of terms, a list of genes, or a mapping in memory or JSON."""
    if isinstance(source.data, Mapping):
        return _from_mapping(source.name, source.data)
    if not isinstance(source.data, Path):
        raise InputError(
            f"{source.name} should be a path, or a mapping from each term to its genes."
        )
    name = PurePath(source.name.removesuffix(".gz")).stem
    if source.name.lower().endswith(".json"):
        return _from_mapping(name, _json_terms(source))
    lines, named_gmt = _lines(source), ".gmt" in source.name.lower()
    if not named_gmt and (sets := term_sets(lines)):
        return Collection.of(name, sets)
    rows = [line.split("\t") for line in lines if not is_comment(line)]
    if named_gmt or _looks_like_gmt(rows):
        sets = _gmt_sets(rows)
    else:
        sets = {name: genes} if (genes := _listed_genes(rows)) else {}
    if not sets:
        raise InputError(
            f"{source.name} holds no gene sets. A GMT line has a name, a description and genes, "
            "with tabs between them; a plain list has one gene a line."
        )
    return Collection.of(name, sets)


def _from_mapping(name: str, sets: Mapping[Any, Any]) -> Collection:
    for term, genes in sets.items():
        if isinstance(genes, str) or not hasattr(genes, "__iter__"):
            raise InputError(f"The term '{term}' of {name} should have a list of genes.")
    return Collection.of(name, {str(term): [*map(str, genes)] for term, genes in sets.items()})


def _json_terms(source: Source) -> dict[str, list[str | int]]:
    text = read_text(source)
    try:
        return TypeAdapter(dict[str, list[str | int]]).validate_json(text)
    except ValidationError:
        raise InputError(
            f'{source.name} should hold each term with its genes, as in {{"term": ["A", "B"]}}.'
        ) from None


def _lines(source: Source) -> list[str]:
    if source.name.lower().endswith(_WORKBOOKS):
        table = open_table(source, sheet=True)
        columns = map(table.text, range(len(table.columns)))
        lines = ["\t".join(row) for row in [table.header, *zip(*columns, strict=True)]]
    else:
        lines = read_text(source).replace("\r", "\n").split("\n")
    return [line.rstrip() for line in lines if line.strip()]


def _looks_like_gmt(rows: list[list[str]]) -> bool:
    """Tell whether rows are those of a GMT file.

    A table of genes with their statistics has several columns too, but a header or fractions.
    """
    if not any(len(row) > 2 for row in rows) or _is_heading(rows[0][0]):
        return False
    return not any(_FRACTION.fullmatch(cell) for cell in rows[-1][1:])


def _gmt_sets(rows: list[list[str]]) -> dict[str, list[str]]:
    rows = [row for row in rows if len(row) > 2]
    terms = distinct(_readable(row[0].strip(' "'), row[1].strip(' "')) for row in rows)
    return {term: row[2:] for term, row in zip(terms, rows, strict=True)}


def _readable(name: str, description: str) -> str:
    """Return the name to show for a term.

    Some files have an accession and then a name; others, a name and then a link.
    """
    described = description.lower() not in ("", "na") and "://" not in description
    if described and _ACCESSION.fullmatch(name):
        return f"{description} ({name})"
    return re.sub(r"%[^%\s]+%.*", "", name)  # WikiPathways: name%source%accession%species


def _listed_genes(rows: list[list[str]]) -> list[str]:
    """Return the genes of a plain list: its first column, or its only line."""
    lines = ["\t".join(row) for row in rows]
    cells = [found for line in lines if (found := re.findall(r'[^\s,;"]+', line))]
    if not cells:
        return []
    # R and pandas number the rows that they write, and such numbers would pass as Entrez ids.
    unnamed_first = _UNNAMED.match(lines[0]) or lines[-1].startswith('"')
    if (
        unnamed_first
        and len(cells) > 1
        and all(row[1:] and row[0].isdecimal() for row in cells[1:])
    ):
        return [row[1] for row in cells[1:]]
    genes = cells[0] if len(cells) == 1 else [row[0] for row in cells]
    return genes[1:] if _is_heading(genes[0]) else genes


def _is_heading(cell: str) -> bool:
    return set(words(cell)) <= ID_WORDS and not re.search(r"\d", cell)
