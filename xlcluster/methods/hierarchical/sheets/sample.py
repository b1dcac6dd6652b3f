"""Where the tree is built on a sample: every other row joins the nearest of the sample's clusters."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, calc
from xlcluster.grid.items import Columns, Item, Panel
from xlcluster.measures import arrays
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.hierarchical.reference import row_labels
from xlcluster.methods.hierarchical.sheets.cut import Cut
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.rules import first_by_match


def add_joining(draft: Draft, leaves: Leaves, cut: Cut) -> Block:
    """Returns each row's cluster."""
    space = leaves.space
    data = space.data
    clusters = cut.clusters
    in_use = [clusters.in_use]
    assert leaves.points and data.row_input
    draft.checks.require("working", "room_to_join", f"{cut.count}<=COUNT({clusters.numbers})")

    spare = np.zeros((clusters.axis.size, data.variable.size))
    values = arrays.means(leaves.points.values, cut.labels.integers, spare)
    formula = f"AVERAGEIF({cut.labels},{clusters.numbers},{leaves.points})"
    means = calc("sample_mean", (clusters.axis, data.variable), formula, values, when=in_use)
    values = SQUARED.between(space.points.values, means.values)
    formula = SQUARED.formula(space.points, means)
    distances = calc("squared_distance_to", (data.point, clusters.axis), formula, values, when=in_use)
    values = space.reference.ties(SQUARED).limit(np.fmin.reduce(values, axis=1))
    limit = calc("tie_limit", (data.point,), space.ties.squared_limit(f"MIN({distances})"), values, "helper")
    own = data.row_input
    formula = f"IF(ISNUMBER({own}),INDEX({cut.labels},{own}),{first_by_match(distances, limit)})"
    labels = calc("cluster", (data.point,), formula, row_labels(leaves.grown, int(cut.done.value)), "cluster")

    headings = data.row_headings()
    explanation: list[Item] = [draft.section("joining", means, labels), Columns([*clusters.headings(), means])]
    table = Columns([*headings, labels, distances, limit], freeze=len(headings))
    draft.page("joining", "machinery" if draft.settings.lesson else "working").add_band(
        Panel([table]), Panel(explanation, 7)
    )
    return labels
