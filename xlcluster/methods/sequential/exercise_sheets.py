"""The sheets of the sequential k-means exercise."""

from __future__ import annotations

from xlcluster.methods.sequential import SequentialSettings
from xlcluster.methods.sequential.sheets import add_working
from xlcluster.workbook.draft import Draft
from xlcluster.workbook.iterating.questions import add_centroid_questions


def add_exercise(draft: Draft, settings: SequentialSettings) -> None:
    working = add_working(draft, settings)
    last = working.rounds[-1]
    add_centroid_questions(draft, working.space, last, last.distances)
