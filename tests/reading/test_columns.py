import pytest

from tests.reading.helpers import CLEAN, assert_clean, notes, refused
from xlcluster.reading import ReadOptions, read_table


def with_first_column(heading, cells):
    return f"{heading};a;b\n" + "".join(f"{cell};{row % 4}.5;{row % 5}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("CustomerID", [907, 15, 15]),
        ("id", [1, "2b", 3]),
        ("Código IBGE", [3550308, 1501402, 5208707]),
        ("Nº", [1, 2, 3]),
        ("", [0, 1, 2]),
        ("Unnamed: 0", [0, 4, 2]),
        ("Aluno", [1, 2, 3]),
        ("ref", ["0007", "0120", "0031"]),
        ("Seed lot", range(1, 31)),
        ("Seed lot", [*range(16, 31), *range(1, 16)]),
        ("Ticket", range(1001, 1005)),
        ("Plot", range(37, 45)),
        ("Year", range(2001, 2011)),
        ("Customer Key", [87073, 38414, 17341]),
        ("ProductKey", [310, 214, 310]),
        ("Account Number", [87073, 38414, 17341]),
        ("when", ["2024-01-05", "2024-02-05", "2024-03-05"]),
        ("when", ["05.01.2024", "05.02.2024", "05.03.2024"]),
        ("Start date", [45352.25, 45360.5, 45361.75]),
        ("date", [20240105, 20240205, 20240305]),
    ],
)
def test_identifiers_and_dates_name_the_rows(read, heading, cells):
    table = read(with_first_column(heading, cells))
    assert table.variables == ("a", "b")
    assert table.names.cells == tuple(map(str, cells))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("x", [1, 2, 3, 4]),
        ("x", range(1, 31)),
        ("n", [12, 40, 31]),
        ("no", [2, 3, 5]),
        ("lines of code", [120, 340, 95]),
        ("Paid", [10, 20, 30]),
        ("Customers", [10, 25, 30]),
        ("Room number", [3, 2, 5]),
        ("ID", [1.5, 2.25, 3]),
        ("data", [5, 9, 2]),
        ("Age", [20, 21, 22, 23]),
        ("Key rate", [5, 9, 2]),
        ("Number of staff", [1200, 3400, 2100]),
    ],
)
def test_real_variables_are_kept(read, heading, cells):
    assert read(with_first_column(heading, cells)).variables == (heading, "a", "b")


def test_a_kept_count_is_pointed_out(read):
    assert "--name-column" in notes(read(with_first_column("t", range(1, 9))))["counter_kept"]


def test_names_come_from_the_column_that_tells_rows_apart(read):
    table = read("kind,id,when,spare,x\nu,1,5/1/2024,,5\nu,2,5/1/2024,,9\nv,3,6/1/2024,,4\n")
    assert table.names.heading == "id"
    said = notes(table)
    assert "kind" in said["left_out_text"]
    assert "when" in said["left_out_dates"]
    assert "spare" in said["left_out_empty"]


def test_mostly_text_with_some_numbers_is_pointed_out(read):
    assert "“b”" in notes(read("a,b\n5,low\n7,3\n9,high\n4,low\n"))["partly_numbers"]


def test_columns_option_overrides_every_guess(read):
    table = read('id,"Income, net",Age\n1,5,30\n2,7,12a\n', columns=" INCOME, net ,ID")
    assert table.variables == ("Income, net", "id")
    assert table.values.tolist() == [[5, 1], [7, 2]]
    assert_clean(read(CLEAN, columns=["2", "3"]))


def test_class_and_start_columns_are_never_variables(saved):
    path = saved("g,x,y\n1,5,1\n2,,2\n2,9,3\n")
    table = read_table(path, ReadOptions(class_column="G", name_column="y"), start_column="g")
    assert table.variables == ("x",)
    assert table.classes.cells == table.start.cells == ("1", "2")
    assert table.names.cells == ("1", "3")


@pytest.mark.parametrize(
    ("options", "key", "fragment"),
    [
        ({"columns": "x,z"}, "unknown_column", "“name”, “x”, “y”"),
        ({"columns": "x,X"}, "column_twice", "“x”"),
        ({"columns": "x,y", "class_column": "y"}, "column_twice", "“y”"),
        ({"columns": "name"}, "not_a_number", "A2"),
        ({"name_column": "x", "class_column": "y"}, "no_variables", "--columns"),
    ],
)
def test_impossible_choices(read, options, key, fragment):
    with refused(key, fragment):
        read(CLEAN, **options)
