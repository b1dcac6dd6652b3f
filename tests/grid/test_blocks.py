import numpy as np
import pytest

from tests.excel_rules import check_formula
from xlcluster.grid.addresses import formulas, letters
from xlcluster.grid.blocks import Axis, calc, constant
from xlcluster.grid.book import Book, Sheet
from xlcluster.grid.printing import translate
from xlcluster.language import Language

POINT, VARIABLE, CLUSTER = Axis("point", 3), Axis("variable", 2), Axis("cluster", 2)


def last_formula(make):
    """The bottom right formula of a block at H1, beside points at A2 and with centroids on another sheet."""
    book, here, there = Book(Language("en"), 0), Sheet("a", "Here", ""), Sheet("b", "It's 1", "")
    points, centroids = constant(None, (POINT, VARIABLE), 0.0), constant(None, (CLUSTER, VARIABLE), 0.0)
    axes, template = make(points, centroids)
    block = calc(None, axes, template, 0.0)
    for sheet, placed, row, column in ((here, points, 1, 0), (there, centroids, 4, 2), (here, block, 0, 7)):
        book.put(sheet, placed, row, column)
    return max(formulas(book.places, block))[2]


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (lambda p, c: ((POINT, CLUSTER), f"SUMXMY2({p},{c})"), "SUMXMY2($A4:$B4,'It''s 1'!$C$6:$D$6)"),
        (lambda p, c: ((CLUSTER, VARIABLE), f"SUM({p})"), "SUM(B$2:B$4)"),
        (lambda p, c: ((POINT, VARIABLE), f"{p[POINT - 1]}"), "B3"),
        (lambda p, c: ((POINT,), f"SUM({p[: POINT + 1, 0]})"), "SUM($A$2:$A4)"),
        (lambda p, c: ((VARIABLE,), f"{p[-1]}"), "$B$4"),
        (lambda p, c: ((), f"{p:plain}"), "A2:B4"),
    ],
)
def test_addresses_follow_from_the_axes(make, expected):
    assert last_formula(make) == expected


def test_a_formula_cannot_follow_an_axis_that_its_block_lacks():
    with pytest.raises(LookupError, match="point"):
        last_formula(lambda p, c: ((), f"{p[POINT]}"))


def test_a_flag_guards_the_formula_and_the_values_alike():
    flag = constant(None, (POINT,), [1, 0, 1])
    block = calc(None, (POINT, VARIABLE), "1", np.ones((3, 2)), when=[flag])
    assert block.formula == f'IF({flag}=1,1,"")'
    assert np.isnan(block.values).tolist() == [[False, False], [True, True], [False, False]]


def test_column_letters():
    assert [letters(column) for column in (0, 25, 26, 701, 702, 16383)] == ["A", "Z", "AA", "ZZ", "AAA", "XFD"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [("pt", "SE(MÉDIASE('a,1'!A1;1)^0,5;\"x, 1.5\")"), ("pt-PT", "SE(MÉDIA.SE('a,1'!A1;1)^0,5;\"x, 1.5\")")],
)
def test_printed_formulas_are_translated_outside_their_text(code, expected):
    assert translate("IF(AVERAGEIF('a,1'!A1,1)^0.5,\"x, 1.5\")", Language(code)) == expected


@pytest.mark.parametrize(
    "formula", ["SOMA(A1)", "SUM(A1;A2)", "MINIFS(A1,A1,1)", "1+" * 5000 + "1", "SUM(" * 65 + ")" * 65]
)
def test_the_excel_rules_can_fail(formula):
    with pytest.raises(AssertionError):
        check_formula(formula)
