"""How a column of clusters finds each row's nearest centroid. The more rows, the fewer cells each gets."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import EMPTY, Block, calc
from xlcluster.language import Message
from xlcluster.measures.distances import SQUARED
from xlcluster.reference.lloyd import Iteration
from xlcluster.workbook.inputs.rules import each_column, first_by_ifs
from xlcluster.workbook.inputs.space import Space

_FEWEST_ALWAYS_MEASURED = 4  # clusters


@dataclass(kw_only=True)
class Measures:
    limit: Block  # the smallest distance, with the allowance for ties; empty where the row is not measured
    choice: str  # the formula of the row's cluster, where it is measured
    columns: list[Block]
    distances: Block | None = None
    spare_is_measured: Block | None = None


@dataclass(kw_only=True)
class Measurer:
    space: Space
    iteration: Iteration
    number: int
    centroids: Block
    running: Block

    def with_distances(self, measuring: Block | None, meaning: str) -> Measures:
        """A cell for each distance. `measuring` flags the clusters, where some may be spare."""
        cluster = self.centroids.rows
        assert cluster
        distances = calc(
            self._title("distances_in"),
            (self.space.data.point, cluster),
            SQUARED.formula(self.space.points, self.centroids),
            self.space.reference.by_row(self.iteration.distances),
            when=[measuring or self.running, self.space.data.row_used],
            meaning=meaning,
        )
        limit = self._limit(f"MIN({distances})")
        choice = first_by_ifs(each_column(distances), limit)
        return Measures(limit=limit, choice=choice, columns=[distances, limit], distances=distances)

    def in_one_column(self) -> Measures:
        each = self._each_distance()
        limit = self._limit(f"MIN({','.join(each)})", in_threads=True)
        return Measures(limit=limit, choice=first_by_ifs(each, limit), columns=[limit])

    def with_spare_clusters(self, measuring: Block, written: int) -> Measures:
        """The clusters past those `written` are measured only once one of them is named."""
        each = self._each_distance()
        count = max(written, _FEWEST_ALWAYS_MEASURED)
        if count >= len(each):
            return self.in_one_column()
        point = self.space.data.point
        is_measured = calc("spare_measured", (), f"MAX({measuring[count:]})", 0)
        nearest = calc(
            Message("blocks.nearest_of_first", count=count, number=self.number),
            (point,),
            f"MIN({','.join(each[:count])})",
            self.space.reference.by_row(self.iteration.nearest),
            when=[self.running, self.space.data.row_used],
            in_threads=True,
        )
        limit = self._limit(f"IF({is_measured}=1,MIN({nearest},{','.join(each[count:])}),{nearest})", gate=nearest)
        formula = f"IF({nearest}<={limit},{EMPTY},{first_by_ifs(each[count:], limit, first=count + 1)})"
        later = calc(self._title("later_cluster"), (point,), formula, np.nan, "count")
        choice = f"IF({later}={EMPTY},{first_by_ifs(each[:count], limit)},{later})"
        return Measures(limit=limit, choice=choice, columns=[nearest, limit, later], spare_is_measured=is_measured)

    def _each_distance(self) -> list[str]:
        centroids = [f"{self.centroids[at]:down}" for at in range(len(self.centroids.values))]
        return [SQUARED.formula(self.space.points, centroid) for centroid in centroids]

    def _limit(self, smallest: str, gate: Block | None = None, *, in_threads: bool = False) -> Block:
        """It is empty wherever `gate` is, which is a shorter test than the flags'."""
        points = self.space.reference
        formula = self.space.ties.limit(smallest)
        values = points.by_row(points.ties(SQUARED).limit(self.iteration.nearest))
        axes = (self.space.data.point,)
        title = self._title("limit_in")
        if gate:
            formula = f"IF({gate}={EMPTY},{EMPTY},{formula})"
            return calc(title, axes, formula, np.where(np.isnan(gate.array), np.nan, values))
        return calc(title, axes, formula, values, when=[self.running, self.space.data.row_used], in_threads=in_threads)

    def _title(self, key: str) -> Message:
        return Message(f"blocks.{key}", number=self.number)
