"""The Python interface. Its names are importable from `cegn_dash`.

After a change here, to an option or to a table, `python -m scripts.write_stubs` renews what
editors read.
"""

import inspect
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from cegn_dash.annotation.adding import add_species, list_species, remove_species
from cegn_dash.catalogue import tables as catalogue
from cegn_dash.catalogue.subjects import check_subjects
from cegn_dash.export.graphs import module_graph
from cegn_dash.export.h5ad import to_anndata
from cegn_dash.export.methods_text import methods_text
from cegn_dash.export.results_folder import write_files
from cegn_dash.model.errors import Cancelled, InputError, listing
from cegn_dash.model.notices import AnalysisWarning, Notice
from cegn_dash.model.options import Export
from cegn_dash.model.parameters import FIELDS, Parameters, Preparation, Traits, reject_unknown
from cegn_dash.model.progress import Progress, duration, ignore
from cegn_dash.model.reading import READING_FIELDS
from cegn_dash.model.signatures import with_options
from cegn_dash.model.study import Prepared, Study
from cegn_dash.pipeline.arguments import motif_files, reference_files, study_files
from cegn_dash.pipeline.inputs import Reader
from cegn_dash.pipeline.plan import Scan
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Store
from cegn_dash.prep import quality
from cegn_dash.resampling.run import ResamplingRun
from cegn_dash.results.name_columns import with_name_columns
from cegn_dash.results.result import Result
from cegn_dash.simulation.example import example_gene_sets, example_tables
from cegn_dash.simulation.study import simulate
from cegn_dash.simulation.trial import trial_tables
from cegn_dash.stats.shared_genes import shared_genes

__all__ = [
    "AnalysisWarning",
    "Cancelled",
    "InputError",
    "Prepared",
    "Result",
    "Scan",
    "Study",
    "add_species",
    "compare",
    "example_gene_sets",
    "example_study",
    "example_trial",
    "list_species",
    "load",
    "methods_text",
    "module_graph",
    "plots",
    "prepare",
    "read_study",
    "remove_species",
    "run",
    "sample_quality",
    "scan_powers",
    "simulate",
    "table",
    "to_anndata",
    "write",
]

_PREPARING = READING_FIELDS | Preparation.model_fields | Traits.model_fields
_SCANNING = _PREPARING | {name: FIELDS[name] for name in ("network_type", "correlation")}


@with_options(READING_FIELDS)
def read_study(sets: Any, *, samples: Any = None, gene_map: Any = None, **options: Any) -> Study:
    """Read expression data and match it by id.

    An option about a file takes one value for all files, or a dictionary by the name of each set
    or sheet.

    Args:
        sets: A mapping from each set's name to its matrix, or one matrix. A matrix is a path, a
            DataFrame with genes in rows or an AnnData object.
        samples: A sample sheet, as a path or a DataFrame, or a list of them.
        gene_map: A two-column table that pairs the gene ids of different sets.
        **options: Each option.

    Example:
        >>> truth = cegn.simulate(genes=1200)
        >>> cegn.read_study(truth.sets, samples=truth.samples)
        <Study: 1,200 genes and 120 samples in 'Set1', 'Set2'>
    """
    reject_unknown(options, READING_FIELDS)
    study = Reader(study_files(sets, samples, gene_map, options)).study()
    _warn(study.notices)
    return replace(study, key_as_read=study.content_key())


def example_study() -> Study:
    """Return a simulated study of three sets, with shared and set-specific modules and traits.

    Example:
        >>> cegn.example_study()
        <Study: 1,800 genes and 194 samples in 'Control', 'Treated', 'Recovery'>
    """
    sets, sheet = example_tables()
    return read_study(sets, samples=sheet)


def example_trial() -> Study:
    """Return a simulated trial: two visits of each patient, with response, site and survival.

    Example:
        >>> cegn.example_trial()
        <Study: 700 genes and 96 samples in 'Pre', 'On'>
    """
    matrix, sheet = trial_tables()
    return read_study(matrix, samples=sheet, split_by="visit")


