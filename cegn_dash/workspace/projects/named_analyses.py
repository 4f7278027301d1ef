"""The analyses that a project keeps: saving them under names, and going back to one."""

from cegn_dash.model.errors import InputError
from cegn_dash.storage.evidence import is_current, shown_evidence
from cegn_dash.storage.schema import Analysis, Evidence, Record, Setup
from cegn_dash.workspace.projects import history
from cegn_dash.workspace.projects.pinned_stages import update_pins
from cegn_dash.workspace.projects.project import Project, bring_forward


def find(record: Record, result: str) -> Analysis:
    """Return the analysis of a result: the one on screen, or else any that is kept."""
    for analysis in [*record.recent[-1:], *record.saved, *record.analyses]:
        if analysis.result == result:
            return analysis
    raise InputError("That analysis is no longer kept. Reload the page.")


def save(project: Project, result: str, name: str) -> None:
    """Keep an analysis under a name, with the evidence that it shows now, or rename it."""
    name = name.strip()[:80]
    with project.edit() as record:
        if not name or any(a.name == name and a.result != result for a in record.saved):
            raise InputError("Give the analysis a name that no other has.")
        if saved := _saved(record, result):
            saved.name = name
            return
        analysis = find(record, result)
        setup = analysis.setup.with_resampling(record.setup.options)
        setup.evidence = {}
        for found in reversed(shown_evidence(record, analysis).values()):
            _choose(setup, found)
        record.saved.append(analysis.model_copy(update={"name": name, "setup": setup}, deep=True))


def restore(project: Project, result: str) -> None:
    """Put a saved analysis on screen, with its files and all of its settings."""
    record = project.read()
    analysis = _saved(record, result) or find(record, result)
    _show(project, analysis, f"Opened “{analysis.name}”")


def go_back(project: Project, analysis: Analysis, evidence: Evidence | None = None) -> None:
    """Put an analysis on screen with its settings. The counts and the seed stay as they are."""
    present = project.read().setup
    setup = analysis.setup.with_resampling(present.resampling.model_dump())
    setup.evidence = present.evidence
    if evidence:
        _choose(setup, evidence)
    _show(project, analysis.model_copy(update={"setup": setup}), "Went back to earlier settings")


def forget(project: Project, result: str) -> None:
    """Delete a saved analysis. Its evidence stays."""
    with history.step(project) as record:
        record.saved = [analysis for analysis in record.saved if analysis.result != result]


def show_evidence(project: Project, evidence_id: str) -> None:
    """Put some evidence on screen and, if it is out of date, the analysis that it is of."""
    with history.step(project) as record:
        found = next((found for found in record.evidence if found.id == evidence_id), None)
        if found is None or record.current is None:
            raise InputError("That evidence has been deleted.")
        if is_current(found, record.current):
            _choose(record.setup, found)
            return
    go_back(project, found.analysis, found)


def forget_evidence(project: Project, evidence_id: str) -> None:
    """Delete what one run of one kind of resampling found."""
    with history.step(project) as record:
        record.evidence = [found for found in record.evidence if found.id != evidence_id]


def _choose(setup: Setup, found: Evidence) -> None:
    setup.evidence[found.kind] = found.id
    setup.options |= {found.kind: found.count, "seed": found.seed}


def _saved(record: Record, result: str) -> Analysis | None:
    return next((analysis for analysis in record.saved if analysis.result == result), None)


def _show(project: Project, analysis: Analysis, label: str) -> None:
    with history.step(project, label) as record:
        if not (project.folder / "results" / analysis.result).exists():
            raise InputError("That analysis is no longer kept. Reload the page.")
        record.setup = analysis.setup.model_copy(deep=True)
        bring_forward(record, analysis)
    update_pins(project)
