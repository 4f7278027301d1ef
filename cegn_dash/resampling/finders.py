"""The stability of the modules of WGCNA, the PLS network and k-means."""

from dataclasses import replace
from typing import Any, get_args

from cegn_dash.model.parameters import Finder, Parameters
from cegn_dash.pipeline.plan import Plan
from cegn_dash.pipeline.run import with_clusters
from cegn_dash.resampling.base import all_samples
from cegn_dash.resampling.costs import replicate_memory, replicate_seconds
from cegn_dash.resampling.variants import Variant, VariantBootstrap


class Finders(VariantBootstrap):
    """Bootstraps of WGCNA, the PLS network and k-means, side by side."""

    option, label = "finder_bootstraps", "Bootstrapping the three finders"
    table_names = ("stability_by_finder",)
    table = "stability_by_finder"
    needs_modules = False

    def make_variants(self) -> list[Variant]:
        """Return a variant for each finder, with k held fixed as β is."""
        parameters = with_clusters(self.plan.parameters, self.plan.inputs, self.runner)
        return [
            Variant(all_samples(plan), plan, {"finder": plan.parameters.method.finder})
            for plan in self._plans(parameters)
        ]

    @property
    def per_round(self) -> int:
        """The replicates in a round: one of every finder."""
        return len(get_args(Finder))

    @property
    def seconds(self) -> float:
        """The time of all finders in turn."""
        return sum(replicate_seconds(plan) for plan in self._plans(self.plan.parameters))

    @property
    def memory(self) -> int:
        """The bytes of the finder that needs most."""
        return max(replicate_memory(plan) for plan in self._plans(self.plan.parameters))

    @property
    def depends_on(self) -> Any:
        """Every finder's modules, as the result's own does not use all of the others' options."""
        return [plan.merged for plan in self._plans(self.plan.parameters)]

    def _plans(self, parameters: Parameters) -> list[Plan]:
        return [
            replace(self.plan, parameters=parameters.changed(finder=name))
            for name in get_args(Finder)
        ]
