"""The module table: all that is known of each module, in one row."""

from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.model.study import CONSENSUS
from cegn_dash.results.result import Result


def module_table(result: Result) -> pd.DataFrame:
    """Return size, variance explained, preservation, top trait and top hubs, a row a module.

    Preservation is C for the pair of sets in which it is lowest. The top trait is the
    consensus's, and is named only at an FDR under 0.05.
    """
    table = pd.DataFrame({"color": result.colors, "size": np.bincount(result.labels)[1:]})
    if not result.colors:
        return table
    for name, found in result.components.items():
        table[f"variance_explained: {name}"] = found.variance_explained
    pairs = result.networks.preservation
    if len(pairs):
        worst = pairs.loc[pairs.groupby("color")["connectivity"].idxmin()].set_index("color")
        table["preservation"] = table["color"].map(worst["connectivity"])
        table["preservation_by_chance"] = table["color"].map(worst["baseline"])
    table["meta_module"] = [f"M{k}" if k else "" for k in result.networks.meta_modules[CONSENSUS]]
    if result.associations:
        r, p, fdr, _ = list(result.associations.values())[-1]
        best = np.arange(len(table)), np.nan_to_num(p, nan=2).argmin(axis=1)
        sure = fdr[best] < 0.05
        table["top_trait"] = np.where(sure, result.trait_values.columns[best[1]], "")
        table["top_trait_r"] = np.where(sure, r[best], np.nan)
        table["top_trait_fdr"] = np.where(sure, fdr[best], np.nan)
    if result.collections:
        terms = result.enrichment.modules
        best_terms = (
            terms[terms["fdr"] < 0.05]
            .sort_values("p", kind="stable")
            .drop_duplicates("color")
            .set_index("color")
        )
        table["top_term"] = table["color"].map(best_terms["term"]).fillna("")
        table["top_term_fdr"] = table["color"].map(best_terms["fdr"]).astype(float)
    for name, values in _evidence(result.evidence).items():
        table[name] = table["color"].map(values)
    symbols = result.prepared.symbols
    table["top_hubs"] = [
        ", ".join(symbols[g] or g for g in genes) for genes in result.membership.top_hubs
    ]
    return table


def _evidence(tables: dict[str, pd.DataFrame]) -> "dict[str, pd.Series[Any]]":
    """Of several pairs of sets, take the weakest preservation and the surest difference."""
    columns: dict[str, pd.Series[Any]] = {}
    if "stability" in tables:
        stability = tables["stability"].set_index("color")
        columns |= {
            name: stability[name]
            for name in ("verdict", "h_index", "h_index_jaccard", "random_h_index")
        }
    if "size_test" in tables:
        columns["size_p"] = tables["size_test"].set_index("color")["p"]
    if "module_preservation" in tables:
        columns["z_summary"] = tables["module_preservation"].groupby("like")["z_summary"].min()
    if "network_test" in tables:
        columns["preservation_fdr"] = tables["network_test"].groupby("color")["fdr"].min()
    return columns
