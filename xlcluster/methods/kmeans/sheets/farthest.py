"""The dynamic layout's start: typed centroids, and farthest first for those left empty."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc, define
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Item, Panel
from xlcluster.language import Message
from xlcluster.measures.arrays import placed
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.kmeans import KMeansSettings, reference
from xlcluster.reference.openings import FarthestFirst, farthest_first
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space

_NEVER_FARTHEST = -1


def add_farthest_first(draft: Draft, settings: KMeansSettings, space: Space, clusters: Clusters, given: Block) -> Block:
    """Returns the starting centroids, scaled."""
    data = space.data
    points = space.points
    cluster = clusters.axis
    named = clusters.in_use
    assert named
    found = _farthest_first(draft, settings, space)

    is_left_empty = np.isnan(given.values).all(axis=1) & (named.array == 1) & (data.row_count.value > 0)
    is_chosen = calc("left_empty", (cluster,), f"IF(AND(COUNT({given})=0,{data.row_count}>0),{named},0)", is_left_empty)
    choosing = calc("choosing", (), f"MAX({is_chosen})", bool(is_left_empty.any()))
    mean = space.reference.array.sum(axis=0) / max(data.row_count.value, 1)
    middle = calc(
        "middle", (None, data.variable), f"SUM({points})/{data.row_count}", mean, when=[choosing], otherwise="0"
    )
    chosen = calc("scaled_start", (cluster, data.variable), "", found.centroids)

    def gap(title: str | Message, formula: str, index: int) -> Block:
        flags = [choosing, data.row_used]
        return calc(title, (data.point,), formula, found.gaps[:, index], when=flags, otherwise=str(_NEVER_FARTHEST))

    gaps = [gap("gap_to_middle", SQUARED.formula(points, middle), 0)]
    for index in range(cluster.size - 1):
        distance = SQUARED.formula(points, chosen[index])
        nearest = f"IF(SUM({named[:index]})=0,{distance},MIN({gaps[-1]},{distance}))" if index else distance
        title = Message("blocks.gap_after", number=index + 1)
        gaps.append(gap(title, f"IF({named[index]}=1,{nearest},{gaps[-1]})", index + 1))
    picks = [f"SUMPRODUCT(MATCH(1,({column}*{space.ties.leeway}>=MAX({column}))*1,0))" for column in gaps]
    farthest_row = calc("farthest_row", (cluster,), picks, found.rows + 1, when=[is_chosen])
    formula = f"IF({is_chosen}=1,INDEX({points},{farthest_row}),{space.to_scale(given)})"
    define(chosen, formula, when=[named, data.variable_used], otherwise="0")

    page = draft.page("farthest", "machinery")
    explanation: list[Item] = [
        draft.section("farthest", farthest_row),
        Columns([*clusters.headings(), is_chosen, farthest_row, chosen]),
        Facts([choosing], 4),
        Columns([middle]),
    ]
    page.add_band(Panel([Columns([data.row_headings()[0], *gaps], freeze=1)]), Panel(explanation, 7))
    fade_zeros(page, chosen, middle)
    page.highlights.append(Highlight(gaps, f"{gaps[0]:plain}<0", "faint"))
    return chosen


def _farthest_first(draft: Draft, settings: KMeansSettings, space: Space) -> FarthestFirst:
    """The reference's figures, among the spare rows and clusters."""
    points = space.reference
    room = settings.clusters
    slots = reference.named_slots(settings, draft.inputs)
    if not (len(points.rows) and len(slots)):
        centroids = np.zeros((room, settings.variables))
        return FarthestFirst(
            centroids=centroids, rows=np.zeros(room, dtype=np.int64), gaps=np.zeros((points.room, room))
        )
    found = farthest_first(points, reference.typed_centroids(settings, draft.inputs, points))
    named_before = np.searchsorted(slots, np.arange(room))
    return FarthestFirst(
        centroids=placed(found.centroids, slots, room, fill=0),
        rows=placed(points.rows[found.rows], slots, room, fill=0).astype(np.int64),
        gaps=points.by_row(found.gaps[:, named_before], _NEVER_FARTHEST),
    )
