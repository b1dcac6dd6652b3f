"""The short cut for names must not take in a long cell that is something else."""

import pytest

from xlcluster.reading.cells.forms import Form, forms_of


@pytest.mark.parametrize(
    ("cell", "form"),
    [
        ("Maria da Conceição", Form.TEXT),
        ("Infinity", Form.BROKEN),
        ("-Infinity", Form.BROKEN),
        ("USD        -", Form.MISSING),
        ("setembro 2020", Form.DATE),
        ("USD 1,250.50", Form.POINT),
    ],
)
def test_a_long_cell_keeps_its_form(cell, form):
    assert forms_of([cell]).tolist() == [form]
