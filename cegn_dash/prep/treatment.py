"""What each matrix gets on its way to a log scale, as asked or as its values call for."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import InputError, counted
from cegn_dash.model.ids import resolve
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Preparation, Transform
from cegn_dash.model.thresholds import LARGEST_LOG
from cegn_dash.prep import scale, transforms, unexpressed

TRANSFORMED: dict[Transform, str] = {
    "counts": "are raw counts: they got median-of-ratios size factors and log2(x + 1)",
    "vst": "are raw counts: they got DESeq2's variance-stabilising transform",
    "linear": "are on a linear scale: they got median-of-ratios size factors and log2(x + 1)",
    "log-linear": "are logarithms, log2(x + 1): x got median-of-ratios size factors",
    "intensities": "are intensities: they got median-of-ratios size factors and log2",
    "log2": "are on a linear scale: they got log2(x + 1)",
    "none": "are used as they are, as values on a log scale",
}
"""The words of the notices, which are the stored record of what was done. Never reword them."""
_AUTOMATIC: dict[scale.Scale, Transform] = {
    "counts": "counts",
    "linear": "linear",
    "intensities": "intensities",
    "wide": "none",
}


@dataclass(frozen=True)
class Treatment:
    """The steps that one matrix gets."""

    transform: Transform
    zeros_missing: bool
    level: float | None
    """What a gene must reach, as the values stand in the file."""
    unit: float
    """What linear values are divided by, so that adding 1 to them is adding little."""
    on_filter: Notice | None
    """What to say if a level that was not asked for leaves genes out."""

    @property
    def of_counts(self) -> bool:
        """Whether the values are taken as reads."""
        return self.transform in ("counts", "vst")

    @property
    def normalises(self) -> bool:
        """Whether samples get size factors."""
        return self.transform not in ("none", "log2")

    @property
    def too_low(self) -> str:
        """The reason of a gene that misses the level."""
        low = f"fewer than {self.level:g} counts" if self.of_counts else f"below {self.level:g}"
        return f"{low} in over nine tenths of the samples"

    def applied(self, name: str, matrix: pd.DataFrame, genes: "pd.Index[str]") -> pd.DataFrame:
        """Return a matrix on a log scale, with any size factors from some of its genes."""
        values = matrix.to_numpy()
        if self.zeros_missing:
            values = np.where(values == 0, np.nan, values)
        if self.transform == "log-linear":
            values = unexpressed.unlogged(values) - 1
        if self.transform == "vst":
            values = transforms.variance_stabilised(name, values)
        elif self.normalises:
            kept = matrix.index.isin(genes)
            basis = values if kept.all() else values.T.compress(kept, axis=1).T
            gappy = not self.of_counts and (
                self.transform == "intensities" or np.isnan(basis).any()
            )
            factors = transforms.size_factors_with_gaps if gappy else transforms.size_factors
            values = values / (factors(basis) * self.unit)
            plain = self.transform == "intensities" and not (values == 0).any()
            values = np.log2(values) if plain else transforms.log2p(values)
        elif self.transform == "log2":
            values = transforms.log2p(values)
        return pd.DataFrame(values, index=matrix.index, columns=matrix.columns, copy=False)


def asked_transforms(options: Preparation, matrices: Collection[str]) -> dict[str, Transform]:
    """Return the `transform` of each matrix. One that is not named has auto."""
    if not isinstance(options.transform, dict):
        return dict.fromkeys(matrices, options.transform)
    asked: dict[str, Transform] = dict.fromkeys(matrices, "auto")
    for name, transform in options.transform.items():
        asked[resolve(name, matrices, "transform", "the name of a whole matrix")] = transform
    return asked


def treatment_of(
    name: str, matrix: pd.DataFrame, asked: Transform, options: Preparation, notices: list[Notice]
) -> Treatment:
    """Decide what a matrix gets, and say so."""
    values = matrix.to_numpy()
    rows = scale.some_genes(values, genes=500)
    if asked == "auto":
        found = scale.recognise(values)
        transform, level, undetected = _automatic(found, rows)
        notices += _on_recognition(name, matrix, found, transform)
    else:
        transform, undetected = asked, asked == "intensities"
        level = (unexpressed.log_level(rows) or 1) if asked == "log-linear" else None
        notices.append(_on_request(name, values, asked))

    missing = undetected if options.zeros == "auto" else options.zeros == "missing"
    if (missing or transform == "intensities") and (zeros := int(np.count_nonzero(values == 0))):
        notices.append(_on_zeros(name, zeros, options, missing=missing))

    unit = 1.0
    if transform == "linear":
        unit = unexpressed.unit_of(rows, float(np.median(np.nansum(values, axis=0))) or 1e6)
        level = unexpressed.linear_level(rows, unit)
    if unit != 1:
        message = f"The values of '{name}' are small, so they were first scaled to a million."
        notices.append(Notice("per-million", message))

    on_filter = None
    if options.min_expression != "auto":
        level = None if options.min_expression == "off" else options.min_expression
    elif transform in ("counts", "vst"):
        level = unexpressed.MIN_COUNT
    elif level is not None:
        level = float(f"{level:.2g}")
        on_filter = _on_filter(name, level)
    return Treatment(transform, missing, level, unit, on_filter)


def _automatic(found: scale.Scale, rows: Floats) -> tuple[Transform, float | None, bool]:
    """Return a scale's transform, any level among logarithms, and whether 0 means undetected."""
    if found != "log":
        return _AUTOMATIC[found], None, found == "intensities"
    if _are_log_intensities(rows):
        return "none", None, True
    level = unexpressed.log_level(rows)
    plus_one = level is not None and np.fmin.reduce(rows, None) == 0
    return "log-linear" if plus_one else "none", level, False


