"""Checking a clustering that someone else made. Their labels stay as they are."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Annotated

from xlcluster.format.settings import Settings
from xlcluster.limits import MAX_ITERATIONS
from xlcluster.methods.method import Method
from xlcluster.methods.options import Count, Options

# A stable clustering whose SSE is at most this share above the best run's counts as being as good.
AS_GOOD = 0.01


@dataclass(frozen=True)
class ReviewOptions(Options):
    """Check a clustering without replacing it. `labels` is a column of the data, or a label for each row."""

    labels: object
    _: KW_ONLY
    iterations: Annotated[int | None, Count(1, MAX_ITERATIONS)] = None

    @property
    def start_column(self) -> str | None:
        return str(self.labels) if isinstance(self.labels, str | Integral) else None


@dataclass(frozen=True, kw_only=True)
class ReviewSettings(Settings):
    method: str = "review"
    iterations: int = 0  # of the best run
    distance_columns: bool = True  # in that run, each distance has a cell of its own
    listed_rows: int = 0  # that the list of misplaced rows has room for
    silhouette_rows: int = 0  # the sample of a table that is too large for every row's silhouette


review = Method("review", ReviewOptions, ReviewSettings)
