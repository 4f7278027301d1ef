"""Preparation of a study, in order: choose samples, share genes, transform, adjust, filter."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from cegn_dash.model.errors import InputError, counted, listing
from cegn_dash.model.gene_sets import KnownGenes
from cegn_dash.model.ids import resolve
from cegn_dash.model.notices import Dropped, Notice
from cegn_dash.model.parameters import Preparation, Traits
from cegn_dash.model.study import Prepared, Samples, Study
from cegn_dash.prep.adjust import adjust_matrices
from cegn_dash.prep.contaminants import without_contaminants
from cegn_dash.prep.treatment import Treatment, asked_transforms, treatment_of
from cegn_dash.prep.unexpressed import expressed
from cegn_dash.prep.usable import FEWEST, check_sample_count, keep_usable


def prepare(study: Study, options: Preparation, traits: Traits) -> Prepared:
    """Return the values to correlate, with a record of what was done and what was left out."""
    notices, dropped = list(study.notices), list(study.dropped)
    every_set = _without_excluded(study, options, dropped)
    chosen = [resolve(name, study.sets, "use_set", "a set") for name in options.use_set]
    shown = list(dict.fromkeys(chosen or study.sets))
    sets = {name: every_set[name] for name in study.network_order if name in shown}
    for name, found in sets.items():
        check_sample_count(name, len(found.ids))

    # A matrix is normalised whole, so that its sets stay comparable whichever of them are used.
    matrices = {}
    for key in dict.fromkeys(found.matrix for found in sets.values()):
        kept = {name for found in every_set.values() if found.matrix == key for name in found.ids}
        whole = study.matrices[key]
        matrices[key] = (
            whole if len(kept) == whole.shape[1] else whole.loc[:, whole.columns.isin(kept)]
        )
    asked = asked_transforms(options, study.matrices)
    matrices = without_contaminants(matrices, study.annotation, asked, options, notices, dropped)
    genes = _shared_genes(matrices, dropped)
    steps = {key: treatment_of(key, m, asked[key], options, notices) for key, m in matrices.items()}
    for key, step in steps.items():
        if step.normalises:
            matrices[key], sets = _without_failed(key, matrices[key], step, sets, dropped)
    genes = _expressed_genes(genes, matrices, steps, sets, notices, dropped)
    matrices = {key: steps[key].applied(key, m, genes) for key, m in matrices.items()}

    frames, unusable = keep_usable(
        {name: _part(matrices[key], genes, ids) for name, (key, ids) in sets.items()}
    )
    dropped += unusable
    if options.remove:
        matrices = adjust_matrices(study, matrices, options, traits, notices)
        frames, unusable = keep_usable(
            {
                name: _part(matrices[sets[name].matrix], f.index, f.columns)
                for name, f in frames.items()
            }
        )
        dropped += unusable
    frames = _most_variable(frames, options, dropped)

    genes = next(iter(frames.values())).index
    others, sheets = {}, {}
    for name in shown:
        frame, matrix = frames[name], matrices[sets[name].matrix]
        others[name] = _part(matrix, matrix.index[~matrix.index.isin(genes)], frame.columns)
        sheets[name] = study.sheets[sets[name].matrix].loc[frame.columns]
    notices += [_summary(gone) for gone in dropped[len(study.dropped) :]]
    return Prepared(
        {name: frames[name] for name in shown},
        others,
        study.annotation.loc[genes.append([other.index for other in others.values()]).unique()],
        pd.concat(sheets, names=["set", "sample"]).fillna(""),
        study.split_by,
        (*notices, *_few_samples(frames)),
        (*dropped,),
        tuple(sets),
        study.known and _among(study.known, study.annotation.loc[genes]),
    )


def _among(known: KnownGenes, annotation: pd.DataFrame) -> KnownGenes:
    """Keep only the terms of some genes, which is all that a result needs of its annotation."""
    own = (terms.among(annotation[terms.column]) for terms in known.gene_sets)
    return replace(known, gene_sets=tuple(terms for terms in own if terms.terms))


def _part(matrix: pd.DataFrame, genes: "pd.Index[str]", samples: Collection[str]) -> pd.DataFrame:
    """Select by id, with no copy along an axis that stays whole."""
    columns = matrix if list(samples) == list(matrix.columns) else matrix[list(samples)]
    return columns if genes.equals(matrix.index) else columns.loc[genes]


def _without_excluded(
    study: Study, options: Preparation, dropped: list[Dropped]
) -> dict[str, Samples]:
    everyone = dict.fromkeys(name for matrix in study.matrices.values() for name in matrix.columns)
    asked = [_excluded(text, study, everyone) for text in options.exclude_sample]
    sets = {}
    for name, (key, ids) in study.sets.items():
        excluded = {sample for where, sample in asked if where in (None, name)}
        sets[name] = Samples(key, [sample for sample in ids if sample not in excluded])
        if gone := [sample for sample in ids if sample in excluded]:
            dropped.append(Dropped("sample", name, "excluded on request", (*gone,)))
    return sets


def _excluded(text: str, study: Study, everyone: Collection[str]) -> tuple[str | None, str]:
    """Return the set, or None for all, and the sample that SAMPLE or SET=SAMPLE names."""
    if "=" not in text or text in everyone:
        return None, resolve(text, everyone, "exclude_sample", "a sample")
    begins = [name for name in study.sets if text.startswith(f"{name}=")]
    typed = max(begins, key=len, default=text.partition("=")[0])
    name = resolve(typed, study.sets, "exclude_sample", "a set")
    sample, ids = text[len(typed) + 1 :], study.sets[name].ids
    return name, resolve(sample, ids, "exclude_sample", f"a sample of '{name}'")


def _without_failed(
    key: str,
    counts: pd.DataFrame,
    step: Treatment,
    sets: dict[str, Samples],
    dropped: list[Dropped],
) -> tuple[pd.DataFrame, dict[str, Samples]]:
    """Drop the samples with no value above 0, which have no size factor."""
    reason = "no counts" if step.of_counts else "no value above 0"
    failed = counts.columns[np.flatnonzero(~(counts.to_numpy() > 0).any(axis=0))]
    sets = dict(sets)
    for name, (matrix, ids) in sets.items():
        if matrix == key and (gone := [sample for sample in ids if sample in failed]):
            dropped.append(Dropped("sample", name, reason, (*gone,)))
            sets[name] = Samples(key, [sample for sample in ids if sample not in failed])
            check_sample_count(name, len(sets[name].ids))
    return counts.drop(columns=failed) if len(failed) else counts, sets


def _shared_genes(matrices: Mapping[str, pd.DataFrame], dropped: list[Dropped]) -> "pd.Index[str]":
    genes = next(iter(matrices.values())).index
    for matrix in matrices.values():
        genes = genes[genes.isin(matrix.index)]
    if len(genes) < FEWEST and len(matrices) > 1:
        examples = "; ".join(f"'{key}' has {listing(m.index[:3])}" for key, m in matrices.items())
        raise InputError(
            f"The sets have {counted(len(genes), 'gene') if len(genes) else 'no genes'} in common: "
            f"{examples}. Choose columns with the same kind of id by `id_column`, or give a table "
            "that maps one kind to the other."
        )
    if len(genes) < FEWEST:
        raise InputError(f"There are too few genes: {len(genes)}, where a network needs {FEWEST}.")
    for key, matrix in matrices.items():
        if len(own := matrix.index[~matrix.index.isin(genes)]):
            dropped.append(Dropped("gene", key, "not in every set", (*own,)))
    return genes


def _expressed_genes(
    genes: "pd.Index[str]",
    matrices: Mapping[str, pd.DataFrame],
    steps: Mapping[str, Treatment],
    sets: Mapping[str, Samples],
    notices: list[Notice],
    dropped: list[Dropped],
) -> "pd.Index[str]":
    """Return the genes that are expressed in every set."""
    told = {}
    for name, (key, ids) in sets.items():
        step = steps[key]
        if step.level is not None:
            enough = expressed(_part(matrices[key], genes, ids).to_numpy(), step.level)
            if not enough.all():
                dropped.append(Dropped("gene", name, step.too_low, (*genes[~enough],)))
                genes = genes[enough]
                told[key] = step.on_filter
    if len(genes) < FEWEST:
        raise InputError(
            f"Only {counted(len(genes), 'gene')} passed the filter for low counts or levels. Lower "
            "`min_expression`, or choose another `transform` if the values are of another kind."
        )
    notices += filter(None, told.values())
    return genes


def _most_variable(
    frames: dict[str, pd.DataFrame], options: Preparation, dropped: list[Dropped]
) -> dict[str, pd.DataFrame]:
    """Keep the `top_genes` most variable genes.

    Rank within each set and then average, so that no platform's scale decides alone.
    """
    genes = next(iter(frames.values())).index
    if options.top_genes == "all" or options.top_genes >= len(genes):
        return frames
    ranks = np.mean([frame.var(axis=1).rank() for frame in frames.values()], axis=0)
    kept = np.zeros(len(genes), bool)
    kept[np.argsort(-ranks, kind="stable")[: options.top_genes]] = True
    reason = f"not among the {options.top_genes:,} most variable"
    dropped.append(Dropped("gene", "", reason, (*genes[~kept],)))
    return {name: frame[kept] for name, frame in frames.items()}


def _summary(gone: Dropped) -> Notice:
    where = f" in '{gone.set}'" if gone.set else ""
    message = (
        f"Left out {counted(len(gone.ids), gone.kind)}{where} ({gone.reason}): {listing(gone.ids)}."
    )
    unasked = gone.kind == "sample" and "request" not in gone.reason
    return Notice(f"{gone.kind}s-dropped", message, level="warning" if unasked else "info")


def _few_samples(frames: Mapping[str, pd.DataFrame]) -> list[Notice]:
    notices = []
    for name, frame in frames.items():
        count = frame.shape[1]
        if count < 15:
            message = (
                f"'{name}' has only {count} samples. Under 15, correlations are so noisy that "
                "modules may be chance."
            )
            remedy = "Add samples, or analyse the sets as one; do not rely on these modules alone."
            notices.append(Notice("very-few-samples", message, remedy, "warning"))
        elif count < 30 and len(frames) > 1:
            message = f"'{name}' has {count} samples. A consensus is steadier with 30 a set."
            notices.append(Notice("few-samples", message, "Trust the larger modules most."))
    return notices
