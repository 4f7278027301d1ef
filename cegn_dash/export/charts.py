"""Every figure of a result, for the report and for files."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from cegn_dash.export.tables import closest_module
from cegn_dash.figures import against_chance, eigengene_networks, samples, stability
from cegn_dash.figures.calibration import calibration_quantiles
from cegn_dash.figures.chart import Chart
from cegn_dash.figures.circle_graphs import eigengene_graph, hub_graph
from cegn_dash.figures.enrichment import category_shares, dot_plot
from cegn_dash.figures.gene_tree import gene_tree, merge_tree
from cegn_dash.figures.groups import group_heatmap, shift_heatmap
from cegn_dash.figures.module_heatmap import module_heatmap
from cegn_dash.figures.power_scan import power_scan
from cegn_dash.figures.scatter import scatter_by_set
from cegn_dash.figures.shared_genes import overlap_heatmap
from cegn_dash.figures.tom import tom_heatmap
from cegn_dash.figures.traits import trait_heatmap
from cegn_dash.model.arrays import Array
from cegn_dash.model.study import CONSENSUS, resolve
from cegn_dash.modules.labels import members
from cegn_dash.prep.quality import sample_quality
from cegn_dash.prep.traits import classify
from cegn_dash.results.result import Result

MOST_SETS = 8
MOST_BANDS = 6
MOST_MODULES = 30
"""So many of the largest modules get figures of their own."""
LEGENDS = {
    "Modules": "Dashed lines mark the cut and merge heights. Grey genes are in no module.",
    "Eigengene networks": (
        "Modules that join below the dashed line form a meta-module. In the grid, the diagonal "
        "holds each set's network; below it is each pair's preservation, and above it each "
        "module's, with ◇ for what shuffled modules would reach. In the graphs, red is a positive "
        "correlation and blue a negative one."
    ),
    "Traits and function": (
        "* marks an FDR under 0.05. A consensus shows the weakest correlation where all sets agree "
        "in sign, and is blank elsewhere. A term's dot grows with its genes in the module."
    ),
}
"""What a section's marks mean, where the figures do not say."""


def result_bands(result: Result) -> dict[str, Array]:
    """Return the bands under the gene tree besides the modules."""
    bands = {
        f"{name} alone" if name in result.sets else str(name): own.to_numpy()
        for name, own in result.partitions.items()
    }
    if "gene_stability" in result.evidence:
        bands["Stays in its module"] = result.evidence["gene_stability"]["stays"].to_numpy(float)
    return bands


def sections(result: Result) -> dict[str, list[Chart]]:
    """Return the figures by heading. Their names are unique, and safe as file names."""
    makers = {
        "Samples": _samples,
        "Network": _network,
        "Modules": _modules,
        "Eigengene networks": _networks,
        "Traits and function": _meaning,
        "Stability": _evidence,
        "Each module": _each_module,
    }
    found = {heading: list(make(result)) for heading, make in makers.items()}
    return {heading: charts for heading, charts in found.items() if charts}


def all_charts(result: Result) -> list[Chart]:
    """Return the figures in the order of the report."""
    return [chart for charts in sections(result).values() for chart in charts]


def left_out(result: Result) -> list[str]:
    """Say which figures `sections` spares the reader."""
    texts = []
    if len(result.sets) > MOST_SETS:
        texts.append(f"Of {len(result.sets)} sets, the first {MOST_SETS} have figures.")
    if len(result.colors) > MOST_MODULES:
        texts.append(f"Of {len(result.colors)} modules, the {MOST_MODULES} largest have figures.")
    return texts


def _of(chart: Chart, number: int, name: str, *, titled: bool = False) -> Chart:
    """Users' names can be anything, so a file name takes a number and their plain letters."""
    letters = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:30]
    return replace(
        chart,
        name=f"{chart.name}-{number}-{letters}".rstrip("-"),
        title=chart.title if titled else f"{chart.title}: {name}",
    )


def _samples(result: Result) -> Iterator[Chart]:
    qualities = list(sample_quality(result.prepared).items())
    for at, (name, quality) in enumerate(qualities[:MOST_SETS], 1):
        traits = [column.name for column in classify(quality.sheet, {}) if column.type != "ignore"]
        driver = quality.driver[0] if quality.driver else None
        yield _of(samples.sample_tree(quality, traits[:MOST_BANDS]), at, name)
        yield _of(samples.components(quality, driver), at, name)
        yield _of(samples.connectivity(quality), at, name)


