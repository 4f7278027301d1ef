"""The options of an analysis, one group a stage."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self, get_type_hints

from pydantic import BeforeValidator, Field, StringConstraints

from cegn_dash.model.errors import InputError
from cegn_dash.model.ids import resolve
from cegn_dash.model.options import Group, Names, as_mapping, option

NetworkType = Literal["signed", "unsigned", "signed-hybrid"]
Correlation = Literal["pearson", "bicor", "spearman"]
Finder = Literal["wgcna", "pls", "kmeans"]
Pam = Literal["branch", "any", "off"]
Transform = Literal["auto", "none", "log2", "counts", "vst", "linear", "log-linear", "intensities"]
Power = Annotated[float, Field(ge=1, le=50)]
TraitType = Annotated[
    str,
    StringConstraints(pattern=r"^(numeric|ignore|categorical|(binary|ordered)(:.+<.+)?)$"),
]


class Preparation(Group):
    """From the matrices as read to the values that are correlated."""

    use_set: Names = option(
        (), "Sets to use", "Analyse only these sets, in this order. By default all are used."
    )
    exclude_sample: Names = option(
        (), "Excluded samples", "Leave this sample out of every set or, as SET=SAMPLE, out of one."
    )
    transform: Annotated[Transform | dict[str, Transform], BeforeValidator(as_mapping)] = option(
        "auto",
        "Transform",
        "counts filters low counts, applies size factors and takes log2(x + 1); linear does so for "
        "TPM, FPKM and the like, and log-linear for their log2(x + 1); intensities reads zeros as "
        "missing, applies size factors and takes log2; log2 only takes log2(x + 1); vst is "
        "DESeq2's; auto recognises the scale of each file. NAME=value gives one file its own.",
        expects="auto, none, log2, counts, vst, linear, log-linear or intensities, or NAME=one of "
        "them",
    )
    min_expression: Literal["auto", "off"] | float = option(
        "auto",
        "Expressed from",
        "A gene must reach this value, as it stands in the file, in a tenth of every set's "
        "samples. auto is 10 counts, or about 1 TPM; off keeps all genes.",
        expects="auto, off or a number",
    )
    zeros: Literal["auto", "missing", "measured"] = option(
        "auto",
        "Zeros are",
        "Whether a 0 is a missing value or a measurement. auto takes it as missing in intensities.",
    )
    contaminants: Literal["auto", "drop", "keep"] = option(
        "auto",
        "Contaminants and decoys",
        "Whether rows that a proteomics search marked are left out. auto drops them, unless the "
        "transform is set to none, log2, counts or vst.",
    )
    top_genes: Literal["all"] | Annotated[int, Field(ge=4)] = option(
        "all",
        "Most variable genes",
        "Keep only so many genes, those that vary most.",
        expects="all, or a whole number of at least 4",
    )
    remove: Names = option(
        (),
        "Effects to remove",
        "A batch or covariate in the sheet, whose effect is removed by a linear model.",
        r="removeBatchEffect(batch, covariates)",
    )
    protect: Names = option(
        (),
        "Effects to protect",
        "A sheet column whose effect is kept while others are removed.",
        r="removeBatchEffect(design)",
    )

    def __hash__(self) -> int:
        """Hash the options, which are a key in caches, even where `transform` is a mapping."""
        return hash((self.use_set, self.exclude_sample, self.top_genes, self.remove))


class Traits(Group):
    """How the sample sheet's columns are tested."""

    trait: Annotated[dict[str, TraitType], BeforeValidator(as_mapping)] = option(
        {},
        "Trait types",
        "COLUMN=TYPE overrides the recognised type: numeric, binary, categorical, ordered or "
        "ignore. Name the levels as in binary:Pre<On or ordered:low<mid<high, and merge them as in "
        "binary:SD+PD<CR+PR.",
        expects="COLUMN=TYPE, with numeric, binary, categorical, ordered or ignore",
    )


