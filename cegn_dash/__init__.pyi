# Written by scripts/write_stubs.py. Do not edit.
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from pandas import DataFrame

from cegn_dash import pl as pl
from cegn_dash.api import AnalysisWarning as AnalysisWarning
from cegn_dash.api import Cancelled as Cancelled
from cegn_dash.api import InputError as InputError
from cegn_dash.api import Prepared as Prepared
from cegn_dash.api import Result as Result
from cegn_dash.api import Scan as Scan
from cegn_dash.api import Study as Study
from cegn_dash.api import add_species as add_species
from cegn_dash.api import compare as compare
from cegn_dash.api import example_gene_sets as example_gene_sets
from cegn_dash.api import example_study as example_study
from cegn_dash.api import example_trial as example_trial
from cegn_dash.api import list_species as list_species
from cegn_dash.api import load as load
from cegn_dash.api import methods_text as methods_text
from cegn_dash.api import module_graph as module_graph
from cegn_dash.api import plots as plots
from cegn_dash.api import remove_species as remove_species
from cegn_dash.api import simulate as simulate
from cegn_dash.api import to_anndata as to_anndata
from cegn_dash.api import write as write

__version__: str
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
    "pl",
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

def prepare(
    study: Any,
    *,
    samples: Any = None,
    gene_map: Any = None,
    worksheet: str | Mapping[str, str | None] | None = None,
    genes_in: Literal["auto", "rows", "columns"]
    | Mapping[str, Literal["auto", "rows", "columns"]] = "auto",
    id_column: str | Mapping[str, str | None] | None = None,
    sample_columns: str | Sequence[str] | Mapping[str, str | Sequence[str]] = (),
    value_column: str | Mapping[str, str | None] | None = None,
    decimal: Literal["auto", "point", "comma"]
    | Mapping[str, Literal["auto", "point", "comma"]] = "auto",
    species: str | Mapping[str, str] = "auto",
    samples_worksheet: str | Mapping[str, str | None] | None = None,
    samples_id_column: str | Mapping[str, str | None] | None = None,
    split_by: str | None = None,
    repeated_genes: Literal[
        "highest-mean", "highest-variance", "mean", "sum", "first"
    ] = "highest-mean",
    transcripts: Literal["sum", "keep"] = "sum",
    join_genes: Literal["auto", "off"] = "auto",
    match_sample: str | Sequence[str] = (),
    use_set: str | Sequence[str] = (),
    exclude_sample: str | Sequence[str] = (),
    transform: Literal[
        "auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"
    ]
    | Mapping[
        str, Literal["auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"]
    ] = "auto",
    min_expression: Literal["auto", "off"] | float = "auto",
    zeros: Literal["auto", "missing", "measured"] = "auto",
    contaminants: Literal["auto", "drop", "keep"] = "auto",
    top_genes: Literal["all"] | int = "all",
    remove: str | Sequence[str] = (),
    protect: str | Sequence[str] = (),
    trait: Mapping[str, str] = {},
    **options: Any,
) -> Prepared:
    """Return the values that `run` would correlate, as `.sets`, with `.dropped_table()`.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        worksheet: The sheet of a workbook, the file in an archive, the layer of an h5ad or
            the R object.
        genes_in: Whether genes are the rows or the columns.
        id_column: The column of gene ids, by which the sets are joined.
        sample_columns: The columns that are samples: names, separated by commas, or a
            pattern such as 'F2_*'. With genes in columns, headings name the numeric traits.
        value_column: With one file a sample, the column to take from each.
        decimal: The decimal mark of the numbers.
        species: The species of the genes, such as human or mouse; none adds no annotation.
        samples_worksheet: The sheet of a workbook that describes the samples.
        samples_id_column: The sample sheet's column of sample ids.
        split_by: The sheet column whose values divide one matrix into sets.
        repeated_genes: Which row stands for an id that has several, or how they are
            combined. In R: collapseRows(method).
        transcripts: Whether transcripts are summed by gene, where their names or a gene map
            tell how. In R: tximport(txOut).
        join_genes: Whether sets of other species or kinds of id are joined, by one-to-one
            orthologs and ids.
        match_sample: SAMPLE=ID gives a sample the sheet's row of that id, and SAMPLE= gives
            it none.
        use_set: Analyse only these sets, in this order. By default all are used.
        exclude_sample: Leave this sample out of every set or, as SET=SAMPLE, out of one.
        transform: counts filters low counts, applies size factors and takes log2(x + 1);
            linear does so for TPM, FPKM and the like, and log-linear for their log2(x + 1);
            intensities reads zeros as missing, applies size factors and takes log2; log2
            only takes log2(x + 1); vst is DESeq2's; auto recognises the scale of each file.
            NAME=value gives one file its own.
        min_expression: A gene must reach this value, as it stands in the file, in a tenth
            of every set's samples. auto is 10 counts, or about 1 TPM; off keeps all genes.
        zeros: Whether a 0 is a missing value or a measurement. auto takes it as missing in
            intensities.
        contaminants: Whether rows that a proteomics search marked are left out. auto drops
            them, unless the transform is set to none, log2, counts or vst.
        top_genes: Keep only so many genes, those that vary most.
        remove: A batch or covariate in the sheet, whose effect is removed by a linear
            model. In R: removeBatchEffect(batch, covariates).
        protect: A sheet column whose effect is kept while others are removed. In R:
            removeBatchEffect(design).
        trait: COLUMN=TYPE overrides the recognised type: numeric, binary, categorical,
            ordered or ignore. Name the levels as in binary:Pre<On or ordered:low<mid<high,
            and merge them as in binary:SD+PD<CR+PR.
        **options: Any other option of `run`, which has no effect here.

    Example:
        >>> cegn.prepare(study, top_genes=500).sets["Control"].shape
        (500, 70)
    """

