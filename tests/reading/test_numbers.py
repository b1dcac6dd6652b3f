import pytest

from tests.reading.helpers import CLEAN, notes, refused


def column(*cells):
    return "name;x\n" + "".join(f"r{row};{cell}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "1.200"], [1234.5, 1200]),
        (["1,234.5", "1,200"], [1234.5, 1200]),
        (["1.200", "3.5"], [1.2, 3.5]),
        (["1.200", "0.125"], [1.2, 0.125]),
        (["1.200", "1234.567"], [1.2, 1234.567]),
        (["1.200", "2.000.000"], [1200, 2e6]),
        (["1 234,5", "1\u202f200", "1'000"], [1234.5, 1200, 1000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["R$ 1.234,50", "-R$ 2,00", "R$ -3", "(R$ 4,50)", "5"], [1234.5, -2, -3, -4.5, 5]),
        (["1,5 €", "2 €"], [1.5, 2]),
        (["-13,5%", "+2 %", "0"], [-13.5, 2, 0]),
        (["1.200E+03", "2e-2", "3E−1"], [1200, 0.02, 0.3]),
        (["1,5E3", ",5"], [1500, 0.5]),
        (["−1.5", "–2", "'7", ".5", "5."], [-1.5, -2, 7, 0.5, 5]),
    ],
)
def test_spellings(read, cells, values):
    assert read(column(*cells)).values[:, 0].tolist() == values


@pytest.mark.parametrize(("other", "value"), [("1,5", 1200), ("1.5", 1.2)])
def test_other_columns_settle_the_mark(read, other, value):
    assert read(f"a;b\n1.200;{other}\n7;2\n").values[0, 0] == value


def test_each_column_has_its_own_mark(read):
    table = read("a;b\n3.63;-13,50%\n8.411;1,200%\n")
    assert table.values.tolist() == [[3.63, -13.5], [8.411, 1.2]]
    assert "“b”" in notes(table)["percent"]


@pytest.mark.parametrize("text", [column("7", "1.200"), "a;x;c\n1,5;7;2.5\n2;1.200;3\n"])
def test_an_unsettled_mark_asks_for_the_option(read, text):
    with refused("ambiguous_mark", "B3", "“x”", "--decimal"):
        read(text)
    assert read(text, decimal=",", columns="x").values[1, 0] == 1200
    assert read(text, decimal="point", columns="x").values[1, 0] == 1.2


def test_the_option_never_overrules_a_cell(read):
    with refused("against_decimal", "B3"):
        read(column("1.200", "3.5"), decimal=",")


@pytest.mark.parametrize(
    ("cell", "key"),
    [
        *((cell, "not_a_number") for cell in ("12a", "1O", "1.2.3", "1_000", "<5", "1 2", "inf", "-∞")),
        *((cell, "not_a_number") for cell in ("#DIV/0!", "absent", "2020-01-05", "--5")),
        ("1e101", "too_large"),
        ("1e999", "too_large"),
        ("1,5", "mixed_marks"),
    ],
)
@pytest.mark.parametrize("row", [0, 1, 3])
@pytest.mark.parametrize("template", ["name;x", "x;y", "x", "name;x;y"])
def test_a_bad_cell_is_named_wherever_it_is(read, cell, key, row, template):
    cells = ["1.5", "2.5", "3.5"]
    cells.insert(row, cell)
    lines = [template.replace("name", "Eva").replace("y", "8").replace("x", text) for text in cells]
    with pytest.raises(ValueError, match=f"(?i)row {row + 2}") as caught:
        read("\n".join([template, *lines]))
    assert caught.value.message.key.startswith(f"reading.{key}") or template == "x"


@pytest.mark.parametrize("cells", [("5%", "0.05"), ("$5", "€7")])
def test_units_cannot_be_mixed(read, cells):
    with refused("mixed_signs", "B3"):
        read(column(*cells))


@pytest.mark.parametrize("marker", ["", "NA", "n/a", "NaN", "-", "...", "#N/A", "#N/D", "R$ -"])
def test_rows_with_missing_values_are_listed(read, marker):
    table = read(f"name,x,y\nEva,{marker},1\n" + CLEAN.split("\n", 1)[1] + f"Zoe,{marker},{marker}\n")
    assert table.source_rows == (3, 4, 5)
    listed = [(row.source_row, row.name, row.missing) for row in table.dropped]
    assert listed == [(2, "Eva", ("x",)), (6, "Zoe", ("x", "y"))]
    assert "2 of 5" in notes(table)["rows_dropped"]


def test_missing_mean_leaves_gaps_but_invents_no_whole_row(read):
    table = read(CLEAN + "Eva,,1\nZoe,,\n", missing="mean")
    assert str(table.values[3].tolist()) == "[nan, 1.0]"
    assert [row.name for row in table.dropped] == ["Zoe"]
    assert notes(table)["cells_filled"].endswith(": 1.")


def test_missing_error(read):
    with refused("missing_value", "B5", "--missing"):
        read(CLEAN + "Eva,,1\n", missing="error")


def test_losing_most_rows_names_the_column(read):
    with refused("mostly_missing", "3 of 4", "“z” (3)"):
        read("x,y,z\n5,2,\n3,4,\n5,6,1\n7,8,\n")
