"""The built page, in Chromium and offline. Only .ci/page runs this file, since building needs npm and the network.

XLCLUSTER_PAGE may name a page that is built already.
"""

import os
import shlex
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import pytest
from playwright.sync_api import expect

import xlcluster
from tests.page.browser import Visit, chromium
from tests.page.cases import MARKUP, assert_same_workbook, required_values, table_text
from xlcluster.cli import main
from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.limits import MAX_PAGE_FILE_BYTES
from xlcluster.methods.registry import METHODS


@pytest.fixture(scope="module")
def html(tmp_path_factory):
    if built := os.environ.get("XLCLUSTER_PAGE"):
        return Path(built).absolute()
    path = tmp_path_factory.mktemp("page") / "xlcluster.html"
    assert main(["page", "-o", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def opened(browser, html):
    return Visit(browser, html)


@pytest.fixture
def visit(opened, tmp_path, monkeypatch):
    """One opening serves most tests: a new table clears the form."""
    monkeypatch.chdir(tmp_path)
    Path("downloads").mkdir()
    opened.complaints.clear()
    opened.pick_method("kmeans")
    yield opened
    assert opened.complaints == []


def give_table(visit, text, name="shops.csv", encoding="utf-8"):
    Path(name).write_text(text, encoding)
    visit.give_file(name)


def check_download(visit):
    """It must verify, and be what the command that the page shows writes."""
    downloaded = visit.download("#download", Path("downloads"))
    report = xlcluster.verify(downloaded)
    assert report.ok, report.differences
    assert main([*shlex.split(visit.text("#command .command"))[1:], "--force", "-o", downloaded.name]) == 0
    assert_same_workbook(downloaded, downloaded.name)
    return downloaded


def sizes(visit):
    return visit.page.locator("#clusters .sizes td").all_inner_texts()


def test_it_is_small_and_carries_its_notices(html, visit):
    assert html.stat().st_size <= 20_000_000
    notices = visit.page.locator("footer pre").text_content()
    for name in ("Pyodide", "CPython", "chardet", "et_xmlfile", "numpy", "openpyxl", "python_calamine"):
        assert f"===== {name}" in notices


@pytest.mark.parametrize("method", METHODS)
def test_each_methods_workbook_verifies_and_matches_the_command_line(method, visit):
    give_table(visit, table_text())
    visit.pick_method(method)
    visit.fill(required_values(method))
    assert sizes(visit) == ["8", "8", "8"]
    assert visit.page.locator("figure .marker").count() == 24
    assert check_download(visit).name == f"shops-{method}.xlsx"


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example(name, visit):
    visit.choose("#example", name)
    assert visit.text("#command .command") == f"xlcluster example {name}"
    check_download(visit)


@pytest.mark.parametrize(
    ("method", "rows", "values"),
    [
        ("kmeans", 1500, {"k": "4", "start": "ward", "log": "Sales", "weights": "Rent=2", "describe_by": "Kind"}),
        ("kmeans", 60, {"k": "4", "start": "partition", "seed": str(2**40), "class_column": "Kind"}),
        ("hierarchical", 90, {"sample": "20", "linkage": "average"}),
        ("hierarchical", 12, {"distance": "manhattan"}),
        ("kmedoids", 15, {"k": "3", "distance": "gower"}),
    ],
)
def test_other_options_give_the_same_on_32_bits(method, rows, values, visit):
    give_table(visit, table_text(rows))
    visit.pick_method(method)
    visit.fill(values)
    check_download(visit)


def test_a_file_of_centroids_goes_in_and_a_csv_comes_out(visit):
    give_table(visit, table_text())
    Path("centres.csv").write_text("Sales,Floor area,Staff,Rent\n10,200,5,40\n30,900,9,10\n55,400,1,70\n")
    visit.fill({"k": "3", "lesson": True, "export": "list.csv"})
    visit.give_file("centres.csv", "#option-start-file")
    assert "--start centroids:centres.csv" in visit.text("#command .command")
    check_download(visit)
    assert visit.download("a[download='list.csv']", Path("downloads")).read_bytes() == Path("list.csv").read_bytes()


def test_a_matrix_of_distances(visit):
    give_table(visit, ",A,B,C,D\nA,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0\n")
    visit.pick_method("hierarchical")
    visit.fill({"k": "2"})
    assert sizes(visit) == ["2", "2"]
    check_download(visit)


def test_a_spreadsheet_with_two_tables_is_refused_beside_the_sheets_field(visit):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("South")):
        for row in [["Sales", "Rent"], [1.5, 2], [2, 1], [8, 9], [9, 7]]:
            sheet.append(row)
    book.save("regions.xlsx")
    visit.give_file("regions.xlsx")
    expect(visit.page.locator("#option-sheet-message")).to_be_visible()
    assert "South" in visit.text("#option-sheet-message")
    visit.fill({"sheet": "South", "k": "2", "lesson": True})
    check_download(visit)


def test_pasted_cells_stay_text_and_a_click_changes_a_role(visit):
    cells = table_text(delimiter="\t").replace("Sales", MARKUP).replace("Shop 2\t", "=1+1</td><script>\t")
    visit.page.evaluate(
        """(text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", text);
          document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }""",
        cells,
    )
    visit.fill({"k": "3", "lesson": True})
    visit.choose("#role-3", "left_out")
    visit.choose("#role-4", "left_out")
    visit.choose("#role-6", "classes")
    assert '--exclude "Floor area,Staff" --class-column Kind' in visit.text("#command .command")
    assert "=1+1</td><script>" in visit.text("#first-rows")
    assert MARKUP in visit.text("#clusters") and MARKUP in visit.page.locator("figure").text_content()
    assert visit.page.locator("main img, main script").count() == 0
    assert visit.download("#command a", Path()).read_text() == cells
    check_download(visit)


def test_a_dropped_file_and_the_keyboard_alone(visit):
    dropped = visit.page.evaluate_handle(
        "(text) => { const data = new DataTransfer(); data.items.add(new File([text], 'dropped.csv')); return data; }",
        table_text(),
    )
    visit.page.dispatch_event("#results", "drop", {"dataTransfer": dropped})
    expect(visit.page.locator("#file-name")).to_have_text("dropped.csv")
    visit.settle()
    keyboard = visit.page.keyboard

    def tab_to(wanted):
        for _ in range(80):
            keyboard.press("Tab")
            if visit.page.evaluate("document.activeElement.id") == wanted:
                return
        pytest.fail(f"Tab never reaches {wanted}")

    visit.page.focus("#language")
    tab_to("file")
    tab_to("role-2")
    keyboard.press("End")
    visit.settle()
    assert visit.page.evaluate("document.activeElement.id") == "role-2"
    tab_to("option-k")
    keyboard.type("3")
    visit.settle()
    tab_to("download")
    with visit.page.expect_download() as download:
        keyboard.press("Enter")
    assert download.value.suggested_filename == "dropped-kmeans.xlsx"
    assert visit.text("#command .command") == "xlcluster kmeans dropped.csv -k 3 --exclude Sales"


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.has("exercise")])
def test_a_class_gets_the_command_lines_exercises_and_keys(method, visit):
    give_table(visit, table_text())
    visit.pick_method(method)
    visit.page.evaluate("document.querySelector('#class details').open = true")
    Path("class.txt").write_text("Ana Lima\nRui Costa\n")
    visit.give_file("class.txt", "#exercise-students")
    visit.page.click("#make-exercises")
    visit.settle()
    for name in ("exercises.zip", "keys.zip"):
        ZipFile(visit.download(f"a[download='{name}']", Path("downloads"))).extractall("downloads")
    assert main(shlex.split(visit.text("#class-command .command"))[1:]) == 0
    written = sorted(Path("exercise").glob("*/*.xlsx"))
    assert len(written) == 4
    for path in written:
        assert_same_workbook("downloads" / path, path)
    assert [grade.total for grade in xlcluster.grade("downloads/exercise", ["downloads/exercise/students"])] == [0, 0]


