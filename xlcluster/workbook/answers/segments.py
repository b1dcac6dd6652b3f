"""One printed page for a manager: each cluster's size, its means beside those of all rows, and a sentence."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xlcluster.grid.blocks import Axis, Block, as_text, calc, constant, echo, numbering
from xlcluster.grid.book import Highlight
from xlcluster.grid.items import Columns, Facts, Gap, Panel, Text
from xlcluster.measures import arrays
from xlcluster.workbook.answers.membership import Membership
from xlcluster.workbook.draft import Draft, Words
from xlcluster.workbook.inputs.space import Space

# In standard deviations from the mean of all rows.
_NOTABLE = 0.25
_STRONG = 0.75
_TIE_BREAK = 1e-7  # of differences rounded to 4 decimals, so that the earlier variable is named first


@dataclass(kw_only=True)
class _Differences:
    means: Block  # variables by clusters, in original units
    overall: Block
    deviation: Block
    scores: Block


def add_segments(draft: Draft, space: Space, members: Membership) -> None:
    """Call it after the summary, whose status it repeats, so that a printout cannot hide a failed check."""
    data = space.data
    cluster = members.clusters.axis.twin(draft.settings.clusters)
    shown = [members.occupied[cluster]]
    names = echo(members.clusters.names, (None, cluster), look="text", when=shown)
    names.look = "cluster_header"
    sizes = echo(members.sizes, (None, cluster), look="whole", when=shown)
    shares = calc(
        "share",
        sizes.axes,
        f"{sizes}/{data.row_count}",
        arrays.ratio(sizes.values, data.row_count.value),
        "percent",
        when=shown,
    )
    found = _differences(draft, space, members, cluster)
    notable = constant("notable_difference", (), _NOTABLE, "plain")
    strong = constant("strong_difference", (), _STRONG, "plain")
    ids = numbering("number", data.variable)
    ranks = calc(
        "ranked_difference",
        found.scores.axes,
        f"ROUND({found.scores},4)*(1-{ids}*{_TIE_BREAK:.0E})",
        np.round(found.scores.values, 4) * (1 - ids.values * _TIE_BREAK),
        "ratio",
    )
    highs = _standing_out(draft, space, ranks, notable, "high")
    lows = _standing_out(draft, space, ranks, notable, "low")

    page = draft.page("segments", "front")
    page.prints_first_band_only = True
    page.add(
        Text(echo(draft.checks.stated), "note", 1),
        *(
            Text(_sentence(draft, members, names, highs[-1], lows[-1], index), "sentence", 1)
            for index in range(cluster.size)
        ),
        Gap(),
        Columns(
            [data.variable_names(), found.overall, found.means],
            headings={found.means: names},
            above=[{found.means: sizes}, {found.means: shares}],
        ),
    )
    page.add(Gap(), draft.section("segment_working"), Facts([notable, strong], 4))
    page.add_band(
        Panel([Columns([data.variable_names(), found.deviation, found.scores, ids, ranks])]),
        Panel([Columns([echo(members.clusters.numbers, (cluster,)), *highs, *lows])]),
    )
    for sign, side in (("", "high"), ("-", "low")):
        page.highlights.append(Highlight([found.means], f"{sign}{found.scores}>={strong}", f"very_{side}"))
        page.highlights.append(
            Highlight([found.means], f"AND({sign}{found.scores}>={notable},{sign}{found.scores}<{strong})", side)
        )


def _differences(draft: Draft, space: Space, members: Membership, cluster: Axis) -> _Differences:
    data = space.data
    values = space.reference.scaling.filled
    flags = [draft.checks.ok, data.variable_used]
    count = max(len(values), 1)
    overall = calc("all_rows", (data.variable,), f"AVERAGE({space.original})", values.sum(axis=0) / count, when=flags)
    varies = values.max(axis=0, initial=-np.inf) > values.min(axis=0, initial=np.inf)
    spread = np.sqrt(np.square(values - overall.array).sum(axis=0) / count) * varies
    formula = f"IF(MAX({space.original})>MIN({space.original}),STDEVP({space.original}),0)"
    deviation = calc("deviation", (data.variable,), formula, spread, when=flags, otherwise="0")
    means = calc(
        "mean",
        (data.variable, cluster),
        f"AVERAGEIF({members.final},{members.clusters.numbers[cluster]},{space.original})",
        arrays.means(values, members.array, np.zeros((cluster.size, data.variable.size))).T,
        when=[members.occupied[cluster], data.variable_used],
        meaning="segment_mean",
    )
    scores = calc(
        "standardised",
        means.axes,
        f"IF({deviation}>0,({means}-{overall})/{deviation},0)",
        np.nan_to_num(arrays.ratio(means.values - overall.values, deviation.values)),
        "ratio",
        when=[members.occupied[cluster]],
        otherwise="0",
    )
    return _Differences(means=means, overall=overall, deviation=deviation, scores=scores)


def _standing_out(draft: Draft, space: Space, ranks: Block, notable: Block, side: str) -> list[Block]:
    """Each cluster's two highest or lowest variables, where they are notable, and the phrase that names them."""
    cluster = ranks.columns
    assert cluster
    labels = space.data.labels
    function, sign = ("LARGE", 1) if side == "high" else ("SMALL", -1)
    signed = sign * ranks.values
    order = np.argsort(-signed, axis=0, kind="stable")
    picks = []
    for place in range(min(2, len(order))):
        value = f"{function}({ranks},{place + 1})"
        formula = f'IF({"-" * (sign < 0)}{value}>={notable},INDEX({labels},MATCH({value},{ranks},0))&"","")'
        is_notable = signed[order[place], np.arange(cluster.size)] >= _NOTABLE
        names = np.where(is_notable, as_text(labels.array)[order[place]], "")
        picks.append(calc(f"{side}_{place + 1}", (cluster,), formula, names))

    def phrase(first: Words, second: Words | None) -> Words:
        return draft.words(side, names=draft.words("both", first=first, second=second) if second else first)

    first = draft.each(picks[0])
    formula = phrase(first, None).formula
    if len(picks) > 1:
        formula = f'IF({picks[1]}="",{formula},{phrase(first, draft.each(picks[1])).formula})'
    named = [
        [draft.each("", name) for name in pair if name] for pair in zip(*(pick.array for pick in picks), strict=True)
    ]
    values = [phrase(pair[0], pair[1] if pair[1:] else None).value if pair else "" for pair in named]
    return [
        *picks,
        calc(f"{side}_phrase", (cluster,), f'IF({picks[0]}="","",{formula})', np.array(values, dtype=object)),
    ]


def _sentence(draft: Draft, members: Membership, names: Block, highs: Block, lows: Block, index: int) -> Block:
    high = highs[index]
    low = lows[index]
    typical = draft.words("near_overall")
    formula = f'IF({high}&{low}="",{typical.formula},{high}&IF(OR({high}="",{low}=""),"",", ")&{low})'
    traits = ", ".join(filter(None, (highs.array[index], lows.array[index]))) or typical.value
    words = draft.words("segment", name=draft.each(names[index], names.array[index]), traits=Words(formula, traits))
    is_shown = members.occupied.array[index] == 1
    return calc("sentence", (), f'IF({members.occupied[index]}=1,{words.formula},"")', words.value * int(is_shown))
