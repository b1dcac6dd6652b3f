import csv
import io
import random

import pytest

from xlcluster.language import InputError, Language
from xlcluster.reading import describe_reading, read_table

NAMES = ["Ana", "São Paulo", "Silva, Rui", "a;b", "Area 51", 'the "best"', "x|y", "Zoé"]
STYLES = [("", "."), (",", "."), ("", ","), (".", ","), ("\xa0", ",")]


def random_column(rng, rows, style):
    digits, scale = rng.choice([0, 1, 2, 3, 3, 5]), rng.choice([1, 50, 3000, 1e7])
    values = [round(rng.uniform(-scale * rng.randrange(2), scale), digits) for _ in range(rows)]
    template, minus = rng.choice(["{}", "{}", "{}", "{}%", "R$ {}", "{} €"]), rng.choice("--−")
    marks = str.maketrans({",": style[0], ".": style[1], "-": minus})
    return values, [template.format(f"{value:,.{digits}f}".translate(marks)) for value in values]


def random_file(rng):
    rows, width, style = rng.randint(3, 12), rng.randint(1, 5), rng.choice(STYLES)
    values, texts = zip(*(random_column(rng, rows, style) for _ in range(width)), strict=True)
    header, columns = [f"var {letter}" for letter in "abcde"[:width]], list(texts)
    if rng.random() < 0.6:
        header.insert(0, "name")
        columns.insert(0, rng.choices(NAMES, k=rows))
    lines = list(zip(*columns, strict=True))
    if rng.random() < 0.2:
        lines.insert(rng.randrange(rows), [])
    if rng.random() < 0.8 or len(header) == 1:
        lines = rng.choice([[], [["Annual report"], []], [["Table 3: results in 2020"]]]) + [header, *lines]
    lines += rng.choice([[], [[], ["Source: a survey, 2021"]]])
    stream = io.StringIO()
    csv.writer(
        stream,
        delimiter=rng.choice(",;\t| "),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows(lines)
    content = stream.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return content, [list(row) for row in zip(*values, strict=True)]


def test_random_dialects_give_the_same_numbers_or_ask_for_the_decimal_mark(saved):
    rng, refusals = random.Random(1), []
    for _ in range(400):
        content, values = random_file(rng)
        try:
            assert read_table(saved(content)).values.tolist() == values, content
        except InputError as error:
            refusals.append(error.message.key)
    assert set(refusals) == {"reading.ambiguous_mark"}
    assert len(refusals) < 40


OPTIONS = [
    *({"header_rows": count} for count in range(3)),
    *({"missing": policy} for policy in ("zero", "mean", "drop")),
    {"transpose": True},
    {"levels": "x,name"},
    {"missing_code": "1,x"},
    {"columns": "1..2"},
    {"exclude": "1"},
]
CELLS = [*"0123456", "2020", "2021", "1.5", "", "", "-", ":", "NA", "x", "id", "name", "Total", "4 - Good", "7 b", "{"]


def jumble(rng):
    pieces = [*',,,;;\t \n\n\n\n"', *"123456", "2020", "1.5", "x", "id", "Total", "NA", "#", "%", "name", "(", "e9"]
    return "".join(rng.choices(pieces, k=rng.randint(1, 40)))


def jumbled_table(rng):
    width = rng.randint(1, 5)
    cells = rng.sample(CELLS, rng.randint(2, 9))
    return "\n".join(",".join(rng.choices(cells, k=width)) for _ in range(rng.randint(1, 7)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("make", [jumble, jumbled_table])
def test_any_jumble_gives_a_consistent_table_or_a_message(read, make):
    rng = random.Random(2)
    for _ in range(600):
        text = make(rng)
        options = {key: value for option in rng.sample(OPTIONS, rng.randrange(3)) for key, value in option.items()}
        try:
            table = read(text, **options)
        except InputError as error:
            assert str(error).endswith("."), (text, options)
        else:
            assert table.values.shape == (len(table.source_rows), len(set(table.variables))), (text, options)
            assert table.values.size
            assert len(describe_reading(table, Language("pt"))) > 1
