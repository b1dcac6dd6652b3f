"""`python -m tests.every_kind FOLDER` writes a workbook of every method and layout, for an outside validator."""

import sys
from pathlib import Path

import pandas as pd

import xlcluster
from tests.sheets.methods import WITH_REVIEW
from tests.support import blobs
from xlcluster.building import save_plan
from xlcluster.cli import main
from xlcluster.examples.template import template
from xlcluster.language import Language


def write_all(folder):
    # Over 200 rows, so that columns of formulas are stored once.
    frame = pd.DataFrame(blobs(210, 3, 6) * [1, 2, 90], columns=["x", "y", "z"]).assign(kind=list("abc") * 70)
    for name, cluster in WITH_REVIEW.items():
        rows = 40 if name in ("hierarchical", "kmedoids") else 210
        known = {"describe_by" if name == "review" else "class_column": "kind"}
        cluster(frame[:rows], 6, **known).save(folder / f"{name}.xlsx")
        cluster(frame[:8], 2, lesson=True, lang="pt").save(folder / f"{name}-lesson.xlsx")
    xlcluster.kmedoids(frame[:40], 3, distance="gower").save(folder / "categories.xlsx")
    xlcluster.kmedoids(frame[["x", "y", "z"]][:20] > 0, 2, distance="jaccard").save(folder / "answers.xlsx")
    xlcluster.kmedoids([[0], [3, 0], [8, 7, 0], [12, 11, 5, 0]], 2).save(folder / "matrix.xlsx")
    xlcluster.assign(folder / "steps.xlsx", frame, folder / "assigned.xlsx")
    xlcluster.assign(folder / "categories.xlsx", frame, folder / "assigned-categories.xlsx")
    save_plan(template(Language("en")), folder / "template.xlsx", force=False)
    for method in ("kmeans", "sequential", "hierarchical", "kmedoids"):
        exercise = folder / f"{method}-exercise"
        xlcluster.exercise(method, frame[["x", "y"]], ["Student A"], exercise)
    assert main(["grade", str(exercise), str(exercise / "keys"), "-o", str(folder / "marks.xlsx")]) == 0


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
