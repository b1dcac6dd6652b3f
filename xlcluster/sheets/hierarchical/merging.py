"""The formulas that choose every merge.

Each merged group gets one new row of distances, and each step three rows of search, so formulas grow with n².
A formula names only the rows above its own step, which is what keeps them free of circular references.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, Formula, as_text, calc, constant, define, echo, numbering, stack
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Table, Text
from xlcluster.reference.hierarchical import Tree, grow
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.first_look import differences_sheet
from xlcluster.sheets.space import Space, fade_zeros

_LONGEST_MEMBERS = 80


@dataclass
class Merges:
    tree: Tree
    step: Axis
    group: Axis
    step_numbers: Block
    numbers: Block  # of the groups
    labels: Block
    members: Block
    sizes: Block
    means: Block
    distances: Block
    older: Block
    younger: Block
    heights: Block
    peak: Block
    inverted: Block
    tied: Block


def merge_sheets(draft: Draft, space: Space) -> Merges:
    """The distances, search and merges sheets. The groups' own blocks are left for the tree sheet."""
    count, relative = space.data.point.size, space.rules.relative
    tree = grow(space.array, draft.plan.linkage, space.rules.tolerance)
    step, group = Axis("merge", count - 1), Axis("group", 2 * count - 1)
    numbers, step_numbers = numbering("group", group), numbering("merge", step)
    older, younger = (calc("older", (step,), "", tree.older + 1), calc("younger", (step,), "", tree.younger + 1))
    heights = calc("height", (step,), "", tree.heights, name="result_heights")
    peaks = np.maximum.accumulate(tree.heights)
    peak = calc("peak", (step,), f"MAX({heights[: step + 1]})", peaks, "helper")
    is_inverted = tree.heights * (1 + space.rules.tolerance.relative) < peaks
    inverted = calc("inverted", (step,), f"IF({heights}*(1+{relative})<{peak},1,0)", is_inverted)
    tied = calc("tied", (step,), "", tree.tied)
    labels, members, sizes, means = _groups(space, tree, numbers, older, younger)
    group.labels = labels
    distances = stack("distance", (group, group.twin()), tree.distances)
    merges = Merges(
        tree,
        step,
        group,
        step_numbers,
        numbers,
        labels,
        members,
        sizes,
        means,
        distances,
        older,
        younger,
        heights,
        peak,
        inverted,
        tied,
    )
    active = _search_sheet(draft, space, merges)
    _distances_sheet(draft, space, merges, active)

    def members_of(title: str, chosen: Block) -> Block:
        return calc(
            title,
            (step,),
            f"INDEX({members},{chosen})",
            members.array[chosen.array.astype(int) - 1],
            "paragraph",
            width=32,
        )

    made = calc("new_group", (step,), f"{numbers[step + count]}", numbers.array[count:], "count")
    size = calc("size", (step,), f"{sizes[step + count]}", tree.sizes[count:])
    pair = [older, members_of("older_members", older), younger, members_of("younger_members", younger)]
    sheet = draft.sheet("merges")
    draft.add(sheet, Table([step_numbers, *pair, heights, made, size, tied, inverted, peak], freeze=1))
    sheet.highlights += [Highlight([flag], f"{flag}=1", "marked") for flag in (tied, inverted)]
    space.checks.watch(sheet, older, younger, heights, peak)
    return merges


def _groups(
    space: Space, tree: Tree, numbers: Block, older: Block, younger: Block
) -> tuple[Block, Block, Block, Block]:
    data, group, step = space.data, numbers.rows, older.rows
    assert group and step and data.point.labels
    count, names = data.point.size, list(as_text(data.point.labels.array))
    first, second, own_name = older[group - count], younger[group - count], f'{data.point.labels[group]}&""'
    tags = [*names, *(f"#{number + 1}" for number in range(count, group.size))]
    labels = calc("group_name", (group,), {0: own_name, count: f'"#"&{numbers}'}, tags)

    for a, b in zip(tree.older, tree.younger, strict=True):
        joined = f"{names[a]}, {names[b]}"
        names.append(joined if len(joined) <= _LONGEST_MEMBERS else joined[:_LONGEST_MEMBERS] + "…")
    members = calc("members", (group,), "", names, "paragraph", width=32)
    both = f'INDEX({members[:group]},{first})&", "&INDEX({members[:group]},{second})'
    define(members, {0: own_name, count: f'LEFT({both},{_LONGEST_MEMBERS})&IF(LEN({both})>{_LONGEST_MEMBERS},"…","")'})
    sizes = calc("size", (group,), "", tree.sizes)
    define(sizes, {0: f"COUNT({numbers})", count: f"INDEX({sizes[:group]},{first})+INDEX({sizes[:group]},{second})"})

    means = stack("group_mean", (group, data.variable), tree.means)
    a, b = (f"INDEX({means[: step + count]},{part})" for part in (older, younger))
    formula = f"{a}+({b}-{a})*INDEX({sizes[: step + count]},{younger})/{sizes[step + count]}"
    means.parts = [
        calc("group_mean", data.cells.axes, f"{space.points}", space.array),
        calc("group_mean", (step, data.variable), formula, tree.means[count:]),
    ]
    return labels, members, sizes, means


def _staircase(
    title: str, axes: tuple[Axis, Axis], formula: Formula, values: np.ndarray, late: int, look: str = ""
) -> Block:
    """A block with no cells for a group that has not formed yet: group `late` is missing only from the first row."""
    first_rows = [min(max(0, column - late + 1), axes[0].size) for column in range(axes[1].size)]
    return calc(title, axes, formula, values, look, first_rows=first_rows)


