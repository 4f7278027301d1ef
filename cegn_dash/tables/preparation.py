"""The tables of what went into a network."""

import pandas as pd

from cegn_dash.catalogue.choices import prepared_of
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.tables import table
from cegn_dash.model.study import Prepared
from cegn_dash.results.result import Result


@table(110)
def power_scan(result: Result) -> pd.DataFrame:
    """Return the scale-free fit by set and power."""
    if result.scan is None:
        raise NothingToShow("The powers were not scanned", "Set `power` to auto.")
    return result.scan


@table(120)
def sample_quality(result: Result) -> pd.DataFrame:
    """Return each sample's standardised connectivity and principal components."""
    return result.sample_quality


@table(130)
def dropped(result: Result) -> pd.DataFrame:
    """Return the genes and samples that a result left out."""
    return result.dropped


@table()
def left_out(data: Prepared | Result) -> pd.DataFrame:
    """Return the genes and samples that preparation leaves out, which needs no run."""
    return prepared_of(data).dropped_table()
