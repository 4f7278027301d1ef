"""The sentences that the figures of tests share."""

from typing import Any

import pandas as pd

from cegn_dash.model.errors import listing
from cegn_dash.results.result import Result


def allowances(result: Result) -> str:
    """Say what the tests allow for, or return "" if samples are taken as they come."""
    design, parts = result.design, []
    if design.subjects is not None and design.subject_names is not None:
        parts.append(f"allow for repeated subjects ('{design.subject_names.name}')")
    if design.covariate_names:
        parts.append(f"are adjusted for {listing(design.covariate_names, 12)}")
    return f"The tests {' and '.join(parts)}." if parts else ""


def per_unit(result: Result, trait: str) -> str:
    """Say what a trait's effect is the effect of."""
    levels = list(result.design.level_names(trait).values())
    if len(levels) == 2:
        return f"{levels[1]} less {levels[0]}, in standard deviations of the eigengene"
    step = f"step from {levels[0]} to {levels[-1]}" if levels else f"unit of {trait}"
    return f"in standard deviations of the eigengene for each {step}"


def effect_text(row: "pd.Series[Any]", effect: str = "effect") -> str:
    """Write a row's effect, interval and p."""
    if pd.isna(row["p"]):
        return "not tested"
    digits = ".2f" if abs(row["high"] - row["low"]) > 0.1 else ".2g"
    value, low, high = (format(row[key], f"z{digits}") for key in (effect, "low", "high"))
    return f"{value} ({low} to {high}), p = {row['p']:.2g}"


def driven(result: Result, color: str) -> str:
    """Name the few samples that drive a module, or return ""."""
    samples = result.comparisons.scores.driven_by(color)
    return samples and f"Half of this module's variance or more lies in {samples}."
