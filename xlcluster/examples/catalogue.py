"""Each example's data and options."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xlcluster import api
from xlcluster.language import InputError, Language, Message, speaking
from xlcluster.result import Result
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
_CORNERS = [[1, 1], [1, 4], [2, 1], [2, 4], [8, 1], [8, 4], [9, 1], [9, 4]]
_PEOPLE = [[22, 3100], [25, 3900], [24, 4300], [27, 3500], [63, 3200], [66, 4400], [61, 3400], [68, 4000]]
_ORDERED = [[4, 5], [7, 3], [10, 1], [3, 9], [9, 7], [7, 9], [9, 9]]


def _table(say: Language, name: str, values: ArrayLike, names: Sequence[str] = (), **more: Any) -> Table:
    array = np.array(values, dtype=float)
    variables = tuple(say(f"examples.{name}.variables").split("|"))
    named = TextColumn("", tuple(names)) if names else None
    return Table(array, variables, tuple(range(1, len(array) + 1)), names=named, **more)


def _letters(values: Sequence[object]) -> list[str]:
    return [chr(ord("A") + index) for index in range(len(values))]


def _irises(say: Language, name: str, rows: int, columns: slice) -> Table:
    """Edgar Anderson's measurements in cm, as published by R. A. Fisher (1936), from scikit-learn's copy."""
    cells = np.loadtxt(Path(__file__).with_name("iris.csv"), str, delimiter=",", skiprows=1, max_rows=rows)
    return _table(say, name, cells[:, columns], classes=TextColumn("", tuple(cells[:, -1].tolist())))


def _xyz(say: Language) -> Result:
    table = _table(say, "xyz", _XYZ, _letters(_XYZ), start=TextColumn(say("blocks.start_cluster"), tuple(_XYZ_START)))
    return api.kmeans(table, 2, start="column:start", lang=say.code)


def _shops(say: Language) -> Result:
    table = _table(say, "shops", _SHOPS, _letters(_SHOPS))
    result = api.kmeans(table, 3, start="rows:3,19,18", layout="dynamic", iterations=9, spare_rows=21, lang=say.code)
    result.recipe.inputs["input_clusters"][:3] = say("examples.shops.clusters").split("|")
    return result


def _lesson(name: str, result: Result, **more: Any) -> Result:
    plan = replace(result.recipe.plan, lesson=name, **more)
    return replace(result, recipe=replace(result.recipe, plan=plan))


def _bad_start(say: Language) -> Result:
    table = _table(say, "bad-start", _CORNERS, _letters(_CORNERS))
    return _lesson("bad-start", api.kmeans(table, 2, start="rows:1,2", iterations=4, lang=say.code))


def _unscaled(say: Language) -> Result:
    table = _table(say, "unscaled", _PEOPLE, _letters(_PEOPLE))
    return _lesson("unscaled", api.kmeans(table, 2, start="rows:4,8", iterations=5, lang=say.code), scaled=True)


def _row_order(say: Language) -> Result:
    table = _table(say, "row-order", _ORDERED, _letters(_ORDERED))
    return _lesson(
        "row-order", api.sequential(table, 2, start="rows:1,7", iterations=4, lang=say.code), reversible=True
    )


EXAMPLES: dict[str, Callable[[Language], Result]] = {
    "xyz": _xyz,
    "petals": lambda say: api.kmeans(_irises(say, "petals", 100, slice(2, 4)), 2, start="rows:18,19", lang=say.code),
    "iris": lambda say: api.kmeans(_irises(say, "iris", 150, slice(4)), 3, lang=say.code),
    "shops": _shops,
    "customers": lambda say: api.sequential(_table(say, "customers", _CUSTOMERS), 2, start="rows:1,5", lang=say.code),
    "farms": lambda say: api.hierarchical(_table(say, "farms", list(_FARMS.values()), list(_FARMS)), lang=say.code),
    "bad-start": _bad_start,
    "unscaled": _unscaled,
    "row-order": _row_order,
}


def example(name: str, lang: str = "en") -> Result:
    """One of the embedded examples, ready to save."""
    with speaking(lang) as say:
        if name not in EXAMPLES:
            raise InputError("errors.unknown_example", name=name, choices=tuple(EXAMPLES))
        result = EXAMPLES[name](say)
    provenance = replace(result.recipe.provenance, source=Message(f"examples.{name}.source"))
    return replace(result, recipe=replace(result.recipe, provenance=provenance))
