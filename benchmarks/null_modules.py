"""False exclusive modules and false enrichment, in studies that have neither.

python -m benchmarks.null_modules exclusive    # the figures of docs/methods.md
python -m benchmarks.null_modules melanoma     # the same on real samples, split at random
python -m benchmarks.null_modules enrichment
python -m benchmarks.null_modules speed        # the test of exclusive modules at 20,000 genes
"""

import argparse
import time
from dataclasses import replace
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks import public_data
from cegn_dash import api
from cegn_dash.io.gene_sets import read_collection
from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.input_files import Source
from cegn_dash.model.parameters import Parameters
from cegn_dash.modules.exclusive import LEVEL, keep_exclusive
from cegn_dash.modules.exclusive_chance import PERMUTATIONS, Search, chance_excess, chance_p
from cegn_dash.pipeline import stages
from cegn_dash.pipeline.plan import Plan, StageInputs
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Scratch
from cegn_dash.simulation.genes import genes_around
from cegn_dash.stats.enrichment import Matched

SHARED = (120, 80, 60, 40)
PLANTED = 60
REACTOME = public_data.FOLDER / "data/gene-sets/Pathways_Reactome_Homo_sapiens_EntrezID.gmt"


class Design(NamedTuple):
    """Sets with four shared modules among noise."""

    name: str
    subjects: tuple[int, ...]
    named: int = 1
    """The first so many sets are those of `exclusive_to`."""
    paired: bool = False
    """Whether the sets have the same subjects."""
    repeats: int = 1
    """A subject's samples in a set. The subject explains half of every gene's variance."""
    unsigned: bool = False
    genes: int = 1000


DESIGNS = [
    Design("10 against 10", (10, 10)),
    Design("20 against 20", (20, 20)),
    Design("20 against 20, 3,000 genes", (20, 20), genes=3000),
    Design("50 against 50", (50, 50)),
    Design("10 against 50", (10, 50)),
    Design("20 against 50", (20, 50)),
    Design("50 against 10", (50, 10)),
    Design("20 against 20, unsigned", (20, 20), unsigned=True),
    Design("10 against 20 and 50", (10, 20, 50)),
    Design("20 against 20 and 20", (20, 20, 20)),
    Design("10 and 10 against 10", (10, 10, 10), named=2),
    Design("10 pairs", (10, 10), paired=True),
    Design("20 pairs", (20, 20), paired=True),
    Design("10 against 10 subjects, 3 samples each", (10, 10), repeats=3),
]


def draw(
    design: Design, rng: np.random.Generator, planted: int = 0
) -> tuple[list[Floats], list[Ints]]:
    """Return each set's values and subjects. The first `planted` genes are exclusive."""
    genes = design.genes
    sizes = [planted, *SHARED, genes - planted - sum(SHARED)]
    module = np.repeat(np.arange(len(sizes)), sizes)
    strength = rng.uniform(0.55, 0.95, genes) * (module < len(sizes) - 1)
    everyone = sum(design.subjects)
    own_seeds, own_noise = (rng.normal(size=(rows, everyone)) for rows in (len(sizes), genes))
    sets, subjects = [], []
    for at, count in enumerate(design.subjects):
        first = 0 if design.paired else sum(design.subjects[:at])
        who = np.repeat(first + np.arange(count), design.repeats)
        r = strength * ((module > 0) | (at < design.named))
        own = (
            r[:, None] * own_seeds[module][:, who] + np.sqrt(1 - r**2)[:, None] * own_noise[:, who]
        )
        fresh = genes_around(rng, rng.normal(size=(len(sizes), len(who)))[module], r)
        # Sets need not share a scale.
        sets.append(rng.normal(size=(genes, 1)) + rng.uniform(0.5, 2, (genes, 1)) * (own + fresh))
        subjects.append(who)
    return sets, subjects


def exclusive_plan(design: Design, sets: list[Floats], subjects: list[Ints]) -> Plan:
    """Plan the default analysis, at the customary power for the smallest set."""
    named = {f"Set{at}": values for at, values in enumerate(sets, 1)}
    samples = min(values.shape[1] for values in sets)
    power = (18 if samples < 20 else 16 if samples < 30 else 14 if samples < 40 else 12) / (
        1 + design.unsigned
    )
    options = {
        "exclusive_to": list(named)[: design.named],
        "network_type": "unsigned" if design.unsigned else "signed",
    }
    powers = dict.fromkeys(named, power)
    return Plan(StageInputs(named), Parameters.of(options), powers, subjects=tuple(subjects))


def without_test(plan: Plan) -> Plan:
    """Return the plan with permutations that every core beats, which leaves the rule alone."""
    untested = replace(plan)
    vars(untested)["exclusive_chance"] = stages.GIVEN("", np.full(PERMUTATIONS, -np.inf))
    return untested


def exclusive_rates(design: Design, studies: int, real: Floats | None = None) -> dict[str, float]:
    """Return how often a study without an exclusive module is given one.

    "search" is the test's own level: how often the search of the real sets beats the permutations'.
    With `real` values, each study deals their samples out at random.
    """
    rng, rows = np.random.default_rng(1), []
    for _ in range(studies):
        if real is None:
            sets, subjects = draw(design, rng)
        else:
            subjects = np.split(rng.permutation(real.shape[1]), np.cumsum(design.subjects))[:-1]
            sets = [real[:, own] for own in subjects]
        plan, runner = exclusive_plan(design, sets, subjects), Runner(Scratch())
        by_chance = runner.get(plan.exclusive_chance).load()
        search = Search(sets[: design.named], sets[design.named :], design.unsigned)
        rows.append(
            {
                "false without the test": runner.get(without_test(plan).merged).load().any(),
                "false": runner.get(plan.merged).load().any(),
                "search": chance_p(search(search.home), by_chance) <= LEVEL,
            }
        )
    return dict(pd.DataFrame(rows).mean())


