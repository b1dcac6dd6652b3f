"""Clusters that are stood for by one of their own rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import EMPTY, Block, as_text, calc
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.limits import FAR
from xlcluster.measures import arrays
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.rules import first_by_match
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.pairs.cells import PairCells


@dataclass(kw_only=True)
class Medoids:
    rows: Block
    names: Block | None
    has_unique_names: bool
    to_own: Block  # from each row
    cost: Block

    @property
    def headings(self) -> list[Block]:
        """The fewest columns that say which row each is."""
        if not self.names:
            return [self.rows]
        return [self.names] if self.has_unique_names else [self.rows, self.names]

    def values_of(self, source: Block, title: str, members: Membership, look: str, otherwise: str = EMPTY) -> Block:
        """Each medoid's row of a table."""
        values = source.values[self.rows.integers - 1]
        assert source.columns
        axes = (members.clusters.axis, source.columns)
        formula = f"INDEX({source},{self.rows})"
        return calc(title, axes, formula, values, look, when=[members.shown], otherwise=otherwise)


def add_medoids(draft: Draft, pairs: PairCells, members: Membership, matrix: Block, chosen: Block | None) -> Medoids:
    """Those that the method has `chosen`, or else each cluster's most central row."""
    data = pairs.space.data
    cluster = members.clusters.axis
    ok = draft.checks.ok
    by_row: list[Block] = []
    by_cluster: list[Block] = []
    if chosen:
        formula, values = f"{chosen}", chosen.array
    else:
        totals, reach = _totals(draft, pairs, members, matrix)
        by_row, by_cluster = [totals], [reach]
        formula = first_by_match(_among_members(members, totals), reach)
        values = pairs.reference.central_rows(members.array, cluster.size)
    rows = calc("medoid_row", (cluster,), formula, values, "count", when=[members.shown], name="result_medoids")
    names = None
    if data.names:
        words = as_text(data.names.array)[rows.integers - 1]
        names = calc("medoid", (cluster,), f'INDEX({data.names},{rows})&""', words, when=[members.shown])

    distances = pairs.reference.matrix[np.arange(data.point.size), rows.integers[members.array - 1] - 1]
    formula = f"INDEX({matrix},INDEX({rows},{members.final}))"
    to_own = calc("distance_to_centre", (data.point,), formula, distances, when=[ok], meaning="distance_to_medoid")
    cost = calc("cost", (), f"SUM({to_own})", distances.sum(), when=[ok], name="result_cost")
    items: list[Item] = [
        None if chosen else draft.section("most_central", by_row[0]),
        Facts([cost]),
        Columns([*members.clusters.headings(when=members.shown), rows, names, *by_cluster]),
        Columns([*data.row_headings(), *by_row, to_own]),
    ]
    draft.page("medoid_working", "machinery").add(*items)
    is_unique = bool(data.names and len(set(data.names.array.tolist())) == data.point.size)
    return Medoids(rows=rows, names=names, has_unique_names=is_unique, to_own=to_own, cost=cost)


def medoid_centres(space: Space, members: Membership, medoids: Medoids) -> Centres:
    """For rows of numbers, whose clusters have means as well."""
    scaled = medoids.values_of(space.points, space.title("centroid"), members, "number", otherwise="0")
    original = medoids.values_of(space.original, "centroid", members, "plain")
    original.name = "result_centroids"
    formula = f"IF({members.sizes}=0,{scaled},AVERAGEIF({members.final},{members.clusters.numbers},{space.points}))"
    values = arrays.means(space.reference.array, members.array, scaled.values)
    means = calc(space.title("mean"), scaled.axes, formula, values, when=[members.shown], otherwise="0")
    return Centres(scaled=scaled, original=original, means=means, headings=medoids.headings)


def _totals(draft: Draft, pairs: PairCells, members: Membership, matrix: Block) -> tuple[Block, Block]:
    """Each row's summed distances within its cluster, and the most that still ties with each cluster's least."""
    point = pairs.space.data.point
    cluster = members.clusters.axis
    by_cluster = pairs.reference.totals(members.array, cluster.size)
    formula = f"SUMIF({members.final[:]},{members.final},{matrix[:, point]})"
    totals = calc("own_total", (point,), formula, np.nansum(by_cluster, axis=1), when=[draft.checks.ok])
    formula = pairs.space.ties.limit(f"SUMPRODUCT(MIN({_among_members(members, totals)}))")
    limits = pairs.reference.ties.limit(np.fmin.reduce(by_cluster))
    return totals, calc("limit", (cluster,), formula, limits, "helper", when=[members.occupied])


def _among_members(members: Membership, totals: Block) -> str:
    return f"{totals}+({members.final}<>{members.clusters.numbers})*{FAR:.0E}"
