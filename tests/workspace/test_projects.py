import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from cegn_dash.model.errors import InputError
from cegn_dash.storage.disk import remove
from cegn_dash.storage.folder import PARTS
from cegn_dash.storage.schema import FORMAT
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.project import RECENT, NoSuchProject


def test_simultaneous_edits_are_all_kept(project):
    def lengthen(_):
        with project.edit() as record:
            record.name += "x"

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lengthen, range(12)))
    assert project.read().name == "A study" + "x" * 12


def test_an_invalid_option_saves_nothing(project):
    before = project.read()
    with pytest.raises(InputError, match="deep_split"):
        edits.set_options(project, {"power": 6, "deep_split": 9})
    assert project.read() == before


@pytest.mark.parametrize("project_id", ["", "..", "../cache", "0" * 24])
def test_an_unknown_id_is_no_project(workspace, project_id):
    with pytest.raises(NoSuchProject):
        workspace.project(project_id).read()


def test_a_project_of_a_newer_format_is_refused(project):
    (project.folder / "project.json").write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(InputError, match="newer"):
        project.read()


def test_a_copy_outlives_its_original_and_the_cache(workspace, finished):
    copy = workspace.duplicate(finished, "")
    workspace.delete(finished)
    remove(workspace.folder / "cache")
    assert [record.name for _, record in workspace.projects()] == ["A study (copy)"]
    assert copy.result(copy.read().current).assignment.value_counts().tolist() == [80, 60, 40]
    assert list((workspace.folder / "projects").iterdir()) == [copy.folder]


def test_a_cheap_change_applies_at_once_and_a_costly_one_waits(finished, shown):
    edits.set_options(finished, {"merge_cut_height": 0.7})
    assert finished.read().up_to_date
    assert shown().assignment.value_counts().tolist() == [100, 80]
    edits.set_options(finished, {"power": 6})
    assert not finished.read().up_to_date
    assert shown().powers == {"left": 12, "right": 12}


def test_a_saved_analysis_keeps_its_result_and_files_and_no_other_does(finished, shown):
    first = finished.read().current
    named_analyses.save(finished, first.result, "First")
    edits.remove_file(finished, first.setup.with_role("sheet")[0].id)
    for size in range(10, 12 + RECENT):
        edits.set_options(finished, {"min_module_size": size})
    assert len(list((finished.folder / "results").iterdir())) == RECENT + 1

    named_analyses.restore(finished, first.result)
    assert finished.read().setup == first.setup
    assert all(finished.file(file.sha256).exists() for file in first.setup.files)
    assert list(shown().design.trait_values) == ["weight"]


def test_what_nothing_refers_to_is_deleted_but_not_a_draft_in_work(finished):
    strays = [finished.folder / part / "0123abcd" for part in PARTS]
    old, fresh = (finished.file(f".{name}.part") for name in ("old", "fresh"))
    for path in [*strays, old, fresh]:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    os.utime(old, (0, 0))
    edits.set_options(finished, {"merge_cut_height": 0.7})
    assert [path for path in [*strays, old, fresh] if path.exists()] == [fresh]
