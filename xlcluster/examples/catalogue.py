"""Each example's data and options."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xlcluster.language import InputError, Language, Message, speaking
from xlcluster.methods.method import Method
from xlcluster.methods.registry import hierarchical, kmeans, kmedoids, sequential
from xlcluster.methods.result import Result
from xlcluster.table import Table, TextColumn

_XYZ = [[2, 3, 1], [8, 7, 9], [3, 1, 2], [7, 9, 8], [4, 5, 4], [9, 8, 6], [1, 2, 4], [6, 6, 7], [2, 5, 3], [8, 9, 10]]
_XYZ_START = "1121221122"
_SHOPS = [[12, 48], [15, 55], [9, 41], [18, 60], [14, 38], [20, 47], [34, 22], [41, 18], [38, 29], [45, 24], [31, 33]]
_SHOPS += [[48, 15], [52, 58], [58, 66], [47, 63], [61, 54], [55, 72], [42, 50], [27, 40]]
_CUSTOMERS = [[2, 2], [3, 4], [6, 8], [7, 10], [10, 14], [9, 10], [7, 9]]
_FARMS: dict[str, list[float]] = {
    "Ruchyi": [597, 390, 20.6, 72],
    "Bugry": [353, 96, 12.1, 30],
    "Prigorodnoye": [403, 84, 20.6, 26],
    "Avloga": [231, 71, 15.1, 74],
    "Vladimirskoye": [330, 114, 14.8, 159],
    "Vygorskoye": [540, 235, 24, 26],
    "Prinemanskoye": [372, 461, 33.2, 85],
    "Shcheglovo": [393, 113, 15, 62],
}
_WITH_OUTLIER = [[2, 3], [3, 3], [3, 2], [1, 1], [1, 3], [9, 5], [7, 5], [8, 8], [6, 8], [14, 10]]
_CORNERS = [[1, 1], [1, 4], [2, 1], [2, 4], [8, 1], [8, 4], [9, 1], [9, 4]]
_PEOPLE = [[22, 3100], [25, 3900], [24, 4300], [27, 3500], [63, 3200], [66, 4400], [61, 3400], [68, 4000]]
_ORDERED = [[4, 5], [7, 3], [10, 1], [3, 9], [9, 7], [7, 9], [9, 9]]


@dataclass(frozen=True)
class _Data:
    values: ArrayLike
    names: Sequence[str] = ()
    classes: Sequence[str] = ()
    start: Sequence[str] = ()

    def table(self, variables: Sequence[str], say: Language) -> Table:
        values = np.array(self.values, dtype=float)
        return Table(
            values=values,
            variables=tuple(variables),
            source_rows=tuple(range(1, len(values) + 1)),
            names=TextColumn("", tuple(self.names)) if self.names else None,
            classes=TextColumn("", tuple(self.classes)) if self.classes else None,
            start=TextColumn(say("examples.start_heading"), tuple(self.start)) if self.start else None,
        )


@dataclass(frozen=True, kw_only=True)
class Example:
    method: Method[Any]
    data: Callable[[], _Data] | None  # without it, the example is read from its file in the reader's language
    options: Mapping[str, object]
    scale: str = "none"
    lesson: bool = True
    settings: Mapping[str, Any] = field(default_factory=dict)  # that no option sets
    names_clusters: bool = False


def _lettered(values: Sequence[Sequence[float]], start: str = "") -> _Data:
    return _Data(values, names=ascii_uppercase[: len(values)], start=start)


def _irises(rows: int, columns: slice) -> _Data:
    """Edgar Anderson's measurements in cm, as published by R. A. Fisher (1936), from scikit-learn's copy."""
    cells = np.loadtxt(Path(__file__).with_name("iris.csv"), str, delimiter=",", skiprows=1, max_rows=rows)
    return _Data(cells[:, columns], classes=cells[:, -1].tolist())


EXAMPLES = {
    "xyz": Example(
        method=kmeans,
        data=lambda: _lettered(_XYZ, _XYZ_START),
        options={"k": 2, "start": "column:start"},
    ),
    "petals": Example(
        method=kmeans,
        data=lambda: _irises(100, slice(2, 4)),
        options={"k": 2, "start": "rows:18,19"},
        lesson=False,
    ),
    "iris": Example(
        method=kmeans,
        data=lambda: _irises(150, slice(4)),
        options={"k": 3},
        lesson=False,
    ),
    "shops": Example(
        method=kmeans,
        data=lambda: _lettered(_SHOPS),
        options={"k": 3, "start": "rows:3,19,18", "layout": "dynamic", "iterations": 9, "spare_rows": 21},
        names_clusters=True,
    ),
    "buyers": Example(
        method=kmeans,
        data=None,
        options={"k": 3, "log": "all", "describe_by": "2..4"},
        scale="auto",
        lesson=False,
    ),
    "customers": Example(
        method=sequential,
        data=lambda: _Data(_CUSTOMERS),
        options={"k": 2, "start": "rows:1,5"},
    ),
    "farms": Example(
        method=hierarchical,
        data=lambda: _Data(list(_FARMS.values()), names=list(_FARMS)),
        options={"linkage": "centroid", "threshold": 2},
        scale="zscore",
    ),
    "medoids": Example(
        method=kmedoids,
        data=lambda: _lettered(_WITH_OUTLIER),
        options={"k": 2, "start": "rows:1,2", "distance": "manhattan", "iterations": 4},
    ),
    "survey": Example(
        method=kmedoids,
        data=None,
        options={"k": 3, "distance": "gower"},
        scale="auto",
    ),
    "bad-start": Example(
        method=kmeans,
        data=lambda: _lettered(_CORNERS),
        options={"k": 2, "start": "rows:1,2", "iterations": 4},
    ),
    "unscaled": Example(
        method=kmeans,
        data=lambda: _lettered(_PEOPLE),
        options={"k": 2, "start": "rows:4,8", "iterations": 5},
        settings={"scaled": True},
    ),
    "row-order": Example(
        method=sequential,
        data=lambda: _lettered(_ORDERED),
        options={"k": 2, "start": "rows:1,7", "iterations": 4},
        settings={"reversible": True},
    ),
}


def example(name: str, lang: str = "en", *, lesson: bool | None = None) -> Result:
    """One of the embedded examples, ready to save. The small ones are lessons, unless `lesson` is false."""
    with speaking(lang) as say:
        if not isinstance(name, str) or name not in EXAMPLES:
            raise InputError("errors.unknown_example", name=name, choices=tuple(EXAMPLES))
    chosen = EXAMPLES[name]
    table: Table | Path = Path(__file__).with_name(f"{name}-{say.code[:2]}.csv")
    if chosen.data:
        table = chosen.data().table(say(f"examples.{name}.variables").split("|"), say)
    is_lesson = chosen.lesson if lesson is None else lesson
    result = chosen.method(table, scale=chosen.scale, lesson=is_lesson, lang=say.code, **chosen.options)
    if chosen.names_clusters:
        result.plan.inputs["input_clusters"][: result.k] = say(f"examples.{name}.clusters").split("|")
    settings = replace(result.plan.settings, example=name, **chosen.settings)
    return replace(result, plan=replace(result.plan, settings=settings, source=Message(f"examples.{name}.source")))
