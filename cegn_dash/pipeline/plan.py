"""Which tasks an analysis consists of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from cegn_dash.cache import per_object
from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.keys import digest
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.study import Prepared
from cegn_dash.modules.eigengenes import EigengeneFinder
from cegn_dash.network.scale_free import fit_table, suggest_power
from cegn_dash.pipeline import stages
from cegn_dash.pipeline.resources import get_ready
from cegn_dash.pipeline.runner import Given, Runner, Task


class Scan(NamedTuple):
    """The scale-free fit of each set at each power, the power that it suggests, and why."""

    table: pd.DataFrame
    """A row a set and power, as in power_scan.csv."""
    power: int
    """The β that a run would take."""
    reason: Notice
    """Why it would."""

    def __repr__(self) -> str:
        return f"<Scan: β = {self.power} is suggested for {listing(self.table['set'].unique())}>"


class StageInputs:
    """Each set's values as the stages take them, with their hashes and the eigengenes so far."""

    def __init__(self, sets: Mapping[str, Floats | Given]) -> None:
        self.sets = {name: x if isinstance(x, Given) else Given.of(x) for name, x in sets.items()}
        self.genes = len(next(iter(self.sets.values())).value)
        self.finder = EigengeneFinder(given.value for given in self.sets.values())
        self.together = Given(self.finder, digest(list(self.sets.values())))
        self._subsets: dict[tuple[str, ...], StageInputs] = {}

    def only(self, *names: str) -> "StageInputs":
        """Return some of the sets."""
        if names == tuple(self.sets):
            return self
        if names not in self._subsets:
            self._subsets[names] = StageInputs({name: self.sets[name] for name in names})
        return self._subsets[names]


@per_object
def stage_inputs(prepared: Prepared) -> StageInputs:
    """Return the values of prepared sets, hashed once for all the analyses of them."""
    return StageInputs({name: prepared.sets[name].to_numpy() for name in prepared.network_order})


def scan_powers(inputs: StageInputs, parameters: Parameters, runner: Runner) -> Scan:
    """Fit every power in every set."""
    kind = parameters.network.network_type
    tasks = {
        name: stages.SCAN(f"Scanning powers in {name}", given, kind, parameters.network.correlation)
        for name, given in inputs.sets.items()
    }
    get_ready(runner, list(tasks.values()), inputs.genes, len(tasks))
    tables = {name: fit_table(runner.get(task).load()) for name, task in tasks.items()}
    table = pd.concat(tables, names=["set"]).reset_index(level=0).reset_index(drop=True)
    samples = min(given.value.shape[1] for given in inputs.sets.values())
    return Scan(table, *suggest_power(table, samples, kind))


def powers_by_set(power: float | Mapping[str, float], names: list[str]) -> dict[str, float]:
    """Give each set its power. Powers of sets that are not in use are passed over."""
    if not isinstance(power, Mapping):
        return dict.fromkeys(names, float(power))
    if lacking := [name for name in names if name not in power]:
        raise InputError(f"`power` is given for {listing(power)}, but not for {listing(lacking)}.")
    return {name: float(power[name]) for name in names}


