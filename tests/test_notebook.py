"""The library as a notebook and an editor meet it."""

import doctest
import inspect
import pydoc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import cegn_dash as cegn
from cegn_dash.catalogue.figures import figures
from cegn_dash.catalogue.tables import tables as catalogued_tables
from cegn_dash.model.parameters import FIELDS
from cegn_dash.model.reading import READING_FIELDS
from cegn_dash.results.enrichment import ModuleEnrichment
from cegn_dash.results.trait_tests import TraitTests
from scripts.write_stubs import stubs
from tests.export.studies import MARKUP, awkward_result, tables
from tests.planted_motif import with_motif

FUNCTIONS = [
    *filter(inspect.isfunction, (getattr(cegn, name) for name in cegn.__all__)),
    *(getattr(cegn.pl, name) for name in cegn.pl.__all__),
    cegn.Result.save,
    cegn.Result.with_names,
    cegn.Result.overlap_among,
    TraitTests.significance,
    TraitTests.across_groups,
    ModuleEnrichment.by_category,
]


@pytest.fixture(scope="module")
def names():
    """What the reference's examples take as given, from its own first block of code."""
    page = (Path(__file__).parents[1] / "docs" / "reference.md").read_text("utf-8")
    found = {}
    exec(page.split("```python\n")[1].partition("```")[0], found)
    return found | {"result": with_motif(found["result"])}


