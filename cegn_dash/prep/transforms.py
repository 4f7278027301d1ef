"""Size factors and logarithms, on arrays of genes × samples."""

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import InputError


def size_factors(counts: Floats) -> Floats:
    """Return DESeq2's median-of-ratios factors, from the genes that every sample has counts of.

    If there are hardly any such genes, each sample is judged on the genes that it has counts of.
    A sample with no counts at all gets NaN.
    """
    positive = counts > 0
    alive = positive.any(axis=0)
    everywhere = positive.sum(axis=1) == alive.sum()
    genes = everywhere if everywhere.sum() >= min(10, len(counts)) else positive.any(axis=1)
    logs = counts.T.compress(genes, axis=1).astype(float, copy=False)
    absent = ~positive.T.compress(genes, axis=1)
    logs[absent] = 1
    np.log(logs, out=logs)
    logs -= logs.sum(axis=0) / (len(logs) - absent.sum(axis=0))
    # One sort, which puts the gaps last, is several times faster than a median for each sample.
    logs[absent] = np.nan
    logs.sort(axis=1)
    present = logs.shape[1] - absent.sum(axis=1, keepdims=True)
    middle = np.take_along_axis(logs, np.hstack([present - 1, present]) // 2, axis=1)
    factors: Floats = np.exp(middle.mean(axis=1))
    return factors


def size_factors_with_gaps(values: Floats) -> Floats:
    """Return median-of-ratios factors from the genes that over half of the samples have.

    Few genes may be complete. A gene's mean then depends on which samples have it, so means and
    factors are fitted in turn. A sample with none of those genes gets NaN.
    """
    logs = pd.DataFrame(np.log(np.where(values > 0, values, np.nan)))
    common = 2 * logs.count(axis=1) > logs.shape[1]
    logs = logs[common] if common.any() else logs
    factors = pd.Series(0.0, logs.columns)
    for _ in range(4):
        factors = logs.sub((logs - factors).mean(axis=1), axis=0).median()
    return np.exp(factors.to_numpy(float))


def log2p(values: Floats) -> Floats:
    """Return log2(x + 1)."""
    shifted = values + 1
    logs: Floats = np.log2(shifted, out=shifted)
    return logs


def variance_stabilised(name: str, counts: Floats) -> Floats:
    """Return DESeq2's variance-stabilising transform of counts, blind to the design."""
    try:
        from pydeseq2.dds import DeseqDataSet
    except ImportError:
        raise InputError(
            "The `transform` vst needs the package PyDESeq2. Install it with: pip install pydeseq2"
        ) from None

    if np.isnan(counts).any():
        raise InputError(f"'{name}' has missing counts, which the `transform` vst cannot take.")
    table = pd.DataFrame(counts.T.round().astype(int)).rename(index=str, columns=str)
    data = DeseqDataSet(
        counts=table, metadata=pd.DataFrame(index=table.index), design="~1", quiet=True, n_cpus=1
    )
    data.vst()
    stabilised: Floats = np.asarray(data.layers["vst_counts"]).T
    return stabilised
