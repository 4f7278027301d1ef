"""The program that scans sequences with memelite's FIMO. It prints its finished share.

memelite starts numba's threading layer, which survives neither a fork nor concurrent callers, so
it has a process of its own. It is run by its path, and imports nothing of this package.
"""

import sys
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_BIN, _PSEUDO_SHARE = 0.1, 0.0025
_LOOSEST_P = 0.005
"""A motif whose best word is more common than this has no sites."""
_MOTIFS_AT_ONCE, _BASES_AT_ONCE = 100, 10_000_000


def count_sites(bases: Array, ends: Array, motifs: list[Array], site_p: float) -> Array:
    """Return genes × motifs: the windows without an N that match on either strand.

    Each gene's bases end with an N, just before its place in `ends`.
    """
    from memelite import fimo

    scores = [np.round(np.log2(_smoothed(shares) * 4) / _BIN) for shares in motifs]
    # FIMO's p-values are of rounded scores. On its grid, and a hair above, they are exact.
    matrices = [2 ** (_BIN * own + 1e-4) / 4 for own in scores]
    cuts = [0, *ends[np.flatnonzero(np.diff(ends // _BASES_AT_ONCE))], len(bases)]
    work = list(product(pairwise(cuts), _batches(scores, site_p)))
    counts = np.zeros((len(ends), len(motifs)), np.uint32)
    for done, ((start, stop), (threshold, batch)) in enumerate(work, 1):
        part = bases[start:stop]
        unknown = np.flatnonzero(part == ord("N"))
        one_hot = (part == np.frombuffer(b"ACGT", np.uint8)[:, None]).view(np.int8)
        named = {str(at): matrices[at] for at in batch}
        found = fimo(named, one_hot[None], bin_size=_BIN, eps=0, threshold=threshold)
        for at, hits in zip(batch, found, strict=True):
            places = np.unique(hits["start"].to_numpy(np.int64))
            room = unknown[np.searchsorted(unknown, places)] - places
            genes = np.searchsorted(ends, start + places[room >= motifs[at].shape[1]], "right")
            counts[:, at] += np.bincount(genes, minlength=len(ends)).astype(np.uint32)
        print(done / len(work), flush=True)
    return counts.astype(np.min_scalar_type(counts.max()))


def _smoothed(shares: Array) -> Array:
    return (shares + _PSEUDO_SHARE) / (1 + 4 * _PSEUDO_SHARE)


def _batches(scores: list[Array], site_p: float) -> Iterator[tuple[float, list[int]]]:
    """Yield motifs with their threshold. One too short for `site_p` counts its best words."""
    best = np.array([(own == own.max(axis=0)).mean(axis=0).prod() for own in scores])
    thresholds = np.clip(best * 1.0001, site_p, _LOOSEST_P)
    for threshold in np.unique(thresholds):
        alike = np.flatnonzero(thresholds == threshold).tolist()
        for at in range(0, len(alike), _MOTIFS_AT_ONCE):
            yield float(threshold), alike[at : at + _MOTIFS_AT_ONCE]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with np.load(folder / "inputs.npz") as given:
        shares = np.split(given["shares"], given["widths"].cumsum()[:-1], axis=1)
        sites = count_sites(given["bases"], given["ends"], shares, float(given["site_p"]))
    np.save(folder / "counts.npy", sites)
