"""With no option given, the answer is a useful one. The tables imitate well-known data sets."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

import xlcluster
from tests.sheets.methods import METHODS
from tests.support import as_saved, blobs, calculate, edit, save


def look_alike(rows, **columns):
    """Each column is given by its mean and standard deviation."""
    random = np.random.default_rng(rows)
    return pd.DataFrame({name: random.normal(*shape, rows).round(1) for name, shape in columns.items()})


def survey():
    """Four kinds of respondent, whose 25 ratings have nothing to do with their age."""
    random = np.random.default_rng(0)
    kinds = np.arange(200) % 4
    ratings = (random.uniform(2, 5, (4, 25))[kinds] + random.normal(0, 0.8, (200, 25))).round().clip(1, 6)
    frame = pd.DataFrame(ratings, columns=[f"Q{number}" for number in range(1, 26)])
    return frame.assign(age=random.integers(16, 60, 200)), kinds


SCALES = {
    "irises": (load_iris(as_frame=True).data, "none"),
    "points on a map": (look_alike(75, x=(55, 30), y=(92, 49)), "none"),
    "shoppers": (look_alike(200, age=(39, 14), income=(61, 26), score=(50, 26)), "none"),
    "survey": (survey()[0], "zscore"),
    "arrests": (look_alike(50, murder=(8, 4.4), assault=(171, 83), urban=(66, 14.5), rape=(21, 9.4)), "zscore"),
    "penguins": (look_alike(90, bill=(44, 5.5), depth=(17, 2), flipper=(201, 14), mass=(4200, 800)), "zscore"),
}


@pytest.mark.parametrize("name", SCALES)
def test_every_method_scales_when_the_spreads_differ_widely(name):
    frame, scale = SCALES[name]
    assert {method(frame, 2).scale for method in METHODS.values()} == {scale}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("name", "said"), [("arrests", ["z-scores", "assault", "murder"]), ("shoppers", ["none"])])
def test_the_summary_and_the_terminal_say_which_scaling_and_why(name, said, method, tmp_path):
    result = METHODS[method](SCALES[name][0][:12], 2, lesson=True)
    (stated,) = [
        words for words in as_saved(save(result, tmp_path)).sheet("Summary").values() if "Scaling:" in str(words)
    ]
    (told,) = [line for line in result.summary() if "Scaling:" in line]
    for words in (*said, "because"):
        assert words in stated and words in told


def test_age_does_not_decide_a_surveys_clusters():
    frame, kinds = survey()
    assert adjusted_rand_score(kinds, xlcluster.kmeans(frame, 4).labels) > 0.9
    assert adjusted_rand_score(kinds, xlcluster.kmeans(frame, 4, scale="none").labels) < 0.1


def test_a_surveys_tree_is_cut_into_its_kinds():
    frame, kinds = survey()
    for result in (xlcluster.hierarchical(frame), xlcluster.hierarchical(frame, 4)):
        assert 2 <= result.k <= 10 and result.sizes.min() >= 40
    assert adjusted_rand_score(kinds, result.labels) > 0.9


def test_codes_beside_amounts_are_left_out_unless_named():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"Channel": random.integers(1, 3, 120), "Region": random.integers(1, 4, 120)})
    frame[["Fresh", "Milk"]] = random.lognormal(8, 1, (120, 2)).round()
    result = xlcluster.kmeans(frame, 3)
    assert result.variables == ("Fresh", "Milk")
    assert "Channel" in " ".join(result.notes) and "Region" in " ".join(result.notes)
    assert xlcluster.kmeans(frame, 3, columns=["Region", "Milk"]).variables == ("Region", "Milk")


@pytest.mark.parametrize("answers", [(0, 2), (1, 4), (1, 6)], ids=["yes or no", "three points", "five points"])
def test_ratings_and_tables_of_0_and_1_remain_variables(answers):
    frame = pd.DataFrame(np.random.default_rng(0).integers(*answers, (120, 6)), columns=list("abcdef"))
    assert xlcluster.kmeans(frame, 3).variables == tuple("abcdef")


@pytest.mark.parametrize("method", ["steps", "dynamic", "sequential", "choose-k"])
def test_changing_the_scaling_under_a_best_start_says_how_to_search_again(method, tmp_path):
    path = save(METHODS[method](blobs(10) * [1, 50], 2), tmp_path)
    changed = calculate(edit(path, input_scale="range 0 to 1")).agrees().words("Summary")
    command = f"xlcluster {as_saved(path).settings.method} "
    assert command in changed and "--scale range" in changed and "Scaling: range 0 to 1." in changed
    assert command not in as_saved(path).words("Summary")


def test_a_start_that_the_user_chose_gets_no_such_notice(tmp_path):
    path = save(xlcluster.kmeans(blobs(10) * [1, 50], 2, start="rows:1,2", iterations=6), tmp_path)
    found = calculate(edit(path, input_scale="range 0 to 1")).agrees()
    assert found["checks_ok"] == 1 and "--scale range" not in found.words("Summary")


def test_the_few_years_of_a_survey_are_a_category_and_many_years_an_amount():
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (30, 2)), columns=["length", "depth"])
    assert xlcluster.kmeans(frame.assign(year=[2007, 2008, 2009] * 10), 2).variables == ("length", "depth")
    assert "built" in xlcluster.kmeans(frame.assign(built=[1990, 1971, 2004, 1999, 1965] * 6), 2).variables
