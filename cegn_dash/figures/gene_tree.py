"""The gene tree with its modules, and the tree on which modules merge."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from cegn_dash.catalogue.choices import (
    one_of,
)
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.dendrogram import dendrogram
from cegn_dash.model.arrays import Array
from cegn_dash.model.errors import InputError
from cegn_dash.model.options import Names
from cegn_dash.modules.colors import color_names
from cegn_dash.modules.cut_height import cut_height
from cegn_dash.modules.labels import members
from cegn_dash.modules.merging import eigengene_tree
from cegn_dash.results.result import Result

Zoom = Annotated[
    tuple[NonNegativeInt, NonNegativeInt] | None,
    Field(description="The first and the last leaf to show, counted from 0."),
]
TraitBands = Annotated[
    Names, Field(description="Traits whose correlation with each gene gets a band.")
]
OtherTree = Annotated[
    str | None, Field(description="Other modules whose tree to draw instead, such as a set's own.")
]


@figure(Section.MODULES, 10, example='result, traits=["weight"], zoom=(0, 80)', modules=["Modules"])
def gene_tree(
    result: Result, *, traits: TraitBands = (), tree: OtherTree = None, zoom: Zoom = None
) -> Chart:
    """Draw the gene tree over the modules before and after merging, and any other modules."""
    fit, options = result.fit, result.parameters
    title, similarity = _clustered_on(result)
    drawn = fit.tree
    if tree is not None:
        tree = one_of(tree, list(fit.other_trees), "tree", "one of the other trees")
        title, drawn = f"Gene tree of {tree}", fit.other_trees[tree]
        options = options.changed(**options.alongside.set_settings.get(tree, {}))
    cut = None if options.method.finder == "kmeans" else cut_height(drawn, options.cut)
    chart = dendrogram(
        "gene-tree",
        title,
        drawn,
        lambda at: result.prepared.titles(result.prepared.genes[at]),
        _bands(result, traits),
        height_title=f"1 − {similarity}",
        cut=cut,
        linked="Modules",
        band_modules={"Modules": result.names},
        view=leaves_in_view(result, zoom),
    )
    meta = chart.layout["meta"] | {"zooms": len(result.labels)}
    return replace(chart, layout=chart.layout | {"meta": meta}).with_legend(
        "The dashed line marks the cut." * (cut is not None),
        "Grey genes are in no module. Each band is coloured by the sizes of its own modules.",
        "A branch stays grey if another set has its module too, even more weakly."
        * bool(options.method.exclusive_to),
    )


def leaves_in_view(result: Result, zoom: tuple[int, int] | None) -> tuple[int, int] | None:
    """Return a zoom that ends within the tree."""
    if zoom is None:
        return None
    first, last = zoom[0], min(zoom[1], len(result.labels) - 1)
    if first >= last:
        raise InputError(f"`zoom` needs a first and a later leaf among {len(result.labels):,}.")
    return first, last


def _bands(result: Result, traits: Sequence[str]) -> dict[str, Array]:
    bands = {
        "Before merging": color_names(result.fit.unmerged),
        "Modules": color_names(result.labels),
    }
    for name, own in result.fit.partitions.items():
        bands[f"{name} alone" if name in result.sets else str(name)] = own.to_numpy()
    if "gene_stability" in result.evidence:
        bands["Stays in its module"] = result.evidence["gene_stability"]["stays"].to_numpy(float)
    for trait in dict.fromkeys(map(result.design.trait_named, traits)):
        for name, rows in result.comparisons.significance(trait).groupby("set", sort=False):
            bands[f"{trait} in {name!s}"] = rows["r"].to_numpy(float)
    return bands


def _clustered_on(result: Result) -> tuple[str, str]:
    method = result.parameters.method
    if method.exclusive_to:
        return "Exclusive gene tree", "exclusive overlap"
    if method.consensus != "overlap":
        return "Generalised consensus tree", "compressed adjacency"
    title = "Consensus gene tree" if len(result.sets) > 1 else "Gene tree"
    return title, "PLS score" if method.finder == "pls" else "topological overlap"


@figure(Section.MODULES, 20, modules=["Modules"])
def merge_tree(result: Result) -> Chart:
    """Draw the tree of the eigengenes before merging."""
    modules = members(result.fit.unmerged)
    if len(modules) < 2:
        raise NothingToShow("Nothing to merge", "This cut gives fewer than two modules.")
    before = color_names(np.array(list(modules)))
    after = color_names(result.labels[[genes[0] for genes in modules.values()]])
    quantile = result.parameters.consensus.consensus_quantile
    return dendrogram(
        "merge-tree",
        "Tree of the modules before merging",
        eigengene_tree(result.fit.unmerged_eigengenes, quantile),
        lambda at: before[at].tolist(),
        {"Before merging": before, "Modules": after},
        height_title="1 − correlation",
        cut=result.parameters.merging.merge_cut_height,
        linked="Modules",
        band_modules={"Modules": result.names},
        tree_height=250,
        named=400,
    ).with_legend(
        "Modules that join below the dashed line merge.",
        "Merging repeats with the new eigengenes, so a few more may follow.",
    )
