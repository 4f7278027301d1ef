"""The genes that two assignments of genes to modules share."""

from dataclasses import replace
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import one_of
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, each, figure
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.dendrogram import dendrogram
from cegn_dash.charts.heatmap import cells, table_heatmap, written
from cegn_dash.charts.module_labels import UNNAMED, ModuleNames
from cegn_dash.charts.theme import REDS, color_axis
from cegn_dash.model.ids import distinct
from cegn_dash.results.name_columns import with_name_columns
from cegn_dash.results.other_modules import shared_with
from cegn_dash.results.result import Result
from cegn_dash.tables.genes_and_modules import no_other_modules

Other = Annotated[
    str | None, Field(description="Which other modules: a set's name, or an assignment's.")
]


@figure(
    Section.MODULES,
    40,
    lambda result: each("other", result.fit.partitions.columns),
    example='result, other="Treated"',
)
def shared_genes(result: Result, *, other: Other = None) -> Chart:
    """Draw the genes that the modules share with other modules, such as one set's own."""
    partitions = result.fit.partitions
    if not partitions.size:
        raise no_other_modules()
    name = one_of(other, list(partitions.columns), "other", "among the other modules")
    table = shared_with(partitions[name], result.assignment)
    return _heatmap(
        "module-overlap", table, (name, "this analysis"), (UNNAMED, result.names)
    ).with_legend(
        "A module whose genes are mostly grey in this analysis is not shared.",
        "Colours mean different genes on the two axes.",
    )


Titles = Annotated[tuple[str, str], Field(description="What to call the two analyses.")]


@figure(example="result, coarser")
def compare_modules(
    first: Result, second: Result, *, names: Titles = ("the first", "the second")
) -> Chart:
    """Draw the genes that the modules of two analyses share."""
    _check_common_genes(first, second)
    table = shared_with(first.assignment, second.assignment)
    return _heatmap("analyses-overlap", table, names, (first.names, second.names))


@figure(example='result, coarser, names=("fine", "coarse")', modules=())
def compare_on_tree(
    first: Result, second: Result, *, names: Titles = ("the first", "the second")
) -> Chart:
    """Draw the modules of two analyses under the gene tree of the first."""
    _check_common_genes(first, second)
    genes = first.prepared.genes
    colors = first.assignment, second.assignment.reindex(genes, fill_value="absent")
    bands = distinct(names)
    own_names = dict(zip(bands, (first.names, second.names), strict=True))
    chart = dendrogram(
        "both-analyses",
        f"Both on the tree of {names[0]}",
        first.tree,
        lambda at: first.prepared.titles(genes[at]),
        {name: own.to_numpy() for name, own in zip(bands, colors, strict=True)},
        height_title="1 − topological overlap",
        band_modules=own_names,
        tree_height=220,
    )
    return replace(chart, data=lambda: with_name_columns(chart.data(), own_names))


def _check_common_genes(first: Result, second: Result) -> None:
    if first.prepared.genes.intersection(second.prepared.genes).empty:
        raise NothingToShow("The analyses have no gene in common")


def _heatmap(
    name: str, table: pd.DataFrame, titles: tuple[str, str], names: tuple[ModuleNames, ModuleNames]
) -> Chart:
    """Draw a table of `shared_genes`: shared genes as numbers, Fisher's p as colour."""
    rows, columns = table["first"].unique().tolist(), table["second"].unique().tolist()
    count, p = (table[key].to_numpy().reshape(len(rows), -1) for key in ("overlap", "p"))
    strength = np.nan_to_num(-np.log10(np.maximum(p, 1e-300)))
    trace = cells(
        strength,
        np.where(
            np.isnan(p), written("{} genes", count), written("{} genes<br>p = {:.2g}", count, p)
        ),
        text=np.where(count > 0, written("{}", count), "").tolist(),
        texttemplate="%{text}",
        hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
    )
    scale = color_axis("−log₁₀ p", 0, 50, REDS)
    title = f"Genes shared by the modules of {titles[0]} and {titles[1]}"
    return table_heatmap(
        name,
        title,
        {"": trace},
        rows,
        columns,
        scale,
        lambda: with_name_columns(table, {"first": names[0], "second": names[1]}),
        row_names=names[0],
        column_names=names[1],
        titles=(titles[1], titles[0]),
    )
