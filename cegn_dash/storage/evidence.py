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


def shown_evidence(record: Record, analysis: Analysis) -> dict[str, Evidence]:
    """Return the evidence that an analysis shows, by kind.

    That of its seed and count comes first, and then the largest. An unfinished run is shown only
    once it has more replicates than any finished one.
    """
    on_screen = record.current and record.current.result == analysis.result and not analysis.name
    wanted = (record.setup if on_screen else analysis.setup).resampling
    covariates = analysis.setup.parameters.design.adjust_for

    def rank(found: Evidence) -> tuple[Any, ...]:
        suits = found.adjust_for == _covariates(found.kind, covariates)
        seed, count = found.seed == wanted.seed, found.count == getattr(wanted, found.kind)
        return suits, not found.by_sample, seed and count, seed, found.count, found.made

    shown = {}
    for kind in COUNTS:
        own = [e for e in record.evidence if e.kind == kind and e.applies_to(analysis)]
        most = max((e.count for e in own if e.finished), default=0)
        asked = wanted.seed, getattr(wanted, kind)
        if own := [e for e in own if e.finished or e.count > most or (e.seed, e.count) == asked]:
            shown[kind] = max(own, key=rank)
    return shown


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
        tables |= {k: pd.DataFrame(v) for k, v in content["tables"].items() if k in TABLES[kind]}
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
