import zipfile
from dataclasses import replace
from importlib.util import find_spec
from xml.etree import ElementTree

import networkx as nx
import pytest

import cegn_dash
from cegn_dash.catalogue.figures import all_charts
from cegn_dash.export.images import write_figures
from cegn_dash.export.report import html_report
from cegn_dash.model.notes import Note
from tests.export.studies import MARKUP, awkward_result, tables


@pytest.fixture(scope="module")
def awkward():
    return awkward_result()


def test_the_network_that_is_counted_is_the_one_downloaded(visit, example):
    user = visit(example, "export?module=blue")
    user.field("Top genes by kME").fill("10")
    user.sees("10 genes and 45 edges")
    user.field("Strongest edges").fill("12")
    user.sees("10 genes and 12 edges")
    with zipfile.ZipFile(user.download("The network of blue")) as files:
        graph = nx.parse_graphml(files.read("blue.graphml"))
    assert (len(graph.nodes), len(graph.edges)) == (10, 12)
    assert "Langfelder and Horvath 2007" in user.download("Text").read_text("utf-8")


def test_the_report_draws_every_figure_offline_and_names_stay_text(context, awkward, tmp_path):
    path, blue = tmp_path / "report.html", awkward.modules.query("color == 'blue'")["gene"]
    note = Note(genes=list(blue), name=MARKUP, text=MARKUP)
    path.write_text(html_report(replace(awkward, notes=(note,)), MARKUP), "utf-8")
    page, problems, asked = context.new_page(), [], []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-drawn]", timeout=120_000)
    assert page.locator("figure .js-plotly-plot").count() == len(all_charts(awkward))
    assert page.locator("h1").text_content() == MARKUP
    assert page.locator("img").count() == 0
    page.close()
    assert problems == []
    assert [url for url in asked if not url.startswith(("data:", "blob:"))] == [path.as_uri()]


def test_a_long_label_of_a_heatmaps_first_column_is_shown_in_full(context, tmp_path):
    sets, sheet = tables()
    long = "Weight at the start of treatment"
    traits = {long: sheet["weight"]} | {f"t{k}": sheet["weight"] + k for k in range(11)}
    result = cegn_dash.run(sets, samples=sheet[["sample"]].assign(**traits), power=12)
    path, page = tmp_path / "report.html", context.new_page()
    path.write_text(html_report(result), "utf-8")
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-drawn]", timeout=120_000)
    heatmap = page.locator("[id^=module-traits]").first
    label = heatmap.locator(".xtick text").first
    assert (label.text_content(), label.is_visible()) == (long, True)
    assert label.bounding_box()["x"] >= heatmap.bounding_box()["x"] - 1
    page.close()


def test_kaleido_writes_a_figure_in_every_format(context, require, awkward, tmp_path):
    require(find_spec("kaleido"), "Kaleido")
    chart = next(chart for chart in all_charts(awkward) if "trait" in chart.name)
    write_figures([chart], tmp_path)
    files = {path.suffix: path.read_bytes() for path in tmp_path.iterdir()}
    assert files.keys() == {".csv", ".svg", ".pdf", ".png"}
    assert files[".pdf"].startswith(b"%PDF")
    assert int.from_bytes(files[".png"][20:24]) == 3 * chart.layout["height"]
    drawing = ElementTree.fromstring(files[".svg"])
    assert "=</script>" in "".join(drawing.itertext())
    [cells] = drawing.iter("{http://www.w3.org/2000/svg}image")
    assert "pixelated" in cells.get("style")
