"""The names of MSigDB's cell-type signatures, in words."""

import re

from cegn_dash.model.gene_sets import Collection

CELL_TYPES = "Cell types"
"""The name of a species' collection of signatures."""

_TISSUES = (
    "ADRENAL AORTA BLADDER BONE_MARROW BRAIN_MYELOID BRAIN_NON_MYELOID CEREBELLUM CEREBRUM "
    "CORD_BLOOD CTX(_BIG_GROUPS)? DIAPHRAGM DUODENAL ESOPHAGEAL ESOPHAGUS "
    "EYE(_CHOROID_SCLERA|_CORNEA|_IRIS_CILIARY_BODY)? GASTRIC HEART(_AND_AORTA)? "
    "(LARGE_|SMALL_)?INTESTINE KIDNEY LIVER LUNG MAMMARY_GLAND MARROW MIDBRAIN_NEUROTYPES "
    "(LIMB_|SKELETAL_)?MUSCLE OLFACTORY_NEUROEPITHELIUM ORGANOGENESIS OVARY PANCREAS "
    "PFC(_MAJOR_TYPES)? PLACENTA RETINA SKIN SPLEEN STOMACH THYMUS TONGUE TRACHEA UTERUS "
    "[A-Z]+_ADIPOSE_TISSUE"
).split()
_KEY = re.compile(
    r"(?P<study>(HE_LIM_SUN|TABULA_MURIS_SENIS|[A-Z]+)_(MAIN_)?"
    r"((FETAL|ADULT|EMBRYONIC|DEVELOPING)_)?"
    rf"(({'|'.join(_TISSUES)})_)?((\d+W|ADULT)_)?((CL?)?\d+_)?)"
    r"(?!CELLS?$)(?P<cell>[A-Z0-9_]+)"
)
_CAPITALS = re.compile(r".|[A-Z]{0,6}\d.*|NKT?|[CP]?DC|SMC|OPC|RPE|HSC|MAIT|ILC|PFC|CTX")
_NUMBERING = re.compile(r"( subtype)? \d+\b|(?<=[a-z])\d\b")
_MARKERS = re.compile(r"^(\w+ (pos|neg|high) |\w*\d\w* )++(?!cells?$|(\w+ )*positive|week)")
_PLURALS = {
    r"(cyte|blast|phil|phage|euron)s?( cells?)?$": r"\1s",
    r" cell$": " cells",
    r"al$": "al cells",
}


def holds_cell_types(collection: Collection) -> bool:
    """Tell whether a collection is a species' signatures of cell types."""
    return bool(collection.column) and collection.name == CELL_TYPES


def readable(key: str) -> str:
    """Write AIZARANI_LIVER_C6_KUPFFER_CELLS_2 as 'Kupffer cells 2 (Aizarani liver C6)'."""
    found = _KEY.fullmatch(key)
    return f"{_in_words(found['cell'])} ({_in_words(found['study'])})" if found else key


def cell_of(term: str) -> str:
    """Return the cells of a `readable` signature, without the study, numbers and marker genes.

    It is "" for the genes that change as a cell ages, which do not mark that cell.
    """
    cell = _NUMBERING.sub("", term.partition(" (")[0])
    if cell.endswith(" ageing"):
        return ""
    cell = _MARKERS.sub("", cell)
    for ending, plural in _PLURALS.items():
        cell = re.sub(ending, plural, cell)
    return cell[:1].upper() + cell[1:]


def _in_words(key: str) -> str:
    words = [w if _CAPITALS.fullmatch(w) else w.lower() for w in key.strip("_").split("_")]
    text = " ".join(words)
    return text[:1].upper() + text[1:]
