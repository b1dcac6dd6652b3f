"""What a reader sees: the first screen, the charts and the sortable table."""

import re
from functools import cache

import openpyxl
import pandas as pd
import pytest
from openpyxl.utils import coordinate_to_tuple

import xlcluster
from tests.excel_rules import xml_parts
from tests.live import office
from tests.sheets.methods import METHODS
from tests.sheets.test_template import small_template
from tests.support import as_saved, blobs, calculate, edit, needs_libreoffice, poisoned, save, slow_but
from xlcluster.examples.catalogue import EXAMPLES
from xlcluster.format.stored import CellError
from xlcluster.notation.addresses import address, letters, parse_area

# The cells that LibreOffice leaves in view in a 1366 by 768 window.
SCREEN_WIDTH = 163  # in the units of a column's width
SCREEN_HEIGHT = 600  # pixels

FRAME = pd.DataFrame(blobs(32, 3) * [1, 2, 90], [f"shop {row}" for row in range(32)], ["visits", "staff", "sales"])
BOOKS = {
    **{f"{name}-{lang}": (xlcluster.example, name, lang) for name in EXAMPLES for lang in ("en", "pt")},
    **{name: (method, FRAME, 3) for name, method in METHODS.items()},
    "template": (small_template,),
}
SAMPLES = [f"{name}-{lang}" for name in EXAMPLES for lang in ("en", "pt")]
EVERY_BOOK = slow_but(
    BOOKS, "xyz-en", "xyz-pt", "shops-pt", "customers-en", "farms-pt", "template", "steps", "choose-k"
)


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """From a key of BOOKS to its saved cells, and the same in openpyxl."""

    @cache
    def opened(name):
        make, *arguments = BOOKS[name]
        path = save(make(*arguments), tmp_path_factory.mktemp("looks"))
        return as_saved(path), openpyxl.load_workbook(path)

    return opened


def is_in_view(sheet, bottom, right):
    """Whether that cell, counted from 0, is whole on the first screen at 100%."""
    width = sum(sheet.column_dimensions[letters(column)].width for column in range(right + 1))
    heights = [sheet.row_dimensions[row + 1].height or sheet.sheet_format.defaultRowHeight for row in range(bottom + 1)]
    assert sheet.sheet_view.zoomScale in (None, 100)
    return width <= SCREEN_WIDTH and sum(heights) * 96 / 72 <= SCREEN_HEIGHT


def chart_is_in_view(sheet):
    return any(is_in_view(sheet, chart.anchor.to.row - 1, chart.anchor.to.col - 1) for chart in sheet._charts)


def charts_of(found):
    return [root for name, root in xml_parts(found.stored.path).items() if name.startswith("xl/charts/")]


@pytest.mark.parametrize("name", ["xyz-en", "xyz-pt"])
@pytest.mark.parametrize("number", [1, 2, 3])
def test_an_iteration_of_ten_points_fits_one_screen(name, number, book):
    found, workbook = book(name)
    title = found.locate(f"sse({number})").sheet
    sheet = workbook[title]
    steps = ("centroid", "distance", "nearest", "cluster", "sse", "converged")
    for step in steps:
        area = found.locate(f"{step}({number})").area
        assert is_in_view(sheet, area.bottom, area.right), step
    headings = [cell for cell, value in found.sheet(title).items() if re.match(r"[1-5]\. ", str(value))]
    printed = [cell for cell, value in found.sheet(title).items() if re.match(r"[A-Z]+\d+: =", str(value))]
    assert {found.sheet(title)[cell][0] for cell in headings} == set("12345")
    assert all(is_in_view(sheet, *cell) for cell in (*headings, *sorted(printed)[: len(steps)]))
    assert len(sheet._charts) == 1 and chart_is_in_view(sheet)


@pytest.mark.parametrize("name", EVERY_BOOK)
def test_it_opens_on_the_status_and_a_chart(name, book):
    found, workbook = book(name)
    sheet, area = found.locate("result_status")
    assert sheet == workbook.active.title == workbook.sheetnames[0]
    assert is_in_view(workbook[sheet], area.bottom, area.right) and chart_is_in_view(workbook[sheet])


