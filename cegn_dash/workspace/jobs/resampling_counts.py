"""The counts of replicates that the Stability screen runs."""

from cegn_dash.model.parameters import Resampling
from cegn_dash.resampling.run import COUNTS, obstacle
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Setup

SUGGESTED = {"bootstraps": 100, "network_resamples": 1000}


def planned(setup: Setup, result: Result) -> Resampling:
    """Return the user's counts, or else the suggested ones, less those that do not apply."""
    counts = SUGGESTED | setup.options | {name: 0 for name in COUNTS if obstacle(name, result)}
    return Resampling.pick(counts)
