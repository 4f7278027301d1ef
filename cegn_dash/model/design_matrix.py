"""The columns of a linear model that can be told apart."""

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Flags, Floats, Ints

NEGLIGIBLE = 1e-7
"""A column counts as explained by others if they leave less than this share of its length."""


def independent_columns(design: Floats) -> tuple[Ints, Floats]:
    """Return the columns that earlier ones do not explain, which R's lm keeps, and an orthonormal
    basis of them.
    """
    basis = np.empty((len(design), 0))
    chosen = []
    for at, column in enumerate(design.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        if (length := np.linalg.norm(rest)) > NEGLIGIBLE * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / length])
            chosen.append(at)
    return np.array(chosen, int), basis


def basis_with_intercept(covariates: Floats) -> Floats:
    """Return an orthonormal basis of a constant and some covariates (samples × terms)."""
    centred = covariates - covariates[:1]  # Exactly 0 for a covariate that is constant.
    return independent_columns(np.column_stack([np.ones(len(covariates)), centred]))[1]


def residuals(values: Floats, basis: Floats) -> Floats:
    """Return what an orthonormal basis leaves of a vector, or of each row of a matrix."""
    rest: Floats = values - (values @ basis) @ basis.T
    return rest


def rows_by_pattern(known: Flags) -> list[Ints]:
    """Group the rows that are known in the same samples, and can therefore share a model."""
    if (known == known[:1]).all():
        return [np.arange(len(known))] * bool(len(known))
    patterns = pd.Series([row.tobytes() for row in np.packbits(known, axis=1)])
    return [np.asarray(rows) for rows in patterns.groupby(patterns).indices.values()]
