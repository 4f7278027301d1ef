"""The Dynamic Hybrid cut (Langfelder, Zhang and Horvath 2008), as R's `cutreeDynamic`.

Walking up the tree, a branch stays apart from its neighbour if it is large, tight at its core and
well below the height where they meet; otherwise it is absorbed. `assignment` then places the rest.
"""

from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from cegn_dash.model.arrays import Floats, Ints
from cegn_dash.model.parameters import Pam
from cegn_dash.modules.labels import by_size
from cegn_dash.modules.pam_stage import Unit, assign
from cegn_dash.modules.tree import children
from cegn_dash.network.triangle import row_offsets
from cegn_dash.parallel import kernel

CORE_SCATTER = (0.64, 0.73, 0.82, 0.91, 0.95)
"""The largest scatter of a core at each split depth, as a share of the range of heights."""


def reference_height(tree: Floats) -> float:
    """Return the height of the merge at the 5th percentile."""
    return float(tree[max(1, round(0.05 * len(tree))) - 1, 2])


def automatic_height(tree: Floats) -> float:
    """Return the height 99% of the way from the reference height to the top."""
    low = reference_height(tree)
    return low + 0.99 * (float(tree[-1, 2]) - low)


def hybrid_cut(
    tree: Floats, similarity: Floats, height: float, deep_split: int, min_size: int, pam: Pam
) -> Ints:
    """Label the modules of a tree, given the triangle of similarities that it was built from."""
    genes = len(tree) + 1
    merges = tree[tree[:, 2] <= height]
    labels: Ints = np.zeros(genes, np.int64)
    if len(merges) < min_size:
        return labels

    low, top = reference_height(tree), min(height, float(tree[-1, 2]))
    share = CORE_SCATTER[deep_split]
    walk = _Walk(
        similarity,
        row_offsets(genes),
        min_size,
        min_height=low,
        max_scatter=low + share * (top - low),
        min_gap=0.75 * (1 - share) * (top - low),
    )
    walk.climb(merges)
    for label, branch in enumerate(walk.clusters(top), 1):
        branch.label = label
        labels[branch.genes] = label
    if pam != "off" and labels.any():
        labels = assign(labels, walk.units(labels, pam), similarity, max_distance=height)
    return by_size(labels)


@dataclass(eq=False)
class _Simple:
    """A candidate cluster. The front of its gene list is its core."""

    genes: list[int]
    absorbed: bool = False
    small_group: bool = False
    joined_at: float | None = None
    label: int = 0

    @property
    def size(self) -> int:
        return len(self.genes)


@dataclass(eq=False)
class _Composite:
    """Simple branches that stayed apart. Its size counts the loose genes between them too."""

    parts: tuple[_Simple, ...]
    size: int


@dataclass
class _Walk:
    similarity: Floats
    offsets: Ints
    min_size: int
    min_height: float
    max_scatter: float
    min_gap: float
    simples: list[_Simple] = field(default_factory=list)
    """In order of birth."""
    loose_on: dict[int, tuple[_Simple, ...]] = field(default_factory=dict)
    """For each loose gene, the parts that its composite had when it arrived."""

    def climb(self, merges: Floats) -> None:
        leaves = len(self.offsets)
        branches: list[_Simple | _Composite] = []
        for (first, second), height in zip(children(merges), merges[:, 2].tolist(), strict=True):
            if second < leaves:
                self.simples.append(_Simple([first, second]))
                branches.append(self.simples[-1])
            elif first < leaves:
                branches.append(self._add(branches[second - leaves], [first]))
            else:
                pair = branches[first - leaves], branches[second - leaves]
                branches.append(self._meet(*sorted(pair, key=lambda b: b.size), height=height))

    def clusters(self, top: float) -> list[_Simple]:
        found = []
        for branch in self.simples:
            if not branch.absorbed and branch.size >= self.min_size:
                scatter = self._scatter(branch)
                gap = (top if branch.joined_at is None else branch.joined_at) - scatter
                if scatter < self.max_scatter and gap > self.min_gap:
                    found.append(branch)
        return found

    def units(self, labels: Ints, pam: Pam) -> list[Unit]:
        """Group the unlabelled genes: small groups move whole, the youngest taking precedence."""
        group = np.arange(len(labels))
        for birth, branch in enumerate(self.simples):
            if branch.small_group:
                group[branch.genes] = len(labels) + birth
        grouped: dict[int, list[int]] = {}
        for gene in np.flatnonzero(labels == 0).tolist():
            grouped.setdefault(int(group[gene]), []).append(gene)
        if pam == "any":
            return [Unit(genes, None) for genes in grouped.values()]
        return [
            Unit(
                genes, sorted(part.label for part in self.loose_on.get(genes[0], ()) if part.label)
            )
            for genes in grouped.values()
        ]

    def _add(self, branch: _Simple | _Composite, genes: list[int]) -> _Simple | _Composite:
        if isinstance(branch, _Simple):
            branch.genes += genes
        else:
            branch.size += len(genes)
            self.loose_on.update(dict.fromkeys(genes, branch.parts))
        return branch

    def _meet(self, *pair: _Simple | _Composite, height: float) -> _Simple | _Composite:
        """Join two branches, the smaller given first."""
        for branch, other in (pair, pair[::-1]):
            if isinstance(branch, _Simple):
                scatter = self._scatter(branch)
                diffuse = scatter > self.max_scatter or height - scatter < self.min_gap
                if diffuse or branch.size < self.min_size or height < self.min_height:
                    branch.absorbed, branch.small_group = True, not diffuse
                    return self._add(other, branch.genes)
        parts: tuple[_Simple, ...] = ()
        for branch in pair:
            if isinstance(branch, _Simple):
                branch.joined_at = height
            parts += (branch,) if isinstance(branch, _Simple) else branch.parts
        return _Composite(parts, sum(branch.size for branch in pair))

    def _scatter(self, branch: _Simple) -> float:
        base = self.min_size / 2 + 1
        core = branch.size if branch.size <= base else int(base + sqrt(branch.size - base))
        return 1 - _mean_similarity(self.similarity, self.offsets, np.array(branch.genes[:core]))


@kernel
def _mean_similarity(similarity: Floats, offsets: Ints, genes: Ints) -> float:
    total = 0.0
    for i in genes:
        for j in genes:
            if i < j:
                total += similarity[offsets[i] + j]
    return total / (len(genes) * (len(genes) - 1) / 2)
