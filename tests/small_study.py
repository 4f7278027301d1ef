"""A small study as the files that a user would upload."""

import numpy as np
import pandas as pd

from cegn_dash.simulation.genes import genes_around


def three_modules(names=("left", "right"), gene="{letter}{at}", sheet="sheet", trait="weight"):
    """Two sets with modules of 80, 60 and 40 genes, of which the last two correlate by 0.6."""
    rng = np.random.default_rng(1)
    planted = np.repeat([0, 1, 2], [80, 60, 40])
    ids = [gene.format(letter="ABC"[module], at=at) for at, module in enumerate(planted)]
    texts, sheets = {}, []
    for name in names:
        seeds = rng.normal(size=(3, 60))
        seeds[2] = 0.6 * seeds[1] + 0.8 * seeds[2]
        values = 8 + genes_around(rng, seeds[planted], rng.uniform(0.8, 0.95, len(ids)))
        samples = [f"{name}_{at}" for at in range(60)]
        texts[f"{name}.csv"] = pd.DataFrame(
            values.round(3), pd.Index(ids, name="gene"), samples
        ).to_csv()
        sheets.append(pd.DataFrame({"sample": samples, trait: seeds[0].round(2)}))
    return texts | {f"{sheet}.csv": pd.concat(sheets).to_csv(index=False)}