class Network(Group):
    """One set's gene network."""

    network_type: NetworkType = option(
        "signed",
        "Network type",
        "A signed network connects genes that rise and fall together; an unsigned one also "
        "connects opposites.",
        r="networkType",
    )
    correlation: Correlation = option(
        "pearson",
        "Correlation",
        "bicor and spearman are less swayed by outlying values.",
        r="corType, maxPOutliers = 0.1",
    )
    hard_threshold: Annotated[float, Field(gt=0, lt=1)] | None = option(
        None,
        "Hard threshold",
        "Link genes whose correlation reaches this, and no others, instead of using a power.",
        r="signumAdjacencyFunction",
        expects="a correlation between 0 and 1",
    )
    power: Annotated[Literal["auto"] | Power | dict[str, Power], BeforeValidator(as_mapping)] = (
        option(
            "auto",
            "Power β",
            "Higher powers suppress weak correlations more. auto follows the scale-free fit; "
            "NAME=number gives each set its own.",
            r="power",
            expects="auto, a number from 1 to 50, or NAME=number for each set",
        )
    )


class Consensus(Group):
    """How the sets' networks are combined."""

    calibration: Literal["quantile", "r-sampled", "full", "none"] = option(
        "quantile",
        "Calibration",
        "Brings the sets to one scale, so that the weakest does not decide alone. quantile matches "
        "their 95th percentiles, r-sampled does so on R's random draw, and full matches them all.",
        r="networkCalibration",
    )
    reference_set: str | None = option(
        None,
        "Reference set",
        "The set whose scale the others take. By default it is the first file's or, in a split "
        "matrix, the first by name.",
    )
    consensus_quantile: float = option(
        0,
        "Consensus quantile",
        "At 0, two genes must be connected in every set; at 0.5, in half of them.",
        r="consensusQuantile",
        ge=0,
        le=1,
    )


class Method(Group):
    """Which modules are looked for, and by what."""

    consensus: Literal["overlap", "generalised", "generalised-kme"] = option(
        "overlap",
        "Consensus of",
        "overlap combines the sets' networks. generalised combines their own modules, which suits "
        "sets of unlike size or platform; generalised-kme first gives each gene its nearest "
        "module.",
    )
    exclusive_to: Names = option(
        (),
        "Exclusive to",
        "Find the modules that these sets have and the others lack, instead of shared ones.",
    )
    finder: Finder = option(
        "wgcna", "Module finder", "For one set: WGCNA, a partial least squares network, or k-means."
    )
    clusters: Literal["auto"] | Annotated[int, Field(ge=2, le=500)] = option(
        "auto",
        "Clusters",
        "The k of k-means. auto takes the elbow of the explained variance.",
        expects="auto, or 2 to 500",
    )


def _settings_by_set(value: Any) -> Any:
    """Read texts such as Male=deep_split=3,pam=off. A set may be named more than once."""
    if isinstance(value, dict):
        given = list(value.items())
    elif isinstance(value, str | list | tuple):
        texts = [value] if isinstance(value, str) else value
        given = [str(text).partition("=")[::2] for text in texts]
    else:
        return value
    known = [name for group in (Network, Cut, Pruning, Merging) for name in group.model_fields]
    by_set: dict[str, dict[str, Any]] = {}
    for name, settings in given:
        own = by_set.setdefault(name, {})
        own |= _settings(settings)
        reject_unknown(own, known)
        Parameters.of(own)
    return by_set


def _settings(given: Any) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        pairs = (item.split("=") for item in str(given).split(","))
        given = {name: text.strip() for name, text in pairs}
    return {str(name).strip(" -").replace("-", "_"): value for name, value in given.items()}


class Alongside(Group):
    """Other modules to set beside the result's."""

    set_modules: bool = option(
        False,
        "Each set's own modules",
        "Also find the modules of each set alone, and their overlap with the consensus.",
    )
    set_settings: Annotated[dict[str, dict[str, Any]], BeforeValidator(_settings_by_set)] = option(
        {},
        "Settings of one set",
        "Options for one set's own modules, as in Male=deep_split=3,min_module_size=20.",
        expects="SET=option=value,option=value, with valid options of the network, cut or merge",
    )
    both_signs: bool = option(
        False,
        "Signed beside unsigned",
        "Also find the modules of the other kind of network, at twice or half the power.",
    )


