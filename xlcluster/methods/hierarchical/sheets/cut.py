"""The cut, which turns the tree into clusters."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import EMPTY, Axis, Block, as_text, calc, define, echo, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.measures.quality import variance_ratio_formula
from xlcluster.methods.hierarchical.reference import merges_made
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.methods.hierarchical.tree import PERFECT, candidate_counts
from xlcluster.workbook.draft import Draft, Words
from xlcluster.workbook.inputs.clusters import Clusters, counts_up_to, usual_names
from xlcluster.workbook.inputs.space import Space


@dataclass(kw_only=True)
class Candidates:
    """The numbers of clusters that the automatic cut compares."""

    counts: Block
    sse: Block
    scores: Block
    is_best: Block


@dataclass(kw_only=True)
class Cut:
    wanted: Block  # a number of clusters, which wins over the threshold
    threshold: Block
    candidates: Candidates | None  # none for two rows
    done: Block  # merges below the cut
    count: Block  # clusters that it leaves
    labels: Block
    clusters: Clusters
    items: list[Item]  # its working
    naming: list[Item]  # the inputs that name the clusters

    @property
    def by_threshold(self) -> str:
        """The condition that the threshold decides the cut."""
        return f'AND({self.wanted}="",{self.threshold}<>"")'

    @property
    def is_by_threshold(self) -> bool:
        return bool(np.isnan(self.wanted.value) and not np.isnan(self.threshold.value))


def declare_cut(draft: Draft, space: Space, merges: Merges) -> Cut:
    tree = merges.tree
    rows = space.data.row_count
    wanted = draft.given("input_k", "wanted_clusters", (), np.nan, "count")
    threshold = draft.given("input_threshold", "threshold", (), np.nan)
    is_threshold = f'OR({threshold}="",AND(ISNUMBER({threshold}),{threshold}>=0))'
    usable = draft.checks.require("inputs", "cut", f'IF({wanted}="",{is_threshold},{counts_up_to(wanted, rows)}=1)')

    candidates = _candidates(space, merges)
    automatic = f"{rows}-1"
    if candidates:
        best = f"SUMPRODUCT({candidates.is_best}*{candidates.counts})"
        automatic = f"{rows}-MAX({best},1)"
    below_threshold = f"SUMPRODUCT(({merges.peaks}<={space.ties.limit(threshold)})*1)"
    formula = f'IF({wanted}<>"",{rows}-{wanted},IF({threshold}<>"",{below_threshold},{automatic}))'
    done = calc("merges_done", (), formula, merges_made(tree, draft.inputs), when=[usable], otherwise="0")
    count = calc("cluster_count", (), f"{rows}-{done}", tree.rows - int(done.value))
    draft.checks.require("results", "merged", f"{done}>0", done.value > 0)

    labels, labelling = _labels(space, merges, done)
    clusters, typed_names = _clusters(draft, tree.rows, count)
    assert typed_names.rows
    items: list[Item] = [
        draft.section("pseudo_f", candidates.scores) if candidates else None,
        Columns([candidates.counts, candidates.sse, candidates.scores, candidates.is_best]) if candidates else None,
        draft.section("cut", done),
        Facts([done, count], 2),
        labelling,
        Columns([clusters.numbers, clusters.names, clusters.in_use]),
    ]
    return Cut(
        wanted=wanted,
        threshold=threshold,
        candidates=candidates,
        done=done,
        count=count,
        labels=labels,
        clusters=clusters,
        items=items,
        naming=[draft.section("cluster_names"), Columns([echo(clusters.numbers, (typed_names.rows,)), typed_names])],
    )


def _candidates(space: Space, merges: Merges) -> Candidates | None:
    tree = merges.tree
    compared = candidate_counts(tree.rows)
    if not compared:
        return None
    axis = Axis("k", len(compared), first=compared.start)
    rows = space.data.row_count
    counts = numbering("cluster_count", axis)
    last_merges = tree.rows - counts.integers - 1
    sse = calc("sse", (axis,), f"INDEX({merges.sse},{rows}-{counts})", merges.sse.array[last_merges])

    total = merges.sse[-1]
    ratio = variance_ratio_formula(f"({total}-{sse})", sse, rows, counts)
    formula = f"IF({total}=0,0,IF({sse}>{total}*{space.ties.relative}^2,{ratio},{PERFECT:.0E}))"
    scores = calc("pseudo_f", (axis,), formula, np.nan_to_num(tree.pseudo_f()[last_merges]), "reach")
    # Of equal scores, the one with the fewest clusters wins.
    is_highest = f"{scores}>0,{scores}*{space.ties.leeway}>=MAX({scores[:]})"
    is_best = calc("is_best_cut", (axis,), "", last_merges + 1 == tree.merges_made(None, None))
    define(is_best, {0: f"IF(AND({is_highest}),1,0)", 1: f"IF(AND({is_highest},SUM({is_best[:axis]})=0),1,0)"})
    return Candidates(counts=counts, sse=sse, scores=scores, is_best=is_best)


def _labels(space: Space, merges: Merges, done: Block) -> tuple[Block, list[Item]]:
    """Clusters are numbered in the order of their lowest-ranked rows, so that sorting the data moves no number."""
    tree = merges.tree
    groups = merges.groups
    group = groups.axis
    point = space.data.point
    count = tree.rows
    ranks = groups.ranks.final

    lowest = calc("lowest_rank", (group,), "", tree.lowest(ranks.integers))
    parts = (f"INDEX({lowest[:group]},{part.number[group - count]})" for part in (merges.older, merges.younger))
    define(lowest, {0: f"{ranks[group]}", count: f"MIN({','.join(parts)})"})
    roots = calc("root", (group,), "", tree.roots(int(done.value)) + 1)
    formula = f"IF({groups.merged_at}<={done},{of_parent(space, merges, roots)},{groups.numbers})"
    define(roots, {0: formula, group.size - 1: f"{groups.numbers}"})

    values = lowest.integers[roots.integers[:count] - 1]
    leader = calc("lowest_rank_in_cluster", (point,), f"INDEX({lowest},{roots[point]})", values)
    opens = calc("opens_cluster", (point,), f"IF({leader}={ranks},1,0)", values == ranks.integers)
    formula = f"SUMPRODUCT({opens[:]}*({ranks[:]}<={leader}))"
    labels = calc("cluster", (point,), formula, tree.labels(int(done.value), ranks.integers), "cluster")
    return labels, [
        Columns([numbering("group", group), lowest, roots]),
        Columns([*space.data.row_headings(), leader, opens, labels]),
    ]


def of_parent(space: Space, merges: Merges, column: Block) -> str:
    """A column's cell for the group that absorbs this one. That is always further down, so it looks only there."""
    groups = merges.groups
    lines_down = f"{space.data.row_count}+{groups.merged_at}-{groups.numbers}"
    return f"INDEX({column[groups.axis + 1 :]},{lines_down})"


def _clusters(draft: Draft, most: int, count: Block) -> tuple[Clusters, Block]:
    """As many as there are rows. Those that the summary lists have names that the user may change."""
    axis = Axis("cluster", most, coloured=True)
    numbers = numbering("cluster", axis, "cluster")
    in_use = calc("cluster_used", (axis,), f"IF({numbers}<={count},1,0)", numbers.array <= count.value)
    listed = axis.twin(draft.settings.clusters)
    usual = usual_names(draft, most)
    typed = draft.given("input_clusters", "cluster_name", (listed,), usual[: listed.size], "name", width=16)
    made_up = draft.words("cluster", number=Words(f"{numbers}", "")).formula
    formulas = {0: f"{typed[axis]}&{EMPTY}", listed.size: made_up}
    words = [*as_text(typed.array), *usual[listed.size :]]
    names = axis.labels = calc("cluster_name", (axis,), formulas, words, when=[in_use], width=16)
    return Clusters(axis=axis, numbers=numbers, names=names, in_use=in_use), typed
