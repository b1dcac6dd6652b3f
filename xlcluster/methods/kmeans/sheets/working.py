"""What either layout of the iterations hands on to the answer sheets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns, Item
from xlcluster.methods.kmeans import KMeansSettings
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import Round


@dataclass(kw_only=True)
class Working:
    settings: KMeansSettings
    space: Space
    clusters: Clusters
    start: Block
    rounds: Sequence[Round]
    chart_slots: list[list[Item]] = field(default_factory=list)  # one on each iteration's sheet
    explain: Callable[[], None] = lambda: None  # adds what would give an exercise's answers away

    def start_in_original_units(self, draft: Draft) -> Block:
        """The first centroids, however they were given or chosen."""
        if self.settings.start == "centroids" and not self.settings.spare_room:
            return self.start
        first = self.rounds[0].centroids
        start = calc(
            "start_centroid",
            first.axes,
            self.space.to_original(first),
            self.space.reference.scaling.undo(first.values),
            when=[draft.checks.ready, self.clusters.in_use, self.space.data.variable_used],
        )
        draft.checks.extra += [*draft.section("start_used"), Columns([*self.clusters.headings(), start])]
        return start
