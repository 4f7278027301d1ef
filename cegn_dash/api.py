"""The Python interface. Its names are importable from `cegn_dash`."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from cegn_dash.export.config import hashes, input_paths
from cegn_dash.export.graphs import module_graph
from cegn_dash.export.h5ad import to_anndata
from cegn_dash.export.methods_text import methods_text
from cegn_dash.export.results_folder import write_files
from cegn_dash.io.files import Source
from cegn_dash.model.errors import Cancelled, InputError, listing
from cegn_dash.model.gene_sets import References
from cegn_dash.model.options import Export
from cegn_dash.model.parameters import FIELDS, Parameters, reject_unknown
from cegn_dash.model.progress import Progress, duration, ignore
from cegn_dash.model.reading import READING_FIELDS
from cegn_dash.model.study import Prepared, Study
from cegn_dash.pipeline import plan
from cegn_dash.pipeline.inputs import load_study
from cegn_dash.pipeline.references import read_assignments, read_collections
from cegn_dash.pipeline.run import Material, analyse
from cegn_dash.pipeline.runner import Runner
from cegn_dash.pipeline.store import Store
from cegn_dash.prep import prepare as preparation
from cegn_dash.prep import quality
from cegn_dash.resampling.run import ResamplingRun
from cegn_dash.results.result import Result
from cegn_dash.simulation.example import example_gene_sets, example_tables
from cegn_dash.simulation.study import simulate
from cegn_dash.stats.shared_genes import shared_genes

__all__ = [
    "Cancelled",
    "InputError",
    "Result",
    "Study",
    "compare",
    "example_gene_sets",
    "example_study",
    "methods_text",
    "module_graph",
    "plots",
    "prepare",
    "read_study",
    "run",
    "sample_quality",
    "scan_powers",
    "simulate",
    "to_anndata",
    "write",
]

Folder = str | PathLike[str]
_STUDY_OPTIONS = {"samples", "gene_map", *READING_FIELDS}


def read_study(sets: Any, *, samples: Any = None, gene_map: Any = None, **options: Any) -> Study:
    """Read expression data and match it by id.

    Args:
        sets: A mapping from each set's name to its matrix, or one matrix. A matrix is a DataFrame
            with genes in rows, an AnnData object or a path.
        samples: A sample sheet, as a DataFrame or a path, or a list of them.
        gene_map: A two-column table that pairs the gene ids of different sets.
        **options: How to read them, such as `split_by` or `id_column`.
    """
    reject_unknown(options, READING_FIELDS)
    named = sets if isinstance(sets, Mapping) else {"all": sets}
    matrices = {str(name): Source.of(data, f"The matrix '{name}'") for name, data in named.items()}
    sheets = [Source.of(data, f"Sample sheet {k}") for k, data in enumerate(_listed(samples), 1)]
    maps = [Source.of(data, "The gene map") for data in _listed(gene_map)]
    study = load_study(matrices, sheets, next(iter(maps), None), options)
    return replace(study, sources=_paths(*matrices.values(), *sheets, *maps))


def example_study() -> Study:
    """Return a simulated study of three sets, with shared and set-specific modules and traits."""
    sets, sheet = example_tables()
    return read_study(sets, samples=sheet)


def prepare(study: Any, **options: Any) -> Prepared:
    """Return the values that `run` would correlate. It takes the same arguments."""
    return _start(study, options)[1]


def sample_quality(study: Any, **options: Any) -> pd.DataFrame:
    """Return each sample's standardised connectivity and principal components, worst first."""
    return quality.quality_table(quality.sample_quality(prepare(study, **options)))


def compare(first: Result, second: Result) -> pd.DataFrame:
    """Return the overlap of two results' modules: first, second, overlap, p, fdr."""
    return shared_genes(first.assignment, second.assignment)


def scan_powers(
    study: Any, *, cache_dir: Folder | None = None, progress: Progress = ignore, **options: Any
) -> plan.Scan:
    """Return the scale-free fit of each set at each power, and the power that `run` would take."""
    with _runner(cache_dir, progress) as runner:
        _, prepared, parameters = _start(study, options)
        return plan.scan_powers(plan.StageInputs.of(prepared), parameters, runner)


