"""From a class list to a gradebook: whose work is whose, Moodle's files, the report and the feedback."""

import csv
import io
import shutil
import subprocess
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from odf.meta import UserDefined
from odf.opendocument import OpenDocumentSpreadsheet

import xlcluster
from tests.classroom.students import DATA, Desk, do_kmeans, hand_in, iterations, key_of, set_exercise
from tests.excel_rules import check_workbook
from tests.support import needs_libreoffice
from xlcluster.audit.engines import recalculate
from xlcluster.audit.libreoffice import libreoffice_program
from xlcluster.cli import main
from xlcluster.format.stored import read_stored

ENGLISH = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum grade", "Grade can be changed"),
    *("Last modified (submission)", "Last modified (grade)", "Feedback comments"),
]
PORTUGUESE = [
    *("Identificador", "Nome completo", "Endereço de email", "Status", "Nota", "Nota máxima", "Nota pode ser alterada"),
    *("Última modificação (envio)", "Última modificação (nota)", "Comentários de feedback"),
]
CLASS = {101: "Ana Sá", 102: "Bo Li", 103: "Bo Li", 104: "Cy_D", 105: "=Di", 106: "Ed"}


def write_worksheet(path, portuguese=False, locked=()):
    headings, word, most, yes, no = (
        (PORTUGUESE, "Participante", "20,00", "Sim", "Não")
        if portuguese
        else (ENGLISH, "Participant ", "10.00", "Yes", "No")
    )
    rows = [
        [
            f"{word}{number}",
            name,
            f"s{number}@example.org",
            "-",
            "",
            most,
            no if number in locked else yes,
            "-",
            "-",
            "",
        ]
        for number, name in CLASS.items()
    ]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([headings, *rows])
    return path


def read_csv(path, delimiter=","):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")), delimiter=delimiter))


def as_moodle_imports(path):
    """By the rule of mod/assign/feedback/file: a name splits into person, number, plugin type, plugin and file."""
    with ZipFile(path) as archive:
        parts = [(name.split("_", 4), archive.read(name)) for name in archive.namelist()]
    assert all(words[2:4] == ["assignsubmission", "file"] and words[4].endswith(".xlsx") for words, _ in parts)
    return {int(words[1]): content for words, content in parts}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The exercise is set from Moodle's worksheet, and each student works on the file that Moodle gave them."""
    folder = tmp_path_factory.mktemp("course")
    made = xlcluster.exercise("kmeans", DATA, write_worksheet(folder / "grades.csv"), folder / "week")
    for number, content in as_moodle_imports(made.moodle_zip).items():
        (folder / f"given-{number}.xlsx").write_bytes(content)
    do_kmeans(folder / "given-101.xlsx").save(folder / "101.xlsx")
    rooted = do_kmeans(folder / "given-102.xlsx", lambda sheet: sheet.measure("SQRT(SUMXMY2({point},{centroid}))"))
    rooted.save(folder / "102.xlsx")
    for number in (103, 105):
        do_kmeans(folder / f"given-{number}.xlsx", lambda sheet: sheet.measure(fix="")).save(folder / f"{number}.xlsx")
    shutil.copy(folder / "101.xlsx", folder / "104.xlsx")
    return folder


STYLES = {
    "since 4.1": "{name}_{number}_assignsubmission_file/work.xlsx",
    "before 4.1": "{name}_{number}_assignsubmission_file_/work.xlsx",
    "no folders": "{name}_{number}_assignsubmission_file_my_work.xlsx",
}


def submissions(course, path, style="since 4.1", numbers=range(101, 106), extra=None):
    with ZipFile(path, "w") as archive:
        for number in numbers:
            name = STYLES[style].format(name=CLASS[number].replace("_", " "), number=number)
            archive.write(course / f"{number}.xlsx", name)
        for name, content in (extra or {}).items():
            archive.writestr(name, content)
    return path


