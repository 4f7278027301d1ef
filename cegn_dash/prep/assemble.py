"""Matrices and sample sheets, put together into the sets of a study."""

from collections.abc import Sequence

import pandas as pd

from cegn_dash.model import limits
from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.ids import folded, resolve
from cegn_dash.model.notices import Dropped, Notice
from cegn_dash.model.reading import Assembly
from cegn_dash.model.study import CONSENSUS, Matrix, Samples, Sheet, Study
from cegn_dash.prep.annotation_table import pairs_sets, with_table
from cegn_dash.prep.cells import as_levels, natural_key
from cegn_dash.prep.gene_ids import respell, translate
from cegn_dash.prep.known_genes import with_known_genes
from cegn_dash.prep.repeats import collapse
from cegn_dash.prep.sample_ids import describe_samples
from cegn_dash.prep.set_order import set_order
from cegn_dash.prep.transcripts import sum_transcripts


def assemble(
    matrices: dict[str, Matrix], sheets: Sequence[Sheet], gene_map: Sheet | None, assembly: Assembly
) -> Study:
    """Match genes and samples by id. Each matrix is a set, unless a sheet column splits it."""
    if assembly.transcripts == "sum":
        matrices, gene_map = sum_transcripts(matrices, gene_map, assembly.repeated_genes)
    mapped = gene_map is not None and pairs_sets(matrices, gene_map)
    if gene_map is not None:
        matrices = (translate if mapped else with_table)(matrices, gene_map)
    matrices = {key: collapse(m, assembly.repeated_genes) for key, m in matrices.items()}
    matrices, known = with_known_genes(matrices, join=assembly.join_genes == "auto" and not mapped)
    matrices = respell(matrices)
    described, notices = describe_samples(matrices, sheets, assembly.match_sample)
    sets = {key: Samples(key, m.values.columns.tolist()) for key, m in matrices.items()}
    dropped: list[Dropped] = []
    column = assembly.split_by
    if column is not None:
        if len(matrices) > 1:
            raise InputError(
                f"`split_by` divides one matrix into sets, but there are {len(matrices)} matrices."
            )
        [(key, sheet)] = described.items()
        column = resolve(column, sheet.columns, "split_by", "a column of the sample sheet")
        levels = as_levels(sheet[column])
        own = [*sheets, *(m.sheet for m in matrices.values() if m.sheet)]
        names = set_order(_as_listed(levels, own))
        sets = {name: Samples(key, levels.index[levels == name].tolist()) for name in names}
        if unplaced := levels.index[levels == ""].tolist():
            dropped.append(Dropped("sample", key, f"no value in '{column}'", (*unplaced,)))
            message = (
                f"Left out {counted(len(unplaced), 'sample')} with no value in '{column}': "
                f"{listing(unplaced, 10)}."
            )
            notices.append(Notice("samples-in-no-set", message, level="warning"))
    check_set_names(list(sets))
    return Study(
        {key: matrix.values for key, matrix in matrices.items()},
        described,
        sets,
        _annotation(list(matrices.values())),
        column,
        (*(notice for matrix in matrices.values() for notice in matrix.notices), *notices),
        (*dropped,),
        tuple(sets if column is None else sorted(sets, key=natural_key)),
        known,
    )


def _as_listed(levels: "pd.Series[str]", sheets: Sequence[Sheet]) -> list[str]:
    """Return a column's levels in the order of the rows of the sheet that has it."""
    names = [name for name in levels.unique() if name]
    for sheet in sheets:
        if levels.name in sheet.cells:
            rows = [folded(cell) for cell in sheet.cells[str(levels.name)].unique()]
            return sorted(names, key=lambda name: [*rows, folded(name)].index(folded(name)))
    return names


def check_set_names(names: Sequence[str]) -> None:
    """Refuse too many sets, none, and names that tables could not tell apart."""
    if not 1 <= len(names) <= limits.SETS:
        raise InputError(f"A study has 1 to {limits.SETS} sets, but this one has {len(names):,}.")
    if CONSENSUS in names or "" in names:
        raise InputError(f"A set needs a name, and one other than '{CONSENSUS}'. Rename it.")


def _annotation(matrices: Sequence[Matrix]) -> pd.DataFrame:
    """Where files share a column, the earliest one that has the gene gives the value."""
    genes = matrices[0].values.index.append([m.values.index for m in matrices[1:]]).unique()
    columns: dict[str, pd.Series[str]] = {}
    for matrix in matrices:
        for name, cells in matrix.annotation.reindex(genes, fill_value="").items():
            earlier = columns.get(str(name), cells)
            columns[str(name)] = earlier.where(earlier != "", cells)
    return pd.DataFrame(columns, index=genes, dtype=object)
