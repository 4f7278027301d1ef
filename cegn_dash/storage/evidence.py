"""A project's evidence: which of it an analysis shows, and its files.

Each kind, seed and count is stored apart, so no run ever replaces what another has finished.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from cegn_dash.resampling import network_differences
from cegn_dash.resampling.run import COUNTS, RESAMPLERS, TABLES, evidence_keys
from cegn_dash.results.result import Result
from cegn_dash.storage.disk import write_text
from cegn_dash.storage.schema import Analysis, Evidence, Record

_NAMING_SETS = ("set", "other_set", "reference", "test")


def shown_evidence(record: Record, analysis: Analysis) -> dict[str, Evidence]:
    """Return the evidence that an analysis shows, by kind.

    What was chosen comes first, then that of its seed and count, and then the largest. An
    unfinished run is shown only once it has more replicates than any finished one.
    """
    on_screen = record.current and record.current.result == analysis.result and not analysis.name
    setup = record.setup if on_screen else analysis.setup
    wanted, chosen = setup.resampling, setup.evidence.values()

    def rank(found: Evidence) -> tuple[Any, ...]:
        seed, count = found.seed == wanted.seed, found.count == getattr(wanted, found.kind)
        sound = is_current(found, analysis), found.id in chosen, not found.by_sample
        return *sound, seed and count, seed, found.count, found.made

    shown = {}
    for kind in COUNTS:
        own = [e for e in record.evidence if e.kind == kind and e.applies_to(analysis)]
        most = max((e.count for e in own if e.finished), default=0)
        if own := [e for e in own if e.finished or e.count > most or e.id in chosen]:
            shown[kind] = max(own, key=rank)
    return shown


def is_current(found: Evidence, analysis: Analysis) -> bool:
    """Tell whether all tables of some evidence hold for an analysis, also those with covariates."""
    covariates = _covariates(found.kind, analysis.setup.parameters.design.adjust_for)
    return found.applies_to(analysis) and found.adjust_for == covariates


def add_evidence(
    record: Record, folder: Path, analysis: Analysis, result: Result, kind: str, *, finished: bool
) -> None:
    """Store one kind of a result's evidence, in place of the same run at an earlier point."""
    options = result.parameters.resampling
    keys = evidence_keys(result)[kind], analysis.evidence_keys.get(kind)
    new = Evidence(
        kind=kind,
        count=getattr(options, kind),
        seed=result.other_seeds.get(kind, options.seed),
        finished=finished,
        keys=sorted(set(filter(None, keys))),
        analysis=analysis.model_copy(update={"name": ""}, deep=True),
        sets=list(result.prepared.network_order),
        by_sample=result.resampled_by_sample and draws_samples(kind),
        adjust_for=_covariates(kind, result.parameters.design.adjust_for),
    )
    same = [e for e in record.evidence if _run(e) == _run(new) and e.applies_to(analysis)]
    if any(e.count == new.count if finished else e.count >= new.count for e in same if e.finished):
        return
    if begun := next((e for e in same if not e.finished), None):
        if begun.count <= new.count:
            new.id, new.file = begun.id, begun.file
            record.evidence.remove(begun)
        elif not finished:
            return
    names = [name for name in TABLES[kind] if name in result.evidence]
    tables = {name: result.evidence[name].to_dict("list") for name in names}
    write_text(folder / new.file, json.dumps({"options": {kind: new.count}, "tables": tables}))
    record.evidence.append(new)


def with_evidence(result: Result, folder: Path, shown: Mapping[str, Evidence]) -> Result:
    """Return a result with the tables of some evidence, and its counts and seeds."""
    tables, counts = dict[str, pd.DataFrame](), dict.fromkeys(COUNTS, 0)
    for kind, found in shown.items():
        content = json.loads((folder / found.file).read_text("utf-8"))
        counts[kind] = content["options"][kind]
        now_called = dict(zip(found.sets, result.prepared.network_order, strict=False))
        for name in (name for name in TABLES[kind] if name in content["tables"]):
            columns = content["tables"][name]
            for column in columns.keys() & _NAMING_SETS:
                columns[column] = [now_called.get(cell, cell) for cell in columns[column]]
            tables[name] = pd.DataFrame(columns)
        if found.adjust_for != _covariates(kind, result.parameters.design.adjust_for):
            tables.pop("pair_intervals", None)  # No other table takes covariates.
    seed = next(iter(shown.values())).seed
    return replace(
        result,
        parameters=result.parameters.changed(**counts, seed=seed),
        evidence=tables,
        resampled_by_sample=any(found.by_sample for found in shown.values()),
        other_seeds={kind: found.seed for kind, found in shown.items() if found.seed != seed},
    )


def draws_samples(kind: str) -> bool:
    """Tell whether subjects have a bearing on a kind of evidence."""
    return kind not in RESAMPLERS or RESAMPLERS[kind].draws_samples


def _covariates(kind: str, names: tuple[str, ...]) -> list[str]:
    return sorted(names) if kind == network_differences.OPTION else []


def _run(found: Evidence) -> tuple[Any, ...]:
    """Return what two runs share if one only continues the other."""
    return found.kind, found.seed, found.by_sample, found.adjust_for
