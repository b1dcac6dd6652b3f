"""K-medoids. Each cluster is stood for by one of its own rows, so any distance will do."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_CLUSTERS
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count
from xlcluster.methods.pairwise import PairwiseOptions

MOST_ITERATIONS = 30


@dataclass(frozen=True)
class KMedoidsOptions(PairwiseOptions):
    """K-medoids with a sheet for each iteration, for numbers, categories or a matrix of distances."""

    k: Annotated[int, Count(1, MAX_CLUSTERS)]
    _: KW_ONLY
    start: str = "best"
    iterations: Annotated[int | None, Count(1, MOST_ITERATIONS)] = None


@dataclass(frozen=True, kw_only=True)
class KMedoidsSettings(Settings):
    method: str = "kmedoids"
    centres: str = "medoids"
    iterations: int = 0
    start_is_best: bool = False


kmedoids = Method("kmedoids", KMedoidsOptions, KMedoidsSettings)