def run(
    study: Any,
    *,
    gene_sets: Any = None,
    assignment: Mapping[str, Any] | None = None,
    cache_dir: Folder | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Result:
    """Find the consensus modules of a study, or the modules of one set.

    Args:
        study: A `Study`, or what `read_study` takes.
        gene_sets: A GMT file, a list of genes in a file or a mapping from terms to genes; or a list
            of those.
        assignment: Earlier modules to compare with, by name: tables or paths of genes and modules.
        cache_dir: A folder that keeps the stages between calls, so a new cut builds no network.
        progress: Called with the current step and its finished share. It may raise `Cancelled`.
        **options: Those of `cegn run`, with underscores, such as `power=6, cut_height=0.99`.
    """
    collections = [
        Source.of(data, f"gene sets {k}") for k, data in enumerate(_listed(gene_sets), 1)
    ]
    earlier = {
        name: Source.of(data, f"The assignment '{name}'")
        for name, data in (assignment or {}).items()
    }
    with _runner(cache_dir, progress) as runner:
        with runner.timed("prepare", "Reading and preparing"):
            study, prepared, parameters = _start(study, options)
            references = References(
                read_collections(collections), read_assignments(earlier, prepared.genes)
            )
        files = _input_options(study, collections, earlier)
        material = Material.of(prepared)
        result = analyse(material, parameters, runner, references, files)
        result = replace(result, sources=study.sources + _paths(*collections, *earlier.values()))
        evidence = ResamplingRun(result, parameters.resampling, runner, material.inputs)
        if not evidence.counts:
            return result
        progress(f"Resampling will take roughly {duration(evidence.seconds)}", 1)
        return evidence.gather()


def write(result: Result, folder: Folder, *exports: Export) -> None:
    """Write a result's files as `cegn run --out` does, with exports such as "report"."""
    write_files(result, Path(folder), exports)


def plots(result: Result) -> dict[str, Any]:
    """Return every figure by name, as Plotly figures."""
    from plotly.graph_objects import Figure

    from cegn_dash.export.charts import all_charts
    from cegn_dash.figures.theme import figure

    return {chart.name: Figure(figure(chart, "print")) for chart in all_charts(result)}


def _input_options(
    study: Study, collections: list[Source], earlier: dict[str, Source]
) -> dict[str, Any]:
    """Return what `cegn run` needs to read the same files, if the study came from files."""
    if not study.inputs:
        return {}
    assignments = {name: path for name, source in earlier.items() for path in _paths(source)}
    files = study.inputs | {"gene_sets": list(_paths(*collections)), "assignment": assignments}
    return files | {"sha256": hashes(input_paths(files))}


def _paths(*sources: Source) -> tuple[Path, ...]:
    return tuple(source.data.resolve() for source in sources if isinstance(source.data, Path))


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def _start(study: Any, options: Mapping[str, Any]) -> tuple[Study, Prepared, Parameters]:
    reject_unknown(options, {*FIELDS, *_STUDY_OPTIONS})
    parameters = Parameters.of({k: v for k, v in options.items() if k in FIELDS})
    reading = {k: v for k, v in options.items() if k not in FIELDS}
    if not isinstance(study, Study):
        study = read_study(study, **reading)
    elif reading:
        raise InputError(
            f"This study has been read already: give {listing(reading)} to read_study."
        )
    prepared = preparation.prepare(study, parameters.preparation, parameters.traits)
    return study, prepared, parameters


@contextmanager
def _runner(cache_dir: Folder | None, progress: Progress) -> Iterator[Runner]:
    with ExitStack() as stack:
        folder = cache_dir or stack.enter_context(
            TemporaryDirectory(prefix="cegn-", ignore_cleanup_errors=True)
        )
        yield Runner(stack.enter_context(Store(Path(folder)).leased()), progress)
