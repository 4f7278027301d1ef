# Written by scripts/write_stubs.py. Do not edit.
from collections.abc import Sequence
from typing import Literal

from plotly.graph_objects import Figure

from cegn_dash.api import Prepared, Result, Scan, Study

__all__ = [
    "calibration",
    "chance_sizes",
    "compare_modules",
    "compare_on_tree",
    "distributions",
    "eigengene_graph",
    "eigengene_groups",
    "eigengene_networks",
    "enrichment",
    "gene_categories",
    "gene_significance",
    "gene_tree",
    "hazard_ratios",
    "hub_graph",
    "merge_tree",
    "meta_modules",
    "module_change",
    "module_enrichment",
    "module_groups",
    "module_heatmap",
    "module_pair",
    "module_preservation",
    "module_shift",
    "module_trait",
    "motifs",
    "overall_preservation",
    "permutation_test",
    "power_scan",
    "principal_components",
    "sample_connectivity",
    "sample_tree",
    "shared_genes",
    "stability",
    "stability_against",
    "stability_by_finder",
    "stability_by_set",
    "stability_by_size",
    "stability_curve",
    "survival_curves",
    "tom_heatmap",
    "trait_differences",
    "trait_effects",
    "trait_heatmap",
]

def calibration(result: Result) -> Figure:
    """Draw each set's TOM quantiles against the reference set's, before and after calibration.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.calibration(result)
    """

def chance_sizes(result: Result) -> Figure:
    """Draw how many modules reach each size, observed and by chance, under the user's own cut.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.chance_sizes(result)
    """

def compare_modules(
    first: Result, second: Result, *, names: tuple[str, str] = ("the first", "the second")
) -> Figure:
    """Draw the genes that the modules of two analyses share.

    Args:
        first: An analysis.
        second: Another analysis of the same genes.
        names: What to call the two analyses.

    Example:
        >>> figure = cegn.pl.compare_modules(result, coarser)
    """

def compare_on_tree(
    first: Result, second: Result, *, names: tuple[str, str] = ("the first", "the second")
) -> Figure:
    """Draw the modules of two analyses under the gene tree of the first.

    Args:
        first: An analysis.
        second: Another analysis of the same genes.
        names: What to call the two analyses.

    Example:
        >>> figure = cegn.pl.compare_on_tree(result, coarser, names=("fine", "coarse"))
    """

def distributions(study: Study, data: Prepared | Result, *, set_name: str | None = None) -> Figure:
    """Draw the distribution of each sample's values, as read and as analysed.

    Args:
        study: The study that it was read as.
        data: An analysis, or what `prepare` returns.
        set_name: The set to show.

    Example:
        >>> figure = cegn.pl.distributions(study, result)
    """

def eigengene_graph(
    result: Result, *, sets: str | Sequence[str] = (), traits: str | Sequence[str] = ()
) -> Figure:
    """Draw the modules of each set on a circle, linked where their eigengenes correlate.

    Args:
        result: An analysis.
        sets: The sets to show; by default, the first 8.
        traits: Traits that join the modules as further nodes.

    Example:
        >>> figure = cegn.pl.eigengene_graph(result)
    """

def eigengene_groups(result: Result, *, column: str | None = None) -> Figure:
    """Draw each eigengene in each group of samples, against the other samples of its set.

    Args:
        result: An analysis.
        column: A column of the sample sheet; by default, the first with a few groups.

    Example:
        >>> figure = cegn.pl.eigengene_groups(result, column="sex")
    """

def eigengene_networks(
    result: Result, *, sets: str | Sequence[str] = (), traits: str | Sequence[str] = ()
) -> Figure:
    """Draw each set's eigengene network, and its preservation in the other sets.

    Args:
        result: An analysis.
        sets: The sets to show; by default, the first 8.
        traits: Traits that join the modules as further nodes.

    Example:
        >>> figure = cegn.pl.eigengene_networks(result, sets=["Control"], traits=["weight"])
    """

