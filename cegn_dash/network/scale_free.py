"""The scale-free topology scan, as R's `pickSoftThreshold`, and the automatic choice of β."""

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import listing
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Correlation, NetworkType
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.network.adjacency import NEGLIGIBLE, gene_sums, to_similarity
from cegn_dash.parallel import kernel

GOOD_FIT = 0.80
BINS = 10


def connectivities(
    expression: Floats,
    network_type: NetworkType,
    tick: Tick = ignore,
    *,
    method: Correlation = "pearson",
) -> Floats:
    """Return each gene's connectivity at the powers 1, 2, … (powers × genes).

    All powers come from one pass over the correlations, and no genes × genes matrix is held.
    """
    powers = 30 if network_type == "signed" else 20

    def sums(r: Floats) -> tuple[Floats, Floats]:
        to_similarity(r, network_type, NEGLIGIBLE)
        return _power_sums(r, powers)

    return gene_sums(expression, sums, powers, tick, method)


def fit_table(k: Floats) -> pd.DataFrame:
    """Return the signed R², slope and connectivity summaries of each row of `connectivities`."""
    fits = np.array([_fit(row) for row in k])
    return pd.DataFrame(
        {
            "power": np.arange(1, len(k) + 1),
            "signed_r2": fits[:, 0],
            "slope": fits[:, 1],
            "mean_k": k.mean(axis=1),
            "median_k": np.median(k, axis=1),
            "max_k": k.max(axis=1),
        }
    )


def power_floor(samples: int, network_type: NetworkType) -> int:
    """Return the power that the WGCNA FAQ gives for so many samples."""
    signed = 18 if samples < 20 else 16 if samples < 30 else 14 if samples < 40 else 12
    return signed if network_type == "signed" else signed // 2


def suggest_power(
    scan: pd.DataFrame, samples: int, network_type: NetworkType
) -> tuple[int, Notice]:
    """Return the smallest power from the floor to 1.5 times it that fits every set, or else the
    floor, and the reason. `scan` is each set's `fit_table` with a column `set`; `samples` is the
    size of the smallest set.
    """
    floor = power_floor(samples, network_type)
    ceiling = floor * 3 // 2
    allowed = scan[scan["power"].between(floor, ceiling)]
    fits = allowed.pivot(index="power", columns="set", values="signed_r2") >= GOOD_FIT
    if fits.all(axis=1).any():
        power = int(fits.index[fits.all(axis=1)][0])
        return power, Notice(
            "power-chosen",
            f"β = {power} is the smallest power from {floor} to {ceiling} at which every set's "
            f"scale-free fit reaches {GOOD_FIT:.2f}.",
        )
    poor = fits.columns[~fits.any()] if not fits.any().all() else fits.columns[~fits.all()]
    return floor, Notice(
        "no-power-fits",
        f"No power from {floor} to {ceiling} gives every set a scale-free fit of {GOOD_FIT:.2f} "
        f"(short in {listing(poor)}), so β = {floor}, the usual value for {samples} samples.",
        "A poor fit often comes from one strong driver, such as a batch, a tissue or outlying "
        "samples. If that driver is the biology that you study, this β is sound.",
        "warning",
    )


def _fit(k: Floats) -> tuple[float, float]:
    """Regress log10 p(k) on log10 k over equal bins. As in R, empty bins stay in the fit."""
    if k.max() <= k.min():
        return 0.0, 0.0
    edges = np.linspace(k.min(), k.max(), BINS + 1)
    bins = np.searchsorted(edges[1:-1], k, side="left")
    counts = np.bincount(bins, minlength=BINS)
    means = np.bincount(bins, k, BINS) / np.maximum(counts, 1)
    x = np.log10(np.where(means > 0, means, (edges[:-1] + edges[1:]) / 2))
    y = np.log10(counts / len(k) + 1e-9)
    (xx, xy), (_, yy) = np.cov(x, y)
    return (-xy * abs(xy) / (xx * yy), xy / xx) if xx * yy > 0 else (0.0, 0.0)


@kernel
def _power_sums(similarity: Floats, powers: int) -> tuple[Floats, Floats]:
    height, width = similarity.shape
    across, down = np.empty((powers, height), np.float32), np.zeros((powers, width), np.float32)
    raised = np.empty(width, np.float32)
    zero, least = np.float32(0), np.float32(NEGLIGIBLE)
    for i in range(height):
        base = similarity[i]
        for j in range(width):
            raised[j] = 1
        for power in range(powers):
            total, column = zero, down[power]
            for j in range(width):
                value = raised[j] * base[j]
                value = value if value > least else zero
                raised[j] = value
                column[j] += value
                total += value
            across[power, i] = total
    return across, down
