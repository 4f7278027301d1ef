"""The result of an analysis."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.display import html_summary
from cegn_dash.model.errors import counted, listing
from cegn_dash.model.gene_sets import Collection
from cegn_dash.model.ids import distinct
from cegn_dash.model.input_files import InputFiles
from cegn_dash.model.notes import Note
from cegn_dash.model.notices import Notice
from cegn_dash.model.parameters import Parameters
from cegn_dash.model.study import CONSENSUS, Prepared
from cegn_dash.modules.colors import color_name, color_names, titled
from cegn_dash.results.design_notices import design_notices
from cegn_dash.results.enrichment import ModuleEnrichment
from cegn_dash.results.fit import Fit
from cegn_dash.results.gene_networks import GeneNetworks, positions_of
from cegn_dash.results.motifs import module_motifs
from cegn_dash.results.name_columns import with_name_columns, with_notes_column
from cegn_dash.results.notes import placed, rewritten
from cegn_dash.results.other_modules import shared_with_each
from cegn_dash.results.sample_design import SampleDesign, design_of
from cegn_dash.results.trait_tests import TraitTests
from cegn_dash.stats.correlation_differences import SetSamples
from cegn_dash.stats.eigengene_networks import EigengeneNetworks
from cegn_dash.stats.membership import Membership


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The modules of a study, and all that follows from them.

    It holds what went in and what was found. Its tables are DataFrames with the columns of their
    files, and are derived on first use.
    """

    prepared: Prepared
    """The values that were correlated."""
    parameters: Parameters
    """The options of the analysis."""
    fit: Fit
    """The arrays that the run found, from which the rest is derived."""
    files: InputFiles
    """What it was read from."""
    collections: tuple[Collection, ...] = ()
    """The user's gene sets."""
    evidence: dict[str, pd.DataFrame] = field(default_factory=dict)
    """The tables from resampling, by the names of their files."""
    resampled_by_sample: bool = False
    """Whether the evidence was stored by a release that did not draw subjects whole."""
    notes: tuple[Note, ...] = ()
    """The names and remarks from the dashboard or `with_names`, each with its `genes`."""
    other_seeds: dict[str, int] = field(default_factory=dict)
    """The seed of each kind of evidence that has another one than `parameters`."""

    @property
    def sets(self) -> list[str]:
        """The names of the sets."""
        return list(self.prepared.sets)

    @cached_property
    def colors(self) -> list[str]:
        """The modules' colours by decreasing size, without grey."""
        return [color_name(label) for label in range(1, self.labels.max() + 1)]

    @property
    def labels(self) -> Ints:
        """Each gene's module: 0 is grey, and 1, 2, … follow decreasing size."""
        return self.fit.labels

    @cached_property
    def assignment(self) -> "pd.Series[str]":
        """Each gene's colour, by its id."""
        colors: list[str] = color_names(self.labels).tolist()
        return pd.Series(colors, self.prepared.genes)

    @cached_property
    def module_notes(self) -> dict[str, Note]:
        """The `notes` that belong to a module of this result, by its colour."""
        return placed(self.notes, self.assignment)

    @cached_property
    def names(self) -> dict[str, str]:
        """The user's name for each module that has one, by its colour."""
        found = {color: note.name.strip() for color, note in self.module_notes.items()}
        return {color: found[color] for color in self.colors if found.get(color)}

    def title(self, color: str) -> str:
        """Return a module's name with its colour in brackets, or else its colour.

        Args:
            color: The module. Any other text is returned as it is.

        Example:
            >>> result.title("blue")
            'blue'
        """
        return titled(color, self.names.get(color, ""))

    def with_names(
        self, names: Mapping[str, str], notes: Mapping[str, str] | None = None
    ) -> "Result":
        """Return the result with names for some modules, which figures, tables and exports show.

        Other modules keep their names and notes, and `save` keeps them all.

        Args:
            names: A name of up to 80 characters, by the module's colour. "" removes one.
            notes: Remarks of any length, by the module's colour. "" removes them.

        Example:
            >>> named = result.with_names({"blue": "Lipids"}, notes={"blue": "Follows weight."})
            >>> named.title("blue")
            'Lipids (blue)'
        """
        return with_notes(self, rewritten(self.notes, self.assignment, names, notes or {}))

    @property
    def tree(self) -> Floats:
        """The gene tree as SciPy's linkage matrix, with heights of 1 − TOM."""
        return self.fit.tree

    @property
    def powers(self) -> dict[str, float]:
        """Each set's β."""
        return self.fit.powers

    @property
    def scan(self) -> pd.DataFrame | None:
        """The scale-free fit by set and power, or None if β was given."""
        return self.fit.scan

    @property
    def seconds(self) -> dict[str, float]:
        """The time that each stage took."""
        return self.fit.seconds

    @property
    def notices(self) -> tuple[Notice, ...]:
        """All that the user should know, from reading the files to matching the gene sets."""
        notices = [
            *self.fit.notices,
            *design_notices(self.design),
            *self.comparisons.scores.notices,
        ]
        if self.resampled_by_sample and self.design.subjects is not None:
            message = "This evidence comes from resampling single samples, though subjects repeat."
            remedy = "It may look surer than it is. Resample again, to draw subjects whole."
            notices.append(Notice("design-evidence", message, remedy, "warning"))
        if skipped := [
            t for t in self.parameters.statistics.gene_trait if t not in self.gene_traits
        ]:
            message = f"Genes are not tested against {listing(skipped)}, which serves the design."
            remedy = "To correlate it all the same, call it numeric in `trait`."
            notices.append(Notice("design-gene-trait", message, remedy, "warning"))
        return (*notices, *self.enrichment.notices)

    @property
    def gene_sets(self) -> tuple[Collection, ...]:
        """What modules are tested against: the user's `collections`, then the species' terms."""
        known = self.prepared.known
        return (*self.collections, *(known.gene_sets if known else ()))

    @property
    def gene_traits(self) -> list[str]:
        """The traits of `gene_trait`, without any censored time."""
        return self.design.without_reserved(self.parameters.statistics.gene_trait)

    @cached_property
    def modules(self) -> pd.DataFrame:
        """A row a gene: gene, module, color, unmerged, then the gene annotation."""
        own = {
            "gene": self.prepared.genes,
            "module": self.labels,
            "color": color_names(self.labels),
            "unmerged": self.fit.unmerged,
        }
        annotation = self.prepared.annotation[: len(self.labels)].reset_index(drop=True)
        table = pd.concat([pd.DataFrame(own), annotation], axis=1)
        return table.set_axis(distinct(table.columns), axis=1)

    @cached_property
    def eigengenes(self) -> pd.DataFrame:
        """A row a sample: set, sample, then one column a colour."""
        values = np.vstack([found.values.T for found in self.fit.components.values()])
        return pd.DataFrame(values, self.prepared.sheet.index, self.colors).reset_index()

    @cached_property
    def module_stats(self) -> pd.DataFrame:
        """A row a set and module, with its size, variance explained, C and meta-modules."""
        tables = [
            {
                "set": name,
                "color": self.colors,
                "size": np.bincount(self.labels)[1:],
                "variance_explained": found.variance_explained,
                "connectivity": self.networks.connectivity[name],
                "meta_module": self.networks.meta_modules[name],
                "consensus_meta_module": self.networks.meta_modules[CONSENSUS],
            }
            for name, found in self.fit.components.items()
        ]
        return pd.concat(map(pd.DataFrame, tables), ignore_index=True)

    @property
    def traits(self) -> pd.DataFrame:
        """A row a set, module and trait: r, p, fdr, n, and the effect with its interval."""
        return self.comparisons.trait_table

    @cached_property
    def overlap(self) -> pd.DataFrame | None:
        """The genes that the modules share with other modules, such as each set's own."""
        return shared_with_each(self.fit.partitions, self.assignment)

    @property
    def sample_quality(self) -> pd.DataFrame:
        """A row a sample, worst first: set, sample, z_connectivity, outlier, PC1, PC2."""
        return self.fit.sample_quality

    @cached_property
    def dropped(self) -> pd.DataFrame:
        """The genes and samples that were left out: kind, set, id, reason."""
        return self.prepared.dropped_table()

    @cached_property
    def networks(self) -> EigengeneNetworks:
        """The eigengene network of each set, and how the sets differ."""
        design, eigengenes, samples = self.design, {}, {}
        for name, found in self.fit.components.items():
            eigengenes[name], rows = found.values, design.rows(name)
            subjects = None if design.subjects is None else design.subjects[rows]
            samples[name] = SetSamples(design.covariates()[rows], subjects)
        height = self.parameters.meta_modules.meta_cut_height
        return EigengeneNetworks(self.colors, eigengenes, height, samples)

    @property
    def design(self) -> SampleDesign:
        """The subjects, covariates, traits and outcomes that every test uses."""
        return design_of(self.prepared, self.parameters)

    @cached_property
    def gene_networks(self) -> GeneNetworks:
        """The gene network of each set."""
        return GeneNetworks(self.prepared, self.parameters, self.fit)

    @cached_property
    def membership(self) -> Membership:
        """How closely each gene belongs to each module."""
        modules = self.labels, self.colors, self.fit.components
        return Membership(self.prepared, *modules, self.parameters, self.gene_networks.options)

    @cached_property
    def comparisons(self) -> TraitTests:
        """The tests of genes and eigengenes against traits and groups of samples."""
        return TraitTests(self.membership, self.parameters.statistics.top_list, self.design)

    @cached_property
    def enrichment(self) -> ModuleEnrichment:
        """The gene sets that modules, meta-modules and top genes are enriched for."""
        top_list = self.parameters.statistics.top_list
        return ModuleEnrichment(self.membership, self.networks, self.gene_sets, top_list)

    @property
    def motifs(self) -> pd.DataFrame | None:
        """A row a module and motif, as in motifs.csv, or None if no motifs were given."""
        return module_motifs(self.fit)

    def overlap_among(
        self, genes: Iterable[str | int], *, calibrated: bool = True
    ) -> dict[str, Floats]:
        """Return the topological overlap (TOM) among some genes, within the whole network.

        Args:
            genes: Gene ids as text, or positions in `modules` as integers. Positions of which half
                or more are also ids, as Entrez ids can be, give an `AnalysisWarning`.
            calibrated: Whether the sets are on one scale, as they entered the consensus.

        Returns:
            For each set and for "consensus", the pairs (0, 1), (0, 2) … (1, 2) … of the genes as
            given, which SciPy's `squareform` turns into a matrix.

        Example:
            >>> from scipy.spatial.distance import squareform
            >>> tom = result.overlap_among(["SIM0001", "SIM0002", "SIM0003"])
            >>> squareform(tom["consensus"]).shape
            (3, 3)
        """
        positions = positions_of(genes, self.prepared.genes)
        return self.gene_networks.tom_among(positions, calibrated=calibrated)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the result with its input files as a project archive.

        `cegn.load` opens it again, and the dashboard imports it on its Home screen.

        Args:
            path: The file to write, usually ending in `.cegn.zip`.
            overwrite: Whether to replace a file that is there. An input is never replaced.

        Example:
            >>> result.save("study.cegn.zip")
        """
        from cegn_dash.storage.saving import save_result

        save_result(self, Path(path).expanduser(), overwrite=overwrite)

    def __repr__(self) -> str:
        return f"<{self._heading}>"

    def _repr_html_(self) -> str:
        table = {
            "module": self.colors,
            "genes": np.bincount(self.labels)[1:],
            "hubs": [
                ", ".join(self.prepared.titles(hubs[:3])) for hubs in self.membership.top_hubs
            ],
        }
        named = with_name_columns(pd.DataFrame(table), {"module": self.names})
        noted = with_notes_column(named, self.module_notes, "module")
        return html_summary(self._heading, noted, self.notices)

    @property
    def _heading(self) -> str:
        sizes = f"{counted(len(self.colors), 'module')} of {counted(len(self.labels), 'gene')}"
        return f"Result: {sizes} in {listing(self.sets)}"


def with_notes(result: Result, notes: Iterable[Note]) -> Result:
    """Return a result with other notes. The two share all statistics, which are made once."""
    kept = tuple(notes)
    if kept == result.notes:
        return result
    noted = replace(result, notes=kept)
    shared = ("assignment", "networks", "gene_networks", "membership", "comparisons", "enrichment")
    vars(noted).update({name: getattr(result, name) for name in shared})
    return noted
