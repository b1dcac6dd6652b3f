"""The results sheet: each row's cluster, and how well it sits there."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc, echo, row_of
from xlcluster.grid.items import Columns, Item, Panel, Text
from xlcluster.limits import FAR, MAX_CLUSTERS
from xlcluster.measures.distances import Distance
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.answers.silhouette import Compared, Silhouettes, has_silhouettes, matrix_if_few, silhouettes
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Results:
    distance: Distance
    to_centre: Block
    comparable: Block  # the same with no blank, for arithmetic over the whole column
    silhouettes: Silhouettes | None


def add_results(
    draft: Draft, space: Space, members: Membership, centres: Centres, *, distance: Distance, matrix: Block | None
) -> Results:
    data, labels, clusters = space.data, members.labels, members.clusters
    flags = [draft.checks.ok, data.row_used]
    to_each = distance.between(space.reference.array, centres.scaled.values[: max(members.array.max(initial=0), 1)])
    to_own = space.reference.by_row(to_each[np.arange(len(to_each)), members.array - 1])
    formula = distance.formula(space.points, row_of(centres.scaled, labels))
    to_centre = calc("distance_to_centre", (data.point,), formula, to_own, when=flags)
    names = as_text(clusters.names.array)[labels.integers - 1]
    cluster_names = calc(
        "cluster_name", (data.point,), f'INDEX({clusters.names},{labels})&""', names, when=flags, width=16
    )

    headings = data.row_headings()
    in_order = f"SUMXMY2({headings[0]},{data.row_numbers})=0"
    draft.checks.require(
        "results",
        "results_in_order",
        f"AND({in_order},SUMPRODUCT(({labels}<>{members.final})*1)=0)",
        draft.checks.ok.value == 1 or not len(members.array),
    )

    page = draft.page("results", "answer")
    columns = [*headings, labels, cluster_names, to_centre]
    if draft.settings.lesson:
        page.add(Columns(columns))
        return Results(distance=distance, to_centre=to_centre, comparable=to_centre, silhouettes=None)
    scores = _add_silhouettes(draft, space, members, distance, matrix)
    notes: list[Item] = [
        draft.section("distance_to_centre", to_centre),
        draft.section("silhouette") if scores else Text(draft.say("sheets.results.no_silhouettes")),
    ]
    comparable = None
    if data.row_used:
        formula = f"IF(ISNUMBER({to_centre}),{to_centre},{FAR:.0E})"
        comparable = calc("comparable", (data.point,), formula, np.nan_to_num(to_centre.values, nan=FAR), "reach")
    table = Columns([*columns, echo(scores.scores) if scores else None], freeze=len(headings))
    page.add_band(Panel([table]), Panel(notes, 6), Panel([Columns([comparable]) if comparable else None]))
    return Results(distance=distance, to_centre=to_centre, comparable=comparable or to_centre, silhouettes=scores)


def _add_silhouettes(
    draft: Draft, space: Space, members: Membership, distance: Distance, matrix: Block | None
) -> Silhouettes | None:
    if not (matrix or has_silhouettes(draft.settings)):
        return None
    own_matrix = None if matrix else matrix_if_few(space.points, distance)
    compared = Compared(
        points=space.points,
        rows=space.reference.rows,
        row_used=space.data.row_used,
        distances=distance.between(space.reference.array, space.reference.array),
        matrix=matrix or own_matrix,
    )
    cluster = members.clusters.axis
    scores = silhouettes(draft, compared, members.labels, cluster.twin(min(cluster.size, MAX_CLUSTERS)))
    scores.scores.meaning = "silhouette"
    scores.overall.name = "result_silhouette"
    table = Columns([*space.data.row_headings(), *scores.columns, own_matrix], freeze=1)
    draft.page("silhouettes", "machinery").add_band(Panel([table]), Panel(scores.items, 7))
    return scores
