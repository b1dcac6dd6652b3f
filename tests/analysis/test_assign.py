"""New rows in the clusters of a stored workbook, or of a result."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import xlcluster
from tests.live import edited_live
from tests.support import AGAIN_IN_BOTH, ROOT, as_saved, blobs, calculate, edit, needs_libreoffice, save, type_over
from xlcluster.cli import main

FORMAT_1 = ROOT / "tests" / "formats" / "1"
OLD = pd.DataFrame(np.abs(blobs(30, 3, 3, seed=2)) * [1, 10, 100], columns=["a", "b", "c"]).round(2)
NEW = pd.DataFrame(np.abs(blobs(40, 3, 5, seed=2)) * [1, 10, 100], columns=["a", "b", "c"]).round(2)
PAIRS = {"x": [1, 2, 9, 10], "y": [2, 1, 10, 8]}
PEOPLE = pd.DataFrame(
    {
        "age": [20, 24, 22, 61, 65, 58, 40, 43],
        "job": ["study", "study", "work", "retired", "retired", "work", "work", "work"],
        "car": ["no", "no", "no", "yes", "yes", "no", "yes", "yes"],
        "pet": ["yes", "yes", "yes", "no", "no", "no", "no", "yes"],
    }
)


def nearest(old, centroids, new, metric="euclidean"):
    def scaled(values):
        return (np.asarray(values) - old.to_numpy().mean(axis=0)) / old.to_numpy().std(axis=0)

    return (cdist(scaled(new), scaled(centroids), metric).argmin(axis=1) + 1).tolist()


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return save(xlcluster.kmeans(PAIRS, 2, start="rows:1,3"), tmp_path_factory.mktemp("pairs"))


def written(folder, text, encoding="utf-8"):
    (folder / "new.csv").write_text(text, encoding)
    return folder / "new.csv"


@pytest.mark.parametrize(
    ("method", "options", "metric"),
    [
        ("kmeans", {"k": 3}, "euclidean"),
        ("kmeans", {"k": 3, "layout": "dynamic", "spare_rows": 2}, "euclidean"),
        ("sequential", {"k": 3}, "euclidean"),
        ("hierarchical", {"k": 3}, "euclidean"),
        ("hierarchical", {"k": 3, "sample": 15}, "euclidean"),
        ("kmedoids", {"k": 3, "distance": "manhattan"}, "cityblock"),
        ("kmedoids", {"k": 3, "distance": "correlation"}, "correlation"),
        ("review", {"labels": [1, 2, 3] * 10}, "euclidean"),
    ],
)
def test_every_method(method, options, metric, tmp_path):
    result = getattr(xlcluster, method)(OLD, scale="zscore", lesson=True, **options)
    expected = nearest(OLD, result.centroids, NEW, metric)
    assert result.predict(NEW).tolist() == result.predict(NEW.to_numpy()).tolist() == expected
    shuffled = NEW[["c", "a", "b"]].rename(columns=str.upper).assign(extra=7)
    assert xlcluster.assign(result.save(tmp_path / "a.xlsx"), shuffled, tmp_path / "b.xlsx").labels.tolist() == expected
    assert calculate(tmp_path / "b.xlsx").agrees()["result_cluster"].tolist() == expected


def test_the_workbook_counts_as_it_now_stands(tmp_path):
    path = save(xlcluster.kmeans(OLD, 3, layout="dynamic", log="c", weights={"a": 2}, scale="none"), tmp_path)
    typed = {"input_scale": "z-scores", "input_weights": [[3], [0], [1]], "input_data": {(0, 0): 9.5}}
    path = edit(path, input_clusters=[["Small"], [None], ["Large"]], input_new=NEW[:20].to_numpy(), **typed)
    found = calculate(path)
    assignment = xlcluster.assign(path, NEW[:20])
    assert assignment.labels.tolist() == found["result_new"].tolist()
    assert dict(zip(assignment.labels.tolist(), assignment.names, strict=True)) == {1: "Small", 3: "Large"}
    live = calculate(assignment.save(tmp_path / "new.xlsx")).agrees()
    assert live["result_cluster"].tolist() == assignment.labels.tolist()


@pytest.mark.parametrize(
    "name", ["xyz-en", "classes-pt", "gaps-filled-en", "template-filled-pt", "row-order-en", "ward-en"]
)
def test_format_1(name):
    found = as_saved(FORMAT_1 / f"{name}.xlsx")
    values = found.document.inputs().numbers("input_data")
    is_used = ~np.isnan(values).all(axis=1)
    values = values[is_used][:, ~np.isnan(values).all(axis=0)]
    labels = found["result_cluster"][is_used]
    assert xlcluster.assign(found.stored.path, values).labels.tolist() == labels.tolist()


@pytest.mark.parametrize(
    ("lang", "table", "report"),
    [
        (
            "en",
            ["id,y,x,cluster,cluster_2,cluster_name", "007,2,1,'=a,1,Cluster 1", "008,,1,b,,", "009,9,soon,c,,"],
            ["Rows scored: 1 of 3", "no value in y. Rows: 3.", "no number in x. Rows: 4."],
        ),
        (
            "pt",
            ["id;y;x;cluster;cluster_2;nome_do_cluster", "007;2;1;'=a;1;Cluster 1", "008;;1;b;;", "009;9;soon;c;;"],
            ["classificadas: 1 de 3", "falta o valor em y. Linhas: 3."],
        ),
    ],
)
def test_every_row_and_column_is_kept(lang, table, report, book, tmp_path, capsys):
    source = written(tmp_path, "id,y,x,cluster\n007,2,1,=a\n008,,1,b\n009,9,soon,c\n")
    assert main(["assign", str(book), str(source), "-o", str(tmp_path / "out.csv"), "--lang", lang]) == 0
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines() == table
    said = capsys.readouterr().out
    assert [line for line in report if line not in said] == []


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
def test_the_xlsx_is_live(engine, tmp_path):
    old = save(
        xlcluster.kmeans(PAIRS | {"y": [2, None, 10, 8]}, 2, start="rows:1,3", missing="mean", log="x"), tmp_path
    )
    new = {"who": list("abcde"), "x": [1, 10, -3, "soon", None], "y": [1, None, 1, 1, None]}
    assignment = xlcluster.assign(old, new)
    assert assignment.labels.tolist() == [1, 2, 0, 0, 0] and "no logarithm" in assignment.unscored[3]
    path = assignment.save(tmp_path / "new.xlsx")
    assert list(pd.read_excel(path).columns) == ["who", "x", "y", "cluster", "cluster_name"]
    assert calculate(path, engine).agrees()["result_unscored"] == 3
    found = calculate(edit(path, input_column_2={(3, 0): 2}, input_column_3={(0, 0): 11}), engine).agrees()
    assert np.nan_to_num(found["result_cluster"]).tolist() == [2, 2, 0, 1, 0]


def test_the_xlsx_is_verified_and_guards_itself(book, tmp_path):
    path = xlcluster.assign(book, PAIRS).save(tmp_path / "new.xlsx")
    assert xlcluster.verify(path).ok
    assert not xlcluster.verify(type_over(path, "Assigned", (1, 2), 2)).ok
    assert "rows were added" in calculate(type_over(path, "Assigned", (5, 0), 3))["result_status"]
    assert "needs a number" in calculate(edit(path, input_spread={(0, 0): 0}))["result_status"]


@pytest.mark.slow
@needs_libreoffice
def test_the_xlsx_can_be_sorted(book, tmp_path):
    path = xlcluster.assign(book, {"x": [9, 1, 8, 2], "y": [9, 1, 8, 2]}).save(tmp_path / "new.xlsx")
    ((labels, ok),) = edited_live(path, [[("sort", "Assigned.A2:D5", 0)]], ["result_cluster", "checks_ok"])
    assert np.ravel(labels).tolist() == [1, 1, 2, 2] and np.ravel(ok)[0] == 1


@pytest.mark.parametrize("engine", AGAIN_IN_BOTH)
@pytest.mark.parametrize(("distance", "columns"), [("gower", "age,job,car"), ("jaccard", "car,pet")])
def test_words(distance, columns, engine, tmp_path):
    result = xlcluster.kmedoids(PEOPLE, 3, distance=distance, columns=columns, lesson=True)
    assert result.predict(PEOPLE).tolist() == result.labels.tolist()
    new = {
        "age": [21, 90, 30],
        "job": [" STUDY", "sailing", None],
        "car": ["No", "yes", "maybe"],
        "pet": ["yes", "no", "no"],
    }
    assignment = xlcluster.assign(result.save(tmp_path / "a.xlsx"), new)
    assert assignment.labels.tolist() == [result.labels[0], result.labels[4], 0]
    found = calculate(assignment.save(tmp_path / "b.xlsx"), engine).agrees()
    assert np.nan_to_num(found["result_cluster"]).tolist() == assignment.labels.tolist()


def test_the_source_is_read_as_the_workbooks_was(tmp_path):
    source = written(tmp_path, "nome;taça;gosto\nZé;1.100;mau\nBé;1.200;mau\nJó;9.100;bom\nLé;9.200;bom\n", "cp1252")
    options = {"decimal": "comma", "levels": "mau,bom", "missing_code": 99, "encoding": "cp1252", "range": "A1:C5"}
    result = xlcluster.kmeans(source, 2, start="rows:1,3", **options)
    for encoding in ("cp1252", "utf-8"):
        rows = "A;9.000;bom\nB;1.000;mau\nC;99;bom\nD;9.000;ótimo\nE;9.500;bom\n"
        assert result.predict(written(tmp_path, "nome;taça;gosto\n" + rows, encoding)).tolist() == [2, 1, 0, 0, 2]
    assert result.predict({"taça": [9000], "gosto": [2]}).tolist() == [2]


def test_options_for_the_new_table(book, tmp_path):
    source = written(tmp_path, "up,across\n9,9\n,1\n2,2\nTotal,12\n")
    assert xlcluster.assign(book, source, columns="across,up", missing="zero").labels[:3].tolist() == [2, 1, 1]
    assert xlcluster.assign(book, written(tmp_path, "x,y\n9,9\n")).labels.tolist() == [2]
    assert "taken in this order" in xlcluster.assign(book, written(tmp_path, "a,9,9\nb,1,1\n")).summary()[1]
    totalled = xlcluster.assign(book, written(tmp_path, "n,x,y\na,9,9\nb,1,2\nc,1,1\nTotal,11,12\n"))
    assert totalled.source_rows == (2, 3, 4)


def test_other_units_are_pointed_out(book):
    same = np.array([[1, 2], [3, 3], [9, 9], [8, 9], [500, 2]])
    assert "UNITS" not in " ".join(xlcluster.assign(book, same).summary())
    assert "UNITS: y is 2000 to 9000" in " ".join(xlcluster.assign(book, same * [1, 1000]).summary())


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("x,z\n1,2\n", {}, "lacks: “y”"),
        ("x,y,x\n1,2,3\n", {}, "not clear which column"),
        ("1,2,3\n4,5,7\n", {}, "no headings"),
        ("x,y\n1,2\n", {"columns": "x"}, "--columns names 1"),
        ("n,x,y\na,1,\nb,2,\n", {}, "No row can be scored. Row 2: no value in y"),
        ("x,y\n1,2\n3,\n", {"missing": "error"}, "Row 3 cannot be scored"),
    ],
)
def test_unusable_tables(text, options, words, book, tmp_path):
    with pytest.raises(xlcluster.InputError, match=words):
        xlcluster.assign(book, written(tmp_path, text), tmp_path / "out.csv", **options)
    assert not (tmp_path / "out.csv").exists()


def test_workbooks_with_no_final_result(book, tmp_path):
    unfinished = xlcluster.kmeans(OLD, 3, start="partition", iterations=1)
    cluster = as_saved(book).locate("result_cluster")
    makers = {
        "NOT CONVERGED": lambda: unfinished.save(tmp_path / "unfinished.xlsx"),
        "Data!.5 cannot be used": lambda: edit(book, input_data={(0, 0): "one"}),
        "does not show the result": lambda: type_over(book, cluster.sheet, cluster.area[:2], 2),
        "several values of k": lambda: FORMAT_1 / "choose-k-pt-PT.xlsx",
        "no final result": lambda: FORMAT_1 / "template-pt.xlsx",
        "not a workbook that clusters": lambda: next((FORMAT_1 / "keys").iterdir()),
        "matrix of distances": lambda: save(
            xlcluster.hierarchical(cdist(OLD[:5], OLD[:5]), 2, distances=True), tmp_path
        ),
    }
    for words, make in makers.items():
        with pytest.raises(xlcluster.InputError, match=words):
            xlcluster.assign(make(), PAIRS)
    with pytest.raises(xlcluster.InputError, match="not converged"):
        unfinished.predict(NEW)


def test_no_input_is_replaced(book, tmp_path):
    source = written(tmp_path, "x,y\n1,2\n")
    for target in (book, source):
        with pytest.raises(xlcluster.InputError, match="being read"):
            xlcluster.assign(book, source, target, force=True)


def test_reading_a_workbook_loads_no_sheet_builder(book, tmp_path):
    call = f"xlcluster.assign({str(book)!r}, [[1, 2]], {str(tmp_path / 'out.csv')!r})"
    script = f"import sys, xlcluster; {call}; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True, capture_output=True, text=True)
    assert "xlcluster.assigning" in modules.stdout and "xlcluster.grid" not in modules.stdout


def test_pasting_too_many_new_points_is_noticed_and_harms_nothing(book):
    fits = calculate(edit(book, input_new=[[9, 9]] * 20, input_new_names=[["Ana"]]))
    assert "NOT ALL" not in fits.words("New points")
    for pasted in ([[9, 9]] * 60, [[9, 9, 9, 9]] * 20):
        found = calculate(edit(book, input_new=pasted)).agrees()
        assert "NOT ALL ASSIGNED" in found.words("New points")
        assert found["result_new"].tolist() == [2] * 20 and found["checks_ok"] == 1
