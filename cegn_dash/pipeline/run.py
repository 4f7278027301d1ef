"""The run of one analysis, from prepared values to modules."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Ints
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.ids import distinct
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.study import Prepared
from cegn_dash.modules.colors import GREY, color_names
from cegn_dash.modules.cut_height import cut_height
from cegn_dash.pipeline import stages
from cegn_dash.pipeline.plan import Plan, StageInputs, powers_by_set, scan_powers, stage_inputs
from cegn_dash.pipeline.resources import get_ready
from cegn_dash.pipeline.runner import Given, Runner
from cegn_dash.pipeline.validation import check_options
from cegn_dash.prep.quality import outlier_notices, quality_table, sample_quality
from cegn_dash.results.fit import Fit
from cegn_dash.results.sample_design import design_of
from cegn_dash.stats.module_notices import module_notices


def find_modules(
    prepared: Prepared,
    parameters: Parameters,
    runner: Runner,
    assignments: Mapping[str, "pd.Series[str]"],
) -> tuple[Fit, Parameters]:
    """Return the modules, and the options as settled. What the runner's store holds is reused."""
    inputs, quality = stage_inputs(prepared), sample_quality(prepared)
    design, notices = design_of(prepared, parameters), list[Notice]()
    check_options(prepared, design, parameters)
    powers, scan = _powers(inputs, parameters, runner, notices)
    if parameters.method.finder == "kmeans" and len(inputs.sets) == 1:
        parameters = with_clusters(parameters, inputs, runner)
    plan = Plan(inputs, parameters, powers, given_labels(prepared, assignments), design.repeats)
    beside = _beside(plan, list(prepared.sets))
    wanted = [plan.tree, plan.merged, plan.exponents, *(other.merged for other in beside.values())]
    get_ready(runner, wanted, inputs.genes, len(inputs.sets))

    labels, unmerged = runner.get(plan.merged).load(), runner.get(plan.unmerged).load()
    partitions = {
        name: color_names(runner.get(other.merged).load()) for name, other in beside.items()
    }
    for name, found in assignments.items():
        own_name = name if name in plan.assigned else distinct([*partitions, name])[-1]
        partitions[own_name] = found.reindex(prepared.genes, fill_value="").to_numpy(object)
        notices.append(_assignment_notice(name, found, plan))
    with runner.timed("eigengenes", "Finding the eigengenes"):
        components = dict(zip(inputs.sets, inputs.finder(labels), strict=True))
    notices += outlier_notices(quality) + _module_notices(labels, plan)
    if any(notice.code in ("no-power-fits", "giant-module") for notice in notices):
        notices += [found.describe_driver(name) for name, found in quality.items()]
    tree = runner.get(plan.tree).load()
    fit = Fit(
        tasks=tuple(task.key for task in wanted),
        powers={name: powers[name] for name in prepared.sets},
        exponents=runner.get(plan.exponents).load(),
        curves=runner.get(plan.curves).load(),
        scan=scan,
        tree=tree,
        cut_height=cut_height(tree, parameters.cut),
        unmerged=unmerged,
        labels=labels,
        components={name: components[name] for name in prepared.sets},
        unmerged_eigengenes=[found.values for found in inputs.only(*plan.present).finder(unmerged)],
        partitions=pd.DataFrame(partitions, prepared.genes, dtype=object),
        other_trees={name: runner.get(other.tree).load() for name, other in beside.items()},
        sample_quality=quality_table(quality),
        notices=(*prepared.notices, *notices),
        seconds=dict(runner.seconds),
    )
    return fit, parameters


def with_clusters(parameters: Parameters, inputs: StageInputs, runner: Runner) -> Parameters:
    """Settle the k of k-means for one set."""
    if parameters.method.clusters != "auto":
        return parameters
    task = stages.ELBOW("Choosing the number of clusters", *inputs.sets.values())
    return parameters.changed(clusters=max(2, int(runner.get(task).load()[0])))


