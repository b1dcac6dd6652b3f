"""The formulas that choose every merge.

Each merged group gets one new row of distances, and each step three rows of search, so formulas grow with n².
A formula names only the rows above its own step, which is what keeps them free of circular references.
"""

from __future__ import annotations

from xlcluster.grid.blocks import Axis, Block, calc, numbering, stack
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Table
from xlcluster.reference.hierarchical import grow
from xlcluster.sheets.draft import Draft
from xlcluster.sheets.hierarchical.distances import distances_sheet
from xlcluster.sheets.hierarchical.groups import Merges, group_blocks
from xlcluster.sheets.hierarchical.search import search_sheet
from xlcluster.sheets.space import Space


def merge_sheets(draft: Draft, space: Space) -> Merges:
    """The distances, search and merges sheets. The groups' own blocks are left for the tree sheet."""
    count, relative = space.data.point.size, space.rules.relative
    tree = grow(space.array, draft.plan.linkage, space.rules.tolerance)
    step, group = Axis("merge", count - 1), Axis("group", 2 * count - 1)
    numbers, step_numbers = numbering("group", group), numbering("merge", step)
    older, younger = (calc("older", (step,), "", tree.older + 1), calc("younger", (step,), "", tree.younger + 1))
    heights = calc("height", (step,), "", tree.heights, name="result_heights")
    peak = calc("peak", (step,), f"MAX({heights[: step + 1]})", tree.peaks, "helper")
    is_inverted = tree.inverted(space.rules.tolerance)
    inverted = calc("inverted", (step,), f"IF({heights}*(1+{relative})<{peak},1,0)", is_inverted)
    tied = calc("tied", (step,), "", tree.tied)
    labels, members, sizes, means = group_blocks(draft, space, tree, numbers, older, younger)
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
    active = search_sheet(draft, space, merges)
    distances_sheet(draft, space, merges, active)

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
