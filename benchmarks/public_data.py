"""The folder of public data, which docs/public-data.md describes."""

import os
from pathlib import Path

FOLDER = Path(os.environ.get("CEGN_PUBLIC_DATA") or Path(__file__).parents[2] / "shared").resolve()
LIVER = {sex: FOLDER / "data" / "mouse-liver" / f"Liver{sex}3600.csv" for sex in ("Female", "Male")}
MELANOMA_COUNTS = FOLDER / "data" / "melanoma" / "counts.csv.gz"
MELANOMA_SAMPLES = FOLDER / "data" / "melanoma" / "samples.csv"
REMEDY = "Set CEGN_PUBLIC_DATA to a folder that is laid out as in docs/public-data.md."


def available(case: str, *files: Path) -> bool:
    """Tell whether a case has its files, and print why it is skipped if not."""
    if missing := [file.relative_to(FOLDER).as_posix() for file in files if not file.is_file()]:
        print(f"Skipped {case}, which needs {', '.join(missing)}. {REMEDY}", flush=True)
    return not missing