class Cut(Group):
    """How the gene tree is cut into modules."""

    cut: Literal["hybrid", "static", "tree"] = option(
        "hybrid",
        "Cut method",
        "hybrid follows the shape of the branches; static cuts them all at one height; tree splits "
        "those further by their heights alone, repeatedly from a split depth of 3.",
        r="cutreeDynamic, cutreeStatic",
    )
    cut_height: Literal["auto"] | Annotated[float, Field(gt=0, le=1)] = option(
        0.995,
        "Cut height",
        "Genes that join the tree above this height stay out of its branches. auto is 99% of the "
        "way up the tree.",
        r="detectCutHeight",
        expects="auto, or a number above 0 and at most 1",
    )
    deep_split: int = option(
        2, "Split depth", "Higher values give more and smaller modules.", r="deepSplit", ge=0, le=4
    )
    min_module_size: int = option(
        30, "Minimum module size", "The fewest genes in a module.", r="minModuleSize", ge=2
    )
    pam: Pam = option(
        "branch",
        "Assign leftover genes",
        "Leftover genes join the nearest module of their own branch, of any branch, or none. "
        "Those far from every module stay grey.",
        r="pamStage, pamRespectsDendro",
    )


class Pruning(Group):
    """Whether weak members leave their modules."""

    prune: bool = option(
        True,
        "Prune weak genes",
        "Genes with a kME under 0.2, and modules without a core above 0.5, turn grey.",
        r="minKMEtoStay, minCoreKME",
    )


class Merging(Group):
    """Which modules are alike enough to be one."""

    merge_cut_height: float = option(
        0.25,
        "Merge height",
        "Modules merge if 1 − the correlation of their eigengenes is at most this.",
        r="mergeCutHeight",
        ge=0,
        le=1,
    )


class MetaModules(Group):
    """Which modules group together in an eigengene network."""

    meta_cut_height: float = option(
        0.35,
        "Meta-module height",
        "Modules form a meta-module if they join below this height of (1 − correlation) / 2.",
        ge=0,
        le=1,
    )


class Design(Group):
    """What every test takes into account. None of it changes a network."""

    pair_by: str | None = option(
        None,
        "Pair samples by",
        "The sheet column that names who a sample is from, or none. By default, a column such as "
        "patient is recognised if its subjects repeat.",
        r="lmer(... + (1 | subject))",
    )
    adjust_for: Names = option(
        (),
        "Adjust for",
        "A sheet column that enters every test as a covariate. Removed ones do too.",
    )
    survival: Annotated[dict[str, str], BeforeValidator(as_mapping)] = option(
        {},
        "Survival",
        "NAME=TIME,EVENT tests the modules against censored times by Cox's model. The usual pairs "
        "of columns are recognised; NAME=none leaves one out.",
        r="coxph(Surv(time, event) ~ ...)",
        expects="NAME=TIME,EVENT, with two columns of the sheet",
    )


class Statistics(Group):
    """Tests of genes and of groups of samples."""

    top_list: int = option(
        200, "Top genes", "The length of lists of top genes by kME or by t.", ge=5, le=10_000
    )
    min_term_size: Literal["auto"] | Annotated[int, Field(ge=1)] = option(
        "auto",
        "Smallest term",
        "A term with fewer of the analysed genes is not tested.",
        expects="auto or a whole number",
    )
    max_term_size: Literal["auto", "all"] | Annotated[int, Field(ge=1)] = option(
        "auto",
        "Largest term",
        "A term with more of the analysed genes is not tested.",
        expects="auto, all or a whole number",
    )
    gene_trait: Names = option((), "Gene significance for", "Test every gene against this trait.")
    group_by: Names = option(
        (), "Groups of samples", "Test the eigengenes across this sheet column's groups."
    )
    gene_category: Names = option(
        (), "Gene categories", "Test each module's top genes against this gene annotation column."
    )


