"""The Stability screen: the resampling to run, and its evidence so far."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from cegn_dash.charts.chart import Chart
from cegn_dash.figures import against_chance
from cegn_dash.figures import stability as figures
from cegn_dash.model.errors import counted
from cegn_dash.model.parameters import Resampling
from cegn_dash.model.progress import duration
from cegn_dash.pipeline.runner import Runner
from cegn_dash.resampling.network_differences import WHOLE
from cegn_dash.resampling.run import COUNTS, ResamplingRun, obstacle
from cegn_dash.stats.network_uncertainty import FEWEST_FOR_INTERVALS
from cegn_dash.stats.stability import RULE
from cegn_dash.tables import evidence as tables
from cegn_dash.web.components.catalogued import figure_card, table_card, table_of
from cegn_dash.web.components.controls import form, option
from cegn_dash.web.components.grid import Column, grid, module_column
from cegn_dash.web.components.kept_evidence import kept_evidence
from cegn_dash.web.components.parts import (
    Node,
    button,
    card,
    columns,
    empty,
    folded,
    heading,
    hint,
    link_button,
    module_tabs,
    notice_list,
    row,
    tabs,
)
from cegn_dash.web.components.status import resampling_elsewhere
from cegn_dash.web.context import ScreenContext
from cegn_dash.workspace.jobs.resampling_counts import planned
from cegn_dash.workspace.projects.differences import OPTIONS

_SETS = {"set": Column("Set"), "other_set": Column("Other set")}
_MOST_REFERENCES_AT_ONCE = 3


class _Panel(NamedTuple):
    title: str
    table: str
    """The table of evidence without which it is not offered."""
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
    said = notice_list(n for n in context.result.notices if n.code == "design-evidence")
    return [
        heading("Stability", "Can I trust it?"),
        _plan(context),
        *said,
        *body,
        kept_evidence(context),
    ]


def _nothing_yet(context: ScreenContext) -> Node:
    if not context.result.colors:
        advice = "Cut the tree higher, or allow smaller modules."
        return empty(
            "There is no module to test", advice, link_button("Modules", context.link("modules"))
        )
    if not context.editable:
        return empty("No evidence for these modules", "Nobody has resampled this analysis.")
    advice = "Results appear while it runs, and it goes on if you close the tab."
    if not _busy(context):
        advice = f"Press Start. {advice}"
    elif resampling_elsewhere(context) or (context.job and context.job.kind != "resample"):
        advice = "Press Start once the job above has ended."
    return empty("No evidence for these modules yet", advice)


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
    shown_options = result.parameters.resampling
    seeds = dict.fromkeys(COUNTS, shown_options.seed) | result.other_seeds
    other_seeds = {name: seed for name, seed in seeds.items() if seed != options.seed}
    asked, finished = _in_words(options, {}), _in_words(shown_options, other_seeds)
    if asked:
        seconds = ResamplingRun(result, options, Runner(context.project.store)).seconds
        about = f"Start runs {asked}, in roughly {duration(seconds)}. Finished replicates are kept."
    else:
        about = "Choose what to run, then press Start."
    start = button(
        "Start", "start", "resample", variant="filled", disabled=_busy(context) or not asked
    )
    shown = hint(f"Shown below: {finished}.") if finished else None
    return card("Resampling", shown, more, tools=[start], about=about)


def _in_words(options: Resampling, seeds: dict[str, int]) -> str:
    return ", ".join(
        f"{count:,} {str(OPTIONS[name].title).lower()}"
        + f" with seed {seeds.get(name)}" * (name in seeds)
        for name in COUNTS
        if (count := getattr(options, name))
    )


def _measure(context: ScreenContext) -> tuple[Any, Node]:
    choices = {key: title for key, (_, title) in figures.MEASURES.items()}
    return context.choice("measure", list(choices)), tabs(context, "measure", choices, "Similarity")


def _one_figure(figure: Callable[..., Chart], context: ScreenContext) -> list[Node]:
    measure, switch = _measure(context)
    return [figure_card(context, partial(figure, measure=measure), tools=[switch])]


def _bootstrap(context: ScreenContext) -> list[Node]:
    result = context.result
    measure, switch = _measure(context)
    shown = {
        "color": module_column(result, link=lambda line: context.link(module=line["color"])),
        "size": Column("Genes", "count"),
        "verdict": Column("Verdict"),
        "h_index_jaccard": Column("H, Jaccard", "number"),
        "random_h_index_jaccard": Column("Random genes, Jaccard", "number"),
        "h_index": Column("H, paper", "number"),
        "random_h_index": Column("Random genes, paper", "number"),
    }
    color = context.choice("module", result.colors)
    curve = partial(figures.stability_curve, module=color, measure=measure)
    return [
        figure_card(context, partial(figures.stability, measure=measure), tools=[switch]),
        figure_card(context, curve, tools=[module_tabs(context)]),
        table_card(context, "Verdicts", tables.stability, shown, about=RULE),
        figure_card(context, partial(figures.stability_against, measure=measure)),
    ]


def _permutations(context: ScreenContext) -> list[Node]:
    heights = {
        "height": Column("Height", "exact"),
        "observed": Column("Genes in modules", "count"),
        "null_median": Column("By chance", "value"),
        "p": Column("p", "p"),
    }
    sizes = {
        "color": module_column(context.result),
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
            figure_card(context, against_chance.permutation_test),
            figure_card(context, against_chance.chance_sizes),
        ),
        columns(
            table_card(context, "By height", tables.permutation_test, heights, about=by_height),
            table_card(context, "By module", tables.size_test, sizes, about=by_module),
        ),
    ]


def _preservation(context: ScreenContext) -> list[Node]:
    table = table_of(context, tables.module_preservation)
    shown = {
        "reference": Column("Found in"),
        "color": Column("Its own module", "module"),
        "test": Column("Tested in"),
        "size": Column("Genes", "count"),
        "z_summary": Column("Zsummary", "number"),
        "z_density": Column("Zdensity", "number"),
        "z_connectivity": Column("Zconnectivity", "number"),
        "median_rank": Column("Median rank", "value"),
        "like": Column(
            "Most like",
            help="The result's module that it resembles most",
            written=context.result.title,
        ),
    }
    references, switch, chosen = table["reference"].unique().tolist(), None, None
    if len(references) > _MOST_REFERENCES_AT_ONCE:
        switch = tabs(context, "reference", references, "Reference set")
        chosen = context.choice("reference", references)
    title = "Each module in each other set"
    return [
        figure_card(
            context, partial(against_chance.module_preservation, reference=chosen), tools=[switch]
        ),
        table_card(context, title, tables.module_preservation, shown) if len(table) else None,
    ]


def _networks(context: ScreenContext) -> list[Node]:
    tests = table_of(context, tables.network_test).sort_values("p", kind="stable")
    whole = tests["color"] == WHOLE
    of_d = {
        **_SETS,
        "preservation": Column("D", "exact"),
        "p": Column("p", "p"),
        "paired_samples": Column("Paired subjects", "count"),
    }
    of_c = {
        "color": module_column(context.result),
        **_SETS,
        "preservation": Column("C", "exact"),
        "p": Column("p", "p"),
        "fdr": Column("FDR", "p"),
    }
    permuted = counted(tests["replicates"].iloc[0], "permutation")
    about = (
        f"A small p says that they do: D is lower than in {permuted} of the samples between the "
        "sets. Subjects, as the Design panel of the Traits screen names them, move whole."
    )
    family = "The FDR is over the modules of one pair of sets."
    density = grid("density_test", tests[whole], of_d)
    return [
        card("Do the eigengene networks differ?", density, about=about),
        table_card(
            context,
            "Which modules' C is low?",
            tables.network_test,
            of_c,
            rows=lambda _: tests[~whole],
            about=family,
        ),
        _intervals(context),
    ]


def _intervals(context: ScreenContext) -> Node:
    def points(line: dict[str, str]) -> str:
        return context.link("networks", module=line["color"], other=line["other"])

    shown = {
        "color": module_column(context.result, link=points),
        "other": module_column(context.result, "Other module", points),
        **_SETS,
        "difference": Column("Difference in r", "number"),
        "low": Column("From", "number"),
        "high": Column("To", "number"),
    }
    if "pair_intervals" not in context.result.evidence:
        return empty("The covariates have changed", "Press Start for the intervals of the pairs.")
    table = table_of(context, tables.pair_intervals)
    about = "r in the set less r in the other set. One interval in twenty will miss by chance."
    if table["replicates"].iloc[0] < FEWEST_FOR_INTERVALS:
        about = f"Intervals need at least {FEWEST_FOR_INTERVALS} network resamples."
    largest = table.sort_values("difference", key=abs, ascending=False)
    title = "95% intervals for each pair's difference"
    return table_card(
        context, title, tables.pair_intervals, shown, rows=lambda _: largest, about=about
    )


_PANELS = {
    "bootstrap": _Panel("Bootstrap", "stability", _bootstrap),
    "sets": _Panel("Each set", "stability_by_set", partial(_one_figure, figures.stability_by_set)),
    "size": _Panel("Samples", "stability_by_size", partial(_one_figure, figures.stability_by_size)),
    "finders": _Panel(
        "Finders", "stability_by_finder", partial(_one_figure, figures.stability_by_finder)
    ),
    "permutations": _Panel("Permutations", "permutation_test", _permutations),
    "preservation": _Panel("Preservation", "module_preservation", _preservation),
    "networks": _Panel("Networks", "network_test", _networks),
}