@pytest.fixture(scope="module")
def small():
    sets, sheet = tables()
    return cegn.run(sets, samples=sheet, power=12, calibration="none")


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda function: function.__name__)
def test_a_public_function_has_its_parameters_and_an_example_that_runs(
    function, names, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    text = inspect.getdoc(function)
    parameters = inspect.signature(function).parameters.keys() - {"self"}
    assert [name for name in parameters if f"{name}: " not in text] == []
    example, said = doctest.DocTestParser().get_doctest(text, dict(names), "", "", 0), []
    outcome = doctest.DocTestRunner().run(example, out=said.append)
    downloads = function in (cegn.add_species, cegn.remove_species)  # See test_adding.py.
    assert (len(example.examples) if downloads else outcome.attempted) > 0
    assert "".join(said) == ""


def test_help_shows_every_option_with_its_default_and_its_text():
    shown = " ".join(pydoc.render_doc(cegn.run, renderer=pydoc.plaintext).split())
    parameters = inspect.signature(cegn.run).parameters
    for name, field in (FIELDS | READING_FIELDS).items():
        assert parameters[name].default == field.default
        assert f"{name}: {field.description}" in shown


def test_the_stubs_for_editors_are_up_to_date():
    stale = [path.name for path, text in stubs().items() if path.read_text("utf-8") != text]
    assert stale == [], "run: python -m scripts.write_stubs"


def test_reprs_are_one_short_line(names):
    study, result = names["study"], names["result"]
    parts = [
        result.prepared,
        result.networks,
        result.membership,
        result.comparisons,
        result.enrichment,
    ]
    for thing in (study, result, cegn.scan_powers(study), result.fit, result.files, *parts):
        assert len(repr(thing)) < 120


def test_users_text_stays_text_in_a_notebook():
    result = awkward_result()
    study = cegn.read_study({MARKUP: tables()[0]["A"]})
    for thing in (study, result.prepared, result):
        page = thing._repr_html_()
        assert ("<table" in page, "&lt;" in page, "<img" in page, "<b>" in page) == (
            True,
            True,
            False,
            False,
        )
    assert "<td>turquoise</td>" in result._repr_html_()


def test_gene_sets_that_match_nothing_give_a_notice_and_a_warning_at_the_call():
    with pytest.warns(cegn.AnalysisWarning, match="No term of 'gene sets 1'") as raised:
        result = cegn.run(tables()[0], gene_sets={"T": ["other", "species"]}, power=12)
    assert [warning.filename for warning in raised] == [__file__]
    assert [n.code for n in result.notices if n.level == "warning"] == ["gene-sets-unmatched"]


def test_a_warning_from_reading_is_raised_once():
    sets, sheet = tables()
    sheet = sheet.assign(half=["x", "y"] * 33 + ["", ""])
    with pytest.warns(cegn.AnalysisWarning, match="no value in 'half'"):
        study = cegn.read_study(sets["B"], samples=sheet[32:], split_by="half")
    with warnings.catch_warnings(record=True, action="always") as raised:
        result = cegn.run(study, power=12)
    assert [warning for warning in raised if "'half'" in str(warning.message)] == []
    assert "samples-in-no-set" in [notice.code for notice in result.notices]


def test_the_tom_among_genes_by_id_is_that_of_the_formula(small):
    a = ((1 + np.corrcoef(small.prepared.sets["A"])) / 2) ** 12 - np.eye(140)
    k = a.sum(axis=0)
    tom = (a + a @ a) / (np.minimum.outer(k, k) + 1 - a) * (1 - np.eye(140))
    for genes in (["G70", "g3", "G5"], pd.Index(["G70", "G3", "G5"]), np.array([70, 3, 5])):
        found = squareform(small.overlap_among(genes)["A"])
        np.testing.assert_allclose(found, tom[np.ix_([70, 3, 5], [70, 3, 5])], atol=1e-6)


@pytest.mark.parametrize(
    ("genes", "words"),
    [
        (["G1", "Nope"], "no gene 'Nope'"),
        ([], "some genes"),
        (["G1", "G1"], "once"),
        ([1, 140], "no gene"),
    ],
)
def test_genes_that_have_no_tom_are_refused(small, genes, words):
    with pytest.raises(cegn.InputError, match=words):
        small.overlap_among(genes)


def test_integers_are_positions_and_warn_if_they_look_like_ids():
    result = cegn.run(tables()[0]["A"].set_axis(pd.Index(range(100, 240), name="gene")), power=12)

    def tom(genes):
        return result.overlap_among(genes)["all"].tolist()

    assert tom(np.array([0, 5, 120])) == tom([0, 5, 120]) == tom(["100", "105", "220"])
    with pytest.warns(cegn.AnalysisWarning, match="taken as positions") as raised:
        assert tom([100, 101]) == tom(["200", "201"])
    assert [warning.filename for warning in raised] == [__file__]
    assert tom([100, 200]) == tom(["100", "200"])


def test_a_figure_follows_its_choices(names):
    result = names["result"]
    tree = cegn.pl.gene_tree(result, traits="weight", zoom=(10, 40))
    assert tree.layout.xaxis.range == (9.5, 40.5)
    assert "weight in Treated" in tree.layout.yaxis2.ticktext
    heatmap = cegn.pl.module_heatmap(result=result, module="BLUE", set_name="treated")
    assert heatmap.layout.title.text == "Expression of blue in Treated"
    own = result.eigengenes.query("set == 'Treated'")["blue"]
    np.testing.assert_array_equal(heatmap.data[1].y, np.sort(own))


@pytest.mark.parametrize(
    ("name", "choices", "words"),
    [
        ("hub_graph", {"module": "mauve"}, "Choose from 'turquoise'"),
        ("hub_graph", {"modul": "blue"}, "Did you mean `module`"),
        ("gene_tree", {"zoom": (500, 600)}, "among 140"),
        ("gene_significance", {"trait": "weight", "measure": "t"}, "can only be r"),
        ("stability", {"measure": "dice"}, "'jaccard' or 'similarity'"),
        ("stability", {}, "`bootstraps`"),
        ("enrichment", {}, "no gene sets"),
        ("power_scan", {}, "`power` to auto"),
    ],
)
def test_a_figure_that_cannot_be_drawn_says_why(small, name, choices, words):
    with pytest.raises(cegn.InputError, match=words):
        getattr(cegn.pl, name)(small, **choices)


@pytest.mark.parametrize(
    "options", [{"min_module_size": 500}, {"use_set": "A"}, {"merge_cut_height": 1}, {}], ids=str
)
def test_any_figure_of_any_result_is_drawn_or_refused_in_words(options):
    result, drawn = cegn.run(tables()[0], power=12, **options), set()
    for name, entry in figures().items():
        if "study" not in entry.subjects:
            try:
                getattr(cegn.pl, name)(*[result] * len(entry.subjects))
            except cegn.InputError:
                continue
            drawn.add(name)
    assert {"gene_tree", "sample_tree", "tom_heatmap"} <= drawn
    assert ("hub_graph" in drawn, "trait_heatmap" in drawn) == (bool(result.colors), False)


def test_terms_of_one_name_in_two_collections_get_a_dot_each():
    both = [{"Cell cycle": [f"G{k}" for k in range(n, n + 20)]} for n in (0, 15)]
    figure = cegn.pl.enrichment(cegn.run(tables()[0], gene_sets=both, power=12))
    assert figure.data[0].y == (0, 1)


def test_distributions_need_the_study_that_was_analysed(small):
    sets, _ = tables()
    with pytest.raises(cegn.InputError, match=r"distributions\(study, data\)"):
        cegn.pl.distributions(small)
    for other in ({"other": sets["A"]}, {"A": sets["B"]}):
        with pytest.raises(cegn.InputError, match="study lacks"):
            cegn.pl.distributions(cegn.read_study(other), small)


@pytest.mark.parametrize(
    "call",
    [
        lambda study: cegn.table(study, "modules"),
        lambda study: cegn.compare(study, study),
        lambda study: cegn.write(study, "results"),
        lambda study: cegn.module_graph(study, "blue"),
        cegn.plots,
        cegn.methods_text,
        cegn.to_anndata,
        cegn.pl.gene_tree,
    ],
)
def test_a_study_in_place_of_a_result_is_refused_in_words(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cegn.InputError, match=r"is a Study\. Give an analysis"):
        call(cegn.read_study(tables()[0]))


def test_a_choice_of_none_is_the_default():
    for entry in (*figures().values(), *catalogued_tables().values()):
        assert entry.checked(dict.fromkeys(entry.choices.model_fields)) == entry.checked({})


def test_help_lists_every_table_with_its_choices():
    text = " ".join(cegn.table.__doc__.split())
    assert [name for name in catalogued_tables() if f"- `{name}`" not in text] == []
    assert "`gene_significance` (`trait`): Each gene's link to a trait." in text
