"""Removal of batches and covariates by linear model, as limma's `removeBatchEffect`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.design_matrix import independent_columns, rows_by_pattern
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import match_ids, resolve
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Preparation, Traits
from cegn_dash.model.study import Study
from cegn_dash.prep.cells import as_levels, as_numbers, is_numeric, natural_key, numbers_name_groups

HARMLESS_LEAK, MOST_LEAKED = 0.04, 0.08
"""From these `leaked_share`s up, a set of pure noise gets another's modules at times, and often."""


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
        removed = [terms[name] for name in remove]
        if study.split_by and leaked_share(removed, as_levels(sheet[study.split_by])) > MOST_LEAKED:
            raise InputError(
                f"{listing(remove)} has so few samples to a value, across the sets, that removing "
                "it would copy each set's modules into the others. If it names subjects, take it "
                "out of `remove` and name it in `pair_by`; otherwise name it in `adjust_for`."
            )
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


def leaked_share(removed: Sequence[Floats], sets: "pd.Series[str]") -> float:
    """Return the largest share of a set's variance that removing some terms brings in from others.

    Subtracting a subject's mean from each of two visits makes them mirror images: the share is ½.
    """
    member = (sets.to_numpy()[:, None] == sets.unique()).astype(float)
    basis = independent_columns(np.hstack([member, *removed]))[1][:, member.shape[1] :]
    shares = []
    for own in member.T.astype(bool):
        inside = basis[own].T @ basis[own]
        shares.append((np.trace(inside) - (inside * inside).sum()) / (own.sum() - np.trace(inside)))
    return float(max(shares))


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
    return coded(cells, numeric=numeric)


def coded(cells: "pd.Series[str]", *, numeric: bool) -> Floats:
    """Return the `design_columns` of a column that may have gaps, with NaN in their rows."""
    if numeric:
        numbers = as_numbers(cells)
        return numbers.to_numpy(float)[:, None][:, : int(numbers.nunique() > 1)]
    values = as_levels(cells).to_numpy()
    levels = sorted(map(str, set(values) - {""}), key=natural_key)
    member = np.where(values[:, None] == "", np.nan, values[:, None] == np.array(levels, object))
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
    for genes in rows_by_pattern(seen):
        samples = seen[genes[0]]
        used = independent_columns(design[samples])[0]
        fitted = values[genes][:, samples] @ np.linalg.pinv(design[samples][:, used]).T
        removed = used >= kept.shape[1]
        adjusted[genes] -= fitted[:, removed] @ design[:, used[removed]].T
    return adjusted


def _rank(blocks: Sequence[Floats]) -> int:
    return len(independent_columns(np.hstack(blocks))[0])
