"""Agglomerative clustering. A group is a row or the result of a merge; groups are numbered 1 to 2n - 1."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_HIERARCHICAL_ROWS
from xlcluster.methods.hierarchical.linkages import LINKAGES
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count, InView, OneOf
from xlcluster.methods.pairwise import PairwiseOptions

MOST_ROWS_FOR_EVERY_STEP = 12
SMALL_TABLE = 60  # rows, up to which the linkage is a drop-down and the cophenetic correlation is worked out


@dataclass(frozen=True)
class HierarchicalOptions(PairwiseOptions):
    """Merge the nearest pair until one group is left. Cut the tree into `k`, at `threshold`, or where it is best."""

    k: Annotated[int | None, Count(1, MAX_HIERARCHICAL_ROWS)] = None
    _: KW_ONLY
    threshold: float | None = None
    # Ward, or average where the distance is not Euclidean.
    linkage: Annotated[str | None, OneOf(LINKAGES), InView()] = None
    sample: Annotated[int | None, Count(2, MAX_HIERARCHICAL_ROWS)] = None


@dataclass(frozen=True, kw_only=True)
class HierarchicalSettings(Settings):
    method: str = "hierarchical"
    linkage: str = "ward"  # as written; a drop-down may have changed it since
    sample: int = 0  # the tree is built on so many rows, and the others join its clusters; 0 for all rows
    every_step: bool = False  # each merge is worked out on a matrix of its own
    repeated_names: bool = False
    # Clusters are numbered by their first rows: in the order of their values, or (in format 1) as the rows stand.
    cluster_order: str = "values"

    @property
    def leaves(self) -> int:
        """How many rows the tree has room for."""
        return self.sample or self.rows

    @property
    def ties_by_values(self) -> bool:
        """Then sorting the data changes no merge. On a matrix that a class can read, the first tied pair merges."""
        return self.cluster_order == "values" and not self.every_step


hierarchical = Method("hierarchical", HierarchicalOptions, HierarchicalSettings)
