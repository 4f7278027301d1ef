"""The motifs that modules are enriched for."""

import numpy as np

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.figures import Section, figure
from cegn_dash.charts.chart import Chart
from cegn_dash.charts.heatmap import cells, table_heatmap, written
from cegn_dash.charts.theme import REDS, color_axis
from cegn_dash.model.ids import distinct
from cegn_dash.model.thresholds import FDR
from cegn_dash.results.result import Result
from cegn_dash.tables import motifs as tables

_MOST_MOTIFS = 40
TEST = (
    "The ratio is a module's sites over those expected from the other genes' sequences. The p "
    "counts genes, not sites, and allows for GC content, CpG content and length, which the ratio "
    "does not. The FDR is over the motifs, for each module."
)


@figure(Section.TRAITS, 55)
def motifs(result: Result) -> Chart:
    """Draw the top motifs of each module against all modules."""
    table, best = tables.motifs(result), tables.top_motifs(result)
    if best.empty:
        raise NothingToShow(f"No motif reaches an FDR of {FDR}")
    surest = best.sort_values("p", kind="stable")["motif"].unique()[:_MOST_MOTIFS]
    chosen = best[best["motif"].isin(surest)].drop_duplicates("motif")
    shown, colors = table[table["motif"].isin(surest)], table["color"].unique().tolist()
    wide = shown.set_index(["color", "motif"])
    sites, expected, ratio, fdr = (
        wide[name].unstack().loc[colors, chosen["motif"]].to_numpy(float)
        for name in ("sites", "expected", "ratio", "fdr")
    )
    strength = -np.log10(np.maximum(fdr, 1e-300))
    hover = written("{:.0f} sites, {:.1f} expected<br>FDR = {:.2g}", sites, expected, fdr)
    text = np.where(fdr < FDR, np.where(np.isinf(ratio), "∞", written("{:.1f}", ratio)), "")
    chart = table_heatmap(
        "motifs",
        "The top motifs of each module",
        {"": cells(strength, hover, text=text.tolist(), texttemplate="%{text}")},
        colors,
        distinct(chosen["name"]),
        color_axis("−log₁₀ FDR", 0, float(min(np.nanmax(strength), 20)), REDS),
        lambda: shown,
        row_names=result.names,
    )
    return chart.with_legend(f"Cells with an FDR under {FDR} show the ratio.", TEST)
