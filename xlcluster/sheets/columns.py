"""K-means with one column per iteration, each fed by a block of centroids."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Block, Flag, calc, echo, numbering
from xlcluster.grid.book import Sheet
from xlcluster.grid.items import Facts, Item, Panel, Table, Text
from xlcluster.language import Message
from xlcluster.reference import geometry
from xlcluster.reference.geometry import Floats, Integers
from xlcluster.reference.kmeans import iterate
from xlcluster.sheets.checks import traffic_light
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.history import Round, fixed_round
from xlcluster.sheets.space import Space, fade_zeros
from xlcluster.sheets.start import Clusters

OUT_OF_REACH = 1e300


@dataclass
class Columns:
    rounds: list[Round]
    verdicts: list[Block]
    ties: Block
    explanation: list[Item]
    centroid_tables: list[Item]

    def place(
        self, draft: Draft, sheet: Sheet, space: Space, more: Sequence[Block] = (), below: Sequence[Item] = ()
    ) -> None:
        labels = [done.labels for done in self.rounds]
        above = [
            {done.labels: done.sse for done in self.rounds},
            {done.labels: done.moved for done in self.rounds},
            dict(zip(labels, self.verdicts, strict=True)),
        ]
        table = Table([*space.data.row_headings(), *labels, self.ties, *more], freeze=1, above=above)
        draft.add_band(sheet, Panel([table]), Panel([*self.explanation, *below, *self.centroid_tables], 7))
        first = self.verdicts[0]
        sheet.highlights += traffic_light(
            self.verdicts, f"{first:plain}={draft.text('ok')}", f"{first:plain}={draft.text('nok')}"
        )
        if space.live:
            fade_zeros(sheet, *(done.centroids for done in self.rounds))
        space.checks.watch(sheet, *(done.centroids for done in self.rounds))


def iteration_columns(
    draft: Draft, space: Space, clusters: Clusters, opening: str, start: Floats, count: int
) -> Columns:
    """`opening` is the formula of the first centroids, and `start` their values, in the scaled space."""
    data, points, cluster, ids = (
        space.data,
        space.points,
        clusters.axis,
        numbering("cluster", clusters.axis, "cluster"),
    )
    on: list[Flag] = [space.live, clusters.named]
    slots = np.flatnonzero(clusters.named.array) if clusters.named else np.arange(cluster.size)
    used = space.used
    runs = used.any() and len(slots) > 0
    active = space.array[used]
    iterations = iterate(active, np.zeros(len(active), dtype=np.int64), start[slots], space.rules.tolerance)

    penalty = None
    if clusters.named:
        formula = f"IF({clusters.named}=1,0,{OUT_OF_REACH:.0E})"
        penalty = calc("penalty", (cluster,), formula, np.where(clusters.named.array, 0, OUT_OF_REACH), "plain")

    rounds: list[Round] = []
    verdicts: list[Block] = []
    tables: list[Item] = []
    before: Integers = np.zeros(data.point.size, dtype=np.int64)
    for number in range(1, count + 1):
        after, means = np.zeros_like(before), np.zeros_like(start)
        if runs:
            iteration = next(iterations)
            after[used], means[slots] = slots[iteration.after - 1] + 1, iteration.centroids
        formula = opening
        if rounds:
            last = rounds[-1]
            formula = f"IF({last.sizes}=0,{last.centroids},AVERAGEIF({last.labels},{ids},{points}))"
        flags = [*on, data.variable_used]
        centroids = calc("centroid", (cluster, data.variable), formula, means, when=flags, otherwise="0")
        distances = _distances(space, ids, centroids) + (f"+{penalty}" if penalty else "")
        within = f"({distances}<={space.rules.limit(f'MIN({distances})', points)})*1"
        title = Message("blocks.iteration_number", number=number)
        labels = calc(title, (data.point,), f"SUMPRODUCT(MATCH(1,{within},0))", after, "cluster", space.row_flags)
        sizes = calc("size_after", (cluster,), f"COUNTIF({labels},{ids})", geometry.sizes(after, cluster.size), when=on)
        formula = f"SUMPRODUCT(({labels}={ids})*({points}-{centroids})^2)"
        parts = calc("sse", (cluster,), formula, geometry.scatter(space.array, after, means).sum(axis=1), when=on)
        sse = calc("sse", (), f"SUM({parts})", np.nansum(parts.values), when=[space.live])
        formula = f"SUMPRODUCT(({labels}<>{rounds[-1].labels})*1)" if rounds else f"COUNT({labels})"
        moved = calc("moved", (), formula, int((after != before).sum()), when=[space.live])
        converged = calc("converged", (), f"IF({moved}=0,1,0)", moved.value == 0, when=[space.live])
        formula = f"IF({converged}=1,{draft.text('ok')},{draft.text('nok')})"
        word = draft.say("live.ok" if converged.value == 1 else "live.nok")
        verdicts.append(calc("verdict", (), formula, word, "word", [space.live]))
        rounds.append(fixed_round(centroids, labels, sizes, sse, moved, converged, ties=None))
        tables += [
            Text(draft.say(title.key, number=number), "heading"),
            Table([*clusters.headings(), centroids, sizes, parts]),
        ]
        tables.append(Facts([converged]))
        before = after

    tied = np.zeros_like(before)
    if runs:
        tied[used] = iteration.tied
    tie_column = calc("ties_last", (data.point,), f"SUMPRODUCT({within})-1", tied, when=space.row_flags)
    rounds[-1].ties = calc("ties_last", (), f"SUM({tie_column})", int(tied.sum()))
    shown = rounds[min(1, len(rounds) - 1)]
    explanation = [
        *draft.section("column_centroids", shown.centroids, number=1),
        *draft.section("column_assign", shown.labels, number=2),
        *draft.section("column_converge", shown.moved, number=3),
        Facts([rounds[-1].ties]),
        *(draft.section("penalty") if penalty else []),
        Table([ids, echo(clusters.names), penalty]),
    ]
    return Columns(rounds, verdicts, tie_column, explanation, tables)


def _distances(space: Space, ids: Block, centroids: Block) -> str:
    """One row's squared distance to every centroid, as an array.

    A term per variable reads best. For wide data it would outgrow a formula, and a term per cluster does not.
    """
    points, variables, count = space.points, space.data.variable.size, len(ids.values)
    if variables <= min(2 * count, 50):
        return "+".join(f"({points[..., index]}-{centroids[:, index]})^2" for index in range(variables))
    return "+".join(f"SUMXMY2({points},{centroids[index]})*({ids}={index + 1})" for index in range(count))
