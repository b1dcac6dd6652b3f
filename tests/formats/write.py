"""Writes the workbooks of the present format: `python -m tests.formats.write`.

Run it only until that format is released. From then on its files stand for what users have stored, and never change.
"""

import tempfile
from dataclasses import replace
from pathlib import Path

import xlcluster
from tests.support import edit
from xlcluster.audit.engines import resave
from xlcluster.building import save_plan
from xlcluster.examples.template import template
from xlcluster.format.settings import FORMAT_VERSION
from xlcluster.language import Language

FOLDER = Path(__file__).parent / str(FORMAT_VERSION)

TABLE = {
    "name": list("ABCDEFGHIJKLMN"),
    "kind": list("xxxxxyyyyzzzzy"),
    "age": [21, 24, 22, 27, 25, 44, 47, 41, 45, 66, 63, 69, 61, 35],
    "income": [1900, 2300, 2150, 2600, 2050, 5200, 5900, 4800, 5550, 3100, 2900, 3300, 3650, 3900],
    "visits": [8.5, 7.1, 9.2, 6.4, 7.7, 2.2, 3.1, 1.8, 2.6, 5.3, 4.4, 5.9, 4.8, 6.1],
}
SHORT = {heading: cells[::2] for heading, cells in TABLE.items()}
GAPPED = TABLE | {"age": [None, *TABLE["age"][1:]]}
LONG = [[row % 7 + 20 * (row % 2), row * 3 % 11] for row in range(200)]  # long enough for shared formulas
MATRIX = [[abs(one - other) for other in SHORT["age"]] for one in SHORT["age"]]


def results():
    dynamic = {"layout": "dynamic", "spare_rows": 2, "iterations": 5}
    return {
        "xyz-lesson-en": xlcluster.example("xyz"),
        "row-order-lesson-pt": xlcluster.example("row-order", "pt"),
        "farms-lesson-pt": xlcluster.example("farms", "pt"),
        "classes-pt": xlcluster.kmeans(TABLE, 3, class_column="kind", lang="pt"),
        "gaps-filled-en": xlcluster.kmeans(GAPPED, 2, missing="mean", start="partition", scale="range"),
        "logs-weights-en": xlcluster.kmeans(SHORT, 2, log="income", weights="age=2", scale="zscore-sample"),
        "dynamic-en": xlcluster.kmeans(SHORT, 2, describe_by="kind", **dynamic),
        "long-lesson-en": xlcluster.kmeans(LONG, 2, iterations=2, lesson=True),
        "sequential-gaps-dropped-pt-PT": xlcluster.sequential(GAPPED, 2, lang="pt-PT"),
        "ward-en": xlcluster.hierarchical(TABLE),
        "average-en": xlcluster.hierarchical(SHORT, 2, linkage="average"),
        "sampled-en": xlcluster.hierarchical(TABLE, 2, sample=6, lesson=True),
        "medoids-lesson-en": xlcluster.example("medoids"),
        "gower-lesson-pt": xlcluster.example("survey", "pt"),
        "matrix-en": xlcluster.kmedoids(MATRIX, 2, distances=True),
        "review-en": xlcluster.review(TABLE, "kind"),
        "choose-k-pt-PT": xlcluster.choose_k(SHORT, 3, lang="pt-PT"),
    }


def small_template():
    plan = template(Language("pt"))
    settings = replace(plan.settings, rows=16, variables=4, iterations=6)
    plan.inputs["input_data"] = plan.inputs["input_data"][: settings.rows, : settings.variables]
    plan.inputs["input_start"] = plan.inputs["input_start"][:, : settings.variables]
    return replace(plan, settings=settings)


def write_filled(blank, target):
    """Pasted into, and saved by LibreOffice."""
    variables = ["age", "income", "visits"]
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy.xlsx")
        copy.write_bytes(blank.read_bytes())
        filled = edit(
            copy,
            input_variables=[variables],
            input_names=TABLE["name"],
            input_data=list(zip(*map(TABLE.get, variables), strict=True)),
            input_clusters=["um", "dois", "três"],
        )
        (saved,) = resave([filled], Path(scratch, "saved"))
        target.write_bytes(saved.read_bytes())


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, result in results().items():
        result.save(FOLDER / f"{name}.xlsx", force=True)
    xlcluster.assign(FOLDER / "classes-pt.xlsx", SHORT, FOLDER / "assigned-pt.xlsx", force=True)
    blank = save_plan(small_template(), FOLDER / "template-pt.xlsx", force=True)
    write_filled(blank, FOLDER / "template-filled-pt.xlsx")
