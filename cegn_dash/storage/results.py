"""Results as folders of JSON and NumPy files, with nothing pickled. See docs/storage.md."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cegn_dash import __version__
from cegn_dash.cache import per_object
from cegn_dash.model.gene_sets import Collection, Credit, KnownGenes
from cegn_dash.model.keys import digest
from cegn_dash.model.motifs import MotifSites
from cegn_dash.model.notices import Dropped, Notice
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.study import Prepared
from cegn_dash.modules.cut_height import cut_height
from cegn_dash.modules.eigengenes import Eigengenes
from cegn_dash.results.fit import Fit
from cegn_dash.results.result import Result
from cegn_dash.storage.disk import staged
from cegn_dash.storage.schema import Setup

_ARRAYS = ("exponents", "curves", "tree", "unmerged", "labels")
_MOTIF_FACTS = ("ids", "names", "genes")
_MOTIF_ARRAYS = ("gene_of_row", "composition", "counts", "coefficients")


_FORMAT_1_ON_TRAITS = ("trait", "pairs-averaged")
"""The notices that format 1 stored and that are now derived, as the traits themselves are."""
ANY_TERM_SIZE = {"min_term_size": 3, "max_term_size": "all"}
"""What held before terms had limits of size, and so for a result that does not state any."""


class Stored(NamedTuple):
    """The content of a folder: facts.json and arrays.npz."""

    facts: dict[str, Any]
    arrays: dict[str, Any]

    def write(self, folder: Path) -> None:
        """Write the folder, unless it is there. Its name is a key, so it would be the same."""
        if not folder.exists():
            with staged(folder) as draft:
                draft.mkdir()
                (draft / "facts.json").write_text(json.dumps(self.facts), "utf-8")
                np.savez(draft / "arrays.npz", allow_pickle=False, **self.arrays)


def stored_prepared(prepared: Prepared) -> Stored:
    """Return the values that results share, as they are stored."""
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
        "network_order": prepared.network_order,
        "notices": [asdict(notice) for notice in prepared.notices],
        "dropped": [vars(gone) for gone in prepared.dropped],
    }
    if known := prepared.known:
        gene_sets = [
            {"name": c.name, "column": c.column, "terms": c.terms, "genes": c.genes.tolist()}
            for c in known.gene_sets
        ]
        facts["known"] = vars(known) | {"gene_sets": gene_sets}
        for at, own in enumerate(known.gene_sets):
            arrays[f"term_sizes_{at}"] = np.bincount(own.term)
            arrays[f"term_genes_{at}"] = own.gene.astype(np.min_scalar_type(len(own.genes)))
    return Stored(facts, arrays)


@per_object
def prepared_key(prepared: Prepared) -> str:
    """Return the key of prepared values. As they enter the pipeline, their content decides."""
    return digest(stored_prepared(prepared))


def load_prepared(folder: Path) -> Prepared:
    """Read a folder of `stored_prepared`."""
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
        tuple(facts.get("network_order", sets)),
        _known(facts["known"], arrays) if "known" in facts else None,
    )


def _known(facts: dict[str, Any], arrays: dict[str, Any]) -> KnownGenes:
    gene_sets = []
    for at, own in enumerate(facts["gene_sets"]):
        gene, sizes = arrays[f"term_genes_{at}"].astype(np.int64), arrays[f"term_sizes_{at}"]
        if sizes.sum(dtype=float) != len(gene) or gene.max(initial=0) >= len(own["genes"]):
            raise ValueError("the terms do not fit their genes")
        term = np.repeat(np.arange(len(own["terms"])), sizes)
        genes = np.array(own["genes"], object)
        gene_sets.append(Collection(own["name"], own["terms"], genes, term, gene, own["column"]))
    credits = tuple(Credit(*credit) for credit in facts["credits"])
    return KnownGenes(facts["species"], facts["version"], credits, tuple(gene_sets))


def stored_result(result: Result) -> Stored:
    """Return a result as it is stored. It refers to its prepared values by their key."""
    fit = result.fit
    arrays = {name: getattr(fit, name) for name in _ARRAYS}
    for at, values in enumerate(fit.unmerged_eigengenes):
        arrays[f"unmerged_eigengenes_{at}"] = values
    for at, found in enumerate(fit.components.values()):
        arrays[f"eigengenes_{at}"], arrays[f"variance_explained_{at}"] = found
    arrays |= {f"tree_{at}": tree for at, tree in enumerate(fit.other_trees.values())}
    facts = {
        "tasks": fit.tasks,
        "partitions": fit.partitions.to_dict("list"),
        "other_trees": list(fit.other_trees),
        "version": __version__,
        "prepared": prepared_key(result.prepared),
        "options": result.parameters.options(),
        "powers": fit.powers,
        "scan": None if fit.scan is None else fit.scan.to_dict("list"),
        "sample_quality": fit.sample_quality.to_dict("list"),
        "notices": [asdict(notice) for notice in fit.notices],
        "seconds": fit.seconds,
    }
    if fit.motifs:
        facts["motifs"] = {name: getattr(fit.motifs, name) for name in _MOTIF_FACTS}
        arrays |= {f"motif_{name}": getattr(fit.motifs, name) for name in _MOTIF_ARRAYS}
    return Stored(facts, arrays)


def result_key(stored: Stored, setup: Setup) -> str:
    """Return the key of a `stored_result`, which covers the keys of its tasks.

    What no task gives, such as eigengenes and notices, counts by its content. So a result that
    differs in any way never takes the folder of an earlier one.
    """
    return digest(
        [setup.identity, stored.facts | {"seconds": None, "version": None}, stored.arrays]
    )


def prepared_of(folder: Path) -> str:
    """Return the name of the folder of a result's prepared values."""
    return Path(json.loads((folder / "facts.json").read_text("utf-8"))["prepared"]).name


