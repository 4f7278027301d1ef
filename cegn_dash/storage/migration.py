"""The conversion of a record of format 1 or 2. Nothing on disk changes until it is next saved."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from cegn_dash.cache import memoize
from cegn_dash.model.keys import digest
from cegn_dash.resampling import network_differences
from cegn_dash.resampling.run import COUNTS
from cegn_dash.simulation.example import example_files
from cegn_dash.storage.earlier_defaults import pin_defaults
from cegn_dash.storage.evidence import draws_samples
from cegn_dash.storage.schema import Analysis, Evidence, Record


def from_format_2(content: dict[str, Any], evidence: Path) -> Record:
    """Return a record in which each analysis named one file with all kinds of evidence.

    That name serves as the key of each kind.
    """
    stored = [*content.get("saved", []), *reversed(content.get("recent", []))]
    for analysis in stored:
        analysis["evidence_keys"] = dict.fromkeys(COUNTS, analysis["evidence"])
        analysis["migrated"] = True
    record = Record.model_validate(content)
    if content.get("simulated"):
        for setup in (record.setup, *(analysis.setup for analysis in record.analyses)):
            for file in setup.files:
                file.simulated = file.sha256 in _example_hashes()
    pin_defaults(record, evidence.parent)
    record.files = [file.model_copy(deep=True) for file in record.setup.files]
    first_with = {found.evidence_keys[COUNTS[0]]: found for found in reversed(record.analyses)}
    for name, owner in first_with.items():
        if (evidence / name).exists():
            record.evidence += _kinds_in(evidence / name, owner)
    return record


@cache
def _example_hashes() -> set[str]:
    return {hashlib.sha256(content).hexdigest() for content in example_files().values()}


def _kinds_in(path: Path, analysis: Analysis) -> list[Evidence]:
    facts = memoize(
        ("evidence facts", path, path.stat().st_mtime_ns),
        lambda: json.loads(path.read_text("utf-8")) | {"tables": None},
    )
    return [
        Evidence(
            id=digest([path.name, kind]),
            file=path.name,
            kind=kind,
            count=facts["options"][kind],
            seed=facts["options"]["seed"],
            keys=[path.name],
            analysis=analysis.model_copy(update={"name": ""}, deep=True),
            by_sample=draws_samples(kind) and not facts.get("by_subject"),
            adjust_for=sorted(facts.get("adjust_for", ())) * (kind == network_differences.OPTION),
            made=analysis.made,
        )
        for kind in COUNTS
        if facts["options"].get(kind)
    ]
