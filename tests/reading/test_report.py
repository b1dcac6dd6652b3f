import numpy as np
import pytest

from xlcluster.language import Language
from xlcluster.reading import describe_reading, read_table
from xlcluster.table import ColumnReport, Reason, Role, Table

ENGLISH = Language("en")
TEXT = "who,id,x,y,kind,note\nAna,7,1.5,20,a,hi\nBia,9,2.25,35000000,b,hi\nCaio,3,99,,b,ho\n"


def test_every_column_has_its_role_and_the_range_of_the_rows_kept(read):
    table = read(TEXT, class_column="kind")
    assert table.columns[1] == ColumnReport(heading="id", role=Role.LEFT_OUT, range=(7, 9), reason=Reason.IDENTIFIER)
    assert describe_reading(table, ENGLISH) == [
        "Column  Role                  Range",
        "who     names",
        "id      left out: identifier  7 to 9",
        "x       variable              1.5 to 2.25",
        "y       variable              20 to 35000000",
        "kind    classes",
        "note    left out: text",
    ]
    assert describe_reading(table, Language("pt"))[3].endswith("1,5 a 2,25")


def test_like_columns_share_a_line_and_the_one_that_could_decide_has_its_own():
    columns = {f"q{number}": [1, 6, 3] for number in range(1, 31)}
    columns["q17"] = [18, 86, 40]
    assert describe_reading(read_table(columns), ENGLISH)[1:] == [
        "q1..q16 (16)   variable  1 to 6",
        "q17            variable  18 to 86",
        "q18..q30 (13)  variable  1 to 6",
    ]


def test_a_table_built_by_hand_has_no_reading():
    assert describe_reading(Table(np.ones((1, 1)), ("x",), (1,)), ENGLISH) == []


@pytest.mark.parametrize("reason", Reason)
def test_every_reason_has_words(reason):
    assert ENGLISH(f"reading.reason.{reason}")
    assert "“x”" in ENGLISH(f"reading.left_out_{reason}", columns="“x”")
