"""The stages that stay in the store, so that visitors can re-cut a published project."""

from contextlib import suppress
from typing import Any

from cegn_dash.model.errors import InputError
from cegn_dash.pipeline import stages
from cegn_dash.pipeline.runner import NotStored, Runner, Task
from cegn_dash.pipeline.store import Stored
from cegn_dash.storage.schema import Analysis
from cegn_dash.workspace.projects.project import Project


class _Tracer(Runner):
    """A runner that notes the nearest costly stages upstream of each task, which any cut reads."""

    def get(self, task: Task) -> Stored:
        self._trace(task)
        return super().get(task)

    def _trace(self, item: Any) -> None:
        if isinstance(item, list | tuple):
            for part in item:
                self._trace(part)
        elif isinstance(item, Task):
            self.used.add(item.key)
            # The hybrid cut reads the similarities that a tree was made from.
            if not item.stage.costly or item.stage is stages.TREE:
                self._trace(item.inputs)


def needed_stages(project: Project, analysis: Analysis) -> set[str]:
    """Return the keys that re-cutting an analysis needs, or raise `NotStored`."""
    tracer = _Tracer(project.store, quick_only=True)
    project.reader(analysis.setup).result(analysis.setup.parameters, tracer)
    return tracer.used


def update_pins(project: Project) -> None:
    """Pin the stages of the analysis on screen, if the project is published."""
    record = project.read()
    if record.sharing.published and record.current:
        with suppress(NotStored, InputError):  # The job that rebuilds them pins them.
            project.store.pin(project.id, needed_stages(project, record.current))
