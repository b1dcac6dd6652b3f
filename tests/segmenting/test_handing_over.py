import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xlcluster
from tests.live import office
from tests.support import AGAIN_IN_LIBREOFFICE, as_saved, calculate, edit, needs_libreoffice, save, slow_but, type_over
from xlcluster import InputError
from xlcluster.cli import main

OPTIONS = {"log": "all", "describe_by": "Channel,Town,Age"}


def results(path):
    return pd.read_excel(path, "Results", header=3).dropna(axis=1, how="all")


@pytest.mark.parametrize("method", slow_but(["kmeans", "sequential", "hierarchical"], "kmeans"))
def test_one_filtered_table_has_every_original_column_and_then_the_cluster(customers, source, tmp_path, method):
    result = getattr(xlcluster, method)(source, 3, **OPTIONS)
    path = save(result, tmp_path)
    table = results(path)
    assert list(table.columns[1:12]) == [*customers.columns, "Cluster", "Cluster name"]
    assert table.CustomerID.tolist() == list(range(1, 91))
    assert table[customers.columns[1:]].to_numpy().tolist() == customers.iloc[:, 1:].to_numpy().tolist()
    assert table.Cluster.tolist() == result.labels.tolist()
    sheet = openpyxl.load_workbook(path)["Results"]
    assert sheet.auto_filter.ref.startswith("A4:")
    assert sheet["B5"].number_format == "0000"
    assert xlcluster.verify(path, source=source).ok


@needs_libreoffice
@pytest.mark.parametrize("method", slow_but(["sequential", "kmeans"], "sequential"))
def test_the_table_stays_right_when_it_is_sorted_and_the_data_is_then_edited(customers, source, tmp_path, method):
    result = getattr(xlcluster, method)(source, 3, **OPTIONS)
    do = office()
    do("open", save(result, tmp_path))
    do("sort", "Results.A5:O94", 4)
    do("type", "input_clusters", 0, 0, "Regulars")
    do("type", "input_data", 0, 0, customers.Bread[0] + 1)
    do("recalculate")
    assert do("read", "checks_ok") == [[1]]
    do("save_as", tmp_path / "sorted.xlsx")
    do("close")

    table = results(tmp_path / "sorted.xlsx")
    assert table.Milk.is_monotonic_increasing
    table = table.sort_values("CustomerID")
    assert table.Bread.iloc[0] == customers.Bread[0] + 1
    assert table.Town.tolist() == customers.Town.tolist()
    assert (table["Cluster name"] == "Regulars").tolist() == (result.labels == 1).tolist()
    assert xlcluster.verify(tmp_path / "sorted.xlsx").ok


def test_numeric_codes_with_spare_rows_are_verified(customers, tmp_path):
    assert xlcluster.verify(save(xlcluster.kmeans(customers[:20], 2, spare_rows=2), tmp_path)).ok


def test_a_row_listed_twice_turns_the_status_red(source, tmp_path):
    path = type_over(save(xlcluster.kmeans(source, 2), tmp_path), "Results", (4, 0), 2)
    assert "row number on the Results sheet" in calculate(path, "formualizer")["result_status"]


