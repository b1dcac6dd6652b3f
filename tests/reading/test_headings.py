import numpy as np
import pytest

from tests.reading.helpers import BODY, CLEAN, ROWS, VALUES, notes, refused
from tests.reading.workbooks import xlsx
from xlcluster.reading import ReadOptions, read_table

WIDE = "Alder,10,100,15,107\nBirch,12,110,17,117\nCedar,50,40,55,47\n"


@pytest.mark.parametrize(
    ("headings", "variables"),
    [
        (",Size,\nname,x,y\n", ("Size x", "Size y")),
        ("name,x,y\n,cm,(kg)\n", ("x cm", "y (kg)")),
        ("name,x,y\nunit,cm,kg\n", ("x cm", "y kg")),
        ("name,x,y\n,(1),(2)\n", ("x", "y")),
        ("name,x,y\n,2019,2021\n", ("x 2019", "y 2021")),
        ("name,x,y\nYear,2019,2019\n", ("x 2019", "y 2019")),
        (",2020,\nname,x,y\n", ("2020 x", "2020 y")),
        ("name,Mass,\n,2019,2020\n", ("Mass 2019", "Mass 2020")),
        ("name,q1,q2\nYour name,How far?,How often?\n", ("q1 How far?", "q2 How often?")),
        ("Table 4\n\nname,Area planted by year and crop,\n,x,y\n", ("x", "y")),
    ],
)
def test_rows_of_headings_are_joined(read, headings, variables):
    table = read(headings + BODY)
    assert table.variables == variables
    assert table.values.tolist() == VALUES
    assert "headings_joined" in notes(table)


@pytest.mark.parametrize(
    ("headings", "variables"),
    [
        ("Farm,2022,,2023,\n,a,b,a,b\n,t,ha,t,ha\n", ("2022 a t", "2022 b ha", "2023 a t", "2023 b ha")),
        ("Crops\nFarm,2022,2022,2023,2023\nFarm,a,b,a,b\n", ("2022 a", "2022 b", "2023 a", "2023 b")),
        ("Farm,Rice,,Corn,\n,2010,2020,2010,2020\n", ("Rice 2010", "Rice 2020", "Corn 2010", "Corn 2020")),
        ("Farm,Size,Rice,,Rain\n,,dry,wet,\n", ("Size", "Rice dry", "Rice wet", "Rain")),
        ("Farm,a,b,c,d\n1,2,3,4,5\n", ("a", "b", "c", "d")),
        ("Farm,a,b,c,d\nA,1,2,3,4\n", ("a", "b", "c", "d")),
        ("Farm,Week,,,\n,1,2,3,4\n", ("Week 1", "Week 2", "Week 3", "Week 4")),
        ("Farm,1.0,2.0,3.0,4.0\n", ("1.0", "2.0", "3.0", "4.0")),
        ("Farm,1,2,3,4\n", ("1", "2", "3", "4")),
        ("Farm,1991,2000,2007,2010*\n", ("1991", "2000", "2007", "2010*")),
    ],
)
@pytest.mark.parametrize("as_sheet", [False, True])
def test_merged_and_numbered_headings(read, headings, variables, as_sheet):
    text = headings + WIDE
    rows = [[int(cell) if cell.isdigit() else cell or None for cell in line.split(",")] for line in text.splitlines()]
    table = read(xlsx(data=rows) if as_sheet else text)
    assert table.variables == variables
    assert table.values[:, 0].tolist() == [10, 12, 50]
    assert table.names.heading.startswith("Farm")


def test_a_column_answers_to_any_row_of_its_heading(read):
    text = "Farm,2022,,2023,\n,Rice,Corn,Rice,Oats\n" + WIDE
    assert read(text, columns="oats,2022 rice").variables == ("2023 Oats", "2022 Rice")
    with refused("ambiguous_column", "“2022 Rice”, “2023 Rice”"):
        read(text, columns="Rice")


def test_spacer_columns_and_footnote_columns_do_not_part_a_table(read):
    rows = [
        [rank, name, score, None, 80 - 7 * rank, None, 900 * rank]
        for rank, (name, score, _) in enumerate(ROWS[1:] * 2, 1)
    ]
    rows[1][5] = "b"
    headings = [
        [None, None, "Index", None, "Life", None, "Income"],
        ["Rank", "Land", "Value"],
        [None, None, *[2019, None] * 3],
    ]
    table = read(xlsx(data=[["Table 1"], [], *headings, *rows]))
    assert table.variables == ("Index Value 2019", "Life 2019", "Income 2019")
    assert len(table.values) == 6


def test_any_row_of_a_heading_may_mark_an_identifier_or_a_total(read):
    table = read("Farm,Owner,2022,,\n,ID,Total,Rice,Corn\nAlder,907,30,10,20\nBirch,15,12,7,5\nCedar,33,9,1,8\n")
    assert table.variables == ("2022 Rice", "2022 Corn")


@pytest.mark.parametrize(
    ("text", "as_headings"),
    [
        ("name,x,y\nEva,2019,2020\n" + BODY, 2),
        ("Eva,1,2,3,4\nAna,5,1,1,2\nBia,2,2,4,3\nCaio,1,4,3,3\n", 1),
        ("Trial\n\nEva,1,2,3\nAna,5,1,1\nBia,2,2,7\nCaio,9,4,3\n", 1),
    ],
)
def test_a_doubtful_row_stops_the_run_and_either_answer_is_obeyed(read, text, as_headings):
    with refused("doubtful_header", f"--header-rows {as_headings} if it is headings"):
        read(text)
    assert read(text, header_rows=as_headings).names.cells == ("Ana", "Bia", "Caio")
    assert read(text, header_rows=as_headings - 1).names.cells == ("Eva", "Ana", "Bia", "Caio")


def test_header_rows_overrules_the_guess(read):
    assert read("Spectra\nprobe,400.5,410.5\n" + BODY, header_rows=1).variables == ("400.5", "410.5")
    assert len(read("name,2019,2020\n" + BODY, header_rows=0).values) == 4
    assert read(",Size,\n" + CLEAN, header_rows=1).variables == ("x", "y")
    assert read_table(np.array([[7, 9], *VALUES]), ReadOptions(header_rows=1)).variables == ("7", "9")


def test_header_rows_that_would_swallow_data(read):
    with refused("header_takes_data", "row 3", "from row 2"):
        read("Title\n" + CLEAN, header_rows=2)
    with refused("header_too_deep"):
        read(CLEAN, header_rows=4)
    with refused("not_a_number_at_top", "B2", "--header-rows"):
        read("name,x,y\nname,how far,how often\n" + BODY, header_rows=1)
