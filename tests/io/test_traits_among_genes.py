import numpy as np
import pandas as pd
import pytest

from cegn_dash.annotation.species import species_named

SAMPLES = pd.Index([f"S{k}" for k in range(24)], name="sample")
ENSEMBL = [f"ENSG{k:011}" for k in range(150)]


def symbols(species):
    return sorted(set(species_named(species).genes["symbol"].to_pylist()[:3000]))[100::15][:150]


def logs(genes):
    rng = np.random.default_rng(1)
    values = rng.normal(9, 2, len(genes)) + rng.normal(0, 0.4, (24, 1))
    return pd.DataFrame(values + rng.normal(0, 0.4, values.shape), SAMPLES, genes).round(3)


def traits(decimals, **means):
    rng = np.random.default_rng(2)
    columns = {name: rng.normal(mean, mean / 6, 24) for name, mean in means.items()}
    return pd.DataFrame(columns, SAMPLES).round(decimals)


def csv(*parts):
    return pd.concat(parts, axis=1).to_csv()


def warning(matrix):
    return "".join(notice.message for notice in matrix.notices if notice.code == "gene-or-trait")


@pytest.mark.parametrize("step", [1, -1])
def test_coarse_values_are_traits_even_under_a_genes_symbol(read, same, step):
    genes, block = logs(symbols("human")), traits(1, LDH=220, PMI=12, TMB=9, CRP=9)
    matrix = read(pd.concat([block, genes], axis=1).iloc[:, ::step].to_csv())
    same(matrix, genes.T[::step])
    assert warning(matrix).endswith("Read as traits: 'CRP'.")


def test_whole_traits_that_ignore_the_depth_are_no_counts(read, same):
    genes = (2 ** logs(symbols("human"))).round()
    matrix = read(csv(traits(0, OS=800, PFS=300, HbA1c=45, SBP=140), genes))
    same(matrix, genes.T)
    assert "Read as traits: 'OS', 'PFS', 'HbA1c', 'SBP'." in warning(matrix)


def test_a_block_has_no_holes(read, same):
    genes = logs(symbols("mouse"))
    same(read(csv(traits(1, Trigly=90), traits(3, Cd4=9), traits(1, FFA=90), genes)), genes.T)


def test_a_symbol_that_looks_like_a_word_ends_the_block(read, same):
    genes = logs(["Aasdhppt", *(f"Zfp{k}" for k in range(150))])
    matrix = read(csv(traits(1, Glucose=8, Fat=7), genes))
    same(matrix, genes.T)
    assert not warning(matrix)


@pytest.mark.parametrize(
    "names",
    [
        [*ENSEMBL, "EGFP", "tdTomato", "Cre"],
        ["glucose", "lactate", "ATP", *(f"PC({30 + k // 8}:{k % 8})" for k in range(120))],
    ],
)
def test_odd_names_with_the_values_of_genes_stay_with_a_warning(read, same, names):
    matrix = read(csv(genes := logs(names)))
    same(matrix, genes.T)
    odd = ", ".join(repr(name) for name in names if name.isalpha())
    assert warning(matrix).endswith(f"Read as genes: {odd}.")


@pytest.mark.parametrize(
    ("stated", "genes", "samples"),
    [("sample", 152, 24), ("EGFP,score", 150, 24), (["score", "S1*"], 151, 11)],
)
def test_sample_columns_settle_the_doubt(read, stated, genes, samples):
    matrix = read(csv(logs([*ENSEMBL, "EGFP", "score"])), sample_columns=stated)
    assert (matrix.values.shape, warning(matrix)) == ((genes, samples), "")
