"""Networks as tables of nodes and edges, for Cytoscape and Gephi."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cegn_dash.catalogue.subjects import check_subjects
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import distinct, resolve
from cegn_dash.model.study import CONSENSUS
from cegn_dash.modules.colors import color_hex
from cegn_dash.results.name_columns import with_name_columns, with_notes_column
from cegn_dash.results.result import Result

GENES, EDGES, MOST_GENES = 100, 500, 2000


class Graph(NamedTuple):
    """A network as two tables: nodes with `id` first, and edges with `source` and `target`."""

    nodes: pd.DataFrame
    edges: pd.DataFrame


def module_graph(
    result: Result,
    color: str,
    set_name: str = CONSENSUS,
    *,
    genes: int = GENES,
    edges: int | None = EDGES,
    least: float = 0,
) -> Graph:
    """Return a module's top `genes` by kME, and their strongest `edges` by topological overlap.

    Args:
        result: An analysis.
        color: The module.
        set_name: The set whose network it is, or "consensus".
        genes: How many genes to take, up to 2,000.
        edges: How many edges to take, or None for all.
        least: The least topological overlap of an edge.

    Returns:
        The DataFrames `nodes` and `edges`.

    Example:
        >>> nodes, edges = cegn.module_graph(result, "blue", genes=20, edges=40)
    """
    check_subjects(Result, result=result)
    if not 2 <= genes <= MOST_GENES:
        raise InputError(f"A module's network takes 2 to {MOST_GENES:,} genes.")
    if edges is not None and edges < 0:
        raise InputError("`edges` cannot be negative. Give None for all of them.")
    color = resolve(color, result.colors, "module", "a module")
    name = resolve(set_name, [CONSENSUS, *result.sets], "set", "a set")
    kme = result.membership.ranked(color, name)
    top = kme.index[:genes]
    weight = result.gene_networks.tom_among(result.prepared.genes.get_indexer(top))[name]
    first, second = np.triu_indices(len(top), 1)
    kept = np.argsort(-weight, kind="stable")[:edges]
    kept = kept[weight[kept] >= least]
    symbols = result.prepared.symbols[top]
    own = pd.DataFrame(
        {
            "id": top,
            "label": np.where(symbols != "", symbols, top),
            "color": color,
            "kme": kme[top],
        },
        top,
    )
    nodes = pd.concat([own, result.prepared.annotation.loc[top]], axis=1).reset_index(drop=True)
    links = pd.DataFrame(
        {
            "source": top[first[kept]],
            "target": top[second[kept]],
            "weight": weight[kept].astype(float),
        }
    )
    nodes = nodes.set_axis(distinct(nodes.columns), axis=1)
    return Graph(with_name_columns(nodes, {"color": result.names}), links)


def eigengene_network(result: Result) -> Graph:
    """Return the modules, linked by their least adjacency in any set, with each set's r."""
    networks = result.networks
    nodes = pd.DataFrame(
        {
            "id": result.colors,
            "hex": [color_hex(color) for color in result.colors],
            "genes": np.bincount(result.labels)[1:],
        }
    )
    pairs = np.triu_indices(len(result.colors), 1)
    by_set = {f"r in {name}": r[pairs] for name, r in networks.correlations.items()}
    ends = dict(zip(("source", "target"), networks.pair_names.values(), strict=True))
    edges = pd.DataFrame(
        ends | {"weight": (1 + np.min(list(by_set.values()), axis=0)) / 2} | by_set
    )
    nodes = with_name_columns(nodes, {"id": result.names})
    nodes = nodes.assign(meta_module=networks.meta_modules[CONSENSUS])
    return Graph(with_notes_column(nodes, result.module_notes, "id"), edges)
