"""Other cuts for those who may not change a project. They live in memory only."""

import threading
from collections.abc import Mapping

from cegn_dash.cache import memoize
from cegn_dash.model.errors import InputError
from cegn_dash.pipeline.runner import NotStored
from cegn_dash.resampling.run import evidence_keys
from cegn_dash.results.result import Result
from cegn_dash.storage.schema import Analysis, Record, Setup
from cegn_dash.workspace.projects.project import Project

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
"""The least module size that a visitor can try. Thousands of tiny ones would be heavy work."""
_TURN = threading.Lock()
"""The lock that has visitors' cuts go one by one, so that a crowd cannot take every core."""
_PATIENCE = 10


def visitor_setup(analysis: Analysis, options: Mapping[str, str]) -> Setup:
    """Return an analysis's setup with other values of `CUT_OPTIONS`."""
    tried = {name: value for name, value in options.items() if name in CUT_OPTIONS}
    setup = analysis.setup.model_copy(update={"options": analysis.setup.options | tried})
    least = min(SMALLEST_MODULE, analysis.setup.parameters.cut.min_module_size)
    if setup.parameters.cut.min_module_size < least:
        raise InputError(f"Visitors can try a `min_module_size` of {least} or more.")
    checked = setup.parameters.options()
    return setup.model_copy(
        update={"options": setup.options | {name: checked[name] for name in tried}}
    )


def visitor_result(project: Project, record: Record, analysis: Analysis) -> Result:
    """Return the result of the visitor's cut in a record's setup. It must need no costly stage."""
    setup = record.setup
    if setup.identity == analysis.setup.identity:
        return project.result(analysis, record)
    result = memoize(
        ("visitor cut", project.folder, setup.identity),
        lambda: _cut(project, setup),
        lambda found: found.prepared.nbytes,
    )
    tried = analysis.model_copy(update={"evidence_keys": evidence_keys(result)})
    project.complete_keys(record)
    return project.completed(result, tried, record)


def _cut(project: Project, setup: Setup) -> Result:
    if not _TURN.acquire(timeout=_PATIENCE):
        raise InputError("Many visitors are trying cuts just now. Reload in a moment.")
    try:
        return project.recut(setup)
    except NotStored:
        raise InputError(
            "This cut cannot be tried here: it needs work that only the project's users can start."
        ) from None
    finally:
        _TURN.release()
