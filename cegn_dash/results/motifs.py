"""The enrichment of modules in motifs."""

import pandas as pd

from cegn_dash.cache import per_object
from cegn_dash.modules.colors import color_name
from cegn_dash.modules.labels import members
from cegn_dash.results.fit import Fit
from cegn_dash.stats.motif_enrichment import motif_enrichment


@per_object
def module_motifs(fit: Fit) -> pd.DataFrame | None:
    """Test each module against each motif, once for all the results that share a fit."""
    if fit.motifs is None:
        return None
    modules = {color_name(label): rows for label, rows in members(fit.labels).items()}
    return motif_enrichment(fit.motifs, modules)
