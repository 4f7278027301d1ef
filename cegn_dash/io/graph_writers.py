"""GraphML, Newick and GMT."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from cegn_dash.model.arrays import Floats
from cegn_dash.modules.tree import children

_CONTROL = re.compile(r"[\x00-\x1f\ufffe\uffff]")


def write_graphml(nodes: pd.DataFrame, edges: pd.DataFrame, path: Path) -> None:
    """Write an undirected graph. XML cannot hold control characters, so they become spaces."""
    import networkx as nx

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from((row.pop("id"), row) for row in _records(nodes))
    graph.add_edges_from((row.pop("source"), row.pop("target"), row) for row in _records(edges))
    nx.write_graphml(graph, path, named_key_ids=False)


def newick(tree: Floats, leaves: Sequence[str]) -> str:
    """Write a tree with its leaves at height 0."""
    count, pairs = len(leaves), children(tree)
    heights = [0.0] * count + tree[:, 2].tolist()
    parts = []
    waiting: list[int | str] = [";\n", 2 * count - 2]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node < count:
            parts.append("'" + str(_one_line(leaves[node])).replace("'", "''") + "'")
        else:
            first, second = pairs[node - count]
            lengths = [f":{heights[node] - heights[child]:.8g}" for child in (first, second)]
            waiting += [f"{lengths[1]})", second, f"{lengths[0]},", first, "("]
    return "".join(parts)


def gmt(sets: Mapping[str, Sequence[str]], descriptions: Mapping[str, str]) -> str:
    """Write gene sets, one a line, each with its description."""
    rows = ([name, descriptions[name], *genes] for name, genes in sets.items())
    return "".join("\t".join(str(_one_line(cell)) for cell in row) + "\n" for row in rows)


def _records(table: pd.DataFrame) -> list[Any]:
    return table.map(_one_line).rename(columns=_one_line).to_dict("records")


def _one_line(value: object) -> object:
    return _CONTROL.sub(" ", value) if isinstance(value, str) else value
