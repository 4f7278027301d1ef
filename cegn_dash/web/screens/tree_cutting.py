"""The Modules screen: the gene tree with its cut, and the table of all modules."""

import re
from functools import partial

from dash import html

from cegn_dash.figures import shared_genes as figures
from cegn_dash.figures.gene_tree import gene_tree, merge_tree
from cegn_dash.figures.tom import tom_heatmap
from cegn_dash.model.errors import counted
from cegn_dash.model.study import CONSENSUS
from cegn_dash.model.thresholds import FDR
from cegn_dash.results.result import Result, with_notes
from cegn_dash.stats.shared_genes import moved_genes, shared_genes
from cegn_dash.stats.stability import RULE
from cegn_dash.tables import genes_and_modules as tables
from cegn_dash.tables.module_table import module_table, suggestions
from cegn_dash.web.components.catalogued import figure_card, table_link, table_of
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.notes import notes_without_module
from cegn_dash.web.components.parts import (
    Node,
    card,
    empty,
    folded,
    heading,
    hint,
    link_button,
    module_label,
    notice_list,
    picker,
    row,
    stats,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens import enrichment, motifs

_PANELS = {
    "table": "Module table",
    "merging": "Merging",
    "overlap": "Topological overlap",
    "others": "Other modules",
    "function": "Function",
}


def render(context: ScreenContext) -> list[Node]:
    """Show the tree with its cut, and what the cut gives."""
    result = context.result
    numbers = {
        "Modules": len(result.colors),
        "Genes": f"{len(result.labels):,}",
        "Grey": f"{(result.labels == 0).sum():,}",
        **_network_numbers(result),
    }
    controls = form(
        *(
            option(context, name)
            for name in ("cut_height", "deep_split", "min_module_size", "merge_cut_height")
        )
    )
    advanced = folded(
        "Advanced options",
        form(*(option(context, name, explain=True) for name in ("cut", "pam", "prune"))),
    )
    panels = {
        "table": _table,
        "merging": _merging,
        "overlap": _tom,
        "others": _others,
        "function": _enrichment,
        "motifs": motifs.panel,
    }
    titles = _PANELS | motifs.tab(context)
    panel = panels[context.choice("panel", list(titles))]
    in_panel = result.enrichment.notices if panel is _enrichment else []
    return [
        heading(
            "Modules",
            "Where do I cut?",
            stats(numbers),
            link_button("Next: Eigengene networks", context.link("networks"), main=True),
        ),
        _tree(context, controls, advanced, _moves(context)),
        row(tabs(context, "panel", titles, "What to show")),
        panel(context),
        notes_without_module(context),
        *notice_list((n for n in result.notices if n not in in_panel), fold=True),
    ]


def _network_numbers(result: Result) -> dict[str, str]:
    options = result.parameters
    numbers: dict[str, str] = {}
    if options.method.finder != "wgcna":
        numbers["Finder"] = options.method.finder
    elif options.network.hard_threshold is not None:
        numbers["Threshold"] = f"{options.network.hard_threshold:g}"
    else:
        numbers["β"] = ", ".join(f"{power:g}" for power in dict.fromkeys(result.powers.values()))
    if options.method.exclusive_to:
        numbers["Exclusive to"] = ", ".join(options.method.exclusive_to)
    return numbers


def _tree(context: ScreenContext, *below: Node) -> Node:
    """Draw the result's tree or, under the same bands, that of other modules."""
    result, view = context.result, _view(context)
    trees = {"": "This analysis"} | {name: f"Tree of {name}" for name in result.fit.other_trees}
    about = (
        "Drag across the tree to zoom, down to gene names. Click a module in the band to open it."
    )
    other, traits = context.choice("tree", list(trees)), result.design.traits
    bands = tuple(context.several("band", traits))
    figure = partial(gene_tree, traits=bands, tree=other or None, zoom=view)
    tools = [
        html.A("Zoom out", href=context.link(zoom=None), className="tool") if view else None,
        picker(context, "band", traits, "Add a trait band") if traits else None,
        tabs(context, "tree", trees, "Tree"),
    ]
    if other:
        return figure_card(context, figure, *below, tools=tools, about=about)
    about = f"Drag the line to cut. {about}"
    return figure_card(context, figure, *below, tools=tools, about=about, drags="cut_height")


def _view(context: ScreenContext) -> tuple[int, int] | None:
    found = re.fullmatch(r"(\d{1,9})-(\d{1,9})", context.text("zoom"))
    if found and int(found[1]) < min(int(found[2]), last := len(context.result.labels) - 1):
        return int(found[1]), min(int(found[2]), last)
    return None


def _moves(context: ScreenContext) -> Node:
    """Say what the latest change did to the genes, and where each earlier module went."""
    if context.editable and len(context.record.recent) > 1:
        earlier = context.record.recent[-2]
    elif context.visitor_cut:
        earlier = context.analysis
    else:
        return None
    before, after = context.project.bare_result(earlier), context.result
    table = shared_genes(before.assignment, after.assignment)
    was_called = with_notes(before, context.record.notes).names
    lines = []
    for color, rows in table[table["overlap"] > 0].groupby("first", sort=False):
        if rows["second"].tolist() != [color]:
            ranked = rows.sort_values("overlap", ascending=False)[["second", "overlap"]].to_numpy()
            targets = [
                html.Span([module_label(name, after.names.get(name, "")), f" {count:,}"])
                for name, count in ranked[:6]
            ]
            if len(ranked) > len(targets):
                targets.append(html.Span(f"and {len(ranked) - len(targets)} more"))
            lines.append(
                html.Li([module_label(str(color), was_called.get(str(color), "")), "→", *targets])
            )
    summary = f"The last change moved {counted(moved_genes(table), 'gene')}"
    if not lines:
        return hint(f"{summary}.")
    return folded(f"{summary}: see where each module went", html.Ul(lines, className="moves"))


def _table(context: ScreenContext) -> Node:
    result = context.result
    if not result.colors and result.parameters.method.exclusive_to:
        return empty("No exclusive module at this cut", "The note below says what to try.")
    if not result.colors:
        return empty(
            "No module at this cut", "Raise `cut_height` or lower `min_module_size` above."
        )
    table = table_of(context, module_table)
    names = table["color"].map(result.names)
    columns = {
        "color": Column(
            "Module", "module", lambda line: context.link("module", module=line["color"])
        ),
        "name": Column("Name"),
        "suggested_name": Column(
            "Suggested name", "wide", help="From its enriched terms, until you name it", width=290
        ),
        "size": Column("Genes", "count"),
        "verdict": Column(
            "Verdict", link=lambda line: context.link("stability", module=line["color"]), help=RULE
        ),
        "h_index_jaccard": Column("H-index, Jaccard", "number"),
        "top_term": Column(
            "Top term",
            "wide",
            lambda line: context.link("module", module=line["color"], panel="function"),
            f"Named only at an FDR under {FDR}",
        ),
        **{
            f"variance_explained: {name}": Column(
                f"Variance, {name}",
                "number",
                help="The share of the module's variance that its eigengene explains",
            )
            for name in result.sets
        },
        "preservation": Column(
            "Preser­vation C",
            "number",
            help="How well its relations to other modules hold, in the worst pair of sets",
        ),
        "preservation_by_chance": Column(
            "C by chance", "number", help="C with the modules' identities shuffled"
        ),
        "top_trait": Column(
            "Top trait",
            help=f"Named only at an FDR under {FDR}",
            link=lambda line: context.link("traits", module=line["color"], trait=line["top_trait"]),
        ),
        "top_trait_r": Column(
            "r, combined" if len(result.sets) > 1 else "r",
            "number",
            help="Of all sets together",
        ),
        "top_trait_fdr": Column("FDR", "p"),
        "top_hubs": Column("Top hubs", "wide"),
        "driven_by": Column(
            "Driven by", "wide", help="The few samples that hold half of its variance or more"
        ),
        "h_index": Column("H-index, paper", "number"),
        "size_p": Column("Size p", "p", help="How often shuffled genes give a module this large"),
        "z_summary": Column(
            "Zsummary", "number", help="The lowest of the sets' own modules that resemble it"
        ),
        "preservation_fdr": Column(
            "FDR of change",
            "p",
            help="Small means that its relations to the other modules (C) changed between sets",
        ),
        "notes": Column("Notes", "wide"),
    }
    notes = table["color"].map({color: note.text for color, note in result.module_notes.items()})
    texts = {
        "name": names,
        "suggested_name": table["color"].map(suggestions(result)),
        "notes": notes,
    }
    written = {key: cells.fillna("") for key, cells in texts.items() if cells.any()}
    shown = table.drop(columns="suggested_name", errors="ignore").assign(**written)
    files = [
        table_link(context, "This table", module_table),
        table_link(context, "Genes and their modules", tables.modules),
    ]
    return card(
        "Module table",
        grid("modules", shown, columns, height=720),
        hint(RULE) if "verdict" in table else None,
        tools=files,
    )


def _merging(context: ScreenContext) -> Node:
    return figure_card(
        context, merge_tree, about="Drag the line to move it.", drags="merge_cut_height"
    )


def _tom(context: ScreenContext) -> Node:
    sets = context.result.sets
    names = [CONSENSUS, *sets] if len(sets) > 1 else sets
    chart = partial(tom_heatmap, set_name=context.choice("set", names), zoom=_view(context))
    return figure_card(
        context,
        chart,
        tools=[tabs(context, "set", names, "Set")],
        about="Zoom here or in the tree for more detail.",
    )


def _others(context: ScreenContext) -> Node:
    result = context.result
    switches = form(
        option(context, "set_modules", explain=True) if len(result.sets) > 1 else None,
        option(context, "both_signs", explain=True),
    )
    about = (
        "They appear as bands under the tree. To add the modules of an earlier run, upload its "
        "table of genes and modules on the Data screen."
    )
    cards = [card("Other modules of the same genes", switches, about=about)]
    if names := result.fit.partitions.columns.tolist():
        chart = partial(figures.shared_genes, other=context.choice("other", names))
        tools = [
            tabs(context, "other", names, "Other modules"),
            table_link(context, "All shared genes", tables.overlap),
        ]
        cards.append(figure_card(context, chart, tools=tools))
    return html.Div(cards, className="stack")


def _enrichment(context: ScreenContext) -> Node:
    return html.Div(enrichment.overview(context), className="stack")
