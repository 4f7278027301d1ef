"""The enrichment of gene lists in motifs.

The ratio is that of Mason et al. (2009, Table 5): M_T / λ, where λ = M_C N_T / N_C, M counts sites
and N bases, T is the list and C the other genes. Their Poisson p takes all bases to be alike and
sites to be independent, so `p` comes from another test.

A gene carries a motif (y = 1) if it has more sites than the median gene, so a cluster counts once.
A logistic regression of y on GC content, CpG content and length gives each gene's chance π. With
its terms X, w = π(1 − π) and a = Σ w x over the list, the score test of the list has

    U = Σ (y − π),    V = Σ w − aᵀ (XᵀWX)⁻¹ a.

Few carriers make U skewed, so its tail is Pearson's type III, with a continuity correction.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from cegn_dash.model.arrays import Array, Flags, Floats, Ints
from cegn_dash.model.motifs import MotifSites
from cegn_dash.model.progress import Tick, ignore
from cegn_dash.parallel import in_order, spans
from cegn_dash.stats.p_values import false_discovery_rate

FEWEST_GENES = 5
"""A list is tested if it has so many genes with a sequence, and leaves so many others."""
COLUMNS = (
    "color motif name sites expected ratio carriers expected_carriers z p fdr p_poisson genes bases"
).split()
_KNOTS = (0.03, 0.15, 0.35, 0.65, 0.85, 0.97), (0.2, 0.5, 0.8), (0.1, 0.35, 0.65, 0.9)
"""The quantiles of GC content, CpG content and log length at which the regression may bend."""
_UNITS = np.array([[0.1], [0.1], [1]])
"""The changes in them that may double a chance. Scaling by their spread instead would let a few
bases more, in sequences of one length, explain any enrichment away."""
_RIDGE, _BLOCK, _MOST_STEPS, _LONGEST_STEP = 0.1, 32, 100, 2


def carriers(counts: Ints) -> Flags:
    """Tell which genes (rows) have more sites of each motif than the median gene."""
    middle = (len(counts) - 1) // 2
    found: Flags = counts > np.sort(counts.T, kind="stable")[:, middle]
    return found


def regression_terms(composition: Ints) -> Floats:
    """Return genes × terms: a constant, a broken line in each covariate, and GC × length."""
    bases, strong, pairs = composition.T
    covariates = np.array([strong / bases, np.sqrt(pairs / bases), np.log(bases)])
    scaled = (covariates - covariates.mean(axis=1, keepdims=True)) / _UNITS
    bends = [
        np.maximum(np.sign(share - 0.49) * (values - np.quantile(values, share)), 0)
        for values, shares in zip(scaled, _KNOTS, strict=True)
        for share in shares
    ]
    return np.column_stack([np.ones(len(bases)), *scaled, *bends, scaled[0] * scaled[2]])


def fit_carriers(counts: Ints, composition: Ints, tick: Tick = ignore) -> Floats:
    """Return motifs × terms: each motif's coefficients, or NaN where Newton's steps do not end."""
    model, blocks = _Regression(composition), spans(0, counts.shape[1], _BLOCK)
    parts = []
    for part in in_order(lambda block: model.fit(carriers(counts[:, block])), blocks):
        parts.append(part)
        tick(len(parts) / len(blocks))
    return np.vstack(parts)


def motif_enrichment(sites: MotifSites, lists: Mapping[str, Ints]) -> pd.DataFrame:
    """Test lists of the network's rows. The motifs of one list are a family for the FDR."""
    from scipy.stats import poisson  # Slow to import.

    genes = {name: genes_among(sites, rows) for name, rows in lists.items()}
    most = len(sites.genes) - FEWEST_GENES
    genes = {name: own for name, own in genes.items() if FEWEST_GENES <= len(own) <= most}
    if not genes:
        return pd.DataFrame(columns=COLUMNS)
    model = _Regression(sites.composition)
    blocks = in_order(
        lambda block: model.test(
            carriers(sites.counts[:, block]), sites.coefficients[block], list(genes.values())
        ),
        spans(0, len(sites.ids), _BLOCK),
    )
    tests = np.concatenate(list(blocks), axis=2)
    all_sites, bases = sites.counts.sum(axis=0, dtype=np.int64), sites.composition[:, 0]
    tables = []
    for (name, own), (found, chance, z, p) in zip(genes.items(), tests.swapaxes(0, 1), strict=True):
        observed, length = sites.counts[own].sum(axis=0, dtype=np.int64), bases[own].sum()
        expected = (all_sites - observed) * (length / (bases.sum() - length))
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = observed / expected
        plain = np.where(expected > 0, poisson.sf(observed - 1, expected), np.nan)
        columns = [name, sites.ids, sites.names, observed, expected, ratio, found.astype(int)]
        columns += [chance, z, p, false_discovery_rate(p), plain, len(own), length]
        table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))
        tables.append(table.sort_values(["p", "z"], ascending=[True, False], kind="stable"))
    return pd.concat(tables, ignore_index=True)


