"""The exports besides the tables, each of which makes one file or one folder."""

from collections.abc import Callable
from pathlib import Path

from cegn_dash.catalogue.figures import all_charts
from cegn_dash.catalogue.tables import all_tables
from cegn_dash.export.graphs import Graph, eigengene_network, module_graph
from cegn_dash.export.h5ad import to_anndata
from cegn_dash.export.images import write_figures
from cegn_dash.export.methods_text import methods_text
from cegn_dash.export.r_script import write_r_script
from cegn_dash.export.report import html_report
from cegn_dash.io.csv_writer import write_csv
from cegn_dash.io.graph_writers import gmt, newick, write_graphml
from cegn_dash.io.workbook_writer import write_workbook
from cegn_dash.model.options import Export
from cegn_dash.results.result import Result


def write_graph(graph: Graph, folder: Path, stem: str) -> None:
    """Write a network as GraphML, and as tables of nodes and edges."""
    folder.mkdir(exist_ok=True)
    write_graphml(*graph, folder / f"{stem}.graphml")
    write_csv(graph.nodes, folder / f"{stem}-nodes.csv")
    write_csv(graph.edges, folder / f"{stem}-edges.csv")


def _networks(result: Result, folder: Path) -> None:
    write_graph(eigengene_network(result), folder, "eigengenes")
    for color in result.colors:
        write_graph(module_graph(result, color), folder, color)


def _gmt(result: Result) -> str:
    return gmt(
        {
            color: result.prepared.genes[result.membership.genes[color]].tolist()
            for color in result.colors
        },
        dict.fromkeys(result.colors, "module") | result.names,
    )


def _text(make: Callable[[Result], str]) -> Callable[[Result, Path], object]:
    return lambda result, path: path.write_text(make(result), "utf-8")


EXPORTS: dict[Export, Callable[[Result, Path], object]] = {
    "report": _text(html_report),
    "methods": _text(methods_text),
    "excel": lambda result, path: write_workbook(all_tables(result), path),
    "gmt": _text(_gmt),
    "h5ad": lambda result, path: to_anndata(result).write_h5ad(path),
    "newick": _text(lambda result: newick(result.tree, result.prepared.genes.tolist())),
    "networks": _networks,
    "figures": lambda result, folder: write_figures(all_charts(result), folder),
    "r": write_r_script,
    "archive": lambda result, path: result.save(path),
}
