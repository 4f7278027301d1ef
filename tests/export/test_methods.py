import re
from dataclasses import replace

import pytest

import cegn_dash
from cegn_dash.export.report import html_report
from cegn_dash.model.notes import Note
from cegn_dash.modules.exclusive_chance import GROUP, PERMUTATIONS
from tests.export.studies import tables


@pytest.mark.parametrize(
    ("options", "said", "unsaid"),
    [
        (
            {"exclude_sample": "A_3", "reference_set": "B", "merge_cut_height": 0.125},
            ["A (n = 31) and B (n = 36)", "1 sample in A (A_3)", "that of B.", "0.125", "β = 12,"],
            ["scale-free", "seed", "Shannon"],
        ),
        (
            {"use_set": "B", "network_type": "unsigned", "cut": "static", "prune": False},
            ["140 genes in 36 samples", "an unsigned network", "constant height"],
            ["consensus", "Dynamic", "dissolved", "each set"],
        ),
        (
            {"power": {"A": 6, "B": 7.5}, "calibration": "none", "consensus_quantile": 0.25},
            ["β = 6 in A, 7.5 in B", "not calibrated", "0.25 quantile"],
            ["95th"],
        ),
        ({"hard_threshold": 0.6}, ["hard threshold of 0.6", "not calibrated"], ["β"]),
        ({"use_set": "A", "finder": "kmeans", "clusters": 3}, ["k = 3"], ["β", "merged"]),
        ({"transform": "log2", "remove": "sex"}, ["to log2(x + 1)", "effect of sex"], ["further"]),
        ({"bootstraps": 2, "seed": 1234567}, ["2 bootstrap resamples", "seed 1234567."], []),
    ],
)
def test_the_paragraph_follows_the_settings(study, options, said, unsaid):
    text = cegn_dash.methods_text(cegn_dash.run(study, **{"power": 12} | options))
    paragraph, _, *references = text.splitlines()
    assert [words for words in said if words not in paragraph] == []
    assert [words for words in unsaid if words in paragraph] == []
    assert not re.search(r" [,.)]|\( |\.\.", paragraph)
    cited = set(re.findall(r"(\w+) (and \w+|et al\.) (\d{4})", paragraph))
    listed = [(line.split()[0], re.search(r"\((\d{4})\)", line)[1]) for line in references]
    assert sorted(listed) == sorted((author, year) for author, _, year in cited)


def test_sets_that_were_transformed_differently_are_named():
    sets = {name: frame.drop(columns="arm") for name, frame in tables()[0].items()}
    sets["B"] = (2 ** sets["B"]).round()
    text = cegn_dash.methods_text(cegn_dash.run(sets, power=12))
    assert "values in A were used without" in text
    assert "Counts in B were divided" in text


def test_the_report_gives_settings_in_full_and_notes_as_text(study):
    result = cegn_dash.run(study, cut_height=0.99995, exclude_sample="A_3", gene_category="arm")
    note = Note(genes=list(result.modules.query("color == 'blue'")["gene"]), name="<b>Lipids")
    page = html_report(replace(result, notes=(note,)), "<i>Title")
    shown = ["<b>0.99995</b>", "auto, which gave 1", "A_3", "&lt;i&gt;Title", "&lt;b&gt;Lipids"]
    assert [text for text in shown if text not in page] == []
    assert "arm among the top genes of &lt;b&gt;Lipids (blue)" in page


def test_the_test_of_exclusive_modules_is_named_only_if_it_ran(study):
    result = cegn_dash.run(study, power=12, exclusive_to="A")
    text = cegn_dash.methods_text(result)
    assert f"{PERMUTATIONS} permutations of the samples between the sets." in text
    assert f"its {GROUP} best genes" in text
    older = cegn_dash.methods_text(replace(result, fit=replace(result.fit, tasks=())))
    assert "a third as large" in older
    assert "permutation" not in older


@pytest.mark.parametrize(
    ("terms", "background"),
    [
        ([1], "all analysed genes."),
        ([2], "the analysed genes that the collection annotates."),
        ([10, 1], "the collection annotates, or all analysed genes for gene sets 2."),
    ],
)
def test_each_collection_has_its_background_named(study, terms, background):
    sets = [{f"T{k}": [f"G{k + g}" for g in range(30)] for k in range(count)} for count in terms]
    assert background in cegn_dash.methods_text(cegn_dash.run(study, power=12, gene_sets=sets))


def test_the_report_puts_each_h_index_beside_its_baseline_and_says_what_a_small_fdr_means(study):
    result = cegn_dash.run(study, power=12, bootstraps=2, network_resamples=19)
    headings = [
        "H-index, Jaccard",
        "Random genes, Jaccard",
        "H-index, paper",
        "Random genes, paper",
    ]
    headings.append("FDR of change between sets (small: changed)")
    assert "".join(f"<th>{heading}</th>" for heading in headings) in html_report(result)
    baseline = "random_h_index_jaccard"
    table = cegn_dash.table(result, "module_table")
    assert table[baseline].tolist() == result.evidence["stability"][baseline].tolist()
