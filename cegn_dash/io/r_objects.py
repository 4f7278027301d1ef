"""R's matrices and data frames, in .rds and .RData files."""

from dataclasses import replace

from rdata.parser import RObject

from cegn_dash.io.r_parser import pairs, parse, texts
from cegn_dash.io.r_tables import as_table, is_table
from cegn_dash.io.table import Table
from cegn_dash.io.workbook_reader import WhichPart
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import resolve
from cegn_dash.model.notices import Notice

_EXPORTS = {
    "DESeqDataSet": "DESeq2::counts({})",
    "DGEList": "{}$counts",
    "EList": "{}$E",
    "ExpressionSet": "Biobase::exprs({})",
    "Seurat": 'SeuratObject::GetAssayData({}, layer = "counts")',
    "DESeqTransform": "SummarizedExperiment::assay({})",
    "SingleCellExperiment": "SummarizedExperiment::assay({})",
    "RangedSummarizedExperiment": "SummarizedExperiment::assay({})",
    "SummarizedExperiment": "SummarizedExperiment::assay({})",
}


def read_r_file(name: str, raw: bytes, wanted: str | None, option: str) -> Table:
    """Read the object that is named, or the only matrix or data frame."""
    objects = _objects(name, raw)
    tables = [key for key, value in objects.items() if is_table(value)]
    if not objects:
        raise InputError(f"{name} is empty.")
    if wanted and not raw.startswith(b"X"):
        chosen = resolve(wanted, objects, option, f"an object in {name}")
    elif len(tables) > 1:
        raise WhichPart(name, tables, option)
    else:
        known = [key for key, value in objects.items() if _kind(value) in _EXPORTS]
        chosen = [*tables, *known, *objects][0]
    if chosen not in tables:
        raise _not_a_table(name, raw, chosen, objects[chosen])
    notices = []
    if others := [key for key in objects if key != chosen and not wanted]:
        message = f"{name}: read '{chosen}', as no table is among {listing(others)}."
        notices.append(Notice("worksheet", message))
    table = as_table(name, objects[chosen])
    return replace(table, worksheets=(*tables,), notices=(*notices,))


def _objects(name: str, raw: bytes) -> dict[str, RObject]:
    """Return a file's objects by name. That of an .rds file has none, and is called x."""
    single = raw.startswith(b"X")
    try:
        found = parse(name, memoryview(raw)[raw.index(b"X\n") + 2 :])
    except InputError:
        raise
    except (NotImplementedError, RecursionError, KeyError):  # Sound, but beyond rdata.
        kind = next((kind for kind in _EXPORTS if kind.encode() in raw), "")
        what = f"an R object of the class {kind}" if kind else "R objects that cannot be read here"
        raise _export(name, raw, "x", what, _EXPORTS.get(kind, "{}")) from None
    except (IndexError, AssertionError, TypeError, AttributeError, OverflowError):
        raise ValueError("its R objects are incomplete") from None
    return {"x": found} if single else pairs(found)


def _kind(value: RObject) -> str:
    return next(filter(None, texts(pairs(value.attributes).get("class"))), "")


def _not_a_table(name: str, raw: bytes, key: str, value: RObject) -> InputError:
    kind = _kind(value)
    items = texts(pairs(value.attributes).get("names")) if isinstance(value.value, list) else []
    if kind not in _EXPORTS and items:
        item = "counts" if "counts" in items else items[0]
        return _export(name, raw, key, f"an R list of {listing(items)}", f'{{}}[["{item}"]]')
    what = f"an R object of the class {kind}" if kind else "an R object that is no table"
    return _export(name, raw, key, what, _EXPORTS.get(kind, "{}"))


def _export(name: str, raw: bytes, key: str, what: str, values: str) -> InputError:
    file = name.rpartition("/")[2]
    load = f'x <- readRDS("{file}")' if raw.startswith(b"X") else f'load("{file}")'
    return InputError(
        f"{name} holds {what}. Only a matrix or a data frame is read. Export the values of "
        f'{key} in R: {load}; write.csv(as.matrix({values.replace("{}", key)}), "values.csv")'
    )
