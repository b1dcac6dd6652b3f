"""K-medoids on 400 rows of 8 variables: the seconds that an open LibreOffice takes to answer an edit."""

from scipy.spatial.distance import cdist

import xlcluster
from tests.benchmarks.editing import waits_for
from tests.benchmarks.timing import Figure
from tests.support import blobs


def measure(folder):
    numbers = blobs(400, 8, 4)
    mixed = [[*"abcdefgh"], *([*row[:6], "uvw"[at % 3], "yn"[at % 2]] for at, row in enumerate(numbers.tolist()))]
    cases = {
        "euclidean": (numbers, {"scale": "none"}),
        "euclidean, z-scores": (numbers, {"scale": "zscore"}),
        "manhattan": (numbers, {"scale": "none", "distance": "manhattan"}),
        "canberra": (numbers, {"distance": "canberra"}),
        "gower, with two categories": (mixed, {"distance": "gower"}),
        "a matrix": (cdist(numbers, numbers).round(3), {}),
    }
    for label, (data, options) in cases.items():
        waits = waits_for(xlcluster.kmedoids(data, 4, **options).save(folder / "book.xlsx", force=True))
        yield Figure(f"{label}: an edit (opening takes {waits.opening:.1f} s)", waits.edit)