def enrichment(
    result: Result, *, lists: Literal["modules", "meta", "top_kme"] = "modules"
) -> Figure:
    """Draw the top terms of each module against all modules.

    Args:
        result: An analysis.
        lists: Modules, meta-modules or top genes by kME.

    Example:
        >>> figure = cegn.pl.enrichment(result, lists="meta")
    """

def gene_categories(
    result: Result, *, module: str | None = None, column: str | None = None
) -> Figure:
    """Draw each category's share among a module's top genes by kME (Mason, Figure 3).

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.
        column: A column of the gene annotation.

    Example:
        >>> figure = cegn.pl.gene_categories(result, module="blue", column="planted_module")
    """

def gene_significance(
    result: Result,
    *,
    module: str | None = None,
    trait: str | None = None,
    measure: Literal["r", "t"] = "r",
) -> Figure:
    """Draw the significance of a module's genes for a trait against their kME.

    Args:
        result: An analysis.
        module: A module's colour; by default, the trait's closest, or the largest.
        trait: A trait; by default, the module's closest.
        measure: The correlation or, for two groups, t.

    Example:
        >>> figure = cegn.pl.gene_significance(result, trait="responder", measure="t")
    """

def gene_tree(
    result: Result,
    *,
    traits: str | Sequence[str] = (),
    tree: str | None = None,
    zoom: tuple[int, int] | None = None,
) -> Figure:
    """Draw the gene tree over the modules before and after merging, and any other modules.

    Args:
        result: An analysis.
        traits: Traits whose correlation with each gene gets a band.
        tree: Other modules whose tree to draw instead, such as a set's own.
        zoom: The first and the last leaf to show, counted from 0.

    Example:
        >>> figure = cegn.pl.gene_tree(result, traits=["weight"], zoom=(0, 80))
    """

def hazard_ratios(result: Result, *, outcome: str | None = None) -> Figure:
    """Draw a forest plot of each module's hazard ratio, in each set.

    Args:
        result: An analysis.
        outcome: A survival outcome; by default, the first.

    Example:
        >>> figure = cegn.pl.hazard_ratios(trial, outcome="OS")
    """

def hub_graph(result: Result, *, module: str | None = None) -> Figure:
    """Draw a module's top hubs on a circle, linked by their strongest topological overlaps.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.

    Example:
        >>> figure = cegn.pl.hub_graph(result, module="blue")
    """

def merge_tree(result: Result) -> Figure:
    """Draw the tree of the eigengenes before merging.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.merge_tree(result)
    """

def meta_modules(
    result: Result, *, sets: str | Sequence[str] = (), traits: str | Sequence[str] = ()
) -> Figure:
    """Draw the eigengenes' tree in each set and the consensus, with meta-modules bracketed.

    Args:
        result: An analysis.
        sets: The sets to show; by default, the first 8.
        traits: Traits that join the modules as further nodes.

    Example:
        >>> figure = cegn.pl.meta_modules(result)
    """

def module_change(result: Result, *, module: str | None = None, trait: str | None = None) -> Figure:
    """Draw a module's pooled scores across the sets, with a line for each subject.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.
        trait: A trait of groups, to give each its own panel.

    Example:
        >>> figure = cegn.pl.module_change(trial, module="turquoise", trait="responder")
    """

def module_enrichment(result: Result, *, module: str | None = None) -> Figure:
    """Draw the top terms of one module.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.

    Example:
        >>> figure = cegn.pl.module_enrichment(result, module="blue")
    """

def module_groups(
    result: Result, *, module: str | None = None, column: str | None = None
) -> Figure:
    """Draw one module's eigengene in each group of samples, as boxes with a panel for each set.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.
        column: A column of the sample sheet; by default, the first with a few groups.

    Example:
        >>> figure = cegn.pl.module_groups(result, module="blue", column="sex")
    """

def module_heatmap(
    result: Result, *, module: str | None = None, set_name: str | None = None
) -> Figure:
    """Draw a module's standardised expression in one set, over its eigengene.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.
        set_name: The set to show.

    Example:
        >>> figure = cegn.pl.module_heatmap(result, module="blue", set_name="Treated")
    """

