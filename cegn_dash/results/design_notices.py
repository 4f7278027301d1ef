"""What the user should know of a study's design."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cegn_dash.cache import per_object
from cegn_dash.model.design_matrix import NEGLIGIBLE, basis_with_intercept, residuals
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.notices import Notice
from cegn_dash.prep.adjust import HARMLESS_LEAK, leaked_share
from cegn_dash.prep.cells import as_levels
from cegn_dash.prep.missing import missing_notices
from cegn_dash.prep.subjects import possible_subjects
from cegn_dash.results.sample_design import SampleDesign


@per_object
def design_notices(design: SampleDesign) -> list[Notice]:
    """Say what was recognised, what the tests allow for, and what they cannot."""
    missing = missing_notices(design.sheet, design.columns, design.reserved)
    return [*design.recognised, *missing, *_subjects(design), *_covariates(design), *_leak(design)]


def _subjects(design: SampleDesign) -> Iterator[Notice]:
    subjects, names = design.subjects, design.subject_names
    if subjects is not None and names is not None:
        message = (
            f"The {len(subjects):,} samples are from {subjects.max() + 1:,} subjects, named by "
            f"'{names.name}'. Tests and resampling allow for that."
        )
        remedy = "" if design.options.pair_by else "If that is wrong, set `pair_by` to none."
        yield Notice("design-subjects", message, remedy)
    elif design.options.pair_by is None and (likely := _likely_subjects(design)):
        message = (
            f"The values of {listing(likely)} repeat as subjects do, but every sample is tested as "
            "an independent one. If it is not, p-values are too small."
        )
        remedy = "Name the column in `pair_by`, or set that to none."
        yield Notice("design-unpaired", message, remedy, "warning")


def _likely_subjects(design: SampleDesign) -> list[str]:
    """Return the columns in which most samples have a partner, and that fix some trait."""
    likely, traits = [], design.trait_values.loc[:, design.varies.any()]
    for name in possible_subjects(design.sheet) if len(traits.columns) else ():
        if name in design.sheet and name not in design.covariate_names:
            cells = as_levels(design.sheet[name])
            repeated = ((cells != "") & cells.duplicated(keep=False)).to_numpy()
            others = traits.loc[repeated, [t for t in traits if design.source(str(t)) != name]]
            fixed = (others.groupby(cells.to_numpy()[repeated]).nunique() <= 1).all()
            if repeated.mean() > 0.5 and (fixed & (others.nunique() > 1)).any():
                likely.append(name)
    return likely


def _covariates(design: SampleDesign) -> Iterator[Notice]:
    if not design.covariate_names:
        return
    message = f"Tests are adjusted for {listing(design.covariate_names, 12)}."
    if lacking := int(np.isnan(design.covariates()).any(axis=1).sum()):
        message += f" That leaves out of them {counted(lacking, 'sample')} without a value."
    yield Notice("design-covariates", message)
    if hidden := [name for name in design.set_contrasts if _is_explained(design, name)]:
        message = f"The covariates coincide with {listing(hidden)}, so no shift is tested there."
        yield Notice("design-confounded", message, "Leave one out of `adjust_for`.", "warning")


def _is_explained(design: SampleDesign, contrast: str) -> bool:
    pair, terms = design.set_contrasts[contrast], design.covariates(contrast)
    rows = design.rows(*pair) & ~np.isnan(terms).any(axis=1)
    rest = residuals(design.rows(pair[1])[rows] * 1.0, basis_with_intercept(terms[rows]))
    return bool(np.linalg.norm(rest) < NEGLIGIBLE * len(rest))


def _leak(design: SampleDesign) -> Iterator[Notice]:
    removed, sets = design.removed_terms, pd.Series(design.sheet.index.get_level_values("set"))
    share = leaked_share(list(removed.values()), sets) if removed and design.split_by else 0
    if share > HARMLESS_LEAK:
        message = (
            f"Removing {listing(removed)} brought {share:.0%} of a set's variance in from the "
            "other sets, so a module may look shared that is not."
        )
        remedy = "Name it in `adjust_for` or `pair_by` instead of `remove`, and compare."
        yield Notice("design-mirrored", message, remedy, "warning")
