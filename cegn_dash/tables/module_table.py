"""The module table: all that is known of each module, in one row."""

from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.cache import per_object
from cegn_dash.catalogue import tables as catalogue
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.model.study import CONSENSUS
from cegn_dash.model.thresholds import FDR
from cegn_dash.results.result import Result
from cegn_dash.tables.enrichment import best_terms

_TRUST = (
    "verdict h_index_jaccard random_h_index_jaccard h_index random_h_index size_p z_summary "
    "preservation_fdr"
).split()


@catalogue.table(20, notes=True)
@per_object
def module_table(result: Result) -> pd.DataFrame:
    """Return size, variance explained, preservation, top trait and top hubs, a row a module.

    Preservation is C for the pair of sets in which it is lowest. The top trait is that of all
    sets combined, and is named only under the FDR's threshold.
    """
    table = pd.DataFrame({"color": result.colors, "size": np.bincount(result.labels)[1:]})
    if not result.colors:
        return table
    for name, found in result.fit.components.items():
        table[f"variance_explained: {name}"] = found.variance_explained
    pairs = result.networks.preservation
    if len(pairs):
        worst = pairs.loc[pairs.groupby("color")["connectivity"].idxmin()].set_index("color")
        table["preservation"] = table["color"].map(worst["connectivity"])
        table["preservation_by_chance"] = table["color"].map(worst["baseline"])
    table["meta_module"] = [f"M{k}" if k else "" for k in result.networks.meta_modules[CONSENSUS]]
    if result.comparisons.associations:
        links = result.comparisons.associations[result.comparisons.overall]
        best = np.arange(len(table)), np.nan_to_num(links.p, nan=2).argmin(axis=1)
        sure = links.fdr[best] < FDR
        table["top_trait"] = np.where(sure, result.design.trait_values.columns[best[1]], "")
        table["top_trait_r"] = np.where(sure, links.r[best], np.nan)
        table["top_trait_fdr"] = np.where(sure, links.fdr[best], np.nan)
    if result.gene_sets:
        terms = best_terms(result.enrichment.modules, 1).set_index("color")
        table["top_term"] = table["color"].map(terms["term"]).fillna("")
        table["top_term_fdr"] = table["color"].map(terms["fdr"]).astype(float)
        names = result.enrichment.suggested_names
        table["suggested_name"] = [names.get(color, "") for color in result.colors]
    for name, values in _evidence(result.evidence).items():
        table[name] = table["color"].map(values)
    table["top_hubs"] = [", ".join(hubs) for hubs in hub_names(result)]
    if result.comparisons.scores.drivers:
        table["driven_by"] = table["color"].map(result.comparisons.scores.driven_by)
    return table


def hub_names(result: Result) -> list[list[str]]:
    """Return each module's top hubs, by their symbols where they have any."""
    symbols = result.prepared.symbols
    return [[symbols[gene] or gene for gene in genes] for genes in result.membership.top_hubs]


def suggestions(result: Result) -> dict[str, str]:
    """Return the suggested names, marked as such, of the modules that the user has not named."""
    suggested = result.enrichment.suggested_names
    return {color: f"{name}?" for color, name in suggested.items() if color not in result.names}


@catalogue.table(report=(10, "Modules"), whole=True)
def module_sizes(result: Result) -> pd.DataFrame:
    """Return the module table's columns on size, variance and preservation."""
    table = module_table(result)
    elsewhere = [*_TRUST, *module_meaning(result).columns[1:]]
    return table[[name for name in table.columns if name not in elsewhere]]


@catalogue.table(report=(30, "What the modules follow and hold"), whole=True)
def module_meaning(result: Result) -> pd.DataFrame:
    """Return the module table's columns on traits, terms and hubs."""
    table = module_table(result)
    return table[[*table.filter(regex="^(color|suggested_name)$"), *table.filter(regex="^top_")]]


@catalogue.table(report=(40, "How far the modules can be trusted"), whole=True)
def module_trust(result: Result) -> pd.DataFrame:
    """Return the module table's columns from resampling."""
    table = module_table(result)
    if not (columns := [name for name in _TRUST if name in table]):
        raise NothingToShow("The modules have not been resampled", "Run with `bootstraps`.")
    return table[["color", *columns]]


def _evidence(tables: dict[str, pd.DataFrame]) -> "dict[str, pd.Series[Any]]":
    """Return the evidence by module: of several pairs of sets, the weakest preservation."""
    columns: dict[str, pd.Series[Any]] = {}
    if "stability" in tables:
        stability = tables["stability"].set_index("color")
        columns |= {name: stability[name] for name in _TRUST if name in stability}
    if "size_test" in tables:
        columns["size_p"] = tables["size_test"].set_index("color")["p"]
    if "module_preservation" in tables:
        columns["z_summary"] = tables["module_preservation"].groupby("like")["z_summary"].min()
    if "network_test" in tables:
        columns["preservation_fdr"] = tables["network_test"].groupby("color")["fdr"].min()
    return columns
