import pandas as pd
import pytest
from click.testing import CliRunner

from cegn_dash import api
from cegn_dash.cli import main
from cegn_dash.pipeline import motifs
from tests.planted_motif import motif_study


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("motifs")
    for name, text in motif_study().items():
        (made / name).write_text(text)
    return made


@pytest.fixture(scope="module")
def run(folder):
    sets = {name: folder / f"{name}.csv" for name in ("left", "right")}
    usual = {"sequences": folder / "promoters.fa", "motifs": folder / "matrices.jaspar"}
    return lambda **more: api.run(sets, power=12, **usual | {"cache_dir": folder / "cache"} | more)


def test_a_planted_motif_is_found_in_its_module_alone(run):
    result = run()
    [found] = api.table(result, "motifs").query("fdr < 0.05").itertuples()
    assert (found.color, found.name) == (result.assignment["B80"], "Planted")
    assert found.carriers >= 40
    assert result.motifs.query("name == 'Rich'")["p_poisson"].min() < 1e-6
    assert "motifs" in api.plots(result)


def test_another_cut_and_an_archive_need_no_scan(run, tmp_path, monkeypatch):
    (result := run()).save(tmp_path / "kept.zip")
    monkeypatch.setattr(motifs, "find_spec", lambda _: None)
    merged = run(merge_cut_height=0.7)
    assert sorted(set(merged.motifs["genes"])) == [80, 100]
    assert not {"sites", "carriers"} & merged.seconds.keys()
    pd.testing.assert_frame_equal(api.load(tmp_path / "kept.zip").motifs, result.motifs)
    with pytest.raises(api.InputError, match=r"cegn-dash\[motifs\]"):
        run(cache_dir=None)


def test_the_command_line_repeats_itself_from_its_settings(folder, monkeypatch):
    monkeypatch.chdir(folder)
    first = "--expression left.csv --sequences promoters.fa --motifs matrices.jaspar --out a"
    for words in (f"{first} --power 12 --report", "--config a/analysis.toml --out b"):
        done = CliRunner().invoke(main, ["run", "--cache-dir", "cache", *words.split()])
        assert done.exit_code == 0, done.output
    assert (folder / "a/motifs.csv").read_text() == (folder / "b/motifs.csv").read_text()
    assert "The top motifs of each module" in (folder / "a/report.html").read_text()


def test_what_cannot_be_scanned_is_refused_before_any_network(run, tmp_path, monkeypatch):
    (tmp_path / "peaks.fa").write_text(">chr1:5-9\nACGT\n")
    monkeypatch.setattr(motifs, "MOST_MOTIFS", 2)
    for message, given in {
        "two files": {"motifs": None},
        "path of a file": {"sequences": {"A0": "ACGT"}},
        "0 genes of the network matched": {"sequences": tmp_path / "peaks.fa"},
        "There are 3 motifs": {},
    }.items():
        with pytest.raises(api.InputError, match=message):
            run(cache_dir=tmp_path, **given)
    assert not list(tmp_path.rglob("*.npy"))
