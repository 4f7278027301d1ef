"""Options that keep the analyses of formats 1 and 2 as they were, where a default has changed."""

import json
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from cegn_dash.cache import memoize
from cegn_dash.model.parameters import Preparation, Transform
from cegn_dash.model.study import Prepared
from cegn_dash.prep.contaminants import marked
from cegn_dash.prep.scale import are_intensities, some_genes
from cegn_dash.prep.treatment import TRANSFORMED, treatment_of
from cegn_dash.prep.unexpressed import unlogged
from cegn_dash.storage import results
from cegn_dash.storage.schema import Analysis, Record, Setup, Upload

_Pins = dict[str, Transform]


def pin_defaults(record: Record, folder: Path) -> None:
    """Keep genes and terms as they were, and name each transform that auto would now change.

    A matrix has its pin in every setup, so that equal setups stay equal.
    """
    if not record.analyses:
        return
    own = [_pins_by_file(analysis, folder) for analysis in record.analyses]
    shared = {file: used for pins in reversed(own) for file, used in pins.items()}
    setups = [record.setup, *(analysis.setup for analysis in record.analyses)]
    several = any(len(setup.with_role("matrix")) > 1 for setup in setups)
    listed = any(setup.with_role("gene_sets") for setup in setups)
    for setup in setups:
        setup.options |= {"join_genes": "off"} if several else {}
        setup.options |= results.ANY_TERM_SIZE if listed else {}
    _pin(record.setup, shared)
    for analysis, pins in zip(record.analyses, own, strict=True):
        _pin(analysis.setup, shared | pins)


def _pin(setup: Setup, pins: _Pins) -> None:
    setup.options.setdefault("transcripts", "keep")
    files = setup.with_role("matrix")
    named = {file.set_name: pins[_content(file)] for file in files if _content(file) in pins}
    if named and _automatic(setup):
        setup.options["transform"] = named


def _automatic(setup: Setup) -> bool:
    return bool(setup.options.get("transform", "auto") == "auto")


def _content(file: Upload) -> str:
    return json.dumps([file.sha256, file.reading], sort_keys=True)


def _pins_by_file(analysis: Analysis, folder: Path) -> _Pins:
    if not _automatic(analysis.setup):
        return {}
    options, files = analysis.setup.options, analysis.setup.with_role("matrix")
    names = tuple(file.set_name for file in files)
    # Adjusted values, or some sets of a split matrix, do not tell what the matrix holds.
    telling = not (options.get("remove") or (options.get("use_set") and options.get("split_by")))
    result = folder / "results" / analysis.result
    # A damaged result is reported when it is opened, and must not lock its project.
    with suppress(OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile):
        name = memoize(("prepared of", result), lambda: results.prepared_of(result))
        values = folder / "prepared" / name
        pins = memoize(
            ("pins", values, names, telling),
            lambda: _pins_by_name(results.load_prepared(values), names, telling=telling),
        )
        return {_content(file): pins[file.set_name] for file in files if file.set_name in pins}
    return {}


def _pins_by_name(prepared: Prepared, matrices: tuple[str, ...], *, telling: bool) -> _Pins:
    pins: _Pins = {}
    for name in matrices:
        sets = [key for key in prepared.sets if prepared.split_by or key == name]
        if sets:
            parts = [pd.concat([prepared.sets[key], prepared.others[key]]) for key in sets]
            values, used = pd.concat(parts, axis=1), _used(prepared, name)
            if not telling or marked(values.index, prepared.annotation) or _differs(values, used):
                pins[name] = used
    return pins


def _used(prepared: Prepared, name: str) -> Transform:
    said = [notice.message for notice in prepared.notices if notice.code == "transform"]
    for transform, words in TRANSFORMED.items():
        if f"The values of '{name}' {words}." in said:
            return transform
    return "none"


def _differs(stored: pd.DataFrame, used: Transform) -> bool:
    """Tell whether auto may now treat a matrix otherwise, from its prepared values.

    A needless pin changes no value, so counts are judged with a margin for their size factors.
    """
    if used == "counts":
        counts = unlogged(some_genes(stored.to_numpy(), genes=500)) - 1
        return are_intensities(counts) or are_intensities(3 * counts)
    if used != "none":
        return True
    now = treatment_of("", stored, "auto", Preparation(), [])
    return now.transform != "none" or now.zeros_missing or now.level is not None
