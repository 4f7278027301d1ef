"""The false consensus modules that removing small groups across two sets would give.

python -m benchmarks.null_removal   # the limits of docs/preparation.md
"""

import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd

from cegn_dash import api
from cegn_dash.prep.adjust import MOST_LEAKED, coded, leaked_share

SAMPLES, STUDIES = 40, 40


def false_modules(size: int) -> dict[str, float]:
    """Remove groups of so many samples from each set, of which the second is pure noise."""
    rng, found = np.random.default_rng(1), []
    sheet = pd.DataFrame({"sample": [f"s{k}" for k in range(2 * SAMPLES)]})
    sheet["visit"] = np.repeat(["first", "second"], SAMPLES)
    sheet["group"] = [f"g{k // size}" for k in range(SAMPLES)] * 2
    for _ in range(STUDIES):
        x = rng.normal(size=(400, 2 * SAMPLES))
        x[:300, :SAMPLES] *= 0.4
        x[:300, :SAMPLES] += 0.92 * np.repeat(rng.normal(size=(3, SAMPLES)), 100, axis=0)
        matrix = pd.DataFrame(x, columns=sheet["sample"].tolist()).add_prefix("g", axis=0)
        options = {"split_by": "visit", "transform": "none", "power": 12, "remove": "group"}
        with (
            patch("cegn_dash.prep.adjust.MOST_LEAKED", 1),
            warnings.catch_warnings(action="ignore"),
        ):
            found.append(bool(api.run(matrix, samples=sheet, **options).colors))
    share = leaked_share([coded(sheet["group"], numeric=False)], sheet["visit"])
    return {"leaked": share, "refused": share > MOST_LEAKED, "with a module": np.mean(found)}


if __name__ == "__main__":
    rows = {f"{size} and {size}": false_modules(size) for size in (1, 2, 3, 4, 5, 7, 10, 20)}
    print(pd.DataFrame(rows).T.to_string())
