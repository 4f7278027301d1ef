"""The counts of replicates that the Stability screen runs."""

from cegn_dash.model.parameters import Resampling
from cegn_dash.resampling.run import COUNTS, obstacle
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Setup


def planned(setup: Setup, result: Result) -> Resampling:
    """Return a setup's counts, less those that do not apply to a result."""
    return setup.resampling.model_copy(update={n: 0 for n in COUNTS if obstacle(n, result)})
