import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.formula.translate import Translator

from xlcluster.notation.addresses import Area, Range, address, letters, parse_area, parse_range, row_numbers
from xlcluster.notation.formulas import canonical, has_other_references, quote, references
from xlcluster.notation.patterns import parse_pattern

CELLS = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "$"]),
    st.integers(0, 800).map(letters),
    st.sampled_from(["", "$"]),
    st.integers(1, 10**5),
)


def test_column_letters():
    assert [letters(column) for column in (0, 25, 26, 701, 702, 16383)] == ["A", "Z", "AA", "ZZ", "AAA", "XFD"]


def test_row_numbers_do_not_depend_on_what_was_asked_before():
    assert [row_numbers(7, 9), row_numbers(0, 2), row_numbers(8, 11)] == [["8", "9"], ["1", "2"], ["9", "10", "11"]]


@pytest.mark.parametrize("sheet", ["Data", "It's 1", "Iteração 2", "AB", "k = 2", "a!b"])
@pytest.mark.parametrize("area", [Area(0, 0, 0, 0), Area(4, 2, 99, 30)])
def test_a_range_reads_back_as_it_was_spelled(sheet, area):
    assert parse_range(str(Range(sheet, area))) == Range(sheet, area)


@pytest.mark.parametrize("text", ["#REF!", "A:A", "3:4", "", "name"])
def test_only_cells_and_rectangles_are_areas(text):
    assert parse_area(text) is None


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("SUM($A$1:B2)", "sum( A1:B2 )", True),
        ("Here!A1", "A1", True),
        ("'Here'!A1:Here!A2", "A1:A2", True),
        ("_xlfn.ISFORMULA(A1)", "ISFORMULA(A1)", True),
        ("1E-09*A1", "0.000000001*A1", True),
        ("IFERROR(A1,FALSE)", "IFERROR(A1,FALSE())", True),
        ('"TRUE()"', '"TRUE"', False),
        ("There!A1", "A1", False),
        ("A1", "A2", False),
        ('"a b"', '"ab"', False),
        ('"$A$1"', '"A1"', False),
        ("MIN(A1)", "MAX(A1)", False),
    ],
)
def test_formulas_that_mean_the_same_have_one_spelling(first, second, is_same):
    assert (canonical(first, "Here") == canonical(second, "Here")) == is_same


def test_references_leave_out_text_and_function_names():
    formula = "SUMXMY2(A1:B1,'It''s 1'!$C$6)+LOG10(2)&" + quote('D4 "E5"')
    assert list(references(formula, "Here")) == [Range("Here", Area(0, 0, 0, 1)), Range("It's 1", Area(5, 2, 5, 2))]


@pytest.mark.parametrize(
    ("formula", "has_them"),
    [("SUM(A1:A2)", False), ('"margin"', False), ("A1+MARGIN", True), ("SUM(A:A)", True), ('INDIRECT("A1")', True)],
)
def test_references_that_are_not_addresses_are_noticed(formula, has_them):
    assert has_other_references(formula, ["margin"]) == has_them


@given(st.lists(CELLS, min_size=3, max_size=3), st.integers(0, 40), st.integers(0, 40))
def test_a_pattern_fills_as_openpyxl_does(cells, down, across):
    formula = "SUMXMY2({}:{},'It''s 1'!{})&\"A1\"".format(*cells)
    filled = Translator(f"={formula}", "A1").translate_formula(address(down, across))[1:]
    pattern = parse_pattern(formula, "Here")
    assert pattern.at(down, across) == filled
    assert list(pattern.formulas(across, down, down + 1)) == [filled]


def test_a_table_on_its_side_is_told_by_its_neighbours():
    pattern = parse_pattern("$A$1", "Here", down="$B$1", across="$A$2")
    assert pattern.at(2, 3) == "$C$4"
    assert not pattern.fills("down") and not pattern.fills("across")


def test_a_pattern_follows_cells_that_have_moved():
    def move(sheet, row, column):
        return ("New name", row + 2, column) if sheet == "Data" else (sheet, row, column)

    assert parse_pattern("SUM(Data!A1:A$3)+B1", "Here", move=move).at(1, 0) == "SUM('New name'!A4:A$5)+B2"