def test_the_export_has_every_row_and_keeps_text_as_text(customers, tmp_path, capsys):
    customers.loc[3, "Milk"] = np.nan
    customers.rename(columns={"Age": "cluster"}).to_csv(tmp_path / "in.csv", index=False)
    paths = ["-o", str(tmp_path / "out.xlsx"), "--export", str(tmp_path / "out.csv")]
    assert main(["kmeans", str(tmp_path / "in.csv"), "-k", "3", "--log", "all", *paths]) == 0
    assert "out.csv" in capsys.readouterr().out

    with open(tmp_path / "out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == [*customers.columns[:-1], "cluster", "cluster_2", "cluster_name"]
    assert [row["CustomerID"] for row in rows] == customers.CustomerID.tolist()
    assert {row["Town"] for row in rows} == {"East", "West", "'=1+1"}
    assert (rows[3]["Milk"], rows[3]["cluster_2"], rows[3]["cluster_name"]) == ("", "", "")
    labels = as_saved(tmp_path / "out.xlsx")["result_cluster"]
    assert [float(row["cluster_2"]) for row in rows[:3] + rows[4:]] == labels.tolist()


def test_the_export_keeps_percent_signs_and_codes_under_any_heading(tmp_path):
    lines = ["x,margin,card,area,reach"]
    lines += [f"{x}.5,-{x}.5%,400012341234123{x}9,{area},+44207946000{x}" for x, area in enumerate(["021", "7", "021"])]
    (tmp_path / "in.csv").write_text("\n".join(lines))
    xlcluster.kmeans(tmp_path / "in.csv", 2, columns="x,margin").export(tmp_path / "out.csv")
    exported = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert [line.rsplit(",", 2)[0].replace("'+", "+") for line in exported] == lines


def test_an_exports_clusters_are_not_clustered_again(source, tmp_path):
    first = xlcluster.kmeans(source, 5)
    again = xlcluster.kmeans(first.export(tmp_path / "out.csv"), 5)
    assert again.variables == first.variables
    assert "cluster" in xlcluster.kmeans(tmp_path / "out.csv", 5, columns="Milk,cluster").variables


def test_a_data_frames_long_codes_and_gaps_are_exported_as_they_are(tmp_path):
    codes = 2**60 + np.array([1, 8, 30])
    frame = pd.DataFrame({"id": codes, "x": [1.5, 2.5, 9.5], "visits": pd.array([None, 4, 7], dtype="Int64")})
    path = xlcluster.kmeans(frame, 2, columns="x").export(tmp_path / "out.csv")
    table = pd.read_csv(path, keep_default_na=False)
    assert (table.id.tolist(), table.visits.tolist()) == (codes.tolist(), ["", "4", "7"])


def test_a_portuguese_export_reads_back_the_same(customers, source, tmp_path):
    xlcluster.kmeans(source, 2, lang="pt").export(tmp_path / "saída.csv")
    table = pd.read_csv(tmp_path / "saída.csv", sep=";", decimal=",")
    assert table.Age.tolist() == customers.Age.tolist()
    assert list(table.columns[-2:]) == ["cluster", "nome_do_cluster"]


def test_the_export_never_replaces_the_source_nor_holds_an_unfinished_run(source, tmp_path):
    before = source.read_bytes()
    with pytest.raises(InputError, match="customers.csv"):
        xlcluster.kmeans(source, 2).export(source, force=True)
    assert source.read_bytes() == before
    with pytest.raises(InputError, match="did not converge"):
        xlcluster.kmeans(source, 3, start="partition", iterations=1).export(tmp_path / "early.csv")


@pytest.mark.parametrize("codes", [["007", "12", "130"], ["1" * 17, "2" * 17, "3" * 17]])
def test_codes_that_a_number_would_change_stay_text(tmp_path, codes):
    lines = ["id,x,y", *(f"{code},{at}.5,{at * at}.5" for at, code in enumerate(codes))]
    (tmp_path / "codes.csv").write_text("\n".join(lines))
    path = save(xlcluster.kmeans(tmp_path / "codes.csv", 2, name_column="id"), tmp_path)
    assert as_saved(path)["input_names"].tolist() == codes


@pytest.mark.parametrize("engine", AGAIN_IN_LIBREOFFICE)
def test_the_managers_page_follows_the_data_and_prints_on_one_page(tmp_path, engine):
    rows = [[9, 8, 1, 5], [8, 9, 2, 5], [9, 9, 1, 5], [1, 2, 9, 5], [2, 1, 8, 5]]
    frame = pd.DataFrame(rows, columns=["Milk", "Grocery", "Fresh", "Salt"], dtype=float) + 0.5
    path = save(xlcluster.kmeans(frame, 2, start="rows:1,4"), tmp_path)
    assert "Cluster 1: high on Milk and Grocery, low on Fresh." in as_saved(path).words("Segments")

    edited = calculate(
        edit(path, input_clusters=["Shops", "Cafés"], input_data={(3, 3): 7, (4, 3): 7}), engine
    ).agrees()
    assert "Cafés: high on Salt and Fresh, low on Milk and Grocery." in edited.words("Segments")
    assert edited.column("Segments", "Share") == pytest.approx([0.6, 0.4])
    assert edited.column("Segments", "All rows")[:3] == pytest.approx(frame.mean()[:3].tolist())
    sheet = openpyxl.load_workbook(path)["Segments"]
    assert sheet.print_area
    assert (sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight) == (1, 1)


def test_an_excluded_column_is_nowhere_in_the_workbook(source, tmp_path):
    def words(**options):
        found = as_saved(save(xlcluster.kmeans(source, 2, **options), tmp_path))
        return " ".join(map(found.words, found.stored.values))

    assert "East" in words()
    assert "East" not in words(exclude="Town")
