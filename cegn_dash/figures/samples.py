"""The quality of a set's samples: their tree, components, connectivity and distributions."""

from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from cegn_dash.catalogue.choices import SetName, one_of, prepared_of, some_of
from cegn_dash.catalogue.figures import Section, each_set, figure
from cegn_dash.charts.chart import Chart, Panels, Part, axis, labelled_axis, packed, plain, rule
from cegn_dash.charts.dendrogram import dendrogram
from cegn_dash.charts.theme import ALERT, DIVERGING, MUTED, category
from cegn_dash.model.arrays import Array
from cegn_dash.model.errors import InputError
from cegn_dash.model.options import Names
from cegn_dash.model.study import Prepared, Study
from cegn_dash.prep.adjust import is_covariate
from cegn_dash.prep.cells import as_levels, as_numbers, natural_key
from cegn_dash.prep.quality import OUTLIER_Z, Quality, sample_quality
from cegn_dash.prep.traits import classify
from cegn_dash.results.result import Result

MOST_BANDS = 8
Bands = Annotated[
    Names, Field(description="Columns of the sample sheet; by default, the first traits.")
]
Colouring = Annotated[
    str | None,
    Field(description="A column of the sample sheet; by default, the one that PC1 follows."),
]


@figure(
    Section.SAMPLES, 10, each_set, example='result, set_name="Treated", bands=["sex", "weight"]'
)
def sample_tree(data: Prepared | Result, *, set_name: SetName = None, bands: Bands = ()) -> Chart:
    """Draw the tree of a set's samples, over columns of the sample sheet."""
    set_name, quality = _quality(data, set_name)
    columns = some_of(bands, list(quality.sheet.columns), "bands", "a column of the sample sheet")
    if not columns:
        tested = [column.name for column in classify(quality.sheet, {}) if column.type != "ignore"]
        columns = list(dict.fromkeys([*(quality.driver or ())[:1], *tested]))[:MOST_BANDS]
    samples = quality.values.columns
    rows: dict[str, Array] = {
        "Suggested outlier": np.where(samples.isin(quality.outliers), "outlier", "").astype(object)
    }
    palette = {"outlier": ALERT}
    for name in columns:
        cells = quality.sheet[name]
        if is_covariate(cells, None) and as_numbers(cells).nunique() > 2:
            ranks = as_numbers(cells).rank()
            rows[name] = (2 * ranks / (ranks.count() + 1) - 1).to_numpy(float)
        else:
            rows[name] = as_levels(cells).to_numpy(object)
            levels = sorted(set(rows[name]) - {""}, key=natural_key)
            palette = {level: category(at) for at, level in enumerate(levels)} | palette
    return dendrogram(
        "sample-tree",
        f"Sample tree of {set_name}",
        quality.tree,
        lambda at: samples[at].tolist(),
        rows,
        height_title="Euclidean distance",
        palette=lambda level: palette.get(level, "rgba(138,146,156,0.15)"),
        tree_height=220,
        named=400,
    ).with_legend("Numbers run from blue (low) to red (high), by their rank." * bool(columns))


