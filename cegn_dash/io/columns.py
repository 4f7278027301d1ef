"""The choice of a matrix's id column, sample columns and annotation columns."""

import fnmatch
import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from cegn_dash.io.numbers import MISSING, Numbers
from cegn_dash.io.table import ID_WORDS, Table
from cegn_dash.model.arrays import Flags, Floats
from cegn_dash.model.errors import InputError, listing
from cegn_dash.model.ids import match_ids, words
from cegn_dash.model.limits import GENES

_ANNOTATION = re.compile(
    r"length|position|chromosom|entrez|locus|strand|biotype|[pq]\W?_?val|p\W?adj|^fdr$|fold\W?change"
    r"|log2?\W?fc|lfcse|basemean|aveexpr|^logcpm$|gene\W?_?id|^(row\W?_?)?(total|sum|mean|average|median|sd)s?$",
    re.I,
)
_ANNOTATION_WORDS = frozenset(
    "id ids chr chrom start end stop gc pos loc location width size len var index row rank score "
    "taxon exons band".split()
)
_SUMMARY_WORDS = frozenset("total sum mean average avg median variance stdev sem".split())
_MEASURES = frozenset("count counts readcount tpm fpkm rpkm cpm intensity lfq ibaq".split())
_NOT_IDS = {"description", "chr", "chromosome", "strand", "start", "end", "length", "position"}


class WhichColumns(InputError):  # noqa: N818
    """The error that asks the user which columns are the samples.

    Only the user can know which columns are the samples.
    """

    def __init__(self, name: str, reason: str, numeric: Sequence[str]) -> None:
        self.families = families(numeric)
        offers = ", ".join(f"'{p}' ({len(names)})" for p, names in list(self.families.items())[:6])
        super().__init__(
            f"{name}: it is unclear which columns are samples, as {reason}. Name them with "
            f"`sample_columns`{f', for instance {offers}' if offers else ''}, or add the sample "
            "sheet. If the gene ids are the trouble, set `id_column`."
        )


def families(names: Sequence[str]) -> dict[str, list[str]]:
    """Group names that differ only in their numbers under a pattern, the largest group first."""
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(re.sub(r"\d+", "[0-9]*", name), []).append(name)
    ordered = sorted(groups.items(), key=lambda group: -len(group[1]))
    return {pattern: group for pattern, group in ordered if len(group) > 2}


def chosen_columns(name: str, header: Sequence[str], wanted: Sequence[str]) -> list[int]:
    """Find the columns that `sample_columns` names: by name, else wildcard, else regex."""
    known = set(header)
    chosen = known & set(wanted)
    for text in set(wanted) - known:
        parts = [part.strip() for part in text.split(",")]
        for pattern in [text] if "{" in text else parts:
            found = [pattern] if pattern in known else _matching(header, pattern)
            if not found:
                raise InputError(
                    f"`sample_columns` names '{pattern}', which fits no column of {name}. "
                    f"Its columns are {listing(header, 12)}."
                )
            chosen.update(found)
    return [at for at, label in enumerate(header) if label in chosen]


def _matching(header: Sequence[str], pattern: str) -> list[str]:
    if not re.search(r"[*?\[\\^$+|]", pattern):
        return list(match_ids([pattern], header).values())
    try:
        found = [label for label in header if fnmatch.fnmatchcase(label, pattern)]
        return found or list(filter(re.compile(pattern).search, header))
    except re.error:
        return []


def is_text(column: Numbers) -> bool:
    """Tell whether a column holds more words than numbers."""
    return bool(column.unreadable.sum() > np.isfinite(column.values).sum())


def find_id_column(table: Table, numbers: Sequence[Numbers], samples: Collection[int]) -> int:
    """Return the column of ids: the first if it can be, else the one whose ids repeat least."""
    scores = {}
    first = next((at for at, c in enumerate(table.columns) if c.null_count < len(c)), 0)
    for at, column in enumerate(numbers):
        if at in samples:
            continue
        label = set(words(table.header[at]))
        text, titled = is_text(column), bool(label & ID_WORDS)
        if not (text or titled or at == first):
            continue
        if (
            not text
            and (stem := _stem(table.header[at]))
            and stem in map(_stem, table.header[at + 1 :])
        ):
            continue  # S1 beside S2 is a sample, even if its counts all differ.
        ids = [cell for cell in table.text(at) if cell.lower() not in MISSING]
        unique = len(set(ids)) / table.rows
        values = column.values[np.isfinite(column.values)]
        if not text and (np.any(values % 1) or (label and not titled and unique < 0.99)):
            continue
        # Row numbers have gaps once a table is filtered, but stay below the larger Entrez ids.
        small = label <= {"x", "index"} and np.all(values <= GENES)
        counts_rows = not text and (small or np.all(np.diff(values) == 1)) and "gene" not in label
        likely = unique >= 0.3 and not counts_rows and not label & _NOT_IDS
        if ids and (likely or counts_rows or titled):
            scores[at] = (likely, at == first, text, unique, titled, "gene" in label, -len(label))
    if not scores:
        raise InputError(
            f"{table.name} has no column of gene ids. Put them in the first column, or name "
            "their column with `id_column`."
        )
    return max(scores, key=scores.__getitem__)


