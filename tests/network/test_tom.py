import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

from cegn_dash import parallel
from cegn_dash.network.tom import topological_overlap


def random_adjacency(genes):
    rng = np.random.default_rng(genes)
    weight = rng.uniform(0.1, 1, genes).astype(np.float32)
    pairs = rng.random(genes * (genes - 1) // 2, np.float32) ** 4
    return squareform(pairs) * np.outer(weight, weight)


def equation_11(adjacency):
    a = adjacency.astype(float)
    k = a.sum(axis=1)
    return (a @ a.T + a) / (np.minimum.outer(k, k) + 1 - a)


def overlap(a):
    stream = topological_overlap(a)
    triangle = np.concatenate(list(stream.pieces))
    assert stream.size == len(triangle)
    return triangle


@pytest.mark.parametrize("genes", [2, 3, 50, 1023, 1024, 1025, 1026, 3074])
def test_panels_give_equation_11(genes):
    a = random_adjacency(genes)
    assert_allclose(overlap(a), squareform(equation_11(a), checks=False), rtol=1e-5)


@pytest.mark.parametrize("first", [2, 1024, 1025])
def test_the_first_rows_give_the_overlap_through_all_genes(first):
    a = random_adjacency(1100)
    expected = squareform(equation_11(a)[:first, :first], checks=False)
    assert_allclose(overlap(a[:first]), expected, rtol=1e-5)


def test_a_clique_overlaps_fully_and_a_lone_gene_not_at_all():
    a = np.zeros((4, 4), np.float32)
    a[:3, :3] = 1 - np.eye(3)
    assert overlap(a).tolist() == [1, 1, 0, 1, 0, 0]


def test_the_number_of_threads_changes_no_bit(monkeypatch):
    a = random_adjacency(1100)
    monkeypatch.setattr(parallel, "THREADS", 1)
    alone = overlap(a)
    monkeypatch.setattr(parallel, "THREADS", 3)
    assert_array_equal(overlap(a), alone)