@dataclass(frozen=True)
class Plan:
    """The tasks from the sets' values to their modules. Making it computes nothing."""

    inputs: StageInputs
    parameters: Parameters
    powers: dict[str, float]
    assigned: Mapping[str, Given] = field(default_factory=dict)
    """Labels that the user gave for some sets, in place of their own modules."""
    subjects: tuple[Ints, ...] | None = None
    """Each set's samples by subject, in the order of `inputs`: equal numbers mean one subject."""

    def own(self, name: str, **options: Any) -> "Plan":
        """Return the plan of one set alone, with that set's own settings."""
        settings = self.parameters.alongside.set_settings.get(name, {})
        alone: dict[str, Any] = {
            "consensus": "overlap",
            "exclusive_to": (),
            "reference_set": None,
            "set_settings": {},
        }
        chosen = alone | {"power": self.powers[name]} | settings | options
        parameters = self.parameters.changed(**chosen)
        power = parameters.network.power
        powers = {name: power if isinstance(power, float) else self.powers[name]}
        return Plan(self.inputs.only(name), parameters, powers)

    def own_labels(self, name: str) -> Task:
        """Return one set's own modules."""
        if name in self.assigned:
            return stages.GIVEN("Taking the given modules", self.assigned[name])
        return self.own(name).merged

    @cached_property
    def present(self) -> list[str]:
        """The sets that the modules must be in."""
        return self.parameters.present_among(list(self.inputs.sets))

    @cached_property
    def absent(self) -> list[int]:
        """The positions of the sets that the modules must not be in."""
        return [at for at, name in enumerate(self.inputs.sets) if name not in self.present]

    @cached_property
    def calibration(self) -> str:
        """The calibration that applies: none if unweighted, where most overlaps are 0."""
        options = self.parameters
        idle = len(self.inputs.sets) == 1 or options.method.consensus != "overlap"
        return "none" if idle or options.network.hard_threshold else options.consensus.calibration

    @cached_property
    def toms(self) -> dict[str, Task]:
        """Each set's topological overlap."""
        return {
            name: stages.TOM(
                f"Building the network of {name}",
                given,
                self.parameters.network_at(self.powers[name]),
            )
            for name, given in self.inputs.sets.items()
        }

    @cached_property
    def ordered(self) -> list[Task]:
        """Each set's sorted overlaps, if all quantiles are to be matched."""
        full = self.toms if self.calibration == "full" else {}
        return [stages.SORTED(f"Ranking the overlaps of {name}", tom) for name, tom in full.items()]

    @cached_property
    def ranked(self) -> list[Task]:
        """The TOMs as they enter the consensus, before their exponents."""
        if not self.ordered:
            return list(self.toms.values())
        target = stages.TARGET("Averaging the ranks", self.ordered)
        pairs = zip(self.toms.items(), self.ordered, strict=True)
        return [
            stages.RANKED(f"Calibrating {name}", tom, own, target) for (name, tom), own in pairs
        ]

    @cached_property
    def curves(self) -> Task:
        """What a result keeps of a full-quantile calibration."""
        return stages.CURVES("Combining the networks", self.ordered)

    @cached_property
    def exponents(self) -> Task:
        """The power that calibrates each set's TOM."""
        names = list(self.toms)
        reference = self.parameters.reference_among(names)
        levels = [
            stages.LEVEL(f"Calibrating {name}", tom, self.calibration == "r-sampled")
            for name, tom in self.toms.items()
            if self.calibration in ("quantile", "r-sampled")
        ]
        return stages.EXPONENTS(
            "Combining the networks", levels, len(names), names.index(reference)
        )

    @cached_property
    def similarity(self) -> Task:
        """What the genes are clustered on."""
        method, names = self.parameters.method, list(self.inputs.sets)
        if method.finder == "pls":
            return stages.PLS("Building the PLS network", self.inputs.sets[names[0]])
        if len(names) == 1:
            return self.toms[names[0]]
        if method.consensus == "overlap":
            return stages.CONSENSUS(
                "Combining the networks", self.ranked, self.exponents, self._quantile, self.absent
            )
        return stages.GENERALISED(
            "Combining the sets' modules",
            [self.own_labels(name) for name in names],
            [self.inputs.only(name).together for name in names],
            method.consensus == "generalised-kme",
            self._quantile,
            self.parameters.network.correlation,
        )

    @cached_property
    def tree(self) -> Task:
        """The gene tree."""
        return stages.TREE(f"Clustering the genes{self._of}", self.similarity)

    @cached_property
    def exclusive_chance(self) -> Task:
        """How exclusive chance makes genes look. No cut bears on it, so a re-cut reuses it."""
        sets = self.inputs.sets
        # By name, so that the order of the sets does not decide the permutations.
        present, absent = sorted(self.present), sorted(sets.keys() - self.present)
        subjects = None
        if self.subjects is not None:
            by_set = dict(zip(sets, self.subjects, strict=True))
            subjects = [Given.of(by_set[name]) for name in present + absent]
        return stages.EXCLUSIVE_CHANCE(
            "Permuting the samples between the sets",
            [sets[name] for name in present],
            [sets[name] for name in absent],
            self.parameters.network.network_type == "unsigned",
            subjects,
        )

    @cached_property
    def unmerged(self) -> Task:
        """The labels after the cut and any pruning."""
        options, network = self.parameters.cut, self.parameters.network
        label = f"Cutting the tree{self._of}"
        if self.parameters.method.finder == "kmeans":
            [values] = self.inputs.sets.values()
            return stages.KMEANS(
                "Running k-means", values, self.parameters.method.clusters, options.min_module_size
            )
        if options.cut == "hybrid":
            labels = stages.HYBRID_CUT(label, self.tree, self.similarity, options)
        else:
            stage = stages.STATIC_CUT if options.cut == "static" else stages.TREE_CUT
            labels = stage(label, self.tree, options)
        if self.absent:
            others = [list(self.inputs.sets.values())[at] for at in self.absent]
            labels = stages.EXCLUSIVE(
                "Checking that the modules are exclusive",
                labels,
                self._judges,
                others,
                self.exclusive_chance,
                network.network_type == "unsigned",
            )
        # The check leaves cores of any size, and pruning dissolves those that are too small.
        if self.parameters.pruning.prune or self.absent:
            unsigned = network.network_type == "unsigned" or self.parameters.method.finder == "pls"
            labels = stages.PRUNE(
                f"Pruning the modules{self._of}",
                labels,
                self._judges,
                options.min_module_size,
                self._quantile,
                unsigned,
                network.correlation,
            )
        return labels

    @cached_property
    def merged(self) -> Task:
        """The final labels."""
        if self.parameters.method.finder == "kmeans":
            return self.unmerged
        height = float(self.parameters.merging.merge_cut_height)
        return stages.MERGE(
            f"Merging the modules{self._of}", self.unmerged, self._judges, height, self._quantile
        )

    @property
    def _judges(self) -> Given:
        return self.inputs.only(*self.present).together

    @property
    def _quantile(self) -> float:
        return float(self.parameters.consensus.consensus_quantile)

    @property
    def _of(self) -> str:
        return f" of {self.present[0]}" if len(self.inputs.sets) == 1 else ""
