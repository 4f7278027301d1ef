"""The modules against censored outcomes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.design_matrix import independent_columns
from cegn_dash.model.thresholds import CONFIDENCE
from cegn_dash.prep.survival import Outcome
from cegn_dash.results.sample_design import SampleDesign
from cegn_dash.results.scores import Scores
from cegn_dash.stats.eigengene_networks import stacked
from cegn_dash.stats.meta_analysis import combine
from cegn_dash.stats.p_values import false_discovery_rate
from cegn_dash.stats.survival import cox

COLUMNS = "set color trait hazard_ratio low high p fdr n events proportional_p"


def at_risk(
    design: SampleDesign, scores: Scores, outcome: Outcome, name: str
) -> tuple[Floats, Floats, Flags, Floats]:
    """Return the scores, time, event and covariates of each subject in a set that has them all.

    A subject can have the event only once, so its several samples count by their mean. If they
    disagree on the outcome, as when each counts from its own day, its longest time stands.
    """
    modules, covariates = len(scores.within_sets), design.covariates()
    values = np.column_stack([outcome.time, outcome.event, scores.within_sets.T, covariates])
    rows = design.rows(name) & ~np.isnan(values).any(axis=1)
    table = pd.DataFrame(values[rows])
    if design.subjects is not None:
        subjects = design.subjects[rows]
        longest = table[table[0] == table[0].groupby(subjects).transform("max")]
        table = longest.groupby(subjects[longest.index]).mean()
    time, event, *rest = table.to_numpy().T
    terms = np.reshape(rest[modules:], (covariates.shape[1], len(time))).T
    return np.array(rest[:modules]), time, event > 0, terms


def survival_table(design: SampleDesign, scores: Scores, overall: str) -> pd.DataFrame:
    """Return a row for each set, module and outcome. Sets without a subject in common combine."""
    colors, outcomes = scores.membership.colors, design.outcomes
    fits = {}
    for name in design.sets if colors and outcomes else ():
        each = [_fit(*at_risk(design, scores, outcome, name)) for outcome in outcomes.values()]
        fits[name] = np.stack(each, axis=-1)
    if len(fits) > 1 and not design.sets_share_subjects:
        log_ratio, error, _, _, n, events = np.stack(list(fits.values()), axis=1)
        signs = np.array([scores.signs[name] for name in fits])[:, :, None]
        found, tested = combine(log_ratio * signs, error), ~np.isnan(log_ratio)
        counts = [count.sum(axis=0, where=tested) for count in (n, events)]
        fits[overall] = np.array([found.effect, found.error, found.p, found.p * np.nan, *counts])
    parts: list[dict[str, Any]] = []
    for name, fit in fits.items():
        log_ratio, error, p, proportional_p, n, events = fit.reshape(len(fit), -1)
        margin = ndtri((1 + CONFIDENCE) / 2) * error
        with np.errstate(over="ignore"):
            ratios = np.exp([log_ratio, log_ratio - margin, log_ratio + margin])
        values = [name, np.repeat(colors, len(outcomes)), list(outcomes) * len(colors), *ratios, p]
        values += [false_discovery_rate(p), n.astype(int), events.astype(int), proportional_p]
        parts.append(dict(zip(COLUMNS.split(), values, strict=True)))
    return stacked(parts, COLUMNS)


def _fit(scores: Floats, time: Floats, event: Flags, covariates: Floats) -> Floats:
    """Return the log ratio, its error, both p-values and both counts, for each module."""
    found = np.full((6, len(scores)), np.nan)
    found[4], found[5] = len(time), event.sum()
    if event.any():
        centred = covariates - covariates[:1]
        kept = independent_columns(np.column_stack([np.ones(len(time)), centred]))[0][1:] - 1
        found[:4] = cox(scores, time, event, centred[:, kept])
    return found
