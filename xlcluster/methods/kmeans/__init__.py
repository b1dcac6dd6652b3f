"""K-means by whole iterations."""

from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_CLUSTERS, MAX_ITERATIONS, MAX_ROWS
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count, OneOf, Options

# Choosing starts by formula takes a column for each cluster, which a large workbook should not carry.
MOST_ROWS_FOR_AUTOMATIC_START = 1000


@dataclass(frozen=True)
class KMeansOptions(Options):
    """K-means by whole iterations, with a sheet for each (`layout="steps"`) or a column (`"dynamic"`).

    `start` is a text, as on the command line; or k centroids in original units; or a cluster for each row.
    """

    k: Annotated[int, Count(1, MAX_CLUSTERS)]
    _: KW_ONLY
    start: object = "best"
    layout: Annotated[str | None, OneOf(("steps", "dynamic"))] = None
    iterations: Annotated[int | None, Count(1, MAX_ITERATIONS)] = None
    spare_rows: Annotated[int | None, Count(0, MAX_ROWS)] = None

    @property
    def files(self) -> list[Path]:
        kind, _, path = str(self.start).partition(":")
        return super().files + ([Path(path).absolute()] if kind == "centroids" else [])

    @property
    def start_column(self) -> str | None:
        kind, _, name = str(self.start).partition(":")
        return name if kind == "column" and name else None


@dataclass(frozen=True, kw_only=True)
class KMeansSettings(Settings):
    method: str = "kmeans"
    layout: str = "steps"
    iterations: int = 0
    start: str = "centroids"  # rows, partition or centroids
    start_is_best: bool = False
    distance_columns: bool = True  # in the dynamic layout: each distance has a cell of its own
    copies_points: bool = True  # step by step: each iteration's sheet repeats the points


kmeans = Method("kmeans", KMeansOptions, KMeansSettings)