@pytest.mark.parametrize(
    "name", slow_but(["medoids-en", "medoids-pt", "survey-en", "survey-pt"], "medoids-pt", "survey-pt")
)
def test_an_iteration_of_k_medoids_fits_one_screen(name, book):
    found, workbook = book(name)
    title = found.locate("cost(2)").sheet
    sheet = workbook[title]
    for step in ("distance", "total_distance", "new_medoid", "cost", "converged"):
        area = found.locate(f"{step}(2)").area
        assert is_in_view(sheet, area.bottom, area.right), step
    printed = [cell for cell, value in found.sheet(title).items() if re.match(r"[A-Z]+\d+: =", str(value))]
    assert len(printed) == 8 and all(is_in_view(sheet, *cell) for cell in printed)
    assert chart_is_in_view(sheet) == name.startswith("medoids")


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_a_pass_over_ten_points_fits_one_screen(lang, tmp_path):
    path = save(xlcluster.sequential(blobs(10, 3), 2, scale="none", lang=lang, lesson=True), tmp_path)
    found = as_saved(path)
    title = found.locate("sse(2)").sheet
    sheet = openpyxl.load_workbook(path)[title]
    for step in ("distance(2)", "cluster(2)", "running_centroid(2,1)", "centroid(2)", "sse(2)", "converged(2)"):
        area = found.locate(step).area
        assert is_in_view(sheet, area.bottom, area.right), step
    printed = {cell: text for cell, text in found.sheet(title).items() if re.match(r"[A-Z]+\d+: =", str(text))}
    assert len(printed) == 7 and all(is_in_view(sheet, *cell) for cell in printed)
    assert max(len(text.partition(" ")[2]) for text in printed.values()) <= 75


def test_rows_that_are_not_scaled_show_their_own_digits(book):
    found, workbook = book("unscaled-en")
    sheet, area = found.locate("point")
    assert workbook[sheet].cell(area.top + 1, area.left + 1).number_format == "General"


def test_a_chart_narrows_to_stay_beside_wide_distances(book):
    assert chart_is_in_view(book("unscaled-pt")[1]["Iteração 2"])


@pytest.mark.parametrize("name", ["farms-en", "farms-pt"])
def test_the_steps_open_on_the_whole_matrix(name, book):
    found, workbook = book(name)
    sheet, area = found.locate("distance")
    assert is_in_view(workbook[sheet], area.bottom, area.right)


@pytest.mark.parametrize("name", slow_but(SAMPLES, "farms-pt", "survey-pt", "iris-pt"))
def test_every_centre_is_on_the_first_screen(name, book):
    found, workbook = book(name)
    summary = workbook.active
    (centres,) = (
        area
        for entry, (sheet, area) in found.document.map.now.items()
        if (sheet, entry.phrase) == (summary.title, "blocks.centroid")
    )
    filled = [cell for cell in centres.cells() if found.sheet(summary.title).get(cell, "") != ""]
    clusters = len({label for label in found["result_cluster"].tolist() if label > 0})
    assert len(filled) == clusters * found.settings.variables
    assert all(is_in_view(summary, *cell) for cell in filled)


@pytest.mark.parametrize(("variables", "k", "is_turned"), [(3, 3, False), (4, 3, True), (9, 7, True), (4, 7, False)])
def test_the_summary_shows_the_centroids_whichever_way_is_narrower(variables, k, is_turned, tmp_path):
    path = save(xlcluster.kmeans(blobs(30, variables, k), k, lesson=True, layout="steps", scale="none"), tmp_path)
    found = calculate(edit(path, input_data={(0, 1): blobs(30, variables, k)[0, 1] + 0.25})).agrees()
    centroids = found["result_centroids"]
    assert found.column("Summary", "Centroid") == (centroids.T if is_turned else centroids).ravel().tolist()
    assert found.column("Summary", "Size") == found["size"].tolist()


@pytest.mark.parametrize("name", slow_but(SAMPLES, "farms-pt", "survey-pt", "medoids-pt"))
def test_sentences_end_on_the_first_screen(name, book):
    """Those that begin at the left edge, however wide the tables under them make the columns."""
    for sheet in book(name)[1]:
        for merge in sheet.merged_cells.ranges:
            if merge.min_col == 1 and merge.start_cell.alignment.wrap_text:
                assert is_in_view(sheet, 0, merge.max_col - 1), f"{sheet.title}!{merge}"


def test_a_printed_formula_names_another_sheet_and_has_room(book):
    sheet = book("petals-pt")[1]["Correspondência"]
    (cell,) = (cell for cell in sheet["A"] if str(cell.value).startswith("Classes!"))
    assert len(cell.value) > 150 and sheet.row_dimensions[cell.row].height >= 24


@pytest.mark.parametrize("name", ["petals-pt", "medoids-pt", "steps"])
def test_the_smallest_distance_has_the_decimals_of_the_distances(name, book):
    found, workbook = book(name)
    for number in range(1, found.settings.iterations + 1):
        places = (found.locate(f"{step}({number})") for step in ("distance", "nearest"))
        assert len({workbook[sheet].cell(area.top + 1, area.left + 1).number_format for sheet, area in places}) == 1


