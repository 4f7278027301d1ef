"""What gene lists are enriched in."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import Category, Module, chosen_category, chosen_module
from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, Variant, each, each_module, figure
from cegn_dash.charts.chart import Chart, Part, axis, labelled_axis, plain
from cegn_dash.charts.module_labels import ModuleNames, module_label, room_for_names, swatches
from cegn_dash.charts.theme import OUTLINE, REDS, category, color_axis
from cegn_dash.model.thresholds import FDR
from cegn_dash.prep.cells import natural_key
from cegn_dash.results.result import Result
from cegn_dash.tables import enrichment as tables

Lists = Annotated[
    Literal["modules", "meta", "top_kme"],
    Field(description="Modules, meta-modules or top genes by kME."),
]
TABLES = {
    "modules": tables.enrichment,
    "meta": tables.enrichment_meta,
    "top_kme": tables.enrichment_top_kme,
}
TEST = (
    "Fisher's exact test against the analysed genes that the collection annotates, or all of them "
    "for a single list. The FDR is for each list, over the terms of one of your collections or "
    "over all built-in terms. Near-duplicates fold under their best."
)
MODULE_TERMS = 12


@figure(Section.TRAITS, 50, example='result, lists="meta"')
def enrichment(result: Result, *, lists: Lists = "modules") -> Chart:
    """Draw the top terms of each module against all modules."""
    chosen_module(result, None)
    table = TABLES[lists](result)
    if not (table["fdr"] < FDR).any():
        raise NothingToShow(f"No term reaches an FDR of {FDR}")
    title = f"The top terms of each {'module' if lists == 'modules' else 'list'}"
    chart = _dot_plot("enrichment", title, table, result.names, modules=lists != "meta")
    return chart.with_legend(TEST, "Larger dots share more genes.")


def _dot_plot(
    name: str, title: str, table: pd.DataFrame, names: ModuleNames, *, modules: bool
) -> Chart:
    """Draw a table whose first column names the lists: size is the overlap and colour the FDR."""
    key = table.columns[0]
    sure = table[table["fdr"] < FDR]
    lists = sure[key].unique().tolist()
    best = tables.best_terms(table, tables.TOP_TERMS)
    # Two collections may each have a term of one name.
    terms = pd.MultiIndex.from_frame(best[["collection", "term"]]).unique()
    places = terms.get_indexer(pd.MultiIndex.from_frame(sure[["collection", "term"]]))
    shown = sure[places >= 0]
    across = [lists.index(value) for value in shown[key]]
    dots = _dots(shown, across, places[places >= 0].tolist())
    if modules:
        dots["meta"] = {"link": "module?panel=function&module={x}", "x": lists}
    slanted = int(0.71 * room_for_names(lists, names))
    layout = {
        "height": 150 + slanted + 21 * max(len(terms), 5),
        "margin": {"t": 10, "b": 110 + slanted},
        "xaxis": labelled_axis(
            swatches(lists, names) if modules else map(plain, lists),
            tickangle=-45,
            showgrid=True,
            fixedrange=True,
        ),
        **_term_axes(terms.get_level_values(1).tolist(), dots, 20),
    }
    return Chart(name, title, [dots], layout, lambda: shown, min_width=520 + 22 * len(lists))


@figure(Section.EACH_MODULE, 25, each_module, example='result, module="blue"')
def module_enrichment(result: Result, *, module: Module = None) -> Chart:
    """Draw the top terms of one module."""
    color, table = chosen_module(result, module), tables.enrichment(result)
    shown = tables.best_terms(table[table["color"] == color], MODULE_TERMS)
    if shown.empty:
        raise NothingToShow(f"No term reaches an FDR of {FDR}")
    shares = (shown["overlap"] / shown["term_size"]).tolist()
    dots = _dots(shown, shares, list(range(len(shown))))
    layout = {
        "height": 80 + 24 * max(len(shown), 5),
        "margin": {"t": 10},
        "xaxis": axis("Share of the term's genes", tickformat=".0%", range=[0, 1.05]),
        **_term_axes(shown["term"].tolist(), dots, np.inf),
    }
    title = f"The top terms of {result.title(color)}"
    chart = Chart("module-enrichment", title, [dots], layout, lambda: shown, min_width=700)
    return chart.with_legend(TEST, "Larger dots share more genes.")


def _dots(shown: pd.DataFrame, x: Sequence[float], y: list[int]) -> Part:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "marker": {
            "size": (6 + 13 * np.sqrt(shown["overlap"] / shown["overlap"].max())).tolist(),
            "color": (-np.log10(np.maximum(shown["fdr"].to_numpy(float), 1e-300))).tolist(),
            "coloraxis": "coloraxis",
            "line": OUTLINE,
        },
        "hovertext": [
            f"{plain(row.term, 90)}<br>{plain(row.collection)}<br>"
            f"{row.overlap} of its {row.term_size} genes, FDR = {row.fdr:.1e}"
            for row in shown.itertuples()
        ],
        "hoverinfo": "text",
    }


def _term_axes(terms: list[str], dots: Part, reddest: float) -> Part:
    strongest = min(max(dots["marker"]["color"]), reddest)
    return {
        "yaxis": labelled_axis(
            (plain(term, 62) for term in terms),
            downward=True,
            showgrid=True,
            fixedrange=True,
            tickfont={"size": 11},
        ),
        "coloraxis": color_axis("−log₁₀ FDR", 0, strongest, REDS, len=120),
    }


def _each_module_and_column(result: Result) -> list[Variant]:
    return [
        Variant(module.choices | column.choices, column.suffix + module.suffix, module.group)
        for module in each_module(result)
        for column in each("column", result.parameters.statistics.gene_category)
    ]


@figure(
    Section.EACH_MODULE,
    30,
    _each_module_and_column,
    example='result, module="blue", column="planted_module"',
)
def gene_categories(result: Result, *, module: Module = None, column: Category = None) -> Chart:
    """Draw each category's share among a module's top genes by kME (Mason, Figure 3)."""
    color = chosen_module(result, module)
    categories = result.enrichment.categories(chosen_category(result, column))
    ranked = categories.iloc[result.membership.top(None, color)]
    ranked = ranked[ranked != ""]
    tops = np.unique(np.geomspace(min(20, len(ranked)), len(ranked), 60).round().astype(int))
    common = sorted(ranked.value_counts().index[:8], key=natural_key)
    shares = {level: (ranked == level).to_numpy().cumsum()[tops - 1] / tops for level in common}
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": tops.tolist(),
            "y": share.tolist(),
            "name": plain(level, 20),
            "line": {"color": category(at)},
        }
        for at, (level, share) in enumerate(shares.items())
    ]
    label = module_label(color, result.names)
    across = f"Top genes by {result.membership.ranked_by} for {label}, up to all genes"
    layout = {
        "height": 320,
        "showlegend": True,
        "xaxis": axis(across, type="log", dtick=1),
        "yaxis": axis("Share in the category", tickformat=".0%", rangemode="tozero"),
    }
    title = f"{categories.name} among the top genes of {result.title(color)}"
    return Chart(
        "gene-categories",
        title,
        traces,
        layout,
        lambda: pd.DataFrame(shares, pd.Index(tops, name="top")).reset_index(allow_duplicates=True),
        min_width=240 + 6 * len(across),
    ).with_legend(
        "A curve that starts above its right end marks a category that the module's hubs favour."
    )
