"""The files of `cegn run --out`."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from cegn_dash import __version__
from cegn_dash.catalogue.tables import each_table, file_tables
from cegn_dash.export.config import config_text
from cegn_dash.export.overwriting import CONFIG, SUMMARY, protect, publish, written_earlier
from cegn_dash.io.csv_writer import write_csv, write_json
from cegn_dash.io.files import content_hash
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.options import EXPORT_NAMES, Export
from cegn_dash.parallel import in_order
from cegn_dash.results.result import Result


def check_ready(folder: Path, exports: Collection[Export], inputs: Iterable[Path]) -> set[str]:
    """Refuse now what would fail after the work. Return the files that an earlier run left."""
    if unknown := [kind for kind in exports if kind not in list(EXPORT_NAMES)]:
        raise InputError(
            f"There is no export {listing(unknown)}. Choose from {listing(EXPORT_NAMES, 12)}."
        )
    if "h5ad" in exports and find_spec("anndata") is None:
        raise InputError("The export h5ad needs the package anndata: pip install anndata")
    if "figures" in exports:
        from cegn_dash.export.images import NEEDS, can_draw

        if not can_draw():
            raise InputError(NEEDS)
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"The results cannot be written to {folder}: {error.strerror}.") from None
    # Few results have notes, so a user's own notes.csv is in the way only once that is known.
    tables = [f"{name}.csv" for name in file_tables() if name != "notes"]
    earlier = written_earlier(folder)
    others = [EXPORT_NAMES[kind] for kind in exports]
    protect(folder, [*tables, *others, SUMMARY, CONFIG], earlier, inputs)
    return earlier


def summary(result: Result) -> dict[str, Any]:
    """Return the content of summary.json."""
    return {
        "version": __version__,
        "genes": len(result.labels),
        "modules": len(result.colors),
        **({"module_names": result.names} if result.names else {}),
        "grey_genes": int((result.labels == 0).sum()),
        "cut_height": result.fit.cut_height,
        "sets": {
            name: {
                "samples": frame.shape[1],
                "power": result.powers[name],
                **result.networks.densities.get(name, {}),
            }
            for name, frame in result.prepared.sets.items()
        },
        "preservation": [
            {"sets": [first, second], "density": density, "baseline": baseline}
            for first, second, density, baseline in result.networks.density.itertuples(index=False)
        ],
        "preservation_in_all_sets": result.networks.overall_density,
        "notices": [asdict(notice) for notice in result.notices],
        "seconds": {stage: round(seconds, 3) for stage, seconds in result.seconds.items()},
    }


def write_files(result: Result, folder: Path, exports: Collection[Export] = ()) -> None:
    """Write every table and some exports in place of an earlier run's, or change nothing."""
    earlier = check_ready(folder, exports, result.files.paths)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".cegn-") as scratch:
        draft = Path(scratch)
        # Writing releases the GIL, so it goes on while the next tables are made.
        list(
            in_order(lambda made: write_csv(made[1], draft / f"{made[0]}.csv"), each_table(result))
        )
        for kind in dict.fromkeys(exports):
            from cegn_dash.export.formats import EXPORTS

            EXPORTS[kind](result, draft / EXPORT_NAMES[kind])
        (draft / CONFIG).write_text(config_text(result), "utf-8")
        paths = sorted(path for path in draft.rglob("*") if path.is_file())
        files = {path.relative_to(draft).as_posix(): content_hash(path) for path in paths}
        write_json(summary(result) | {"files": files}, draft / SUMMARY)
        # Only now are the names within the exports' folders known.
        protect(folder, files, earlier, result.files.paths)
        publish(draft, folder, [*files, SUMMARY], earlier)
