from itertools import combinations, permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.stats.network_preservation import shuffled_connectivity

COLORS = ["turquoise", "blue", "brown", "yellow", "green"]
SAMPLES = {"z": 12, "a": 20, "m": 31}
SETS = {
    name: np.random.default_rng(n).normal(size=(5, n)).cumsum(axis=0) for name, n in SAMPLES.items()
}
R = {name: np.corrcoef(e) for name, e in SETS.items()}


@pytest.fixture
def networks():
    return EigengeneNetworks(COLORS, SETS, 0.35)


def to_others(matrix):
    return np.array([np.delete(row, i).mean() for i, row in enumerate(matrix)])


def over_permutations(r, s):
    orders = [np.ix_(order, order) for order in permutations(range(len(r)))]
    gaps = [abs(r - s[order]) for order in orders] + [abs(r[order] - s) for order in orders]
    return to_others(1 - np.mean(gaps, axis=0) / 2)


@pytest.mark.parametrize("modules", [2, 3, 5])
def test_the_baseline_is_the_mean_over_every_shuffle(modules):
    r, s = R["z"][:modules, :modules], R["a"][:modules, :modules]
    assert_allclose(shuffled_connectivity(r, s), over_permutations(r, s))
    assert_allclose(shuffled_connectivity(r, r), over_permutations(r, r))


def test_each_set_has_the_connectivity_and_density_of_equations_2_and_3(networks):
    for name, r in R.items():
        c = to_others((1 + r) / 2)
        assert_allclose(networks.connectivity[name], c)
        assert networks.densities[name]["eigengene_density"] == pytest.approx(c.mean())
    for row in networks.edges.itertuples():
        r = R[row.set][COLORS.index(row.color), COLORS.index(row.other)]
        assert (row.r, row.adjacency) == pytest.approx((r, (1 + r) / 2))


def test_each_pair_of_sets_has_the_preservation_of_equations_4_to_6(networks):
    density = networks.density.set_index(["set", "other_set"])
    assert list(density.index) == list(combinations(SETS, 2))
    for (a, b), rows in networks.preservation.groupby(["set", "other_set"]):
        c, baseline = to_others(1 - abs(R[a] - R[b]) / 2), over_permutations(R[a], R[b])
        assert rows["color"].tolist() == COLORS
        assert_allclose(rows[["connectivity", "baseline"]].T, [c, baseline])
        assert_allclose(density[["density", "baseline"]].loc[a, b], [c.mean(), baseline.mean()])


def test_preservation_in_all_sets_takes_the_worst_pair(networks):
    worst = np.min([1 - abs(r - s) / 2 for r, s in combinations(R.values(), 2)], axis=0)
    assert networks.overall_density == pytest.approx(to_others(worst).mean())


def test_the_consensus_tree_is_on_the_largest_halved_dissimilarity(networks):
    distance = np.max([(1 - r) / 2 for r in R.values()], axis=0)
    expected = hierarchy.average(squareform(distance, checks=False))
    assert_allclose(networks.trees["consensus"], expected, atol=1e-6)


def test_pairs_of_modules_are_compared_by_fishers_z_in_one_family(networks):
    table = networks.differences
    assert len(table) == 30
    for row in table.itertuples():
        at = COLORS.index(row.color), COLORS.index(row.other)
        r, s = R[row.set][at], R[row.other_set][at]
        error = np.sqrt(1 / (SAMPLES[row.set] - 3) + 1 / (SAMPLES[row.other_set] - 3))
        z = (np.arctanh(r) - np.arctanh(s)) / error
        assert (row.difference, row.z, row.p) == pytest.approx((r - s, z, stats.chi2.sf(z * z, 1)))
    assert table["p"].is_monotonic_increasing
    assert_allclose(table["fdr"], stats.false_discovery_control(table["p"]))
