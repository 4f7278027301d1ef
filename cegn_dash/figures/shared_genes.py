"""The overlap of two assignments of genes to modules."""

import numpy as np
import pandas as pd

from cegn_dash.figures.chart import Chart
from cegn_dash.figures.heatmap import cells, table_heatmap, written
from cegn_dash.figures.theme import REDS, color_axis


def overlap_heatmap(name: str, table: pd.DataFrame, first: str, second: str) -> Chart:
    """Draw a table of `shared_genes`: shared genes as numbers, Fisher's p as colour."""
    rows, columns = table["first"].unique().tolist(), table["second"].unique().tolist()
    count, p = (table[key].to_numpy().reshape(len(rows), -1) for key in ("overlap", "p"))
    strength = np.nan_to_num(-np.log10(np.maximum(p, 1e-300)))
    trace = cells(
        strength,
        np.where(
            np.isnan(p), written("{} genes", count), written("{} genes<br>p = {:.2g}", count, p)
        ),
        text=np.where(count > 0, written("{}", count), "").tolist(),
        texttemplate="%{text}",
        hovertemplate="%{y} × %{x}<br>%{hovertext}<extra></extra>",
    )
    scale = color_axis("−log₁₀ p", 0, 50, REDS)
    title = f"Genes shared by the modules of {first} and {second}"
    return table_heatmap(
        name,
        title,
        {"": trace},
        rows,
        columns,
        scale,
        lambda: table,
        module_columns=True,
        titles=(second, first),
    )