def load_fit(folder: Path, prepared: Prepared) -> tuple[Fit, Parameters]:
    """Read a folder of `stored_result`."""
    facts, arrays = _read(folder)
    parameters, notices = (
        Parameters.of(ANY_TERM_SIZE | facts["options"]),
        [Notice(**n) for n in facts["notices"]],
    )
    fit = Fit(
        tasks=tuple(facts.get("tasks", ())),
        powers=facts["powers"],
        scan=None if facts["scan"] is None else pd.DataFrame(facts["scan"]),
        cut_height=cut_height(arrays["tree"], parameters.cut),
        components={
            name: Eigengenes(arrays[f"eigengenes_{at}"], arrays[f"variance_explained_{at}"])
            for at, name in enumerate(prepared.sets)
        },
        unmerged_eigengenes=[
            values for name, values in arrays.items() if name.startswith("unmerged_eigengenes_")
        ],
        partitions=pd.DataFrame(facts["partitions"], prepared.genes, dtype=object),
        other_trees={name: arrays[f"tree_{at}"] for at, name in enumerate(facts["other_trees"])},
        sample_quality=pd.DataFrame(facts["sample_quality"]),
        notices=tuple(n for n in notices if not n.code.startswith(_FORMAT_1_ON_TRAITS)),
        seconds=facts["seconds"],
        motifs=_motifs(facts["motifs"], arrays, prepared) if "motifs" in facts else None,
        **{name: arrays[name] for name in _ARRAYS},
    )
    return fit, parameters


def _motifs(facts: dict[str, Any], arrays: dict[str, Any], prepared: Prepared) -> MotifSites:
    sites = MotifSites(**facts, **{name: arrays[f"motif_{name}"] for name in _MOTIF_ARRAYS})
    genes, motifs = len(sites.genes), len(sites.ids)
    if (
        sites.counts.shape != (genes, motifs)
        or sites.composition.shape != (genes, 3)
        or (len(sites.names), len(sites.coefficients)) != (motifs, motifs)
        or sites.gene_of_row.shape != (len(prepared.genes),)
        or sites.gene_of_row.max() >= genes
    ):
        raise ValueError("the sites do not fit their genes")
    return sites


def _genes(ids: list[str]) -> "pd.Index[str]":
    return pd.Index(ids, dtype=object, name="gene")


def _read(folder: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
        return json.loads((folder / "facts.json").read_text("utf-8")), dict(arrays)
