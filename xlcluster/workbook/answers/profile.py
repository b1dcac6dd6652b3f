"""The clusters sheet: what each cluster is like, and how far apart they are."""

from __future__ import annotations

import numpy as np

from xlcluster.grid.blocks import Block, as_text, calc
from xlcluster.grid.items import Columns, Item
from xlcluster.limits import FAR, MAX_CLUSTERS
from xlcluster.measures import arrays
from xlcluster.measures.distances import Distance
from xlcluster.workbook.answers.membership import Centres, Membership
from xlcluster.workbook.answers.results import Results
from xlcluster.workbook.answers.variation import Variation
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.charts.profile import profile_chart
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.rules import first_by_match
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.inputs.space import Space


def add_profiles(
    helpers: Helpers, space: Space, members: Membership, centres: Centres, squares: Variation, results: Results
) -> None:
    draft = helpers.draft
    reach, typical, typical_name = _typical_rows(space, members, results)
    profile = [members.sizes, centres.original, squares.cluster_sse, cluster_silhouettes(space, members, results)]
    page = draft.page("clusters", "answer")
    page.add(
        profile_chart(helpers, space, members, centres, squares.totals),
        draft.section("profile"),
        Columns([*_headings(members), *profile, typical, typical_name]),
        _centre_distances(draft, members, centres, results.distance),
        squares.items,
        draft.section("profile_working"),
        Columns([*_headings(members), *_working(members, centres, squares), reach]),
    )
    fade_zeros(page, centres.scaled, members.shown, members.occupied)


def add_cluster_working(draft: Draft, members: Membership, centres: Centres, squares: Variation) -> None:
    """What the summary reads from the clusters sheet, for a lesson, which has none."""
    draft.page("cluster_working", "machinery").add(
        Columns([*_headings(members), members.sizes, centres.original, squares.cluster_sse]),
        Columns([*_headings(members), *_working(members, centres, squares)]),
        squares.items,
    )


def _headings(members: Membership) -> list[Block]:
    return members.clusters.headings(when=members.shown)


def _working(members: Membership, centres: Centres, squares: Variation) -> list[Block]:
    return [members.shown, members.occupied, *dict.fromkeys([centres.scaled, centres.means]), squares.scatter]


def cluster_silhouettes(space: Space, members: Membership, results: Results) -> Block | None:
    if not (found := results.silhouettes):
        return None
    cluster = members.clusters.axis
    totals = arrays.sums(found.scores.values[space.reference.rows], members.array, cluster.size)[:, 0]
    formula = f"AVERAGEIF({members.labels},{members.clusters.numbers},{found.scores})"
    means = arrays.ratio(totals, members.sizes.array)
    return calc("silhouette", (cluster,), formula, means, "ratio", when=[found.defined, members.occupied])


def _typical_rows(space: Space, members: Membership, results: Results) -> tuple[Block, Block, Block | None]:
    """How near its centre a typical row is; the first such row; and its name. The two rows of a pair always tie."""
    cluster = members.clusters.axis
    ids = members.clusters.numbers
    flags = [members.occupied]
    distances = np.where(members.labels.integers[:, None] == ids.integers, results.comparable.values, FAR)
    limits = space.reference.ties(results.distance).limit(distances.min(axis=0))
    own = f"{results.comparable}+({members.labels}<>{ids})*{FAR:.0E}"
    formula = space.ties.limit_for(results.distance, f"SUMPRODUCT(MIN({own}))")
    reach = calc("closest", (cluster,), formula, limits, when=flags)
    rows = (distances <= limits).argmax(axis=0)
    typical = calc("typical_row", (cluster,), first_by_match(own, reach), rows + 1, when=flags)
    if not (names := space.data.names):
        return reach, typical, None
    formula = f'INDEX({names},{typical})&""'
    return reach, typical, calc(names.title, (cluster,), formula, as_text(names.array)[rows], when=flags)


def _centre_distances(draft: Draft, members: Membership, centres: Centres, distance: Distance) -> list[Item]:
    cluster = members.clusters.axis.twin(min(draft.settings.clusters, MAX_CLUSTERS))
    other = cluster.twin()
    listed = centres.scaled.values[: cluster.size]
    apart = calc(
        "centroid_distance",
        (cluster, other),
        distance.formula(centres.scaled[cluster], centres.scaled[other]),
        distance.between(listed, listed),
        when=[members.shown[cluster], members.shown[other]],
    )
    return [draft.section("centroid_distances"), Columns([*members.clusters.headings(cluster, members.shown), apart])]
