"""Each sample's score for each module, in standard deviations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import listing
from cegn_dash.model.notices import Notice
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.stats.few_samples import driving_samples
from cegn_dash.stats.membership import Membership


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """The eigengenes as tests take them: modules × samples, in the order of the sheet."""

    membership: Membership

    @cached_property
    def within_sets(self) -> Floats:
        """Each set's own eigengenes, which have a mean of 0 and a variance of 1 there."""
        own = (found.values for found in self.membership.components.values())
        return np.hstack([values * np.sqrt(values.shape[1] - 1) for values in own])

    @cached_property
    def pooled(self) -> Floats:
        """One eigengene of the samples of all sets, which keeps the shifts between them."""
        sets = [frame.to_numpy() for frame in self.membership.prepared.sets.values()]
        samples = len(self.membership.prepared.sheet)
        found = [
            eigengene(np.hstack([x[at] for x in sets]))[0] for at in self.membership.genes.values()
        ]
        scaled: Floats = np.reshape(found, (-1, samples)) * np.sqrt(samples - 1)
        return scaled

    @property
    def across_sets(self) -> Floats:
        """The scores on which sets are compared: pooled, if the sets are of one matrix."""
        return self.pooled if self.membership.prepared.split_by else self.within_sets

    def table(self, scores: Floats) -> pd.DataFrame:
        """Return scores with a column a module, indexed by set and sample."""
        return pd.DataFrame(scores.T, self.membership.prepared.sheet.index, self.membership.colors)

    @cached_property
    def drivers(self) -> dict[str, dict[str, list[str]]]:
        """The few samples that drive a module, by its colour and their set."""
        found: dict[str, dict[str, list[str]]] = {}
        for at, color in enumerate(self.membership.colors):
            for name, own in self.membership.components.items():
                if len(few := driving_samples(own.values[at])):
                    samples = self.membership.prepared.sets[name].columns[few]
                    found.setdefault(color, {})[name] = samples.tolist()
        return found

    def driven_by(self, color: str) -> str:
        """Name the samples that drive a module, or return ""."""
        sets = self.drivers.get(color, {})
        several = len(self.membership.components) > 1
        return "; ".join(", ".join(ids) + f" ({name})" * several for name, ids in sets.items())

    @property
    def notices(self) -> list[Notice]:
        """Say which modules a few samples drive."""
        if not self.drivers:
            return []
        message = (
            f"Three samples or fewer hold half of the variance of {listing(self.drivers, 12)} in a "
            "set. The module table names them."
        )
        remedy = "They may be contaminated, or of another tissue. See `exclude_sample`."
        return [Notice("few-samples-drive", message, remedy)]
