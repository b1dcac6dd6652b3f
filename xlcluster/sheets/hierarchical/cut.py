"""The tree sheet: each group's place in the tree, and the cut that turns the tree into clusters."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, calc, define, numbering
from xlcluster.grid.book import Sheet
from xlcluster.grid.items import Facts, Item, Table
from xlcluster.reference.hierarchical import DEFAULT_THRESHOLD
from xlcluster.sheets.draft import Draft, filled, numbers
from xlcluster.sheets.hierarchical.groups import Merges
from xlcluster.sheets.space import Space
from xlcluster.sheets.start import Clusters, is_whole_number, picked, usual_names


@dataclass
class Cut:
    threshold: Block
    wanted: Block  # a number of clusters, which wins over the threshold
    done: Block  # merges below the cut
    merged_at: Block
    places: Block  # of each group along the dendrogram
    labels: Block
    clusters: Clusters


def tree_sheet(draft: Draft, space: Space, merges: Merges, more: list[Block]) -> Sheet:
    sheet = draft.sheet("tree")
    uses_means = draft.plan.linkage in ("centroid", "ward") or not draft.plan.role
    new_means = merges.means.parts[1]
    draft.add(
        sheet,
        *(draft.step(4, "group_mean", new_means) if uses_means else draft.section("group_mean")),
        Table([merges.numbers, merges.labels, merges.members, merges.sizes, merges.means, *more]),
    )
    space.checks.watch(sheet, merges.numbers, merges.sizes, *merges.means.parts, *more)
    return sheet


def cut_tree(draft: Draft, space: Space, merges: Merges) -> Cut:
    tree, group, ids, older, younger = merges.tree, merges.group, merges.numbers, merges.older, merges.younger
    point, rows, count, last = space.data.point, space.data.row_count, space.data.point.size, group.size - 1
    threshold, wanted, done = _merges_done(draft, space, merges)

    formula = f"SUMIF({older},{ids},{merges.step_numbers})+SUMIF({younger},{ids},{merges.step_numbers})"
    merged_at = calc("merged_at", (group,), {0: formula, last: f"{rows}"}, tree.merged_at())
    firsts = calc("first_row", (group,), "", tree.first_rows() + 1)
    parts = [older[group - count], younger[group - count]]
    define(firsts, {0: f"{ids}", count: "MIN(" + ",".join(f"INDEX({firsts[:group]},{part})" for part in parts) + ")"})
    # A parent is always further down, so these columns look only below their own row.
    parent = f"{rows}+{merged_at}-{ids}"
    roots = calc("root", (group,), "", tree.roots(int(done.value)) + 1)
    define(roots, {0: f"IF({merged_at}<={done},INDEX({roots[group + 1 :]},{parent}),{ids})", last: f"{ids}"})
    left, along = tree.drawing()
    offsets = calc("leaves_left", (group,), "", left)
    sibling = f"IF(INDEX({younger},{merged_at})={ids},INDEX({merges.sizes[:]},INDEX({older},{merged_at})),0)"
    define(offsets, {0: f"INDEX({offsets[group + 1 :]},{parent})+{sibling}", last: f"{rows}-{merges.sizes}"})
    places = calc("place", (group,), "", along)
    define(
        places,
        {0: f"{offsets}+1", count: "AVERAGE(" + ",".join(f"INDEX({places[:group]},{part})" for part in parts) + ")"},
    )
    sheet = tree_sheet(draft, space, merges, [merged_at, firsts, roots, offsets, places])

    headings = space.data.row_headings()
    leaders = firsts.array[roots.array[:count].astype(int) - 1]
    leader = calc("first_row", (point,), f"INDEX({firsts},{roots[point]})", leaders, "count")
    opens = calc("opens_cluster", (point,), f"IF({leader}={headings[0]},1,0)", leaders == headings[0].array)
    opened = calc("clusters_so_far", (point,), f"SUM({opens[: point + 1]})", opens.array.cumsum(), "count")
    labels = calc("cluster", (point,), f"INDEX({opened[:]},{leader})", tree.labels(int(done.value)), "cluster")
    clusters = _clusters(draft, count, f"{rows}-{done}", count - int(done.value))
    items: list[Item] = [*draft.section("cut", done), Facts([done]), Table([*headings, leader, opens, opened, labels])]
    draft.add(sheet, *items, Table([clusters.numbers, clusters.names, clusters.named]))
    space.checks.watch(sheet, leader, opens, opened, labels)
    return Cut(threshold, wanted, done, merged_at, places, labels, clusters)


def _merges_done(draft: Draft, space: Space, merges: Merges) -> tuple[Block, Block, Block]:
    rows, count = space.data.row_count, space.data.point.size
    threshold = draft.given("input_threshold", "threshold", (), DEFAULT_THRESHOLD)
    wanted = draft.given("input_k", "wanted_clusters", (), np.nan, "count")
    height, clusters, by_count = numbers(threshold).item(), picked(wanted, count), bool(filled(wanted).item())
    is_valid = bool(clusters) if by_count else height >= 0
    draft.faults.append((wanted if by_count else threshold, np.array([[not is_valid]])))
    by_height = f"AND(ISNUMBER({threshold}),{threshold}>=0)"
    condition = f'IF({wanted}="",{by_height},AND(ISNUMBER({wanted}),{is_whole_number(wanted, rows)}))'
    valid = space.checks.require("cut", condition, is_valid)
    within = f"SUMPRODUCT(({merges.peak}<={threshold}*(1+{space.rules.relative}))*1)"
    value = count - clusters if by_count else merges.tree.merges_within(height, space.rules.tolerance)
    formula = f'IF({wanted}="",{within},{rows}-{wanted})'
    return threshold, wanted, calc("merges_done", (), formula, value, when=[valid], otherwise="0")


def _clusters(draft: Draft, most: int, count: str, count_value: int) -> Clusters:
    axis = Axis("cluster", most, coloured=True)
    ids = numbering("cluster", axis, "cluster")
    named = calc("cluster_used", (axis,), f"IF({ids}<={count},1,0)", ids.array <= count_value)
    words = usual_names(draft.say, most)
    axis.labels = calc("cluster_name", (axis,), f"{draft.text('cluster')}&{ids}", words, when=[named])
    return Clusters(axis, ids, axis.labels, named)
