"""Options that do not fit the data or each other, refused before any network is built."""

from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.parameters import Method, Parameters
from cegn_dash.model.study import Prepared
from cegn_dash.results.enrichment import gene_categories
from cegn_dash.results.sample_design import SampleDesign

_BETWEEN_SETS = ("set_bootstraps", "preservation_permutations", "network_resamples")


def check_options(prepared: Prepared, design: SampleDesign, parameters: Parameters) -> None:
    """Raise `InputError` for whatever would otherwise fail, or be ignored, after the work."""
    statistics = parameters.statistics
    _check_set_settings(prepared, parameters)
    _check_method(list(prepared.sets), parameters)

    design.check()
    for trait in design.without_reserved(statistics.gene_trait):
        design.trait_named(trait)
    for column in statistics.group_by:
        design.groups(column)
    for column in statistics.gene_category:
        gene_categories(prepared, column)

    for option, count in parameters.resampling:
        if count and (reason := resampling_obstacle(option, len(prepared.sets), parameters.method)):
            raise InputError(f"`{option}` {reason}.")


def resampling_obstacle(option: str, sets: int, method: Method) -> str:
    """Say why a kind of resampling cannot apply to so many sets and this method, or return ""."""
    usual_consensus = sets > 1 and method.consensus == "overlap" and not method.exclusive_to
    if option == "permutations" and not usual_consensus:
        return "needs the usual consensus of several sets"
    if option in _BETWEEN_SETS and sets < 2:
        return "needs several sets"
    if option == "finder_bootstraps" and sets > 1:
        return "takes one set"
    return ""


def _check_method(names: list[str], parameters: Parameters) -> None:
    method = parameters.method
    parameters.present_among(names)
    parameters.reference_among(names)
    if method.finder != "wgcna" and len(names) > 1:
        raise InputError(f"The `finder` {method.finder} takes one set. Choose it with `use_set`.")
    if method.finder != "wgcna" and parameters.alongside.both_signs:
        raise InputError(f"`both_signs` needs the `finder` wgcna, not {method.finder}.")
    if method.consensus != "overlap" and (method.exclusive_to or len(names) == 1):
        raise InputError(
            "A generalised consensus needs several sets and no `exclusive_to`. "
            "Set `consensus` to overlap."
        )


def _check_set_settings(prepared: Prepared, parameters: Parameters) -> None:
    by_set, network = parameters.alongside.set_settings, parameters.network
    unknown = sorted(by_set.keys() - prepared.sets.keys())
    if unknown and not parameters.preparation.use_set:
        raise InputError(
            f"`set_settings` names {listing(unknown)}, but the sets are {listing(prepared.sets)}."
        )
    for name, settings in by_set.items():
        own = parameters.changed(**settings).network
        # The analysis's β was chosen for its own kind of network, and would not suit another.
        other_kind = own.network_type != network.network_type or network.hard_threshold is not None
        needs_power = own.hard_threshold is None and (other_kind or "power" in settings)
        if needs_power and not ("power" in settings and isinstance(own.power, float)):
            raise InputError(
                f"`set_settings` of '{name}' need a number as their power, as in "
                f"network_type={own.network_type},power=6."
            )
