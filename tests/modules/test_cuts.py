import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from cegn_dash.modules.hybrid_cut import automatic_height, hybrid_cut
from cegn_dash.modules.pam_stage import Unit, assign
from cegn_dash.modules.static_cut import static_cut


def tree_of(s):
    return hierarchy.average(1 - s.astype(float))


def blocks(planted, between=0.05):
    same = (planted[:, None] == planted) & (planted > 0)
    square = np.where(same, 0.5, between * np.outer(planted > 0, planted > 0))
    s = squareform(square, checks=False)
    return (s + np.random.default_rng(0).uniform(0, 0.002, len(s))).astype(np.float32)


@given(st.integers(0, 999), st.integers(0, 38), st.integers(2, 6))
def test_the_static_cut_includes_its_height_and_numbers_by_size_then_first_gene(seed, at, least):
    tree = tree_of(np.random.default_rng(seed).random(780))
    flat = hierarchy.fcluster(tree, tree[at, 2], "distance")
    groups = [np.flatnonzero(flat == k) for k in set(flat)]
    expected = np.zeros(40, int)
    for label, genes in enumerate(sorted(groups, key=lambda g: (-len(g), g[0])), 1):
        expected[genes] = label * (len(genes) >= least)
    assert_array_equal(static_cut(tree, tree[at, 2], least), expected)


@pytest.mark.parametrize("pam", ["branch", "any", "off"])
@pytest.mark.parametrize("deep_split", [0, 2, 4])
def test_the_hybrid_cut_finds_planted_blocks_that_one_height_would_join(deep_split, pam):
    planted = np.random.default_rng(1).permutation(np.repeat([0, 1, 2, 3], [25, 40, 30, 20]))
    s = blocks(planted)
    assert_array_equal(hybrid_cut(tree_of(s), s, 0.99, deep_split, 20, pam), planted)


@pytest.mark.parametrize(("pam", "label"), [("off", 0), ("branch", 0), ("any", 1)])
def test_a_gene_on_no_branch_joins_only_if_any_branch_will_do(pam, label):
    square = squareform(blocks(np.repeat([1, 2, 0], [30, 25, 1])))
    square[-1, :30] = square[:30, -1] = 0.015
    s = squareform(square)
    assert hybrid_cut(tree_of(s), s, 0.99, 2, 20, pam)[-1] == label


@pytest.mark.parametrize(("height", "least"), [(0.1, 10), (0.99, 500)])
def test_a_cut_too_low_or_a_size_too_large_leaves_all_grey(height, least):
    s = blocks(np.repeat([1, 2], 20))
    assert not hybrid_cut(tree_of(s), s, height, 2, least, "any").any()


@pytest.mark.parametrize(("merges", "reference"), [(5, 1), (50, 2), (70, 4), (100, 5)])
def test_the_automatic_height_starts_at_the_fifth_percentile_rounded_to_even(merges, reference):
    tree = np.zeros((merges, 4))
    tree[:, 2] = np.arange(1, merges + 1)
    assert automatic_height(tree) == pytest.approx(reference + 0.99 * (merges - reference))


@given(st.integers(0, 999), st.sampled_from([0.1, 0.6, 1.0]))
def test_a_unit_joins_its_nearest_cluster_within_the_limit_or_the_diameter(seed, limit):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat([0, 1, 2, 3], [12, 3, 4, 2]))
    s = rng.random(210, np.float32)
    distance = squareform(1 - s.astype(float))
    groups = np.split(np.flatnonzero(labels == 0), [1, 2, 3, 5, 8])
    eligible = [None, [2], [], [1, 3], None, [3]]
    expected = labels.copy()
    for genes, allowed in zip(groups, eligible, strict=True):
        clusters = [1, 2, 3] if allowed is None else allowed
        if clusters:
            mean, nearest = min((distance[genes][:, labels == c].mean(), c) for c in clusters)
            inside = distance[labels == nearest][:, labels == nearest]
            diameter = inside.sum(axis=1).max() / (len(inside) - 1)
            expected[genes] = nearest * (mean < limit or mean < diameter)
    units = [Unit(g.tolist(), allowed) for g, allowed in zip(groups, eligible, strict=True)]
    assert_array_equal(assign(labels, units, s, limit), expected)
