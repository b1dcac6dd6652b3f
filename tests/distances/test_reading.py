"""Matrices, categories and answers, as people write them."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import xlcluster
from tests.distances.tables import HOMES, PATIENTS
from tests.support import ROOT
from xlcluster import InputError
from xlcluster.cli import main
from xlcluster.reading import RecordedOptions, read_table

FOUR = squareform([3, 8, 12, 7, 11, 5.5])
NAMES = ("P", "Q", "R", "S")
LAYOUTS = {
    "square": (",P,Q,R,S|P,0,3,8,12|Q,3,0,7,11|R,8,7,0,5.5|S,12,11,5.5,0", NAMES),
    "lower": ("Item,P,Q,R,S|P,0,,,|Q,3,0,,|R,8,7,0,|S,12,11,5.5,0", NAMES),
    "upper": (",P,Q,R,S|P,0,3,8,12|Q,,0,7,11|R,,,0,5.5|S,,,,0", NAMES),
    "ragged": ("0|3,0|8,7,0|12,11,5.5,0", None),
    "ragged with names": ("P,0|Q,3,0|R,8,7,0|S,12,11,5.5,0", NAMES),
    "ragged upper": ("0,3,8,12|0,7,11|0,5.5|0", None),
    "no diagonal": ("3|8,7|12,11,5.5", None),
    "as R prints it": (",P,Q,R|Q,3,,|R,8,7,|S,12,11,5.5", NAMES),
    "upper, no diagonal": (",Q,R,S|P,3,8,12|Q,,7,11|R,,,5.5", NAMES),
    "an empty first row": ("P|Q,3|R,8,7|S,12,11,5.5", NAMES),
    "dashes, lower": (",P,Q,R,S|P,-,,,|Q,3,-,,|R,8,7,-,|S,12,11,5.5,-", NAMES),
    "dashes, upper": (",P,Q,R,S|P,-,3,8,12|Q,,-,7,11|R,,,-,5.5|S,,,,-", NAMES),
    "crosses": (",P,Q,R,S|P,x,3,8,12|Q,3,x,7,11|R,8,7,x,5.5|S,12,11,5.5,x", NAMES),
    "half of zeros": ("0,0,0,0|3,0,0,0|8,7,0,0|12,11,5.5,0", None),
    "only headings": ("P,Q,R,S|0,3,8,12|3,0,7,11|8,7,0,5.5|12,11,5.5,0", NAMES),
    "numbered": (",1,2,3,4|1,0,3,8,12|2,3,0,7,11|3,8,7,0,5.5|4,12,11,5.5,0", ("1", "2", "3", "4")),
    "numbered, lower": ("No,1,2,3,4|1,0,,,|2,3,0,,|3,8,7,0,|4,12,11,5.5,0", ("1", "2", "3", "4")),
    "an empty diagonal": (",3,8,12|3,,7,11|8,7,,5.5|12,11,5.5,", None),
    "decimal commas": ("Tabela 3||;P;Q;R;S|P;0;;;|Q;3;0;;|R;8;7;0;|S;12;11;5,5;0|Fonte: livro", NAMES),
}


def written(lines, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text(lines.replace("|", "\n") + "\n", encoding="utf-8")
    return path


@pytest.mark.parametrize("declared", [False, True], ids=["recognised", "declared"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_matrix_in_any_layout(layout, declared, tmp_path):
    lines, names = LAYOUTS[layout]
    table = xlcluster.kmedoids(written(lines, tmp_path), 2, distances=declared).table
    assert table.values.tolist() == FOUR.tolist()
    assert (table.names and table.names.cells) == names


@pytest.mark.parametrize(
    "data",
    [
        FOUR,
        pd.DataFrame(FOUR),
        pd.DataFrame(FOUR, NAMES, NAMES),
        [row[: at + 1] for at, row in enumerate(FOUR.tolist())],
    ],
    ids=["array", "frame", "named frame", "ragged rows"],
)
def test_a_matrix_in_memory(data):
    assert xlcluster.kmedoids(data, 2).table.values.tolist() == FOUR.tolist()


@pytest.mark.parametrize(("name", "heights"), [("matrix", [12, 14, 17, 19, 29]), ("triangle", [2, 3, 5, 7])])
def test_the_textbooks_matrices(name, heights):
    path = ROOT / f"tests/reading/cases/distance-{name}.csv"
    assert xlcluster.hierarchical(path, linkage="single").heights.tolist() == heights
    with pytest.raises(InputError, match="Use hierarchical or kmedoids"):
        xlcluster.kmeans(path, 2)


@pytest.mark.parametrize("lines", [",P,Q|P,0,4|Q,4,0", "0,1,1|1,0,1|1,1,0", ",1,2,3|1,0,1,1|2,1,0,1|3,1,1,0"])
def test_a_matrix_that_only_the_option_gives_away(lines, tmp_path):
    values = xlcluster.kmedoids(written(lines, tmp_path), 2, distances=True).table.values
    assert len(values) == (2 if "P" in lines else 3) and len(set(squareform(values))) == 1


@pytest.mark.parametrize(
    ("lines", "options", "words"),
    [
        (",P,Q,R|P,0,3,8|Q,3,0,7|R,9,7,0", {}, "from “P” to “R” it says 8, and the other way 9"),
        ("0,1,2|3,0,4|5,6,0", {"distances": True}, "from “1” to “2” it says 1"),
        (",P,Q,R,S|P,0,,,|Q,3,0,,|R,8,,0,|S,12,11,5,0", {}, "no distance between “Q” and “R”"),
        (",P,Q,R|P,0,,|Q,3,2,|R,8,7,0", {}, "from “Q” to itself is 2"),
        (",P,Q,R|P,0,,|Q,-3,0,|R,8,7,0", {"distances": True}, "cannot be negative"),
        (",P,Q,R|P,1,,|Q,0.3,1,|R,0.8,0.7,1", {}, "similarities"),
        (",P,R,Q|P,0,3,8|Q,3,0,7|R,8,7,0", {}, "different orders"),
        (",P,Q,R|P,0,3,8|Q,3,0,seven|R,8,7,0", {"distances": True}, "D3"),
        ("x,y|1,2|3,5|4,9", {"distances": True}, "3 rows and 2 columns"),
        (",P,Q,R|P,0,,|Q,3,0,|R,8,7,0", {"missing": "mean"}, "--missing does not apply"),
        (",P,Q,R|P,0,,|Q,3,0,|R,8,7,0", {"distance": "manhattan"}, "with no --distance"),
    ],
)
def test_a_faulty_matrix_is_refused_at_its_place(lines, options, words, tmp_path):
    with pytest.raises(InputError, match=words):
        xlcluster.kmedoids(written(lines, tmp_path), 2, **options)


def test_a_matrix_past_the_limit():
    with pytest.raises(InputError, match="501 items"):
        xlcluster.kmedoids(np.abs(np.arange(501.0) - np.arange(501.0)[:, None]), 2)


def read(data, holds, **options):
    return read_table(data, RecordedOptions(holds=holds, **options))


def says_yes(table):
    return [[int(table.answers.get(f"{cell}".lower().removesuffix(".0"), 0)) for cell in row] for row in table.cells()]


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ("id,a,b|p,1,0|q,0,0|r,1,1", {}),
        ("nome;a;b|p;Sim;não|q;NAO;n|r;s;sim", {}),
        ("id,a,b|p,TRUE,FALSE|q,FALSE,FALSE|r,TRUE,TRUE", {}),
        ("a,b|yes,no|no,no|yes,yes", {}),
        ("id,a,b|p,1 - Yes,2 - No|q,2 - No,2 - No|r,1 - Yes,1 - Yes", {}),
        ("id,a,b|p,1,2|q,2,2|r,1,1", {"levels": "2,1"}),
        ("id,a,b|p,owns,rents|q,rents,rents|r,owns,owns", {"levels": "rents,owns"}),
        ("id,a,b|p,+,-|q,-,-|r,+,+", {"missing": "zero"}),
        ("id,a,b|p,+,-|q,-,-|r,+,+", {"levels": "-,+"}),
        ("id,age,a,b|p,31,1,0|q,45,0,0|r,27,1,1", {}),
    ],
)
def test_yes_and_no_in_any_words(lines, options, tmp_path):
    table = read(written(lines, tmp_path), "yes_no", **options)
    assert table.variables == ("a", "b") and says_yes(table) == [[1, 0], [0, 0], [1, 1]]


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ([*PATIENTS, ["Hugo", "yse", "no", "no", 0, "no"]], {}, "“fever”.*“yse” is neither"),
        (HOMES, {"columns": "rooms,garden"}, "“rooms”.*“2” is neither"),
        (HOMES, {"exclude": "garden"}, "No column holds only yes and no"),
        (HOMES, {"levels": "gas,solar,None"}, "the word for no and then"),
    ],
    ids=["a slip", "a named column", "none", "three levels"],
)
def test_what_is_neither_yes_nor_no(data, options, words):
    with pytest.raises(InputError, match=words):
        read(data, "yes_no", **options)


def test_which_columns_are_categories():
    rows = range(24)
    frame = pd.DataFrame(
        {
            "name": [f"n{row}" for row in rows],
            "income": [1000.5 + row**2 for row in rows],
            "channel": [1 + row % 3 for row in rows],
            "region": [None if row == 5 else "NSEW"[row % 4] + "side" for row in rows],
            "remark": [f"said {row}" for row in rows],
        }
    )
    table = read(frame, "mixed")
    assert table.variables == ("income", "channel", "region") and list(table.words) == [1, 2]
    assert table.names.heading == "name" and [left.missing for left in table.dropped] == [("region",)]
    assert table.cells()[1].tolist() == [1001.5, 2, "Sside"]
    assert list(read(frame, "mixed", columns="remark,income").words) == [0]


def test_kmeans_points_to_gower(tmp_path, capsys):
    pointer = "kmedoids DATA -k K --distance gower"
    assert not any(pointer in note for note in xlcluster.kmeans(HOMES, 2).notes)
    assert any(pointer in note for note in xlcluster.kmeans([row[:3] + row[4:] for row in HOMES], 2).notes)
    path = written("colour,size|red,big|red,small|blue,big|blue,big", tmp_path)
    assert main(["kmeans", str(path), "-k", "2", "-o", str(tmp_path / "a.xlsx")]) == 2
    assert "kmedoids --distance gower" in capsys.readouterr().err
    exported = tmp_path / "a.csv"
    words = ["-k", "2", "--distance", "gower", "-o", str(tmp_path / "a.xlsx"), "--export", str(exported)]
    assert main(["kmedoids", str(path), *words]) == 0
    assert pd.read_csv(exported)["colour"].tolist() == ["red", "red", "blue", "blue"]