@pytest.fixture(scope="module")
def graded(course):
    arguments = [submissions(course, course / "all.zip"), "-o", course / "marks.xlsx", "--out-of", "10"]
    arguments += ["--worksheet", course / "grades.csv", "--feedback", course / "feedback.zip"]
    assert main(["grade", str(course / "week"), *map(str, arguments)]) == 0
    return course


def test_the_worksheet_comes_back_with_marks_on_its_own_scale_and_comments(graded):
    before, after = read_csv(graded / "grades.csv"), read_csv(graded / "marks.csv")
    assert [row["Grade"] for row in after][:2] == ["10.00", "9.20"] and after[3]["Grade"] == after[5]["Grade"] == ""
    assert all(
        4 <= float(after[at]["Grade"]) <= 6.5 and "A $ is missing" in after[at]["Feedback comments"] for at in (2, 4)
    )
    assert "square root" in after[1]["Feedback comments"] and after[5]["Feedback comments"] == ""
    assert "no mark" in after[3]["Feedback comments"] and "Ana" not in after[3]["Feedback comments"]
    assert [row | {"Grade": "", "Feedback comments": ""} for row in after] == before


def test_the_report_opens_on_the_class(graded):
    check_workbook(graded / "marks.xlsx")
    stored = read_stored(graded / "marks.xlsx", 2**24)
    for sheet, cells in recalculate(stored, "formualizer").items():
        assert cells == pytest.approx({cell: stored.values[sheet][cell] for cell in cells})
    book = openpyxl.load_workbook(graded / "marks.xlsx", data_only=True)
    front = [[cell for cell in row if cell not in (None, "")] for row in book.active.values]
    flat = [cell for row in front for cell in row]
    figures = {row[0]: row[1] for row in front if len(row) > 1}
    assert [figures[name] for name in ("Marked", "Not marked", "Not handed in", 9)] == [4, 1, 1, 2]
    assert flat[flat.index("a missing $") + 1] == 2 and flat.index("a missing $") < flat.index("a square root")
    assert "Not marked: Cy_D (s104@example.org) handed in the variant of Ana Sá (s101@example.org)." in flat
    headings, *rows = book["Grades"].values
    grades = {row[headings.index("email")]: row for row in rows}
    assert [grades[f"s{number}@example.org"][2] for number in (101, 102, 104)] == [10, 9.2, None]
    assert "Cy_D" in grades["s101@example.org"][headings.index("notes")]
    assert {cell.data_type for cell in book["Grades"]["A"]} == {"s"}


def test_feedback_is_each_students_own_workbook_with_the_mistakes_marked(graded):
    returned = as_moodle_imports(graded / "feedback.zip")
    assert sorted(returned) == [101, 102, 103, 105]
    book = openpyxl.load_workbook(io.BytesIO(returned[103]))
    desk = Desk(graded / "103.xlsx")
    told = [cell for row in book.active.values for cell in row]
    assert told[0] == "Feedback for Bo Li" and any("A $ is missing" in str(cell) for cell in told)
    for sheet in iterations(desk):
        cells = [cell for row in book[sheet.distances.sheet].iter_rows() for cell in row]
        wrong = {sheet.distances.at(row, column) for row in range(1, 10) for column in range(2)}
        assert {cell.coordinate for cell in cells if cell.fill.fgColor.rgb.endswith("F8B9B4")} == wrong
        assert {cell.coordinate for cell in cells if cell.comment and "$" in cell.comment.text} == wrong
        assert book[sheet.distances.sheet][sheet.distances.at(1)].value == desk.values(sheet.distances)[1, 0]


@pytest.mark.parametrize("style", ["before 4.1", "no folders"])
def test_older_zips_and_a_portuguese_worksheet(style, course, tmp_path):
    extra = {
        "Ana Sá_101_assignsubmission_onlinetext_/onlinetext.html": "Olá",
        "__MACOSX/._work.xlsx": "",
        "../x.txt": "",
    }
    archive = submissions(course, tmp_path / "all.zip", style, (101, 102, 104), extra)
    worksheet = write_worksheet(tmp_path / "notas.csv", portuguese=True, locked=[102])
    grades = xlcluster.grade(course / "week", archive, "pt", report=tmp_path / "out.csv", worksheet=worksheet)
    rows = read_csv(tmp_path / "out.csv")
    assert [row["Nota"] for row in rows] == ["20,00", "", "", "", "", ""]
    assert rows[0]["Comentários de feedback"] == "Está tudo certo." and [
        grade.file for grade in grades[len(CLASS) :]
    ] == ["../x.txt"]
    assert "bloqueada" in next(grade for grade in grades if grade.total == 92).notes[0]


