"""The tables from resampling."""

import pandas as pd

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.naming import PAIR
from cegn_dash.catalogue.tables import table
from cegn_dash.results.result import Result


@table(250)
def stability(result: Result) -> pd.DataFrame:
    """Return each module's H-indices, verdict and topology."""
    return _resampled(result, "stability", "bootstraps")


@table(260)
def stability_scores(result: Result) -> pd.DataFrame:
    """Return each module's best match in each bootstrap."""
    return _resampled(result, "stability_scores", "bootstraps")


@table(270)
def gene_stability(result: Result) -> pd.DataFrame:
    """Return how often each gene stays in its module."""
    return _resampled(result, "gene_stability", "bootstraps")


@table(280)
def stability_by_set(result: Result) -> pd.DataFrame:
    """Return each module's H-indices in each set alone."""
    return _resampled(result, "stability_by_set", "set_bootstraps")


@table(290, modules=())
def stability_by_size(result: Result) -> pd.DataFrame:
    """Return the H-indices of modules found on fewer samples."""
    return _resampled(result, "stability_by_size", "size_bootstraps")


@table(300, modules=())
def stability_by_finder(result: Result) -> pd.DataFrame:
    """Return the H-indices of each finder's modules."""
    return _resampled(result, "stability_by_finder", "finder_bootstraps")


@table(310)
def permutation_test(result: Result) -> pd.DataFrame:
    """Return the genes in modules at each height, against chance."""
    return _resampled(result, "permutation_test", "permutations")


@table(320)
def size_test(result: Result) -> pd.DataFrame:
    """Return each module's size against chance."""
    return _resampled(result, "size_test", "permutations")


@table(330)
def chance_sizes(result: Result) -> pd.DataFrame:
    """Return the sizes of the modules that chance gives."""
    return _resampled(result, "chance_sizes", "permutations")


@table(340, modules=["like"])
def module_preservation(result: Result) -> pd.DataFrame:
    """Return the preservation of each set's own modules in the others."""
    return _resampled(result, "module_preservation", "preservation_permutations")


@table(350)
def network_test(result: Result) -> pd.DataFrame:
    """Return the p of D and of each module's C."""
    return _resampled(result, "network_test", "network_resamples")


@table(360, modules=PAIR)
def pair_intervals(result: Result) -> pd.DataFrame:
    """Return the interval of each pair's difference in correlation."""
    return _resampled(result, "pair_intervals", "network_resamples")


def _resampled(result: Result, name: str, option: str) -> pd.DataFrame:
    """Return a table from resampling, or say which option makes it."""
    if name not in result.evidence:
        raise NothingToShow("This has not been resampled", f"Run it with `{option}`.")
    return result.evidence[name]
