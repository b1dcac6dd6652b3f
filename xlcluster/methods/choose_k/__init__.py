"""K-means for every k, compared by silhouettes."""

from dataclasses import dataclass
from typing import Annotated

from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_CHOOSE_K
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count, Options


@dataclass(frozen=True)
class ChooseKOptions(Options):
    """Run every k from 2 to `max_k` (8). The result's labels and `k` are those of the suggested k."""

    max_k: Annotated[int | None, Count(2, MAX_CHOOSE_K)] = None


@dataclass(frozen=True, kw_only=True)
class ChooseKSettings(Settings):
    method: str = "choose-k"
    iterations_by_k: tuple[int, ...] = ()  # from k = 2 up
    start: str = "centroids"
    distance_columns: bool = True  # each distance has a cell of its own
    silhouette_rows: int = 0  # fewer than the rows, for a sample


choose_k = Method("choose-k", ChooseKOptions, ChooseKSettings)
