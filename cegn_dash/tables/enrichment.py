"""The tables of gene lists against gene sets and categories."""

import pandas as pd

from cegn_dash.catalogue.choices import Category, Module, chosen_module
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.tables import for_each, table
from cegn_dash.model.thresholds import FDR
from cegn_dash.results.enrichment import ModuleEnrichment
from cegn_dash.results.result import Result
from cegn_dash.stats.cell_types import CELL_TYPES
from cegn_dash.stats.enrichment import FOLDED
from cegn_dash.tables.traits import Asked, asked_traits

TOP_TERMS = 3


@table(200)
def gene_categories(
    result: Result, *, column: Category = None, module: str | None = None
) -> pd.DataFrame:
    """Return the top genes of one module, or all, against an annotation's categories."""
    columns = [column] if column else result.parameters.statistics.gene_category
    colors = [chosen_module(result, module)] if module else None
    return for_each(
        lambda name: result.enrichment.by_category(name, colors), columns, "gene_category"
    )


@table(210)
def enrichment(result: Result) -> pd.DataFrame:
    """Return the terms of each module."""
    return _tested(result).modules


@table(220)
def enrichment_meta(result: Result) -> pd.DataFrame:
    """Return the terms of each meta-module."""
    return _tested(result).meta


@table(230)
def enrichment_top_kme(result: Result) -> pd.DataFrame:
    """Return the terms of each module's top genes by kME."""
    return _tested(result).top_kme


@table(240)
def enrichment_rankings(
    result: Result, *, trait: Asked = None, module: str | None = None
) -> pd.DataFrame:
    """Return the terms of the top genes that only kME or only t finds (Mason, Figure 6).

    The module is by default the one that follows the trait most closely.
    """
    tests, enriched, chosen = result.comparisons, _tested(result), chosen_module(result, module)

    def of_trait(name: str) -> pd.DataFrame:
        significance = tests.significance(name)
        color = chosen if module else tests.closest_module(significance)
        terms = enriched.test(tests.found_by_one(significance, color))
        return terms.rename(columns={"color": "list"}).assign(
            color=color, trait=significance["trait"].iloc[0]
        )

    return for_each(of_trait, asked_traits(result, trait), "gene_trait")


@table()
def module_terms(result: Result, *, module: Module = None, top_genes: bool = False) -> pd.DataFrame:
    """Return the terms of one module, or of its top genes by kME."""
    enriched, color = _tested(result), chosen_module(result, module)
    return enriched.test(
        {color: enriched.top_genes(color) if top_genes else result.membership.genes[color]}
    )


@table(report=(80, "The top terms of each module"), whole=True)
def top_terms(result: Result) -> pd.DataFrame:
    """Return each module's surest few terms."""
    best = best_terms(_tested(result).modules, TOP_TERMS)
    return best[["color", "term", "overlap", "term_size", "odds_ratio", "p", "fdr"]]


def best_terms(terms: pd.DataFrame, most: int) -> pd.DataFrame:
    """Return the surest heads of each list, among those under the FDR's threshold.

    Many studies describe the same cells, so cell types take at most a third of the places.
    """
    sure = terms[(terms["fdr"] < FDR) & (terms[FOLDED] == "")].sort_values("p", kind="stable")
    place = sure.groupby([terms.columns[0], "collection"]).cumcount()
    sure = sure[(sure["collection"] != CELL_TYPES) | (place < max(most // 3, 1))]
    best = sure.groupby(terms.columns[0]).head(most)
    lists = pd.Index(terms.iloc[:, 0].unique())
    return best.take(lists.get_indexer(pd.Index(best.iloc[:, 0])).argsort(kind="stable"))


def _tested(result: Result) -> ModuleEnrichment:
    if not result.gene_sets:
        raise NothingToShow("There are no gene sets", "Add a GMT file or a list of genes.")
    return result.enrichment
