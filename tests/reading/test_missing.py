import pytest

from tests.reading.helpers import CLEAN, assert_clean, in_every_language, notes, refused
from xlcluster.language import InputError

CROPS = "farm,rice,corn\nAna,900,-\nBia,,400\nCaio,300,200\nDavi,100,700\n"
ZEROS = [[900, 0], [0, 400], [300, 200], [100, 700]]


def test_missing_zero_reads_dashes_and_empty_cells_but_not_unknown_values(read):
    table = read(CROPS + "Eva,...,5\nSouth,,\n,-,-\nZoe,-,-\n", missing="zero")
    assert table.values.tolist() == [*ZEROS, [0, 0]]
    assert [row.name for row in table.dropped] == ["Eva", "South", ""]


@pytest.mark.parametrize(
    "text",
    [
        CROPS + "Total,1300,1300\n",
        CROPS.replace("Ana", "Total,1300,1300\nAna"),
        CROPS.replace("Ana", "Whole valley,1300,1300\nAna").replace("900", "903").replace("y,1300", "y,1303"),
        "farm,Total,rice,corn\nAna,900,900,-\nBia,400,,400\nCaio,500,300,200\nDavi,800,100,700\n",
    ],
)
def test_totals_prove_zeros_unless_the_user_says_otherwise(read, text):
    table = read(text)
    assert table.values[1:].tolist() == ZEROS[1:]
    assert table.values[0, 1] == 0
    assert "zeros_proved" in notes(table)
    assert read(text, missing="drop").names.cells == ("Caio", "Davi")


@pytest.mark.parametrize("closing", ["", "Total,1350,1300\n", "Mean,1300,1300\n"])
def test_without_proof_a_dash_is_missing_and_the_option_is_named(read, closing):
    table = read(CROPS + closing)
    assert table.names.cells == ("Caio", "Davi")
    assert "--missing zero" in notes(table)["dashes_missing"]


def test_a_typed_drop_is_obeyed_however_many_rows_go(read):
    assert read("x,y\n5,NA\n3,NA\n5,6\n7,NA\n", missing="drop").values.tolist() == [[5, 6]]


@pytest.mark.parametrize(
    ("text", "advised"),
    [
        ("x,y\n5,NA\n3,NA\n5,6\n7,NA\n", {"drop"}),
        ("x,y\n5,-\n3,-\n5,6\n7,-\n", {"drop", "zero"}),
        ("x,y\n5,?\n?,6\n", set()),
    ],
)
def test_only_options_that_could_be_right_are_advised(read, text, advised):
    with pytest.raises(InputError) as caught:
        read(text)
    said = in_every_language(caught.value.message)
    assert {policy for policy in ("drop", "zero", "mean") if f"--missing {policy}" in said} == advised


def test_flags_are_ignored_and_said(read):
    table = read("geo\t2019\t2020 \nAA\t12.5 b\t14 ep\nBB\t: c\t3\nCC\t7*\t9 (p)\nDD\t8\t1.5 p\n")
    assert table.values.tolist() == [[12.5, 14], [7, 9], [8, 1.5]]
    assert "“2019”, “2020”" in notes(table)["flags_ignored"]


@pytest.mark.parametrize("cell", ["5 k", "5 m", "5 bn", "5 kg"])
def test_a_multiplier_or_unit_is_no_flag(read, cell):
    with refused("not_a_number", "B5"):
        read(CLEAN + f"Eva,{cell},1\n")


def test_classes_that_look_flagged_stay_text(read):
    table = read("class,x\n1 b,5\n2 c,7\n1 c,4\n")
    assert table.variables == ("x",)
    assert table.names.cells == ("1 b", "2 c", "1 c")


@pytest.mark.parametrize("code", ["99,X", [99, "x"], (99.0, "X")])
def test_missing_codes(read, code):
    table = read("id,a,b\n99,1,2\n5,99,3\n7,4,X\n8,5,5\n2,3,1\n", missing_code=code)
    assert table.names.cells == ("99", "8", "2")
    assert "“a”, “b”" in notes(table)["codes_missing"]


def test_a_code_among_ratings_is_pointed_out(read):
    assert "--missing-code=99" in notes(read("a,b\n1,2\n99,3\n4,1\n"))["code_suspected"]
    assert notes(read("a,b\n1,2\n99,3\n45,1\n")) == {}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("35", "35,,7"),
        CLEAN.replace("\n", ",,\n").replace("35,,", "35,,check"),
        CLEAN.replace("\n", ",\n").replace("20,", "20,3"),
    ],
)
def test_a_stray_cell_under_no_heading(read, text):
    table = read(text)
    assert_clean(table)
    assert "left_out_stray" in notes(table)
