"""Users' text stays text, and stays theirs."""

import openpyxl
import pandas as pd
import pytest

import xlcluster
from tests.excel_rules import utf16_length
from tests.sheets.methods import METHODS
from tests.support import (
    AGAIN_IN_LIBREOFFICE,
    as_saved,
    blobs,
    calculate,
    cells_of,
    save,
    slow_but,
)

NAMES = ["=1+1", "#N/A", "_x000D_", "<b>&\"'", "a\x01b", "+1"]


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
@pytest.mark.parametrize("method", slow_but(METHODS, "steps", "hierarchical"))
def test_users_text_stays_text(method, engine, tmp_path):
    # The spreads differ, so the headings are also quoted within the summary's formula.
    frame = pd.DataFrame(blobs(6) * [1, 100], NAMES, ["=A1", '@x"&{y}']).assign(kind=["=2", ">1", "*"] * 2)
    path = save(METHODS[method](frame, 2, class_column="kind"), tmp_path)
    found = calculate(path, engine).agrees()
    assert found["checks_ok"] == 1 and found["input_names"].tolist()[:4] == NAMES[:4]
    assert found["input_variables"].tolist() == ["=A1", '@x"&{y}'] and '@x"&{y}' in found.words("Summary")
    # The only formulas on the data sheet are the row numbers.
    assert {column for _, column in found.stored.formulas["Data"]} == {0}
    assert cells_of(openpyxl.load_workbook(path), "input_names")[0][0].data_type == "s"


def test_text_is_cut_at_excels_limit_in_utf_16_units(tmp_path):
    frame = pd.DataFrame(blobs(4) * [1, 100], ["😀" * 20_000, "b", "c", "d"], ["😀" * 300, "y"])
    name = as_saved(save(xlcluster.kmeans(frame, 2), tmp_path))["input_names"][0]
    assert set(name) == {"😀"} and utf16_length(name) == 32_766


@pytest.mark.parametrize("method", METHODS)
def test_the_users_headings_stay(method, tmp_path):
    frame = pd.DataFrame(blobs(6), columns=["x", "y"]).assign(CustomerID=list("uvwxyz"), Segment=list("ababab"))
    found = as_saved(save(METHODS[method](frame, 2, name_column="CustomerID", class_column="Segment"), tmp_path))
    working = [sheet for sheet in found.values if sheet != "Map"]
    assert "Name" not in {value for sheet in working for value in found.sheet(sheet).values()}
    assert found["input_name_heading"] == "CustomerID"
    assert method == "choose-k" or found["input_class_heading"] == "Segment"
