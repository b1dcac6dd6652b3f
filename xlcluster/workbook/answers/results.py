"""Each row's cluster, and how well it sits there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, calc, numbering, row_of
from xlcluster.grid.items import Columns, Facts, Item, Panel, Text
from xlcluster.limits import FAR, MAX_CLUSTERS
from xlcluster.measures import oddities
from xlcluster.measures.distances import EUCLIDEAN, SQUARED, Distance
from xlcluster.workbook.answers.distance_sums import Compared
from xlcluster.workbook.answers.handover import add_handover, cluster_names
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.answers.silhouette import Silhouettes, has_silhouettes, matrix_if_few, silhouettes
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Results:
    distance: Distance
    to_centre: Block
    comparable: Block  # the same with no blank, for arithmetic over the whole column
    is_far: Block | None = None
    silhouettes: Silhouettes | None = None


def add_results(
    draft: Draft, space: Space, members: Membership, centres: Centres, *, distance: Distance, matrix: Block | None
) -> Results:
    data = space.data
    labels = members.labels
    flags = [draft.checks.ok, data.row_used]
    to_each = distance.between(space.reference.array, centres.scaled.values[: max(members.array.max(initial=0), 1)])
    to_own = to_each[np.arange(len(to_each)), members.array - 1]
    own_centre: object = row_of(centres.scaled, labels)
    if distance not in (EUCLIDEAN, SQUARED):
        # One engine cannot do arithmetic over a row that INDEX has picked.
        formula = f"INDEX({centres.scaled},{labels})"
        values = centres.scaled.values[labels.integers - 1]
        own_centre = calc(centres.scaled.title, space.points.axes, formula, values, when=flags)
        draft.page("own_centres", "machinery").add(Columns([numbering("row", data.point), own_centre], freeze=1))
    formula = distance.formula(space.points, own_centre)
    to_centre = calc("distance_to_centre", (data.point,), formula, space.reference.by_row(to_own), when=flags)
    return add_fit(draft, space, members, to_centre, distance=distance, matrix=matrix)


def add_fit(
    draft: Draft, space: Space, members: Membership, to_centre: Block, *, distance: Distance, matrix: Block | None
) -> Results:
    """The same from each row's distance to its centre, whatever that is."""
    data = space.data
    labels = members.labels
    to_own = to_centre.array[space.reference.rows]
    if draft.settings.lesson:
        columns = [*data.row_headings(), labels, cluster_names(members, labels), to_centre]
        draft.page("results", "answer").add(Columns(columns))
        return Results(distance=distance, to_centre=to_centre, comparable=to_centre)

    formula = space.ties.limit_for(distance, f"({oddities.far_limit_formula(to_centre)})")
    reach = space.reference.ties(distance).limit(oddities.far_limit(to_own))
    limit = calc("far_limit", (), formula, reach, when=[draft.checks.ok])
    comparable = None
    if data.row_used:
        formula = f"IF(ISNUMBER({to_centre}),{to_centre},{FAR:.0E})"
        comparable = calc("comparable", (data.point,), formula, np.nan_to_num(to_centre.values, nan=FAR), "reach")
    scores = _add_silhouettes(draft, space, members, distance, matrix)

    notes: list[Item] = [
        draft.section("distance_to_centre", to_centre),
        draft.section("far_rows", limit),
        Facts([limit]),
        None if scores else Text(draft.say("sheets.results.no_silhouettes")),
    ]
    table = Columns([numbering("row", data.point), labels, to_centre, comparable], freeze=1)
    draft.page("row_working", "machinery").add_band(Panel([table]), Panel(notes, 6))
    each_score = scores.scores if scores else None
    is_far = add_handover(draft, data, members, to_centre=to_centre, far_limit=limit, silhouettes=each_score)
    return Results(
        distance=distance, to_centre=to_centre, comparable=comparable or to_centre, is_far=is_far, silhouettes=scores
    )


def _add_silhouettes(
    draft: Draft, space: Space, members: Membership, distance: Distance, matrix: Block | None
) -> Silhouettes | None:
    if not (matrix or has_silhouettes(draft.settings)):
        return None
    own_matrix = None if matrix else matrix_if_few(space.points, distance)
    rows = space.reference.rows
    array = space.reference.array
    compared = Compared(
        points=space.points,
        rows=rows,
        row_used=space.data.row_used,
        distances=matrix.values[np.ix_(rows, rows)] if matrix else distance.between(array, array),
        matrix=matrix or own_matrix,
    )
    cluster = members.clusters.axis
    scores = silhouettes(
        draft, compared, members.labels, cluster.twin(min(cluster.size, MAX_CLUSTERS)), draft.checks.ok
    )
    scores.scores.meaning = "silhouette"
    scores.overall.name = "result_silhouette"
    table = Columns([*space.data.row_headings(), *scores.columns, own_matrix], freeze=1)
    draft.page("silhouettes", "machinery").add_band(Panel([table]), Panel(scores.items, 7))
    return scores
