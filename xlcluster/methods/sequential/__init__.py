"""Sequential k-means: a centroid moves as soon as a row joins or leaves it."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_CLUSTERS, MAX_ITERATIONS
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count, Options

ORDERS = ("forwards", "backwards")


@dataclass(frozen=True)
class SequentialOptions(Options):
    """K-means that updates a centroid after every row."""

    k: Annotated[int, Count(1, MAX_CLUSTERS)]
    _: KW_ONLY
    start: str = "best"
    iterations: Annotated[int | None, Count(1, MAX_ITERATIONS)] = None


@dataclass(frozen=True, kw_only=True)
class SequentialSettings(Settings):
    method: str = "sequential"
    iterations: int = 0
    start_is_best: bool = False
    reversible: bool = False  # a drop-down reverses the order of the rows


sequential = Method("sequential", SequentialOptions, SequentialSettings)
