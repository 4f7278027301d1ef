"""Transcripts, summed by gene where their names, an annotation column or a map tell how."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from cegn_dash.model.errors import counted, listing
from cegn_dash.model.ids import words
from cegn_dash.model.notices import Notice
from cegn_dash.model.reading import Collapse
from cegn_dash.model.study import Matrix, Sheet
from cegn_dash.prep.repeats import collapse
from cegn_dash.prep.scale import recognise

_ACCESSION = r"ENS[A-Z]*T\d{6,}|[NX][MR]_\d+|FBtr\d+|TCONS_\d+"
_GENE_IN_NAME = re.compile(
    r"ENS[A-Z]*T\d[^|]*\|(ENS[A-Z]*G\d[^|]*)(?:\|.*)?"  # GENCODE
    r"|(.*c\d+_g\d+)_i\d+|(comp\d+_c\d+)_seq\d+"  # Trinity
    r"|((?:MSTRG|STRG|PB)\.\d+)\.\d+"  # StringTie, Iso-Seq
)
_TRANSCRIPT = re.compile(rf"({_ACCESSION})(\.\d+)?(_PAR_Y)?(\|.*)?|{_GENE_IN_NAME.pattern}")
_GENE = re.compile(r"ENS[A-Z]*G\d+.*|FBgn\d+|WBGene\d+")
_ISOFORM = re.compile(r".+\.\d+")
_TRANSCRIPT_HEADING = re.compile(
    r"(ensembl)?(transcript|tx|isoform)s?(stable)?(id|name)?(version)?"
)
_GENE_HEADINGS = (
    r"(ensembl|ens)?gene(stable)?(id)?(version)?",
    r"(\w*gene|hgnc)?(symbol)|\w*genename",
)
_NO_GENE = {"", "-", "---", ".", "NA", "N/A", "#N/A"}


class _Genes(NamedTuple):
    """The gene of each transcript that has one, and what tells it."""

    names: dict[str, str]
    source: str
    by_map: bool = False


def sum_transcripts(
    matrices: dict[str, Matrix], gene_map: Sheet | None, repeats: Collapse
) -> tuple[dict[str, Matrix], Sheet | None]:
    """Return matrices with genes for transcripts, and the gene map unless this has used it up.

    Either all matrices of transcripts are summed or none, so that the sets still share their ids.
    """
    plans: dict[str, tuple[Matrix, _Genes]] = {}
    obstacles: dict[str, Notice] = {}
    for key, matrix in matrices.items():
        genes = _by_map(matrix, gene_map) if gene_map else None
        if not genes and not _are_transcripts(matrix.values.index, matrix.id_column):
            continue
        if not genes and gene_map and len(matrices) > 1 and _listing_column(matrix, gene_map):
            return matrices, gene_map  # The map pairs the transcripts of two sets.
        matrix = collapse(matrix, repeats)
        genes = genes or _by_names(matrix) or _by_annotation(matrix)
        if recognise(matrix.values.to_numpy()) in ("log", "wide"):
            cause = "their values seem to be logarithms, which cannot be summed"
            obstacles[key] = _kept(matrix, cause, "Give counts or TPM")
        elif genes:
            plans[key] = matrix, genes
        elif gene_map:
            cause = f"{gene_map.name} does not give the genes of most of them"
            obstacles[key] = _kept(matrix, cause, "Use the map of the annotation that was counted")
        else:
            remedy = "Give a table of transcripts and their genes as `gene_map`"
            obstacles[key] = _kept(matrix, "nothing tells their genes", remedy)
    if obstacles:
        noted = {
            key: replace(matrices[key], notices=(*matrices[key].notices, notice))
            for key, notice in obstacles.items()
        }
        return matrices | noted, gene_map if len(matrices) > 1 else None
    summed = {key: _summed(*plan) for key, plan in plans.items()}
    used = any(genes.by_map for _, genes in plans.values()) or (plans and len(matrices) == 1)
    return matrices | summed, None if used else gene_map


def _mostly(pattern: re.Pattern[str], ids: Collection[str]) -> bool:
    some = list(ids)[:: max(1, len(ids) // 1000)]
    return 2 * sum(map(bool, map(pattern.fullmatch, some))) > len(some)


def _are_transcripts(ids: Collection[str], heading: str) -> bool:
    """Tell transcripts by their ids or their heading. A suffix such as `.1` proves nothing."""
    headed = _TRANSCRIPT_HEADING.fullmatch("".join(words(heading)))
    if heading == "target_id" and _mostly(_ISOFORM, ids):  # kallisto's, but also a probe's.
        return not _mostly(_GENE, ids)
    return _mostly(_TRANSCRIPT, ids) or bool(headed and not _mostly(_GENE, ids))


def _plain(name: str) -> str:
    """Return a transcript's id without its version and the rest of a piped name."""
    found = re.fullmatch(rf"({_ACCESSION})(\.\d+)?(\|.*)?", name)
    return found[1] if found else name


