"""Other cuts for those who may not change a project. They live in memory only."""

import threading
from collections.abc import Mapping

from cegn_dash.cache import memoize
from cegn_dash.model.errors import InputError
from cegn_dash.pipeline.runner import NotStored
from cegn_dash.results.result import Result
from cegn_dash.storage.results import with_evidence
from cegn_dash.storage.schema import Analysis, Setup
from cegn_dash.workspace.desk import Desk
from cegn_dash.workspace.projects.project import Project, prepared_bytes

CUT_OPTIONS = (
    "cut",
    "cut_height",
    "deep_split",
    "min_module_size",
    "pam",
    "prune",
    "merge_cut_height",
    "meta_cut_height",
)
SMALLEST_MODULE = 10
"""Thousands of tiny modules would be heavy work."""
_TURN = threading.Lock()
"""Trials go one by one, so that a crowd of visitors cannot take every core."""
_PATIENCE = 10


def visitor_setup(analysis: Analysis, options: Mapping[str, str]) -> Setup:
    """Return an analysis's setup with other values of `TRIAL_OPTIONS`."""
    tried = {name: value for name, value in options.items() if name in CUT_OPTIONS}
    setup = analysis.setup.model_copy(update={"options": analysis.setup.options | tried})
    least = min(SMALLEST_MODULE, analysis.setup.parameters.cut.min_module_size)
    if setup.parameters.cut.min_module_size < least:
        raise InputError(f"Visitors can try a `min_module_size` of {least} or more.")
    checked = setup.parameters.options()
    return setup.model_copy(
        update={"options": setup.options | {name: checked[name] for name in tried}}
    )


def visitor_result(project: Project, analysis: Analysis, setup: Setup) -> Result:
    """Return the result of a trial, which must need no costly stage."""
    if setup.key == analysis.setup.key:
        return project.result(analysis)
    result = memoize(
        ("trial", project.folder, setup.key),
        lambda: _cut(Desk(project, setup)),
        lambda found: prepared_bytes(found.prepared),
    )
    evidence = project.evidence(analysis)
    if setup.modules_key == analysis.setup.modules_key and evidence.exists():
        return with_evidence(result, evidence)
    return result


def _cut(desk: Desk) -> Result:
    if not _TURN.acquire(timeout=_PATIENCE):
        raise InputError("Many visitors are trying cuts just now. Reload in a moment.")
    try:
        return desk.analyse(desk.runner(quick_only=True))
    except NotStored:
        raise InputError(
            "This cut cannot be tried here: it needs work that only the project's users can start."
        ) from None
    finally:
        _TURN.release()
