"""Studies with planted modules, after the simulation of Langfelder and Horvath (2007)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.model import limits
from cegn_dash.model.arrays import Flags, Floats, Ints
from cegn_dash.model.errors import InputError
from cegn_dash.model.options import Group
from cegn_dash.simulation.genes import genes_around

BACKGROUND = "none"
"""The true module of a gene that follows no seed."""
MOST_VALUES = 50_000_000
_PERCENT_IN_MODULES = 70
_WITHIN_BLOCK = 0.5
_WITH_TRAIT = 0.7
_LEVEL = 8


class _Recipe(Group):
    """The limits of `simulate`'s options."""

    genes: int = Field(ge=20, le=limits.GENES)
    samples: tuple[Annotated[int, Field(ge=4, le=limits.SAMPLES)], ...] = Field(
        min_length=1,
        max_length=limits.SETS,
        json_schema_extra={
            "expects": f"a list of 1 to {limits.SETS} whole numbers from 4 to {limits.SAMPLES:,}"
        },
    )
    noise: float = Field(ge=0, le=10)
    seed: int = Field(ge=0)
    blocks: int = Field(ge=1, le=100)
    smallest_module: int = Field(ge=5)
    absent: float = Field(ge=0, le=0.5)


@dataclass(frozen=True, eq=False, repr=False)
class Simulation:
    """A simulated study and its truth. Modules are M1, M2, …, block by block."""

    sets: dict[str, pd.DataFrame]
    """Each set's matrix, genes × samples, on a logarithmic scale."""
    samples: pd.DataFrame
    """A row a sample: sample, weight (follows the first module), responder (follows the last)."""
    modules: "pd.Series[str]"
    """Each gene's true module, or `BACKGROUND`."""
    presence: pd.DataFrame
    """Modules × sets: whether the module's genes follow their seed there."""
    eigengenes: dict[str, pd.DataFrame]
    """Each set's seeds, samples × the modules that it has."""

    def __repr__(self) -> str:
        sizes = f"{len(self.presence)} modules of {len(self.modules):,} genes"
        return f"<Simulation: {sizes} in {list(self.sets)}>"

    @property
    def shared(self) -> list[str]:
        """The modules that every set has, which a consensus should find."""
        return list(self.presence.index[self.presence.all(axis=1)])


def simulate(
    *,
    genes: int = 3000,
    samples: Sequence[int] = (55, 65),
    noise: float = 0.0,
    seed: int = 1,
    blocks: int = 5,
    smallest_module: int = 50,
    absent: float = 0.2,
) -> Simulation:
    """Simulate sets that share most of their modules.

    A gene is r·seed + √(1 − r²)·ε + noise·ε′, with r uniform from 0.6 to 1. Studies that differ
    only in `noise` have the same truth and the same draws.

    Args:
        genes: The number of genes, of which 70% are in modules.
        samples: The number of samples in each set.
        noise: The standard deviation of the noise that is added to genes of unit variance.
        seed: The same seed gives the same study.
        blocks: The number of blocks, each of 2 to 4 correlated modules.
        smallest_module: The fewest genes in a module.
        absent: The share of the modules that each set lacks.

    Returns:
        The sets and their sample sheet, with the true modules and eigengenes.

    Example:
        >>> truth = cegn.simulate(genes=1000, samples=(30, 40), noise=0.2)
        >>> {name: matrix.shape for name, matrix in truth.sets.items()}
        {'Set1': (1000, 30), 'Set2': (1000, 40)}
        >>> int((truth.modules != "none").sum())
        700
    """
    return _draw(_Recipe.pick(locals()))


def _draw(recipe: _Recipe) -> Simulation:
    if (count := recipe.genes * sum(recipe.samples)) > MOST_VALUES:
        raise InputError(
            f"`genes` and `samples` ask for {count:,} values, and the limit is {MOST_VALUES:,}."
        )
    rng = np.random.default_rng(recipe.seed)
    block, planted = _plant(rng, recipe)
    present = _presence(rng, len(block), recipe)
    strength = rng.uniform(0.6, 1, recipe.genes)
    names = pd.Index([f"M{k}" for k in range(1, len(block) + 1)], name="module")
    genes = pd.Index(_numbered("SIM", recipe.genes), name="gene")

    sets, eigengenes, sheets = {}, {}, []
    for number, (size, has) in enumerate(zip(recipe.samples, present.T, strict=True), 1):
        name = f"Set{number}"
        samples = pd.Index(_numbered(f"{name}_", size), name="sample")
        common = rng.normal(size=(recipe.blocks, size))[block]
        seeds = genes_around(rng, common, np.full(len(block), np.sqrt(_WITHIN_BLOCK)))
        values = genes_around(rng, seeds[planted], strength * (has[planted] & (planted >= 0)))
        values += recipe.noise * rng.normal(size=values.shape)
        sets[name] = pd.DataFrame((_LEVEL + values).round(4), genes, samples.rename(None))
        eigengenes[name] = pd.DataFrame(seeds[has].T, samples, names[has])
        sheets.append(_traits(rng, samples, seeds))
    return Simulation(
        sets,
        pd.concat(sheets, ignore_index=True),
        pd.Series(np.array([*names, BACKGROUND])[planted], genes, name="module"),
        pd.DataFrame(present, names, list(sets)),
        eigengenes,
    )


def _plant(rng: np.random.Generator, recipe: _Recipe) -> tuple[Ints, Ints]:
    """Return each module's block, and each gene's module or −1."""
    room = recipe.genes * _PERCENT_IN_MODULES // 100
    one_each = recipe.blocks * recipe.smallest_module
    if room < 2 * one_each:
        needed = -(-2 * one_each * 100 // _PERCENT_IN_MODULES)
        raise InputError(
            f"`genes` is {recipe.genes:,}, but these modules need at least {needed:,}. "
            "Raise it, or lower `blocks` or `smallest_module`."
        )
    counts = rng.integers(2, min(4, room // one_each) + 1, recipe.blocks)
    block = np.repeat(np.arange(recipe.blocks), counts)
    spare = room - len(block) * recipe.smallest_module
    sizes = recipe.smallest_module + rng.multinomial(spare, rng.dirichlet(np.ones(len(block))))
    planted = np.repeat(np.arange(-1, len(block)), [recipe.genes - room, *sizes])
    return block, rng.permutation(planted)


def _presence(rng: np.random.Generator, modules: int, recipe: _Recipe) -> Flags:
    sets, lacking = len(recipe.samples), round(recipe.absent * modules)
    present = np.column_stack([rng.permutation(modules) >= lacking for _ in range(sets)])
    # A module that no set has would be background under another name.
    lost = np.flatnonzero(~present.any(axis=1))
    present[lost, rng.integers(sets, size=len(lost))] = True
    return present


def _traits(rng: np.random.Generator, samples: "pd.Index[str]", seeds: Floats) -> pd.DataFrame:
    weight, response = genes_around(rng, seeds[[0, -1]], np.full(2, _WITH_TRAIT))
    return pd.DataFrame(
        {
            "sample": samples,
            "weight": (32 + 4 * weight).round(1),
            "responder": np.where(response > 0, "yes", "no"),
        }
    )


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{k:0{len(str(count))}}" for k in range(1, count + 1)]
