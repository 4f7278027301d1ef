"""Stability: can I trust it?"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pandas as pd

from cegn_dash.figures import against_chance
from cegn_dash.figures import stability as figures
from cegn_dash.model.errors import counted
from cegn_dash.model.parameters import Resampling
from cegn_dash.model.progress import duration
from cegn_dash.resampling.network_differences import WHOLE
from cegn_dash.resampling.run import COUNTS, ResamplingRun, obstacle
from cegn_dash.stats.network_uncertainty import FEWEST_FOR_INTERVALS
from cegn_dash.stats.stability import RULE
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    chart_card,
    columns,
    download_link,
    empty,
    folded,
    heading,
    hint,
    link_button,
    row,
    tabs,
)
from cegn_dash.web.context import ScreenContext
from cegn_dash.web.screens.gene_significance import pairing
from cegn_dash.workspace.jobs.resampling_counts import planned
from cegn_dash.workspace.projects.edits import OPTIONS

_SETS = {"set": Column("Set"), "other_set": Column("Other set")}
_MOST_REFERENCES_AT_ONCE = 3


class _Panel(NamedTuple):
    title: str
    table: str
    """It is offered once the evidence has this table."""
    render: Callable[[ScreenContext], list[Node]]


def render(context: ScreenContext) -> list[Node]:
    """Offer the resampling, and show what it has found so far."""
    evidence = context.result.evidence
    shown = {key: panel.title for key, panel in _PANELS.items() if panel.table in evidence}
    if shown:
        panel = _PANELS[context.choice("panel", list(shown))]
        body = [row(tabs(context, "panel", shown, "What to show")), *panel.render(context)]
    else:
        body = [_nothing_yet(context)]
    return [heading("Stability", "Can I trust it?"), _plan(context), *body]


def _nothing_yet(context: ScreenContext) -> Node:
    if not context.result.colors:
        advice = "Cut the tree higher, or allow smaller modules."
        return empty(
            "There is no module to test", advice, link_button("Modules", context.link("modules"))
        )
    if not context.editable:
        return empty("No evidence for these modules", "Nobody has resampled this analysis.")
    advice = "Results appear while it runs, and it goes on if you close the tab."
    return empty(
        "No evidence for these modules yet", advice if _busy(context) else f"Press Start. {advice}"
    )


def _busy(context: ScreenContext) -> bool:
    return context.job is not None and context.job.active


def _plan(context: ScreenContext) -> Node:
    result = context.result
    possible = [name for name in COUNTS if not obstacle(name, result)]
    if not context.editable or not possible:
        return None
    options = planned(context.record.setup, result)
    controls = [
        option(context, name, value=getattr(options, name), explain=True) for name in possible
    ]
    more = folded("Choose what to run", form(*controls, option(context, "seed", explain=True)))
    asked, finished = _in_words(options), _in_words(result.parameters.resampling)
    if asked:
        seconds = ResamplingRun(result, options, context.desk.runner(), context.inputs).seconds
        about = f"Start runs {asked}, in roughly {duration(seconds)}. Finished replicates are kept."
    else:
        about = "Choose what to run, then press Start."
    start = button(
        "Start", "start", "resample", variant="filled", disabled=_busy(context) or not asked
    )
    shown = hint(f"Shown below: {finished}.") if finished else None
    return card("Resampling", shown, more, tools=[start], about=about)


def _in_words(options: Resampling) -> str:
    counts = {OPTIONS[name].title: getattr(options, name) for name in COUNTS}
    return ", ".join(f"{count:,} {str(title).lower()}" for title, count in counts.items() if count)


def _measure(context: ScreenContext) -> tuple[str, Node]:
    choices = {key: title for key, (_, title) in figures.MEASURES.items()}
    return context.choice("measure", list(choices)), tabs(context, "measure", choices, "Similarity")


def _table(
    context: ScreenContext,
    name: str,
    title: str,
    shown: dict[str, Column],
    about: str = "",
    rows: pd.DataFrame | None = None,
) -> Node:
    """Show one of the evidence's tables, or some rows of it."""
    view = grid(name, context.result.evidence[name] if rows is None else rows, shown)
    download = download_link("This table", context.download(f"{name}.csv"))
    return card(title, view, about=about, tools=[download])


def _bootstrap(context: ScreenContext) -> list[Node]:
    result = context.result
    measure, switch = _measure(context)
    shown = {
        "color": Column("Module", "module", lambda line: context.link(module=line["color"])),
        "size": Column("Genes", "count"),
        "verdict": Column("Verdict"),
        "h_index_jaccard": Column("H, Jaccard", "number"),
        "random_h_index_jaccard": Column("Random genes, Jaccard", "number"),
        "h_index": Column("H, paper", "number"),
        "random_h_index": Column("Random genes, paper", "number"),
    }
    meaning = (
        "An H-index of 0.8 means that 80% of the bootstraps find a module that is at least 0.8 "
        "alike. The paper's similarity also gives 1 to a module that is swallowed by a larger "
        "one; Jaccard's does not. Whiskers span 90% of the bootstraps."
    )
    links = "Genes are linked where |r| is two standard deviations above the mean correlation."
    curve = figures.stability_curve(result, context.choice("module", result.colors), measure)
    return [
        chart_card(
            context, figures.stability_boxes(result, measure), tools=[switch], about=meaning
        ),
        chart_card(context, curve, tools=[tabs(context, "module", result.colors, "Module")]),
        _table(context, "stability", "Verdicts", shown, RULE),
        chart_card(context, figures.stability_against(result, measure), about=links),
    ]


