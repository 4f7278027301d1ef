"""How the samples of a set relate: their tree, principal components and outliers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import betainc

from cegn_dash.cache import per_object
from cegn_dash.model.arrays import Floats
from cegn_dash.model.errors import listing
from cegn_dash.model.notices import Notice
from cegn_dash.model.study import Prepared
from cegn_dash.modules.tree import cluster_square
from cegn_dash.prep.adjust import design_columns, is_covariate
from cegn_dash.prep.cells import as_levels, as_numbers

OUTLIER_Z = -2.5


@dataclass(frozen=True, eq=False)
class Quality:
    """How one set's samples relate, from its prepared values (genes × samples) and its sheet."""

    values: pd.DataFrame
    sheet: pd.DataFrame

    @cached_property
    def _centred(self) -> tuple[Floats, Floats]:
        """The products of the centred samples, and their squared Euclidean distances.

        A missing value counts as its gene's mean. R's `dist` instead scales a distance over shared
        genes up to all genes.
        """
        x = self.values.to_numpy()
        gaps = np.isnan(x)
        x = x - (x.sum(axis=1, where=~gaps) / (~gaps).sum(axis=1))[:, None]
        x[gaps] = 0
        products = x.T @ x
        squares = products.diagonal()
        return products, np.maximum(squares[:, None] + squares - 2 * products, 0)

    @cached_property
    def tree(self) -> Floats:
        """The average-linkage tree on Euclidean distances."""
        tree = cluster_square(-np.sqrt(self._centred[1]))
        tree[:, 2] -= 1
        return tree

    @cached_property
    def connectivity(self) -> "pd.Series[float]":
        """Z.k: standardised sums of 1 − (distance / largest distance)² (Oldham et al. 2012)."""
        k = -self._centred[1].sum(axis=1)
        return pd.Series((k - k.mean()) / (k.std(ddof=1) or 1), self.values.columns)

    @property
    def outliers(self) -> list[str]:
        """The samples worth a look, worst first."""
        return self.connectivity[self.connectivity < OUTLIER_Z].sort_values().index.tolist()

    @cached_property
    def components(self) -> tuple[pd.DataFrame, Floats]:
        """The scores on the first two principal components, and their shares of variance."""
        products = self._centred[0]
        if len(products) > 500:  # The full decomposition is cubic in the samples.
            from scipy.sparse.linalg import eigsh

            values, vectors = eigsh(products, 2, which="LA", v0=products.diagonal())
        else:
            values, vectors = np.linalg.eigh(products)
        values, vectors = np.maximum(values[:-3:-1], 0), vectors[:, :-3:-1]
        signs = np.sign(vectors[abs(vectors).argmax(axis=0), [0, 1]])
        scores = pd.DataFrame(
            vectors * signs * np.sqrt(values), self.values.columns, ["PC1", "PC2"]
        )
        return scores, values / products.trace()

    @cached_property
    def driver(self) -> tuple[str, float] | None:
        """The sheet column that explains the first component best, if any, and its adjusted R².

        Dates and identifiers are tried too: they often mark batches.
        """
        found = {}
        for name in self.sheet.columns:
            cells = self.sheet[name]
            numeric = is_covariate(cells, None)
            cells = cells[as_numbers(cells).notna() if numeric else as_levels(cells) != ""]
            if len(cells) < len(self.sheet) / 2 or (
                not numeric and cells.nunique() > min(len(cells) / 2, 100)
            ):
                continue
            terms = design_columns(cells, numeric=numeric)
            y = self.components[0].loc[cells.index, "PC1"].to_numpy()
            used, free = terms.shape[1], len(y) - terms.shape[1] - 1
            if used and free > 0 and y.std() > 0:
                terms, y = terms - terms.mean(axis=0), y - y.mean()
                left = min(1, np.sum((y - terms @ np.linalg.lstsq(terms, y)[0]) ** 2) / (y @ y))
                if betainc(free / 2, used / 2, left) < 0.01 / self.sheet.shape[1]:
                    found[name] = float(1 - left * (len(y) - 1) / free)
        return max(found.items(), key=lambda item: item[1], default=None)

    def describe_driver(self, name: str) -> Notice:
        """Say what the first component follows."""
        size = f"{self.components[1][0]:.0%} of the variance"
        opening = f"In '{name}', the first principal component ({size})"
        if self.driver is None:
            remedy = "If it is large, look for outliers or a batch that the sheet does not record."
            return Notice("first-component", f"{opening} follows no column of the sheet.", remedy)
        column, share = self.driver
        remedy = "If that is technical, name it in `remove`; if it is your subject, leave it in."
        return Notice(
            "first-component", f"{opening} follows '{column}' (R² = {share:.2f}).", remedy
        )


@per_object
def sample_quality(prepared: Prepared) -> dict[str, Quality]:
    """Return each set's quality. Nothing is computed until it is asked for."""
    return {
        name: Quality(frame, pd.DataFrame(prepared.sheet.loc[name]))
        for name, frame in prepared.sets.items()
    }


def quality_table(sets: dict[str, Quality]) -> pd.DataFrame:
    """Return set, sample, z_connectivity, outlier, PC1 and PC2, the worst samples first."""
    tables = {
        name: pd.DataFrame(
            {"z_connectivity": q.connectivity, "outlier": q.connectivity < OUTLIER_Z}
        ).join(q.components[0])
        for name, q in sets.items()
    }
    table = pd.concat(tables, names=["set", "sample"]).reset_index()
    return table.sort_values("z_connectivity", kind="stable", ignore_index=True)


def outlier_notices(sets: dict[str, Quality]) -> list[Notice]:
    """Suggest outliers. None is ever excluded unasked."""
    return [
        Notice(
            "outliers",
            f"In '{name}', {listing(q.outliers)} may be outlying: the standardised connectivity "
            f"goes down to {q.connectivity.min():.1f}, and below {OUTLIER_Z} is unusual.",
            "They are still in. To leave one out, use `exclude_sample`.",
        )
        for name, q in sets.items()
        if q.outliers
    ]
