"""The clusters' numbers and names, and the inputs that pick rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xlcluster.grid.blocks import Axis, Block, as_text, calc, echo, numbering
from xlcluster.workbook.draft import Draft


@dataclass(kw_only=True)
class Clusters:
    axis: Axis
    numbers: Block
    names: Block
    in_use: Block | None = None  # flags, where some may be spare

    def headings(self, axis: Axis | None = None, when: Block | None = None) -> list[Block]:
        """Fresh columns that say which cluster is which."""
        axis = axis or self.axis
        flag = when or self.in_use
        flags = [flag[axis]] if flag else []
        return [echo(self.numbers, (axis,), when=flags), echo(self.names, (axis,), look="text", when=flags)]


def usual_names(draft: Draft, count: int) -> Sequence[str]:
    return [draft.say("live.cluster", number=number) for number in range(1, count + 1)]


def named_clusters(draft: Draft) -> Clusters:
    """With names that the user may change. Where there is spare room, a cluster is added by naming it."""
    axis = Axis("cluster", draft.settings.clusters, coloured=True)
    names = axis.labels = draft.given(
        "input_clusters", "cluster_name", (axis,), usual_names(draft, axis.size), "name", width=16
    )
    in_use = None
    if draft.settings.spare_room:
        is_named = [bool(name.strip(" ")) for name in as_text(names.array)]
        in_use = calc("cluster_used", (axis,), f'IF(TRIM({names})="",0,1)', is_named)
    return Clusters(axis=axis, numbers=numbering("cluster", axis, "cluster"), names=names, in_use=in_use)


def counts_up_to(cell: Block, highest: object) -> str:
    """1 if the cell is a whole number from 1 to `highest`, and otherwise 0."""
    return f"IF(ISNUMBER({cell}),IF(AND({cell}>=1,{cell}<={highest},{cell}=INT({cell})),1,0),0)"
