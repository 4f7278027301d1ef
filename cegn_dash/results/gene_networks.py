"""The gene networks behind a result, computed anew for a few genes at a time."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import match_ids
from cegn_dash.model.notices import AnalysisWarning
from cegn_dash.model.parameters import Network, Parameters
from cegn_dash.model.study import CONSENSUS, Prepared
from cegn_dash.network.adjacency import adjacency_of
from cegn_dash.network.consensus import combined
from cegn_dash.network.tom import topological_overlap
from cegn_dash.results.fit import Fit


@dataclass(frozen=True, eq=False, repr=False)
class GeneNetworks:
    """Each set's gene network. A result stores none, but the settings that give them."""

    prepared: Prepared
    parameters: Parameters
    fit: Fit

    @property
    def reference_set(self) -> str:
        """The set whose scale the others were calibrated to."""
        return self.parameters.reference_among(self.prepared.network_order)

    @cached_property
    def options(self) -> dict[str, Network]:
        """The options of each set's network. In a generalised consensus they are the set's own."""
        generalised = self.parameters.method.consensus != "overlap"
        settings = self.parameters.alongside.set_settings if generalised else {}
        return {
            name: self.parameters.changed(**settings.get(name, {})).network_at(power)
            for name, power in self.fit.powers.items()
        }

    def tom_among(self, genes: Ints, *, calibrated: bool = True) -> dict[str, Floats]:
        """Return the TOM among the genes at some positions, as a triangle for each set and the
        consensus. It needs only those genes' rows of the adjacency.
        """
        fit = self.fit
        sets = {name: self.prepared.sets[name] for name in self.prepared.network_order}
        order = np.concatenate([genes, np.setdiff1d(np.arange(len(fit.labels)), genes)])
        found = {}
        for at, (name, frame) in enumerate(sets.items()):
            rows = adjacency_of(frame.to_numpy()[order], self.options[name], first=len(genes))
            found[name] = np.concatenate(list(topological_overlap(rows).pieces))
            if calibrated and len(fit.curves):
                found[name] = np.interp(found[name], fit.curves[at], fit.curves.mean(axis=0))
            elif calibrated:
                found[name] **= np.float32(fit.exponents[at])
        present = self.parameters.present_among(sets)
        absent = [at for at, name in enumerate(sets) if name not in present]
        quantile = self.parameters.consensus.consensus_quantile
        return found | {CONSENSUS: combined(list(found.values()), quantile, absent)}


def positions_of(genes: Iterable[str | int], ids: "pd.Index[str]") -> Ints:
    """Return where some genes stand among a network's. Text is an id, and an integer a position.

    Integers that are not all in range can only be ids.
    """
    given = [genes] if isinstance(genes, str) else list(genes)
    names = [str(gene) for gene in given]
    if len(set(names)) < max(1, len(names)):
        raise InputError("Give some genes, each of them once.")
    if all(isinstance(gene, Integral) and 0 <= int(gene) < len(ids) for gene in given):
        at = np.array(given, np.int64)
        if 2 * ids.isin(names).sum() >= len(names) and ids[at].tolist() != names:
            message = (
                f"The numbers {listing(names)} were taken as positions, though many are also gene "
                f"ids. Give ids as text, as in '{ids[0]}'; those at some positions are "
                "result.modules.gene[positions]."
            )
            warnings.warn(message, AnalysisWarning, stacklevel=3)
        return at
    found = match_ids(names, ids)
    if absent := [name for name in names if name not in found]:
        raise InputError(
            f"The network has no gene {listing(absent)}. Its ids are like {listing(ids[:3])}, and "
            "result.dropped lists the genes that were left out."
        )
    positions: Ints = ids.get_indexer(pd.Index([found[name] for name in names]))
    return positions
