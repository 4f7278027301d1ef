"""What a user does to a project, without a browser."""

import io

from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, notes
from cegn_dash.workspace.projects.drops import drop_folder, receive
from cegn_dash.workspace.projects.uploads import add_drop


def on_screen(project):
    return project.result(project.read().current)


def draft(project, color, field, text, **more):
    """Return what the editor of a module's note would send, if it was drawn just now."""
    note = notes.note_for(on_screen(project), color)
    aim = {"note": note.id, "result": project.read().current.result, "color": color}
    return notes.Draft(field=field, text=text, base=getattr(note, field), **aim | more)


def write_note(project, color, **texts):
    for field, text in texts.items():
        notes.write(project, draft(project, color, field, text))


def drop(project, files, replaces=""):
    """Upload files together, given their text or bytes by name. Return what the user is told."""
    folder = drop_folder(project, "0123abcd")
    for name, content in files.items():
        data = content.encode() if isinstance(content, str) else content
        receive(folder, name, io.BytesIO(data), len(data))
    told = add_drop(project, folder, replaces)
    edits.refresh(project)
    return told


def work(workspace, project, kind="run", **options):
    edits.set_options(project, options)
    jobs.work(project, jobs.submit(project, kind).id, workspace.queue)


def undo(project):
    edits.undo(project, project.read().history[-1].id)


def redo(project):
    edits.undo(project, project.read().undone[-1].id, back=False)


def cancel_after(monkeypatch, project, replicates):
    """Have the next resampling cancelled once it has stored so many bootstraps."""
    add = jobs.worker.add_evidence

    def add_then_cancel(record, *given, finished):
        add(record, *given, finished=finished)
        if given[2].parameters.resampling.bootstraps == replicates:
            jobs.state.job_file(project, record.job, "cancel").touch()

    monkeypatch.setattr("cegn_dash.resampling.run.PARTIAL_SECONDS", 0)
    monkeypatch.setattr(jobs.worker, "add_evidence", add_then_cancel)
