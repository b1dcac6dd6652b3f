"""What clusters are like where they have no mean: the share of yes, the commonest category, each number's mean."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from xlcluster.grid.blocks import NOT_AVAILABLE, Axis, Block, ByColumn, as_text, calc, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.charts import Chart, Series
from xlcluster.grid.items import Columns, Item
from xlcluster.measures import arrays
from xlcluster.reference.pairs import commonest, mates
from xlcluster.table import Holds
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft, Page
from xlcluster.workbook.inputs.data import Data
from xlcluster.workbook.pairs.cells import PairCells
from xlcluster.workbook.pairs.codes import variable_headings
from xlcluster.workbook.pairs.medoids import Medoids


def add_word_profiles(draft: Draft, page: Page, pairs: PairCells, members: Membership, listed: Axis) -> None:
    """For the clusters along `listed`. A given matrix has no variables to describe them by."""
    holds = pairs.reference.holds
    if holds is Holds.DISTANCES:
        return
    data = pairs.space.data
    worded = draft.settings.worded

    def add(key: str, variables: Sequence[int], *blocks: Block) -> None:
        headings = variable_headings(data, variables, *blocks)
        table = Columns([*members.clusters.headings(listed, members.shown), *blocks], headings=headings)
        page.add(draft.section(key), table)
        page.highlights += [Highlight([block], "", "heat") for block in blocks if block.look == "percent"]

    if holds is Holds.YES_NO:
        add("share_of_yes", worded, _means(members, listed, pairs.space.points, worded, "share_of_yes", "percent"))
        return
    if amounts := [index for index in range(data.variable.size) if index not in worded]:
        add("means_of_numbers", amounts, _means(members, listed, data.cells, amounts, "mean", "number"))
    if worded:
        add("commonest", worded, *_commonest(draft, pairs, members, listed))


def medoid_distances(draft: Draft, members: Membership, medoids: Medoids, matrix: Block, listed: Axis) -> list[Item]:
    other = listed.twin()
    rows = medoids.rows.integers[: listed.size] - 1
    formula = f"INDEX({matrix.whole},{medoids.rows[listed]},{medoids.rows[other]})"
    flags = [members.shown[listed], members.shown[other]]
    apart = calc("centroid_distance", (listed, other), formula, matrix.values[np.ix_(rows, rows)], when=flags)
    return [draft.section("centroid_distances"), Columns([*members.clusters.headings(listed, members.shown), apart])]


def spread_chart(helpers: Helpers, data: Data, members: Membership, medoids: Medoids, listed: Axis) -> Chart:
    """A line for each cluster, with each of its rows as far along as it is from its medoid."""
    say = helpers.draft.say
    ok = helpers.draft.checks.ok
    x = calc("chart_x", (data.point,), f"{medoids.to_own}", medoids.to_own.values, when=[ok], otherwise="0")
    ids = members.clusters.numbers
    heights = np.where(members.labels.values == ids.array[: listed.size], members.labels.values, np.nan)
    formula = f"IF({members.labels}={ids[listed]},{members.labels},NA())"
    y = calc("chart_y", (data.point, listed), formula, heights, "count", otherwise=NOT_AVAILABLE)
    names = helpers.series_names(members.clusters, listed)
    helpers.add(say("charts.spread"), Columns([names]), Columns([numbering("row", data.point), x, y]))
    series = [Series(names[index], x, y[:, index], "points", cluster=index) for index in range(listed.size)]
    return Chart(
        say("charts.spread"),
        series,
        x_title=say("blocks.distance_to_centre"),
        y_title=say("blocks.cluster"),
        y_range=(0, listed.size + 1),
        legend=members.clusters.in_use is None,
    )


def _means(members: Membership, listed: Axis, source: Block, indices: Sequence[int], title: str, look: str) -> Block:
    axis = Axis("variable", len(indices))
    ids = members.clusters.numbers
    formulas = ByColumn([f"AVERAGEIF({members.final},{ids[listed]},{source[:, index]})" for index in indices])
    numbers = source.values[:, list(indices)].astype(float)
    values = arrays.means(numbers, members.array, np.zeros((listed.size, axis.size)))
    return calc(title, (listed, axis), formulas, values, look, when=[members.occupied[listed]], meaning="profile_mean")


def _commonest(draft: Draft, pairs: PairCells, members: Membership, listed: Axis) -> list[Block]:
    """The word and its share of the cluster. Of words that tie, it is the one that comes first."""
    data = pairs.space.data
    codes = pairs.space.points
    worded = list(draft.settings.worded)
    final = members.final
    axis = Axis("category", len(worded))
    axes = (listed, axis)
    flags = [members.occupied[listed]]

    formulas = ByColumn([f"COUNTIFS({final[:]},{final},{codes[:, index]},{codes[..., index]})" for index in worded])
    alike = mates(codes.values[:, worded], members.array)
    counts = calc("mates", (data.point, axis), formulas, alike, "count", when=[draft.checks.ok], otherwise="0")
    rows, shares = commonest(alike, members.array, listed.size)
    own = f"({final}={members.clusters.numbers[listed]})*{counts}"
    first = calc("first_commonest", axes, f"SUMPRODUCT(MATCH(MAX({own}),{own},0))", rows, "count", when=flags)
    draft.page("commonest_working", "machinery").add(
        Columns([echo(members.clusters.numbers, (listed,)), first], headings=variable_headings(data, worded, first)),
        Columns([numbering("row", data.point), counts], headings=variable_headings(data, worded, counts)),
    )

    formulas = ByColumn([f'INDEX({data.cells[:, index]},{first})&""' for index in worded])
    words = as_text(data.cells.values[rows - 1, worded])
    formula = f"INDEX({counts},{first})/{members.sizes[listed]}"
    return [
        calc("commonest", axes, formulas, words, when=flags),
        calc("its_share", axes, formula, shares, "percent", when=flags, meaning="commonest_share"),
    ]
