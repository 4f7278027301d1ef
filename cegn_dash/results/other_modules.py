"""The genes that a result's modules share with other modules of the same genes."""

import pandas as pd

from cegn_dash.stats.shared_genes import shared_genes


def shared_with(other: "pd.Series[str]", assignment: "pd.Series[str]") -> pd.DataFrame:
    """Return `shared_genes` of another partition, which has "" for genes that it lacks."""
    return shared_genes(other[other != ""], assignment)


def shared_with_each(partitions: pd.DataFrame, assignment: "pd.Series[str]") -> pd.DataFrame | None:
    """Return all partitions against the modules: set, set_color, color, overlap, p, fdr."""
    tables = {name: shared_with(partitions[name], assignment) for name in partitions.columns}
    if not tables:
        return None
    table = pd.concat(tables, names=["set"]).reset_index(level=0).reset_index(drop=True)
    return table.rename(columns={"first": "set_color", "second": "color"})
