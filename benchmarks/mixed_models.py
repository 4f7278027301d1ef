"""The time of 100 modules × 200 traits with repeated subjects, against R's lmerTest.

python -m benchmarks.mixed_models   # needs Debian's r-cran-lmertest
"""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from cegn_dash.stats.effects import effects

MODULES, TRAITS, SUBJECTS, FITS_IN_R = 100, 200, 60, 200
IN_R = f"""
suppressMessages(library(lmerTest))
d <- read.csv("study.csv")
fit <- function(k) {{
  model <- suppressMessages(lmer(d[[k]] ~ d$x + (1 | d$subject)))
  coef(summary(model))[2, 5]
}}
invisible(fit(1))
seconds <- system.time(p <- sapply(rep_len(1:{MODULES}, {FITS_IN_R}), fit))[["elapsed"]]
cat(seconds, p[1:{MODULES}])
"""


def main() -> None:
    """Print both times and how far the p-values differ. R's time is scaled up from a few fits."""
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(SUBJECTS), rng.integers(1, 4, SUBJECTS))
    y = rng.normal(size=(MODULES, SUBJECTS))[:, subjects] + rng.normal(
        size=(MODULES, len(subjects))
    )
    traits = rng.normal(size=(TRAITS, SUBJECTS))[:, subjects]
    traits[1::2] = rng.normal(size=traits[1::2].shape)
    traits[2:][rng.random(traits[2:].shape) < 0.05] = np.nan
    nothing = np.empty((len(subjects), 0))
    effects(y, traits[0], nothing, subjects)  # Loads the compiled code.
    start = time.perf_counter()
    found = [effects(y, x, nothing, subjects) for x in traits]
    ours = time.perf_counter() - start

    with TemporaryDirectory() as folder:
        table = pd.DataFrame(y.T).assign(x=traits[0], subject=subjects)
        table.to_csv(Path(folder, "study.csv"), index=False)
        printed = subprocess.check_output(["Rscript", "-e", IN_R], cwd=folder, text=True)
    seconds, *p = map(float, printed.split())
    theirs, mixed = seconds * MODULES * TRAITS / FITS_IN_R, found[0].test == "mixed"
    print(f"cegn-dash {ours:.2f} s, lmerTest {theirs:.0f} s: 1/{theirs / ours:.0f} of its time")
    print(f"Largest relative difference in p: {abs(found[0].p / p - 1)[mixed].max():.1e}")


if __name__ == "__main__":
    main()
