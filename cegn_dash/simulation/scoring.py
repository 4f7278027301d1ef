"""How well found modules recover planted ones, as in Table 1 of Langfelder and Horvath (2007)."""

import math
from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from cegn_dash.model.errors import InputError, listing
from cegn_dash.modules.colors import GREY
from cegn_dash.simulation.study import Simulation

FAITHFUL = 0.95


@dataclass(frozen=True)
class Score:
    """The counts of modules by which a result is scored. A share of no modules is NaN."""

    true_positives: int
    """Shared modules that were detected."""
    false_negatives: int
    false_positives: int
    """Modules that some set lacks, and that were detected all the same."""
    true_negatives: int
    found: int
    faithful: int
    """Found modules whose eigengene has |r| > 0.95 with its true seed in every set."""

    @property
    def sensitivity(self) -> float:
        """The share of the shared modules that are detected: TP / (TP + FN)."""
        return _share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> float:
        """The share of the other true modules that are not detected: TN / (TN + FP)."""
        return _share(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def precision(self) -> float:
        """The share of the detected true modules that are shared: TP / (TP + FP)."""
        return _share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def fidelity(self) -> float:
        """The share of the found modules that are faithful."""
        return _share(self.faithful, self.found)


def score(truth: Simulation, assignment: "pd.Series[str]", eigengenes: pd.DataFrame) -> Score:
    """Score found modules against the planted ones.

    A true module is detected if its best match by Fisher's exact test is not grey. A found module
    is compared with the seed of its own best match, so one made of background is never faithful.

    Args:
        truth: The simulation that was analysed.
        assignment: A `Result`'s `assignment`. Genes that it lacks count as grey.
        eigengenes: The same `Result`'s `eigengenes`.

    Returns:
        The counts of modules, with their sensitivity, specificity, precision and fidelity.

    Example:
        >>> import cegn_dash
        >>> truth = cegn_dash.simulate(genes=1000)
        >>> result = cegn_dash.run(truth.sets, power=12)
        >>> score(truth, result.assignment, result.eigengenes).sensitivity
        1.0
    """
    from scipy.stats import hypergeom

    if len(strangers := assignment.index.difference(truth.modules.index)):
        raise InputError(f"The genes {listing(strangers)} are not in this simulation.")
    table = pd.crosstab(truth.modules, assignment.reindex(truth.modules.index, fill_value=GREY))
    x = table.to_numpy()
    # Logarithms, because the p-values of large modules all round to 0.
    tails = hypergeom.logsf(x - 1, x.sum(), x.sum(axis=1, keepdims=True), x.sum(axis=0))
    log_p = pd.DataFrame(tails, table.index, table.columns)

    detected = log_p.loc[truth.presence.index].idxmin(axis=1) != GREY
    shared = truth.presence.all(axis=1)
    matches = log_p.drop(columns=GREY, errors="ignore").idxmin()
    return Score(
        true_positives=int((shared & detected).sum()),
        false_negatives=int((shared & ~detected).sum()),
        false_positives=int((~shared & detected).sum()),
        true_negatives=int((~shared & ~detected).sum()),
        found=len(matches),
        faithful=sum(
            _follows_seed(truth, str(module), eigengenes, str(color))
            for color, module in matches.items()
        ),
    )


def pooled(scores: Iterable[Score]) -> Score:
    """Add up the counts of several studies."""
    return Score(*map(sum, zip(*map(astuple, scores), strict=True)))


def _follows_seed(truth: Simulation, module: str, eigengenes: pd.DataFrame, color: str) -> bool:
    return module in truth.shared and all(
        abs(np.corrcoef(rows[color], truth.eigengenes[str(name)][module][rows["sample"]])[0, 1])
        > FAITHFUL
        for name, rows in eigengenes.groupby("set")
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else math.nan
