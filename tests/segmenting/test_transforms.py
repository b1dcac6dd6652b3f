import numpy as np
import pytest
from sklearn.cluster import KMeans

import xlcluster
from tests.support import AGAIN_IN_BOTH, AGAIN_IN_LIBREOFFICE, as_saved, blobs, calculate, edit, poisoned, save
from xlcluster import InputError

SPENDING = ["Bread", "Milk", "Fish", "Tea", "Soap"]


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_logarithms_come_before_scaling_and_follow_an_edit(customers, source, tmp_path, engine):
    result = xlcluster.kmeans(source, 3, columns=SPENDING, log="Milk..Tea", scale="zscore")
    values = customers[SPENDING].to_numpy(copy=True)
    values[:, 1:4] = np.log1p(values[:, 1:4])
    points = (values - values.mean(axis=0)) / values.std(axis=0)
    assert result.sse <= KMeans(3, n_init=20, random_state=0).fit(points).inertia_ * (1 + 1e-9)
    path = save(result, tmp_path)
    assert calculate(poisoned(path), engine)["point"] == pytest.approx(points)
    first = result.labels == 1
    assert result.centroids[0, 1] == pytest.approx(np.expm1(values[first, 1].mean()))

    edited = calculate(edit(path, input_logs=[1, 0, 1, 1, 1], input_data={(0, 2): 5}), engine).agrees()
    assert edited["point"][:, 1] == pytest.approx((customers.Milk - customers.Milk.mean()) / customers.Milk.std(ddof=0))


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_a_weight_counts_a_variable_so_many_times(tmp_path, engine):
    data = blobs(12, 3)
    weighted = xlcluster.kmeans(data, 3, weights={"1": 2, "3": 0}, scale="zscore", start="rows:1,2,3", lesson=True)
    repeated = xlcluster.kmeans(data[:, [0, 0, 1]], 3, scale="zscore", start="rows:1,2,3")
    assert weighted.sse == pytest.approx(repeated.sse)
    assert weighted.centroids[:, 2] == pytest.approx([data[weighted.labels == j, 2].mean() for j in (1, 2, 3)])

    edited = calculate(edit(save(weighted, tmp_path), input_weights=[1, 1, 1]), engine).agrees()
    assert edited["result_sse"] == pytest.approx(xlcluster.kmeans(data, 3, scale="zscore", start="rows:1,2,3").sse)


@pytest.mark.parametrize("typed", ["Milk=2,Tea=0.5", "milk = 2; Tea = 0,5", "Tea=0,5,Milk=2", {"Milk": 2, "Tea": 0.5}])
def test_weights_as_people_type_them(source, typed):
    plan = xlcluster.kmeans(source, 2, columns=SPENDING, weights=typed).plan
    assert plan.inputs["input_weights"].tolist() == [1, 2, 1, 0.5, 1]


@pytest.mark.parametrize(
    "options, words",
    [
        ({"log": "Town"}, "“Town”, which is not one of the variables"),
        ({"log": "Mlk"}, "Mlk"),
        ({"weights": "Milk"}, "Age=2"),
        ({"weights": "Milk=-1"}, "from 0 to"),
        ({"weights": "Milk=much"}, "“much”"),
        ({"weights": "Bread..Age=0"}, "above 0"),
        ({"describe_by": "Age", "columns": "Age,Milk"}, "Age"),
    ],
)
def test_options_that_cannot_be_meant_are_refused(source, options, words):
    with pytest.raises(InputError, match=words):
        xlcluster.kmeans(source, 2, **options)


def test_a_value_with_no_logarithm_is_named_when_read_and_fails_a_check_when_typed(tmp_path):
    with pytest.raises(InputError, match="row 3 holds -2"):
        xlcluster.kmeans([[1, 5], [2, 6], [-2, 9], [8, 1]], 2, log="all")
    path = save(xlcluster.kmeans(abs(blobs(12)), 2, log="all", weights="1=2"), tmp_path)
    for inputs, words in [
        ({"input_data": {(2, 0): -3}}, "logarithm"),
        ({"input_logs": [2, 1]}, "logarithm"),
        ({"input_weights": [0, 0]}, "weight"),
    ]:
        assert words in calculate(edit(path, **inputs), "formualizer")["result_status"]


def test_skew_a_tiny_cluster_and_far_rows_are_told_until_logarithms_mend_them(source, tmp_path):
    raw = xlcluster.kmeans(source, 3, columns=SPENDING)
    assert raw.sizes.min() == 1
    assert "Consider --log" in " ".join(raw.notes)
    assert "size of only 1" in " ".join(raw.notes)
    summary = calculate(poisoned(save(raw, tmp_path)), "formualizer").words("Summary")
    assert "Consider --log" in summary
    assert "size of only 1" in summary

    logged = xlcluster.kmeans(source, 3, columns=SPENDING, log="all")
    assert "--log" not in " ".join(logged.notes)
    found = calculate(poisoned(save(logged, tmp_path)), "formualizer")
    assert "--log" not in found.words("Summary")
    assert "far from every centroid: 1" in found.words("Summary")
    assert np.flatnonzero(found.column("Results", "Far (1 or 0)")).tolist() == [7]


def test_sample_z_scores_are_in_the_drop_down_and_divide_by_n_less_1(tmp_path):
    data = blobs(15, 2)
    path = save(xlcluster.kmeans(data, 2, scale="zscore"), tmp_path)
    assert as_saved(path)["point"] == pytest.approx((data - data.mean(axis=0)) / data.std(axis=0))
    edited = calculate(edit(path, input_scale="z-scores with n - 1"), "formualizer").agrees()
    assert edited["point"] == pytest.approx((data - data.mean(axis=0)) / data.std(axis=0, ddof=1))


def test_a_gap_filled_with_the_mean_leaves_a_constant_constant(tmp_path):
    rows = np.array([[1 + row % 2 * 9 + row / 50, 0.1] for row in range(7)])
    rows[2, 1] = np.nan
    options = {"missing": "mean", "log": "all", "scale": "zscore"}
    result = xlcluster.kmeans(rows, 2, **options)
    assert result.sse == pytest.approx(xlcluster.kmeans(rows[:, :1], 2, **options).sse)
    assert xlcluster.verify(save(result, tmp_path)).ok


def test_a_variable_of_weight_0_tells_no_rows_apart():
    with pytest.raises(InputError, match="distinct rows is 2"):
        xlcluster.kmeans([[1, 5], [1, 9], [2, 3], [2, 20]], 3, weights={"2": 0})


def test_summary_says_when_the_start_was_best_for_other_weights(tmp_path):
    path = save(xlcluster.kmeans(blobs(12), 2, weights="1=2", lesson=True), tmp_path)
    assert "other logarithms or weights" not in calculate(poisoned(path), "formualizer").words("Summary")
    edited = calculate(edit(path, input_weights=[3, 1]), "formualizer")
    assert "other logarithms or weights" in edited.words("Summary")
