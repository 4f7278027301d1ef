import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from cegn_dash import run
from cegn_dash.simulation.genes import genes_around
from cegn_dash.tables.module_table import module_table

PLANTED = np.repeat([0, 1, 2], [50, 40, 32])


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    strength = rng.uniform(0.7, 0.95, len(PLANTED))
    sets, sheets = {}, []
    for name in "ABC":
        seeds, samples = rng.normal(size=(3, 40)), [f"{name}{k}" for k in range(40)]
        values = genes_around(rng, seeds[PLANTED], strength)
        sets[name] = pd.DataFrame(values, columns=samples).rename("G{}".format)
        traits = {"noise": rng.normal(size=40), "dose": -seeds[1]}
        sheets.append(pd.DataFrame({"sample": samples, **traits}))
    return sets, run(sets, samples=pd.concat(sheets), power=12)


def kme(study, name, label):
    sets, result = study
    eigengenes = result.eigengenes.set_index("sample")[result.colors[label]]
    return sets[name][label == PLANTED].T.corrwith(eigengenes)


def test_variance_explained_and_hubs_follow_from_kme(study):
    table = module_table(study[1])
    assert table["size"].tolist() == [50, 40, 32]
    for label, row in table.iterrows():
        r = pd.DataFrame({name: kme(study, name, label) for name in "ABC"})
        assert_allclose([row[f"variance_explained: {name}"] for name in r], (r**2).mean())
        assert row["top_hubs"].split(", ") == list(r.min(axis=1).nlargest(5).index)


def test_preservation_is_that_of_the_worst_pair_of_sets(study):
    result = study[1]
    a, b, c = (rows[result.colors].corr() for _, rows in result.eigengenes.groupby("set"))
    by_pair = [1 - (r - s).abs().sum() / 2 / 2 for r, s in ((a, b), (a, c), (b, c))]
    assert_allclose(module_table(result)["preservation"], np.min(by_pair, axis=0))


def test_only_a_significant_trait_is_named(study):
    table = module_table(study[1])
    assert table["top_trait"].tolist() == ["", "dose", ""]
    assert_allclose(table["top_trait_r"], [np.nan, -1, np.nan], atol=0.02)
