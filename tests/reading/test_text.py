import io
import sys

import pytest

from tests.reading.helpers import BODY, CLEAN, VALUES, assert_clean, notes, refused
from xlcluster.limits import MAX_FILE_BYTES, MAX_ROWS, MAX_SOURCE_CELLS, MAX_VARIABLES
from xlcluster.reading import ReadOptions, read_table

BRAZILIAN = CLEAN.replace(",", ";").replace(".", ",")
DIALECTS = {
    "comma": CLEAN,
    "semicolon": BRAZILIAN,
    "tab": BRAZILIAN.replace(";", "\t"),
    "bar": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",", "   "),
    "spaces and decimal commas": BRAZILIAN.replace(";", " "),
    "padded": CLEAN.replace(",", " ,\xa0 "),
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "sep line": "sep=;\r\n" + BRAZILIAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on data": "name,x,y\n" + BODY.replace("\n", ",\n"),
    "quoted": 'name,x,y\n"Ana","1,5","20"\n"Bia","2,25","35"\n"Caio","-3","41"',
    "utf-16": CLEAN.encode("utf-16"),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialect_reads_like_the_clean_file(read, dialect):
    table = read(DIALECTS[dialect])
    assert_clean(table)
    assert table.source_rows == (2, 3, 4)
    assert table.source == "data.csv"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ("São Paulo", "Москва")),
        ("utf-8", ("a €", "b −")),
        ("cp1252", ("São Paulo", "Goiânia")),
        ("cp1252", ("João", "Inês")),
        ("mac-roman", ("São Paulo", "Goiânia")),
        ("utf-16", ("Maceió", "Омск")),
    ],
)
def test_encodings(read, encoding, names):
    table = read(f"n;x\n{names[0]};1\n{names[1]};5\n".encode(encoding))
    assert table.names.cells == names
    assert ("encoding_guessed" in notes(table)) == (not encoding.startswith("utf"))


def test_cyrillic_takes_the_option_that_the_note_names(read):
    content = "n;x\nМосква;1\nКазань;5\n".encode("cp1251")
    assert "cp1251" in notes(read(content))["encoding_guessed"]
    assert read(content, encoding="cp1251").names.cells == ("Москва", "Казань")


def test_the_whole_file_decides_the_encoding(read):
    assert read("n,x\n" + "a,1.5\n" * 50_000 + "São Paulo,2\n").names.cells[-1] == "São Paulo"


def test_encoding_option(read):
    content = "n;x\nŁódź;1\nPlzeň;5\n".encode("cp1250")
    assert read(content, encoding="cp1250").names.cells == ("Łódź", "Plzeň")
    with refused("wrong_encoding", "--encoding"):
        read(content, encoding="utf-8")
    with refused("unknown_encoding", "klingon"):
        read(content, encoding="klingon")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("altura\n1,5\n1,75\n2\n", [[1.5], [1.75], [2]]),
        ("mass\n1 234,5\n2 000\n", [[1234.5], [2000]]),
        ("1,5\n2,75\n", [[1, 5], [2, 75]]),
        ("1,5;2,5\n3,5;4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("peso, kg;altura, m\n1,5;2,5\n3,5;4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("area name,x\nArea 100,5\nArea 200,7\n", [[5], [7]]),
        ("tags,x\na;b,5\nc;d,7\n", [[5], [7]]),
        ("city      x   y\nNew York  1   2\nRome      5   4\nLa Paz    7   9\n", [[1, 2], [5, 4], [7, 9]]),
        ("# x y\n1.5 2\n3 4\n", [[1.5, 2], [3, 4]]),
    ],
)
def test_separators_that_also_occur_inside_cells(read, text, values):
    assert read(text).values.tolist() == values


def test_decimal_comma_option_keeps_one_column_whole(read):
    assert read("1,5\n2,75\n", decimal="comma").values.tolist() == [[1.5], [2.75]]


def test_header_one_field_short(read):
    table = read('"x" "y"\n"1" 1.5 20\n"2" 2.25 35\n"3" -3 41\n')
    assert (table.variables, table.values.tolist()) == (("x", "y"), VALUES)
    assert "header_short" in notes(table)
    assert_clean(read("x,y\n" + BODY))


