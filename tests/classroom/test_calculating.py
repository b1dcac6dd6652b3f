"""Cells reach the engine in rectangles."""

from hypothesis import given
from hypothesis import strategies as st

from xlcluster.classroom.marking.calculating import Calculator
from xlcluster.classroom.model import Model

EVERY_CELL = [(sheet, row, column) for sheet in ("One", "Two") for row in range(3) for column in range(3)]


@given(st.sets(st.sampled_from(EVERY_CELL)))
def test_a_case_of_any_shape_changes_its_own_cells_and_no_others(chosen):
    before = dict.fromkeys(EVERY_CELL, -1.0)
    case = {where: float(number) for number, where in enumerate(chosen)}
    total = "One", 5, 0
    calculator = Calculator(Model(constants=before, formulas={total: "SUM(A1:C3,Two!A1:C3)"}))
    calculator.calculate({}, [total])
    after = before | case
    assert calculator.calculate(case, [*EVERY_CELL, total]) == after | {total: sum(after.values())}
