"""The cut, which turns the tree into clusters."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import EMPTY, Axis, Block, as_text, calc, define, echo, numbering
from xlcluster.grid.items import Columns, Facts, Item
from xlcluster.methods.hierarchical.reference import merges_made
from xlcluster.methods.hierarchical.sheets.leaves import Leaves
from xlcluster.methods.hierarchical.sheets.merges import Merges
from xlcluster.methods.hierarchical.tree import candidate_counts
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.inputs.clusters import Clusters, counts_up_to, usual_names


@dataclass(kw_only=True)
class Candidates:
    """The numbers of clusters that the automatic cut compares."""

    rule: str  # the key of its score
    counts: Block
    compared: Block  # flags: the table has rows enough for so many
    scores: Block
    is_best: Block


@dataclass(kw_only=True)
class Cut:
    wanted: Block  # a number of clusters, which wins over the threshold
    threshold: Block
    candidates: Candidates
    done: Block  # merges below the cut
    count: Block  # clusters that it leaves
    labels: Block  # of the leaves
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


def declare_cut(draft: Draft, leaves: Leaves, merges: Merges) -> Cut:
    rows = leaves.count
    wanted = draft.given("input_k", "wanted_clusters", (), np.nan, "count")
    threshold = draft.given("input_threshold", "threshold", (), np.nan)
    is_threshold = f'OR({threshold}="",AND(ISNUMBER({threshold}),{threshold}>=0))'
    usable = draft.checks.require("inputs", "cut", f'IF({wanted}="",{is_threshold},{counts_up_to(wanted, rows)}=1)')

    candidates = _candidates(leaves, merges)
    automatic = f"MAX({rows}-MAX(SUMPRODUCT({candidates.is_best}*{candidates.counts}),1),0)"
    # A template's spare merges are blank, and a blank counts as above any number.
    below_threshold = f"SUMPRODUCT(({merges.peaks}<={leaves.space.ties.limit(threshold)})*1)"
    formula = f'IF({wanted}<>"",{rows}-{wanted},IF({threshold}<>"",{below_threshold},{automatic}))'
    made = merges_made(leaves.settings, draft.inputs, leaves.tree) if rows.value else 0
    done = calc("merges_done", (), formula, made, when=[usable], otherwise="0")
    count = calc("cluster_count", (), f"{rows}-{done}", int(rows.value) - made)
    draft.checks.require("results", "merged", f"{done}>0", made > 0)

    labels, labelling = _labels(leaves, merges, done)
    clusters, typed_names = _clusters(draft, leaves, count)
    assert typed_names.rows
    items: list[Item] = [
        draft.section(f"cut_by_{candidates.rule}", candidates.scores),
        Columns([candidates.counts, candidates.compared, candidates.scores, candidates.is_best]),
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


def _candidates(leaves: Leaves, merges: Merges) -> Candidates:
    tree = leaves.tree
    rows = leaves.count
    axis = Axis("k", max(len(candidate_counts(tree.rows)), 1), first=2)
    counts = numbering("cluster_count", axis)
    formula = f"IF(AND({counts}<={rows}-1,{counts}<=MAX(2,{rows}/2)),1,0)"
    compared = calc("cut_compared", (axis,), formula, np.isin(counts.integers, candidate_counts(int(rows.value))))

    last_merge = f"{rows}-{counts}"
    if merges.squares:
        rule = "pseudo_f"
        formula = f"IF(MAX({merges.squares.sse})>0,INDEX({merges.squares.pseudo_f},{last_merge}),0)"
    else:
        rule = "rise"
        below, above = (f"INDEX({merges.peaks},{merge})" for merge in (last_merge, f"{last_merge}+1"))
        formula = f"IF({above}>{leaves.space.ties.limit(below)},{above}-{below},0)"
    values = np.resize(tree.cut_scores(leaves.settings.has_means), axis.size)
    scores = calc(rule, (axis,), formula, values, "reach", when=[compared], otherwise="0")

    # Of equal scores, the one with the fewest clusters wins.
    is_highest = f"{scores}>0,{scores}*{leaves.space.ties.leeway}>=MAX({scores[:]})"
    is_best = calc("is_best_cut", (axis,), "", counts.integers == tree.best_count(leaves.settings.has_means))
    define(is_best, {0: f"IF(AND({is_highest}),1,0)", 1: f"IF(AND({is_highest},SUM({is_best[:axis]})=0),1,0)"})
    return Candidates(rule=rule, counts=counts, compared=compared, scores=scores, is_best=is_best)


def _labels(leaves: Leaves, merges: Merges, done: Block) -> tuple[Block, list[Item]]:
    """Clusters are numbered in the order of their lowest-ranked rows, so that sorting the data moves no number."""
    tree = leaves.tree
    groups = merges.groups
    leaf = leaves.axis
    ranks = groups.ranks.final
    used = [leaves.used]

    lowest = groups.lowest("lowest_rank", ranks)
    roots = groups.column("root", tree.roots(int(done.value)) + 1)
    is_absorbed = f"AND({groups.merged_at}>0,{groups.merged_at}<={done})"
    formula = f"IF({is_absorbed},{groups.of_parent(roots)},{groups.numbers})"
    groups.fill(roots, {0: formula, groups.axis.size - 1: f"{groups.numbers}"})

    values = lowest.integers[roots.integers[: tree.rows] - 1]
    leader = calc("lowest_rank_in_cluster", (leaf,), f"INDEX({lowest},{roots[leaf]})", values, when=used)
    opens = calc("opens_cluster", (leaf,), f"IF({leader}={ranks},1,0)", values == ranks.integers)
    formula = f"SUMPRODUCT({opens[:]}*({ranks[:]}<={leader}))"
    labels = calc("cluster", (leaf,), formula, tree.labels(int(done.value), ranks.integers), "cluster", when=used)
    return labels, [
        Columns([numbering("group", groups.axis), lowest, roots]),
        Columns([numbering("group", leaf), leader, opens, labels]),
    ]


def _clusters(draft: Draft, leaves: Leaves, count: Block) -> tuple[Clusters, Block]:
    """There is room for one a row, unless other rows must be measured against each. The first can be renamed."""
    settings = leaves.settings
    axis = Axis("cluster", settings.clusters if settings.sample else settings.rows, coloured=True)
    numbers = numbering("cluster", axis, "cluster")
    in_use = calc("cluster_used", (axis,), f"IF({numbers}<={count},1,0)", numbers.array <= count.value)
    listed = axis.twin(settings.clusters)
    usual = usual_names(draft, axis.size)
    typed = draft.given("input_clusters", "cluster_name", (listed,), usual[: listed.size], "name", width=16)
    made_up = draft.words("cluster", number=draft.each(numbers)).formula
    formulas = {0: f"{typed[axis]}&{EMPTY}", listed.size: made_up}
    words = [*as_text(typed.array), *usual[listed.size :]]
    names = axis.labels = calc("cluster_name", (axis,), formulas, words, when=[in_use], width=16)
    return Clusters(axis=axis, numbers=numbers, names=names, in_use=in_use), typed