def _are_log_intensities(rows: Floats) -> bool:
    """Tell whether values are the log2 of intensities, with 0 where nothing was found."""
    zeros = rows == 0
    if not zeros.any() or (rows < 0).any():
        return False
    return scale.are_intensities(np.where(zeros, 0, unexpressed.unlogged(rows)))


def _on_request(name: str, values: Floats, asked: Transform) -> Notice:
    if asked != "none" and np.fmin.reduce(values, None) < 0:
        raise InputError(
            f"'{name}' has negative values, which the `transform` {asked} cannot "
            "take. They may be on a log scale already: choose none."
        )
    return Notice("transform", f"As asked, the values of '{name}' {TRANSFORMED[asked]}.")


def _on_recognition(
    name: str, matrix: pd.DataFrame, found: scale.Scale, transform: Transform
) -> list[Notice]:
    if found == "wide":
        message = (
            f"The values of '{name}' are too wide for a log scale, but some are negative, so they "
            "are used as they are."
        )
        remedy = "The largest values will weigh most. Consider a floor and a log before uploading."
        return [Notice("wide-values", message, remedy, "warning")]
    message = f"The values of '{name}' {TRANSFORMED[transform]}."
    notices = [Notice("transform", message, "If that is wrong, set `transform`.")]
    values = matrix.to_numpy()
    if found == "log" and (largest := np.fmax.reduce(values, None)) > LARGEST_LOG:
        gene, sample = np.argwhere(values == largest)[0]
        message = (
            f"'{name}' looks log-scaled, but '{matrix.index[gene]}' has {largest:g} in "
            f"'{matrix.columns[sample]}', which is too large for a logarithm."
        )
        remedy = "Correct the value, or set `transform` if the scale is linear."
        notices.append(Notice("stray-value", message, remedy, "warning"))
    return notices


def _on_zeros(name: str, count: int, options: Preparation, *, missing: bool) -> Notice:
    zeros = f"{counted(count, 'zero')} in '{name}'"
    if not missing:
        return Notice("zeros-measured", f"Took {zeros} as measured, and added 1 before the log.")
    if options.zeros == "missing":
        return Notice("zeros-missing", f"As asked, read {zeros} as missing.")
    message = f"Read {zeros} as missing, as an intensity of 0 means that nothing was detected."
    return Notice("zeros-missing", message, "If they are measurements, set `zeros` to measured.")


def _on_filter(name: str, level: float) -> Notice:
    message = (
        f"Genes of '{name}' that do not reach {level:g} in a tenth of a set's samples were left "
        "out as unexpressed. A handful of reads would make modules of noise."
    )
    return Notice("unexpressed", message, "Set `min_expression` to another value, or to off.")