def test_a_csv_report_keeps_names_as_text_and_scales_the_total(course, tmp_path):
    xlcluster.grade(course / "week", [course / "102.xlsx"], "pt", report=tmp_path / "out.csv", out_of=20)
    rows = {row["participante"]: row for row in read_csv(tmp_path / "out.csv", ";")}
    assert (rows["102"]["total"], rows["102"]["Centroides"], rows["105"]["estudante"]) == ("18,4", "100", "'=Di")


def notes_of(grades, name):
    return " ".join(note for grade in grades if grade.student == name for note in grade.notes)


def test_a_folder_with_a_students_name_says_who_handed_it_in(course, tmp_path):
    hand_in(course / "101.xlsx", tmp_path / "Ed" / "mine.xlsx")
    hand_in(course / "103.xlsx", tmp_path / "bo li" / "mine.xlsx")
    grades = xlcluster.grade(course / "week", tmp_path)
    assert {grade.participant: grade.total is not None for grade in grades if grade.file} == {"106": False, "103": True}
    assert "Ed (s106@example.org) handed in the variant of Ana Sá" in notes_of(grades, "Ed")
    assert "Missing" in notes_of(grades, "Ana Sá") and "hand-in of Ed" in notes_of(grades, "Ana Sá")


def test_a_friends_file_with_ones_own_data_or_code_gets_no_mark(course, tmp_path):
    own = Desk(course / "given-106.xlsx")
    for names in (["input_data", "input_start"], ["exercise_code"]):
        copied = Desk(course / "101.xlsx")
        for name in names:
            for (row, column), value in np.ndenumerate(own.values(own.named(name))):
                copied.book[copied.named(name).sheet][copied.named(name).at(row, column)] = value.item()
        grades = xlcluster.grade(course / "week", copied.save(tmp_path / "work.xlsx"))
        (grade,) = [grade for grade in grades if grade.file]
        assert (grade.student, grade.total) == ("Ed", None) and "Ana Sá" in grade.notes[0] and "Ed (" in grade.notes[0]


def test_moodles_folders_match_a_plain_class_list_by_name(papers, tmp_path):
    path = papers()
    done = do_kmeans(path).save(tmp_path / "done.xlsx")
    own = hand_in(done, tmp_path / "in" / "ANA_7_assignsubmission_file" / "a.xlsx")
    other = hand_in(done, tmp_path / "in" / "Ana Maria_8_assignsubmission_file" / "a.xlsx")
    (alone,) = xlcluster.grade(path.parent.parent, other)
    assert (alone.total, alone.participant) == (100, "8") and "not on the class list" in alone.notes[0]
    both = xlcluster.grade(path.parent.parent, [own, other])
    assert [(grade.participant, grade.total) for grade in both] == [("7", 100), ("8", None)]


def test_two_files_of_one_variant_and_files_of_none_stop_nothing(course, tmp_path):
    (tmp_path / "broken.xlsx").write_text("not a workbook")
    openpyxl.Workbook().save(tmp_path / "other.xlsx")
    grades = xlcluster.grade(course / "week", [course / "101.xlsx", course / "104.xlsx", tmp_path])
    assert [grade.total for grade in grades if grade.student == "Ana Sá"] == [100, 100]
    assert notes_of(grades, "Ana Sá").count("Duplicate") == 2
    assert [grade.notes[0].split(":")[0] for grade in grades if not grade.student] == ["Unreadable", "Unmatched"]


