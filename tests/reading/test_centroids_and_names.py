import pytest

from tests.reading.helpers import refused
from tests.reading.workbooks import xlsx
from xlcluster.language import Language
from xlcluster.reading import ReadOptions, read_centroids, read_names


@pytest.fixture
def centroids(saved):
    options = ReadOptions(sheet="of the data", range="K1:M9", columns="x,id")
    return lambda text: read_centroids(saved(text), ("id", "y"), options, Language("en")).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "1,5\n2,7\n",
        "Y;extra;ID\n5;0;1\n7;0;2\n",
        "a,b\n1,5\n2,7\n",
        "low,1,5\nhigh,2,7\n",
        "cluster,a,b\n1,1,5\n2,2,7\n",
    ],
)
def test_centroids_by_heading_or_position(centroids, text):
    assert centroids(text) == [[1, 5], [2, 7]]


def test_a_centroid_that_counts_up_is_not_taken_for_headings(saved):
    found = read_centroids(saved("1,2,3,4\n9,7,5,3\n"), tuple("abcd"), ReadOptions(), Language("en"))
    assert found.tolist() == [[1, 2, 3, 4], [9, 7, 5, 3]]


def test_centroids_match_a_part_of_a_joined_heading(saved):
    found = read_centroids(saved("mass,height\n70,180\n"), ("height cm", "mass kg"), ReadOptions(), Language("en"))
    assert found.tolist() == [[180, 70]]


@pytest.mark.parametrize("text", ["2019,2020", "id,y\n2019,2020"])
def test_one_centroid(centroids, text):
    assert centroids(text) == [[2019, 2020]]


@pytest.mark.parametrize(
    ("text", "fragment"),
    [("id,y\n1,\n2,7\n", "B2"), ("1,2,3\n", "is 3"), ("y,z\n1,2\n", "“id”"), ("id,y\n1,5\n2,7x\n", "B3")],
)
def test_unusable_centroids(centroids, text, fragment):
    with refused("in_centroids", fragment):
        centroids(text)


@pytest.mark.parametrize(
    "content",
    [
        "Ana Silva\n\n Rui  Sá \nAna Silva",
        "Nome\nAna Silva\nRui Sá\nAna Silva\n",
        "Turma B\nNº;Turma;Nome do aluno\n1;B;Ana Silva\n2;B;Rui Sá\n3;B;Ana Silva\n",
        "Surname,First name,Email\nSilva,Ana,a@x\nSá,Rui,r@x\nSilva,Ana,s@x\n",
        "Nome\tSobrenome\nAna\tSilva\nRui\tSá\nAna\tSilva\n",
        "1,Ana Silva\n2,Rui Sá\n3,Ana Silva\n",
        "roll,who\n1,Ana Silva\n2,Rui Sá\n3,Ana Silva\n",
        xlsx(list=[["Student", "Mark"], ["Ana Silva", 1], ["Rui Sá", 2], ["Ana Silva", 3]]),
    ],
    ids=lambda content: content[:12] if isinstance(content, str) else "xlsx",
)
def test_class_lists(saved, content):
    assert read_names(saved(content)) == ["Ana Silva", "Rui Sá", "Ana Silva"]


@pytest.mark.parametrize("text", ["Silva, Ana\nSá, Rui\n", "Name\nSilva, Ana\nSá, Rui\n", '"Silva, Ana"\n"Sá, Rui"'])
def test_names_may_hold_commas(saved, text):
    assert read_names(saved(text)) == ["Silva, Ana", "Sá, Rui"]


@pytest.mark.parametrize("text", ["Name\n", "\n \n"])
def test_no_names(saved, text):
    with refused("no_names"):
        read_names(saved(text))