def _by_set(context: ScreenContext) -> list[Node]:
    measure, switch = _measure(context)
    about = "The result's modules against those found on bootstraps of one set."
    chart = figures.stability_by_set(context.result, measure)
    return [chart_card(context, chart, tools=[switch], about=about)]


def _variants(what: str, about: str, context: ScreenContext) -> list[Node]:
    if context.result.evidence[f"stability_by_{what}"].empty:
        return [empty("No module was found", "There is nothing to compare.")]
    measure, switch = _measure(context)
    chart = figures.stability_by(context.result, what, measure)
    return [chart_card(context, chart, tools=[switch], about=about)]


def _permutations(context: ScreenContext) -> list[Node]:
    heights = {
        "height": Column("Height", "exact"),
        "observed": Column("Genes in modules", "count"),
        "null_median": Column("By chance", "value"),
        "p": Column("p", "p"),
    }
    sizes = {
        "color": Column("Module", "module"),
        "size": Column("Genes", "count"),
        "p": Column("p", "p"),
    }
    by_height = (
        "Genes are shuffled in every set but the first. "
        "p = (1 + permutations with as many genes in modules) / (1 + permutations)."
    )
    by_module = (
        "p is how often a permutation's largest module is as large. That is strict for small "
        "modules, since large ones intersect by chance."
    )
    return [
        columns(
            chart_card(context, against_chance.permutation_test(context.result)),
            chart_card(context, against_chance.chance_sizes(context.result)),
        ),
        columns(
            _table(context, "permutation_test", "By height", heights, by_height),
            _table(context, "size_test", "By module", sizes, by_module),
        ),
    ]


def _preservation(context: ScreenContext) -> list[Node]:
    table = context.result.evidence["module_preservation"]
    if table.empty:
        return [empty("No set has modules of its own", "There is nothing to test.")]
    if table["replicates"].iloc[0] < 2:
        return [empty("One permutation gives no Z", "Raise `preservation_permutations` to 100.")]
    shown = {
        "reference": Column("Found in"),
        "color": Column("Its own module", "module"),
        "test": Column("Tested in"),
        "size": Column("Genes", "count"),
        "z_summary": Column("Zsummary", "number"),
        "z_density": Column("Zdensity", "number"),
        "z_connectivity": Column("Zconnectivity", "number"),
        "median_rank": Column("Median rank", "value"),
        "like": Column("Most like", help="The result's module that it resembles most"),
    }
    about = (
        "Under 2 there is no sign of preservation; over 10 it is strong. Z grows with size, so "
        "read it beside the median rank. These colours are each set's own."
    )
    references, switch = table["reference"].unique().tolist(), None
    if len(references) > _MOST_REFERENCES_AT_ONCE:
        switch = tabs(context, "reference", references, "Reference set")
        table = table[table["reference"] == context.choice("reference", references)]
    return [
        chart_card(context, against_chance.z_summary(table), about=about, tools=[switch]),
        _table(context, "module_preservation", "Each module in each other set", shown),
    ]


def _networks(context: ScreenContext) -> list[Node]:
    tests = context.result.evidence["network_test"].sort_values("p", kind="stable")
    whole = tests["color"] == WHOLE
    of_d = {
        **_SETS,
        "preservation": Column("D", "exact"),
        "p": Column("p", "p"),
        "paired_samples": Column("Paired subjects", "count"),
    }
    of_c = {
        "color": Column("Module", "module"),
        **_SETS,
        "preservation": Column("C", "exact"),
        "p": Column("p", "p"),
        "fdr": Column("FDR", "p"),
    }
    permuted = counted(tests["replicates"].iloc[0], "permutation")
    about = (
        f"A small p says that they do: D is lower than in {permuted} of the samples between the "
        "sets. If the same subjects are in several sets, pair the samples and start again."
    )
    family = "The FDR is over the modules of one pair of sets."
    density = grid("density_test", tests[whole], of_d)
    return [
        card("Do the eigengene networks differ?", density, form(pairing(context)), about=about),
        _table(context, "network_test", "Which modules' C is low?", of_c, family, tests[~whole]),
        _intervals(context),
    ]


def _intervals(context: ScreenContext) -> Node:
    def points(line: dict[str, str]) -> str:
        return context.link("networks", module=line["color"], other=line["other"])

    shown = {
        "color": Column("Module", "module", points),
        "other": Column("Other module", "module", points),
        **_SETS,
        "difference": Column("Difference in r", "number"),
        "low": Column("From", "number"),
        "high": Column("To", "number"),
    }
    table = context.result.evidence["pair_intervals"]
    about = "r in the set less r in the other set. One interval in twenty will miss by chance."
    if table["replicates"].iloc[0] < FEWEST_FOR_INTERVALS:
        about = f"Intervals need at least {FEWEST_FOR_INTERVALS} network resamples."
    largest = table.sort_values("difference", key=abs, ascending=False)
    title = "95% intervals for each pair's difference"
    return _table(context, "pair_intervals", title, shown, about, largest)


_BY_SIZE = (
    "Each point is a module found on a subset of the samples, in that subset's own colours. If "
    "the boxes still rise at the right, more samples would help."
)
_BY_FINDER = "Each point is one of that finder's own modules."
_PANELS = {
    "bootstrap": _Panel("Bootstrap", "stability", _bootstrap),
    "sets": _Panel("Each set", "stability_by_set", _by_set),
    "size": _Panel("Samples", "stability_by_size", partial(_variants, "size", _BY_SIZE)),
    "finders": _Panel("Finders", "stability_by_finder", partial(_variants, "finder", _BY_FINDER)),
    "permutations": _Panel("Permutations", "permutation_test", _permutations),
    "preservation": _Panel("Preservation", "module_preservation", _preservation),
    "networks": _Panel("Networks", "network_test", _networks),
}
