"""Writes an exercise folder of the present format for each method: `python -m tests.classroom.write_format`.

Run it only until that format is released. From then on its files stand for what teachers have stored.
"""

import shutil
import tempfile
from pathlib import Path

from tests.classroom.students import DO, set_exercise
from tests.distances.test_kmedoids import do_exercise
from xlcluster.audit.engines import resave
from xlcluster.format.settings import FORMAT_VERSION

FOLDER = Path(__file__).parent.parent / "formats" / str(FORMAT_VERSION) / "exercises"
OPTIONS = {
    "kmeans": {"rows": 6},
    "sequential": {"rows": 5, "lang": "pt", "practice": True},
    "hierarchical": {"rows": 5, "linkage": "ward", "lang": "pt-PT"},
    "kmedoids": {"rows": 6, "distance": "manhattan"},
}
SLIPPED = {"kmeans": "distances", "sequential": "pass_distances", "hierarchical": "distance_matrix", "kmedoids": "cost"}
STUDENTS = DO | {"kmedoids": lambda path: do_exercise(path, "manhattan")}


def write(method, folder):
    """Student A is right. Student B is off by a little in the last line of one block. LibreOffice saves both."""
    files = set_exercise(folder, method, ["Student A", "Student B"], **OPTIONS[method])
    right, slip = (STUDENTS[method](path) for path in files.values())
    cells = slip.one(SLIPPED[method])
    slip.put(cells, cells.area.height - 1, 0, slip.values(cells)[-1, 0][1:] + "+0.0001")
    with tempfile.TemporaryDirectory() as scratch:
        resave([right.save(Path(scratch, "right.xlsx")), slip.save(Path(scratch, "slip.xlsx"))], folder / "hand-ins")


if __name__ == "__main__":
    shutil.rmtree(FOLDER, ignore_errors=True)
    for method in OPTIONS:
        write(method, FOLDER / method)
