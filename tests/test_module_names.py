"""What the modules of public data are called, with no file but the expression."""

import re

import pandas as pd
import pytest

import cegn_dash as cegn
from benchmarks.enrichment import SIZES, hit_rate
from benchmarks.public_data import MELANOMA_COUNTS, MELANOMA_SAMPLES
from cegn_dash.annotation.species import species_named
from cegn_dash.commands.summary import module_lines
from cegn_dash.export.report import html_report

MEANINGS = {
    "LCK": "lymph|T cell",
    "MLANA": "pigment|melano",
    "APOA1": "liver|hepato",
    "DCN": "matrix|fibroblast",
    "S100A9": "myeloid|neutrophil|monocyte",
}


@pytest.fixture(scope="module")
def melanoma(shared):
    return cegn.run({"all": MELANOMA_COUNTS}, top_genes=4000)


def names_of_markers(result):
    colors = result.modules.set_index("symbol")["color"]
    return {gene: result.enrichment.suggested_names[colors[gene]] for gene in MEANINGS}


def check_meanings(result):
    for gene, name in names_of_markers(result).items():
        assert re.search(MEANINGS[gene], name, re.IGNORECASE), (gene, name)


def test_the_markers_modules_say_what_they_are(melanoma):
    check_meanings(melanoma)
    for term in cegn.table(melanoma, "top_terms")["term"]:
        assert "_" not in term
        assert not term.startswith("Metabolism (")


def test_they_do_so_in_a_consensus_of_visits(shared):
    options = {"samples": MELANOMA_SAMPLES, "split_by": "visit", "top_genes": 4000}
    check_meanings(cegn.run({"all": MELANOMA_COUNTS}, **options))


def test_they_do_so_under_ensembl_ids(shared):
    human = species_named("human")
    ids, entrez = human._ids["accession"].to_pandas(), human.genes["entrez"].to_numpy()
    ids = ids[ids["key"].str.startswith("ENSG")]
    ensembl = dict(zip(entrez[ids["gene"]], ids["key"], strict=True))
    counts = pd.read_csv(MELANOMA_COUNTS, index_col=0)
    counts.index = [ensembl.get(str(gene), f"novel{gene}") for gene in counts.index]
    check_meanings(cegn.run({"all": counts}, top_genes=4000))


def test_a_suggestion_is_marked_and_the_users_name_wins(melanoma):
    color = melanoma.colors[0]
    name = melanoma.enrichment.suggested_names[color]
    assert module_lines(melanoma)[0].startswith(f"{color}, {name}?: ")
    assert module_lines(melanoma.with_names({color: "Mine"}))[0].startswith(f"{color}, Mine: ")
    assert cegn.table(melanoma, "module_table")["suggested_name"][0] == name


def test_random_lists_seldom_have_a_hit_in_any_collection(melanoma):
    rates = [hit_rate(melanoma.enrichment.matched, 4000, size, 100) for size in SIZES]
    assert sum(rates) / len(rates) <= 0.05


def test_the_methods_and_the_report_credit_the_annotation(melanoma):
    known, text, page = melanoma.prepared.known, cegn.methods_text(melanoma), html_report(melanoma)
    for fact in ("Homo sapiens", known.version, *map(str, known.credits)):
        assert fact in text
    assert f"<i>Homo sapiens</i>, version {known.version}" in page
    assert "<th>Suggested name</th>" in page
