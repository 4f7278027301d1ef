"""Jobs: costly work in processes of their own, in a queue."""

from cegn_dash.workspace.jobs.state import (
    Job,
    Kind,
    awaits_launch,
    cancel,
    current,
    dismiss,
    launched_before,
    mark_launched,
    submit,
)
from cegn_dash.workspace.jobs.worker import work

__all__ = [
    "Job",
    "Kind",
    "awaits_launch",
    "cancel",
    "current",
    "dismiss",
    "launched_before",
    "mark_launched",
    "submit",
    "work",
]