def exclusive_power(design: Design, studies: int) -> dict[str, float]:
    """Return how often a module holds most of a planted one, and consists mostly of it."""

    def holds(labels: Ints) -> bool:
        sizes = np.bincount(labels)
        inside = np.bincount(labels[:PLANTED], minlength=len(sizes))
        return bool((2 * inside > np.maximum(sizes, PLANTED))[1:].any())

    rng, rows = np.random.default_rng(2), []
    for _ in range(studies):
        plan, runner = exclusive_plan(design, *draw(design, rng, PLANTED)), Runner(Scratch())
        plans = {"found without the test": without_test(plan), "found": plan}
        rows.append({name: holds(runner.get(own.merged).load()) for name, own in plans.items()})
    return dict(pd.DataFrame(rows).mean())


def exclusive_seconds(samples: int, genes: int = 20_000) -> dict[str, float]:
    """Return the time of the permutations, and of checking a cut of 50 branches."""
    design = Design("", (samples, samples), genes=genes)
    sets, _ = draw(design, np.random.default_rng(1), PLANTED)
    sets[0][1000:11000] += np.random.default_rng(2).normal(0, 2, (50, samples)).repeat(200, axis=0)
    labels = np.zeros(genes, np.int64)
    labels[1000:11000] = 1 + np.arange(10_000) // 200
    finder = StageInputs({"named": sets[0]}).finder
    few = [x[:100] for x in sets]
    keep_exclusive(labels[1000:1100], finder, sets[1:], chance_excess(few[:1], few[1:]), False)
    started = time.perf_counter()
    by_chance = chance_excess(sets[:1], sets[1:])
    permuted = time.perf_counter()
    keep_exclusive(labels, finder, sets[1:], by_chance, False)
    return {"permutations, once": permuted - started, "each cut": time.perf_counter() - permuted}


def biased_collection(terms: int) -> tuple[Collection, "pd.Index[str]", dict[str, Ints]]:
    """Return random terms that know 80% of the modules' genes and 30% of grey, with the ids of
    3,000 genes and five modules.
    """
    rng, ids = np.random.default_rng(0), pd.Index([f"G{k}" for k in range(3000)])
    modules = {f"M{k}": np.arange(200 * k, 200 * k + 200) for k in range(5)}
    known = ids[rng.random(len(ids)) < np.where(np.arange(len(ids)) < 1000, 0.8, 0.3)]
    sets = {f"T{k}": list(rng.choice(known, rng.integers(20, 300), False)) for k in range(terms)}
    return Collection.of("random terms", sets), ids, modules


def enrichment_rates(
    collection: Collection, ids: "pd.Index[str]", modules: dict[str, Ints], shuffles: int
) -> dict[str, float]:
    """Return how often modules are enriched once the collection's genes have swapped their ids."""
    rng, hits = np.random.default_rng(1), []
    known = np.flatnonzero(pd.Index(collection.genes).isin(ids))
    for _ in range(shuffles):
        genes = collection.genes.copy()
        genes[known] = genes[rng.permutation(known)]
        table = Matched(replace(collection, genes=genes), pd.DataFrame(index=ids)).test(modules)
        hits.append(pd.Index(modules).isin(table["color"][table["fdr"] < 0.05]))
    return {"modules with an FDR hit": np.mean(hits), "runs with one": np.any(hits, axis=1).mean()}


def main() -> None:
    """Print one table."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", choices=["exclusive", "melanoma", "enrichment", "speed"])
    parser.add_argument("--studies", type=int, default=100, help="for each design")
    options = parser.parse_args()
    if options.table == "exclusive":
        for design in DESIGNS:
            rates = exclusive_rates(design, options.studies)
            _print(design.name, rates | exclusive_power(design, max(1, options.studies // 5)))
    elif options.table == "melanoma":
        _melanoma(options.studies)
    elif options.table == "speed":
        for samples in (20, 50, 200):
            seconds = {name: round(took, 2) for name, took in exclusive_seconds(samples).items()}
            print(f"{samples} samples a set, seconds:", seconds, flush=True)
    else:
        _enrichment(options.studies)


def _melanoma(studies: int) -> None:
    files = public_data.MELANOMA_COUNTS, public_data.MELANOMA_SAMPLES
    if public_data.available("Random splits of melanoma", *files):
        result = api.run(files[0], samples=files[1], split_by="visit", top_genes=1500)
        values = result.prepared.sets["Pre"].to_numpy()
        for design in (Design("20 against 20", (20, 20)), Design("10 against 40", (10, 40))):
            _print(design.name, exclusive_rates(design, studies, values))


def _enrichment(shuffles: int) -> None:
    cases = {f"{terms} random terms": biased_collection(terms) for terms in (3, 10, 200)}
    files = public_data.MELANOMA_COUNTS, public_data.MELANOMA_SAMPLES
    if public_data.available("Reactome on melanoma", *files, REACTOME):
        result = api.run(files[0], samples=files[1], split_by="visit", top_genes=4000)
        reactome = read_collection(Source.of(REACTOME, "Reactome"))
        cases["Reactome on melanoma"] = reactome, result.prepared.genes, result.membership.genes
    for name, case in cases.items():
        _print(name, enrichment_rates(*case, shuffles))
        with patch("cegn_dash.stats.enrichment.FEWEST_TERMS", np.inf):
            _print(f"{name}, against all genes", enrichment_rates(*case, shuffles))


def _print(name: str, rates: dict[str, float]) -> None:
    print(f"{name}:", ", ".join(f"{what} {rate:.1%}" for what, rate in rates.items()), flush=True)


if __name__ == "__main__":
    main()
