"""Seconds for each method on small, large and wide tables: by command, by the API, and in LibreOffice."""

import xlcluster
from tests.benchmarks.recalculation import start_up
from tests.benchmarks.timing import Figure, command, libreoffice, seconds, table

SHAPES = {
    "kmeans": [(150, 4), (50_000, 4), (300, 150)],
    "sequential": [(150, 4), (2000, 4), (100, 60)],
    "hierarchical": [(30, 4), (300, 4), (60, 150)],
    "choose-k": [(150, 4), (3000, 4), (150, 60)],
}


def measure(folder, *methods):
    idle = start_up(folder)
    for method in methods or SHAPES:
        for rows, variables in SHAPES[method]:
            yield from _one_table(folder, method, rows, variables, idle)


def _one_table(folder, method, rows, variables, idle):
    data = table(folder, rows, variables, 4)
    out = folder / "out.xlsx"
    k = [] if method == "choose-k" else [4]
    cluster = getattr(xlcluster, method.replace("-", "_"))
    label = f"{method} {rows} x {variables}"
    yield Figure(f"{label}: command", command(method, data, *(k and ["-k", *k]), "-o", out, "--force").seconds)
    yield Figure(f"{label}: API", seconds(lambda: cluster(data, *k).save(out, force=True)))
    yield Figure(f"{label}: LibreOffice", libreoffice(out, repeats=1) - idle)
    yield Figure(f"{label}: file, MB", out.stat().st_size / 2**20)