def module_pair(
    result: Result, *, pair: tuple[str, str] | None = None, traits: str | Sequence[str] = ()
) -> Figure:
    """Draw two modules' eigengenes against each other in each set.

    Args:
        result: An analysis.
        pair: Two modules or traits; by default, the two largest modules.
        traits: Traits that join the modules as further nodes.

    Example:
        >>> figure = cegn.pl.module_pair(result, pair=("turquoise", "blue"))
    """

def module_preservation(result: Result, *, reference: str | None = None) -> Figure:
    """Draw the Zsummary of each set's own modules in each other set, against their size.

    Args:
        result: An analysis.
        reference: The set whose own modules to show; by default, all.

    Example:
        >>> figure = cegn.pl.module_preservation(result, reference="Control")
    """

def module_shift(result: Result) -> Figure:
    """Draw how far each module is shifted between sets that were split from one matrix.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.module_shift(trial)
    """

def module_trait(result: Result, *, module: str | None = None, trait: str | None = None) -> Figure:
    """Draw a module's eigengene against a trait in each set: as points, or as boxes by group.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.
        trait: A trait; by default, the module's closest.

    Example:
        >>> figure = cegn.pl.module_trait(result, module="turquoise", trait="weight")
    """

def motifs(result: Result) -> Figure:
    """Draw the top motifs of each module against all modules.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.motifs(result)
    """

def overall_preservation(result: Result, *, traits: str | Sequence[str] = ()) -> Figure:
    """Draw the preservation across three or more sets at once (2007, equation 15).

    Args:
        result: An analysis.
        traits: Traits that join the modules as further nodes.

    Example:
        >>> figure = cegn.pl.overall_preservation(result)
    """

def permutation_test(result: Result) -> Figure:
    """Draw genes in modules against the height of a constant cut (2007, Figure 4).

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.permutation_test(result)
    """

def power_scan(scan: Scan | Result, *, powers: Sequence[float] = ()) -> Figure:
    """Draw the scale-free fit and the mean connectivity against β.

    Args:
        scan: What `scan_powers` returns, or an analysis that chose β itself.
        powers: The powers to mark; by default, the chosen ones.

    Example:
        >>> figure = cegn.pl.power_scan(result)
    """

def principal_components(
    data: Prepared | Result, *, set_name: str | None = None, color_by: str | None = None
) -> Figure:
    """Draw a set's samples on their first two principal components.

    Args:
        data: An analysis, or what `prepare` returns.
        set_name: The set to show.
        color_by: A column of the sample sheet; by default, the one that PC1 follows.

    Example:
        >>> figure = cegn.pl.principal_components(result, color_by="sex")
    """

def sample_connectivity(data: Prepared | Result, *, set_name: str | None = None) -> Figure:
    """Draw the standardised connectivity of a set's samples, worst first.

    Args:
        data: An analysis, or what `prepare` returns.
        set_name: The set to show.

    Example:
        >>> figure = cegn.pl.sample_connectivity(result)
    """

def sample_tree(
    data: Prepared | Result, *, set_name: str | None = None, bands: str | Sequence[str] = ()
) -> Figure:
    """Draw the tree of a set's samples, over columns of the sample sheet.

    Args:
        data: An analysis, or what `prepare` returns.
        set_name: The set to show.
        bands: Columns of the sample sheet; by default, the first traits.

    Example:
        >>> figure = cegn.pl.sample_tree(result, set_name="Treated", bands=["sex", "weight"])
    """

def shared_genes(result: Result, *, other: str | None = None) -> Figure:
    """Draw the genes that the modules share with other modules, such as one set's own.

    Args:
        result: An analysis.
        other: Which other modules: a set's name, or an assignment's.

    Example:
        >>> figure = cegn.pl.shared_genes(result, other="Treated")
    """

