import numpy as np
import pytest

from xlcluster.grid.blocks import Axis, ByColumn, calc, constant, echo
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.printing import translate
from xlcluster.grid.resolving import formulas
from xlcluster.language import Language
from xlcluster.notation.patterns import Shape

POINT = Axis("point", 3)
VARIABLE = Axis("variable", 2)
CLUSTER = Axis("cluster", 2)


def all_formulas(make, **details):
    """Those of a block at H1, beside points at A2 and with centroids on another sheet, by their cells."""
    book = Book(Language("en"))
    here = Sheet("Here", "working")
    points = constant(None, (POINT, VARIABLE), 0.0)
    centroids = constant(None, (CLUSTER, VARIABLE), 0.0)
    block = calc(None, *make(points, centroids), 0.0, **details)
    book.put(here, points, 1, 0)
    book.put(Sheet("It's 1", "working"), centroids, 4, 2)
    book.put(here, block, 0, 7)
    return {(row, column): text for row, column, text in formulas(book.places, block)}


def last_formula(make):
    return max(all_formulas(make).items())[1]


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda p, c: ((POINT, CLUSTER), f"SUMXMY2({p},{c})"), "SUMXMY2($A4:$B4,'It''s 1'!$C$6:$D$6)"),
        (lambda p, c: ((CLUSTER, VARIABLE), f"SUM({p})"), "SUM(B$2:B$4)"),
        (lambda p, c: ((POINT, VARIABLE), f"{p[POINT - 1]}"), "B3"),
        (lambda p, c: ((POINT,), f"SUM({p[: POINT + 1, 0]})"), "SUM($A$2:$A4)"),
        (lambda p, c: ((POINT,), f"MIN({p})"), "MIN(A4:B4)"),
        (lambda p, c: ((VARIABLE,), f"{p[-1]}"), "$B$4"),
        (lambda p, c: ((), f"{p:plain}"), "A2:B4"),
    ],
)
def test_addresses_follow_from_the_axes(make, expected):
    assert last_formula(make) == expected


def test_a_block_may_be_mentioned_by_its_name():
    def make(points, centroids):
        centroids.name = "centres"
        centroids.by_name = True
        return (POINT,), f"SUM({centroids})"

    assert last_formula(make) == "SUM(centres)"


def test_a_formula_cannot_follow_an_axis_that_its_block_lacks():
    with pytest.raises(LookupError, match="point"):
        last_formula(lambda p, c: ((), f"{p[POINT]}"))


@pytest.mark.parametrize(
    ("formula", "shape", "expected"),
    [
        (ByColumn(["1", "2"]), Shape(), ["12", "12", "12"]),
        (["1", None, "3"], Shape(), ["11", "  ", "33"]),
        ({0: "1", 1: "2"}, Shape(), ["11", "22", "22"]),
        ("1", Shape(stairs=0), ["  ", "1 ", "11"]),
        ("1", Shape(gap_every=2), ["11", "  ", "11"]),
    ],
)
def test_which_cells_hold_which_formula(formula, shape, expected):
    found = all_formulas(lambda p, c: ((POINT, VARIABLE), formula), shape=shape)
    assert ["".join(found.get((row, column), " ") for column in range(2)) for row in range(3)] == expected
    assert calc(None, (POINT, VARIABLE), formula, 0.0, shape=shape).filled_cells() == len(found)


def test_a_flag_guards_the_formula_and_the_values_alike():
    flag = constant(None, (POINT,), [1, 0, 1])
    block = calc(None, (POINT, VARIABLE), "1", np.ones((3, 2)), when=[flag])
    assert block.formula == f'IF({flag}=1,1,"")'
    assert np.isnan(block.values).tolist() == [[False, False], [True, True], [False, False]]


def test_the_echo_of_an_empty_name_is_empty_and_not_0():
    names = constant(None, (POINT,), ["a", None, 2.0])
    names.kind = "input"
    shown = echo(names)
    assert shown.formula.endswith('&""') and shown.array.tolist() == ["a", "", "2"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [("pt", "SE(MÉDIASE('a,1'!A1;1)^0,5;\"x, 1.5\")"), ("pt-PT", "SE(MÉDIA.SE('a,1'!A1;1)^0,5;\"x, 1.5\")")],
)
def test_printed_formulas_are_translated_outside_their_text(code, expected):
    assert translate("IF(AVERAGEIF('a,1'!A1,1)^0.5,\"x, 1.5\")", Language(code)) == expected