@needs_libreoffice
def test_an_ods_file_is_marked(course, tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [libreoffice_program(), profile, "--headless", "--convert-to", "ods", "--outdir", tmp_path]
    subprocess.run([*command, course / "102.xlsx"], check=True, capture_output=True, timeout=120)
    (grade,) = [grade for grade in xlcluster.grade(course / "week", tmp_path / "102.ods") if grade.file]
    assert (grade.participant, grade.total, grade.notes) == ("102", 92, [])


def test_without_libreoffice_an_ods_file_is_not_missing(course, tmp_path, no_libreoffice):
    book = OpenDocumentSpreadsheet()
    code = Desk(course / "101.xlsx").properties["xlcluster.variant"]
    book.meta.addElement(UserDefined(name="xlcluster.variant", text=code))
    book.save(tmp_path / "work.ods")
    notes = notes_of(xlcluster.grade(course / "week", tmp_path / "work.ods"), "Ana Sá")
    assert "LibreOffice" in notes and "Missing" not in notes


def test_zips_past_the_limits(course, tmp_path, monkeypatch):
    name = STYLES["since 4.1"].format(name="Ed", number=106)
    archive = submissions(course, tmp_path / "all.zip", numbers=[], extra={name: bytes(11 * 2**20), "a.txt": "a"})
    assert "over 10 MB" in notes_of(xlcluster.grade(course / "week", archive), "Ed")
    for limit, value in (("MAX_ZIPPED_FILES", 1), ("MAX_ZIPPED_BYTES", 0)):
        with monkeypatch.context() as patch, pytest.raises(xlcluster.InputError, match="too large"):
            patch.setattr(f"xlcluster.classroom.hand_ins.{limit}", value)
            xlcluster.grade(course / "week", archive)


def test_the_exit_status_tells_when_nothing_was_marked(course, tmp_path, capsys):
    (tmp_path / "all.zip").write_text("cut short")
    (tmp_path / "work.xlsx").write_text("cut short")
    command = ["grade", str(course / "week"), "-o", str(tmp_path / "out.xlsx")]
    assert main([*command, str(tmp_path / "all.zip")]) == 2 and "all.zip" in capsys.readouterr().err
    assert main([*command, str(tmp_path / "*.xlsx")]) == 1


def test_no_output_replaces_a_key_or_an_input(course, tmp_path):
    key = next((course / "week" / "keys").iterdir())
    work = hand_in(course / "101.xlsx", tmp_path / "in" / "work.xlsx")
    archive = submissions(course, tmp_path / "all.zip", numbers=[])
    worksheet = write_worksheet(tmp_path / "grades.csv")
    refused = [
        {"report": key},
        {"report": key.with_name("marks.xlsx")},
        {"report": course / "week" / "students" / key.name},
        {"report": work},
        {"feedback": archive},
        {"report": worksheet, "worksheet": worksheet},
        {"report": worksheet.with_suffix(".xlsx"), "worksheet": worksheet},
        {"report": tmp_path / "out.csv", "worksheet": work},
        {"out_of": 0},
    ]
    before = [path.read_bytes() for path in (key, work, archive, worksheet)]
    for outputs in refused:
        with pytest.raises(xlcluster.InputError):
            xlcluster.grade(course / "week", [work.parent, archive], force=True, **outputs)
    assert [path.read_bytes() for path in (key, work, archive, worksheet)] == before


def test_a_worksheet_with_a_scale_of_words_is_refused(course, tmp_path):
    worksheet = write_worksheet(tmp_path / "grades.csv")
    worksheet.write_text(worksheet.read_text("utf-8").replace("Maximum grade", "Scale"), "utf-8")
    with pytest.raises(xlcluster.InputError, match="no maximum grade"):
        xlcluster.grade(course / "week", [], report=tmp_path / "out.csv", worksheet=worksheet)


def test_a_key_that_lost_a_formula_is_refused_and_not_blamed_on_the_student(tmp_path):
    path = set_exercise(tmp_path)["Ana"]
    key = Desk(key_of(path))
    key.drag(key.one("sse(1)"), 5)
    key.save(key.path)
    with pytest.raises(xlcluster.InputError, match="lost some of its formulas"):
        xlcluster.grade(tmp_path, path)