def given_labels(
    prepared: Prepared, assignments: Mapping[str, "pd.Series[str]"]
) -> dict[str, Given]:
    """Number the modules of the assignments that are named after a set."""
    labels = {}
    for name in assignments.keys() & prepared.sets.keys():
        modules = assignments[name].reindex(prepared.genes)
        codes, _ = pd.factorize(modules.mask(modules.isin([GREY, ""])))
        labels[name] = Given.of(codes.astype(np.int64) + 1)
    return labels


def _module_notices(labels: Ints, plan: Plan) -> list[Notice]:
    if plan.absent and not labels.any():
        message = f"No module is exclusive to {listing(plan.present)}: every gene is grey."
        remedy = "There may be none. A lower `min_module_size` finds smaller ones."
        return [Notice("no-modules", message, remedy, "warning")]
    return module_notices(labels, sparse=bool(plan.absent))


def _assignment_notice(name: str, modules: "pd.Series[str]", plan: Plan) -> Notice:
    count = counted(modules[modules != GREY].nunique(), "module")
    message = (
        f"The assignment '{name}' has {count} and lists {len(modules):,} of the network's "
        f"{plan.inputs.genes:,} genes."
    )
    if name in plan.assigned:
        message += " It stands for that set's own modules."
    if len(modules) < plan.inputs.genes / 2:
        return Notice("assignment", message, "Check that it uses the same gene ids.", "warning")
    return Notice("assignment", message)


def _powers(
    inputs: StageInputs, parameters: Parameters, runner: Runner, notices: list[Notice]
) -> tuple[dict[str, float], pd.DataFrame | None]:
    names, network = list(inputs.sets), parameters.network
    if network.hard_threshold is not None:
        message = (
            "The network is unweighted, with links at a correlation of "
            f"{network.hard_threshold:g} or more, so it has no β and is not calibrated."
        )
        notices.append(Notice("hard-threshold", message))
        return powers_by_set(1, names), None
    if network.power != "auto":
        return _in_use(inputs, parameters, powers_by_set(network.power, names)), None
    scan = scan_powers(inputs, parameters, runner)
    if parameters.method.consensus == "overlap":
        notices.append(scan.reason)
        return powers_by_set(scan.power, names), scan.table
    alone = {name: scan_powers(inputs.only(name), parameters, runner).power for name in names}
    powers = _in_use(inputs, parameters, powers_by_set(alone, names))
    chosen = ", ".join(f"{power:g} in {name}" for name, power in powers.items())
    notices.append(Notice("power-chosen", f"Each set has a β of its own: {chosen}."))
    return powers, scan.table


def _in_use(
    inputs: StageInputs, parameters: Parameters, powers: dict[str, float]
) -> dict[str, float]:
    """Return the powers in use. In a generalised consensus, the sets' own settings decide."""
    if parameters.method.consensus == "overlap":
        return powers
    plan = Plan(inputs, parameters, powers)
    return {name: plan.own(name).powers[name] for name in powers}


def _beside(plan: Plan, sets: list[str]) -> dict[str, Plan]:
    """Plan the other modules that were asked for, by the names of their bands."""
    options, plans = plan.parameters, {}
    needed = options.alongside.set_modules or options.method.consensus != "overlap"
    if needed and len(plan.inputs.sets) > 1:
        plans = {name: plan.own(name) for name in sets if name not in plan.assigned}
    if options.alongside.both_signs:
        other = _other_sign(plan)
        plans[distinct([*plans, f"{other.parameters.network.network_type} network"])[-1]] = other
    return plans


def _other_sign(plan: Plan) -> Plan:
    """Plan the other kind of network: signed at β is about as sparse as unsigned at β / 2."""
    options = plan.parameters
    kind = options.network.network_type
    factor = {"unsigned": 2, "signed": 0.5, "signed-hybrid": 1}[kind]
    powers = {name: float(np.clip(power * factor, 1, 50)) for name, power in plan.powers.items()}
    settings = {
        name: {key: value for key, value in own.items() if key not in ("network_type", "power")}
        for name, own in options.alongside.set_settings.items()
    }
    other = "signed" if kind == "unsigned" else "unsigned"
    return Plan(
        plan.inputs,
        options.changed(network_type=other, set_settings=settings),
        powers,
        plan.assigned,
        plan.subjects,
    )
