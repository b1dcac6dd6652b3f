"""Students at work. Their formulas are written here, as a person types and drags them, never read from a key."""

import re
import shutil
from dataclasses import dataclass

import numpy as np
import openpyxl
from openpyxl.formula.translate import Translator
from openpyxl.worksheet.formula import ArrayFormula
from scipy.cluster.hierarchy import linkage

import xlcluster
from xlcluster.format.document import open_document
from xlcluster.notation.addresses import Area, address, around, letters, parse_area, sheet_prefix

CENTRES = [(0, 0), (6, 1), (3, 5)]
DATA = np.round(np.random.default_rng(1).normal(np.resize(CENTRES, (60, 2)), 1.5) + 10, 2)


@dataclass(frozen=True)
class Cells:
    sheet: str
    area: Area

    def at(self, row=0, column=0, fix=""):
        """One cell. `fix` has "c" and "r" for a $ before its column and its row."""
        return f"{'$' * ('c' in fix)}{letters(self.area.left + column)}{'$' * ('r' in fix)}{self.area.top + row + 1}"

    def line(self, row=0, fix=""):
        return f"{self.at(row, 0, fix)}:{self.at(row, self.area.width - 1, fix)}"

    def column(self, column=0, fix="cr"):
        return f"{self.at(0, column, fix)}:{self.at(self.area.height - 1, column, fix)}"

    def part(self, rows=None, column=None):
        top, left, bottom, right = self.area
        top, bottom = (top + rows.start, top + rows.stop - 1) if rows else (top, bottom)
        left, right = (left + column,) * 2 if column is not None else (left, right)
        return Cells(self.sheet, Area(top, left, bottom, right))

    @property
    def prefix(self):
        return sheet_prefix(self.sheet)


class Desk:
    """A student's open workbook. Its blocks are found by the map, as a person finds them by their headings."""

    def __init__(self, path):
        self.path = path
        self.book = openpyxl.load_workbook(path)
        self.document = open_document(path, 2**24)
        self.properties = self.document.properties

    def all(self, word, sheet=None):
        """The blocks with that meaning, title key or step."""
        blocks = {}
        for entry in self.document.map.entries:
            if word in (entry.meaning, entry.phrase, entry.step) and sheet in (None, entry.sheet):
                row, column = entry.origin
                corner = Area(*(entry.area.top - row, entry.area.left - column) * 2)
                blocks.setdefault((entry.sheet, entry.number), []).extend([entry.area, corner])
        return [Cells(sheet, around(areas)) for (sheet, _), areas in blocks.items()]

    def one(self, word, sheet=None):
        return self.all(word, sheet)[0]

    def named(self, name):
        return Cells(*self.document.stored.locate(name))

    def values(self, cells):
        sheet = self.book[cells.sheet]
        found = [sheet.cell(row + 1, column + 1).value for row, column in cells.area.cells()]
        return np.array(found).reshape(cells.area.height, cells.area.width)

    def drag(self, cells, formula):
        """Type in the first cell, and fill the rest."""
        for row, column in cells.area.cells():
            is_formula = isinstance(formula, str)
            filled = is_formula and Translator(f"={formula}", cells.at()).translate_formula(address(row, column))
            self.book[cells.sheet][address(row, column)] = filled or formula

    def put(self, cells, row, column, formula):
        self.book[cells.sheet][cells.at(row, column)] = f"={formula}" if isinstance(formula, str) else formula

    def array(self, cells, formula):
        self.drag(cells, None)
        self.book[cells.sheet][cells.at()] = ArrayFormula(cells.area.a1(), f"={formula}")

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.book.save(path)
        return path

    def points(self):
        data = self.values(self.named("input_data")).astype(float)
        return self.scaled(data)

    def scaled(self, rows):
        data = self.values(self.named("input_data")).astype(float)
        return (rows - data.mean(axis=0)) / data.std(axis=0) if self.all("statistics") else rows

    def do_statistics(self, deviation="STDEVP"):
        data = self.named("input_data")
        for cells, function in zip(self.all("statistics"), ("AVERAGE", deviation), strict=False):
            for variable in range(data.area.width):
                self.put(cells, variable, 0, f"{function}({data.prefix}{data.column(variable)})")

    def answer(self, *answers):
        for cells, answer in zip(self.all("questions"), answers, strict=True):
            self.drag(cells, int(answer))

    def answer_on_centroids(self, labels):
        points = self.points()
        centroids = np.array([points[labels == cluster].mean(axis=0) for cluster in np.unique(labels)])
        new = self.scaled(self.values(self.one("classroom.blocks.new_row")).astype(float))
        own = np.square(points - centroids[labels - 1]).sum(axis=1)
        self.answer(np.square(centroids - new).sum(axis=1).argmin() + 1, own.round(9).argmax() + 1)


