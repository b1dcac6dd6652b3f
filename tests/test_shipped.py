"""The repository's own workbooks are what the generator writes today."""

import pytest

from tests.excel_rules import check_workbook
from tests.support import ROOT
from xlcluster.audit.stored import read_workbook
from xlcluster.examples.shipped import shipped
from xlcluster.result import save_recipe

SHIPPED = dict(shipped())
ADVICE = "stale: run python -m xlcluster.examples.shipped"


def test_no_other_workbook_is_shipped():
    found = {
        path.relative_to(ROOT) for folder in ("templates", "sample_workbooks") for path in (ROOT / folder).iterdir()
    }
    assert found == set(SHIPPED)


@pytest.mark.parametrize("path", SHIPPED, ids=str)
def test_a_shipped_workbook_is_fresh(path, tmp_path):
    written = save_recipe(SHIPPED[path], tmp_path / path.name, force=False)
    check_workbook(written)
    old, new = read_workbook(ROOT / path, 2**30), read_workbook(written, 2**30)
    assert (old.names, old.properties, list(old.values)) == (new.names, new.properties, list(new.values)), ADVICE
    for sheet, values in new.values.items():
        is_same = old.formulas[sheet] == new.formulas[sheet] and old.values[sheet].keys() == values.keys()
        assert is_same, f"{sheet} is {ADVICE}"
        for cell, value in values.items():
            if old.values[sheet][cell] != value:
                assert old.values[sheet][cell] == pytest.approx(value, rel=1e-9, abs=1e-12), f"{sheet} is {ADVICE}"