@figure(Section.SAMPLES, 20, each_set, example='result, color_by="sex"')
def principal_components(
    data: Prepared | Result, *, set_name: SetName = None, color_by: Colouring = None
) -> Chart:
    """Draw a set's samples on their first two principal components."""
    set_name, quality = _quality(data, set_name)
    if color_by is None:
        column = quality.driver[0] if quality.driver else None
    else:
        column = one_of(
            color_by, list(quality.sheet.columns), "color_by", "a column of the sample sheet"
        )
    scores, shares = quality.components
    cells = quality.sheet[column] if column else pd.Series("", scores.index)
    numeric = bool(column) and is_covariate(cells, None)
    groups = pd.Series("", scores.index) if numeric else as_levels(cells)
    traces = []
    for at, level in enumerate(sorted(set(groups), key=natural_key)):
        rows = scores[groups == level]
        marker: Part = {"color": category(at), "size": 7, "symbol": at // 8 % 5}
        if numeric:
            bar = {
                "thickness": 10,
                "title": {"text": plain(column, 24), "side": "right"},
                "outlinewidth": 0,
            }
            marker |= {
                "color": packed(as_numbers(cells)),
                "colorscale": DIVERGING,
                "colorbar": bar,
                "line": {"color": MUTED, "width": 0.7},
            }
        traces.append(
            _points(rows["PC1"], rows["PC2"], marker) | {"name": plain(level or "unknown", 20)}
        )
    layout = {
        "height": 330,
        "showlegend": len(traces) > 1,
        "xaxis": axis(f"PC1 ({shares[0]:.0%})"),
        "yaxis": axis(f"PC2 ({shares[1]:.0%})"),
    }
    return Chart(
        "principal-components",
        f"Principal components of {set_name}",
        traces,
        layout,
        lambda: scores.rename_axis("sample").reset_index(),
    )


@figure(Section.SAMPLES, 30, each_set)
def sample_connectivity(data: Prepared | Result, *, set_name: SetName = None) -> Chart:
    """Draw the standardised connectivity of a set's samples, worst first."""
    set_name, quality = _quality(data, set_name)
    z = quality.connectivity.sort_values()
    rank = pd.Series(np.arange(1, len(z) + 1), z.index)
    low = z < OUTLIER_Z
    marker = {
        "color": np.where(low, ALERT, category(0)).tolist(),
        "size": 7,
        "symbol": np.where(low, "diamond", "circle").tolist(),
    }
    names = {
        "mode": "markers+text",
        "text": [plain(z.index[0], 24) * bool(low.iloc[0])],
        "textposition": "middle right",
    }
    layout = {
        "height": 330,
        "xaxis": axis("Samples, worst first"),
        "yaxis": axis("Standardised connectivity"),
        "shapes": [rule(OUTLIER_Z)],
    }
    traces = [_points(rank, z, marker) | names]
    return Chart(
        "sample-connectivity",
        f"How well each sample of {set_name} fits in",
        traces,
        layout,
        lambda: z.rename("z").rename_axis("sample").reset_index(),
    )


@figure(example="study, result")
def distributions(study: Study, data: Prepared | Result, *, set_name: SetName = None) -> Chart:
    """Draw the distribution of each sample's values, as read and as analysed."""
    set_name, quality = _quality(data, set_name)
    after = quality.values
    read = study.sets.get(set_name)
    if read is None or not after.columns.isin(read.ids).all():
        raise InputError(
            f"The study lacks the set '{set_name}' or some of its samples. Give the study that "
            "was analysed."
        )
    before = study.matrices[read.matrix][after.columns]
    grid = Panels(2, 2, 220)
    names = ["lowerfence", "q1", "median", "q3", "upperfence"]
    tables = {}
    for at, (heading, frame) in enumerate({"As read": before, "As analysed": after}.items()):
        some = frame.iloc[:: max(1, frame.size // 2_000_000)]
        table = tables[heading] = some.quantile([0.05, 0.25, 0.5, 0.75, 0.95]).T.set_axis(
            names, axis=1
        )
        boxes = {
            "type": "box",
            "x0": 0,
            "dx": 1,
            "line": {"color": category(0), "width": 1},
            "whiskerwidth": 0,
            "name": "",
        }
        x = labelled_axis(
            (plain(name, 24) for name in frame.columns),
            showticklabels=False,
            title={"text": "Samples"},
        )
        grid.add(
            at,
            heading,
            [boxes | {name: table[name].tolist() for name in names}],
            x,
            axis("Value" * (at == 0)),
        )
    return grid.chart(
        "distributions",
        "Distribution of each sample",
        lambda: pd.concat(tables, names=["stage", "sample"]).reset_index(),
    ).with_legend("Boxes span the quartiles, and whiskers the 5th to the 95th percentile.")


def _quality(data: Prepared | Result, wanted: str | None) -> tuple[str, Quality]:
    sets = sample_quality(prepared_of(data))
    name = one_of(wanted, list(sets), "set_name", "a set")
    return name, sets[name]


def _points(x: "pd.Series[float] | pd.Series[int]", y: "pd.Series[float]", marker: Part) -> Part:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": packed(x),
        "y": packed(y),
        "hovertext": [plain(name) for name in x.index],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "marker": marker,
    }
