"""The recognition of species and genes, a user's own table, and the joining of sets."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cegn_dash
from cegn_dash import InputError, api
from cegn_dash.annotation.species import species_named

FACTS = pd.DataFrame(
    [
        ("TP53", "7157", "ENSG00000141510", "Trp53", "ENSMUSG00000059552"),
        ("LCK", "3932", "ENSG00000182866", "Lck", "ENSMUSG00000000409"),
        ("ALB", "213", "ENSG00000163631", "Alb", "ENSMUSG00000029368"),
        ("DCN", "1634", "ENSG00000011465", "Dcn", "ENSMUSG00000019929"),
    ],
    columns=["symbol", "entrez", "ensembl", "mouse", "mouse_ensembl"],
)


def matrix(ids, seed=0, **annotation):
    ids = list(ids)
    values = np.random.default_rng(seed).normal(8, 1, (len(ids), 20))
    frame = pd.DataFrame(values, pd.Index(ids, name="gene")).add_prefix(f"S{seed}_")
    return frame.assign(**{name: list(cells) for name, cells in annotation.items()})


def others(species, column):
    """Return some hundred further genes, so that a list is long enough to be recognised."""
    genes = species_named(species).genes.to_pandas()[1:9000:20]
    return genes[column][~genes["symbol"].str.upper().isin([*FACTS["symbol"], "TRP53"])].tolist()


def notice(study, code):
    return next((found for found in study.notices if found.code == code), None)


@pytest.mark.parametrize(
    "ids",
    [
        [*FACTS["entrez"], *others("human", "entrez")],
        FACTS["ensembl"],
        FACTS["ensembl"] + ".12",
        FACTS["ensembl"] + "|" + FACTS["symbol"],
        FACTS["ensembl"] + ".3_" + FACTS["symbol"],
        [*(FACTS["symbol"] + "|" + FACTS["entrez"]), *others("human", "symbol")],
        ["P53", "lck", "ALB", "DCN", *others("human", "symbol")],
    ],
    ids=["Entrez", "Ensembl", "versions", "piped", "joined", "symbol first", "alias and case"],
)
def test_any_kind_of_id_gets_its_symbol_and_stays_as_it_is(ids):
    study = api.read_study(matrix(ids))
    assert list(study.matrices["all"].index) == list(ids)
    assert study.annotation["symbol"][:4].tolist() == FACTS["symbol"].tolist()
    assert "as human" in notice(study, "species").message


def test_probes_are_known_by_an_annotation_column():
    symbols = [*FACTS["mouse"], *others("mouse", "symbol"), "NA", "Lck /// Alb"]
    study = api.read_study(matrix((f"{at}_at" for at in range(len(symbols))), Gene=symbols))
    assert study.known.species == "Mus musculus"
    assert study.annotation["entrez_id"].iloc[[0, -2, -1]].tolist() == ["22059", "", ""]


def test_an_alias_of_several_genes_matches_none():
    study = api.read_study(matrix(["p40", "SEPT9", *others("human", "symbol")]))
    assert study.annotation["symbol"][:2].tolist() == ["", "SEPTIN9"]


@given(st.integers(0, 999), st.integers(100, 3000), st.floats(0.3, 1))
def test_row_numbers_are_no_entrez_ids(seed, rows, kept):
    ids = np.flatnonzero(np.random.default_rng(seed).random(int(rows / kept)) < kept) + 1
    assert api.read_study(matrix(map(str, ids)).iloc[:, :4]).known is None


def test_another_species_ensembl_ids_outweigh_its_symbols():
    symbols = others("mouse", "symbol")
    rat = matrix((f"ENSRNOG{at:011}" for at in range(len(symbols))), name=symbols)
    assert api.read_study(rat).known is None
    assert api.read_study(rat, species="mouse").known.species == "Mus musculus"


def test_the_species_can_be_turned_off_or_named_wrongly():
    human = matrix(FACTS["ensembl"])
    assert list(api.read_study(human, species="none").annotation) == []
    assert notice(api.read_study(human, species="Mus musculus"), "species").level == "warning"
    with pytest.raises(InputError, match="cegn species add"):
        api.read_study(human, species="unicorn")


@pytest.mark.parametrize("second", ["mouse_ensembl", "symbol"])
def test_sets_join_by_orthologs_or_ids_and_list_the_rest(second):
    more = ["ENSMUSG00000035804"] if "mouse" in second else others("human", "symbol")  # Ins1.
    sets = {
        "A": matrix([*FACTS["ensembl"], "ENSG00000254647"]),
        "B": matrix([*FACTS[second][::-1], *more], 1),
    }
    prepared = api.prepare(sets)
    assert list(prepared.genes) == list(FACTS["ensembl"])
    np.testing.assert_array_equal(prepared.sets["B"], sets["B"].loc[FACTS[second]])
    assert set(prepared.dropped_table().query("set == 'B'")["id"]) == set(more)
    with pytest.raises(InputError, match="no genes in common"):
        api.prepare(sets, join_genes="off")


@pytest.mark.parametrize("sets", [1, 2])
def test_a_table_of_the_users_gives_symbols_and_categories(sets):
    probes = [f"probe{at}" for at in range(40)]
    table = pd.DataFrame(
        {"ID": probes[::-1], "Gene Symbol": [f"Sl{at}" for at in range(39, -1, -1)]}
    )
    study = api.read_study({f"set{at}": matrix(probes, at) for at in range(sets)}, gene_map=table)
    assert study.annotation["symbol"].tolist() == [f"Sl{at}" for at in range(40)]


def test_a_result_has_symbols_and_keeps_its_terms_in_an_archive(tmp_path):
    [values] = cegn_dash.simulate(
        genes=400, samples=(30,), absent=0, blocks=2, smallest_module=20
    ).sets.values()
    ids = others("human", "entrez")[: len(values)]
    result = api.run(values.set_axis(pd.Index(ids, name="gene")), power=12)
    symbols = dict(zip(ids, others("human", "symbol"), strict=False))
    for name in ("modules", "hubs"):
        table = cegn_dash.table(result, name)
        assert table["symbol"].tolist() == table["gene"].map(symbols).tolist()
    result.save(tmp_path / "a.zip")
    loaded = cegn_dash.load(tmp_path / "a.zip")
    assert loaded.prepared.known.version == species_named("human").about.version
    assert [c.as_mapping() for c in loaded.gene_sets] == [c.as_mapping() for c in result.gene_sets]
