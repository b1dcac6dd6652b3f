"""The yardstick for an edit: k-means iterations in the textbook's columns, with no checks, results or charts."""

import xlsxwriter
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from xlcluster.notation.addresses import Area


def write_bare(path, points, start, iterations):
    """It names `input_data`, and `checks_ok`, which is 1 once the last iteration moves no row."""
    rows, variables = points.shape
    clusters = len(start)

    def labels(iteration):
        column = variables + (iteration + 1) * (clusters + 2) - 1
        return "Rows!" + xl_range_abs(0, column, rows - 1, column)

    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet("Rows")
        for row, point in enumerate(points.tolist()):
            cells = list(point)
            for iteration in range(iterations):
                cells += _one_row(row, len(cells), variables, range(iteration * clusters, (iteration + 1) * clusters))
            sheet.write_row(row, 0, cells)

        sheet = workbook.add_worksheet("Centroids")
        columns = ["Rows!" + xl_range_abs(0, column, rows - 1, column) for column in range(variables)]
        centroids = start.tolist() + [
            [f"=AVERAGEIF({labels(iteration)},{number},{column})" for column in columns]
            for iteration in range(iterations - 1)
            for number in range(1, clusters + 1)
        ]
        settled = f"=IF(SUMXMY2({labels(iterations - 1)},{labels(iterations - 2)})=0,1,0)"
        for row, cells in enumerate([*centroids, [settled]]):
            sheet.write_row(row, 0, cells)
        workbook.define_name("input_data", "=Rows!" + xl_range_abs(0, 0, rows - 1, variables - 1))
        workbook.define_name("checks_ok", f"=Centroids!$A${len(centroids) + 1}")


def _one_row(row, left, variables, centroid_rows):
    """A distance to each centroid, the smallest, and the cluster."""
    point = Area(row, 0, row, variables - 1).a1()
    distances = [f"=SUMXMY2({point},Centroids!{xl_range_abs(at, 0, at, variables - 1)})" for at in centroid_rows]
    *cells, last, smallest = (xl_rowcol_to_cell(row, left + offset) for offset in range(len(distances) + 1))
    tests = "".join(f"IF({cell}={smallest},{number}," for number, cell in enumerate(cells, 1))
    return [*distances, f"=MIN({cells[0]}:{last})", f"={tests}{len(distances)}{')' * len(cells)}"]
