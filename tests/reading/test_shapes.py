"""Tables on their side, matrices of distances, and numbers damaged by an import."""

import numpy as np
import pandas as pd
import pytest

from tests.reading.helpers import VALUES, assert_clean, refused
from tests.reading.workbooks import xlsx
from xlcluster.reading import ReadOptions, read_table

SIDEWAYS = "name,Ana,Bia,Caio\nx,1.5,2.25,-3\ny,20,35,41\n"
DISTANCES = np.array([[0, 3, 8, 12.5], [3, 0, 7, 11], [8, 7, 0, 5], [12.5, 11, 5, 0]])
NAMES = list("PQRS")


@pytest.mark.parametrize(
    "text",
    [
        SIDEWAYS,
        "Marks\n\n" + SIDEWAYS + "Source: a class\n",
        SIDEWAYS + "Total,21.5,37.25,38\n",
        "name,Ana,Bia,Caio,Total\nx,1.5,2.25,-3,0.75\ny,20,35,41,96\n",
        SIDEWAYS.replace("y,", "kind,u,v,u\ny,"),
        SIDEWAYS.replace("x,", "kind,u,v,u\nx,"),
    ],
)
def test_transpose(read, text):
    table = read(text, transpose=True)
    assert_clean(table)
    assert table.source_rows == (2, 3, 4)


def test_transposed_years_are_names_and_headings(read):
    table = read("city,2019,2020,2021\nRio,5,6,9\nLima,7,1,2\n", transpose=True, columns="lima")
    assert table.names.cells == ("2019", "2020", "2021")
    assert table.values.tolist() == [[7], [1], [2]]
    assert read("Year,Rio,Lima\n2019,5,7\n2020,6,1\n", transpose=True).variables == ("2019", "2020")


def test_transposed_objects():
    options = ReadOptions(transpose=True)
    assert read_table(np.array(VALUES).T, options).values.tolist() == VALUES
    assert_clean(read_table(pd.DataFrame(VALUES, index=["Ana", "Bia", "Caio"], columns=["x", "y"]).T, options))


def test_a_transposed_fault_is_named_where_the_user_sees_it(read):
    with refused("not_a_number", "D2", "“x”"):
        read(SIDEWAYS.replace("-3", "3x"), transpose=True)


SHAPES = {
    "square": lambda row, column: True,
    "lower": lambda row, column: column <= row,
    "upper": lambda row, column: column >= row,
    "lower without diagonal": lambda row, column: column < row,
    "square without diagonal": lambda row, column: column != row,
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("names", [NAMES, list("1234"), None])
@pytest.mark.parametrize(
    ("mark", "gap", "ragged"), [(",", "", False), (";", "-", False), (",", "", True), ("\t", "", True)]
)
def test_distances_are_never_variables(read, shape, names, mark, gap, ragged):
    rows = [[f"{DISTANCES[row, at]:g}" if SHAPES[shape](row, at) else gap for at in range(4)] for row in range(4)]
    if names:
        rows = [["", *names], *([name, *row] for name, row in zip(names, rows, strict=True))]
    with refused("distance_matrix"):
        read("\n".join(mark.join(row).rstrip(mark * ragged) for row in rows), missing="mean")


@pytest.mark.parametrize(
    "data",
    [
        DISTANCES,
        np.tril(DISTANCES),
        pd.DataFrame(DISTANCES + np.triu(DISTANCES), index=NAMES, columns=NAMES),
        [row[: at + 1] for at, row in enumerate(DISTANCES.tolist())],
        [row[at:] for at, row in enumerate(DISTANCES.tolist())],
    ],
)
def test_distances_in_memory(data):
    with refused("distance_matrix"):
        read_table(data)


@pytest.mark.parametrize(
    "values", [DISTANCES + np.eye(4), DISTANCES + np.triu(DISTANCES), 1 - np.eye(4), [[0, 0, 0], [1, 0, 2], [5, 5, 9]]]
)
def test_other_square_tables_are_variables(values):
    assert read_table(values).values.tolist() == np.array(values).tolist()


def test_lost_decimal_marks_stop_the_run_unless_the_column_is_left_out(read):
    content = xlsx(data=[["a", "b"], [1, 4125], [5, "3,9"], [2, 7], [7, 5208], [3, 6017]])
    with refused("lost_marks", "B3 (“3,9”)"):
        read(content)
    assert read(content, exclude="b").variables == ("a",)


@pytest.mark.parametrize("cells", [[4125, "3900.5", 5208], [4125.5, "3.9", 5208], [4125, "4", 5208]])
def test_other_numbers_stored_as_text_are_read(read, cells):
    assert read(xlsx(data=[["a"], *([cell] for cell in cells)])).values.ravel().tolist() == list(map(float, cells))
