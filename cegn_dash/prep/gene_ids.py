"""Matching of gene ids across matrices, so that each gene has one spelling."""

from dataclasses import replace

import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import match_ids
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Matrix, Sheet


def translate(matrices: dict[str, Matrix], mapping: Sheet) -> dict[str, Matrix]:
    """Rename genes to the ids of the first matrix by a two-column table, in either order.

    A gene with several counterparts cannot be placed. It is marked, lest its id meet an equal
    one of another kind; so is a bare number that the table does not list.
    """
    cells = mapping.cells
    if cells.shape[1] == 3 and cells.iloc[:, 0].map(str.isdecimal).all():
        cells = cells.drop(columns="column 1", errors="ignore")  # Row numbers, as R writes them.
    if cells.shape[1] != 2:
        raise InputError(
            f"{mapping.name} has {counted(cells.shape[1], 'column')}. A gene map has two: "
            "an id of one set, and the id of the same gene in another."
        )
    # The header is taken as a pair too: if it is a real header, it matches no gene.
    pairs = pd.DataFrame([list(cells), *cells.to_numpy().tolist()])
    pairs = pairs[(pairs != "").all(axis=1)].drop_duplicates()

    def side(matrix: Matrix) -> tuple[int, dict[str, str]]:
        found = [match_ids(matrix.values.index, pairs[k]) for k in (0, 1)]
        if not any(found):
            raise InputError(
                f"{mapping.name} lists no gene of {matrix.name}, whose ids are like "
                f"{listing(matrix.values.index[:3])}."
            )
        # Symbols of two species match both sides loosely, and only their own side exactly.
        fit = [(len(ids), sum(a == b for a, b in ids.items())) for ids in found]
        best = int(fit[1] > fit[0])
        return best, found[best]

    sides = {key: side(matrix) for key, matrix in matrices.items()}
    home, at_home = next(iter(sides.values()))
    present = pairs[pairs[home].isin(set(at_home.values()))]
    unique = present[~present[1 - home].duplicated(keep=False)]
    counterpart = dict(zip(unique[1 - home], unique[home], strict=True))
    mapped = dict(matrices)
    for key, (own, listed) in sides.items():
        if own != home:
            names = {
                gene: counterpart[name] for gene, name in listed.items() if name in counterpart
            }
            message = (
                f"{matrices[key].name}: {mapping.name} gives one counterpart to "
                f"{counted(len(names), 'gene')} of {matrices[key].values.index.nunique():,}."
            )
            unplaced = (g for g in matrices[key].values.index if g in listed or g.isdecimal())
            names = {gene: f"{gene} (unmapped)" for gene in unplaced} | names
            mapped[key] = renamed(matrices[key], names, Notice("genes-mapped", message))
    return mapped


def respell(matrices: dict[str, Matrix]) -> dict[str, Matrix]:
    """Give genes the spelling of the earliest matrix that has them."""
    known: dict[str, None] = {}
    spelled = dict(matrices)
    for key, matrix in matrices.items():
        matches = match_ids(matrix.values.index, known)
        if loose := {ours: theirs for ours, theirs in matches.items() if ours != theirs}:
            ours, theirs = next(iter(loose.items()))
            message = (
                f"{matrix.name}: matched {counted(len(loose), 'gene id')} despite the spelling, "
                f"such as '{ours}' with '{theirs}'."
            )
            spelled[key] = renamed(matrix, loose, Notice("genes-respelled", message))
        known.update(dict.fromkeys(spelled[key].values.index))
    return spelled


def renamed(matrix: Matrix, names: dict[str, str], notice: Notice) -> Matrix:
    """Return a matrix with other ids for some of its genes, and a notice of that."""
    return replace(
        matrix,
        values=matrix.values.rename(index=names),
        annotation=matrix.annotation.rename(index=names),
        notices=(*matrix.notices, notice),
    )
