"""The sheets of the k-medoids exercise."""

from __future__ import annotations

from xlcluster.grid.blocks import Block
from xlcluster.methods.kmedoids import KMedoidsSettings
from xlcluster.methods.kmedoids.sheets import Working, add_working
from xlcluster.workbook.asking import exercise_page, question, questions
from xlcluster.workbook.draft import Draft


def add_exercise(draft: Draft, settings: KMedoidsSettings) -> None:
    working = add_working(draft, settings)
    asked = [_worst_fit(working), _next_medoid(working)]
    exercise_page(draft, "medoid_questions", "working").add(questions(draft, asked), columns=8)


def _worst_fit(working: Working) -> Block:
    nearest = working.sheets[-1].nearest
    leeway = working.pairs.space.ties.leeway
    formula = f"SUMPRODUCT(MATCH(1,({nearest}*{leeway}>=MAX({nearest}))*1,0))"
    return question("far_from_medoid", formula, int((nearest.array * leeway.value >= nearest.array.max()).argmax()) + 1)


def _next_medoid(working: Working) -> Block:
    """The member of cluster 1 whose total is the second least. With only its medoid in it, that is the answer."""
    totals = working.sheets[-1].totals
    own = totals[:, 0]
    values = totals.values[:, 0]
    members = sorted(values[values == values])
    second = members[:2][-1]
    formula = f"MATCH(SMALL({own},MIN(2,COUNT({own}))),{own},0)"
    return question("next_medoid", formula, int((values == second).argmax()) + 1)
