"""Seconds for each method on small, large and wide tables: by command, by the API, and in LibreOffice."""

import xlcluster
from tests.benchmarks.recalculation import start_up
from tests.benchmarks.timing import command, libreoffice, seconds, table

SHAPES = {
    "kmeans": [(150, 4), (50_000, 4), (300, 150)],
    "sequential": [(150, 4), (2000, 4), (100, 60)],
    "hierarchical": [(30, 4), (300, 4), (60, 150)],
    "choose-k": [(150, 4), (3000, 4), (150, 60)],
}


def measure(folder):
    idle, out, figures = start_up(folder), folder / "out.xlsx", {}
    for method, shapes in SHAPES.items():
        for rows, variables in shapes:
            data, k = table(folder, rows, variables, 4), {} if method == "choose-k" else {"k": 4}
            run, label = getattr(xlcluster, method.replace("-", "_")), f"{method} {rows} x {variables}"
            figures[f"{label}: command"] = command(
                method, data, *(["-k", 4] if k else []), "-o", out, "--force"
            ).seconds
            figures[f"{label}: API"] = seconds(lambda: run(data, **k).save(out, force=True))  # noqa: B023
            figures[f"{label}: LibreOffice"] = libreoffice(out, repeats=1) - idle
            figures[f"{label}: file, MB"] = out.stat().st_size / 2**20
    return figures