def stability(result: Result, *, measure: Literal["jaccard", "similarity"] = "jaccard") -> Figure:
    """Draw each module's best matches, its H-index, and that of random sets of its size.

    Args:
        result: An analysis.
        measure: Jaccard's similarity, or the paper's.

    Example:
        >>> figure = cegn.pl.stability(result, measure="similarity")
    """

def stability_against(
    result: Result, *, measure: Literal["jaccard", "similarity"] = "jaccard"
) -> Figure:
    """Draw the H-index against each module's size, topology and annotatability.

    Args:
        result: An analysis.
        measure: Jaccard's similarity, or the paper's.

    Example:
        >>> figure = cegn.pl.stability_against(result)
    """

def stability_by_finder(
    result: Result, *, measure: Literal["jaccard", "similarity"] = "jaccard"
) -> Figure:
    """Draw the H-indices of the modules that WGCNA, the PLS network and k-means give.

    Args:
        result: An analysis.
        measure: Jaccard's similarity, or the paper's.

    Example:
        >>> figure = cegn.pl.stability_by_finder(one_set)
    """

def stability_by_set(
    result: Result, *, measure: Literal["jaccard", "similarity"] = "jaccard"
) -> Figure:
    """Draw the same modules' H-index in each set alone, beside that in all together.

    Args:
        result: An analysis.
        measure: Jaccard's similarity, or the paper's.

    Example:
        >>> figure = cegn.pl.stability_by_set(result)
    """

def stability_by_size(
    result: Result, *, measure: Literal["jaccard", "similarity"] = "jaccard"
) -> Figure:
    """Draw the H-indices of the modules that subsets of the samples give.

    Args:
        result: An analysis.
        measure: Jaccard's similarity, or the paper's.

    Example:
        >>> figure = cegn.pl.stability_by_size(result)
    """

def stability_curve(
    result: Result,
    *,
    module: str | None = None,
    measure: Literal["jaccard", "similarity"] = "jaccard",
) -> Figure:
    """Draw the share of bootstraps that reach each score, and the largest square under that.

    Args:
        result: An analysis.
        module: A module's colour; by default, the largest.
        measure: Jaccard's similarity, or the paper's.

    Example:
        >>> figure = cegn.pl.stability_curve(result, module="blue")
    """

def survival_curves(
    result: Result, *, module: str | None = None, outcome: str | None = None
) -> Figure:
    """Draw the Kaplan–Meier curves of the subjects above and below a module's median.

    Args:
        result: An analysis.
        module: A module's colour; by default, the one with the smallest p.
        outcome: A survival outcome; by default, the first.

    Example:
        >>> figure = cegn.pl.survival_curves(trial, module="turquoise", outcome="OS")
    """

def tom_heatmap(
    result: Result, *, set_name: str | None = None, zoom: tuple[int, int] | None = None
) -> Figure:
    """Draw the consensus TOM, or one set's calibrated TOM, in the order of the gene tree.

    Args:
        result: An analysis.
        set_name: The set to show.
        zoom: The first and the last leaf to show, counted from 0.

    Example:
        >>> figure = cegn.pl.tom_heatmap(result, set_name="Control", zoom=(0, 200))
    """

def trait_differences(result: Result) -> Figure:
    """Draw how each module's link to each trait differs between the sets.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.pl.trait_differences(result)
    """

def trait_effects(result: Result, *, trait: str | None = None) -> Figure:
    """Draw a forest plot of one trait's effect on each module, in each set and combined.

    Args:
        result: An analysis.
        trait: A trait; by default, the module's closest.

    Example:
        >>> figure = cegn.pl.trait_effects(result, trait="weight")
    """

def trait_heatmap(
    result: Result, *, sets: str | Sequence[str] = (), traits: str | Sequence[str] = ()
) -> Figure:
    """Draw the correlation of each module with each trait, a panel a set.

    Args:
        result: An analysis.
        sets: Sets, "consensus" or "combined"; by default, all.
        traits: The traits to show; by default, all that can be tested.

    Example:
        >>> figure = cegn.pl.trait_heatmap(result, sets=["consensus"], traits=["weight", "glucose"])
    """
