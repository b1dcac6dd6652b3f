import io

import numpy as np
import pandas as pd
import pytest

from tests.reading.helpers import ROWS, VALUES, assert_clean, refused
from xlcluster.language import Language
from xlcluster.reading import ReadOptions, read_table
from xlcluster.table import TextColumn

FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0])


@pytest.mark.parametrize(
    "data",
    [
        ROWS,
        np.array(ROWS),
        FRAME,
        FRAME.set_index("name"),
        FRAME.convert_dtypes(),
        FRAME.astype(str),
        FRAME.to_dict(),
        FRAME.set_index("name").to_dict(),
        FRAME.set_index("name").to_dict("series"),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        FRAME.to_records(index=False),
    ],
)
def test_objects_read_like_the_clean_file(data):
    table = read_table(data)
    assert_clean(table)
    assert table.source == ""


@pytest.mark.parametrize("convert", [np.array, list, pd.DataFrame])
def test_numbers_are_taken_as_they_are(convert):
    years_then_a_count_then_a_total = [[2019, 2020, 2021], *([n, 1, 2] for n in range(1, 20))]
    years_then_a_count_then_a_total.append(np.sum(years_then_a_count_then_a_total, axis=0).tolist())
    table = read_table(convert(years_then_a_count_then_a_total))
    assert table.values.tolist() == years_then_a_count_then_a_total
    assert table.notes == ()


@pytest.mark.parametrize("data", [[1, 2, 3], np.arange(1, 4), range(1, 4)])
def test_one_dimension_is_one_variable(data):
    table = read_table(data, language=Language("pt"))
    assert (table.variables, table.values.tolist()) == (("Coluna 1",), [[1], [2], [3]])


@pytest.mark.parametrize(
    "data",
    [
        [[None, 1], *VALUES],
        np.array([[np.nan, 1], *VALUES]),
        np.ma.masked_equal([[99, 1], *VALUES], 99),
        pd.DataFrame([[None, 1], *VALUES], dtype="Float64"),
    ],
)
def test_missing_values(data):
    table = read_table(data)
    assert (table.values.tolist(), table.dropped[0].source_row) == (VALUES, 1)


def test_data_frame_columns_have_roles():
    frame = FRAME.assign(user_id=[7, 3, 9], day=pd.date_range("2024-01-01", periods=3), kind=[1, 2, 1])
    table = read_table(frame.iloc[[0, 1, 2]], ReadOptions(class_column="kind"))
    assert_clean(table)
    assert table.classes.cells == ("1", "2", "1")


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (None, "unsupported_object"),
        ([], "no_numbers"),
        (pd.DataFrame(), "no_numbers"),
        (np.zeros((2, 2, 2)), "dimensions"),
        ([[1, 2], [3]], "ragged_in_memory"),
        ({"a": [1], "b": [1, 2]}, "unequal_columns"),
        (FRAME.to_dict("index"), "dict_of_rows"),
        (FRAME.to_dict("split"), "dict_of_rows"),
        (np.array([1, np.inf]), "too_large"),
        ([[1, 2], [3, "4x"], [5, 6]], "not_a_number"),
        (np.zeros((2, 300)), "too_many_variables"),
        (np.zeros(200_000), "too_many_rows"),
    ],
)
def test_unusable_objects(data, key):
    with refused(key):
        read_table(data)


def test_columns_keyed_by_row_are_matched_by_key():
    table = read_table({"x": {"a": 1, "b": 5}, "y": {"b": 7, "a": 2}})
    assert table.values.tolist() == [[1, 2], [5, 7]]
    assert table.names == TextColumn("", ("a", "b"))


def test_an_open_file_is_refused_rather_than_read_as_lines():
    with refused("unsupported_object", "StringIO"):
        read_table(io.StringIO("a,b\n1,2\n3,4\n"))


def test_a_row_in_memory_that_happens_to_sum_the_others_stays():
    assert len(read_table({"a": [1, 2, 3, 4, 5, 15], "b": [1, 1, 1, 1, 1, 5]}).values) == 6
