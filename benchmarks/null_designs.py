"""How often each test gives p < 0.05 in whole analyses of studies in which nothing is true.

python -m benchmarks.null_designs                  # the figures of docs/study-design.md
python -m benchmarks.null_designs --studies 1000   # more precise
"""

import argparse
import warnings
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cegn_dash import api
from cegn_dash.model.notices import AnalysisWarning
from cegn_dash.results.result import Result

MODULES, GENES_A_MODULE, TRAITS, OUTCOMES = 10, 12, 8, 4


class NullStudy(NamedTuple):
    """A design. Its traits, groups, sets and survival have nothing to do with expression."""

    name: str
    subjects: tuple[int, ...]
    """The number in each set."""
    shared: bool = False
    """Whether the sets begin with the same subjects."""
    samples: tuple[int, ...] = (1,)
    """The samples of a subject in a set, taken in turn. A subject explains 60% of the variance."""
    batches: str = ""
    """The option that is told of three batches, which shift expression and hold uneven outcomes."""
    rare: int = 0
    """If so many subjects have each trait, the modules are lognormal."""
    spread: float = 1
    """The modules' standard deviation in the last set, over that in the others."""


STUDIES = [
    NullStudy("10 and 10 subjects", (10, 10)),
    NullStudy("10 and 60 subjects", (10, 60)),
    NullStudy("80, and 20 of twice the spread", (80, 20), spread=2),
    NullStudy("40, and 12 of twice the spread, × 2 samples", (40, 12), samples=(2,), spread=2),
    NullStudy("4 sets of 40", (40,) * 4),
    NullStudy("10 pairs", (10, 10), shared=True),
    NullStudy("50 pairs", (50, 50), shared=True),
    NullStudy("20 pairs and 20 single", (40, 20), shared=True),
    NullStudy("30 subjects, 3 in a second set", (30, 3), shared=True, samples=(1, 1, 4)),
    NullStudy("20 subjects × 4 samples", (20,), samples=(4,)),
    NullStudy("10 subjects × 1 to 8 samples", (10,), samples=(1, 2, 3, 8, 1)),
    NullStudy("15 pairs × 1 to 3 samples", (15, 15), shared=True, samples=(1, 3, 2, 1)),
    NullStudy("24 subjects, batch removed", (24,), batches="remove"),
    NullStudy("60 and 30, batch removed", (60, 30), batches="remove"),
    NullStudy("20 pairs, batch adjusted for", (20, 20), shared=True, batches="adjust_for"),
    NullStudy("3 of 50 have the trait", (50,), rare=3),
    NullStudy("5 of 50 have it, in pairs", (50, 50), shared=True, rare=5),
]


def null_tables(study: NullStudy, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return a matrix and its sheet."""
    starts = np.cumsum([0, *study.subjects[:-1]]) * (not study.shared)
    each = [
        np.repeat(start + np.arange(count), np.resize(study.samples, count))
        for start, count in zip(starts, study.subjects, strict=True)
    ]
    subject = np.concatenate(each)
    count, size = subject.max() + 1, len(subject)
    draw = rng.lognormal if study.rare else rng.normal
    seeds = 0.6**0.5 * draw(size=(MODULES, count))[:, subject] + 0.4**0.5 * draw(
        size=(MODULES, size)
    )
    seeds[:, -len(each[-1]) :] *= study.spread
    batch = np.arange(count) % 3
    seeds += bool(study.batches) * rng.normal(size=(MODULES, 3))[:, batch[subject]]
    noise = rng.normal(0, 0.45, (MODULES * GENES_A_MODULE, size))
    matrix = pd.DataFrame(np.repeat(seeds, GENES_A_MODULE, axis=0) + noise)
    matrix = matrix.add_prefix("g", axis=0).add_prefix("s", axis=1)

    lean = bool(study.batches) * (batch - 1)
    sheet: dict[str, Any] = {"sample": matrix.columns, "patient": [f"P{k}" for k in subject]}
    sheet["arm"] = np.repeat([f"set {k}" for k in range(len(each))], list(map(len, each)))
    sheet["batch"] = np.array(list("xyz"))[batch][subject]
    sheet["outcome"] = (rng.random(count) < 0.5 + 0.3 * lean).astype(int)[subject]
    sheet["kind"] = np.array(list("abc"))[rng.permutation(count) % 3][subject]
    for k in range(TRAITS):
        if study.rare:
            sheet[f"trait{k}"] = (rng.permutation(count) < study.rare).astype(int)[subject]
        elif k % 2:
            sheet[f"trait{k}"] = rng.normal(size=size) + lean[subject]
        else:
            sheet[f"trait{k}"] = (rng.normal(size=count) + lean)[subject]
    for k in range(OUTCOMES):
        death, last_seen = rng.exponential(np.exp(lean)), rng.exponential(3, count)
        sheet[f"t{k}"] = np.minimum(death, last_seen)[subject]
        sheet[f"e{k}"] = (death < last_seen).astype(int)[subject]
    return matrix, pd.DataFrame(sheet)


def analysed(study: NullStudy, rng: np.random.Generator) -> Result:
    """Return the analysis of a new study, whose subjects are recognised by default."""
    matrix, sheet = null_tables(study, rng)
    options: dict[str, Any] = {study.batches: "batch"} if study.batches else {}
    options |= {"protect": "outcome"} if study.batches == "remove" else {}
    with warnings.catch_warnings(action="ignore", category=AnalysisWarning):
        return api.run(
            matrix,
            samples=sheet,
            split_by="arm" if len(study.subjects) > 1 else None,
            transform="none",
            power=12,
            min_module_size=6,
            merge_cut_height=0.1,
            trait={"batch": "ignore", "kind": "ignore"},
            survival={f"S{k}": f"t{k},e{k}" for k in range(OUTCOMES)},
            **options,
        )


def p_values(result: Result) -> "dict[str, pd.Series[float]]":
    """Return the p of every test, by its kind."""
    tests, traits, several = result.comparisons, result.traits, len(result.sets) > 1
    found = {
        "trait": traits.loc[traits["set"].isin(result.sets), "p"],
        "outcome": traits.loc[traits["set"].isin(result.sets) & traits["trait"].eq("outcome"), "p"],
        "group": tests.across_groups("kind")["p"],
        "gene": tests.significance("trait0")["p"],
        "survival": tests.survival["p"],
        "proportional": tests.survival["proportional_p"],
    }
    if several:
        assert tests.shifts is not None
        found["combined"] = traits.loc[traits["set"] == tests.overall, "p"]
        found["heterogeneity"] = traits["heterogeneity_p"]
        found |= {"difference": tests.differences["p"], "shift": tests.shifts["p"]}
        found["module pair"] = result.networks.differences["p"]
    return found


def null_rates(study: NullStudy, studies: int) -> dict[str, float]:
    """Return each test's share of p under 0.05, and the trait tests' under 0.001."""
    rng, pooled = np.random.default_rng(1), defaultdict(list)
    for _ in range(studies):
        if (result := analysed(study, rng)).colors:
            for kind, p in p_values(result).items():
                pooled[kind] += p.dropna().tolist()
    rates = {kind: np.mean(np.array(p) < 0.05) for kind, p in pooled.items() if p}
    return rates | {"trait, p < 0.001": np.mean(np.array(pooled["trait"]) < 0.001)}


def main() -> None:
    """Print the table, in percent."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=200, help="for each design")
    studies = parser.parse_args().studies
    rates = {study.name: null_rates(study, studies) for study in STUDIES}
    print((100 * pd.DataFrame(rates).T).round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main()