def _known(matrix: Matrix, names: list[str], source: str, *, by_map: bool = False) -> _Genes | None:
    """Return the genes of a matrix's rows, if most have one."""
    ids = matrix.values.index
    known = {own: gene for own, gene in zip(ids, names, strict=True) if gene not in _NO_GENE}
    return _Genes(known, source, by_map) if 2 * len(known) > ids.nunique() else None


def _by_names(matrix: Matrix) -> _Genes | None:
    found = map(_GENE_IN_NAME.fullmatch, matrix.values.index)
    return _known(matrix, [one[one.lastindex or 0] if one else "" for one in found], "their names")


def _gene_headings(headings: Collection[str]) -> list[str]:
    """Return the headings of gene ids, and then those of gene names."""
    return [h for p in _GENE_HEADINGS for h in headings if re.fullmatch(p, "".join(words(h)))]


def _by_annotation(matrix: Matrix) -> _Genes | None:
    found = (
        _known(matrix, matrix.annotation[heading].tolist(), f"the column '{heading}'")
        for heading in _gene_headings(matrix.annotation.columns)
    )
    return next(filter(None, found), None)


def _listing_column(matrix: Matrix, gene_map: Sheet) -> str | None:
    """Return the column of a map that lists most of a matrix's ids, if one lists over half."""
    ids = set(map(_plain, matrix.values.index))
    shared = {str(h): len(ids.intersection(map(_plain, c))) for h, c in gene_map.cells.items()}
    return next((h for h, n in shared.items() if n == max(shared.values()) > len(ids) / 2), None)


def _by_map(matrix: Matrix, gene_map: Sheet) -> _Genes | None:
    """Return the genes by a map of transcripts, which one of probes or orthologues is not."""
    own = _listing_column(matrix, gene_map)
    if own is None:
        return None
    # The header is taken as a row too: if it is a real header, it matches no transcript.
    columns = {str(heading): [str(heading), *cells] for heading, cells in gene_map.cells.items()}
    ids = columns.pop(own)
    others = [
        cells
        for heading in (*_gene_headings(columns), *columns)
        if not _are_transcripts(cells := columns[heading], heading)
        if cells[1:3] != ["1", "2"] or heading != "column 1"  # Row numbers, as R writes them.
    ]
    if not others:
        return None
    pairs = pd.DataFrame({"id": map(_plain, ids), "gene": others[0]}).drop_duplicates()
    pairs = pairs[pairs["gene"] != ""].drop_duplicates("id", keep=False)
    gene_of = dict(zip(pairs["id"], pairs["gene"], strict=True))
    extended = sum(name.startswith(gene) for name, gene in gene_of.items()) > len(pairs) / 2
    if not (
        _are_transcripts(matrix.values.index, matrix.id_column)
        or _are_transcripts(ids, own)
        or (extended and pairs["gene"].duplicated().mean() > 0.05)
    ):
        return None
    names = [gene_of.get(_plain(name), "") for name in matrix.values.index]
    return _known(matrix, names, gene_map.name, by_map=True)


def _summed(matrix: Matrix, genes: _Genes) -> Matrix:
    ids = matrix.values.index
    names = [genes.names.get(own, own) for own in ids]
    index = pd.Index(names, dtype=object, name="gene")
    values = matrix.values.set_axis(index).groupby(level=0, sort=False).sum(min_count=1)
    about = matrix.annotation.set_axis(index)
    symbols = [fields[5] if len(fields := name.split("|")) > 6 else "" for name in ids]
    if any(symbols) and "gene_name" not in about:
        about = about.assign(gene_name=pd.Series(symbols, index, dtype=object))
    of_genes = (about.groupby(level=0).nunique() <= 1).all()
    alone = [own for own in ids if own not in genes.names]
    message = (
        f"{matrix.name}: summed {counted(len(ids) - len(alone), 'transcript')} into "
        f"{counted(len(set(genes.names.values())), 'gene')}, by {genes.source}."
    )
    notices = [Notice("transcripts-summed", message, "To keep them, set `transcripts` to keep.")]
    if alone:
        message = (
            f"{matrix.name}: no single gene is known for {counted(len(alone), 'transcript')}, "
            f"such as {listing(alone[:3])}. Each counts as a gene."
        )
        notices.append(Notice("transcripts-without-gene", message, level="warning"))
    return replace(
        matrix,
        values=values.set_axis(index.unique()),
        annotation=about.loc[~index.duplicated(), of_genes],
        notices=(*matrix.notices, *notices),
    )


def _kept(matrix: Matrix, cause: str, remedy: str) -> Notice:
    message = (
        f"{matrix.name} seems to list transcripts, such as {listing(matrix.values.index[:1])}, and "
        f"{cause}. Each counts as a gene, so a module may be little more than one gene's isoforms."
    )
    return Notice(
        "transcripts-kept", message, f"{remedy}, or set `transcripts` to keep.", "warning"
    )
