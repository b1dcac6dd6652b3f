from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

from tests.reading.helpers import refused
from xlcluster.language import Language
from xlcluster.reading import ReadOptions, read_table

TEXT = 'who,a,b,note,"c, d",e..f\nAna,1,2,hi,3,4\nBia,9,7,ho,5,1\n'


@pytest.mark.parametrize(
    ("options", "variables"),
    [
        ({"exclude": "A,c, d"}, ("b", "e..f")),
        ({"exclude": "b..c, d"}, ("a", "e..f")),
        ({"columns": "b..e..f"}, ("b", "c, d", "e..f")),
        ({"columns": "e..f,2..3"}, ("e..f", "a", "b")),
        ({"columns": ["b..a"]}, ("b", "a")),
        ({"columns": "a..e..f", "exclude": "b", "class_column": "c, d"}, ("a", "e..f")),
        ({"columns": np.array([2, 3])}, ("a", "b")),
        ({"columns": pd.Index(["b", "a"])}, ("b", "a")),
        ({"columns": np.int64(3), "name_column": np.int32(2), "header_rows": np.int8(1)}, ("b",)),
        ({"exclude": {"a", "b"}, "transpose": np.False_, "missing_code": np.float32(99)}, ("c, d", "e..f")),
    ],
)
def test_choosing_columns(read, options, variables):
    assert read(TEXT, **options).variables == variables


def test_an_excluded_column_does_not_name_the_rows(read):
    assert read(TEXT, exclude="who").names.heading == "note"


@pytest.mark.parametrize("options", [{"exclude": "z"}, {"columns": "a..z"}, {"columns": "a.."}])
def test_unknown_columns(read, options):
    with refused("unknown_column", "“who”"):
        read(TEXT, **options)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("header_rows", value) for value in ("two", -1, 1.5, True)),
        *(("columns", value) for value in ({"a", "b"}, b"a", [["a"]], [None], True)),
        ("transpose", "no"),
        ("name_column", ["a"]),
        ("range", 5),
        ("missing", np.array([1, 2])),
        ("encoding", 1252),
    ],
)
def test_wrong_types_are_refused_by_name(field, value):
    with refused("bad_option", "--" + field.replace("_", "-")):
        ReadOptions(**{field: value})


def test_a_data_frame_has_its_headings():
    with refused("already_headed"):
        read_table({"a": [1, 5, 3]}, ReadOptions(header_rows=2))


@pytest.mark.parametrize("field", fields(ReadOptions), ids=lambda field: field.name)
@pytest.mark.parametrize("code", ["en", "pt", "pt-PT"])
def test_every_option_has_help_with_a_placeholder_unless_it_is_a_switch(field, code):
    placeholder = Language(code)(f"reading.help.{field.name}").partition(": ")[0]
    assert placeholder.isupper() == (field.type != "bool")
