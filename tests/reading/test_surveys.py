"""Ratings, answers in words, and codes for categories."""

import numpy as np
import pandas as pd
import pytest

from tests.reading.helpers import notes, refused
from xlcluster.reading import ReadOptions, read_table

OFTEN = 'age,tea,wine\n31,Never,Often\n45,often,"Yes, daily"\n28,Often,Never\n52,Never,Never\n'
LEVELS = "Never,Often,Yes, daily"


@pytest.mark.parametrize("template", ["{} - {}", "{}\xa0–\xa0{}", "{}. {}", "{} = {}", "{} ({})", "({}) {}"])
def test_labelled_ratings_are_their_numbers(read, template):
    poor, fair, good = (template.format(*answer) for answer in ((1, "Poor"), (3, "Fair"), (5, "Very good")))
    table = read(f"who,1. Food,2. Price\nAna,{poor},{good}\nBia,{fair},{poor}\nCaio,{good},{fair}\n")
    assert table.variables == ("1. Food", "2. Price")
    assert table.values.tolist() == [[1, 5], [3, 1], [5, 3]]


def test_a_scale_labelled_only_at_its_ends(read):
    table = read("a,b\n1 - Poor,5 - Great\n2,3\n4,4\n3,2\n5 - Great,1 - Poor\n")
    assert table.values.tolist() == [[1, 5], [2, 3], [4, 4], [3, 2], [5, 1]]


@pytest.mark.parametrize(
    "cells", [("1 - Ana", "2 - Bia", "3 - Caio"), ("35 - SP", "33 - RJ", "35 - SP"), ("3-star", "5-star", "3-star")]
)
def test_numbered_names_are_not_ratings(read, cells):
    table = read("what,x\n" + "".join(f"{cell},{row}.5\n" for row, cell in enumerate(cells)))
    assert table.variables == ("x",)
    assert table.names.cells == cells


@pytest.mark.parametrize("levels", [LEVELS, ["never", "OFTEN", "Yes, daily"]])
def test_levels_score_answers_in_order(read, levels):
    assert read(OFTEN, levels=levels).values.tolist() == [[31, 1, 2], [45, 2, 3], [28, 2, 1], [52, 1, 1]]


def test_levels_leave_numbers_and_classes_alone(read):
    table = read("n,pets,class\n0,None,Many\n4,0,None\n7,Many,None\n", levels="None,0,Many", class_column="class")
    assert table.values.tolist() == [[0, 1], [4, 2], [7, 3]]
    assert table.classes.cells == ("Many", "None", "None")


def test_answers_beside_numbers_are_listed(read):
    text = OFTEN.replace("often", "Often")
    assert "“Never”, “Often”, “Yes, daily”" in notes(read(text))["answers_in_words"]
    with refused("answers_in_words", "--levels"):
        read(text, columns="age,tea")


@pytest.mark.parametrize(
    ("levels", "key", "fragment"),
    [
        ("Never,Often", "not_a_level", "C3"),
        ("Low,High", "levels_unused", "“Never”"),
        ("Never,never", "bad_levels", "two"),
    ],
)
def test_levels_that_do_not_fit(read, levels, key, fragment):
    with refused(key, fragment):
        read(OFTEN, levels=levels)


def test_words_under_a_title_and_over_a_note(read):
    table = read("Poll\n\na,b\nLow,High\nHigh,High\nLow,Low\n\nSource: a class\n", levels="Low,High")
    assert table.values.tolist() == [[1, 2], [2, 2], [1, 1]]


def test_answers_are_data_even_where_a_row_has_no_number(read):
    text = "a,b,age\nHow good?,How fast?,Age\nLow,High,\nHigh,Low,30\nLow,Low,41\nHigh,High,\n"
    assert read(text, levels="Low,High", exclude="age").values.tolist() == [[1, 2], [2, 1], [1, 1], [2, 2]]


def test_an_answer_with_no_score_stops_the_run(read):
    text = "a,b\n1 - Poor,4 - Good\n4 - Good,No idea\n4 - Good,1 - Poor\n"
    with refused("not_a_number", "B3", "--missing-code"):
        read(text)
    assert read(text, missing_code="no idea").values.tolist() == [[1, 4], [4, 1]]


def survey(rows=60, **ranges):
    rng = np.random.default_rng(0)
    return pd.DataFrame({name: rng.integers(low, high + 1, rows) for name, (low, high) in ranges.items()})


def test_codes_beside_measurements_are_categories_unless_named():
    data = survey(channel=(1, 2), region=(1, 3), milk=(100, 9000), member=(0, 1))
    table = read_table(data)
    assert table.variables == ("milk",)
    assert "“channel”, “region”, “member”" in notes(table)["left_out_category"]
    assert read_table(data, ReadOptions(columns="region,milk")).variables == ("region", "milk")


def test_a_code_beside_ratings_is_a_category_and_a_narrow_rating_is_not():
    data = survey(q1=(1, 5), q2=(3, 5), q3=(1, 5), q4=(4, 5), sex=(1, 2), age=(18, 80))
    assert read_table(data).variables == ("q1", "q2", "q3", "q4", "age")


@pytest.mark.parametrize(
    "data",
    [
        survey(a=(0, 1), b=(0, 1), c=(0, 1)),
        survey(a=(1, 3), b=(1, 2), c=(1, 7)),
        survey(a=(1, 3), b=(1, 3), c=(1, 3), age=(18, 80)),
        survey(**dict.fromkeys("abcdef", (0, 1)), age=(18, 80)),
        survey(rows=10, a=(1, 3), age=(18, 80)),
        survey(a=(1, 3), age=(18, 80)).to_numpy(),
    ],
)
def test_small_numbers_that_remain_variables(data):
    assert read_table(data).values.shape == data.shape
