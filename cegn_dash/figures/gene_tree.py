"""The gene tree with its modules, and the tree on which modules merge."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cegn_dash.figures.chart import Chart
from cegn_dash.figures.dendrogram import dendrogram
from cegn_dash.model.arrays import Array
from cegn_dash.modules.colors import color_names
from cegn_dash.modules.labels import members
from cegn_dash.modules.merging import eigengene_tree
from cegn_dash.results.result import Result


def gene_tree(
    result: Result,
    more_bands: Mapping[str, Array] | None = None,
    *,
    view: tuple[int, int] | None = None,
    draggable: bool = False,
    name: str = "gene-tree",
) -> Chart:
    """Draw the tree over the modules before and after merging, and any further bands."""
    bands = {"Before merging": color_names(result.unmerged), "Modules": color_names(result.labels)}
    title, similarity = _clustered_on(result)
    chart = dendrogram(
        name,
        title,
        result.tree,
        lambda at: result.prepared.titles(result.prepared.genes[at]),
        bands | dict(more_bands or {}),
        height_title=f"1 − {similarity}",
        cut=None if result.parameters.method.finder == "kmeans" else result.cut_height,
        drags="cut_height" if draggable else None,
        linked="Modules",
        view=view,
    )
    return replace(
        chart, layout=chart.layout | {"meta": chart.layout["meta"] | {"zooms": len(result.labels)}}
    )


def _clustered_on(result: Result) -> tuple[str, str]:
    method = result.parameters.method
    if method.exclusive_to:
        return "Exclusive gene tree", "exclusive overlap"
    if method.consensus != "overlap":
        return "Generalised consensus tree", "compressed adjacency"
    title = "Consensus gene tree" if len(result.sets) > 1 else "Gene tree"
    return title, "PLS score" if method.finder == "pls" else "topological overlap"


def merge_tree(result: Result, *, draggable: bool = False) -> Chart:
    """Draw the tree of the eigengenes before merging. It needs two such modules."""
    modules = members(result.unmerged)
    before = color_names(np.array(list(modules)))
    after = color_names(result.labels[[genes[0] for genes in modules.values()]])
    quantile = result.parameters.consensus.consensus_quantile
    return dendrogram(
        "merge-tree",
        "Tree of the modules before merging",
        eigengene_tree(result.unmerged_eigengenes, quantile),
        lambda at: before[at].tolist(),
        {"Before merging": before, "Modules": after},
        height_title="1 − correlation",
        cut=result.parameters.merging.merge_cut_height,
        drags="merge_cut_height" if draggable else None,
        linked="Modules",
        tree_height=250,
        named=400,
    )
