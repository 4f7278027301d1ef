"""A module's genes over its eigengene: Figure 1 C to E of Langfelder and Horvath (2007)."""

import numpy as np
import pandas as pd

from cegn_dash.catalogue.choices import (
    Module,
    SetName,
    chosen_module,
    one_of,
    sets_with_modules_first,
)
from cegn_dash.catalogue.figures import Section, each_module, figure
from cegn_dash.charts.chart import Chart, Part, axis, labelled_axis, plain
from cegn_dash.charts.heatmap import cells
from cegn_dash.charts.theme import OUTLINE, color_axis
from cegn_dash.modules.colors import color_hex
from cegn_dash.results.result import Result

MOST_ROWS, MOST_NAMED_SAMPLES = 300, 70


@figure(Section.EACH_MODULE, 10, each_module, example='result, module="blue", set_name="Treated"')
def module_heatmap(result: Result, *, module: Module = None, set_name: SetName = None) -> Chart:
    """Draw a module's standardised expression in one set, over its eigengene."""
    color = chosen_module(result, module)
    name = one_of(set_name, sets_with_modules_first(result), "set_name", "a set")
    ranked = result.membership.ranked(color).index
    step = -(-len(ranked) // MOST_ROWS)
    eigengene = result.fit.components[name].values[result.colors.index(color)]
    order = np.argsort(eigengene)
    values = result.prepared.sets[name].loc[list(ranked[::step])].iloc[:, order]
    scores = values.sub(values.mean(axis=1), axis=0).div(values.std(axis=1), axis=0)
    samples = [plain(sample, 24) for sample in values.columns]
    genes = [plain(title, 30) for title in result.prepared.titles(values.index)]
    bars = {
        "type": "bar",
        "y": eigengene[order].tolist(),
        "yaxis": "y2",
        "marker": {
            "color": color_hex(color),
            "line": OUTLINE if len(samples) < 300 else {"width": 0},
        },
        "hovertemplate": "%{x}: %{y:.3f}<extra></extra>",
    }
    small: Part = {"tickfont": {"size": 9}}
    layout = {
        "height": 470,
        "xaxis": labelled_axis(
            samples,
            anchor="y2",
            showticklabels=len(samples) <= MOST_NAMED_SAMPLES,
            tickangle=-90,
            title={"text": "Samples, by eigengene"},
            **small,
        ),
        "yaxis": labelled_axis(
            genes,
            downward=True,
            domain=[0.28, 1],
            showticklabels=len(genes) <= 30,
            title={"text": f"Genes, by {result.membership.ranked_by}"},
            **small,
        ),
        "yaxis2": axis("Eigengene", domain=[0, 0.25], showgrid=False),
        "coloraxis": color_axis("Standardised expression", -3, 3),
    }
    every = f", one gene in {step}" if step > 1 else ""
    return Chart(
        "module-expression",
        f"Expression of {result.title(color)} in {name}{every}",
        [cells(scores.to_numpy()), bars],
        layout,
        lambda: (
            pd.concat([pd.DataFrame([eigengene[order]], ["eigengene"], scores.columns), scores])
            .rename_axis("gene")
            .reset_index(allow_duplicates=True)
        ),
        min_width=200 + 9 * len(samples) if len(samples) <= MOST_NAMED_SAMPLES else 0,
    )