def find_samples(
    table: Table, numbers: Sequence[Numbers], id_column: int, listed: Collection[int]
) -> list[int]:
    """Return the sample columns, given those that a sample sheet lists."""
    header = table.header
    stems = [_stem(name) for name in header]
    relatives = Counter(stems)
    kin = {at for at, stem in enumerate(stems) if stem and relatives[stem] > 1}
    texts = {at for at, column in enumerate(numbers) if is_text(column)}
    named = {at for at, name in enumerate(header) if _ANNOTATION.search(name)}
    numeric = [
        at
        for at, column in enumerate(numbers)
        if at != id_column
        and (at in listed or not (at in texts or (at in named and at not in kin)))
        and (header[at] or _holds_data(column, at > id_column))
    ]
    if not any(header):
        return numeric
    names = [header[at] for at in numeric]
    # GC1 and GC2 are samples and GC is not, but mean_day1 and locus_coeruleus_1 may be either.
    suspect = {at for at in numeric if _ANNOTATION_WORDS & set(words(header[at]))} - kin
    suspect |= {at for at in numeric if at in named or _SUMMARY_WORDS & set(words(header[at]))}
    if suspect == set(numeric) <= kin:
        suspect = set()
    model = [at for at in numeric if (at in listed if listed else at not in suspect)]
    if not model:
        raise WhichColumns(table.name, "no column of numbers looks like one", names)

    step = max(1, table.rows // 400)
    values = np.array([numbers[at].values[::step] for at in numeric])
    alike = dict(zip(numeric, _alike(values, np.isin(numeric, model)), strict=True))
    strangers = ~np.isin(numeric, [*kin, *listed])
    suspect |= {
        numeric[k] for k in np.flatnonzero(_derived(values, strangers)) if alike[numeric[k]]
    }
    sound_stems = {stems[at] for at in model if alike[at]} - {""}
    samples, unclear = [], []
    for at in numeric:
        if at in listed or stems[at] in sound_stems or (alike[at] and at not in suspect):
            samples.append(at)
        elif not listed and _has_numbers(numbers[at]) and (alike[at] or at not in suspect):
            unclear.append(header[at])
    if unclear:
        reason = f"{listing(unclear)} could be samples or annotation"
        raise WhichColumns(table.name, reason, names)
    # A sample that is mostly "Filtered" must meet the error for such cells, not pass as annotation.
    spoilt = {
        at for at in texts - {id_column} if stems[at] in sound_stems and _has_numbers(numbers[at])
    }
    samples = sorted({*samples, *spoilt})
    measures = Counter(_MEASURES & set(words(header[at])) for at in samples)
    if sum(count > 1 for count in measures.values()) > 1:
        if listed:
            return [at for at in samples if at in listed]
        raise WhichColumns(table.name, "the file holds more than one measure of each", names)
    return samples


def _holds_data(column: Numbers, after_ids: bool) -> bool:
    """Tell whether a nameless column is a sample.

    A nameless column is no sample if it is empty, or if it numbers the rows before the ids.
    """
    return after_ids and _has_numbers(column)


def _has_numbers(column: Numbers) -> bool:
    return not np.isnan(column.values).all()


def _stem(name: str) -> str:
    """Return what numbered relatives share: Pt for Pt12_On, and "" for a name with no number."""
    found = re.match(r"(\D*)\d", name)
    return f"{found[1].lower()}#" if found else ""


def _derived(values: Floats, asked: Flags) -> Flags:
    """Tell which of the asked rows (columns × genes) are averages or sums of the other rows."""
    derived = np.zeros(len(values), bool)
    size = abs(values).max(axis=0)
    genes = size > 0
    if asked.any() and 2 <= (~asked).sum() <= genes.sum() / 4:
        scaled = (values[:, genes] / size[genes]).T
        others, own = scaled[:, ~asked], scaled[:, asked]
        rest = own - others @ np.linalg.lstsq(others, own)[0]
        derived[asked] = np.median(abs(rest), axis=0) < 0.03 * np.median(others.std(axis=1))
    return derived


def _alike(values: Floats, model: Flags) -> Flags:
    """Tell which rows (columns × genes) have the range, grain and profile of the model rows."""
    seen = ~np.isnan(values)
    filled = seen.any(axis=1)
    model = model & filled
    if not model.any():
        return np.ones(len(values), bool)
    pool = np.sort(values[model][seen[model]])
    pool = pool[:: max(1, len(pool) // 1000)]
    ranks = (np.searchsorted(pool, values) + np.searchsorted(pool, values, "right")) / 2 / len(pool)
    genes, counts = values.shape[1], np.maximum(seen.sum(axis=1), 1)

    level = ranks.sum(axis=1, where=seen) / counts
    offset = abs(level - np.median(level[model]))
    alike: Flags = offset <= max(0.25, min(6 * np.median(offset[model]), 0.4), 1.5 / genes**0.5)
    if genes >= 20:
        whole = (values == values.round()).sum(axis=1) / counts
        alike &= (whole < 1) | (np.median(whole[model]) > 0.5)
        centred = np.where(seen, ranks - level[:, None], 0)
        length = np.linalg.norm(centred, axis=1)
        spread = length / np.sqrt(counts)
        alike &= spread >= 0.2 * np.median(spread[model])
        profile = centred[model].mean(axis=0)
        follows = centred @ profile / np.maximum(length * np.linalg.norm(profile), 1e-12)
        # A profile of few columns resembles each of them, even if they are unrelated.
        usual = np.median(follows[model])
        alike &= (follows > usual / 2) | (usual < max(0.7, 1.3 / model.sum() ** 0.5))
    return alike & filled
