import io
import json
import zipfile

import numpy as np
import pytest

from cegn_dash.export.results_folder import write_files
from cegn_dash.model.errors import InputError
from cegn_dash.model.notes import Note
from cegn_dash.settings import Settings
from cegn_dash.storage.schema import FORMAT, Sharing
from cegn_dash.workspace import jobs
from cegn_dash.workspace.projects import edits, named_analyses
from cegn_dash.workspace.projects.transfer import export_project, import_project
from cegn_dash.workspace.workspace import Workspace
from tests.export.studies import MARKUP


@pytest.fixture
def empty(tmp_path):
    return Workspace(Settings(data_dir=tmp_path / "empty"))


def exported(project):
    export_project(project, file := io.BytesIO())
    return file.getvalue()


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def test_export_import_and_export_lose_nothing(analysed, empty, tmp_path):
    workspace, project = analysed(power=12, bootstraps=2, network_resamples=0)
    named_analyses.save(project, project.read().current.result, MARKUP)
    edits.set_options(project, {"power": 9})
    for kind in ("run", "resample"):
        jobs.work(project, jobs.submit(project, kind).id, workspace.queue)
    with project.edit() as record:
        record.notes.append(Note(genes=["G1"], name="=脂質", text=MARKUP))
        record.sharing = Sharing(owner="first-owner", link="a-private-link")

    first = exported(project)
    copy = import_project(empty, io.BytesIO(first), "second-owner")
    assert members(exported(copy)) == members(first)
    own = {"sharing", "job", "history"}
    assert copy.read().model_dump(exclude=own) == project.read().model_dump(exclude=own)
    assert copy.read().sharing == Sharing(owner="second-owner")
    assert b"a-private-link" not in members(first)["project.json"]
    written = []
    for at, each in enumerate((project, copy)):
        write_files(each.result(each.read().current), tmp_path / str(at))
        written.append({path.name: path.read_bytes() for path in (tmp_path / str(at)).iterdir()})
    assert written[0] == written[1]
    assert "stability.csv" in written[1]


def test_a_bad_archive_is_refused_and_changes_nothing(analysed, empty, tmp_path):
    whole = exported(analysed(power=12)[1])
    files = members(whole)
    upload = next(name for name in files if name.startswith("files/"))
    arrays = next(name for name in files if name.startswith("results/") and "npz" in name)
    newer = json.dumps(json.loads(files["project.json"]) | {"format": FORMAT + 1})
    cases = [
        (b"gene,a,b\n", "not a whole"),
        (whole[: len(whole) // 2], "not a whole"),
        (whole[100:], "not a whole"),
        (zipped(files | {upload: b"changed"}), "not a whole"),
        (zipped({name: files[name] for name in files if name != arrays}), "not a whole"),
        (zipped(files | {"../../outside.txt": b"x"}), "no part of a project"),
        (zipped(files | {str(tmp_path / "outside.txt"): b"x"}), "no part of a project"),
        (zipped(files | {"project.json": newer, "new-part": b""}), "newer cegn-dash"),
    ]
    before = {path for path in tmp_path.rglob("*") if path.is_file()}
    for content, words in cases:
        with pytest.raises(InputError, match=words):
            import_project(empty, io.BytesIO(content), "")
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_changed_byte_is_refused_or_harmless(analysed, empty, tmp_path):
    whole = exported(analysed(power=12)[1])
    rng, path = np.random.default_rng(0), tmp_path / "damaged.zip"
    directory = rng.integers(len(whole) - 1000, len(whole), 30)
    for at in [*rng.integers(0, len(whole), 10), *directory]:
        damaged = bytearray(whole)
        damaged[at] ^= 1 << int(rng.integers(8))
        path.write_bytes(damaged)
        try:
            copy = import_project(empty, path, "")
        except InputError:
            continue
        assert members(exported(copy)) == members(whole)
