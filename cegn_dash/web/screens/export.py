"""The Export screen: every download, and sharing."""

from importlib.util import find_spec
from typing import NamedTuple

import dash_mantine_components as dmc
from dash import html

from cegn_dash.export import graphs
from cegn_dash.export.images import NEEDS, can_draw
from cegn_dash.export.methods_text import methods_paragraph, methods_text, references
from cegn_dash.model.errors import counted
from cegn_dash.model.study import CONSENSUS
from cegn_dash.web import ids
from cegn_dash.web.components.controls import form
from cegn_dash.web.components.inputs import Field
from cegn_dash.web.components.parts import (
    Node,
    card,
    columns,
    download_link,
    heading,
    hint,
    module_tabs,
    row,
    tabs,
)
from cegn_dash.web.components.sharing import sharing_card
from cegn_dash.web.context import ScreenContext

_OFFERS: dict[str, tuple[str, Node]] = {
    "report": ("Report", "One HTML file that opens offline and prints."),
    "tables": ("All tables", "The CSV files that the command line writes."),
    "excel": ("Excel workbook", "Gene names stay text."),
    "gmt": ("Modules as GMT", "For other enrichment tools."),
    "newick": ("Gene tree", "In Newick format."),
    "h5ad": ("AnnData", "The prepared values with modules and eigengenes."),
    "figures": ("All figures", "SVG, PDF and PNG with their data. This can take minutes."),
    "config": (
        "analysis.toml",
        [
            "Beside the input files, it repeats this analysis:",
            html.Br(),
            html.Code("cegn run --config analysis.toml --out results"),
        ],
    ),
    "r": (
        "R script",
        "With the prepared matrices. It finds the modules with R's WGCNA and counts the genes "
        "that differ.",
    ),
    "archive": (
        "Project archive",
        "Files, analyses and notes, for another installation or a notebook.",
    ),
}


class _Limits(NamedTuple):
    label: str
    default: float
    low: float
    high: float
    step: float


_LIMITS = {
    "genes": _Limits("Top genes by kME", graphs.GENES, 2, graphs.MOST_GENES, 50),
    "edges": _Limits("Strongest edges", graphs.EDGES, 1, 200_000, 100),
    "least": _Limits("Least overlap", 0, 0, 1, 0.02),
}


def render(context: ScreenContext) -> list[Node]:
    """Offer the result on screen in every form."""
    beside = [_to_repeat(context) if context.editable else None, sharing_card(context)]
    return [
        heading("Export", "How do I publish it?"),
        columns(_for_the_paper(context), html.Div(beside, className="stack")),
        _methods(context),
        _networks(context) if context.result.colors else None,
    ]


def graph_choice(context: ScreenContext) -> tuple[str, graphs.Graph]:
    """Return the module network that the URL asks for."""
    result = context.result
    color = context.choice("module", result.colors)
    graph = graphs.module_graph(
        result,
        color,
        context.choice("set", [CONSENSUS, *result.sets]),
        genes=int(_number(context, "genes")),
        edges=int(_number(context, "edges")),
        least=_number(context, "least"),
    )
    return color, graph


def _offer(context: ScreenContext, kind: str) -> Node:
    label, about = _OFFERS[kind]
    return html.Li(html.Div([download_link(label, context.export(kind)), hint(about)]))


def _for_the_paper(context: ScreenContext) -> Node:
    offers = [_offer(context, kind) for kind in ("report", "tables", "excel", "gmt", "newick")]
    if context.editable and find_spec("anndata"):
        offers.append(_offer(context, "h5ad"))
    if context.editable:
        offers.append(_offer(context, "figures") if can_draw() else html.Li(hint(NEEDS)))
    about = "Each chart also has its own downloads, on its screen."
    return card("For the paper", html.Ul(offers, className="list"), about=about)


def _to_repeat(context: ScreenContext) -> Node:
    offers = [_offer(context, kind) for kind in ("config", "r", "archive")]
    return card("To repeat it", html.Ul(offers, className="list"))


def _methods(context: ScreenContext) -> Node:
    paragraph = methods_paragraph(context.result)
    copy = dmc.CopyButton(
        "Copy",
        value=methods_text(context.result),
        copiedChildren="Copied",
        variant="subtle",
        size="compact-xs",
    )
    sources = html.Ul([html.Li(source) for source in references(paragraph)], className="notes")
    tools = [copy, download_link("Text", context.export("methods"))]
    return card("Methods", html.P(paragraph), sources, tools=tools)


def _number(context: ScreenContext, name: str) -> float:
    limits = _LIMITS[name]
    return context.number(name, limits.default, limits.low, limits.high)


def _networks(context: ScreenContext) -> Node:
    result, (color, graph) = context.result, graph_choice(context)
    controls = [
        Field(
            id=ids.view(name),
            label=limits.label,
            saved=f"{_number(context, name):g}",
            step=limits.step,
        )
        for name, limits in _LIMITS.items()
    ]
    count = f"{counted(len(graph.nodes), 'gene')} and {counted(len(graph.edges), 'edge')}"
    if len(graph.edges):
        count += f", down to an overlap of {graph.edges['weight'].min():.3g}"
    choices = [module_tabs(context)]
    if len(result.sets) > 1:
        choices.append(tabs(context, "set", [CONSENSUS, *result.sets], "Set"))
    chosen = download_link(
        f"The network of {result.title(color)}", context.export("module-network", **context.query)
    )
    every = f"The eigengene network, and every module's top {graphs.GENES} genes"
    return card(
        "Networks for Cytoscape and Gephi",
        row(*choices),
        form(*controls),
        row(html.Strong(count, role="status"), chosen),
        row(download_link(every, context.export("networks"))) if context.editable else None,
        about="GraphML, with the same as tables of nodes and edges.",
    )
