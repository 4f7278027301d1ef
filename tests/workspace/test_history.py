import io
import zipfile

import pytest

from cegn_dash.workspace.projects import edits, history, named_analyses, notes
from cegn_dash.workspace.projects.transfer import export_project
from cegn_dash.workspace.projects.uploads import use_again
from tests.editing import draft, drop, redo, undo, write_note

TERMS = {"terms.gmt": "term\tabout\tA1\tA2\tA3"}


def last(project):
    return str(project.read().history[-1])


def test_each_step_says_what_it_changed_and_from_what(finished):
    edits.set_options(finished, {"merge_cut_height": 0.7})
    assert last(finished) == "Merge height: 0.25 → 0.7"
    edits.set_options(finished, {"bootstraps": 50})
    assert last(finished) == "Bootstraps: 100 → 50"
    edits.set_reading(finished, finished.read().setup.files[0].id, "set_name", "Liver")
    assert last(finished) == "Set name of left.csv: left → Liver"
    drop(finished, TERMS)
    assert last(finished) == "Files: none → terms.gmt"
    edits.remove_file(finished, finished.read().setup.files[-1].id)
    assert last(finished) == "Removed terms.gmt"
    write_note(finished, "blue", name="Lipids")
    assert last(finished) == "Module blue; Name: none → Lipids"


def test_what_changes_nothing_is_no_step_and_leaves_what_can_be_redone(finished):
    edits.set_options(finished, {"merge_cut_height": 0.7})
    undo(finished)
    before = finished.read()
    edits.set_options(finished, {"power": 12})
    assert (finished.read().history, finished.read().undone) == (before.history, before.undone)


def test_undo_and_redo_bring_each_result_back_and_a_repeat_does_nothing(finished, shown):
    edits.set_options(finished, {"merge_cut_height": 0.7})
    step = finished.read().history[-1].id
    edits.set_options(finished, {"min_module_size": 500})
    for _ in range(2):
        edits.undo(finished, step)
        assert (len(shown().colors), finished.read().up_to_date) == (3, True)
    for modules in (2, 0):
        redo(finished)
        assert len(shown().colors) == modules


@pytest.mark.parametrize("way", ["undo", "go back", "open"])
def test_an_upload_outlasts_a_return_to_earlier_settings(finished, files, way):
    before = finished.read().current
    named_analyses.save(finished, before.result, "First")
    third = files["left.csv"].replace("left_", "third_")
    drop(finished, {"third.csv": third})
    {
        "undo": lambda: undo(finished),
        "go back": lambda: named_analyses.go_back(finished, before),
        "open": lambda: named_analyses.restore(finished, before.result),
    }[way]()
    history.clear(finished)
    [file] = finished.read().unused_files
    assert (finished.read().up_to_date, finished.file(file.sha256).read_text()) == (True, third)
    use_again(finished, file.id)
    assert list(finished.reader(finished.read().setup).study().sets) == ["left", "right", "third"]


def test_a_removed_file_can_be_brought_back_until_the_history_is_cleared(project):
    drop(project, TERMS)
    [file] = project.read().files
    edits.remove_file(project, file.id)
    undo(project)
    assert project.read().setup.files == [file]
    redo(project)
    assert (project.read().files, project.file(file.sha256).exists()) == ([], True)
    packed = io.BytesIO()
    export_project(project, packed)
    archive = zipfile.ZipFile(packed)
    assert archive.namelist() == ["project.json"]
    assert b"terms" not in archive.read("project.json")
    history.clear(project)
    assert not project.file(file.sha256).exists()


def test_one_sitting_at_a_note_is_one_step(finished, shown):
    write_note(finished, "blue", text="Before")
    steps = len(finished.read().history)
    for text in ("", "Af", "After"):
        notes.write(finished, draft(finished, "blue", "text", text, sitting="one"))
    assert (len(finished.read().history), last(finished)) == (
        steps + 1,
        "Module blue; Notes: Before → After",
    )
    undo(finished)
    assert shown().module_notes["blue"].text == "Before"


def test_an_undone_text_is_kept_once_it_cannot_be_redone(finished, shown):
    write_note(finished, "blue", text="Hard won")
    undo(finished)
    assert shown().notes == ()
    edits.set_options(finished, {"min_module_size": 31})
    assert shown().module_notes["blue"].other_versions == ["Hard won"]


def test_a_deleted_note_and_a_deleted_analysis_come_back(finished, shown):
    write_note(finished, "blue", name="Lipids")
    first = finished.read().current.result
    named_analyses.save(finished, first, "First")
    for size in range(10, 22):
        edits.set_options(finished, {"min_module_size": size})
    notes.delete(finished, shown().notes[0].id)
    named_analyses.forget(finished, first)
    assert (shown().names, finished.read().saved) == ({}, [])
    undo(finished)
    undo(finished)
    assert finished.result(finished.read().saved[0]).names == {"blue": "Lipids"}


def test_no_undo_takes_a_saved_analysis(finished):
    named_analyses.save(finished, finished.read().current.result, "Keep me")
    edits.undo(finished, finished.read().history[0].id)
    edits.set_options(finished, {"power": 6})
    assert [analysis.name for analysis in finished.read().saved] == ["Keep me"]