def _network(result: Result) -> Iterator[Chart]:
    if result.scan is not None:
        yield power_scan(result.scan, list(result.powers.values()))
    if len(result.sets) > 1:
        yield calibration_quantiles(result)


def _modules(result: Result) -> Iterator[Chart]:
    yield gene_tree(result, result_bands(result))
    if len(result.unmerged_eigengenes[0]) > 1:
        yield merge_tree(result)
    yield tom_heatmap(result)
    for at, name in enumerate(result.partitions.columns, 1):
        yield _of(
            overlap_heatmap("module-overlap", result.overlap_with(name), name, "this analysis"),
            at,
            name,
            titled=True,
        )


def _networks(result: Result) -> Iterator[Chart]:
    if len(result.colors) > 1:
        sets = result.sets[:MOST_SETS]
        yield eigengene_networks.meta_trees(result.networks, sets)
        yield eigengene_networks.network_grid(result.networks, sets)
        if len(sets) > 2:
            yield eigengene_networks.overall_preservation(result.networks)
        yield eigengene_graph(result.networks, sets)


def _meaning(result: Result) -> Iterator[Chart]:
    if not result.colors:
        return
    asked = result.parameters.statistics
    shown = [name for name in (*result.sets[:MOST_SETS], CONSENSUS) if name in result.associations]
    for at, name in enumerate(shown, 1):
        yield _of(trait_heatmap(result, [name]), at, name)
    if (shifts := result.comparisons.shifts) is not None:
        yield shift_heatmap(result, shifts)
    for at, column in enumerate(asked.group_by, 1):
        yield _of(group_heatmap(result, column), at, column, titled=True)
    for at, trait in enumerate(asked.gene_trait, 1):
        yield _of(_gene_significance(result, trait), at, trait, titled=True)
    if result.collections and (result.enrichment.modules["fdr"] < 0.05).any():
        yield dot_plot(
            "enrichment", "The top terms of each module", result.enrichment.modules, each=3
        )


def _gene_significance(result: Result, trait: str) -> Chart:
    table = result.comparisons.significance(trait)
    color = closest_module(result, table)
    genes, sets = result.genes_of(color), {}
    for name, rows in table.groupby("set", sort=False):
        kme = result.membership.own(str(name) if name in result.sets else None, color)
        points = {f"kME for {color}": kme, f"r with {trait}": rows["r"].to_numpy(float)}
        sets[str(name)] = pd.DataFrame(points, result.prepared.genes).iloc[genes]
    title = f"Gene significance for {trait} against kME in {color}, the closest module"
    return scatter_by_set("gene-significance", title, sets, test=False)


def _evidence(result: Result) -> Iterator[Chart]:
    tables = {name: table for name, table in result.evidence.items() if len(table)}
    if "stability" in tables:
        yield stability.stability_boxes(result)
        yield stability.stability_against(result)
    if "stability_by_set" in tables:
        yield stability.stability_by_set(result)
    yield from (
        stability.stability_by(result, what)
        for what in ("size", "finder")
        if f"stability_by_{what}" in tables
    )
    if "permutation_test" in tables:
        yield against_chance.permutation_test(result)
        yield against_chance.chance_sizes(result)
    if "module_preservation" in tables:
        yield against_chance.z_summary(tables["module_preservation"])


def _each_module(result: Result) -> Iterator[Chart]:
    having = result.parameters.method.exclusive_to or result.sets
    shown_set = resolve(having[0], result.sets, "exclusive_to", "a set")
    columns = result.parameters.statistics.gene_category
    categories = [result.enrichment.categories(column) for column in columns]
    for label, genes in list(members(result.labels).items())[:MOST_MODULES]:
        color = result.colors[label - 1]
        combined, hubs = result.membership.hubs_of(label, genes, kim=False).popitem()
        strength = result.membership.strength(hubs["kme"]).sort_values(ascending=False)
        heatmap = module_heatmap(result, color, shown_set, strength.index.tolist())
        yield _of(heatmap, label, color, titled=True)
        yield _of(hub_graph(result, color, strength, combined), label, color)
        for at, cells in enumerate(categories, 1):
            shares = category_shares(color, result.membership.own(None, color), cells)
            yield _of(_of(shares, at, str(cells.name), titled=True), label, color, titled=True)
