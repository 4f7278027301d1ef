"""Error rates and coverage on simulated studies in which the null hypothesis is true.

python -m benchmarks.null_calibration                  # the figures of docs/stability.md
python -m benchmarks.null_calibration --studies 2000   # more precise
"""

import argparse
from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash import api
from cegn_dash.modules.eigengenes import eigengene
from cegn_dash.stats.network_uncertainty import difference_intervals, permutation_p
from cegn_dash.stats.subject_draws import unrelated

MODULES, GENES_A_MODULE = 8, 20


class TwoSets(NamedTuple):
    """Two sets whose eigengene networks are the same."""

    name: str
    samples: tuple[int, int]
    shared: int = 0
    """The subjects that have a sample in both sets. They explain 70% of a module's variance."""
    declared: bool = True
    """Whether the analysis is told of them."""
    heavy_tails: bool = False
    repeats: tuple[int, ...] = (1,)
    """A subject's samples in a set, taken in turn. They differ only by the genes' noise."""


DESIGNS = [
    TwoSets("15 and 15", (15, 15)),
    TwoSets("30 and 30", (30, 30)),
    TwoSets("130 and 130", (130, 130)),
    TwoSets("20 and 80", (20, 80)),
    TwoSets("50 and 50, heavy tails", (50, 50), heavy_tails=True),
    TwoSets("8 pairs", (8, 8), 8),
    TwoSets("15 pairs", (15, 15), 15),
    TwoSets("50 pairs", (50, 50), 50),
    TwoSets("30 and 40, with 20 pairs", (30, 40), 20),
    TwoSets("20 and 20 subjects × 4", (20, 20), repeats=(4,)),
    TwoSets("20 pairs × 1 to 3", (20, 20), 20, repeats=(1, 3, 1, 2)),
    TwoSets("50 pairs, not declared", (50, 50), 50, declared=False),
]


def null_eigengenes(design: TwoSets, rng: np.random.Generator) -> list[np.ndarray]:
    """Return each set's eigengenes, computed from noisy genes around correlated seeds."""
    mixing = np.hstack([np.eye(MODULES), rng.normal(0, 0.7, (MODULES, 2))])
    mixing /= np.linalg.norm(mixing, axis=1, keepdims=True)

    def seeds(samples: int) -> np.ndarray:
        shape = (MODULES + 2, samples)
        return mixing @ (rng.standard_t(5, shape) if design.heavy_tails else rng.normal(size=shape))

    subjects, sets = seeds(design.shared), []
    for samples in design.samples:
        own = seeds(samples)
        own[:, : design.shared] = 0.7**0.5 * subjects + 0.3**0.5 * own[:, : design.shared]
        own = np.repeat(own, np.resize(design.repeats, samples), axis=1)
        genes = own[:, None] + rng.normal(0, 0.8, (MODULES, GENES_A_MODULE, own.shape[1]))
        sets.append(np.array([eigengene(module)[0] for module in genes]))
    return sets


def network_rates(design: TwoSets, studies: int, resamples: int = 399) -> dict[str, float]:
    """Return how often D and C are called different, and how often an interval holds 0."""
    rng = np.random.default_rng(1)
    first, second = unrelated(design.samples)
    shared = design.shared if design.declared else 0
    each = first, np.concatenate([first[:shared], second[shared:]])
    subjects = tuple(np.repeat(own, np.resize(design.repeats, len(own))) for own in each)
    p, covered = [], []
    for _ in range(studies):
        both = (*null_eigengenes(design, rng), subjects)
        p.append(permutation_p(*both, resamples, rng))
        low, high = difference_intervals(*both, resamples, rng)
        covered.append((low <= 0) & (high >= 0))
    of_c, of_d = np.array(p)[:, :-1], np.array(p)[:, -1]
    return {
        "D, p ≤ 0.05": np.mean(of_d <= 0.05),
        "D, p ≤ 0.01": np.mean(of_d <= 0.01),
        "C, p ≤ 0.05": np.mean(of_c <= 0.05),
        "coverage": np.mean(covered),
    }


def unrelated_sets(rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """Return two sets of 200 genes and 40 samples, whose four modules are drawn independently."""
    sets = {}
    for name in ("A", "B"):
        seeds = rng.normal(size=(4, 40))[rng.integers(0, 4, 200)]
        values = seeds + rng.normal(size=(200, 40)) * rng.uniform(0.4, 1.2, (200, 1))
        sets[name] = pd.DataFrame(values).add_prefix("g", axis=0).add_prefix(name, axis=1)
    return sets


def module_rates(studies: int) -> dict[str, float]:
    """Return how often consensus modules, and preservation, are found where there are none."""
    rng = np.random.default_rng(1)
    by_height, by_size, z = [], [], []
    for seed in range(studies):
        evidence = api.run(
            unrelated_sets(rng),
            transform="none",
            network_type="unsigned",
            power=6,
            min_module_size=12,
            permutations=19,
            preservation_permutations=30,
            seed=seed,
        ).evidence
        by_height.append(evidence["permutation_test"].set_index("height")["p"][0.95] <= 0.05)
        by_size.append((evidence["size_test"]["p"] <= 0.05).any())
        z.extend(evidence["module_preservation"]["z_summary"])
    return {
        "genes in modules at height 0.95, p ≤ 0.05": np.mean(by_height),
        "any module's size, p ≤ 0.05": np.mean(by_size),
        "Zsummary over 2": np.mean(np.array(z) > 2),
        "Zsummary over 10": np.mean(np.array(z) > 10),
    }


def main() -> None:
    """Print both tables, in percent."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=400, help="for each design")
    studies = parser.parse_args().studies
    rates = {design.name: network_rates(design, studies) for design in DESIGNS}
    print((100 * pd.DataFrame(rates).T).round(1).to_string(), flush=True)
    print(f"\nUnrelated sets, {studies // 5} studies")
    print((100 * pd.Series(module_rates(studies // 5))).round(1).to_string())


if __name__ == "__main__":
    main()
