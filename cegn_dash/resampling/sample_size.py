"""The stability of modules that are found on fewer samples."""

from cegn_dash.model.study import Prepared
from cegn_dash.resampling.base import all_samples
from cegn_dash.resampling.variants import Variant, VariantBootstrap

SHARES = (0.125, 0.25, 0.5, 0.75)
SUBSETS = 3
FEWEST_SAMPLES = 8


class SampleSizes(VariantBootstrap):
    """Bootstraps of subsets of the samples, as in Figure 2 of Shannon et al. (2016)."""

    option, label = "size_bootstraps", "Bootstrapping subsets of the samples"
    table_names = ("stability_by_size",)
    table = "stability_by_size"

    def make_variants(self) -> list[Variant]:
        """Draw three subsets of each size without replacement, and take all samples once."""
        everyone, rng, variants = all_samples(self.plan), self.rng(0), []
        for share in _shares(self._smallest):
            for subset in range(1, SUBSETS + 1):
                samples = self.draw(rng, everyone, share)
                columns = {"samples": round(share * self._smallest), "subset": subset}
                variants.append(Variant(samples, self.plan, columns))
        return [*variants, Variant(everyone, self.plan, {"samples": self._smallest, "subset": 1})]

    @property
    def per_round(self) -> int:
        """The replicates in a round: one of every subset."""
        return SUBSETS * len(_shares(self._smallest)) + 1

    @property
    def seconds(self) -> float:
        """The time of a round. Fewer samples save little, as the work lies in the genes."""
        return super().seconds * self.per_round

    @property
    def _smallest(self) -> int:
        return min(len(own) for own in all_samples(self.plan).values())


def too_few_samples(prepared: Prepared) -> bool:
    """Tell whether no subset of the samples would be large enough to give modules."""
    return not _shares(min(frame.shape[1] for frame in prepared.sets.values()))


def _shares(samples: int) -> list[float]:
    return [share for share in SHARES if round(share * samples) >= FEWEST_SAMPLES]