@dataclass
class Iteration:
    """One k-means sheet."""

    desk: Desk
    points: Cells
    before: Cells
    ids: Cells
    centroids: Cells | None
    distances: Cells
    nearest: Cells
    after: Cells
    same: Cells
    sse: Cells
    converged: Cells

    def average(self):
        formula = f"AVERAGEIF({self.before.column()},{self.ids.at(fix='c')},{self.points.column(fix='r')})"
        self.desk.drag(self.centroids, formula)

    def measure(self, form="SUMXMY2({point},{centroid})", fix="cr"):
        for cluster in range(self.distances.area.width):
            formula = form.format(point=self.points.line(), centroid=self.centroids.line(cluster, fix))
            self.desk.drag(self.distances.part(column=cluster), formula)

    def conclude(self):
        self.desk.drag(self.nearest, f"MIN({self.distances.line()})")
        if self.distances.area.width == 2:
            self.desk.drag(self.after, f"IF({self.distances.at()}={self.nearest.at()},1,2)")
        else:
            self.desk.drag(self.after, f"MATCH({self.nearest.at()},{self.distances.line()},0)")
        self.desk.drag(self.sse, f"SUM({self.nearest.column()})")
        self.desk.drag(self.converged, f"IF(AND({self.same.column()}),1,0)")


def iterations(desk):
    for number in range(1, int(desk.properties["xlcluster.iterations"]) + 1):
        if desk.document.version == 1:
            areas = ["I5:J14", "K5:K14", "A14:A15", "C14:D15", "L5:M14", "N5:N14", "P5:P14", "Q5:Q14", "K44", "K47"]
            yield Iteration(desk, *(Cells(f"Iteration {number}", parse_area(area)) for area in areas))
            continue
        sheet = desk.one(f"distance({number})").sheet
        points = (desk.all("blocks.data", sheet) or desk.all("blocks.scaled", sheet))[0]
        given = [desk.one(f"blocks.{title}", sheet) for title in ("before", "cluster")]
        tasks = [desk.one(f"{word}({number})") for word in ("centroid", "distance", "nearest", "cluster")]
        ending = [desk.one("blocks.same", sheet), desk.one(f"sse({number})"), desk.one(f"converged({number})")]
        yield Iteration(desk, points, *given, *tasks, *ending)


def do_kmeans(path, redo=lambda iteration: None, deviation="STDEVP"):
    """All of it right; then `redo` may change each sheet."""
    desk = Desk(path)
    desk.do_statistics(deviation)
    for iteration in iterations(desk):
        if desk.document.version == 1 or desk.all("centroids", iteration.points.sheet):
            iteration.average()
        iteration.measure()
        iteration.conclude()
        redo(iteration)
    if desk.all("questions"):
        points = desk.points()
        start = desk.values(desk.named("input_start")).ravel().astype(int)
        is_partition = len(start) == len(points)
        centroids = (
            [points[start == cluster].mean(axis=0) for cluster in np.unique(start)]
            if is_partition
            else points[start - 1]
        )
        for _ in range(20):
            labels = np.square(points[:, None] - np.array(centroids)).sum(axis=2).argmin(axis=1) + 1
            centroids = [points[labels == cluster].mean(axis=0) for cluster in np.unique(labels)]
        desk.answer_on_centroids(labels)
    return desk


def do_sequential(path, root="SQRT"):
    """The centroids are running means, written with IF, and the first line points straight at the starting rows."""
    desk = Desk(path)
    desk.do_statistics()
    start = desk.values(desk.named("input_start")).ravel().astype(int) - 1
    earlier = None
    for number in range(1, int(desk.properties["xlcluster.iterations"]) + 1):
        distances, joined, sizes = (desk.one(f"{word}({number})") for word in ("distance", "cluster", "running_size"))
        sheet = distances.sheet
        points = (desk.all("blocks.data", sheet) or desk.all("blocks.scaled", sheet))[0]
        before = desk.one("blocks.before", sheet)
        later = range(1, sizes.area.height)
        paths = [desk.one(f"running_centroid({number},{cluster + 1})") for cluster in range(len(start))]
        for cluster, path_cells in enumerate(paths):
            desk.drag(distances.part(column=cluster), f"{root}(SUMXMY2({points.line()},{path_cells.line()}))")
            joins, leaves = (f"({cells.at(fix='c')}={cluster + 1})" for cells in (joined, before))
            size, old_size = sizes.at(1, cluster, "c"), sizes.at(0, cluster, "c")
            desk.put(sizes, 0, cluster, f"COUNTIF({before.column()},{cluster + 1})")
            desk.drag(sizes.part(later, cluster), f"{old_size}+IF({joins},1,0)-IF({leaves},1,0)")
            first = earlier[cluster].prefix + earlier[cluster].at(len(later)) if earlier else points.at(start[cluster])
            desk.drag(path_cells.part(range(1)), first)
            desk.drag(path_cells.part(later), f"({path_cells.at()}*{old_size}+({joins}-{leaves})*{points.at()})/{size}")
        nearest = f"MATCH(MIN({distances.line()}),{distances.line()},0)"
        desk.drag(joined, nearest if earlier else f"IF({before.at()}=0,{nearest},{before.at()})")
        desk.drag(desk.one(f"converged({number})"), f"MIN({desk.one('blocks.same', sheet).column()})")
        earlier = paths
    rows = ",".join(str(row + 1) for row in start)
    desk.answer_on_centroids(xlcluster.sequential(desk.points(), len(start), start=f"rows:{rows}", scale="none").labels)
    return desk