def test_closed_standard_input(monkeypatch):
    closed = io.TextIOWrapper(io.BytesIO())
    closed.close()
    for stream in (None, closed):
        monkeypatch.setattr(sys, "stdin", stream)
        with refused("no_standard_input"):
            read_table("-")


@pytest.mark.parametrize(
    "text",
    [
        "Form 1\nWhen,Age,Time spent\n"
        + "1/2/2024 9:10,18 to 24,3 or 4 hours\n1/3/2024 9:12,25 to 34,1 or 2 hours\n" * 2,
        "When;Age;Time spent\n" + "May 2;18 to 24;Films, 2 a week\nMay 3;25 to 34;Books, 1 a month\n" * 2,
        'When,Age,Time spent\n1/2/2024,18 to 24,"1 hour\nor 2"\n1/3/2024,18 to 24,3 hours\n1/4/2024,25 to 34,none\n',
    ],
)
def test_a_file_of_words_is_never_split_on_spaces(read, text):
    with refused("only_answers", "“When”, “Age”, “Time spent”"):
        read(text)


def test_doubled_tabs_that_align_are_one_and_empty_cells_are_not(read):
    assert_clean(read("name\t\tx\ty\nAna\t\t1.5\t20\nBia\t2.25\t\t\t35\nCaio\t-3\t41\t\n"))
    table = read("a\tb\tc\n1\t\t3\n4\t5\t6\n9\t8\t2\n")
    assert table.dropped[0].missing == ("b",)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert_clean(read_table("-"))


@pytest.mark.parametrize(
    ("content", "key", "fragment"),
    [
        ("", "empty", "data.csv"),
        (" \n,,\n", "empty", "data.csv"),
        ("x,y\n", "no_numbers", "numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "not_a_table", "data.csv"),
        ("<!DOCTYPE html><table><td>1,2</td></table>", "not_a_table", "data.csv"),
        (CLEAN + "Davi,7", "row_too_short", "Row 5"),
        (CLEAN + "Davi,7,5,30\n", "row_too_long", "Row 5"),
        ("name,x\nAna,1,5\nBia,2,5\n", "row_too_long", "Row 2"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "row_too_long", "Row 2"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "row_too_short", "Row 3"),
        (CLEAN.replace("Bia", '"Bia'), "open_quote", "Line 3"),
        (CLEAN.replace("Ana", '"Ana').replace("Caio", '"Caio'), "open_quote", "Line 2"),
    ],
)
def test_unusable_text(read, content, key, fragment):
    with refused(key, fragment):
        read(content)


def test_unusable_paths(tmp_path):
    with refused("not_found", "absent.csv"):
        read_table(tmp_path / "absent.csv")
    with refused("folder"):
        read_table(tmp_path)


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"range": "B3"}, "bad_range"),
        ({"range": "A0:B2"}, "bad_range"),
        ({"range": "K1:M9"}, "empty_range"),
        ({"sheet": "1"}, "no_sheets"),
        ({"decimal": ";"}, "bad_decimal"),
        ({"missing": "median"}, "bad_missing"),
    ],
)
def test_unusable_options(read, options, key):
    with refused(key):
        read(CLEAN, **options)


def test_row_limit(saved):
    path = saved("x\n" + "7\n" * (MAX_ROWS + 1))
    with refused("too_many_rows", str(MAX_ROWS), "--range"):
        read_table(path)
    assert len(read_table(path, ReadOptions(range="A1:A50")).values) == 49


def test_variable_limit(read):
    text = "\n".join(",".join([cell] * (MAX_VARIABLES + 1)) for cell in "v57")
    with refused("too_many_variables", "--columns"):
        read(text)
    assert len(notes(read(text, columns="v"))["left_out_not_chosen"]) < 200


def test_cell_and_byte_limits(read, saved):
    with refused("too_many_cells"):
        read("1," * (MAX_SOURCE_CELLS + 2), encoding="ascii")
    with refused("too_many_columns"):
        read("1;" * 20_000)
    with saved("").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with refused("file_too_large", "MB"):
        read_table(file.name)


def test_a_euro_sign_is_not_taken_for_a_cyrillic_letter(read):
    assert read("item;price\na;12,50 €\nb;13,50 €\n".encode("cp1252")).values.tolist() == [[12.5], [13.5]]
