"""The blocks of one pass, which has a line for each row examined.

Each line feeds the next. In such a chain LibreOffice's threads can read a range before it is calculated, and
silently keep the wrong result, so the formulas of a line name their cells one by one.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.format.block_map import meaning
from xlcluster.grid.blocks import Axis, Block, ByColumn, calc, define, echo
from xlcluster.grid.looks import formatted_like
from xlcluster.language import Message
from xlcluster.measures.arrays import Floats
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.methods.sequential.passes import Pass
from xlcluster.methods.sequential.sheets.order import Examined
from xlcluster.notation.formulas import choose
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.rules import each_column, first_by_ifs
from xlcluster.workbook.inputs.space import Space
from xlcluster.workbook.iterating.history import Round
from xlcluster.workbook.iterating.moves import Moves, moves

_MOST_COPIED_CELLS = 2000


@dataclass(kw_only=True)
class PassSheet(Round):
    """Its `labels` are by row of the data, and every other column is by turn."""

    number: int
    examined: Examined
    headings: list[Block]  # the clusters' numbers and names
    copy: Block | None  # of the points
    distances: Block
    nearest: Block
    stays: Block | None
    joined: Block
    moves: Moves
    running_sizes: Block  # before the first row, then after each row
    paths: list[Block]  # the same for each cluster's centroid
    cluster_sse: Block

    def centroid_met(self, cluster: int, row: Block) -> str:
        turn = f"INDEX({self.examined.rows},{row})" if self.examined.is_reversible else f"{row}"
        return f"INDEX({self.paths[cluster]},{turn})"

    def centroids_met(self, row: int) -> Floats:
        turn = self.examined.rows.integers[row] - 1
        return np.stack([path.values[turn] for path in self.paths])


def declare_pass(
    draft: Draft, space: Space, clusters: Clusters, examined: Examined, done: Pass, last: PassSheet | Block
) -> PassSheet:
    """`last` is the pass before, or else the starting rows."""
    number = last.number + 1 if isinstance(last, PassSheet) else 1
    point = space.data.point
    cluster = clusters.axis
    ids, names = clusters.headings()
    copy = _copy(draft, space, examined)
    points = copy or examined.points

    earlier = f"{last.joined}" if isinstance(last, PassSheet) else f"IFERROR(MATCH({examined.rows},{last},0),0)"
    before = calc("before", (point,), earlier, done.before, "cluster")
    # One line longer than the rows, so that `sizes[point]` is the state that a row meets.
    state = Axis("point", point.size + 1, first=0)
    sizes = calc("size_now", (state, cluster), "", done.sizes, meaning=meaning("running_size", number))
    paths = [
        calc(
            Message("blocks.centroid_now", number=index + 1),
            (state, space.data.variable),
            "",
            done.path[:, index],
            meaning=meaning("running_centroid", number, index + 1),
        )
        for index in range(cluster.size)
    ]
    paths[1:] = [formatted_like(paths[0], path) for path in paths[1:]]

    to_each = ByColumn([EUCLIDEAN.formula(points, path[point]) for path in paths])
    distances = calc("pass_distance", (point, cluster), to_each, done.distances, meaning=meaning("distance", number))
    nearest = calc("smallest", (point,), f"MIN({','.join(each_column(distances))})", done.distances.min(axis=1))
    nearest = formatted_like(distances, nearest)
    stays = _stays(space, done, before, distances, nearest, sizes) if number > 1 else None
    first_nearest = first_by_ifs(each_column(distances), space.ties.limit(nearest))
    formula = f"IF({stays or before}>0,{before},{first_nearest})"
    joined = calc("pass_after", (point,), formula, done.after, "cluster", meaning=meaning("cluster", number))

    change = f"({joined[state - 1]}={ids})-({before[state - 1]}={ids})"
    define(sizes, {0: f"COUNTIF({before},{ids})", 1: f"{sizes[state - 1]}+{change}"})
    for index, path in enumerate(paths):
        first = f"{last.centroids[index]}" if isinstance(last, PassSheet) else f"INDEX({space.points},{last[index]})"
        previous = path[state - 1]
        size = sizes[state, index]
        size_before = sizes[state - 1, index]
        moved = f"{previous}+({size}-{size_before})*({points[state - 1]}-{previous})/{size}"
        define(path, {0: first, 1: f"IF({size}={size_before},{previous},{moved})"})

    axes = (cluster, space.data.variable)
    formula = f"AVERAGEIF({joined},{ids},{points})"
    centroids = calc(space.title("centroid"), axes, formula, done.centroids, meaning=meaning("centroid", number))
    centroids = formatted_like(paths[0], centroids)
    cluster_sse = calc("sse", (cluster,), f"SUMPRODUCT(({joined}={ids})*({points}-{centroids})^2)", done.cluster_sse)
    changes = moves(draft, number, before, joined)
    rivals = space.reference.ties(EUCLIDEAN).rivals(done.distances)
    formula = f"SUMPRODUCT(({distances}<={space.ties.limit(nearest)})*1)-ROWS({nearest})"
    return PassSheet(
        number=number,
        examined=examined,
        headings=[ids, names],
        copy=copy,
        distances=distances,
        nearest=nearest,
        stays=stays,
        joined=joined,
        moves=changes,
        running_sizes=sizes,
        paths=paths,
        centroids=centroids,
        labels=_by_row(examined, joined),
        sizes=calc("size", (cluster,), f"{sizes[-1]}", done.sizes[-1]),
        cluster_sse=cluster_sse,
        sse=calc("pass_sse", (), f"SUM({cluster_sse})", done.sse, meaning=meaning("sse", number)),
        moved=changes.moved,
        converged=changes.converged,
        ties=calc("ties", (), formula, int(rivals.sum())),
    )


def _copy(draft: Draft, space: Space, examined: Examined) -> Block | None:
    if examined.is_reversible:
        return echo(examined.points)
    return space.copy_of_points(draft) if space.points.values.size <= _MOST_COPIED_CELLS else None


def _stays(space: Space, done: Pass, before: Block, distances: Block, nearest: Block, sizes: Block) -> Block:
    """A row stays if its own cluster ties for nearest, or if it is that cluster's only member."""
    point = space.data.point
    own_distance = choose(before, each_column(distances))
    own_size = choose(before, [f"{sizes[point, index]}" for index in range(len(done.centroids))])
    formula = f"IF(OR({own_distance}<={space.ties.limit(nearest)},{own_size}=1),1,0)"
    return calc("stays", (point,), formula, done.before == done.after)


def _by_row(examined: Examined, joined: Block) -> Block:
    if not examined.is_reversible:
        return joined
    values = joined.array[examined.rows.integers - 1]
    return calc("cluster_of_row", joined.axes, f"INDEX({joined[:]},{examined.rows})", values, "cluster")
