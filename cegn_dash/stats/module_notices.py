"""Signs that a set of modules should not be taken at face value."""

import numpy as np

from cegn_dash.model.arrays import Ints
from cegn_dash.model.notices import Notice


def module_notices(labels: Ints, *, sparse: bool = False) -> list[Notice]:
    """Point out no module, one, a giant one and, unless `sparse` is expected, mostly grey."""
    shares = np.bincount(labels, minlength=2) / len(labels)
    if not labels.any():
        remedy = (
            "Raise `cut_height`, or lower `power` or `min_module_size`. If that finds none, the "
            "sets may share no module."
        )
        return [Notice("no-modules", "No module was found: every gene is grey.", remedy, "warning")]
    notices = []
    if labels.max() == 1:
        message = "There is one module, so there is no network of modules to compare."
        remedy = "For more, raise `deep_split` or lower `merge_cut_height`."
        notices.append(Notice("one-module", message, remedy))
    if shares[1] > 0.5:
        message = f"One giant module holds {shares[1]:.0%} of the genes."
        remedy = (
            "That often means one strong driver, such as a batch, an outlier or a mix of tissues. "
            "Look at the samples' quality, then use `remove`, `exclude_sample` or a higher `power`."
        )
        notices.append(Notice("giant-module", message, remedy, "warning"))
    if shares[0] > 0.5 and not sparse:
        message = f"Most genes are grey: {shares[0]:.0%} are in no module."
        remedy = (
            "That is natural where many genes are noise. To place more of them, lower `power` or "
            "raise `cut_height`; to leave them out, set `top_genes`."
        )
        notices.append(Notice("mostly-grey", message, remedy, "warning"))
    return notices
