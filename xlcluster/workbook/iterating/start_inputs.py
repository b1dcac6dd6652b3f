"""The inputs that a run starts from, each with its check."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters
from xlcluster.workbook.inputs.space import Space


def starting_rows(draft: Draft, clusters: Clusters, numbers: Block) -> tuple[Block, Block]:
    """A different row for each cluster, by its number in `numbers`; and flags for those that are."""
    given = draft.given("input_start", "start_row", (clusters.axis,), np.nan, "count")
    is_once = f"COUNTIF({numbers},{given})*COUNTIF({given[:]},{given})=1"
    valid = calc("valid", given.axes, f"IF(ISNUMBER({given}),IF({is_once},1,0),0)", 1)
    draft.checks.require("inputs", "start_rows", f"MIN({valid})=1")
    return given, valid


def starting_centroids(draft: Draft, space: Space, clusters: Clusters, name: str = "input_start") -> Block:
    return draft.given(name, "start_centroid", (clusters.axis, space.data.variable), np.nan)


def check_centroids(draft: Draft, *starts: Block) -> None:
    cells = ",".join(f"{start}" for start in starts)
    sizes = "+".join(f"ROWS({start})*COLUMNS({start})" for start in starts)
    draft.checks.require("inputs", "start_centroids", f"COUNT({cells})={sizes}")
