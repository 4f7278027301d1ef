"""Each sample's score for each module, in standard deviations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.errors import listing
from cegn_dash.model.notices import Notice
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.modules.imputation import impute
from cegn_dash.network.correlation import Profiles, pearson
from cegn_dash.stats.few_samples import driving_samples
from cegn_dash.stats.membership import Membership

_LEAST_AGREEMENT = 0.9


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
    def signs(self) -> dict[str, Floats]:
        """By set, −1 for each module whose eigengene there points against its strongest set's.

        An eigengene is on the side of its genes' mean. If as many fall as rise, that is by chance.
        """
        sets, strength = self.membership.prepared.sets, self.membership.components
        signs = np.ones((len(sets), len(self.membership.colors)))
        if len(sets) > 1:
            strongest = np.argmax([own.variance_explained for own in strength.values()], axis=0)
            for at, loadings in enumerate(self._loadings):
                signs[loadings @ loadings[strongest[at]] < 0, at] = -1
        return dict(zip(sets, signs, strict=True))

    @cached_property
    def aligned(self) -> Floats:
        """The scores `within_sets`, turned so that a module means the same in all sets."""
        sizes = [frame.shape[1] for frame in self.membership.prepared.sets.values()]
        return self.within_sets * np.repeat(np.column_stack([*self.signs.values()]), sizes, axis=1)

    @cached_property
    def pooled(self) -> Floats:
        """One eigengene of the samples of all sets, which keeps the shifts between them."""
        samples = len(self.membership.prepared.sheet)
        found = [self._pooled(at, genes) for at, genes in enumerate(self.membership.genes.values())]
        scaled: Floats = np.reshape(found, (-1, samples)) * np.sqrt(samples - 1)
        return scaled

    @property
    def across_sets(self) -> Floats:
        """The scores on which sets are compared: pooled, if the sets are of one matrix."""
        return self.pooled if self.membership.prepared.split_by else self.aligned

    @cached_property
    def _loadings(self) -> list[Floats]:
        """For each module, sets × genes: the genes' correlations with that set's eigengene."""
        sets, components = self.membership.prepared.sets, self.membership.components
        return [
            np.array(
                [
                    Profiles.of(x.to_numpy()[genes]).values @ components[name].values[at]
                    for name, x in sets.items()
                ]
            )
            for at, genes in enumerate(self.membership.genes.values())
        ]

    def _pooled(self, at: int, genes: Ints) -> Floats:
        """Return a module's first component in all samples, if that follows the module.

        Between tissues, each gene has an offset of its own, and the component follows those. The
        genes are then weighted as they are within the sets.
        """
        parts = [frame.to_numpy()[genes] for frame in self.membership.prepared.sets.values()]
        component = eigengene(np.hstack(parts))[0]
        parts = [impute(part) for part in parts]
        inside = np.hstack([part - part.mean(axis=1, keepdims=True) for part in parts])
        sides = np.array([own[at] for own in self.signs.values()])
        weights = sides @ self._loadings[at] / np.maximum(inside.std(axis=1), 1e-12)
        ends = np.cumsum([part.shape[1] for part in parts])[:-1]
        own = np.hstack([part - part.mean() for part in np.split(component, ends)])
        agreement = pearson(own[None], (weights @ inside)[None]).item()
        if abs(agreement) >= _LEAST_AGREEMENT:
            return component if agreement > 0 else -component
        weighted: Floats = Profiles.of((weights @ np.hstack(parts))[None]).values[0]
        return weighted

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
        """Say which modules a few samples drive, and which point different ways in the sets."""
        notices = []
        if self.drivers:
            message = (
                f"Three samples or fewer hold half of the variance of {listing(self.drivers, 12)} "
                "in a set. The module table names them."
            )
            remedy = "They may be contaminated, or of another tissue. See `exclude_sample`."
            notices.append(Notice("few-samples-drive", message, remedy))
        colors = np.array(self.membership.colors)
        if turned := [
            f"{c} in {name}" for name, own in self.signs.items() for c in colors[own < 0]
        ]:
            message = (
                f"The eigengene of {listing(turned, 12)} points against that of another set. It is "
                "turned round where sets are combined or compared with each other."
            )
            notices.append(Notice("design-turned", message))
        return notices
