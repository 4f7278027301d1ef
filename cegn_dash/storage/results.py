"""Results as folders of JSON and NumPy files, with nothing pickled. See docs/storage.md."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash import __version__
from cegn_dash.model.notices import Dropped, Notice
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.study import Prepared
from cegn_dash.modules.eigengenes import Eigengenes
from cegn_dash.results.result import Result
from cegn_dash.storage.disk import staged, write_text

_ARRAYS = ("exponents", "curves", "tree", "unmerged", "labels")


def save_prepared(prepared: Prepared, folder: Path) -> None:
    """Write the values that results share, unless they are there."""
    if folder.exists():
        return
    sets = []
    arrays: dict[str, Any] = {}
    for at, (name, frame) in enumerate(prepared.sets.items()):
        others = prepared.others[name]
        sets.append({"name": name, "samples": list(frame), "other_genes": list(others.index)})
        arrays |= {f"values_{at}": frame.to_numpy(), f"others_{at}": others.to_numpy()}
    facts = {
        "genes": list(prepared.genes),
        "sets": sets,
        "annotated_genes": list(prepared.annotation.index),
        "annotation": prepared.annotation.to_dict("list"),
        "sheet": prepared.sheet.to_dict("list"),
        "split_by": prepared.split_by,
        "notices": [asdict(notice) for notice in prepared.notices],
        "dropped": [vars(gone) for gone in prepared.dropped],
    }
    _write(folder, facts, arrays)


def load_prepared(folder: Path) -> Prepared:
    """Read what `save_prepared` wrote."""
    facts, arrays = _read(folder)
    sets, others = {}, {}
    for at, entry in enumerate(facts["sets"]):
        name, samples = entry["name"], pd.Index(entry["samples"], dtype=object)
        sets[name] = pd.DataFrame(arrays[f"values_{at}"], _genes(facts["genes"]), samples)
        others[name] = pd.DataFrame(arrays[f"others_{at}"], _genes(entry["other_genes"]), samples)
    rows = [(name, sample) for name, frame in sets.items() for sample in frame.columns]
    return Prepared(
        sets,
        others,
        pd.DataFrame(facts["annotation"], _genes(facts["annotated_genes"]), dtype=object),
        pd.DataFrame(
            facts["sheet"], pd.MultiIndex.from_tuples(rows, names=["set", "sample"]), dtype=object
        ),
        facts["split_by"],
        tuple(Notice(**notice) for notice in facts["notices"]),
        tuple(Dropped(**gone | {"ids": tuple(gone["ids"])}) for gone in facts["dropped"]),
    )


def save_result(result: Result, folder: Path, prepared: str) -> None:
    """Write a result, which refers to its prepared values by the name of their folder."""
    arrays = {name: getattr(result, name) for name in _ARRAYS}
    arrays["trait_values"] = result.trait_values.to_numpy()
    for at, values in enumerate(result.unmerged_eigengenes):
        arrays[f"unmerged_eigengenes_{at}"] = values
    for at, found in enumerate(result.components.values()):
        arrays |= {
            f"eigengenes_{at}": found.values,
            f"variance_explained_{at}": found.variance_explained,
        }
    arrays |= {f"tree_{at}": tree for at, tree in enumerate(result.other_trees.values())}
    facts = {
        "partitions": result.partitions.to_dict("list"),
        "other_trees": list(result.other_trees),
        "version": __version__,
        "prepared": prepared,
        "options": result.parameters.options(),
        "powers": result.powers,
        "scan": None if result.scan is None else result.scan.to_dict("list"),
        "traits": list(result.trait_values),
        "sample_quality": result.sample_quality.to_dict("list"),
        "notices": [asdict(notice) for notice in result.notices],
        "seconds": result.seconds,
        "inputs": result.inputs,
    }
    _write(folder, facts, arrays)


def prepared_of(folder: Path) -> str:
    """Return the name of the folder of a result's prepared values."""
    return Path(json.loads((folder / "facts.json").read_text("utf-8"))["prepared"]).name


def load_result(folder: Path, prepared: Prepared) -> Result:
    """Read what `save_result` wrote."""
    facts, arrays = _read(folder)
    return Result(
        prepared=prepared,
        parameters=Parameters.of(facts["options"]),
        powers=facts["powers"],
        scan=None if facts["scan"] is None else pd.DataFrame(facts["scan"]),
        components={
            name: Eigengenes(arrays[f"eigengenes_{at}"], arrays[f"variance_explained_{at}"])
            for at, name in enumerate(prepared.sets)
        },
        unmerged_eigengenes=[
            values for name, values in arrays.items() if name.startswith("unmerged_eigengenes_")
        ],
        partitions=pd.DataFrame(facts["partitions"], prepared.genes, dtype=object),
        other_trees={name: arrays[f"tree_{at}"] for at, name in enumerate(facts["other_trees"])},
        trait_values=pd.DataFrame(arrays["trait_values"], prepared.sheet.index, facts["traits"]),
        sample_quality=pd.DataFrame(facts["sample_quality"]),
        notices=tuple(Notice(**notice) for notice in facts["notices"]),
        seconds=facts["seconds"],
        inputs=facts["inputs"],
        **{name: arrays[name] for name in _ARRAYS},
    )


def save_evidence(result: Result, path: Path) -> None:
    """Write the tables from resampling, with the counts of the replicates that they rest on."""
    tables = {name: table.to_dict("list") for name, table in result.evidence.items()}
    write_text(
        path, json.dumps({"options": result.parameters.resampling.model_dump(), "tables": tables})
    )


def with_evidence(result: Result, path: Path) -> Result:
    """Return a result with what `save_evidence` wrote."""
    content = json.loads(path.read_text("utf-8"))
    tables = {name: pd.DataFrame(columns) for name, columns in content["tables"].items()}
    return replace(
        result, parameters=result.parameters.changed(**content["options"]), evidence=tables
    )


def _genes(ids: list[str]) -> "pd.Index[str]":
    return pd.Index(ids, dtype=object, name="gene")


def _write(folder: Path, facts: dict[str, Any], arrays: dict[str, Any]) -> None:
    with staged(folder) as draft:
        draft.mkdir()
        (draft / "facts.json").write_text(json.dumps(facts), "utf-8")
        np.savez(draft / "arrays.npz", allow_pickle=False, **arrays)


def _read(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
        return json.loads((folder / "facts.json").read_text("utf-8")), dict(arrays)
