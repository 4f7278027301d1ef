"""Matrix Market files with the two lists that name their genes and samples, as 10x writes them."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from cegn_dash.io.archives import Archive
from cegn_dash.io.delimited import decode
from cegn_dash.io.table import Table, from_frame
from cegn_dash.model.errors import InputError
from cegn_dash.model.limits import check_shape
from cegn_dash.model.notices import Notice

BANNER = b"%%MatrixMarket"
_MATRIX = re.compile(r"(matrix|counts?)?\.mtx(\.gz)?$", re.I)
_LISTS = ("features|genes", "barcodes|cells|samples")
_GENE_COLUMNS = ("gene", "gene_name", "feature_type")


def matrices(paths: Sequence[str]) -> list[str]:
    """Return the paths of Matrix Market files."""
    return [path for path in paths if _MATRIX.search(path)]


def name_files(paths: Sequence[str], matrix: str) -> list[str]:
    """Return the lists of a matrix's genes and samples, if both are beside it."""
    if not matrices([matrix]):
        return []
    for start in (_MATRIX.sub("", matrix), matrix[: matrix.rfind("/") + 1]):
        patterns = (rf"{re.escape(start)}[._-]?({words})\.(tsv|txt)(\.gz)?" for words in _LISTS)
        found = [[path for path in paths if re.fullmatch(p, path, re.I)] for p in patterns]
        if all(found):
            return [own[0] for own in found]
    return []


def without_names(name: str) -> InputError:
    """Return the error for a matrix that lacks one of its lists."""
    return InputError(
        f"{name} is a Matrix Market file, which names no genes or samples. Give it as matrix.mtx "
        "together with features.tsv and barcodes.tsv: in one folder, archive or upload."
    )


def read_matrix_market(archive: Archive, path: str) -> Table:
    """Read a matrix in either orientation, once its shape is known to be within the limits."""
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    name, lists = f"{archive.name}/{path}", name_files(archive.paths, path)
    if not lists:
        raise without_names(name)
    raw = archive.read(path)
    rows, columns, entries, _, field, _ = mminfo(io.BytesIO(raw))
    check_shape(name, rows, columns)
    if field not in ("integer", "real") or 2 * entries > len(raw):
        raise ValueError(f"it does not hold the {entries:,} real numbers of its header")
    genes, samples = (decode(f"{archive.name}/{p}", archive.read(p)).splitlines() for p in lists)
    genes, samples = list(filter(None, genes)), list(filter(None, samples))
    if (len(genes), len(samples)) not in ((rows, columns), (columns, rows)):
        raise InputError(
            f"{name} has {rows:,} rows and {columns:,} columns, but '{lists[0]}' has "
            f"{len(genes):,} lines and '{lists[1]}' {len(samples):,}. The lists must be this "
            "matrix's own, with no header."
        )
    values = coo_array(mmread(io.BytesIO(raw))).toarray()
    samples = [line.partition("\t")[0] for line in samples]
    about = pd.DataFrame([line.split("\t")[: len(_GENE_COLUMNS)] for line in genes])
    about.columns = pd.Index(_GENE_COLUMNS[: about.shape[1]])
    counts = pd.DataFrame(values if rows == len(genes) else values.T, columns=samples)
    table = from_frame(name, pd.concat([about, counts], axis=1))
    notices = []
    if "feature_type" in about and about["feature_type"].nunique() > 1:
        message = f"{name} holds features of several types, and all of them count as genes."
        notices.append(Notice("feature-types", message, level="warning"))
    return replace(table, samples=samples, notices=(*notices,))
