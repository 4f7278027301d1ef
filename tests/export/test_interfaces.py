"""The dashboard, the command line and Python write the same files."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import cegn_dash
from cegn_dash.cli import main
from cegn_dash.web.factory import make_dash
from cegn_dash.workspace import jobs

ASSETS = Path(__file__).parents[2] / "assets"
OPTIONS = {
    "power": 10,
    "exclude_sample": "A_3",
    "set_modules": True,
    "gene_trait": "sex",
    "bootstraps": 2,
    "network_resamples": 20,
    "seed": 5,
}
TYPED = (
    "--set A=A.csv --set B=B.csv --samples sheet.csv --gene-sets terms.gmt --power 10 "
    "--exclude-sample A_3 --set-modules --gene-trait sex --bootstraps 2 --network-resamples 20 "
    "--seed 5"
)


@pytest.fixture(autouse=True)
def beside_the_inputs(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in inputs.items():
        Path(name).write_text(text)


def cegn(text):
    outcome = CliRunner().invoke(main, text.split(), catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return outcome.output


def results(folder):
    """Timings and the paths of the inputs are all that may differ."""
    summary = json.loads(Path(folder, "summary.json").read_bytes())
    del summary["seconds"], summary["files"]["analysis.toml"]
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.csv")} | summary


def test_all_interfaces_and_the_dashboards_settings_give_identical_files(analysed):
    workspace, project = analysed(**OPTIONS)
    jobs.work(project, jobs.submit(project, "resample").id, workspace.queue)
    client = make_dash(workspace, ASSETS).server.test_client()

    def download(kind):
        with client.get(f"/download/{project.id}/export/{kind}") as response:
            assert response.status_code == 200
            return response.data

    zipfile.ZipFile(io.BytesIO(download("tables"))).extractall("dashboard")
    Path("analysis.toml").write_bytes(download("config"))
    assert "changed since" not in cegn("run --config analysis.toml --out repeated")
    cegn(f"run {TYPED} --out typed")
    sets = {"A": "A.csv", "B": "B.csv"}
    found = cegn_dash.run(sets, samples="sheet.csv", gene_sets="terms.gmt", **OPTIONS)
    cegn_dash.write(found, "python")

    expected = results("dashboard")
    assert {"stability.csv", "enrichment.csv", "network_test.csv"} < expected.keys()
    for folder in ("repeated", "typed", "python"):
        own = results(folder)
        assert [name for name in expected | own if own.get(name) != expected.get(name)] == []


def test_a_repeated_run_says_which_input_changed():
    cegn("run --set A=A.csv --set B=B.csv --power 12 --out first")
    Path("B.csv").write_text(Path("B.csv").read_text().replace("B_1,", "B_one,"))
    assert "Warning: 'B.csv' changed since" in cegn("run --config first/analysis.toml --out second")
