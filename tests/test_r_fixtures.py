"""Simulated data, against what R's WGCNA made of it. See fixtures/r/README.md."""

import json
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

import cegn_dash
from cegn_dash.cli import main
from cegn_dash.modules.colors import color_names
from cegn_dash.modules.eigengenes import EigengeneFinder
from cegn_dash.modules.hybrid_cut import hybrid_cut
from cegn_dash.modules.tree import average_linkage
from cegn_dash.network.adjacency import adjacency, connectivity
from cegn_dash.network.tom import topological_overlap

FIXTURES = Path(__file__).parent / "fixtures" / "r"
TYPES = ["signed", "unsigned", "signed-hybrid"]
COLORS = ["turquoise", "blue", "brown"]


def from_r(name):
    return pd.read_csv(FIXTURES / "functions" / f"{name}.csv")


def files(names):
    return {name: FIXTURES / "functions" / f"set-{name}.csv" for name in names}


def membership(names, **options):
    """Return the membership tables for the planted modules, which R was given too."""
    result = cegn_dash.run(files(names), power=5.5, **options)
    labels = from_r("labels")["module"].to_numpy()
    found = EigengeneFinder(x.to_numpy() for x in result.prepared.sets.values())(labels)
    fit = replace(result.fit, labels=labels, components=dict(zip(names, found, strict=True)))
    return replace(result, fit=fit).membership


@pytest.fixture(scope="module", params=sorted(FIXTURES.glob("study-*")), ids=lambda path: path.name)
def folders(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    options = (request.param / "options.txt").read_text().split()
    with chdir(request.param):
        outcome = CliRunner().invoke(main, ["run", *options, "--out", out], catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return out, request.param


def test_no_gene_differs_before_or_after_merging(folders):
    ours, theirs = (pd.read_csv(folder / "modules.csv") for folder in folders)
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs)


def test_the_eigengenes_are_rs(folders):
    ours, theirs = (pd.read_csv(folder / "eigengenes.csv") for folder in folders)
    pd.testing.assert_frame_equal(ours[theirs.columns], theirs, atol=1e-6)


def test_the_density_of_each_pair_of_sets_is_rs(folders):
    summaries = (json.loads((folder / "summary.json").read_text()) for folder in folders)
    ours, theirs = ({tuple(p["sets"]): p["density"] for p in s["preservation"]} for s in summaries)
    assert ours == pytest.approx(theirs, abs=1e-6)


def test_colours_are_those_of_labels2colors_past_the_end_of_the_list():
    expected = from_r("labels2colors")
    assert color_names(expected["label"].to_numpy()).tolist() == expected["color"].tolist()


@pytest.mark.parametrize("kind", TYPES)
def test_the_scan_is_that_of_pick_soft_threshold(kind):
    expected = from_r("pickSoftThreshold").query("type == @kind")
    found = cegn_dash.scan_powers(files("a"), network_type=kind).table[:20]
    assert_allclose(found["power"], expected["Power"])
    assert_allclose(found["slope"], expected["slope"], atol=1e-3)
    signed = -np.sign(expected["slope"]) * expected["SFT.R.sq"]
    assert_allclose(found["signed_r2"], signed, atol=1e-4)
    summaries = expected[["mean.k.", "median.k.", "max.k."]]
    assert_allclose(found[["mean_k", "median_k", "max_k"]], summaries, rtol=1e-4)


def test_kme_is_that_of_signed_kme():
    assert_allclose(membership("a").kme[COLORS], from_r("signedKME")[COLORS], atol=1e-7)


@pytest.mark.parametrize("quantile", [0, 0.25])
def test_the_consensus_kme_and_its_z_are_those_of_consensus_kme(quantile):
    expected = from_r("consensusKME").query("quantile == @quantile").set_index("gene")
    kme = membership("abc", consensus_quantile=quantile).kme
    found = kme[kme["set"] == "consensus"].set_index("gene")
    columns = expected.columns.drop("quantile")
    assert_allclose(found.loc[expected.index, columns], expected[columns], rtol=1e-6)


@pytest.mark.parametrize("kind", TYPES)
def test_connectivity_is_that_of_intramodular_connectivity(kind):
    expected = from_r("intramodularConnectivity").query("type == @kind").set_index("gene")
    hubs = membership("a", network_type=kind).hubs
    assert len(hubs) == (from_r("labels")["module"] > 0).sum()
    assert_allclose(hubs["kim"], expected["kWithin"][hubs["gene"]], rtol=1e-4, atol=1e-9)
    values = from_r("set-a").set_index("gene").to_numpy()
    assert_allclose(connectivity(values, kind, 5.5), expected["kTotal"], rtol=1e-4)


def test_the_hybrid_cut_is_that_of_cutree_dynamic_for_every_option():
    a = adjacency(from_r("set-a").set_index("gene").to_numpy(), "unsigned", 3)
    tom = np.concatenate(list(topological_overlap(a).pieces))
    tree = average_linkage(tom)
    for *options, labels in from_r("cutreeDynamic").itertuples(index=False):
        assert " ".join(map(str, hybrid_cut(tree, tom, *options))) == labels, options