def genes_among(sites: MotifSites, rows: Ints) -> Ints:
    """Return the genes with a sequence that some rows of the network stand for, each once."""
    genes = np.unique(sites.gene_of_row[rows])
    return genes[genes >= 0]


class _Regression:
    """Logistic regressions of many motifs on the same terms, with a slight ridge."""

    def __init__(self, composition: Ints) -> None:
        self.terms = regression_terms(composition)
        self.ridge = np.diag([1e-9] + [_RIDGE] * (self.terms.shape[1] - 1))
        self._upper = np.triu_indices(len(self.ridge))
        self._products = self.terms[:, self._upper[0]] * self.terms[:, self._upper[1]]

    def fit(self, carried: Flags) -> Floats:
        coefficients = np.zeros((carried.shape[1], len(self.ridge)))
        moving = np.flatnonzero(carried.any(axis=0))
        coefficients[moving, 0] = logit(carried[:, moving].mean(axis=0))
        for _ in range(_MOST_STEPS):
            if not len(moving):
                break
            chance = expit(self.terms @ coefficients[moving].T)
            slope = (carried[:, moving] - chance).T @ self.terms - coefficients[moving] @ self.ridge
            step = np.linalg.solve(self._information(chance), slope[..., None])[..., 0]
            size = np.linalg.norm(step, axis=1)
            coefficients[moving] += step / np.maximum(size / _LONGEST_STEP, 1)[:, None]
            moving = moving[size > 1e-4]
        coefficients[moving] = coefficients[~carried.any(axis=0)] = np.nan
        return coefficients

    def test(self, carried: Flags, coefficients: Floats, lists: list[Ints]) -> Array:
        """Return the carriers, those expected, z and p, each as lists × motifs."""
        from scipy.stats import pearson3

        chance = expit(self.terms @ np.nan_to_num(coefficients).T)
        inverse, rows = np.linalg.inv(self._information(chance)), []
        for own in lists:
            part = chance[own]
            weight = part * (1 - part)
            leaning = weight.T @ self.terms[own]
            explained = np.einsum("mi,mij,mj->m", leaning, inverse, leaning)
            third = (weight * (1 - 2 * part)).sum(axis=0)
            sums = carried[own].sum(axis=0), part.sum(axis=0), weight.sum(axis=0)
            rows.append([*sums, explained, third])
        found, expected, whole, explained, third = np.array(rows).swapaxes(0, 1)
        whole = np.maximum(whole, 1e-12)
        variance = np.maximum(whole - explained, 1e-12)
        # The regression lessens the skew as drawing without replacement does.
        skew = np.maximum(third, 0) / whole * np.maximum(2 * variance / whole - 1, 0)
        deviation = np.sqrt(variance)
        p = pearson3.sf((found - expected - 0.5) / deviation, skew / deviation)
        tests = np.array([found, expected, (found - expected) / deviation, p])
        tests[1:, :, np.isnan(coefficients[:, 0])] = np.nan
        return tests

    def _information(self, chance: Floats) -> Floats:
        matrices = np.empty((chance.shape[1], *self.ridge.shape))
        rows, columns = self._upper
        sums = (chance * (1 - chance)).T @ self._products
        matrices[:, rows, columns] = matrices[:, columns, rows] = sums
        return matrices + self.ridge
