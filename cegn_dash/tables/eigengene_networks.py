"""The tables of the eigengene networks."""

import pandas as pd

from cegn_dash.catalogue.naming import PAIR
from cegn_dash.catalogue.tables import table
from cegn_dash.results.result import Result


@table(70, modules=PAIR)
def eigengene_network(result: Result) -> pd.DataFrame:
    """Return the correlation of each pair of modules in each set."""
    return result.networks.edges


@table(80)
def preservation(result: Result) -> pd.DataFrame:
    """Return each module's preservation C in each pair of sets."""
    return result.networks.preservation


@table(
    90,
    report=(60, "Pairs of modules that differ most: r in the set less r in the other"),
    modules=PAIR,
)
def pair_differences(result: Result) -> pd.DataFrame:
    """Return the pairs of modules by how surely their correlation differs between sets."""
    return result.networks.differences


@table(report=(50, "Preservation of the eigengene networks"), whole=True)
def preservation_density(result: Result) -> pd.DataFrame:
    """Return the preservation D of each pair of sets."""
    return result.networks.density


@table()
def network_density(result: Result) -> pd.DataFrame:
    """Return the density of each set's eigengene network."""
    return pd.DataFrame(result.networks.densities).T.rename_axis("set").reset_index()