@with_options(_PREPARING, more=True)
def prepare(study: Any, *, samples: Any = None, gene_map: Any = None, **options: Any) -> Prepared:
    """Return the values that `run` would correlate, as `.sets`, with `.dropped_table()`.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        **options: Each option.

    Example:
        >>> cegn.prepare(study, top_genes=500).sets["Control"].shape
        (500, 70)
    """
    reader, parameters = _start(study, samples, gene_map, options)
    prepared = reader.prepared(parameters)
    _warn(prepared.notices, study)
    return prepared


@with_options(_PREPARING, more=True)
def sample_quality(
    study: Any, *, samples: Any = None, gene_map: Any = None, **options: Any
) -> pd.DataFrame:
    """Return each sample's standardised connectivity and principal components, worst first.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        **options: Each option.

    Example:
        >>> list(cegn.sample_quality(study))
        ['set', 'sample', 'z_connectivity', 'outlier', 'PC1', 'PC2']
    """
    reader, parameters = _start(study, samples, gene_map, options)
    prepared = reader.prepared(parameters)
    _warn(prepared.notices, study)
    return quality.quality_table(quality.sample_quality(prepared))


@with_options(_SCANNING, more=True)
def scan_powers(
    study: Any,
    *,
    samples: Any = None,
    gene_map: Any = None,
    cache_dir: str | PathLike[str] | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Scan:
    """Return the scale-free fit of each set at each power, and the power that `run` would take.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        cache_dir: A folder that keeps the stages between calls.
        progress: Called with the current step and its finished share. It may raise `Cancelled`.
        **options: Each option.

    Example:
        >>> scan = cegn.scan_powers(study, network_type="unsigned")
        >>> figure = cegn.pl.power_scan(scan)
    """
    reader, parameters = _start(study, samples, gene_map, options)
    with _runner(cache_dir, progress) as runner:
        scan = reader.scan(parameters, runner)
    _warn([scan.reason])
    return scan


@with_options(READING_FIELDS | FIELDS)
def run(
    study: Any,
    *,
    samples: Any = None,
    gene_map: Any = None,
    gene_sets: Any = None,
    sequences: Any = None,
    motifs: Any = None,
    assignment: Mapping[str, Any] | None = None,
    cache_dir: str | PathLike[str] | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Result:
    """Find the consensus modules of a study, or the modules of one set.

    The options are those of `cegn run`, with underscores. Where the command line repeats one, give
    a list; where it takes NAME=value, give a dictionary.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        gene_sets: A GMT file, a list of genes in a file or a mapping from terms to genes; or a list
            of those.
        sequences: A FASTA file of sequences named by gene, such as promoters, or a list of files.
        motifs: A file of JASPAR or MEME matrices to seek in the sequences, or a list of files.
        assignment: Earlier modules to compare with, by name: tables or paths of genes and modules.
        cache_dir: A folder that keeps the stages between calls, so a new cut builds no network.
        progress: Called with the current step and its finished share. It may raise `Cancelled`.
        **options: Each option.

    Example:
        >>> cegn.run(cegn.example_study(), power=12, min_module_size=40)
        <Result: 8 modules of 1,800 genes in 'Control', 'Treated', 'Recovery'>
    """
    reader, parameters = _start(study, samples, gene_map, options)
    files = (
        *reader.files.files,
        *reference_files(gene_sets, assignment or {}),
        *motif_files(sequences, motifs),
    )
    edited = isinstance(study, Study) and study.key_as_read not in (None, study.content_key())
    reader = replace(reader, files=replace(reader.files, files=files, outdated=edited))
    with _runner(cache_dir, progress) as runner:
        result = reader.result(parameters, runner)
        resampling = ResamplingRun(result, parameters.resampling, runner)
        if resampling.counts:
            progress(f"Resampling will take roughly {duration(resampling.seconds)}", 1)
            result = resampling.gather()
    _warn(result.notices, study)
    return result


def load(path: str | PathLike[str], analysis: str | None = None) -> Result:
    """Open a project archive from `Result.save`, `cegn run --export archive` or the dashboard.

    Nothing is computed again, and nothing in the file is run.

    Args:
        path: The archive.
        analysis: The name of one of its saved analyses. By default, the one that was on screen.

    Example:
        >>> result.save("kept.cegn.zip")
        >>> cegn.load("kept.cegn.zip")
        <Result: 8 modules of 1,800 genes in 'Control', 'Treated', 'Recovery'>
    """
    from cegn_dash.storage.saving import load_result

    result = load_result(Path(path).expanduser(), analysis)
    _warn(result.notices)
    return result


def compare(first: Result, second: Result) -> pd.DataFrame:
    """Return the genes that two results' modules share: first, second, overlap, p, fdr.

    Where a result has names for its modules, `first_name` or `second_name` holds them.

    Args:
        first: An analysis.
        second: Another analysis of the same genes.

    Example:
        >>> shared = cegn.compare(result, coarser).query("overlap > 0")
    """
    check_subjects(Result, first=first, second=second)
    shared = shared_genes(first.assignment, second.assignment)
    return with_name_columns(shared, {"first": first.names, "second": second.names})


def table(result: Result, name: str, **choices: Any) -> pd.DataFrame:
    """Return any table that a run writes or the dashboard shows, unrounded.

    Args:
        result: An analysis.
        name: The table's name, such as "module_table". A run's file of it has the same.
        **choices: Those that the table offers, such as `trait` or `module`.

    The tables, with their choices:

    - Each table.

    Example:
        >>> cegn.table(result, "module_table")["size"].sum() < 1800
        np.True_
        >>> genes = cegn.table(result, "gene_significance", trait="weight")
    """
    known, name = catalogue.tables(), name.removesuffix(".csv")
    if name not in known:
        raise InputError(f"There is no table '{name}'. Choose from {listing(sorted(known), 99)}.")
    return known[name].called([result], choices).copy()


table.__doc__ = (inspect.getdoc(table) or "").replace("- Each table.", catalogue.described())


def plots(result: Result) -> dict[str, Any]:
    """Return every figure of the report by name, as Plotly figures. `pl` draws one at a time.

    Args:
        result: An analysis.

    Example:
        >>> figure = cegn.plots(result)["gene-tree"]
    """
    from cegn_dash.catalogue.figures import all_charts
    from cegn_dash.charts.theme import for_notebook

    check_subjects(Result, result=result)
    return {chart.name: for_notebook(chart) for chart in all_charts(result)}


def write(result: Result, folder: str | PathLike[str], *exports: Export) -> None:
    """Write a result's files, as `cegn run --out` does.

    Args:
        result: An analysis.
        folder: Where to write. Only files that an earlier run wrote are replaced.
        *exports: What to write besides the tables, such as "report", "excel" or "archive".

    Example:
        >>> cegn.write(result, "results", "gmt")
    """
    check_subjects(Result, result=result)
    write_files(result, Path(folder), exports)


def _start(
    study: Any, samples: Any, gene_map: Any, options: Mapping[str, Any]
) -> tuple[Reader, Parameters]:
    """Return the reader of a study or of its files, and the options of the analysis."""
    reject_unknown(options, {*FIELDS, *READING_FIELDS, "samples", "gene_map"})
    parameters = Parameters.of({name: value for name, value in options.items() if name in FIELDS})
    reading = {name: value for name, value in options.items() if name not in FIELDS}
    if not isinstance(study, Study):
        return Reader(study_files(study, samples, gene_map, reading)), parameters
    files = {"samples": samples, "gene_map": gene_map}
    if late := [*reading, *(name for name, file in files.items() if file is not None)]:
        raise InputError(f"This study has been read already: give {listing(late)} to read_study.")
    return Reader(study.files, read_already=study), parameters


def _warn(notices: Iterable[Notice], study: object = None) -> None:
    """Raise the warnings among some notices, but for those that reading a study has raised."""
    raised = study.notices if isinstance(study, Study) else ()
    for notice in notices:
        if notice.level == "warning" and notice not in raised:
            warnings.warn(str(notice), AnalysisWarning, stacklevel=3)


@contextmanager
def _runner(cache_dir: str | PathLike[str] | None, progress: Progress) -> Iterator[Runner]:
    with ExitStack() as stack:
        folder = cache_dir or stack.enter_context(
            TemporaryDirectory(prefix="cegn-", ignore_cleanup_errors=True)
        )
        yield Runner(stack.enter_context(Store(Path(folder)).leased()), progress)
