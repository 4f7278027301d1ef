"""Bootstraps of several variants of an analysis, such as on fewer samples or by other finders."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cegn_dash.model.arrays import Array, Ints
from cegn_dash.modules.colors import color_names
from cegn_dash.pipeline.plan import Plan
from cegn_dash.resampling.base import Resampler, Tables
from cegn_dash.stats.eigengene_networks import stacked
from cegn_dash.stats.stability import best_match, h_indices

_COLUMNS = "color size h_index h_index_jaccard jaccard_with_result replicates"


class Variant(NamedTuple):
    """The samples and plan of one variant, and the columns that describe it."""

    samples: dict[str, Ints]
    plan: Plan
    columns: dict[str, Any]


class VariantBootstrap(Resampler):
    """Bootstraps of variants, each scored against reference modules from its own first round."""

    table: ClassVar[str]
    extra_rounds = 1

    @abstractmethod
    def make_variants(self) -> list[Variant]:
        """Return the variants to compare."""

    def set_up(self) -> None:
        """Settle the variants."""
        self.variants = self.make_variants()

    def replicate(self, number: int) -> Array:
        """Return the labels of one variant, on its samples or on a resample of them."""
        bootstraps, at = divmod(number, len(self.variants))
        samples, plan, _ = self.variants[at]
        drawn = self.draw(self.rng(number + 1), samples) if bootstraps else samples
        return self.modules_on(plan, drawn)

    def tables(self, scores: list[Ints]) -> Tables:
        """Return the H-indices of each variant's modules."""
        parts = []
        for at, variant in enumerate(self.variants):
            reference, *replicates = scores[at :: len(self.variants)]
            if reference.any():
                parts.append(variant.columns | self._describe(reference, replicates))
        return {self.table: stacked(parts, " ".join([*self.variants[0].columns, _COLUMNS]))}

    def _describe(self, reference: Ints, replicates: list[Ints]) -> dict[str, Any]:
        return {
            "color": color_names(np.arange(1, reference.max() + 1)),
            "size": np.bincount(reference)[1:],
            **h_indices([best_match(reference, labels) for labels in replicates]),
            "jaccard_with_result": best_match(reference, self.result.labels).jaccard,
            "replicates": len(replicates),
        }
