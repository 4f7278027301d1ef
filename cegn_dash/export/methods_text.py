"""A methods paragraph, from the settings that were used. Its words are in templates/methods.txt."""

from collections import defaultdict

from cegn_dash.catalogue.subjects import check_subjects
from cegn_dash.export.seeds import seeds_text
from cegn_dash.export.templating import render
from cegn_dash.model.errors import counted
from cegn_dash.model.notices import Dropped, Notice
from cegn_dash.prep.treatment import TRANSFORMED as TRANSFORM_WORDS
from cegn_dash.results.result import Result
from cegn_dash.stats.folding import ALIKE

SOURCES = {
    "Langfelder and Horvath 2007": (
        "Langfelder P, Horvath S (2007). Eigengene networks for studying the relationships "
        "between co-expression modules. BMC Systems Biology 1:54."
    ),
    "Langfelder and Horvath 2008": (
        "Langfelder P, Horvath S (2008). WGCNA: an R package for weighted correlation network "
        "analysis. BMC Bioinformatics 9:559."
    ),
    "Langfelder et al. 2008": (
        "Langfelder P, Zhang B, Horvath S (2008). Defining clusters from a hierarchical cluster "
        "tree: the Dynamic Tree Cut package for R. Bioinformatics 24:719–720."
    ),
    "Langfelder et al. 2011": (
        "Langfelder P, Luo R, Oldham MC, Horvath S (2011). Is my network module preserved and "
        "reproducible? PLoS Computational Biology 7:e1001057."
    ),
    "Mason et al. 2009": (
        "Mason MJ, Fan G, Plath K, Zhou Q, Horvath S (2009). Signed weighted gene co-expression "
        "network analysis of transcriptional regulation in murine embryonic stem cells. "
        "BMC Genomics 10:327."
    ),
    "Pihur et al. 2008": (
        "Pihur V, Datta S, Datta S (2008). Reconstruction of genetic association networks from "
        "microarray data: a partial least squares approach. Bioinformatics 24:561–568."
    ),
    "Shannon et al. 2016": (
        "Shannon CP, Chen V, Takhar M, Hollander Z, Balshaw R, McManus BM, Tebbutt SJ, Sin DD, "
        "Ng RT (2016). SABRE: a method for assessing the stability of gene modules in complex "
        "tissues and subject populations. BMC Bioinformatics 17:460."
    ),
    "Zhang and Horvath 2005": (
        "Zhang B, Horvath S (2005). A general framework for weighted gene co-expression network "
        "analysis. Statistical Applications in Genetics and Molecular Biology 4:17."
    ),
}
MOST_NAMED_SAMPLES = 5


def methods_paragraph(result: Result) -> str:
    """Return the text, with citations by author and year."""
    text = render(
        "methods.txt",
        result=result,
        options=result.parameters.options(),
        sizes=[f"{name} (n = {frame.shape[1]})" for name, frame in result.prepared.sets.items()],
        transforms=_transforms(result),
        zeros_missing=_named(result, "zeros-missing"),
        zeros_measured=_named(result, "zeros-measured"),
        per_million=_named(result, "per-million"),
        left_out=[_left_out(gone) for gone in result.prepared.dropped],
        powers=powers_text(result),
        seeds=seeds_text(result),
        codes={notice.code for notice in result.notices},
        alike=ALIKE,
        grey=int((result.labels == 0).sum()),
    )
    return " ".join(text.split())


def references(paragraph: str) -> list[str]:
    """Return the works that a paragraph cites."""
    return [full for short, full in SOURCES.items() if short in paragraph]


def methods_text(result: Result) -> str:
    """Return a methods paragraph, written from the result's settings, with its references.

    Args:
        result: An analysis.

    Example:
        >>> cegn.methods_text(result)[:23]
        'We analysed 1,800 genes'
    """
    check_subjects(Result, result=result)
    paragraph = methods_paragraph(result)
    return "\n".join([paragraph, "", *references(paragraph), ""])


def powers_text(result: Result) -> str:
    """Write '6', or '6 in Female, 7 in Male'."""
    powers = set(result.powers.values())
    if len(powers) == 1:
        return f"{powers.pop():g}"
    return ", ".join(f"{power:g} in {name}" for name, power in result.powers.items())


def _transforms(result: Result) -> dict[str, list[str]]:
    """Return the sets that each transform was applied to, of which the notices are the record."""
    sets: dict[str, list[str]] = defaultdict(list)
    for notice in result.prepared.notices:
        if notice.code in ("transform", "wide-values"):
            said = (kind for kind, words in TRANSFORM_WORDS.items() if words in notice.message)
            sets[next(said, "none")] += _sets_in(notice, result)
    return sets


def _named(result: Result, code: str) -> list[str]:
    """Return the sets that notices of one code are about. A split matrix stands for all."""
    found = [notice for notice in result.prepared.notices if notice.code == code]
    named = [name for notice in found for name in _sets_in(notice, result)]
    return list(result.sets) if found and result.prepared.split_by else named


def _sets_in(notice: Notice, result: Result) -> list[str]:
    return [name for name in result.sets if f"'{name}'" in notice.message]


def _left_out(gone: Dropped) -> str:
    what = counted(len(gone.ids), gone.kind)
    if gone.set:
        what += f" in {gone.set}"
    details = []
    if gone.kind == "sample" and len(gone.ids) <= MOST_NAMED_SAMPLES:
        details.append(", ".join(gone.ids))
    if gone.reason != "excluded on request":
        details.append(gone.reason)
    return f"{what} ({': '.join(details)})" if details else what
