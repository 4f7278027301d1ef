"""Two sets with modules of 50, 40 and 32 genes, and 18 genes of noise."""

import numpy as np
import pandas as pd

import cegn_dash
from cegn_dash.simulation.genes import genes_around

PLANTED = np.repeat([1, 2, 3, 0], [50, 40, 32, 18])
MARKUP = '</script><img src=x onerror="console.error(1)">'
AWKWARD = [
    MARKUP,
    "=1+1",
    "SEPT2",
    "1e5",
    "a,\"b\" 'c' (d:e);",
    "../up/slash",
    'back\\"); stop("ran',
    "基因-ген",
    "{{ 7*7 }} %{x} $a$",
]
AWKWARD_SETS = ['../=<b>"A",</b>', '"); stop("ran") # 肝']


def tables():
    rng = np.random.default_rng(0)
    genes = pd.Index([f"G{k}" for k in range(len(PLANTED))], name="gene")
    sets, sheets = {}, []
    for name, count in {"A": 32, "B": 36}.items():
        seeds, samples = rng.normal(size=(4, count)), [f"{name}_{k}" for k in range(count)]
        strength = np.where(PLANTED, np.linspace(0.95, 0.75, len(PLANTED)), 0)
        values = 8 + genes_around(rng, seeds[PLANTED], strength)
        sets[name] = pd.DataFrame(values.round(3), genes, samples)
        sets[name].insert(0, "arm", np.resize(["p", "q"], len(genes)))
        sex = np.resize(["female", "male"], count)
        sheets.append(pd.DataFrame({"sample": samples, "weight": seeds[2].round(3), "sex": sex}))
    return sets, pd.concat(sheets, ignore_index=True)


def awkward_result():
    """The first genes and samples, the sets, a trait, an annotation and a term are oddly named."""
    sets, sheet = tables()
    genes = {f"G{k}": name for k, name in enumerate(AWKWARD)}
    samples = {f"A_{k}": name for k, name in enumerate(AWKWARD)}
    renamed = {
        name: frame.rename(index=genes, columns=samples | {"arm": "=arm/<i>"})
        for name, frame in zip(AWKWARD_SETS, sets.values(), strict=True)
    }
    return cegn_dash.run(
        renamed,
        samples=sheet.replace(samples).rename(columns={"weight": f"={MARKUP}"}),
        gene_sets={
            f"={MARKUP}": [*AWKWARD, *(f"G{k}" for k in range(10, 40))],
            "other": [f"G{k}" for k in range(40, 140)],
        },
        power=12,
        set_modules=True,
        gene_category="=arm/<i>",
    )