def test_a_filter_button_leaves_room_for_its_heading(tmp_path):
    table = FRAME.rename(columns={"visits": "Customer ID"}).reset_index(drop=True)
    xlcluster.assign(save(xlcluster.kmeans(table[["staff", "sales"]], 2), tmp_path), table, tmp_path / "new.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "new.xlsx")["Assigned"]
    assert sheet["A1"].value == "Customer ID" and sheet.column_dimensions["A"].width >= len("Customer ID") + 3


def test_the_most_typical_row_keeps_the_users_heading(book):
    assert "Customer ID" in book("buyers-en")[0].words("Clusters")


@pytest.mark.parametrize("name", METHODS)
def test_the_summary_states_the_scaling_and_the_start_or_linkage(name, book):
    words = book(name)[0].words("Summary")
    assert "Scaling: z-scores" in words and {"hierarchical": "Ward", "kmedoids": "PAM"}.get(name, "k-means++") in words


def test_the_summary_says_when_logarithms_or_weights_are_in_use(tmp_path):
    path = save(xlcluster.kmeans(FRAME.abs(), 3, scale="none", log=["sales"], weights={"staff": 2}), tmp_path)
    for found in (as_saved(path), calculate(poisoned(path))):
        assert "Scaling: none. Logarithms are taken first. The variables are weighted." in found.words("Summary")
    words = calculate(edit(path, input_logs=[0, 0, 0], input_weights=[1, 1, 1])).words("Summary")
    assert "Logarithms" not in words and "weighted" not in words


@pytest.mark.parametrize(("name", "sheet"), [("medoids-en", "Distances"), ("farms-en", "Steps")])
def test_a_matrix_prints_the_formula_of_two_different_rows(name, sheet, book):
    found, workbook = book(name)
    printed = [re.match(r"([A-Z]+\d+): =(SQRT|ABS|SUMPRODUCT)", str(value)) for value in found.sheet(sheet).values()]
    row, column = coordinate_to_tuple(next(filter(None, printed))[1])
    assert workbook[sheet].cell(row, column).data_type == "f" and found.sheet(sheet)[row - 1, column - 1] > 0


@pytest.mark.parametrize("name", EVERY_BOOK)
def test_no_legend_entry_is_blank(name, book):
    found, _ = book(name)
    for chart in charts_of(found):
        unlisted = {int(entry.find("idx").get("val")) for entry in chart.iter("legendEntry")}
        for index, series in enumerate(chart.iter("ser")):
            if chart.find(".//legend") is not None and index not in unlisted:
                assert series.findtext("tx//v", "").strip(), series.findtext("tx//f")


@pytest.mark.parametrize(("rows", "has_legend"), [(40, False), (1200, True)])
def test_the_dynamic_chart_has_a_legend_unless_it_would_list_spare_clusters(rows, has_legend, tmp_path):
    found = as_saved(save(xlcluster.kmeans(blobs(rows), 3, layout="dynamic"), tmp_path))
    assert (charts_of(found)[0].find(".//legend") is not None) == has_legend


@pytest.mark.parametrize("name", ["steps", "dynamic", "sequential"])
def test_the_axes_carry_the_variables_names(name, book):
    """In the chart, or in the cells beside it where a drop-down chooses them."""
    found, workbook = book(name)
    chart = workbook["Summary"]._charts[0]
    corner, far_corner = chart.anchor._from, chart.anchor.to
    beside = [found.sheet("Summary").get((row, corner.col), "") for row in (corner.row - 1, far_corner.row)]
    within = [axis.title.tx.rich.p[0].r[0].t for axis in (chart.y_axis, chart.x_axis) if axis.title]
    y, x = within or beside
    first, second = (FRAME.columns[index] for index in found.settings.chart_variables)
    assert first in x and second in y


def test_a_huge_tick_is_written_with_an_exponent(book):
    formats = [axis.find("numFmt") for chart in charts_of(book("steps")[0]) for axis in chart.iter("valAx")]
    assert formats
    for number_format in formats:
        assert number_format.get("sourceLinked") == "0"
        assert re.match(r"\[>=10{6,9}\][0.#]+E\+0", number_format.get("formatCode"))


def test_few_points_carry_their_names(book):
    """On the first iteration's chart, which follows the summary's two."""
    found, _ = book("xyz-en")
    labelled = [series for series in charts_of(found)[2].iter("ser") if series.find("dLbls") is not None]
    assert {series.findtext("tx//v").strip() for series in labelled} >= set("ABCDEFGHIJ")


def test_no_two_of_eight_clusters_look_alike(tmp_path):
    """`save` has checked that stars and pluses are unfilled, which Excel would otherwise draw as squares."""
    chart = charts_of(as_saved(save(xlcluster.kmeans(blobs(50, 2, 8), 8, iterations=2), tmp_path)))[0]
    markers = [series.find("marker") for series in chart.iter("ser")][:8]
    looks = [(marker.find("symbol").get("val"), marker.find(".//{*}srgbClr").get("val")) for marker in markers]
    assert len({colour for _, colour in looks}) == 8 and {"star", "plus"} <= {symbol for symbol, _ in looks}


@pytest.mark.parametrize("name", EVERY_BOOK)
def test_no_merged_cell_touches_the_data_table(name, book):
    found, workbook = book(name)
    sheet, data = found.locate("input_data")
    for merge in workbook[sheet].merged_cells.ranges:
        assert parse_area(merge.coord).bottom < data.top - 2, merge
    assert not [cell for cell in found.sheet(sheet) if cell[0] == data.top - 2], "the row over the headings is empty"


@pytest.mark.parametrize("name", METHODS)
def test_long_tables_keep_their_headings_in_print_and_their_names_in_view(name, book):
    found, workbook = book(name)
    working = {"hierarchical": "distance", "choose-k": "cluster(2,1)"}.get(name, "cluster(1)")
    tables = [found.locate("input_data"), found.locate(working)]
    tables += [cells for entry, cells in found.document.map.now.items() if entry.kind == "keys"]
    for sheet, area in tables:
        titles = workbook[sheet].print_title_rows
        assert titles and area.top - 1 <= int(titles.rpartition("$")[2]) <= area.top, sheet
        frozen = parse_area(workbook[sheet].freeze_panes)
        names = min(column for (row, column), value in found.sheet(sheet).items() if value == "shop 31")
        assert frozen.left > names or sheet in ("Data", "Results"), sheet


@pytest.mark.parametrize("name", ["steps", "hierarchical"])
def test_merged_headings_have_whole_borders(name, book):
    """A border belongs to each cell, so every cell under a merged heading must have its style."""
    found, workbook = book(name)
    parts = xml_parts(found.stored.path)
    bordered = 0
    for title, part in found.stored.parts.items():
        styles = {cell.get("r"): cell.get("s") for cell in parts[part].iter("c")}
        for merge in workbook[title].merged_cells.ranges:
            if merge.start_cell.border.top and merge.start_cell.border.top.style:
                cells = [f"{letters(column)}{row + 1}" for row, column in parse_area(merge.coord).cells()]
                bordered += 1
                assert len({styles.get(cell) for cell in cells}) == 1, f"{title}!{merge}"
    assert bordered


@pytest.mark.parametrize("name", EVERY_BOOK)
def test_helper_figures_and_errors_stay_off_the_sheets_that_people_read(name, book):
    """The machinery's tabs all have one colour."""
    found, workbook = book(name)
    colours = {sheet.title: sheet.sheet_properties.tabColor for sheet in workbook}
    read = {sheet for sheet, colour in colours.items() if colour != colours[found.locate("checks_ok").sheet]}
    assert found.locate("input_rounding").sheet not in read and len(read) > 2
    for sheet in read:
        assert not [value for value in found.sheet(sheet).values() if isinstance(value, CellError)], sheet


@pytest.mark.parametrize(
    "name", slow_but(["xyz-en", "xyz-pt", "iris-en", "iris-pt", "customers-pt"], "xyz-en", "xyz-pt")
)
def test_nothing_is_called_standardised_unless_it_is(name, book):
    found, _ = book(name)
    titles = " ".join(entry.title for entry in found.document.map.entries)
    assert not re.search("standardi[sz]ed|scaled|padroniz|estandardiz", titles, re.IGNORECASE)


def test_data_shows_its_own_digits(book):
    """On the data sheet, and wherever it is repeated."""
    found, workbook = book("xyz-en")
    (title,) = (entry.title for entry in found.document.map.entries if entry.name == "input_data")
    corners = [(sheet, area) for entry, (sheet, area) in found.document.map.now.items() if entry.title == title]
    assert len(corners) > 3
    assert {workbook[sheet].cell(area.top + 1, area.left + 1).number_format for sheet, area in corners} == {"General"}


@needs_libreoffice
@pytest.mark.parametrize("size", [1e-6, 1, 1e8])
def test_libreoffice_shows_each_figure_with_its_sign_and_size(size, tmp_path):
    path = save(METHODS["dynamic"]((blobs(6) - [9, 0]) * size, 2, lesson=True, scale="none"), tmp_path)
    found = as_saved(path)
    do = office()
    do("open", path)
    for key in ("input_data", "point", "centroid(1)", "result_centroids", "result_sse"):
        sheet, area = found.locate(key)
        cell = f"'{sheet}'.{address(area.top, area.left)}"
        shown = float(do("read_shown", cell).replace(",", ""))
        assert shown == pytest.approx(found.sheet(sheet)[area.top, area.left], rel=2e-3), key
    do("close")
    assert found["result_centroids"][0, 0] < 0
