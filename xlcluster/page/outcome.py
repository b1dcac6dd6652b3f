"""A result as the page shows it: what the terminal says, the sizes and centroids, and the points of a chart."""

from __future__ import annotations

import numpy as np

from xlcluster.language import Language
from xlcluster.measures import components
from xlcluster.measures.arrays import Floats, Integers
from xlcluster.measures.quality import sample_rows
from xlcluster.methods.result import Result
from xlcluster.reference.points import stored_points
from xlcluster.table import Holds

_MOST_POINTS = 1000
_DIGITS = 4
_NONE = "–"


def outcome(result: Result, say: Language) -> dict[str, object]:
    warnings = [say.say(warning) for warning in result.warnings]
    # The reader's notes stand beside the table.
    said_elsewhere = {*warnings, *map(say.say, result.table.notes)}
    lines = [line for line in result.summary() if line not in said_elsewhere]
    if not result.converged:
        return {"lines": [], "warnings": [*lines, *warnings]}
    return {"lines": lines, "warnings": warnings, "clusters": _clusters(result, say), "chart": _chart(result, say)}


def _clusters(result: Result, say: Language) -> dict[str, object]:
    """A column for each cluster, and a row for each variable."""
    return {
        "headings": ["", *result.cluster_names],
        "sizes": [say("blocks.size"), *map(str, result.sizes.tolist())],
        "title": Language(say.code, result.plan.settings.centres)("charts.centroids"),
        "centres": _centroids(result, say) if result.medoids is None else _medoids(result, result.medoids - 1, say),
    }


def _centroids(result: Result, say: Language) -> list[list[str]]:
    if not result.plan.settings.has_means:
        return []
    return [[name, *_aligned(values, say)] for name, values in zip(result.variables, result.centroids.T, strict=True)]


def _medoids(result: Result, rows: Integers, say: Language) -> list[list[str]]:
    """Each is a row of the table, so it has a name, and values that may be words."""
    table = result.table
    names = [table.names.cells[row] if table.names else str(row + 1) for row in rows.tolist()]
    lines = [[say("blocks.name" if table.names else "blocks.row"), *names]]
    if table.holds is not Holds.DISTANCES:
        for name, cells in zip(table.variables, table.cells()[rows].T.tolist(), strict=True):
            lines.append([name, *(_as_written(cell, say) for cell in cells)])
    return lines


def _as_written(cell: str | float | None, say: Language) -> str:
    if isinstance(cell, str):
        return cell
    return _NONE if cell is None or np.isnan(cell) else say.number(cell, 12)


def _aligned(values: Floats, say: Language) -> list[str]:
    """With the same decimals in each."""
    largest = float(np.nanmax(np.abs(values))) or 1
    decimals = max(_DIGITS - 1 - int(np.floor(np.log10(largest))), 0)
    spec = f".{decimals}f" if 1e-4 < largest < 1e12 else f".{_DIGITS - 1}e"
    mark = say("formulas.decimal_mark")
    return [_NONE if np.isnan(value) else format(value, f"z{spec}").replace(".", mark) for value in values]


def _chart(result: Result, say: Language) -> dict[str, object]:
    """On the workbook's own axes. With one variable, each cluster gets a line of its own."""
    settings = result.plan.settings
    if not settings.has_means:  # nor anywhere to plot a row
        return {"title": say("page.sizes_chart"), "bars": result.sizes.tolist()}
    plotted = list(settings.chart_variables)
    has_components = settings.components
    if len(set(plotted)) < min(len(result.variables), 2):  # the workbook has no scatter chart, so it chose none
        plotted = [0, 1]
        has_components = len(result.variables) >= components.FEWEST_VARIABLES
    titles, rows, middles = _on_components(result, say) if has_components else _on_variables(result, plotted)
    points = np.column_stack([rows, result.labels])
    centres = np.column_stack([middles, np.arange(1, result.k + 1)])
    if len(result.variables) == 1:
        titles[1] = say("blocks.cluster")
        points[:, 1] = points[:, 2]
        centres[:, 1] = centres[:, 2]
    title = say("page.chart")
    if len(points) > _MOST_POINTS:
        title = say("charts.sample", title=title, count=_MOST_POINTS)
    return {
        "title": say("page.with_centres", title=title),
        "axes": titles,
        "points": _complete(points[sample_rows(len(points), _MOST_POINTS)]),
        "centres": _complete(centres),
    }


def _on_variables(result: Result, plotted: list[int]) -> tuple[list[str], Floats, Floats]:
    """The axes' titles, and where the rows and the centres stand on them."""
    return [result.variables[at] for at in plotted], result.table.values[:, plotted], result.centroids[:, plotted]


def _on_components(result: Result, say: Language) -> tuple[list[str], Floats, Floats]:
    points = stored_points(result.plan.settings, result.plan.inputs)
    found = components.first_two(components.covariances(points.array))
    loadings = np.column_stack([component.loadings for component in found])
    origin = points.array.mean(axis=0)
    titles = [
        say("live.component", number=number, percent=round(100 * component.share))
        for number, component in enumerate(found, 1)
    ]
    return titles, (points.array - origin) @ loadings, (points.scaling.apply(result.centroids) - origin) @ loadings


def _complete(rows: Floats) -> object:
    """Each is [x, y, cluster]."""
    return rows[~np.isnan(rows).any(axis=1)].tolist()
