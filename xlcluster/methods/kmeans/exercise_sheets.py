"""The sheets of the k-means exercise."""

from __future__ import annotations

from xlcluster.methods.kmeans import KMeansSettings
from xlcluster.methods.kmeans.sheets import add_working
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.iterating.questions import add_centroid_questions


def add_exercise(draft: Draft, settings: KMeansSettings) -> None:
    working = add_working(draft, settings)
    (distances,) = next(step.blocks for step in reversed(draft.steps) if step.key == "distances")
    add_centroid_questions(draft, working.space, working.rounds[-1], distances)