Replicates = Annotated[int, Field(ge=0, le=100_000)]


class Resampling(Group):
    """Evidence of how far the modules can be trusted."""

    bootstraps: Replicates = option(
        0, "Bootstraps", "Find the modules again on so many resamples, to score their stability."
    )
    set_bootstraps: Replicates = option(
        0, "Bootstraps of each set", "Score the same modules' stability in each set alone."
    )
    size_bootstraps: Replicates = option(
        0,
        "Bootstraps by sample size",
        "Score stability on subsets of the samples, with so many resamples of each.",
    )
    finder_bootstraps: Replicates = option(
        0,
        "Bootstraps of each finder",
        "For one set, compare the stability of the three module finders.",
    )
    permutations: Replicates = option(
        0, "Gene permutations", "Test the consensus modules against sets whose genes are shuffled."
    )
    preservation_permutations: Replicates = option(
        0,
        "Preservation permutations",
        "Score each set's own modules in the other sets by Zsummary.",
        r="modulePreservation(nPermutations)",
    )
    network_resamples: Replicates = option(
        0,
        "Network resamples",
        "Test D and C by permuting samples between sets, and bootstrap the differences in "
        "correlation.",
    )
    seed: int = option(
        1, "Seed", "With the replicate's number, this decides each draw.", ge=0, lt=2**32
    )


@dataclass(frozen=True)
class Parameters:
    """The options of an analysis, in their groups. Option names are unique across the groups."""

    preparation: Preparation
    traits: Traits
    network: Network
    consensus: Consensus
    method: Method
    alongside: Alongside
    cut: Cut
    pruning: Pruning
    merging: Merging
    meta_modules: MetaModules
    design: Design
    statistics: Statistics
    resampling: Resampling

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Validate flat options; those left out take their defaults."""
        reject_unknown(options, FIELDS)
        groups: dict[str, Any] = {name: group.pick(options) for name, group in GROUPS.items()}
        return cls(**groups)

    def changed(self, **options: Any) -> "Parameters":
        """Return a copy with some options changed."""
        return Parameters.of(self.options() | options)

    def options(self) -> dict[str, Any]:
        """Return every option's value, flat and fit for JSON."""
        groups = (getattr(self, field.name).model_dump(mode="json") for field in fields(self))
        return {name: value for group in groups for name, value in group.items()}

    def network_at(self, power: float) -> Network:
        """Return the network's options with one set's power."""
        return self.network.model_copy(update={"power": float(power)})

    def present_among(self, sets: Collection[str]) -> list[str]:
        """Return the sets that the modules must be in."""
        chosen = {
            resolve(name, sets, "exclusive_to", "a set in use") for name in self.method.exclusive_to
        }
        if len(chosen) == len(sets):
            raise InputError("`exclusive_to` names every set in use. Leave at least one out.")
        return [name for name in sets if name in chosen or not chosen]

    def reference_among(self, sets: Collection[str]) -> str:
        """Return the set whose scale the others take. The choice lapses if one set is picked."""
        chosen = self.consensus.reference_set
        if chosen is None or (len(sets) == 1 and self.preparation.use_set):
            return next(iter(sets))
        return resolve(chosen, sets, "reference_set", "a set in use")


GROUPS: dict[str, type[Group]] = get_type_hints(Parameters)
FIELDS = {name: field for group in GROUPS.values() for name, field in group.model_fields.items()}


def reject_unknown(names: Collection[str], known: Collection[str]) -> None:
    """Refuse a name that is no option, since a typing error would otherwise pass as a default."""
    for name in names:
        if name not in known:
            hints = [f" Did you mean `{close}`?" for close in get_close_matches(name, known, 1)]
            raise InputError(f"There is no option '{name}'.{''.join(hints)}")
