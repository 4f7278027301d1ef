"""The example trial. It is simulated: its genes and patients stand for nothing real.

Each patient has a biopsy before treatment and one on it. Module A falls in responders alone, B
rises in everyone, and a high C lowers the hazard of death. D differs between the two sites.
"""

import numpy as np
import pandas as pd

from cegn_dash.simulation.genes import genes_around

PATIENTS = 48
MODULES = {"A": 160, "B": 130, "C": 100, "D": 80, "E": 60}
BACKGROUND = 170


def trial_tables(seed: int = 2017) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the matrix, with the planted module as annotation, and the sample sheet."""
    rng = np.random.default_rng(seed)
    patient, on = np.repeat(np.arange(PATIENTS), 2), np.tile([False, True], PATIENTS)
    responds, north = (rng.permutation(PATIENTS) < PATIENTS * share for share in (0.4, 0.5))
    own = rng.normal(size=(len(MODULES) + 1, PATIENTS))
    seeds = 0.8 * own[:, patient] + 0.6 * rng.normal(size=(len(own), len(patient)))
    seeds[0] -= 1.3 * on * responds[patient]
    seeds[1] += 0.8 * on
    seeds[3] += north[patient]
    death, last_seen = rng.exponential(24 * np.exp(own[2])), rng.uniform(24, 60, PATIENTS)

    planted = np.repeat(np.arange(len(own)), [*MODULES.values(), BACKGROUND])
    strength = rng.uniform(0.6, 0.95, len(planted)) * (planted < len(MODULES))
    values = rng.uniform(5, 11, (len(planted), 1)) + genes_around(rng, seeds[planted], strength)
    sheet = pd.DataFrame(
        {
            "patient": [f"P{k + 1:02}" for k in patient],
            "visit": np.where(on, "On", "Pre"),
            "site": np.where(north, "north", "south")[patient],
            "responder": np.where(responds, "yes", "no")[patient],
            "OS_months": np.minimum(death, last_seen).round(1)[patient],
            "OS_event": (death <= last_seen).astype(int)[patient],
        }
    )
    sheet.insert(0, "sample", sheet["patient"] + "_" + sheet["visit"])
    genes = pd.Index([f"SIM{k:04}" for k in range(1, len(planted) + 1)], name="gene")
    matrix = pd.DataFrame(values.round(3), genes, sheet["sample"].tolist())
    matrix.insert(0, "planted_module", np.array([*MODULES, "none"])[planted])
    return matrix, sheet
