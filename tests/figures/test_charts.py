import html

import numpy as np
import pytest

from cegn_dash.charts.chart import plain
from cegn_dash.figures.circle_graphs import LEAST_CORRELATION, correlation_circles
from cegn_dash.figures.eigengene_networks import network_grid
from cegn_dash.modules.colors import color_name
from cegn_dash.stats.eigengene_networks import EigengeneNetworks


def networks(modules, sets):
    rng = np.random.default_rng(1)
    eigengenes = {f"set {at}": rng.normal(size=(modules, 12)) for at in range(sets)}
    return EigengeneNetworks([color_name(k + 1) for k in range(modules)], eigengenes, 0.35)


@pytest.mark.parametrize("text", ["<a href='x'>b</a>", "&lt;", "%{x}", "$x$"])
def test_a_users_text_holds_nothing_that_plotly_reads(text):
    assert html.unescape(plain(text)) == text
    assert not any(mark in plain(text) for mark in ("<", "%{", "$"))


def test_the_graph_draws_exactly_the_strong_correlations():
    found = networks(10, 1)
    r = np.corrcoef(found.eigengenes["set 0"])[np.triu_indices(10, 1)]
    strong = r[abs(r) >= LEAST_CORRELATION]
    chart = correlation_circles(found, ["set 0"])
    np.testing.assert_allclose(sorted(chart.data()["weight"]), sorted(strong), atol=1e-6)
    points = sum(int(line["x"]["shape"]) for line in chart.traces if line["mode"] == "lines")
    assert points == 3 * len(strong)


def test_no_label_of_the_graph_is_upside_down():
    labels = correlation_circles(networks(80, 1), ["set 0"]).layout["annotations"][1:]
    assert len(labels) == 80
    assert all(abs(label["textangle"]) <= 90 for label in labels)


@pytest.mark.parametrize(("modules", "sets"), [(2, 1), (80, 2), (80, 8)])
def test_the_grid_names_every_module_on_its_axis_or_on_hover(modules, sets):
    found = networks(modules, sets)
    axis = network_grid(found, list(found.eigengenes)).layout["yaxis"]
    labels = axis.get("labelalias", {}).values() or axis["ticktext"]
    assert {label.split()[0] for label in labels} == set(found.colors)
