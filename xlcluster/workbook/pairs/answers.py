"""The answer sheets, for any distance. Where clusters have no means, what needs them is replaced or left out."""

from __future__ import annotations

from xlcluster.grid.blocks import Block, calc, echo
from xlcluster.grid.items import Columns, Item
from xlcluster.measures.distances import EUCLIDEAN
from xlcluster.workbook.answers import cautions
from xlcluster.workbook.answers.classes import add_classes
from xlcluster.workbook.answers.descriptions import add_descriptions
from xlcluster.workbook.answers.membership import Membership, mean_centres
from xlcluster.workbook.answers.profile import cluster_silhouettes
from xlcluster.workbook.answers.results import add_fit
from xlcluster.workbook.answers.sheets import add_answer_sheets
from xlcluster.workbook.answers.summary import Front, add_summary
from xlcluster.workbook.charts.helpers import Helpers
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.scaled import fade_zeros
from xlcluster.workbook.pairs.cells import PairCells
from xlcluster.workbook.pairs.medoids import add_medoids, medoid_centres
from xlcluster.workbook.pairs.profile import add_word_profiles, medoid_distances, spread_chart


def add_pair_answers(
    helpers: Helpers,
    pairs: PairCells,
    members: Membership,
    front: Front,
    *,
    matrix: Block | None = None,
    medoids: Block | None = None,
) -> None:
    """`matrix` is the whole one, if the working has it. `medoids` are row numbers, if the method chooses any."""
    draft = helpers.draft
    space = pairs.space
    if pairs.is_given or pairs.distance is not EUCLIDEAN or medoids:
        matrix = matrix or _matrix_of_its_own(draft, pairs)
    if not draft.settings.has_means:
        assert matrix
        _add_without_means(helpers, pairs, members, front, matrix, medoids)
        return
    if medoids and matrix:
        found = add_medoids(draft, pairs, members, matrix, medoids)
        front.facts.append(echo(found.cost))
        centres = medoid_centres(space, members, found)
    else:
        centres = mean_centres(space, members)
    add_answer_sheets(helpers, space, members, centres, front, distance=pairs.distance, matrix=matrix)


def _matrix_of_its_own(draft: Draft, pairs: PairCells) -> Block:
    if pairs.is_given:
        return pairs.space.points
    matrix = pairs.matrix()
    matrix.meaning = "whole_matrix"
    draft.page("all_distances", "machinery").add(Columns([*pairs.space.data.row_headings(), matrix], freeze=1))
    return matrix


def _add_without_means(
    helpers: Helpers, pairs: PairCells, members: Membership, front: Front, matrix: Block, chosen: Block | None
) -> None:
    draft = helpers.draft
    space = pairs.space
    data = space.data
    is_lesson = draft.settings.lesson
    listed = members.clusters.axis.twin(draft.settings.clusters)
    medoids = add_medoids(draft, pairs, members, matrix, chosen)
    results = add_fit(draft, space, members, echo(medoids.to_own), distance=pairs.distance, matrix=matrix)
    if results.is_far:
        front.notices += [cautions.tiny_cluster(draft, space, members), cautions.far_rows(draft, results.is_far)]

    occupied = int(members.occupied.values.sum())
    count = calc("cluster_count", (), f"SUM({members.occupied})", occupied, when=[draft.checks.ok])
    values = None if pairs.is_given else medoids.values_of(data.cells, "centroid", members, "plain")
    figures = [members.sizes, cluster_silhouettes(space, members, results), *map(echo, medoids.headings), values]
    page = draft.page("cluster_working", "machinery") if is_lesson else draft.page("clusters", "answer")
    page.add(draft.section("profile"), Columns([*members.clusters.headings(when=members.shown), *figures]))
    if not is_lesson:
        add_word_profiles(draft, page, pairs, members, listed)
        page.add(medoid_distances(draft, members, medoids, matrix, listed))
    working = Columns([echo(members.clusters.numbers), members.shown, members.occupied])
    page.add(draft.section("flags"), Columns([count]), working)
    fade_zeros(page, members.shown, members.occupied)
    add_descriptions(draft, space, members)
    agreement = add_classes(draft, space, members)

    silhouette = results.silhouettes.overall if results.silhouettes else None
    overall = [data.row_count, count, medoids.cost, silhouette, *agreement]
    shown = [echo(block, (listed,)) for block in (members.sizes, *medoids.headings)]
    shown += [echo(values, (listed, data.variable))] if values else []
    tables: list[Item] = [
        Columns([*members.clusters.headings(listed, members.shown), *shown]),
        Columns([echo(figure, align="center") for figure in overall if figure]),
    ]
    front.chart = front.chart or spread_chart(helpers, data, members, medoids, listed)
    add_summary(draft, space, None, front, tables)
