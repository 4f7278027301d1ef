"""How often motifs are found in modules that have none: `python -m benchmarks.null_motifs`.

Sequences are random, and are scanned for random matrices as a run scans them.
"""

import numpy as np
import pandas as pd

from cegn_dash.model.motifs import MotifSites
from cegn_dash.model.progress import ignore
from cegn_dash.pipeline.motifs import scan
from cegn_dash.stats.gene_sequences import composition
from cegn_dash.stats.motif_enrichment import fit_carriers, motif_enrichment
from cegn_dash.stats.p_values import false_discovery_rate

DESIGNS = {
    "alike": (),
    "GC differs": ("gc",),
    "length differs": ("length",),
    "sites cluster": ("clusters",),
    "all three": ("gc", "length", "clusters"),
}
SHARES = (0.01, 0.02, 0.03, 0.05, 0.1, 0.25)
"""The modules' shares of the genes."""


def random_dna(rng: np.random.Generator, length: int, gc: float = 0.5) -> bytes:
    """Return independent bases."""
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    return rng.choice(np.frombuffer(b"ACGT", np.uint8), length, p=shares).tobytes()


def null_tests(design: str, genes: int, motifs: int, draws: int, seed: int = 0) -> pd.DataFrame:
    """Return the tests of many draws of modules, which lean to high or low GC and length."""
    rng, faults = np.random.default_rng(seed), DESIGNS[design]
    gc, size = rng.normal(size=(2, genes)) * [["gc" in faults], ["length" in faults]]
    lengths, contents = (800 * np.exp(0.6 * size)).astype(int), np.clip(0.5 + 0.1 * gc, 0.2, 0.8)
    bases = [random_dna(rng, *own) for own in zip(lengths, contents, strict=True)]
    if "clusters" in faults:  # Half of every third sequence is a tandem repeat.
        bases[::3] = [own[: len(own) // 2] + own[-40:] * (len(own) // 80) for own in bases[::3]]
    matrices = [
        rng.dirichlet(0.6 * np.array([1 - own, own, own, 1 - own]), rng.integers(6, 16)).T
        for own in rng.uniform(0.1, 0.9, motifs)
    ]
    counts, made = scan(ignore, bases, matrices), composition(bases)
    ids, rows = list(map(str, range(motifs))), np.arange(genes)
    sites = MotifSites(
        ids, ids, list(map(str, rows)), rows, made, counts, fit_carriers(counts, made)
    )
    modules = {}
    for at, share in enumerate(SHARES * draws):
        leaning = rng.choice([-1, 1], 2) @ [gc, size] + rng.gumbel(size=genes)
        modules[str(at)] = np.argsort(-leaning)[: int(share * genes)]
    return motif_enrichment(sites, modules)


def rates(tests: pd.DataFrame) -> dict[str, float]:
    """Return the shares of small p, and of modules with any motif at an FDR of 0.05."""
    found = {}
    for name in ("p", "p_poisson"):
        p = tests[name].dropna()
        least = p.groupby(tests["color"]).agg(lambda own: false_discovery_rate(own.values).min())
        found |= {f"{name} < {level}": (p < level).mean() for level in (0.05, 0.001)}
        found[f"modules by {name}"] = (least < 0.05).mean()
    return found


if __name__ == "__main__":
    table = {
        (genes, name): pd.DataFrame(
            rates(null_tests(name, genes, 200, 25, seed)) for seed in range(4)
        ).mean()
        for genes in (4000, 600)
        for name in DESIGNS
    }
    print(pd.DataFrame(table).T.to_string(float_format="{:.2%}".format))
