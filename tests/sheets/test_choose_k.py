import numpy as np
import pytest
from sklearn import metrics

import xlcluster
from tests.support import (
    as_saved,
    blobs,
    calculate,
    edit,
    needs_libreoffice,
    save,
)
from xlcluster.measures.quality import sample_rows


def test_choose_k_equals_scikit_learn(tmp_path):
    points = blobs(60, 2, 4, seed=1)
    result = xlcluster.choose_k(points, 6)
    found = calculate(save(result, tmp_path)).agrees()
    runs = [found[f"result_cluster_k_{k}"].astype(int) for k in range(2, 7)]
    scores = [metrics.silhouette_score(points, labels) for labels in runs]
    assert found["result_silhouette_by_k"] == pytest.approx(scores)
    assert result.silhouette_by_k == pytest.approx(scores)
    harabasz = [metrics.calinski_harabasz_score(points, labels) for labels in runs]
    assert found.column("Summary", "Calinski-Harabasz") == pytest.approx(harabasz)
    assert found.column("Summary", "Smallest cluster") == [np.bincount(labels)[1:].min() for labels in runs]
    assert found["result_k"] == np.argmax(scores) + 2 == result.k
    assert "sample" not in found.words("Summary")


def test_the_suggestion_does_not_depend_on_max_k():
    """On skewed amounts, such as a wholesaler's, where other criteria disagree with the silhouette."""
    amounts = np.random.default_rng(0).lognormal(8, 1, (440, 6)).round()
    widest = xlcluster.choose_k(amounts, 8)
    for max_k in (3, 7):
        result = xlcluster.choose_k(amounts, max_k)
        assert result.silhouette_by_k == pytest.approx(widest.silhouette_by_k[: max_k - 1])
        assert result.k == result.silhouette_by_k.argmax() + 2
    assert result.k == widest.k


@pytest.mark.slow
@needs_libreoffice
def test_sampled_silhouettes_are_live(tmp_path):
    path = save(xlcluster.choose_k(blobs(520), 3), tmp_path)
    found = calculate(edit(path, input_data=[[9, 9]]), "libreoffice").agrees()
    assert found["result_silhouette_by_k"] != pytest.approx(as_saved(path)["result_silhouette_by_k"])


def test_a_large_table_has_sampled_silhouettes_and_says_so(tmp_path):
    points = blobs(520)
    result = xlcluster.choose_k(points, 3)
    found = as_saved(result.save(tmp_path / "book.xlsx"))
    sample = sample_rows(520, found.settings.silhouette_rows)
    labels = found["result_cluster_k_3"]
    assert found["result_silhouette_by_k"][1] == pytest.approx(metrics.silhouette_score(points[sample], labels[sample]))
    assert found["result_silhouette_by_k"][1] == pytest.approx(metrics.silhouette_score(points, labels), abs=0.03)
    for words in (found.words("Summary"), " ".join(result.summary())):
        assert "sample" in words and str(len(sample)) in words


@pytest.mark.parametrize(("max_k", "is_top"), [(3, True), (4, False)])
def test_it_says_when_the_best_k_is_the_top_of_the_range(max_k, is_top, tmp_path):
    points = np.tile([[0, 0], [10, 0], [5, 9]], (5, 1)) + blobs(15, centres=1) / 2
    result = xlcluster.choose_k(points, max_k)
    found = calculate(save(result, tmp_path)).agrees()
    assert found["result_k"] == 3
    assert ("--max-k" in found.words("Summary")) == ("--max-k" in " ".join(result.summary())) == is_top


def test_the_suggestion_follows_an_edit(tmp_path):
    path = save(xlcluster.choose_k([[0], [1], [10], [11], [20], [21]], 3), tmp_path)
    edited = calculate(edit(path, input_data=[0, 1, 2, 3, 20, 21])).agrees()
    assert (as_saved(path)["result_k"], edited["result_k"]) == (3, 2)


def test_a_large_table_keeps_more_spare_iterations_for_a_k_that_was_slow_to_settle():
    """Three clouds far apart settle at once for k = 3, and slowly once a cloud must be split."""
    points = np.random.default_rng(0).normal(size=(6000, 2)) + np.repeat([[0, 0], [50, 0], [0, 50]], 2000, axis=0)
    _, three, four = xlcluster.choose_k(points, 4).plan.settings.iterations_by_k
    assert three == 2 + 3 and four > 2 + 6
