import json
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from cegn_dash.cli import main
from cegn_dash.simulation.genes import genes_around

BOTH = "--set A=a.csv --set B=b.csv"
PLANTED = np.repeat([1, 2, 3], [50, 40, 32])


@pytest.fixture(autouse=True)
def frames(tmp_path, monkeypatch):
    """Write two sets with three modules, and their sheet, into the working directory."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    genes = pd.Index([f"G{k}" for k in range(len(PLANTED))], name="gene")
    frames, sheets = {}, []
    for name, count in {"a": 32, "b": 36}.items():
        seeds, samples = rng.normal(size=(4, count)), [f"{name}{k}" for k in range(count)]
        values = genes_around(rng, seeds[PLANTED], np.linspace(0.95, 0.8, len(PLANTED)))
        frames[name] = pd.DataFrame(values.round(3), genes, samples)
        frames[name].to_csv(f"{name}.csv")
        sheets.append(pd.DataFrame({"sample": samples, "group": name, "weight": seeds[2]}))
    pd.concat(sheets).to_csv("sheet.csv", index=False)
    pd.concat(frames.values(), axis=1).to_csv("both.csv")
    return frames


def cegn(text, status=0):
    outcome = CliRunner().invoke(main, text.split(), catch_exceptions=False)
    assert outcome.exit_code == status, outcome.output
    assert "Traceback" not in outcome.output
    return outcome


def refusal(options):
    message = cegn(f"run {options} --out out", status=2).stderr.partition("Error:")[2]
    assert not Path("out").exists()
    return message


def summary(folder="out"):
    return json.loads(Path(folder, "summary.json").read_text())


def test_the_files_begin_with_the_promised_columns_and_hold_the_planted_truth():
    outcome = cegn(f"run {BOTH} --samples sheet.csv --power 12 --out out")
    promised = {
        "modules": "gene module color unmerged",
        "eigengenes": "set sample turquoise blue brown",
        "traits": "set color trait r p fdr n",
    }
    tables = {name: pd.read_csv(f"out/{name}.csv") for name in promised}
    for name, columns in promised.items():
        assert " ".join(tables[name].columns).startswith(columns)
    assert tables["modules"]["module"].tolist() == PLANTED.tolist()
    strong = tables["traits"].query("r > 0.95")[["set", "color", "n"]].to_numpy().tolist()
    assert strong == [
        ["A", "blue", 32],
        ["B", "blue", 36],
        ["consensus", "blue", 32],
        ["combined", "blue", 68],
    ]

    found = summary()
    assert (found["genes"], found["modules"]) == (122, 3)
    assert [(s["samples"], s["power"]) for s in found["sets"].values()] == [(32, 12), (36, 12)]
    assert found["preservation"][0]["sets"] == ["A", "B"]
    assert {"notices", "seconds"} <= found.keys()
    assert "Clustering" in outcome.stderr
    assert "Clustering" not in outcome.stdout


@pytest.mark.parametrize(
    "options",
    [
        BOTH,
        f"{BOTH} --power A=5.5 --power B=7 --network-type unsigned --no-prune --cut-height auto "
        "--reference-set B --exclude-sample a3 --top-genes 110 --min-module-size 10",
        "--expression both.csv --samples sheet.csv --split-by group --trait weight=numeric",
        f"{BOTH} --sample-columns A=a1* --id-column gene --merge-cut-height 0",
    ],
)
def test_the_saved_settings_repeat_a_run_from_any_directory(options, monkeypatch):
    cegn(f"run {options} --out out")
    monkeypatch.chdir("out")
    cegn("run --config analysis.toml --out again")
    for name in ("modules.csv", "eigengenes.csv", "traits.csv", "hubs.csv", "analysis.toml"):
        assert Path("again", name).read_bytes() == Path(name).read_bytes()


def test_typed_options_override_the_config_whose_paths_are_relative_to_it():
    Path("settings").mkdir()
    Path("settings/run.toml").write_text('power = 6\ndeep-split = 1\n[set]\nA = "../a.csv"\n')
    cegn("run --config settings/run.toml --power 9 --out out")
    saved = tomllib.loads(Path("out/analysis.toml").read_text())
    assert (saved["power"], saved["deep_split"]) == (9, 1)


def test_one_matrix_split_by_the_sheet_equals_two_files():
    cegn("run --set a=a.csv --set b=b.csv --out out")
    cegn("run --expression both.csv --samples sheet.csv --split-by group --out split")
    assert Path("out/eigengenes.csv").read_bytes() == Path("split/eigengenes.csv").read_bytes()


@pytest.mark.parametrize("cache", ["--cache-dir stages", ""])
def test_networks_are_reused_only_with_a_cache_folder(cache):
    cegn(f"run {BOTH} {cache} --out out")
    cegn(f"run {BOTH} {cache} --cut-height 0.99 --out out")
    assert ("tom" in summary()["seconds"]) == (not cache)


def test_each_set_takes_its_own_power():
    cegn(f"run {BOTH} --power B=7.5 --power A=6 --out out")
    assert {name: s["power"] for name, s in summary()["sets"].items()} == {"A": 6, "B": 7.5}


@pytest.mark.parametrize("sets", [BOTH, "--set A=a.csv"])
@pytest.mark.parametrize(
    ("options", "modules", "code"),
    [
        ("--cut static --cut-height 1 --no-prune", 1, "one-module"),
        ("--cut-height 0.01", 0, "no-modules"),
    ],
)
def test_one_module_and_no_module_are_valid_results(sets, options, modules, code):
    cegn(f"run {sets} --samples sheet.csv {options} --out out")
    found = summary()
    assert (found["modules"], found["preservation"]) == (modules, [])
    assert code in [notice["code"] for notice in found["notices"]]
    tables = {path.stem: pd.read_csv(path) for path in Path("out").glob("*.csv")}
    assert tables["modules"]["module"].tolist() == [modules] * 122
    assert tables["eigengenes"].shape[1] == 2 + modules


BAD_FILES = {
    "empty": (lambda b: "", ["b.csv", "empty"]),
    "text in a number cell": (
        lambda b: (
            b.astype(object).mask(np.outer(b.index == "G7", b.columns == "b5"), "oops").to_csv()
        ),
        ["b.csv", "oops", "b5"],
    ),
    "no genes in common": (lambda b: b.rename("other_{}".format).to_csv(), ["in common"]),
    "too few samples": (lambda b: b.iloc[:, :3].to_csv(), ["'B'", "too few samples"]),
    "a repeated sample id": (lambda b: b.rename(columns={"b9": "b5"}).to_csv(), ["b.csv", "b5"]),
}


@pytest.mark.parametrize("case", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(frames, case):
    text, words = BAD_FILES[case]
    Path("b.csv").write_text(text(frames["b"]))
    message = refusal(BOTH)
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (f"{BOTH} --cut-height 1.5", "--cut-height"),
        (f"{BOTH} --deep-split 5", "--deep-split"),
        (f"{BOTH} --power 0", "--power"),
        (f"{BOTH} --power A=6", "'B'"),
        (f"{BOTH} --exclude-sample nobody", "nobody"),
        (f"{BOTH} --reference-set C", "--reference-set"),
        (f"{BOTH} --config absent.toml", "absent.toml"),
        (f"{BOTH} --config a.csv", "TOML"),
        (f"{BOTH} --cache-dir a.csv", "a.csv"),
        (f"{BOTH} --expression both.csv", "either"),
        (f"{BOTH} --samples sheet.csv --gene-trait height", "--gene-trait"),
        ("", "--set"),
        ("--set a.csv", "NAME=FILE"),
        ("--set A=absent.csv", "absent.csv"),
        ("--set A=a.csv --set A=b.csv", "'A'"),
        ("--set consensus=a.csv", "consensus"),
    ],
)
def test_a_bad_option_is_refused_by_name(options, named):
    assert named in refusal(options)


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("powr = 6", "--power"),
        ("set = 3", "set"),
        ("progress = true", "progress"),
        ("study = 1", "study"),
        ("provenance = 1", "provenance"),
        ('export = "exel"', "excel"),
        ('report = "no"', "report"),
    ],
)
def test_a_bad_line_of_a_config_is_refused_by_name(line, named):
    Path("run.toml").write_text(line)
    assert named in refusal(f"{BOTH} --config run.toml")


def test_formulas_in_ids_stay_text_in_every_table(frames):
    formulas = {"G0": "=1+1", "G1": "@SUM(A1)", "G2": "+A1", "G3": "-1+A1"}
    for name, frame in frames.items():
        frame.rename(formulas).rename(columns={"a0": "=A2"}).to_csv(f"{name}.csv")
    pd.read_csv("sheet.csv").replace("a0", "=A2").rename(columns={"weight": "=A3"}).to_csv(
        "sheet.csv", index=False
    )
    cegn("run --set @A=a.csv --set B=b.csv --samples sheet.csv --out out")
    for path in Path("out").glob("*.csv"):
        cells = pd.read_csv(path, header=None, dtype=str).melt()["value"].dropna()
        assert not cells.str.startswith((*formulas.values(), "=", "@")).any(), path.name
    assert pd.read_csv("out/modules.csv")["gene"][:4].tolist() == [
        f"'{f}" for f in formulas.values()
    ]


@pytest.mark.parametrize(
    ("options", "source", "name"),
    [
        (f"{BOTH} --samples traits.csv", "sheet.csv", "traits.csv"),
        ("--set A=modules.csv", "a.csv", "modules.csv"),
        ("--expression power_scan.csv --power 6", "a.csv", "power_scan.csv"),
        ("--set A=summary.json", "a.csv", "summary.json"),
        ("--set A=a.csv --set B=renamed.csv --gene-map modules.csv", "map.csv", "modules.csv"),
    ],
)
def test_an_input_is_never_overwritten(frames, options, source, name):
    renamed = frames["b"].rename("other_{}".format)
    renamed.to_csv("renamed.csv")
    pd.DataFrame({"A": frames["a"].index, "B": renamed.index}).to_csv("map.csv", index=False)
    before = Path(source).read_bytes()
    Path(name).write_bytes(before)
    assert name in cegn(f"run {options} --out .", status=2).stderr
    assert Path(name).read_bytes() == before


def test_a_second_run_leaves_no_table_of_the_first():
    cegn(f"run {BOTH} --out out")
    assert Path("out/power_scan.csv").exists()
    cegn(f"run {BOTH} --power 6 --out out")
    assert not Path("out/power_scan.csv").exists()


def test_a_users_file_in_the_way_is_named_before_the_run_starts():
    Path("traits.csv").write_text("mine")
    outcome = cegn(f"run {BOTH} --out .", status=2)
    assert outcome.stderr.startswith("Error: The results would replace 'traits.csv'")


def test_a_plain_run_imports_no_library_for_pages_figures_or_graphs(tmp_path):
    arguments = ["run", "--set", f"A={tmp_path / 'a.csv'}", "--out", str(tmp_path / "out")]
    script = (
        "import sys; from cegn_dash.cli import main; main(sys.argv[1:], standalone_mode=False); "
        "assert not {'dash', 'plotly', 'jinja2', 'networkx', 'sklearn'} & sys.modules.keys()"
    )
    subprocess.run(
        [sys.executable, "-c", script, *arguments], cwd=Path(__file__).parents[1], check=True
    )
    assert summary()["modules"] == 3


def test_help_imports_no_numerical_library():
    script = (
        "import sys, cegn_dash.cli; assert not {'numpy', 'pandas', 'numba'} & sys.modules.keys()"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[1]).returncode
        == 0
    )