def _search_sheet(draft: Draft, space: Space, merges: Merges) -> Block:
    tree, step, older, younger, distances = (merges.tree, merges.step, merges.older, merges.younger, merges.distances)
    count, state, each = (space.data.point.size, Axis("merge", space.data.point.size, first=0), distances.columns)
    assert each
    number, rows = merges.numbers[each], space.data.row_count
    done = constant("merges_done", (state,), np.arange(count))
    active = _staircase("active", (state, each), "", tree.active, count)
    stays = f"{active[state - 1]}*({number}<>{older[state - 1]})*({number}<>{younger[state - 1]})"
    define(active, {0: f"IF({number}<={rows},1,0)", 1: f"IF({number}={rows}+{done},1,{stays})"})

    oldest = calc("oldest", (step,), f"MATCH(1,{active[step]},0)", tree.active[:-1].argmax(axis=1) + 1)
    formula = (
        f'IF(AND({active[step]}=1,{number}>{oldest}),_xlfn.MINIFS({distances[each, :each]},{active[step, :each]},1),"")'
    )
    nearest = _staircase("nearest_older", (step, each), formula, tree.nearest, count)
    nearest.first_rows = [step.size, *(nearest.first_rows or [])[1:]]
    smallest = calc("smallest", (step,), f"MIN({nearest})", tree.smallest)
    limit = calc(
        "limit",
        (step,),
        f"{smallest}*(1+{space.rules.relative})",
        tree.smallest * (1 + space.rules.tolerance.relative),
        "helper",
    )
    near = f"({nearest[step, 1 : step + count]}<={limit})*1"
    define(younger, f"1+SUMPRODUCT(MATCH(1,{near},0))")

    formula = (
        f'IF(AND({active[step]}=1,{number}<{younger}),INDEX({distances[: step + count, :]},{younger},{number}),"")'
    )
    partners = _staircase(
        "partners", (step, each), formula, np.where(tree.active[:-1], tree.distances[tree.younger], np.nan), count
    )
    as_near = f"({partners[step, : step + count]}<={limit})*1"
    define(older, f"SUMPRODUCT(MATCH(1,{as_near},0))")
    define(merges.heights, f"INDEX({partners},{older})")
    define(merges.tied, f"IF(SUMPRODUCT({near})+SUMPRODUCT({as_near})>2,1,0)")

    sheet = draft.sheet("search")
    draft.add(
        sheet,
        *draft.section("active", active),
        Table([done, active]),
        *draft.section("nearest_older", nearest),
        *draft.step(3, "smallest", smallest),
        Table([numbering("merge", step), oldest, smallest, limit, nearest]),
        *draft.section("partners", partners),
        Table([numbering("merge", step), echo(younger), partners]),
    )
    fade_zeros(sheet, active)
    space.checks.watch(sheet, active, smallest, limit)
    return active


def _distances_sheet(draft: Draft, space: Space, merges: Merges, active: Block) -> None:
    point, step, distances, count = space.data.point, merges.step, merges.distances, space.data.point.size
    other, each = point.twin(), distances.columns
    assert each
    differences = differences_sheet(draft, space, other)
    formula = f"SQRT(SUMXMY2({space.points},{space.points[other]}))"
    if differences:
        formula = "SQRT(SUMSQ(" + ",".join(f"{matrix}" for matrix in differences) + "))"
    lower = np.nan_to_num(merges.tree.distances[:count, :count])
    matrix = calc("distance", (point, other), formula, lower + lower.T)
    formula = f'IF({active[step + 1]}=1,{_linkage(draft.plan.linkage, merges, each, count)},"")'
    new_rows = _staircase("distance", (step, each), formula, merges.tree.distances[count:], count)
    distances.parts = [matrix, new_rows]

    sheet = draft.sheet("distances")
    draft.add(
        sheet,
        *draft.step(2, "distance_matrix", matrix),
        None if differences else Text(draft.say("sheets.distances.no_differences"), "notice"),
        *draft.step(5, f"linkage_{draft.plan.linkage}", new_rows),
        Table([numbering("group", merges.group), echo(merges.labels), distances]),
    )
    sheet.frozen = (0, 2) if count > 12 else None
    sheet.highlights.append(Highlight([matrix], "", "heat"))
    space.checks.watch(sheet, matrix)


def _linkage(linkage: str, merges: Merges, each: Axis, count: int) -> str:
    """The distance from a step's new group to each other group."""
    new, number, sizes = merges.step + count, merges.numbers[each], merges.sizes
    squares = f"SUMXMY2({merges.means[new, :]},{merges.means[each, :]})"
    pair = (merges.older, merges.younger)
    to_a, to_b = (f"INDEX({merges.distances[:new, :]},MAX({part},{number}),MIN({part},{number}))" for part in pair)
    size_a, size_b = (f"INDEX({sizes[:new]},{part})" for part in pair)
    return {
        "centroid": f"SQRT({squares})",
        "ward": f"SQRT(2*{sizes[new]}*{sizes[each]}/({sizes[new]}+{sizes[each]})*{squares})",
        "average": f"({size_a}*{to_a}+{size_b}*{to_b})/{sizes[new]}",
        "complete": f"MAX({to_a},{to_b})",
        "single": f"MIN({to_a},{to_b})",
    }[linkage]
