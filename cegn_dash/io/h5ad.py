"""AnnData objects and h5ad files."""

from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from cegn_dash.io.sheet import as_sheet
from cegn_dash.io.table import Table, from_frame
from cegn_dash.io.workbook_reader import WhichPart
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import resolve
from cegn_dash.model.limits import check_bytes, check_shape
from cegn_dash.model.notices import Notice

HDF = b"\x89HDF"


def read_h5ad(name: str, source: Path | IO[bytes], layer: str | None) -> Table:
    """Read an h5ad file, once its size is known to be within the limits."""
    try:
        import anndata
        import h5py
    except ImportError:
        raise InputError(
            f"Reading {name} needs the package anndata. Install it with: pip install anndata"
        ) from None
    try:
        with h5py.File(source) as file:
            if "obs" not in file or "var" not in file:
                raise InputError(
                    f"{name} is an HDF5 file, but no h5ad. Give the text or Matrix Market files "
                    "that its program writes too, or save it as h5ad."
                )
            if "X" in file:
                check_shape(
                    name,
                    *(file["X"].shape if hasattr(file["X"], "shape") else file["X"].attrs["shape"]),
                )
            sizes: list[int] = []
            file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
            check_bytes(name, sum(sizes))
        data = anndata.read_h5ad(source)
    except (OSError, KeyError) as error:
        raise InputError(f"{name} cannot be opened as an h5ad file ({error}).") from None
    return from_anndata(name, data, layer)


def from_anndata(name: str, data: Any, layer: str | None) -> Table:
    """Take X, a layer or `.raw` as the values, `var` as the annotation and `obs` as the sheet.

    The table shares no memory with the object, which may be a view or be backed by a file.
    """
    from anndata import AnnData

    parts = [*["X"] * (data.X is not None), *(key for key in data.layers if key)]
    raw = ".raw" if "raw" in parts else "raw"
    parts += [raw] * (data.raw is not None)
    if not parts:
        raise InputError(f"{name} holds no values: it has no X, no layer and no raw.")
    if not layer and "X" not in parts and len(parts) > 1:
        raise WhichPart(name, parts, "worksheet")
    wanted = raw if layer == ".raw" else layer or parts[0]
    chosen = resolve(wanted, parts, "worksheet", f"a layer of {name}")
    holder = data.raw if chosen == raw else data
    check_shape(name, *holder.shape)
    matrix = holder.X if chosen in ("X", raw) else data.layers[chosen]
    values = AnnData(matrix).to_memory().to_df().to_numpy(np.float64)
    samples = [str(sample) for sample in data.obs_names]
    genes = pd.DataFrame(values.T, index=holder.var_names, columns=samples)
    table = from_frame(name, pd.concat([holder.var, genes], axis=1).copy())
    sheet = as_sheet(from_frame(name, data.obs.rename_axis("obs_names")), "obs_names")
    notices = []
    if not layer and len(parts) > 1:
        message = f"{name}: read '{chosen}', of {listing(parts)}."
        notices.append(Notice("worksheet", message, "Choose another with `worksheet`."))
    return replace(table, samples=samples, sheet=sheet, worksheets=(*parts,), notices=(*notices,))