def read_study(
    sets: Any,
    *,
    samples: Any = None,
    gene_map: Any = None,
    worksheet: str | Mapping[str, str | None] | None = None,
    genes_in: Literal["auto", "rows", "columns"]
    | Mapping[str, Literal["auto", "rows", "columns"]] = "auto",
    id_column: str | Mapping[str, str | None] | None = None,
    sample_columns: str | Sequence[str] | Mapping[str, str | Sequence[str]] = (),
    value_column: str | Mapping[str, str | None] | None = None,
    decimal: Literal["auto", "point", "comma"]
    | Mapping[str, Literal["auto", "point", "comma"]] = "auto",
    species: str | Mapping[str, str] = "auto",
    samples_worksheet: str | Mapping[str, str | None] | None = None,
    samples_id_column: str | Mapping[str, str | None] | None = None,
    split_by: str | None = None,
    repeated_genes: Literal[
        "highest-mean", "highest-variance", "mean", "sum", "first"
    ] = "highest-mean",
    transcripts: Literal["sum", "keep"] = "sum",
    join_genes: Literal["auto", "off"] = "auto",
    match_sample: str | Sequence[str] = (),
) -> Study:
    """Read expression data and match it by id.

    An option about a file takes one value for all files, or a dictionary by the name of each set
    or sheet.

    Args:
        sets: A mapping from each set's name to its matrix, or one matrix. A matrix is a path, a
            DataFrame with genes in rows or an AnnData object.
        samples: A sample sheet, as a path or a DataFrame, or a list of them.
        gene_map: A two-column table that pairs the gene ids of different sets.
        worksheet: The sheet of a workbook, the file in an archive, the layer of an h5ad or
            the R object.
        genes_in: Whether genes are the rows or the columns.
        id_column: The column of gene ids, by which the sets are joined.
        sample_columns: The columns that are samples: names, separated by commas, or a
            pattern such as 'F2_*'. With genes in columns, headings name the numeric traits.
        value_column: With one file a sample, the column to take from each.
        decimal: The decimal mark of the numbers.
        species: The species of the genes, such as human or mouse; none adds no annotation.
        samples_worksheet: The sheet of a workbook that describes the samples.
        samples_id_column: The sample sheet's column of sample ids.
        split_by: The sheet column whose values divide one matrix into sets.
        repeated_genes: Which row stands for an id that has several, or how they are
            combined. In R: collapseRows(method).
        transcripts: Whether transcripts are summed by gene, where their names or a gene map
            tell how. In R: tximport(txOut).
        join_genes: Whether sets of other species or kinds of id are joined, by one-to-one
            orthologs and ids.
        match_sample: SAMPLE=ID gives a sample the sheet's row of that id, and SAMPLE= gives
            it none.

    Example:
        >>> truth = cegn.simulate(genes=1200)
        >>> cegn.read_study(truth.sets, samples=truth.samples)
        <Study: 1,200 genes and 120 samples in 'Set1', 'Set2'>
    """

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
    progress: Callable[[str, float], None] = ...,
    worksheet: str | Mapping[str, str | None] | None = None,
    genes_in: Literal["auto", "rows", "columns"]
    | Mapping[str, Literal["auto", "rows", "columns"]] = "auto",
    id_column: str | Mapping[str, str | None] | None = None,
    sample_columns: str | Sequence[str] | Mapping[str, str | Sequence[str]] = (),
    value_column: str | Mapping[str, str | None] | None = None,
    decimal: Literal["auto", "point", "comma"]
    | Mapping[str, Literal["auto", "point", "comma"]] = "auto",
    species: str | Mapping[str, str] = "auto",
    samples_worksheet: str | Mapping[str, str | None] | None = None,
    samples_id_column: str | Mapping[str, str | None] | None = None,
    split_by: str | None = None,
    repeated_genes: Literal[
        "highest-mean", "highest-variance", "mean", "sum", "first"
    ] = "highest-mean",
    transcripts: Literal["sum", "keep"] = "sum",
    join_genes: Literal["auto", "off"] = "auto",
    match_sample: str | Sequence[str] = (),
    use_set: str | Sequence[str] = (),
    exclude_sample: str | Sequence[str] = (),
    transform: Literal[
        "auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"
    ]
    | Mapping[
        str, Literal["auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"]
    ] = "auto",
    min_expression: Literal["auto", "off"] | float = "auto",
    zeros: Literal["auto", "missing", "measured"] = "auto",
    contaminants: Literal["auto", "drop", "keep"] = "auto",
    top_genes: Literal["all"] | int = "all",
    remove: str | Sequence[str] = (),
    protect: str | Sequence[str] = (),
    trait: Mapping[str, str] = {},
    network_type: Literal["signed", "unsigned", "signed-hybrid"] = "signed",
    correlation: Literal["pearson", "bicor", "spearman"] = "pearson",
    hard_threshold: float | None = None,
    power: Literal["auto"] | float | Mapping[str, float] = "auto",
    calibration: Literal["quantile", "r-sampled", "full", "none"] = "quantile",
    reference_set: str | None = None,
    consensus_quantile: float = 0,
    consensus: Literal["overlap", "generalised", "generalised-kme"] = "overlap",
    exclusive_to: str | Sequence[str] = (),
    finder: Literal["wgcna", "pls", "kmeans"] = "wgcna",
    clusters: Literal["auto"] | int = "auto",
    set_modules: bool = False,
    set_settings: Mapping[str, Mapping[str, Any]] = {},
    both_signs: bool = False,
    cut: Literal["hybrid", "static", "tree"] = "hybrid",
    cut_height: Literal["auto"] | float = 0.995,
    deep_split: int = 2,
    min_module_size: int = 30,
    pam: Literal["branch", "any", "off"] = "branch",
    prune: bool = True,
    merge_cut_height: float = 0.25,
    meta_cut_height: float = 0.35,
    pair_by: str | None = None,
    adjust_for: str | Sequence[str] = (),
    survival: Mapping[str, str] = {},
    top_list: int = 200,
    min_term_size: Literal["auto"] | int = "auto",
    max_term_size: Literal["auto", "all"] | int = "auto",
    gene_trait: str | Sequence[str] = (),
    group_by: str | Sequence[str] = (),
    gene_category: str | Sequence[str] = (),
    bootstraps: int = 0,
    set_bootstraps: int = 0,
    size_bootstraps: int = 0,
    finder_bootstraps: int = 0,
    permutations: int = 0,
    preservation_permutations: int = 0,
    network_resamples: int = 0,
    seed: int = 1,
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
        worksheet: The sheet of a workbook, the file in an archive, the layer of an h5ad or
            the R object.
        genes_in: Whether genes are the rows or the columns.
        id_column: The column of gene ids, by which the sets are joined.
        sample_columns: The columns that are samples: names, separated by commas, or a
            pattern such as 'F2_*'. With genes in columns, headings name the numeric traits.
        value_column: With one file a sample, the column to take from each.
        decimal: The decimal mark of the numbers.
        species: The species of the genes, such as human or mouse; none adds no annotation.
        samples_worksheet: The sheet of a workbook that describes the samples.
        samples_id_column: The sample sheet's column of sample ids.
        split_by: The sheet column whose values divide one matrix into sets.
        repeated_genes: Which row stands for an id that has several, or how they are
            combined. In R: collapseRows(method).
        transcripts: Whether transcripts are summed by gene, where their names or a gene map
            tell how. In R: tximport(txOut).
        join_genes: Whether sets of other species or kinds of id are joined, by one-to-one
            orthologs and ids.
        match_sample: SAMPLE=ID gives a sample the sheet's row of that id, and SAMPLE= gives
            it none.
        use_set: Analyse only these sets, in this order. By default all are used.
        exclude_sample: Leave this sample out of every set or, as SET=SAMPLE, out of one.
        transform: counts filters low counts, applies size factors and takes log2(x + 1);
            linear does so for TPM, FPKM and the like, and log-linear for their log2(x + 1);
            intensities reads zeros as missing, applies size factors and takes log2; log2
            only takes log2(x + 1); vst is DESeq2's; auto recognises the scale of each file.
            NAME=value gives one file its own.
        min_expression: A gene must reach this value, as it stands in the file, in a tenth
            of every set's samples. auto is 10 counts, or about 1 TPM; off keeps all genes.
        zeros: Whether a 0 is a missing value or a measurement. auto takes it as missing in
            intensities.
        contaminants: Whether rows that a proteomics search marked are left out. auto drops
            them, unless the transform is set to none, log2, counts or vst.
        top_genes: Keep only so many genes, those that vary most.
        remove: A batch or covariate in the sheet, whose effect is removed by a linear
            model. In R: removeBatchEffect(batch, covariates).
        protect: A sheet column whose effect is kept while others are removed. In R:
            removeBatchEffect(design).
        trait: COLUMN=TYPE overrides the recognised type: numeric, binary, categorical,
            ordered or ignore. Name the levels as in binary:Pre<On or ordered:low<mid<high,
            and merge them as in binary:SD+PD<CR+PR.
        network_type: A signed network connects genes that rise and fall together; an
            unsigned one also connects opposites. In R: networkType.
        correlation: bicor and spearman are less swayed by outlying values. In R: corType,
            maxPOutliers = 0.1.
        hard_threshold: Link genes whose correlation reaches this, and no others, instead of
            using a power. In R: signumAdjacencyFunction.
        power: Higher powers suppress weak correlations more. auto follows the scale-free
            fit; NAME=number gives each set its own. In R: power.
        calibration: Brings the sets to one scale, so that the weakest does not decide
            alone. quantile matches their 95th percentiles, r-sampled does so on R's random
            draw, and full matches them all. In R: networkCalibration.
        reference_set: The set whose scale the others take. By default it is the first
            file's or, in a split matrix, the first by name.
        consensus_quantile: At 0, two genes must be connected in every set; at 0.5, in half
            of them. In R: consensusQuantile.
        consensus: overlap combines the sets' networks. generalised combines their own
            modules, which suits sets of unlike size or platform; generalised-kme first
            gives each gene its nearest module.
        exclusive_to: Find the modules that these sets have and the others lack, instead of
            shared ones.
        finder: For one set: WGCNA, a partial least squares network, or k-means.
        clusters: The k of k-means. auto takes the elbow of the explained variance.
        set_modules: Also find the modules of each set alone, and their overlap with the
            consensus.
        set_settings: Options for one set's own modules, as in
            Male=deep_split=3,min_module_size=20.
        both_signs: Also find the modules of the other kind of network, at twice or half the
            power.
        cut: hybrid follows the shape of the branches; static cuts them all at one height;
            tree splits those further by their heights alone, repeatedly from a split depth
            of 3. In R: cutreeDynamic, cutreeStatic.
        cut_height: Genes that join the tree above this height stay out of its branches.
            auto is 99% of the way up the tree. In R: detectCutHeight.
        deep_split: Higher values give more and smaller modules. In R: deepSplit.
        min_module_size: The fewest genes in a module. In R: minModuleSize.
        pam: Leftover genes join the nearest module of their own branch, of any branch, or
            none. Those far from every module stay grey. In R: pamStage, pamRespectsDendro.
        prune: Genes with a kME under 0.2, and modules without a core above 0.5, turn grey.
            In R: minKMEtoStay, minCoreKME.
        merge_cut_height: Modules merge if 1 − the correlation of their eigengenes is at
            most this. In R: mergeCutHeight.
        meta_cut_height: Modules form a meta-module if they join below this height of (1 −
            correlation) / 2.
        pair_by: The sheet column that names who a sample is from, or none. By default, a
            column such as patient is recognised if its subjects repeat. In R: lmer(... + (1
            | subject)).
        adjust_for: A sheet column that enters every test as a covariate. Removed ones do
            too.
        survival: NAME=TIME,EVENT tests the modules against censored times by Cox's model.
            The usual pairs of columns are recognised; NAME=none leaves one out. In R:
            coxph(Surv(time, event) ~ ...).
        top_list: The length of lists of top genes by kME or by t.
        min_term_size: A term with fewer of the analysed genes is not tested.
        max_term_size: A term with more of the analysed genes is not tested.
        gene_trait: Test every gene against this trait.
        group_by: Test the eigengenes across this sheet column's groups.
        gene_category: Test each module's top genes against this gene annotation column.
        bootstraps: Find the modules again on so many resamples, to score their stability.
        set_bootstraps: Score the same modules' stability in each set alone.
        size_bootstraps: Score stability on subsets of the samples, with so many resamples
            of each.
        finder_bootstraps: For one set, compare the stability of the three module finders.
        permutations: Test the consensus modules against sets whose genes are shuffled.
        preservation_permutations: Score each set's own modules in the other sets by
            Zsummary. In R: modulePreservation(nPermutations).
        network_resamples: Test D and C by permuting samples between sets, and bootstrap the
            differences in correlation.
        seed: With the replicate's number, this decides each draw.

    Example:
        >>> cegn.run(cegn.example_study(), power=12, min_module_size=40)
        <Result: 8 modules of 1,800 genes in 'Control', 'Treated', 'Recovery'>
    """

def sample_quality(
    study: Any,
    *,
    samples: Any = None,
    gene_map: Any = None,
    worksheet: str | Mapping[str, str | None] | None = None,
    genes_in: Literal["auto", "rows", "columns"]
    | Mapping[str, Literal["auto", "rows", "columns"]] = "auto",
    id_column: str | Mapping[str, str | None] | None = None,
    sample_columns: str | Sequence[str] | Mapping[str, str | Sequence[str]] = (),
    value_column: str | Mapping[str, str | None] | None = None,
    decimal: Literal["auto", "point", "comma"]
    | Mapping[str, Literal["auto", "point", "comma"]] = "auto",
    species: str | Mapping[str, str] = "auto",
    samples_worksheet: str | Mapping[str, str | None] | None = None,
    samples_id_column: str | Mapping[str, str | None] | None = None,
    split_by: str | None = None,
    repeated_genes: Literal[
        "highest-mean", "highest-variance", "mean", "sum", "first"
    ] = "highest-mean",
    transcripts: Literal["sum", "keep"] = "sum",
    join_genes: Literal["auto", "off"] = "auto",
    match_sample: str | Sequence[str] = (),
    use_set: str | Sequence[str] = (),
    exclude_sample: str | Sequence[str] = (),
    transform: Literal[
        "auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"
    ]
    | Mapping[
        str, Literal["auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"]
    ] = "auto",
    min_expression: Literal["auto", "off"] | float = "auto",
    zeros: Literal["auto", "missing", "measured"] = "auto",
    contaminants: Literal["auto", "drop", "keep"] = "auto",
    top_genes: Literal["all"] | int = "all",
    remove: str | Sequence[str] = (),
    protect: str | Sequence[str] = (),
    trait: Mapping[str, str] = {},
    **options: Any,
) -> DataFrame:
    """Return each sample's standardised connectivity and principal components, worst first.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        worksheet: The sheet of a workbook, the file in an archive, the layer of an h5ad or
            the R object.
        genes_in: Whether genes are the rows or the columns.
        id_column: The column of gene ids, by which the sets are joined.
        sample_columns: The columns that are samples: names, separated by commas, or a
            pattern such as 'F2_*'. With genes in columns, headings name the numeric traits.
        value_column: With one file a sample, the column to take from each.
        decimal: The decimal mark of the numbers.
        species: The species of the genes, such as human or mouse; none adds no annotation.
        samples_worksheet: The sheet of a workbook that describes the samples.
        samples_id_column: The sample sheet's column of sample ids.
        split_by: The sheet column whose values divide one matrix into sets.
        repeated_genes: Which row stands for an id that has several, or how they are
            combined. In R: collapseRows(method).
        transcripts: Whether transcripts are summed by gene, where their names or a gene map
            tell how. In R: tximport(txOut).
        join_genes: Whether sets of other species or kinds of id are joined, by one-to-one
            orthologs and ids.
        match_sample: SAMPLE=ID gives a sample the sheet's row of that id, and SAMPLE= gives
            it none.
        use_set: Analyse only these sets, in this order. By default all are used.
        exclude_sample: Leave this sample out of every set or, as SET=SAMPLE, out of one.
        transform: counts filters low counts, applies size factors and takes log2(x + 1);
            linear does so for TPM, FPKM and the like, and log-linear for their log2(x + 1);
            intensities reads zeros as missing, applies size factors and takes log2; log2
            only takes log2(x + 1); vst is DESeq2's; auto recognises the scale of each file.
            NAME=value gives one file its own.
        min_expression: A gene must reach this value, as it stands in the file, in a tenth
            of every set's samples. auto is 10 counts, or about 1 TPM; off keeps all genes.
        zeros: Whether a 0 is a missing value or a measurement. auto takes it as missing in
            intensities.
        contaminants: Whether rows that a proteomics search marked are left out. auto drops
            them, unless the transform is set to none, log2, counts or vst.
        top_genes: Keep only so many genes, those that vary most.
        remove: A batch or covariate in the sheet, whose effect is removed by a linear
            model. In R: removeBatchEffect(batch, covariates).
        protect: A sheet column whose effect is kept while others are removed. In R:
            removeBatchEffect(design).
        trait: COLUMN=TYPE overrides the recognised type: numeric, binary, categorical,
            ordered or ignore. Name the levels as in binary:Pre<On or ordered:low<mid<high,
            and merge them as in binary:SD+PD<CR+PR.
        **options: Any other option of `run`, which has no effect here.

    Example:
        >>> list(cegn.sample_quality(study))
        ['set', 'sample', 'z_connectivity', 'outlier', 'PC1', 'PC2']
    """

def scan_powers(
    study: Any,
    *,
    samples: Any = None,
    gene_map: Any = None,
    cache_dir: str | PathLike[str] | None = None,
    progress: Callable[[str, float], None] = ...,
    worksheet: str | Mapping[str, str | None] | None = None,
    genes_in: Literal["auto", "rows", "columns"]
    | Mapping[str, Literal["auto", "rows", "columns"]] = "auto",
    id_column: str | Mapping[str, str | None] | None = None,
    sample_columns: str | Sequence[str] | Mapping[str, str | Sequence[str]] = (),
    value_column: str | Mapping[str, str | None] | None = None,
    decimal: Literal["auto", "point", "comma"]
    | Mapping[str, Literal["auto", "point", "comma"]] = "auto",
    species: str | Mapping[str, str] = "auto",
    samples_worksheet: str | Mapping[str, str | None] | None = None,
    samples_id_column: str | Mapping[str, str | None] | None = None,
    split_by: str | None = None,
    repeated_genes: Literal[
        "highest-mean", "highest-variance", "mean", "sum", "first"
    ] = "highest-mean",
    transcripts: Literal["sum", "keep"] = "sum",
    join_genes: Literal["auto", "off"] = "auto",
    match_sample: str | Sequence[str] = (),
    use_set: str | Sequence[str] = (),
    exclude_sample: str | Sequence[str] = (),
    transform: Literal[
        "auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"
    ]
    | Mapping[
        str, Literal["auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"]
    ] = "auto",
    min_expression: Literal["auto", "off"] | float = "auto",
    zeros: Literal["auto", "missing", "measured"] = "auto",
    contaminants: Literal["auto", "drop", "keep"] = "auto",
    top_genes: Literal["all"] | int = "all",
    remove: str | Sequence[str] = (),
    protect: str | Sequence[str] = (),
    trait: Mapping[str, str] = {},
    network_type: Literal["signed", "unsigned", "signed-hybrid"] = "signed",
    correlation: Literal["pearson", "bicor", "spearman"] = "pearson",
    **options: Any,
) -> Scan:
    """Return the scale-free fit of each set at each power, and the power that `run` would take.

    Args:
        study: A `Study`, or the sets that `read_study` takes.
        samples: A sample sheet, unless the study has been read.
        gene_map: A table that pairs the sets' gene ids, unless the study has been read.
        cache_dir: A folder that keeps the stages between calls.
        progress: Called with the current step and its finished share. It may raise `Cancelled`.
        worksheet: The sheet of a workbook, the file in an archive, the layer of an h5ad or
            the R object.
        genes_in: Whether genes are the rows or the columns.
        id_column: The column of gene ids, by which the sets are joined.
        sample_columns: The columns that are samples: names, separated by commas, or a
            pattern such as 'F2_*'. With genes in columns, headings name the numeric traits.
        value_column: With one file a sample, the column to take from each.
        decimal: The decimal mark of the numbers.
        species: The species of the genes, such as human or mouse; none adds no annotation.
        samples_worksheet: The sheet of a workbook that describes the samples.
        samples_id_column: The sample sheet's column of sample ids.
        split_by: The sheet column whose values divide one matrix into sets.
        repeated_genes: Which row stands for an id that has several, or how they are
            combined. In R: collapseRows(method).
        transcripts: Whether transcripts are summed by gene, where their names or a gene map
            tell how. In R: tximport(txOut).
        join_genes: Whether sets of other species or kinds of id are joined, by one-to-one
            orthologs and ids.
        match_sample: SAMPLE=ID gives a sample the sheet's row of that id, and SAMPLE= gives
            it none.
        use_set: Analyse only these sets, in this order. By default all are used.
        exclude_sample: Leave this sample out of every set or, as SET=SAMPLE, out of one.
        transform: counts filters low counts, applies size factors and takes log2(x + 1);
            linear does so for TPM, FPKM and the like, and log-linear for their log2(x + 1);
            intensities reads zeros as missing, applies size factors and takes log2; log2
            only takes log2(x + 1); vst is DESeq2's; auto recognises the scale of each file.
            NAME=value gives one file its own.
        min_expression: A gene must reach this value, as it stands in the file, in a tenth
            of every set's samples. auto is 10 counts, or about 1 TPM; off keeps all genes.
        zeros: Whether a 0 is a missing value or a measurement. auto takes it as missing in
            intensities.
        contaminants: Whether rows that a proteomics search marked are left out. auto drops
            them, unless the transform is set to none, log2, counts or vst.
        top_genes: Keep only so many genes, those that vary most.
        remove: A batch or covariate in the sheet, whose effect is removed by a linear
            model. In R: removeBatchEffect(batch, covariates).
        protect: A sheet column whose effect is kept while others are removed. In R:
            removeBatchEffect(design).
        trait: COLUMN=TYPE overrides the recognised type: numeric, binary, categorical,
            ordered or ignore. Name the levels as in binary:Pre<On or ordered:low<mid<high,
            and merge them as in binary:SD+PD<CR+PR.
        network_type: A signed network connects genes that rise and fall together; an
            unsigned one also connects opposites. In R: networkType.
        correlation: bicor and spearman are less swayed by outlying values. In R: corType,
            maxPOutliers = 0.1.
        **options: Any other option of `run`, which has no effect here.

    Example:
        >>> scan = cegn.scan_powers(study, network_type="unsigned")
        >>> figure = cegn.pl.power_scan(scan)
    """

def table(result: Result, name: str, **choices: Any) -> DataFrame:
    """Return any table that a run writes or the dashboard shows, unrounded.

    Args:
        result: An analysis.
        name: The table's name, such as "module_table". A run's file of it has the same.
        **choices: Those that the table offers, such as `trait` or `module`.

    The tables, with their choices:

    - `chance_sizes`: The sizes of the modules that chance gives.
    - `closest_traits`: The tested pairs of a module and a trait, surest first.
    - `dropped`: The genes and samples that a result left out.
    - `eigengene_groups` (`column`): Each eigengene in each group of samples against the
      others.
    - `eigengene_network`: The correlation of each pair of modules in each set.
    - `eigengenes`: Each sample's eigengenes, which are centred in each set.
    - `enrichment`: The terms of each module.
    - `enrichment_meta`: The terms of each meta-module.
    - `enrichment_rankings` (`trait`, `module`): The terms of the top genes that only kME or
      only t finds (Mason, Figure 6).
    - `enrichment_top_kme`: The terms of each module's top genes by kME.
    - `gene_categories` (`column`, `module`): The top genes of one module, or all, against
      an annotation's categories.
    - `gene_significance` (`trait`): Each gene's link to a trait.
    - `gene_stability`: How often each gene stays in its module.
    - `hubs`: Each module's genes by kME, with their kIM.
    - `incomplete_traits`: The rows of `missing_values` for the traits that lack a value.
    - `largest_differences`: The differences in a link between sets, surest first.
    - `largest_shifts`: The shifts between sets, surest first.
    - `left_out`: The genes and samples that preparation leaves out, which needs no run.
    - `membership`: Each gene's kME for each module.
    - `missing_values`: How many values of each trait were read as missing, and from which
      marks.
    - `module_meaning`: The module table's columns on traits, terms and hubs.
    - `module_motifs` (`module`): The motifs of one module.
    - `module_preservation`: The preservation of each set's own modules in the others.
    - `module_shift`: How far each module is shifted between sets of one matrix.
    - `module_sizes`: The module table's columns on size, variance and preservation.
    - `module_stats`: Each module's size, variance explained and meta-modules in each set.
    - `module_table`: Size, variance explained, preservation, top trait and top hubs, a row
      a module.
    - `module_terms` (`module`, `top_genes`): The terms of one module, or of its top genes
      by kME.
    - `module_trust`: The module table's columns from resampling.
    - `modules`: Each gene's module.
    - `motifs`: Each module's sites of each motif, against those expected (Mason, Table 5).
    - `network_density`: The density of each set's eigengene network.
    - `network_test`: The p of D and of each module's C.
    - `notes`: The user's names and remarks, by the module that their genes now form.
    - `overlap`: The genes that the modules share with other modules of the same genes.
    - `pair_differences`: The pairs of modules by how surely their correlation differs
      between sets.
    - `pair_intervals`: The interval of each pair's difference in correlation.
    - `permutation_test`: The genes in modules at each height, against chance.
    - `pooled_scores`: Each sample's scores on one scale for all sets, on which they can be
      compared.
    - `power_scan`: The scale-free fit by set and power.
    - `preservation`: Each module's preservation C in each pair of sets.
    - `preservation_density`: The preservation D of each pair of sets.
    - `ranking_overlap` (`trait`, `module`): The top genes that the rankings by kME and by t
      share, for one module or all.
    - `sample_quality`: Each sample's standardised connectivity and principal components.
    - `set_modules`: Each gene's other modules, such as each set's own.
    - `size_test`: Each module's size against chance.
    - `stability`: Each module's H-indices, verdict and topology.
    - `stability_by_finder`: The H-indices of each finder's modules.
    - `stability_by_set`: Each module's H-indices in each set alone.
    - `stability_by_size`: The H-indices of modules found on fewer samples.
    - `stability_scores`: Each module's best match in each bootstrap.
    - `surest_hazards`: The hazard ratios, surest first.
    - `survival`: Each module's hazard ratio, for one standard deviation, for each censored
      outcome.
    - `top_motifs`: Each module's surest few motifs.
    - `top_terms`: Each module's surest few terms.
    - `trait_differences`: How much stronger each module's link to each trait is in one set
      than in another.
    - `traits`: Each module's link to each trait in each set.

    Example:
        >>> cegn.table(result, "module_table")["size"].sum() < 1800
        np.True_
        >>> genes = cegn.table(result, "gene_significance", trait="weight")
    """
