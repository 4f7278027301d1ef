"""What a run computes and a project stores."""

from dataclasses import dataclass

import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.motifs import MotifSites
from cegn_dash.model.notices import Notice
from cegn_dash.modules.eigengenes import Eigengenes


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The trees, labels and eigengenes that a run found. Everything else is derived from them."""

    tasks: tuple[str, ...]
    """The keys of the tasks that gave it."""
    powers: dict[str, float]
    scan: pd.DataFrame | None
    exponents: Floats
    """The power that calibrated each set's TOM."""
    curves: Floats
    """Each set's quantiles of TOM, if all quantiles were matched instead."""
    tree: Floats
    cut_height: float
    unmerged: Ints
    """Each gene's module before merging."""
    labels: Ints
    components: dict[str, Eigengenes]
    """Each set's eigengenes, with the variance that they explain."""
    unmerged_eigengenes: list[Floats]
    """Each set's eigengenes of the modules before merging, by rising label."""
    partitions: pd.DataFrame
    """Other modules of the genes, a column each: a set's own, the other sign's, or uploaded."""
    other_trees: dict[str, Floats]
    """The trees of those partitions that were found here."""
    sample_quality: pd.DataFrame
    notices: tuple[Notice, ...]
    seconds: dict[str, float]
    motifs: MotifSites | None = None
    """The sites of motifs in the genes' sequences, if those were given."""
