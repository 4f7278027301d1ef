"""Removal of batches and covariates by linear model, as limma's `removeBatchEffect`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import match_ids, resolve
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Preparation, Traits
from cegn_dash.model.study import Study
from cegn_dash.prep.cells import as_levels, as_numbers, is_numeric, natural_key, numbers_name_groups


def adjust_matrices(
    study: Study,
    matrices: dict[str, pd.DataFrame],
    options: Preparation,
    traits: Traits,
    notices: list[Notice],
) -> dict[str, pd.DataFrame]:
    """Adjust each matrix on its own. The column that splits one into sets is always protected."""
    adjusted = dict(matrices)
    varies: set[str] = set()
    for key, matrix in matrices.items():
        sheet = study.sheets[key].loc[matrix.columns]
        what = f"a column of the sample sheet of '{key}'"
        declared = {
            match_ids([name], sheet.columns).get(name): kind for name, kind in traits.trait.items()
        }
        remove = [resolve(name, sheet.columns, "remove", what) for name in options.remove]
        protect = [resolve(name, sheet.columns, "protect", what) for name in options.protect]
        protect += [study.split_by] if study.split_by else []
        numeric = {
            name: name != study.split_by and is_covariate(sheet[name], declared.get(name))
            for name in remove + protect
        }
        terms = {name: design_columns(sheet[name], numeric=kind) for name, kind in numeric.items()}
        varies |= {
            asked for asked, name in zip(options.remove, remove, strict=True) if terms[name].size
        }
        values = remove_effects(
            matrix.to_numpy(), {n: terms[n] for n in remove}, {n: terms[n] for n in protect}
        )
        adjusted[key] = pd.DataFrame(values, index=matrix.index, columns=matrix.columns)
        kinds = [
            f"'{name}' (as {'a number' if numeric[name] else 'categories'})" for name in remove
        ]
        keeping = f", keeping that of {listing(dict.fromkeys(protect))}" if protect else ""
        message = f"From '{key}', the effect of {', '.join(kinds)} was removed{keeping}."
        notices.append(Notice("adjusted", message, "Change a column's type with `trait`."))
    if constant := [name for name in options.remove if name not in varies]:
        raise InputError(
            f"{listing(constant)} has one value within each matrix, so it coincides with the sets "
            "and there is nothing to remove: each set's network is built on its own anyway."
        )
    return adjusted


def is_covariate(cells: "pd.Series[str]", declared: str | None) -> bool:
    """Tell whether a column enters a model as a number. Batches 1, 2 and 3 are categories."""
    if declared not in (None, "ignore"):
        return declared == "numeric"
    return is_numeric(cells) and not numbers_name_groups(cells)


def design_columns(cells: "pd.Series[str]", *, numeric: bool) -> Floats:
    """Code a column (samples × terms): a number as it is, categories by sum contrasts."""
    values = as_numbers(cells) if numeric else as_levels(cells)
    if (unknown := values.isna() | (values == "")).any():
        raise InputError(
            f"'{cells.name}' has no value for {listing(cells.index[unknown])}, so the model "
            "cannot be fitted. Fill in the sample sheet, or exclude those samples."
        )
    if numeric:
        return values.to_numpy(float)[:, None][:, : int(values.nunique() > 1)]
    levels = sorted(map(str, set(values)), key=natural_key)
    member = (values.to_numpy()[:, None] == np.array(levels, object)).astype(float)
    contrasts: Floats = member[:, :-1] - member[:, -1:]
    return contrasts


def remove_effects(
    values: Floats, unwanted: dict[str, Floats], protected: dict[str, Floats]
) -> Floats:
    """Fit all terms to each gene (genes × samples), and subtract the unwanted ones."""
    ones = np.ones((values.shape[1], 1))
    for name, terms in unwanted.items():
        for others in [*([key] for key in protected), list(protected)]:
            kept = np.hstack([ones, *(protected[key] for key in others)])
            if _rank([kept, terms]) < _rank([kept]) + terms.shape[1]:
                raise InputError(
                    f"'{name}' coincides with {listing(others)}, so removing it would remove that "
                    "too. No model can tell them apart: take it out of `remove`."
                )
    kept = np.hstack([ones, *protected.values()])
    nuisance = np.hstack(list(unwanted.values()))
    if _rank([kept, nuisance]) < _rank([kept]) + _rank([ones, nuisance]) - 1:
        raise InputError(
            f"Together, {listing(unwanted)} coincide with {listing(protected)}. Take one out of "
            "`remove`."
        )
    if _rank([kept, nuisance]) > values.shape[1] - 3:
        raise InputError(
            f"{listing([*unwanted, *protected])} leave almost nothing of {values.shape[1]} samples "
            "to correlate. Name fewer columns in `remove` and `protect`."
        )

    design = np.hstack([kept, nuisance])
    adjusted = values.copy()
    seen = ~np.isnan(values)
    patterns = pd.Series([row.tobytes() for row in np.packbits(seen, axis=1)])
    for genes in patterns.groupby(patterns).indices.values():
        samples = seen[genes[0]]
        terms = _independent(design[samples])
        fitted = values[genes][:, samples] @ np.linalg.pinv(design[samples][:, terms]).T
        removed = terms >= kept.shape[1]
        adjusted[genes] -= fitted[:, removed] @ design[:, terms[removed]].T
    return adjusted


def _rank(blocks: Sequence[Floats]) -> int:
    return len(_independent(np.hstack(blocks)))


def _independent(design: Floats) -> np.ndarray:
    """Return the columns that the earlier ones do not explain; R's lm drops the others."""
    basis = np.empty((len(design), 0))
    chosen = []
    for at, column in enumerate(design.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        if (length := np.linalg.norm(rest)) > 1e-7 * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / length])
            chosen.append(at)
    return np.array(chosen, int)
