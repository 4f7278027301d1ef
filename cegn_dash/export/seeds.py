"""The seeds of a result's evidence, whose kinds may come from runs with different ones."""

from collections import defaultdict

from cegn_dash.export.templating import series
from cegn_dash.model.parameters import FIELDS
from cegn_dash.results.result import Result


def seeded_otherwise(result: Result) -> dict[str, dict[str, int]]:
    """Return the `count` and `seed` of each kind of evidence that has a seed of its own."""
    return {
        option: {"count": count, "seed": result.other_seeds[option]}
        for option, count in _counts(result).items()
        if option in result.other_seeds
    }


def seeds_text(result: Result) -> str:
    """Write '1', or '1 for the bootstraps, and 7 for the gene permutations'."""
    usual = result.parameters.resampling.seed
    kinds: dict[int, list[str]] = defaultdict(list)
    for option in _counts(result):
        kinds[result.other_seeds.get(option, usual)].append(f"the {FIELDS[option].title}".lower())
    if len(kinds) < 2:
        return str(next(iter(kinds), usual))
    *others, last = (f"{seed} for {series(own)}" for seed, own in kinds.items())
    return f"{', '.join(others)}, and {last}"


def _counts(result: Result) -> dict[str, int]:
    asked = result.parameters.resampling.model_dump(exclude={"seed"})
    return {option: count for option, count in asked.items() if count}
