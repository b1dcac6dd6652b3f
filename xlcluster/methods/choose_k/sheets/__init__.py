"""One workbook that runs k-means for every k, and compares the runs."""

from __future__ import annotations

from dataclasses import dataclass

from xlcluster.grid.blocks import Axis, Block, constant, numbering
from xlcluster.grid.items import Columns, Item, Text
from xlcluster.measures.distances import SQUARED
from xlcluster.methods.choose_k import ChooseKSettings, reference
from xlcluster.methods.choose_k.sheets.comparing import add_comparison
from xlcluster.workbook.about import add_about
from xlcluster.workbook.answers.sampled import sampled_silhouettes
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters, usual_names
from xlcluster.workbook.inputs.moved_rows import check_round
from xlcluster.workbook.inputs.space import Space, add_settings, add_space
from xlcluster.workbook.iterating.calls import lloyd_calls
from xlcluster.workbook.iterating.columns import IterationColumns
from xlcluster.workbook.iterating.history import History, check_histories, history
from xlcluster.workbook.iterating.start_inputs import check_centroids, starting_centroids


@dataclass(kw_only=True)
class Working:
    settings: ChooseKSettings
    space: Space
    starts: list[Block]  # from k = 2 up
    runs: list[History]


def add_working(draft: Draft, settings: ChooseKSettings) -> Working:
    space = add_space(draft, SQUARED)
    each_k = [_clusters(draft, count) for count in range(2, settings.clusters + 1)]
    starts = [starting_centroids(draft, space, clusters, f"input_start_k_{clusters.axis.size}") for clusters in each_k]
    check_centroids(draft, *starts)
    tables: list[Item] = [*draft.section("start_each_k")]
    runs = []
    for clusters, start in zip(each_k, starts, strict=True):
        tables.append(Text(draft.say("sheets.k.tab", number=clusters.axis.size), "heading"))
        tables.append(Columns([clusters.numbers, clusters.names, start]))
        runs.append(_add_run(draft, settings, space, clusters, start))
    add_settings(draft, space, tables)
    if not space.scaled:
        first = runs[0].rounds[0]
        check_round(draft, space, ids=each_k[0].numbers, labels=first.labels, centroids=first.centroids, sse=first.sse)
    return Working(settings=settings, space=space, starts=starts, runs=runs)


def add_answers(draft: Draft, working: Working) -> None:
    check_histories(draft, working.runs)
    labels = {count: run.rounds[-1].labels for count, run in enumerate(working.runs, 2)}
    scores = sampled_silhouettes(draft, working.space, labels, working.settings.silhouette_rows)
    add_comparison(draft, working.settings, working.space, working.runs, scores)
    add_about(draft, rules="lloyd", calls=lambda scripts: lloyd_calls(scripts, working.starts[-1]))


def _clusters(draft: Draft, count: int) -> Clusters:
    axis = Axis("cluster", count, coloured=True)
    names = axis.labels = constant("cluster_name", (axis,), usual_names(draft, count))
    return Clusters(axis=axis, numbers=numbering("cluster", axis, "cluster"), names=names)


def _add_run(draft: Draft, settings: ChooseKSettings, space: Space, clusters: Clusters, start: Block) -> History:
    count = clusters.axis.size
    columns = IterationColumns(draft, space, clusters, distance_columns=settings.distance_columns, run=(count,))
    rounds = columns.declare(
        space.to_scale(start), reference.iterations(settings, draft.inputs, space.reference, count)
    )
    rounds[-1].labels.name = f"result_cluster_k_{count}"
    log = history(draft, space, rounds, "iteration")
    columns.place(draft.page("k", "working", number=count), log.items)
    return log
