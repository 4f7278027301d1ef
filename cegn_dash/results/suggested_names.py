"""Short names for modules, from the cell types and terms that they are enriched for."""

import re
from collections import defaultdict
from textwrap import shorten

import numpy as np
import pandas as pd

from cegn_dash.model.thresholds import FDR
from cegn_dash.stats.cell_types import cell_of

LONGEST = 45
OF_THE_SIGNATURE, OF_THE_MODULE = 0.2, 0.5
"""A signature counts if the shared genes are either of these shares. Any cell has ribosomes."""
NEARLY_AS_SURE = 0.8
"""With this share of the best one's −log p, a signature votes, and a shorter term is preferred."""
WORTH_NAMING = 0.4
"""The weaker of a cell type and a term is named if it has this share of the other's −log p."""
_ACCESSION = re.compile(r" \([A-Za-z:-]+\d+\)$")


def suggested_names(terms: pd.DataFrame, cell_types: str | None) -> dict[str, str]:
    """Return a name for each list with a significant term. `cell_types` names that collection."""
    sure = terms[terms["fdr"] < FDR].sort_values("p", kind="stable")
    marks = (sure["overlap"] >= OF_THE_SIGNATURE * sure["term_size"]) | (
        sure["overlap"] >= OF_THE_MODULE * sure["list_size"]
    )
    strength = -np.log10(np.maximum(sure["p"].to_numpy(float), 1e-300))
    is_cell = (sure["collection"] == cell_types).to_numpy(bool)
    marking, labels = is_cell & marks.to_numpy(bool), sure["term"].to_numpy(object)
    names, colors = {}, sure["color"].to_numpy(object)
    for color in terms["color"].unique():
        cells, others = (colors == color) & marking, (colors == color) & ~is_cell
        cell = _cell_type(labels[cells].tolist(), strength[cells].tolist())
        if name := _joined(cell, _term(labels[others].tolist(), strength[others].tolist())):
            names[color] = name
    return names


def _cell_type(signatures: list[str], strengths: list[float]) -> tuple[str, float]:
    votes: dict[str, float] = defaultdict(float)
    cells = [(cell, s) for t, s in zip(signatures, strengths, strict=True) if (cell := cell_of(t))]
    for cell, strength in cells:
        if strength >= NEARLY_AS_SURE * cells[0][1]:
            votes[cell] += strength
    return (max(votes, key=votes.__getitem__), cells[0][1]) if cells else ("", 0)


def _term(terms: list[str], strengths: list[float]) -> tuple[str, float]:
    if not terms:
        return "", 0
    close = [t for t, s in zip(terms, strengths, strict=True) if s >= NEARLY_AS_SURE * strengths[0]]
    names = [_ACCESSION.sub("", term).replace("_", " ") for term in close]
    # A bare accession is short, but says nothing.
    return min(names, key=lambda name: (bool(re.search(r"\d{5}", name)), len(name))), strengths[0]


def _joined(*parts: tuple[str, float]) -> str:
    best, strongest = max(parts, key=lambda part: part[1])
    named = [_capital(name) for name, s in parts if name and s >= WORTH_NAMING * strongest]
    if len(both := " / ".join(named)) <= LONGEST:
        return both
    short = shorten(_capital(best), LONGEST, placeholder="…")
    return short if short != "…" else f"{best[: LONGEST - 1]}…"


def _capital(name: str) -> str:
    """Begin with a capital, unless the first word has its own, as mRNA has."""
    return name[0].upper() + name[1:] if name.partition(" ")[0].islower() else name