def test_a_file_past_the_limit_is_refused_with_the_command(visit):
    give_table(visit, "1,2\n" * (MAX_PAGE_FILE_BYTES // 4 + 9), "large.csv")
    assert "larger than 20 MB" in visit.text("#table-refusal")
    assert visit.text("#command .command") == "xlcluster kmeans large.csv"


def test_long_work_shows_progress_and_can_be_cancelled(visit):
    give_table(visit, table_text(40_000))
    visit.fill({"k": "3"})
    visit.page.click("#download")
    visit.page.click("#busy:has(progress) #cancel")
    visit.settle()
    assert visit.text("#results-refusal") == "Cancelled."
    assert visit.page.locator("#workbook-files a").count() == 0
    visit.choose("#example", "xyz")
    assert sizes(visit) == ["5", "5"]


def test_it_follows_the_browsers_language_and_fits_a_phone(browser, html, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("downloads").mkdir()
    visit = Visit(browser, html, locale="pt-BR", width=360)
    text = (
        table_text(delimiter=";").replace(".", ",").replace("Floor area", "Área útil").replace("Staff", "Funcionários")
    )
    give_table(visit, text, "lojas.csv", "cp1252")
    visit.fill({"k": "3", "lesson": True})
    assert "Centroides" in visit.text("#clusters") and "Área útil" in visit.text("#clusters")
    assert visit.page.evaluate("document.documentElement.scrollWidth") == 360
    assert "Resumo" in openpyxl.load_workbook(check_download(visit)).sheetnames
    visit.choose("#language", "en")
    assert "Centroids" in visit.text("#clusters")
    assert visit.complaints == []
    visit.page.context.close()


def test_the_policy_keeps_the_page_and_its_worker_off_the_network(browser, html):
    """The browser is online here, and the test's own server is the only address that is tried."""
    paths = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            paths.append(self.path)
            self.send_response(200)
            self.end_headers()

    attempt = """async (address) => {
      const request = new XMLHttpRequest();
      request.open("GET", address);
      const sent = new Promise((resolve) => (request.onloadend = resolve));
      request.send();
      await Promise.allSettled([sent, import(address)]);
    }"""
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        visit = Visit(browser, html, offline=False)
        assert visit.complaints == []
        visit.page.evaluate(attempt, f"{address}/page")
        visit.page.workers[0].evaluate(attempt, f"{address}/worker")
        visit.page.context.new_page().goto(f"{address}/unguarded")
        visit.page.context.close()
        server.shutdown()
    assert set(paths) - {"/favicon.ico"} == {"/unguarded"}
