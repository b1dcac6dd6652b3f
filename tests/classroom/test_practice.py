"""What a practice workbook says as the student works."""

import numpy as np
import pytest

from tests.classroom.students import DO, Desk, do_hierarchical, do_kmeans, do_sequential, iterations, mark
from tests.support import AGAIN_IN_LIBREOFFICE, calculate, needs_libreoffice
from xlcluster.notation.addresses import address

OPENINGS = ("Not done", "Right", "First finish", "Check again")


class Screen:
    def __init__(self, desk, tmp_path, engine="formualizer"):
        self.desk = desk
        self.found = calculate(desk.save(tmp_path / "practice.xlsx"), engine)
        words = [value for cells in self.found.values.values() for value in cells.values()]
        self.lines = [each for each in words if isinstance(each, str) and each.startswith(OPENINGS)]
        self.advice = [line for line in self.lines if line.startswith("Check again")]

    def red_cells(self):
        """By following each highlight's own formula to the cells that it reads."""
        red = set()
        for sheet in self.desk.book:
            for highlight in sheet.conditional_formatting:
                for rule in (rule for rule in highlight.rules if rule.formula[0].startswith("INDEX(")):
                    states = np.ravel(self.found[rule.formula[0].removeprefix("INDEX(").partition(",")[0]])
                    (area,) = highlight.sqref.ranges
                    cells = (address(row - 1, column - 1) for row, column in area.cells)
                    red |= {(sheet.title, cell) for cell, state in zip(cells, states, strict=True) if state}
        return red


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("method", DO)
def test_every_step_goes_from_not_done_to_right(method, engine, papers, tmp_path):
    path = papers(method, practice=True)
    untouched = Screen(Desk(path), tmp_path, engine)
    done = Screen(DO[method](path), tmp_path, engine)
    assert set(untouched.lines) == {"Not done yet."} and set(done.lines) == {"Right."}
    assert len(done.lines) == len(untouched.lines) > 5 and not untouched.red_cells() | done.red_cells()
    assert mark(done.desk, tmp_path).total == 100


def test_a_missing_anchor_is_named_and_only_its_cells_are_red(papers, tmp_path):
    screen = Screen(do_kmeans(papers(practice=True), lambda sheet: sheet.measure(fix="")), tmp_path)
    first = next(iterations(screen.desk)).distances
    assert len(screen.advice) == 1 and "$" in screen.advice[0] and "root" not in screen.advice[0]
    assert screen.red_cells() == {(first.sheet, first.at(row, column)) for row in range(1, 10) for column in range(2)}


def test_a_square_root_too_many_or_too_few_is_named(papers, tmp_path):
    rooted = do_kmeans(papers(practice=True), lambda sheet: sheet.measure("SQRT(SUMXMY2({point},{centroid}))"))
    (advice,) = Screen(rooted, tmp_path).advice
    assert "take no square root" in advice
    (advice,) = Screen(do_sequential(papers("sequential", practice=True), root=""), tmp_path).advice
    assert "Take its square root" in advice


@needs_libreoffice
def test_a_typed_number_is_named(papers, tmp_path):
    desk = do_kmeans(papers(practice=True))
    last = list(iterations(desk))[-1]
    desk.drag(last.converged, 1)
    screen = Screen(desk, tmp_path, "libreoffice")
    assert ["typed number" in advice for advice in screen.advice] == [True]
    assert screen.red_cells() == {(last.converged.sheet, last.converged.at())}


def test_in_a_chain_of_rows_the_first_slip_is_blamed_and_not_what_follows(papers, tmp_path):
    desk = do_sequential(papers("sequential", practice=True))
    path = desk.one("running_centroid(1,1)")
    desk.put(path, 3, 0, path.at(2) + "+1")
    screen = Screen(desk, tmp_path)
    assert screen.red_cells() == {(path.sheet, path.at(3))} and len(screen.advice) == 1
    assert any(line.startswith("First finish") for line in screen.lines)


def test_a_wrong_pair_is_pointed_out(papers, tmp_path):
    desk = do_hierarchical(papers("hierarchical", practice=True))
    for cells in desk.all("pairs"):
        desk.put(cells, 0, 0, desk.values(cells)[1, 0].item())
    (advice,) = Screen(desk, tmp_path).advice
    assert "smallest distance" in advice
