"""The motifs of all modules on the Modules screen, of one on the Module screen."""

from functools import partial

from dash import html

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.figures import motifs as figures
from cegn_dash.model.input_files import MOTIF_ROLES
from cegn_dash.stats.motif_enrichment import FEWEST_GENES
from cegn_dash.tables import motifs as tables
from cegn_dash.web.components.catalogued import figure_card, table_card, table_of
from cegn_dash.web.components.grid import Column, module_column
from cegn_dash.web.components.parts import Node, empty, link_button
from cegn_dash.web.context import ScreenContext

_MOST_ROWS = 500
_COLUMNS = {
    "name": Column("Motif"),
    "motif": Column("Matrix"),
    "sites": Column("Sites", "count"),
    "expected": Column("Expected", "value", help="At the other genes' rate for each base"),
    "ratio": Column("Ratio", "number", help="Blank where the other genes have no site"),
    "carriers": Column("Carriers", "count", help="Genes with more sites than the median gene"),
    "expected_carriers": Column(
        "By chance", "value", help="The carriers expected from GC content, CpG content and length"
    ),
    "p": Column("p", "p"),
    "fdr": Column("FDR", "p"),
}


def tab(context: ScreenContext) -> dict[str, str]:
    """Return the tab of motifs by its key, if there are sequences or matrices."""
    return {"motifs": "Motifs"} if context.result.files.with_role(*MOTIF_ROLES) else {}


def panel(context: ScreenContext) -> Node:
    """Show the top motifs of every module."""
    if (reason := _nothing(context)) is not None:
        return reason
    module = module_column(
        context.result, link=lambda row: context.link("module", module=row["color"], panel="motifs")
    )
    listed = table_card(
        context,
        "Motifs in modules",
        tables.motifs,
        {"color": module} | _COLUMNS,
        rows=lambda whole: whole.sort_values("p", kind="stable").head(_MOST_ROWS),
        about=f"Up to {_MOST_ROWS} rows, smallest p first. The file has all.",
    )
    return html.Div([figure_card(context, figures.motifs), listed], className="stack")


def of_module(context: ScreenContext, color: str) -> list[Node]:
    """Show one module's motifs, surest first."""
    if (reason := _nothing(context)) is not None:
        return [reason]
    own, title = partial(tables.module_motifs, module=color), context.result.title(color)
    if table_of(context, own).empty:
        text = f"A test needs {FEWEST_GENES} genes with a sequence in the module, and outside it."
        return [empty(f"{title} is not tested for motifs", text)]
    return [table_card(context, f"Motifs of {title}", own, _COLUMNS, about=figures.TEST)]


def _nothing(context: ScreenContext) -> Node:
    try:
        table_of(context, tables.motifs)
    except NothingToShow as reason:
        return empty(reason.cause, reason.remedy, link_button("Data", context.link("data")))
    return None
