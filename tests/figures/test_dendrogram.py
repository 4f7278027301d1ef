import base64

import numpy as np
from scipy.cluster import hierarchy

from cegn_dash.charts.dendrogram import band_names, dendrogram, draggable, tree_line


def unpacked(part):
    return np.frombuffer(base64.b64decode(part["bdata"]), part["dtype"])


def test_the_line_passes_every_leaf_in_order_and_every_merge():
    tree = hierarchy.average(np.random.default_rng(1).normal(size=(30, 4)))
    line = tree_line(tree, hang=None)
    x, y = unpacked(line["x"]), unpacked(line["y"])
    assert x[y == 0].tolist() == list(range(30))
    assert set(y[y > 0]) == set(tree[:, 2])


def test_wide_stretches_are_named_despite_strays_and_narrow_ones_once_zoomed():
    names = np.repeat(["blue", "red", "yellow"], [700, 10, 690]).astype(object)
    names[5:700:20] = "grey"
    labels = band_names(names, 0, (0, 1399))
    assert [(label["text"], label["x"], label["font"]["color"]) for label in labels] == [
        ("blue", 349.5, "white"),
        ("yellow", 1054.5, "black"),
    ]
    assert [(label["text"], label["x"]) for label in band_names(names, 0, (700, 709))] == [
        ("red", 704.5)
    ]


def test_the_ends_of_a_draggable_line_are_out_of_view():
    tree = hierarchy.average(np.random.default_rng(1).normal(size=(700, 2)))
    chart = dendrogram("", "", tree, list, {}, height_title="", cut=0.9, view=(500, 600))
    [line] = draggable(chart, "cut_height").layout["shapes"]
    assert line["x0"] < 400
    assert line["x1"] > 700
