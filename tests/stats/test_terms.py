"""The sizes, families, folding and names of terms."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from cegn_dash.model.gene_sets import Collection
from cegn_dash.results.suggested_names import suggested_names
from cegn_dash.stats.cell_types import cell_of, readable
from cegn_dash.stats.enrichment import Matched, enrichment
from cegn_dash.stats.term_sizes import TermSizes

IDS = [str(k) for k in range(1, 2001)]
GENES = pd.DataFrame({"symbol": [f"S{k}" for k in IDS], "entrez": IDS}, [f"p{k}" for k in IDS])


def matched(spans, name="own", column="", sizes=None):
    sets = {term: IDS[start:end] for term, (start, end) in spans.items()}
    return Matched(replace(Collection.of(name, sets), column=column), GENES, sizes)


@pytest.mark.parametrize(
    ("terms", "name", "column", "sizes", "expected"),
    [
        (200, "own", "", TermSizes(), (3, 200)),
        (300, "own", "", TermSizes(), (10, 50)),
        (900, "own", "", TermSizes(), (10, 90)),
        (300, "own", "", TermSizes(3, "all"), (3, 300)),
        (200, "own", "", TermSizes(20, 30), (20, 30)),
        (200, "GO process", "entrez", TermSizes(), (10, 50)),
        (200, "Cell types", "entrez", TermSizes(), (10, 200)),
    ],
)
def test_limits_choose_the_terms_and_leave_the_background(terms, name, column, sizes, expected):
    found = matched({f"T{k}": (0, k) for k in range(1, terms + 1)}, name, column, sizes)
    assert (found.sizes.min(), found.sizes.max(), found.background) == (*expected, terms)


def test_a_collections_own_column_is_used_though_another_matches_better():
    genes = GENES.assign(entrez=[*IDS[10:20], *[""] * 1990]).set_axis(IDS)
    sets = replace(Collection.of("GO", {"T": IDS[:500]}), column="entrez")
    found = Matched(sets, genes)
    assert (found.column, found.sizes.tolist()) == ("entrez", [10])


def test_built_in_collections_share_an_fdr_and_leave_the_users_alone():
    spans = {f"T{k}": (20 * k, 20 * k + 20) for k in range(10)}
    own, lists = matched(spans), {"blue": np.arange(15)}
    built_in = [
        matched(spans, "A", "entrez"),
        matched({"U": (9, 30), "V": (30, 70)}, "B", "entrez"),
    ]
    table = enrichment([own, *built_in], lists).set_index(["collection", "term"])
    p = stats.hypergeom.sf(14, 200, 20, 15)
    assert_allclose(table.loc[[("own", "T0"), ("A", "T0")], "fdr"], [10 * p, 12 * p])
    assert table.loc[("A", "T0"), "genes"] == ", ".join(f"S{k}" for k in range(1, 16))


def test_terms_fold_across_collections_under_a_head_but_not_along_a_chain():
    first = matched({"best": (0, 40), "far": (20, 50), "rest": (100, 2000)})
    second = matched({"near": (10, 45), "other": (70, 90), "all": (100, 2000)}, "second")
    table = enrichment([first, second], {"blue": np.arange(100)}).set_index("term")
    # best and near share 30 of 45 genes, near and far 25 of 40, best and far 20 of 50.
    assert table.columns[-1] == "folded_under"
    assert table["folded_under"][lambda heads: heads != ""].to_dict() == {"near": "best"}


@pytest.mark.parametrize(
    ("key", "term", "cell"),
    [
        (
            "AIZARANI_LIVER_C6_KUPFFER_CELLS_2",
            "Kupffer cells 2 (Aizarani liver C6)",
            "Kupffer cells",
        ),
        ("HU_LUNG_SPP1_POS_MACROPHAGE", "SPP1 pos macrophage (Hu lung)", "Macrophages"),
        ("HAY_BONE_MARROW_NAIVE_T_CELL", "Naive T cell (Hay bone marrow)", "Naive T cells"),
        ("TRAVAGLINI_LUNG_NEUTROPHIL_CELL", "Neutrophil cell (Travaglini lung)", "Neutrophils"),
        ("TABULA_MURIS_SENIS_LUNG_B_CELL_AGEING", "B cell ageing (Tabula muris senis lung)", ""),
    ],
)
def test_a_signatures_key_is_put_in_words(key, term, cell):
    assert (readable(key), cell_of(term)) == (term, cell)


def test_a_name_has_the_cell_type_and_the_shortest_sure_term_or_is_absent():
    rows = [
        ("blue", "Cells", "T cell (A study)", 20, 1e-30),
        ("blue", "GO", "regulation of killing (GO:0000001)", 20, 1e-22),
        ("blue", "GO", "killing (GO:0000002)", 20, 1e-20),
        ("blue", "GO", "act (GO:0000003)", 20, 1e-9),
        ("red", "Cells", "B cell (A study)", 5, 1e-9),
        ("red", "GO", "mRNA splicing (GO:0000004)", 20, 1e-5),
        ("pink", "GO", "chance (GO:0000005)", 20, 0.01),
    ]
    terms = pd.DataFrame(rows, columns=["color", "collection", "term", "overlap", "p"])
    terms = terms.assign(fdr=10 * terms["p"], term_size=50, list_size=100)
    assert suggested_names(terms, "Cells") == {"blue": "T cells / Killing", "red": "mRNA splicing"}
