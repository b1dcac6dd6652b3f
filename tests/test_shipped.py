"""The repository's own workbooks are what the generator writes today."""

import pytest

from tests.support import ANY_SIZE, ROOT, save, slow_but
from xlcluster.examples.shipped import shipped
from xlcluster.format.stored import read_stored

SHIPPED = dict(shipped())
ADVICE = "stale: run python -m xlcluster.examples.shipped"


def test_no_other_workbook_is_shipped():
    folders = [ROOT / "templates", ROOT / "sample_workbooks"]
    assert {path.relative_to(ROOT) for folder in folders for path in folder.iterdir()} == set(SHIPPED)


@pytest.mark.parametrize(
    "path", slow_but(SHIPPED, *(path for path in SHIPPED if path.stem.startswith(("xyz", "farms")))), ids=str
)
def test_a_shipped_workbook_is_fresh(path, tmp_path):
    """Another machine's NumPy or zlib may give other last digits or bytes."""
    written = save(SHIPPED[path], tmp_path)
    if written.read_bytes() == (ROOT / path).read_bytes():
        return
    old = read_stored(ROOT / path, ANY_SIZE)
    new = read_stored(written, ANY_SIZE)
    assert (old.names, old.properties, list(old.values)) == (new.names, new.properties, list(new.values)), ADVICE
    for sheet, values in new.values.items():
        is_same = old.formulas[sheet] == new.formulas[sheet] and old.values[sheet].keys() == values.keys()
        assert is_same, f"{sheet} is {ADVICE}"
        for cell, value in values.items():
            if old.values[sheet][cell] != value:
                assert old.values[sheet][cell] == pytest.approx(value, rel=1e-9, abs=1e-12), f"{sheet} is {ADVICE}"
