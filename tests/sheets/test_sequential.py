import pytest

import xlcluster
from tests.live import edited_live
from tests.support import ENGINES, blobs, calculate, edit, needs_libreoffice, save


@pytest.mark.parametrize("engine", ENGINES)
def test_the_seven_customers(engine, tmp_path):
    found = calculate(save(xlcluster.example("customers"), tmp_path), engine).agrees()
    first, second = (dict(rows(found, sheet)) for sheet in ("Pass 1", "Pass 2"))
    table = {
        2: ([2.2361, 12.2066], 1, [2.5, 3]),
        3: ([6.1033, 7.2111], 1, [3.6667, 4.6667]),
        4: ([6.2893, 5], 2, [8.5, 12]),
        6: ([7.5425, 2.0616], 2, [8.6667, 11.3333]),
        7: ([5.4671, 2.8674], 2, [8.25, 10.75]),
    }
    for customer, (distances, joins, centroid) in table.items():
        cells = first[customer]
        assert cells[4:6] + cells[9 + 2 * joins :][:2] == pytest.approx(distances + centroid, abs=1e-4)
        assert cells[7] == joins
    assert second[3][4:6] + second[3][11:] == pytest.approx([4.0689, 3.5532, 2.5, 3, 7.8, 10.2], abs=1e-4)
    assert "converged at pass 3" in found["result_status"]


def rows(found, sheet):
    values = found.stored.values[sheet] | found.values[sheet]
    return [(row - 4, [values[row, column] for column in range(15)]) for row in range(5, 12)]


def test_new_data_and_starting_rows_give_the_second_table(tmp_path):
    points = [[1, 1], [1.5, 2], [3, 4], [5, 7], [3.5, 5], [4.5, 5], [3.5, 4.5]]
    path = save(xlcluster.example("customers"), tmp_path)
    found = calculate(edit(path, input_data=points, input_start=[1, 4])).agrees()
    assert found["result_centroids"].ravel() == pytest.approx([1.25, 1.5, 3.9, 5.1])
    assert found["result_sse"] == pytest.approx(8.525)
    assert calculate(edit(path, input_start=[4, 4]))["checks_ok"] == 0


@needs_libreoffice
def test_a_chain_of_2000_rows_follows_an_edit_in_an_open_libreoffice(tmp_path):
    points = blobs(2000, seed=5)
    path = xlcluster.sequential(points, 3, start="rows:1,2,3").save(tmp_path / "long.xlsx")
    points[3, 0] = 2.5
    labels, ok = edited_live(path, [[("type", "input_data", 3, 0, 2.5)]], ["result_cluster", "checks_ok"])[0]
    assert ok == [[1]]
    assert [row[0] for row in labels] == xlcluster.sequential(points, 3, start="rows:1,2,3").labels.tolist()
