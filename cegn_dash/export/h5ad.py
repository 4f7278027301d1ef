"""A result in an AnnData object."""

from contextlib import suppress
from typing import Any

import pandas as pd

from cegn_dash.catalogue.entry import NothingToShow
from cegn_dash.catalogue.subjects import check_subjects
from cegn_dash.export.config import config_text
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import distinct
from cegn_dash.results.result import Result
from cegn_dash.tables.genes_and_modules import notes


def to_anndata(result: Result, data: Any = None) -> Any:
    """Return a copy of `data`, or else the prepared values, with the result added by id.

    `var` gains `module` and `module_color`, `obsm["eigengenes"]` the eigengenes, `varm["kME"]` the
    consensus kME, and `uns["cegn"]` the settings. What was not analysed is missing. Modules' names
    go to `var["module_name"]`, and the table of notes to `uns["cegn_notes"]`.

    Args:
        result: An analysis.
        data: Your own AnnData object, with the analysis's gene and sample ids.

    Example:
        >>> cegn.to_anndata(result).obsm["eigengenes"].shape
        (194, 8)
    """
    check_subjects(Result, result=result)
    try:
        from anndata import AnnData
    except ImportError:
        raise InputError(
            "This needs the package anndata. Install it with: pip install anndata"
        ) from None
    prepared = result.prepared
    samples = pd.Index(distinct(prepared.sheet.index.get_level_values("sample")), dtype=object)
    if data is None:
        values = pd.concat(prepared.sets.values(), axis=1).to_numpy().T
        about = prepared.sheet.reset_index(level="set", allow_duplicates=True).set_axis(samples)
        data = AnnData(values, _keyed(about), _keyed(prepared.annotation[: len(result.labels)]))
    else:
        data = data.copy()
    modules = result.modules.set_index("gene").reindex(data.var_names)
    data.var["module"] = modules["module"].astype("Int64").array
    data.var["module_color"] = pd.Categorical(modules["color"].astype(object))
    if result.names:
        data.var["module_name"] = pd.Categorical(modules["color"].map(result.names).astype(object))
    data.obsm["eigengenes"] = (
        result.eigengenes[result.colors].set_axis(samples).reindex(data.obs_names)
    )
    kme = pd.DataFrame(
        {color: result.membership.own(None, color) for color in result.colors}, prepared.genes
    )
    data.varm["kME"] = kme.reindex(data.var_names)
    data.uns["cegn"] = config_text(result)
    with suppress(NothingToShow):
        written = notes(result)
        data.uns["cegn_notes"] = _keyed(written).astype({"genes": int})
    return data


def _keyed(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table with names that HDF5 can hold, where a slash would make a folder."""
    names = distinct(
        str(name).replace("/", "∕").replace("_index", "index").strip(".") or "column"
        for name in table.columns
    )
    return table.astype(object).set_axis(pd.Index(names, dtype=object), axis=1).rename_axis(None)
