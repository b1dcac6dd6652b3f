"""The agglomeration schedule: a line for each merge. Either layout fills in the pairs, and the rest follows."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Axis, Block, calc, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns
from xlcluster.methods.hierarchical import HierarchicalSettings
from xlcluster.methods.hierarchical.sheets.groups import MEMBERS_WIDTH, Groups, declare_groups
from xlcluster.methods.hierarchical.tree import Tree
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Part:
    """One of the two groups of each merge."""

    number: Block
    members: Block
    size: Block


@dataclass(kw_only=True)
class Merges:
    tree: Tree
    groups: Groups
    step: Axis
    numbers: Block
    older: Part
    younger: Part
    heights: Block
    tied: Block
    new_group: Block
    new_size: Block
    clusters_left: Block
    increases: Block
    sse: Block
    peaks: Block
    inverted: Block


def declare_merges(settings: HierarchicalSettings, space: Space, tree: Tree) -> Merges:
    """The pair's numbers, the heights and the ties are left without a formula."""
    count = tree.rows
    step = Axis("merge", count - 1)
    numbers = numbering("merge", step)
    older_number = calc("older", (step,), "", tree.older + 1, meaning="older")
    younger_number = calc("younger", (step,), "", tree.younger + 1, meaning="younger")
    groups = declare_groups(
        settings, space, tree, numbers_of_merges=numbers, older=older_number, younger=younger_number
    )

    def part(number: Block) -> Part:
        at = number.integers - 1
        formula = f"INDEX({groups.members},{number})"
        members = calc("its_members", (step,), formula, groups.members.array[at], "paragraph", width=MEMBERS_WIDTH)
        size = calc("its_size", (step,), f"INDEX({groups.sizes[: step + count]},{number})", tree.sizes[at])
        return Part(number=number, members=members, size=size)

    older = part(older_number)
    younger = part(younger_number)
    heights = calc("height", (step,), "", tree.heights, name="result_heights")
    new_size = calc("size", (step,), f"{older.size}+{younger.size}", tree.sizes[count:])
    formula = f"{older.size}*{younger.size}/{new_size}*SUMSQ({groups.gaps})"
    increases = calc("sse_increase", (step,), formula, tree.increases(), meaning="sse_increase")
    peaks = calc("peak", (step,), f"MAX({heights[: step + 1]})", tree.peaks, "helper")
    rows = space.data.row_count
    return Merges(
        tree=tree,
        groups=groups,
        step=step,
        numbers=numbers,
        older=older,
        younger=younger,
        heights=heights,
        tied=calc("tied", (step,), "", tree.tied),
        new_group=calc("new_group", (step,), f"{rows}+{numbers}", count + numbers.integers),
        new_size=new_size,
        clusters_left=calc("clusters_left", (step,), f"{rows}-{numbers}", count - numbers.integers),
        increases=increases,
        sse=calc("sse_after", (step,), f"SUM({increases[: step + 1]})", increases.array.cumsum()),
        peaks=peaks,
        inverted=calc("inverted", (step,), f"IF({space.ties.limit(heights)}<{peaks},1,0)", tree.inverted),
    )


def add_merges_page(draft: Draft, merges: Merges) -> None:
    parts = (merges.older, merges.younger)
    columns = [
        merges.numbers,
        *(block for part in parts for block in (part.number, part.members)),
        merges.heights,
        merges.new_group,
        merges.new_size,
        merges.clusters_left,
        merges.increases,
        merges.sse,
        merges.tied,
        merges.inverted,
        *(part.size for part in parts),
        merges.peaks,
    ]
    page = draft.page("merges", "working")
    page.column_width = 10
    page.add(Columns(columns, freeze=1))
    page.highlights += [Highlight([flag], f"{flag}=1", "marked") for flag in (merges.tied, merges.inverted)]
