import pytest

from tests.reading.helpers import BODY, CLEAN, VALUES, assert_clean, notes, refused

SURROUNDINGS = {
    "title": "Survey of 2020\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title with commas": "Sales, by region, by year, 2020\n\n" + CLEAN,
    "labelled values above": "Year:,2020\nRows:,3\nAuthor:,Eva\n\n" + CLEAN,
    "a lone value above": "Year,2020\n\n" + CLEAN,
    "comments": "# made today\nname,x,y\n# first batch\n" + BODY,
    "notes": CLEAN + "Source: a survey,,\n* provisional\n",
    "notes after a gap": CLEAN + "\nPrepared by Eva\nRevised, twice\n",
    "note with a number": CLEAN + "Source: IBGE, 2020\n",
    "repeated header": CLEAN.replace("Caio", "name,x,y\nCaio"),
}


@pytest.mark.parametrize("kind", SURROUNDINGS)
def test_surroundings_are_skipped_and_reported(read, kind):
    table = read(SURROUNDINGS[kind])
    assert_clean(table)
    assert "rows_skipped" in notes(table)


def test_blank_rows_and_columns(read):
    table = read(",,,,\n,name,x,,y\n\n,Ana,1.5,,20\n,,,,\n,Bia,2.25,,35\n,Caio,-3,,41\n,,,,\n")
    assert_clean(table)
    assert table.source_rows == (4, 6, 7)


def test_no_header(read):
    table = read(BODY)
    assert (table.variables, table.values.tolist()) == (("Column 2", "Column 3"), VALUES)
    assert "no_header" in notes(table)


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("name,2019,2020\n" + BODY, ("2019", "2020")),
        ("Output by year\n,2020,2010\n" + BODY, ("2020", "2010")),
        ("name,area,2020\n" + BODY, ("area", "2020")),
        ("name,1,2\n" + BODY, ("1", "2")),
        (",0,1\n0,1.5,20\n1,2.25,35\n2,-3,41\n", ("0", "1")),
        ("name,x,x\n" + BODY, ("x", "x (2)")),
        ("name,,y\n" + BODY, ("Column 2", "y")),
        ('name,"body\nmass",y\n' + BODY, ("body mass", "y")),
        ("name,m,s\n" + BODY, ("m", "s")),
        ("name,NA,EU\n" + BODY, ("NA", "EU")),
        ("name,1a,1b\n" + BODY, ("1a", "1b")),
        ("name,2020-01,2020-02\n" + BODY, ("2020-01", "2020-02")),
    ],
)
def test_headings(read, text, variables):
    table = read(text)
    assert (table.variables, table.values.tolist()) == (variables, VALUES)


@pytest.mark.parametrize(
    "text",
    [
        "1,2,3\n4,5,6\n7,8,9\n",
        "1990,2001\n1985,2003\n1999,2010\n",
        "Ana,1950,2010\nBia,1200,3400\nCaio,2700,900\n",
        "x,y\n2019,2020\n1995,1996\n7,8\n",
        "a,b,c,d,e\n1,2,3,4,5\n9,3,5,2,2\n4,4,1,8,3\n",
        "name,a,b,c\nA,1,2,3\nB,9,3,5\nC,4,4,1\n",
        "1,2,3,4,5\n6,7,8,9,10\n11,12,13,14,15\n",
        "Ana,1,2\nBia,5,3\nCaio,4,4\n",
        "2000\n1500\n300\n",
    ],
)
def test_a_first_row_of_data_is_not_taken_for_headings(read, text):
    assert len(read(text).values) == 3


@pytest.mark.parametrize(
    ("text", "ranges"),
    [
        (CLEAN + "\nSecond\ncity,a,b\nRio,5,6\nLima,7,9\n", ("A1:C6", "A7:C9")),
        ("x,y,,x,y\n1,2,,5,6\n3,4,,7,9\n", ("A1:B3", "D1:E3")),
        ("x,y,,a,b\n1,2,,5,6\n3,4,,7,9\n8,4,,,\n2,2,,,\n", ("A1:B5", "D1:E3")),
    ],
)
def test_several_tables_are_listed(read, text, ranges):
    with refused("several_tables", "--range", *ranges):
        read(text)
    assert read(text, range=ranges[1].lower()).values.tolist() == [[5, 6], [7, 9]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "Total,0.75,96\n",
        CLEAN + "\nTOTAL GERAL:,0.75,96\nMédia,0.25,32\n",
        CLEAN + "Total,,96\n",
        "name,x,y\nTotal,0.75,96\n" + BODY,
        CLEAN.replace("Caio", "Total girls,3.75,55\nCaio"),
    ],
)
def test_total_rows_are_left_out(read, text):
    table = read(text)
    assert_clean(table)
    assert "total_rows" in notes(table)


def test_a_lone_row_cut_off_by_words_is_not_skipped(read):
    with refused("several_tables", "A1:C2"):
        read("name,x,y\nEva,1,2\n\nZoe,two,three\n" + BODY)


def test_total_under_numbers_and_total_without_its_word(read):
    assert read("x,y\n5,1\n7,2\nTotal,3\n").values.tolist() == [[5, 1], [7, 2]]
    table = read("place,x,y\nBrasil,25,15\n" + "".join(f"r{n},5,{n}\n" for n in range(1, 6)))
    assert len(table.values) == 5
    assert "Brasil" in notes(table)["total_rows"]


def test_a_firm_called_total_is_kept(read):
    table = read("firm,x,y\nShell,5,9\nTotal,4,3\nBP,7,1\n")
    assert table.names.cells == ("Shell", "Total", "BP")
    assert "total_rows_kept" in notes(table)


def test_total_column_is_left_out_only_if_it_is_a_sum(read):
    text = "name,x,y,Total\nAna,1.5,20,21.5\nBia,2.25,35,37.25\nCaio,-3,41,38\n"
    assert_clean(read(text))
    assert "left_out_total" in notes(read(text))
    assert read(text, columns="x,y,total").variables == ("x", "y", "Total")
    assert read(CLEAN.replace(",y", ",Total")).variables == ("x", "Total")


@pytest.mark.parametrize(
    "closing", ["Mean,0.25,32\nSD,2.3,8.8\n", "Min,-3,20\nMax,2.25,41\nAverage,0.25,32\n", "North Total,0.75,96\n"]
)
def test_statistics_and_subtotals_are_not_rows(read, closing):
    assert_clean(read(CLEAN + closing))


@pytest.mark.parametrize("closing", ["Max,7,7\n", "Max,7,7\nTotal,7.75,103\n"])
def test_a_person_called_max_is_a_row(read, closing):
    assert read(CLEAN + closing).names.cells[-1] == "Max"


def test_the_index_of_a_small_sample_is_no_variable(read):
    assert read(",a,b\n70,1.5,2\n5,2.5,3\n12,4.5,9\n").variables == ("a", "b")
