"""A user's own files outlive any run."""

import json

import pytest

import cegn_dash


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["traits.csv", "summary.json", "analysis.toml", "r/mine.R", "r"])
def test_a_file_that_no_run_wrote_is_never_replaced(result, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text(json.dumps({"files": ["traits.csv"]}))
    before = contents(tmp_path)
    with pytest.raises(cegn_dash.InputError, match=f"'{name.split('/')[0]}'"):
        cegn_dash.write(result, tmp_path, "r")
    assert contents(tmp_path) == before


def test_a_table_that_the_user_changed_is_theirs(result, tmp_path):
    cegn_dash.write(result, tmp_path)
    (tmp_path / "modules.csv").write_text("my notes")
    with pytest.raises(cegn_dash.InputError, match=r"modules\.csv"):
        cegn_dash.write(result, tmp_path)
    assert (tmp_path / "modules.csv").read_text() == "my notes"


def test_a_second_run_removes_only_what_the_first_left(result, tmp_path):
    (tmp_path / "report.html").write_text("mine")
    cegn_dash.write(result, tmp_path, "r", "networks")
    (tmp_path / "r/notes.txt").write_text("mine")
    (tmp_path / "r/repeat.R").write_text("changed")
    (tmp_path / "analysis.toml").write_text("power = 9")
    cegn_dash.write(result, tmp_path)
    assert sorted(path.name for path in (tmp_path / "r").iterdir()) == ["notes.txt", "repeat.R"]
    assert (tmp_path / "report.html").read_text() == "mine"
    assert not (tmp_path / "networks").exists()


def test_an_earlier_result_that_is_now_an_input_stays(study, result, tmp_path):
    cegn_dash.write(result, tmp_path, "gmt")
    second = cegn_dash.run(study, power=12, gene_sets=tmp_path / "modules.gmt")
    with pytest.raises(cegn_dash.InputError, match=r"input .*modules\.gmt"):
        cegn_dash.write(second, tmp_path)
