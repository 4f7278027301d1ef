"""Every figure and table shows the names of a result's modules, and gives them to no others."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import cegn_dash as cegn
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import figures
from cegn_dash.catalogue.tables import tables
from tests.export import studies
from tests.planted_motif import with_motif

NAMES = {"turquoise": "Tea", "blue": "Bee", "brown": "Bun"}
COLOR = re.compile(rf"(?:(\w+) \()?\b({'|'.join(NAMES)})\b")
OTHER_COLUMNS = {
    "gene_tree": {"Before merging", "A alone", "B alone"},
    "merge_tree": {"leaf", "Before merging"},
    "module_preservation": {"color"},
    "overlap": {"set_color"},
    "set_modules": {"A", "B"},
    "shared_genes": {"first"},
    "stability_by_finder": {"color"},
    "stability_by_size": {"color"},
}
"""The columns whose colours are not the result's modules."""
OWN_LABELS = {
    "gene_tree": {"traces/2", "annotations/1"},
    "merge_tree": {"traces/2", "annotations/1"},
    "module_preservation": set(),
    "shared_genes": {"layout/xaxis"},
    "stability_by_finder": set(),
    "stability_by_size": set(),
}
"""Where a figure that has other modules labels the result's: a trace, an axis or a band's row."""


@pytest.fixture(scope="module")
def study():
    sets, sheet = studies.tables()
    matrix = pd.concat([frame.set_index("arm", append=True) for frame in sets.values()], axis=1)
    days, events = np.arange(len(sheet)) % 17, np.arange(len(sheet)) % 3 % 2
    sheet = sheet.assign(OS_days=days, OS_event=events, set=sheet["sample"].str[0])
    return cegn.read_study(matrix.reset_index("arm"), samples=sheet, split_by="set")


@pytest.fixture(scope="module")
def results(study):
    """Results among which every entry of the catalogue can be made."""
    counts = "bootstraps set_bootstraps size_bootstraps permutations preservation_permutations"
    genes = [f"G{k}" for k in range(140)]
    full = cegn.run(
        study,
        gene_sets={"first": genes[:50], "second": genes[50:90], "rest": genes[90:]},
        set_modules=True,
        gene_trait="sex",
        group_by="sex",
        gene_category="arm",
        network_resamples=10,
        **dict.fromkeys(counts.split(), 2),
    )
    alone = cegn.run(study, use_set="A", power=12, finder_bootstraps=1)
    sets = studies.tables()[0]
    three = cegn.run(sets | {"C": sets["B"].iloc[:, 1:].add_prefix("C")}, power=12)
    return [result.with_names(NAMES) for result in (with_motif(full), alone, three)]


def made(entry, results, study):
    for result in results:
        with suppress(NothingToShow):
            return entry.make(*(study if name == "study" else result for name in entry.subjects))
    pytest.fail(f"Add a result that has {entry.name}.")


def check_columns(name, table):
    for at, column in enumerate(table.columns):
        colors = table.iloc[:, at]
        if colors.isin(list(NAMES)).any():
            following = table.iloc[:, at + 1].tolist() if at + 1 < table.shape[1] else None
            named = following == [NAMES.get(color, "") for color in colors]
            assert named == (column not in OTHER_COLUMNS.get(name, ())), column
            assert not named or table.columns[at + 1].endswith("name")


def texts(part):
    """Yield the texts of a part of a figure that can be read, which a link's cannot."""
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict):
        unread = {"meta", "bdata"}
        if part.get("type") == "heatmap" and "%{text}" not in part["hovertemplate"]:
            unread.add("text")
        yield from texts([value for key, value in part.items() if key not in unread])
    elif isinstance(part, list):
        for item in part:
            yield from texts(item)


def labels(chart):
    """Yield each place that has a module's colour, with that colour and the name before it."""
    layout = dict(chart.layout)
    places = [(f"annotations/{own.get('y')}", own) for own in layout.pop("annotations", [])]
    places += [(f"traces/{at}", trace) for at, trace in enumerate(chart.traces)]
    places += [(f"layout/{key}", part) for key, part in layout.items()]
    for place, part in [*places, ("title", chart.title), ("legend", chart.legend)]:
        for text in set(texts(part)):
            for name, color in COLOR.findall(text.replace("Red is higher and blue", "")):
                if place != "legend" or not re.search("blue (negative|\\(low)", text):
                    yield place, color, name


@pytest.mark.parametrize("name", tables())
def test_a_table_has_names_beside_the_results_modules_alone(name, results, study):
    check_columns(name, made(tables()[name], results, study))


@pytest.mark.parametrize("name", figures())
def test_a_figure_and_its_numbers_name_the_results_modules_alone(name, results, study):
    chart = made(figures()[name], results, study)
    check_columns(name, chart.data())
    for place, color, shown in labels(chart):
        own = name not in OWN_LABELS or place in OWN_LABELS[name]
        assert shown == NAMES[color] * own, place
    assert not re.search("|".join(NAMES.values()), str([t.get("meta") for t in chart.traces]))


def test_without_names_the_catalogue_adds_nothing(results, study):
    bare = [result.with_names(dict.fromkeys(NAMES, "")) for result in results]
    for name, entry in tables().items():
        if name != "notes":
            columns = made(entry, bare, study).columns.drop("suggested_name", errors="ignore")
            assert not columns.str.endswith("_name").any()


def test_two_results_each_keep_their_own_names(results):
    first, second = results[0], results[0].with_names({"blue": "Wasp", "brown": ""})
    layout = figures()["compare_modules"].make(first, second).layout
    for axis, wanted in (("yaxis", {"Tea", "Bee", "Bun"}), ("xaxis", {"Tea", "Wasp", ""})):
        assert {name for name, _ in COLOR.findall(str(layout[axis]["ticktext"]))} == wanted
    tree = figures()["compare_on_tree"].make(first, second, names=("one", "two"))
    assert ["Wasp (blue)" in band["hovertext"][0] for band in tree.traces[1:]] == [False, True]
    blue = tree.data().query("one == 'blue'").iloc[0]
    assert (blue["one_name"], blue["two_name"]) == ("Bee", "Wasp")
    blue = cegn.compare(first, second).query("first == second == 'blue'").iloc[0]
    assert (blue["first_name"], blue["second_name"]) == ("Bee", "Wasp")


@pytest.mark.parametrize("name", figures())
def test_a_name_stays_text_and_its_colour_stays_whole(name, results, study):
    awkward = dict.fromkeys(NAMES, "<i>%{x}$\n" + "long " * 14)
    chart = made(figures()[name], [result.with_names(awkward) for result in results], study)
    for text in set(texts([chart.traces, chart.layout])):
        assert "<i>" not in text
        if "&lt;i&gt;" in text:
            assert re.search(rf"\(({'|'.join(NAMES)})\)", text)
            assert not re.search(r"%\{|\$|\n", text)
