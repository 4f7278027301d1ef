"""Module eigengenes, as R's `moduleEigengenes`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.modules.imputation import impute
from cegn_dash.modules.labels import members
from cegn_dash.network.correlation import Profiles
from cegn_dash.parallel import in_order, kernel


class Eigengenes(NamedTuple):
    """One set's eigengenes (modules × samples) and the share of variance that each explains."""

    values: Floats
    variance_explained: Floats


def eigengene(expression: Floats) -> tuple[Floats, float]:
    """Return the first principal component of the standardised genes (genes × samples), of unit
    length and on the side of their mean, and the share of variance that it explains.
    """
    x = Profiles.of(impute(expression)).values
    vector = np.sin(np.arange(1.0, x.shape[1] + 1))
    # LAPACK and ARPACK take longer, even for one vector: see benchmarks/libraries.py.
    if not _iterate(x, vector):
        few_genes = len(x) < x.shape[1]
        leading = np.linalg.eigh(x @ x.T if few_genes else x.T @ x)[1][:, -1]
        vector = leading @ x if few_genes else leading
        vector = vector / (np.linalg.norm(vector) or 1)
    loadings = x @ vector
    return -vector if loadings.sum() < 0 else vector, float(loadings @ loadings / len(x))


@kernel
def _iterate(x: Floats, vector: Floats) -> bool:
    """Run the power method in place. A real module's first component leads so clearly that a few
    rounds do; if they do not, return False.
    """
    image = np.empty(len(vector))
    for _ in range(80):
        image[:] = 0
        for gene in range(len(x)):
            loading = 0.0
            for s in range(len(vector)):
                loading += x[gene, s] * vector[s]
            for s in range(len(vector)):
                image[s] += loading * x[gene, s]
        length, change = 0.0, 0.0
        for s in range(len(vector)):
            length += image[s] * image[s]
        for s in range(len(vector)):
            change += (image[s] / np.sqrt(length) - vector[s]) ** 2
            vector[s] = image[s] / np.sqrt(length)
        if change < 1e-26:
            return True
    return False


class EigengeneFinder:
    """Finds eigengenes in every set, once for each list of genes: most outlive a merge."""

    def __init__(self, sets: Iterable[Floats]) -> None:
        self.sets = list(sets)
        self._known: dict[bytes, list[tuple[Floats, float]]] = {}

    def __call__(self, labels: Ints) -> list[Eigengenes]:
        """Return each set's eigengenes by rising label, grey left out."""
        modules = {genes.tobytes(): genes for genes in members(labels).values()}
        new = [key for key in modules if key not in self._known]
        found = in_order(lambda key: [eigengene(x[modules[key]]) for x in self.sets], new)
        self._known.update(zip(new, found, strict=True))
        return [
            Eigengenes(
                np.array([self._known[key][s][0] for key in modules]).reshape(-1, x.shape[1]),
                np.array([self._known[key][s][1] for key in modules]),
            )
            for s, x in enumerate(self.sets)
        ]
