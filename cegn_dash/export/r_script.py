"""An R script that finds the same modules with WGCNA. No name that a user chose enters its code."""

from pathlib import Path

import pandas as pd

from cegn_dash.export.templating import render
from cegn_dash.io.csv_writer import write_csv
from cegn_dash.model.parameters import Parameters
from cegn_dash.results.name_columns import with_name_columns
from cegn_dash.results.result import Result


def write_r_script(result: Result, folder: Path) -> None:
    """Write repeat.R with the prepared matrices and our modules. R calibrates to its first set."""
    folder.mkdir(exist_ok=True)
    names = sorted(result.sets, key=lambda name: name != result.gene_networks.reference_set)
    files = [f"set{number}.csv" for number in range(1, len(names) + 1)]
    for name, file in zip(names, files, strict=True):
        write_csv(result.prepared.sets[name].reset_index(allow_duplicates=True), folder / file)
    write_csv(pd.DataFrame({"file": files, "set": names}), folder / "sets.csv")
    modules = result.modules[["gene", "module", "color"]]
    write_csv(with_name_columns(modules, {"color": result.names}), folder / "modules.csv")
    (folder / "repeat.R").write_text(_script(result, names), "utf-8")


def _script(result: Result, names: list[str]) -> str:
    options = result.parameters
    calibrated = len(names) > 1 and not options.network.hard_threshold
    calibration = options.consensus.calibration if calibrated else "none"
    return render(
        "repeat.R",
        options=options.options(),
        lacking=_lacking_in_r(options),
        blockwise=_fits_blockwise(options) and calibration != "full",
        powers=[float(result.powers[name]) for name in names],
        calibration=calibration,
        height=float(result.fit.cut_height),
    )


def _lacking_in_r(options: Parameters) -> str:
    method = options.method
    if method.exclusive_to:
        return "exclusive modules"
    if method.consensus != "overlap":
        return "generalised consensus"
    return {"wgcna": "", "pls": "PLS network", "kmeans": "k-means modules"}[method.finder]


def _fits_blockwise(options: Parameters) -> bool:
    """Tell whether R's one-call functions will do. They always prune and cut by the hybrid method.

    With bicor they prune and merge by other correlations than they build the network with.
    """
    network = options.network
    plain = network.correlation == "pearson" and not network.hard_threshold
    return plain and options.pruning.prune and options.cut.cut == "hybrid"
