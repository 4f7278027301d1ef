"""AnnData objects and h5ad files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cegn_dash.io.sheet import as_sheet
from cegn_dash.io.table import Table, from_frame
from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import resolve
from cegn_dash.model.limits import check_shape


def read_h5ad(name: str, path: Path, layer: str | None) -> Table:
    """Read an h5ad file, once its shape is known to be within the limits."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError(
            f"Reading {name} needs the package anndata. Install it with: pip install anndata"
        ) from None
    try:
        with h5py.File(path) as file:
            check_shape(
                name, *(file["X"].attrs["shape"] if "shape" in file["X"].attrs else file["X"].shape)
            )
        data = anndata.read_h5ad(path)
    except (OSError, KeyError) as error:
        raise InputError(f"{name} cannot be opened as an h5ad file ({error}).") from None
    return from_anndata(name, data, layer)


def from_anndata(name: str, data: Any, layer: str | None) -> Table:
    """Take X or a layer as the values, `var` as the annotation and `obs` as the sample sheet.

    The table shares no memory with the object, which may be a view or be backed by a file.
    """
    from anndata import AnnData

    check_shape(name, *data.shape)
    layers = ["X", *(key for key in data.layers if key)]
    chosen = resolve(layer or "X", layers, "worksheet", f"a layer of {name}")
    matrix = data.X if chosen == "X" else data.layers[chosen]
    if matrix is None:
        raise InputError(f"{name} has no X. Set `worksheet` to the layer that holds the values.")
    values = AnnData(matrix).to_memory().to_df().to_numpy(np.float64)
    samples = [str(sample) for sample in data.obs_names]
    genes = pd.DataFrame(values.T, index=data.var_names, columns=samples)
    table = from_frame(name, pd.concat([data.var, genes], axis=1).copy())
    sheet = as_sheet(from_frame(name, data.obs.rename_axis("obs_names")), "obs_names")
    return replace(table, samples=samples, sheet=sheet, worksheets=(*layers,))
