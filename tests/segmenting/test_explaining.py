import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.decomposition import PCA

import xlcluster
from tests.support import AGAIN_IN_BOTH, AGAIN_IN_LIBREOFFICE, as_saved, blobs, calculate, edit, poisoned, save
from xlcluster.measures import components, tails


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_categories_get_a_chi_square_test_and_amounts_their_means(customers, source, tmp_path, engine):
    result = xlcluster.kmeans(source, 3, log="all", describe_by="Channel,Town,Age")
    assert "Age" not in result.variables
    typed = {"input_other_2": {(0, 0): "North", (1, 0): None}, "input_other_3": {(2, 0): None}}
    found = calculate(edit(save(result, tmp_path), **typed), engine).agrees()
    customers.loc[0:1, "Town"] = ["North", None]
    customers.loc[2, "Age"] = np.nan

    for number, column in enumerate(["Channel", "Town"], 1):
        test = stats.chi2_contingency(pd.crosstab(result.labels, customers[column]), correction=False)
        assert found[f"chi_square({number})"] == pytest.approx(test.statistic)
        assert found[f"chi_square_p({number})"] == pytest.approx(test.pvalue)
    assert found["described_mean(3)"] == pytest.approx(customers.Age.groupby(result.labels).mean().tolist())
    first = customers.Channel[result.labels == 1]
    assert found.column("Described by", "Share of the cluster")[0] == pytest.approx(
        (first == customers.Channel[0]).mean()
    )


def test_columns_left_out_as_categories_describe_the_clusters_unasked(source, tmp_path):
    words = as_saved(save(xlcluster.kmeans(source, 2), tmp_path)).words("Described by")
    assert "Channel" in words
    assert "Town" in words
    assert "CustomerID" not in words
    assert not xlcluster.kmeans(source, 2, lesson=True).plan.settings.described


def test_more_categories_than_there_is_room_for_turn_the_status_red(source, tmp_path):
    path = edit(save(xlcluster.kmeans(source, 2), tmp_path), input_other_2=["a", "b", "c"])
    assert "more categories" in calculate(path, "formualizer")["result_status"]


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_the_chart_of_many_variables_shows_principal_components_of_the_edited_data(tmp_path, engine):
    data = blobs(16, 4)
    path = save(xlcluster.kmeans(data, 2, scale="none", iterations=3), tmp_path)
    data[0] += [0.5, -0.5, 0.3, 0]
    found = calculate(edit(path, input_data=data[:1]), engine).agrees()
    fit = PCA(2).fit(data)
    for number, side in enumerate("XY", 1):
        assert abs(found[f"loadings({number})"] @ fit.components_[number - 1]) == pytest.approx(1)
        share = fit.explained_variance_ratio_[number - 1]
        assert found[f"component_share({number})"] == pytest.approx(share)
        assert f"Component {number} ({share:.0%} of the variance)" in found.words("Summary")
        assert np.abs(found.column("Chart data", side)) == pytest.approx(np.abs(fit.transform(data)[:, number - 1]))


def test_a_drop_down_shows_a_variable_in_place_of_a_component(tmp_path):
    data = blobs(12, 4)
    result = xlcluster.kmeans(data, 2, layout="dynamic", spare_rows=2, iterations=4)
    found = calculate(edit(save(result, tmp_path), input_chart_x=result.variables[2]), "formualizer").agrees()
    assert found.column("Chart data", "X")[:12] == pytest.approx(data[:, 2])
    assert "Component 1" not in found.words("Summary")
    assert "Component 2" in found.words("Summary")


def test_points_on_a_line_have_no_second_component(tmp_path):
    data = np.outer(np.arange(12.0) ** 2, [1, 2, 3, 4])
    found = calculate(poisoned(save(xlcluster.kmeans(data, 2, scale="none"), tmp_path)), "formualizer")
    assert found["component_share(1)"] == pytest.approx(1)
    assert not found["loadings(2)"].any()


@given(st.integers(0, 1000), st.integers(4, 30))
def test_components_hold_as_much_variance_as_the_eigenvectors(seed, variables):
    covariance = components.covariances(blobs(50, variables, centres=seed % 4 + 1, seed=seed))
    shares = np.linalg.eigvalsh(covariance)[::-1][:2] / np.trace(covariance)
    assert [component.share for component in components.first_two(covariance)] == pytest.approx(shares, rel=5e-3)


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_the_analysis_of_variance_matches_scipy_after_an_edit(tmp_path, engine):
    data = blobs(20, 3)
    path = save(xlcluster.kmeans(data, 3), tmp_path)
    data[4, 1] += 0.3
    found = calculate(edit(path, input_data=data), engine).agrees()
    test = stats.f_oneway(*(data[found["result_cluster"] == cluster] for cluster in (1, 2, 3)))
    assert found.column("Clusters", "F ratio (descriptive)") == pytest.approx(test.statistic)
    assert found.column("Clusters", "p (descriptive)") == pytest.approx(test.pvalue)
    assert found.column("Clusters", "Degrees of freedom within clusters") == [17]


@given(st.floats(0, 3000), st.integers(1, 1500), st.integers(1, 100_000))
def test_tail_probabilities_match_scipy(statistic, first, second):
    assert tails.chi_square(statistic, first) == pytest.approx(stats.chi2.sf(statistic, first), rel=1e-7, abs=1e-200)
    between = first % 49 + 1
    expected = stats.f.sf(statistic, between, second)
    assert tails.f_ratio(statistic, between, second) == pytest.approx(expected, rel=1e-6, abs=1e-200)


@pytest.mark.parametrize("spread", [1e2, 5e2, 1e4, 3e4])
def test_the_components_of_unscaled_data_with_one_huge_variable_are_verified(tmp_path, spread):
    rows = np.random.default_rng(0).normal(size=(22, 4)) * [1, spread, 1, 1]
    assert xlcluster.verify(save(xlcluster.kmeans(rows, 2, scale="none"), tmp_path)).ok
