"""Module preservation (Langfelder et al. 2011), as R's `modulePreservation` on expression data.

Unlike R's defaults, correlations are exact, the power is the analysis's own, the null draws from
all genes, and neither grey nor a random "gold" module takes a rank.
"""

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.parameters import Network
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.network.adjacency import to_adjacency
from cegn_dash.network.correlation import Profiles, correlate, correlation
from cegn_dash.parallel import kernel

DENSITY = ("propVarExplained", "meanSignAwareKME", "meanSignAwareCorDat", "meanAdj")
CONNECTIVITY = ("cor.kIM", "cor.kME", "cor.cor")
STATISTICS = (*DENSITY, *CONNECTIVITY)
FEWEST_GENES = 3
MOST_GENES = 2000
"""A larger module is judged on so many of its genes, drawn once."""


class Pattern:
    """How some genes relate in one set: their correlations, kME and kIM."""

    def __init__(self, expression: Floats, network: Network) -> None:
        assert isinstance(network.power, float)
        profiles = Profiles.of(expression, np.float32, network.correlation)
        self.r = correlate(profiles, profiles)
        np.fill_diagonal(self.r, np.nan)
        links = to_adjacency(
            self.r.copy(), network.network_type, network.power, network.hard_threshold
        )
        self.kim = links.sum(axis=1, dtype=np.float64)
        own = eigengene(expression)[0]
        self.kme = np.nan_to_num(correlation(expression, own[None], network.correlation)[:, 0])


def statistics(reference: Pattern, test: Pattern) -> Floats:
    """Return the four density and the three connectivity statistics."""
    genes = len(test.kme)
    sign_aware, between = _compare(reference.r, test.r)
    return np.array(
        [
            np.mean(test.kme**2),
            abs(np.mean(np.sign(reference.kme) * test.kme)),
            sign_aware,
            test.kim.sum() / (genes * (genes - 1)),
            _r(reference.kim, test.kim),
            abs(_r(reference.kme, test.kme)),
            between,
        ]
    )


def summary(observed: Floats, null: Floats) -> pd.DataFrame:
    """Return the Z scores and median rank of modules × statistics, given their permutations."""
    spread = null.std(axis=0, ddof=1) if len(null) > 1 else np.zeros(observed.shape)
    departure = (observed - null.mean(axis=0)) / np.where(spread > 0, spread, np.nan)
    z = pd.DataFrame(departure, columns=STATISTICS)
    table = pd.DataFrame(observed, columns=STATISTICS)
    density, connectivity = z[list(DENSITY)].median(axis=1), z[list(CONNECTIVITY)].median(axis=1)
    scores = {
        "z_summary": (density + connectivity) / 2,
        "median_rank": table.rank(ascending=False).median(axis=1),
        "z_density": density,
        "z_connectivity": connectivity,
    }
    return pd.concat([pd.DataFrame(scores), table], axis=1)


def _r(x: Floats, y: Floats) -> float:
    x, y = x - x.mean(), y - y.mean()
    return float(x @ y / (np.sqrt((x @ x) * (y @ y)) or np.nan))


@kernel
def _compare(a: Floats, b: Floats) -> tuple[float, float]:
    """Return the mean of sign(a) · b, and the correlation of a and b, over the known pairs."""
    n = aware = sa = sb = saa = sbb = sab = 0.0
    for i in range(len(a)):
        for j in range(i):
            known = not np.isnan(a[i, j] + b[i, j])
            x, y = (np.float64(a[i, j]), np.float64(b[i, j])) if known else (0.0, 0.0)
            aware += (y if x > 0 else 0.0) - (y if x < 0 else 0.0)
            n, sa, sb = n + known, sa + x, sb + y
            saa, sbb, sab = saa + x * x, sbb + y * y, sab + x * y
    return aware / n, (sab - sa * sb / n) / np.sqrt((saa - sa * sa / n) * (sbb - sb * sb / n))