def do_hierarchical(path, first_pair=None):
    """Picks each pair by eye, and points at the cells that it needs. With `first_pair` it starts on the wrong one."""
    desk = Desk(path)
    desk.do_statistics()
    method = desk.properties["xlcluster.linkage"]
    points = desk.points()
    count = len(points)
    matrix = desk.one("distance_matrix")
    copy = (desk.all("blocks.data", matrix.sheet) or desk.all("blocks.scaled", matrix.sheet))[0]
    for column in range(count - 1):
        formula = f"SQRT(SUMXMY2({copy.line(column + 1)},{copy.line(column, 'cr')}))"
        desk.drag(matrix.part(range(column + 1, count), column), formula)

    groups = {row + 1: [row] for row in range(count)}
    heights, history = [], []
    for merge in range(count - 1):
        standing = list(groups)
        gaps = {(a, b): _gap(method, points, groups[a], groups[b]) for b in standing for a in standing if a < b}
        a, b = first_pair if first_pair and not merge else min(gaps, key=gaps.get)

        def cell(one, other, matrix=matrix, standing=standing):
            return matrix.at(standing.index(max(one, other)), standing.index(min(one, other)))

        # The order within a pair is the student's own.
        for cells, number in zip(desk.all("pairs"), (b, a) if merge % 2 else (a, b), strict=True):
            desk.put(cells, merge, 0, number)
        desk.put(desk.one("heights"), merge, 0, cell(a, b))
        sizes = len(groups[a]), len(groups[b])
        new = groups[count + merge + 1] = groups.pop(a) + groups.pop(b)
        heights.append(gaps[a, b])
        history.append([next(number for number, rows in groups.items() if row in rows) for row in range(count)])
        if len(groups) == 1:
            break
        line = desk.all("linkage")[merge]
        means = desk.all("group_mean")[merge] if desk.all("group_mean") else None
        if means:
            desk.drag(means, f"AVERAGE({','.join(copy.at(row) for row in new)})")
        for place, other in enumerate(list(groups)[:-1]):
            size = len(groups[other])
            squared = means and f"SUMXMY2({means.line()},{means.line(place + 1 - len(groups))})"
            formulas = {
                "single": f"MIN({cell(a, other)},{cell(b, other)})",
                "complete": f"MAX({cell(a, other)},{cell(b, other)})",
                "average": f"({sizes[0]}*{cell(a, other)}+{sizes[1]}*{cell(b, other)})/{len(new)}",
                "centroid": f"{squared}^0.5",
                "ward": f"SQRT(2*{len(new)}*{size}/{len(new) + size}*{squared})",
            }
            desk.put(line, 0, place, formulas[method])
        matrix = Cells(line.sheet, line.area._replace(top=line.area.top + 1 - len(groups)))

    if not first_pair:
        assert np.allclose(heights, linkage(points, method)[:, 2])
    for row, group in enumerate(history[-int(desk.properties["xlcluster.clusters"])]):
        desk.put(desk.one("cut"), 0, row, group)
    level = desk.values(desk.one("classroom.blocks.level")).item()
    meeting = next(entry.title for entry in reversed(desk.document.map.entries) if entry.step == "questions")
    first, second = (int(number) - 1 for number in re.findall(r"\d+", meeting))
    desk.answer(count - sum(height <= level for height in heights), 1 + sum(at[first] != at[second] for at in history))
    return desk


def _gap(method, points, one, other):
    between = np.sqrt(np.square(points[one][:, None] - points[other]).sum(axis=2))
    centres = np.linalg.norm(points[one].mean(axis=0) - points[other].mean(axis=0))
    ward = centres * np.sqrt(2 * len(one) * len(other) / (len(one) + len(other)))
    figures = {"single": between.min(), "complete": between.max(), "average": between.mean()}
    return (figures | {"centroid": centres, "ward": ward})[method]


DO = {"kmeans": do_kmeans, "sequential": do_sequential, "hierarchical": do_hierarchical}


def set_exercise(folder, method="kmeans", names=("Ana",), data=DATA, **options):
    """Each student's file, by name."""
    made = xlcluster.exercise(method, data, names, folder, **options)
    return {name: folder / "students" / file for file, name in made.files.items()}


def key_of(path):
    return path.parent.parent / "keys" / path.name


def mark(desk, tmp_path, name="hand-in.xlsx"):
    """The grade of one student's work."""
    path = desk.save(tmp_path / name)
    return next(grade for grade in xlcluster.grade(desk.path.parent.parent, path, "en") if grade.file)


def hand_in(path, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(path, target)
