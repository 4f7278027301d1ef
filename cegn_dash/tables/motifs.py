"""The tables of modules against motifs."""

import pandas as pd

from cegn_dash.catalogue.choices import Module, chosen_module
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.tables import table
from cegn_dash.model.thresholds import FDR
from cegn_dash.results.result import Result

TOP_MOTIFS = 3


@table(245)
def motifs(result: Result) -> pd.DataFrame:
    """Return each module's sites of each motif, against those expected (Mason, Table 5)."""
    if result.motifs is None:
        raise NothingToShow(
            "There are no motifs yet",
            "Add a FASTA file of sequences named by gene, and JASPAR or MEME matrices.",
        )
    return result.motifs


@table()
def module_motifs(result: Result, *, module: Module = None) -> pd.DataFrame:
    """Return the motifs of one module."""
    tested = motifs(result)
    return tested[tested["color"] == chosen_module(result, module)].reset_index(drop=True)


@table(report=(85, "The top motifs of each module"), whole=True)
def top_motifs(result: Result) -> pd.DataFrame:
    """Return each module's surest few motifs."""
    tested = motifs(result)
    best = tested[tested["fdr"] < FDR].groupby("color").head(TOP_MOTIFS)
    return best[["color", "motif", "name", "sites", "expected", "ratio", "p", "fdr"]]
