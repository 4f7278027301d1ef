"""Collapsing of repeated gene ids to one row each."""

from dataclasses import replace

import numpy as np

from cegn_dash.model.errors import counted, listing
from cegn_dash.model.notices import Notice
from cegn_dash.model.reading import Collapse
from cegn_dash.model.study import Matrix

_RULES = {
    "highest-mean": "the row with the highest mean was kept",
    "highest-variance": "the row with the highest variance was kept",
    "mean": "the rows were averaged",
    "sum": "the rows were summed",
    "first": "the first row was kept",
}


def collapse(matrix: Matrix, rule: Collapse) -> Matrix:
    """Choose or combine the rows of each repeated id. Genes keep the order of their first rows."""
    values = matrix.values
    repeated = values.index.duplicated(keep=False)
    if not repeated.any():
        return matrix
    rows = values[repeated]
    score = np.zeros(len(values))
    if rule in ("highest-mean", "highest-variance"):
        score[repeated] = rows.mean(axis=1) if rule == "highest-mean" else rows.var(axis=1)
    codes, _ = values.index.factorize()
    ranked = np.lexsort((-score, codes))
    chosen = ranked[np.unique(codes[ranked], return_index=True)[1]]
    single = values.iloc[chosen].copy()
    if rule in ("mean", "sum"):
        groups = rows.groupby(level=0)
        combined = groups.mean() if rule == "mean" else groups.sum(min_count=1)
        single.loc[combined.index] = combined
    names = rows.index.unique()
    notice = Notice(
        "repeated-genes",
        f"{matrix.name} repeats {counted(len(names), 'gene id')}, such as {listing(names, 3)}; "
        f"{_RULES[rule]}.",
        "Choose another rule with `repeated_genes`.",
    )
    annotation = matrix.annotation.iloc[chosen]
    return replace(matrix, values=single, annotation=annotation, notices=(*matrix.notices, notice))
