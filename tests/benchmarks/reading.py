"""Reading 100,000 rows by 10 columns, as a ratio to the csv module with float()."""

import csv
from collections.abc import Iterator
from pathlib import Path
from timeit import timeit

import numpy as np

from tests.benchmarks.timing import Figure
from xlcluster.reading import read_table

ROWS = 100_000
COLUMNS = 10
REPEATS = 3


def measure(folder: Path) -> Iterator[Figure]:
    values = np.random.default_rng(0).normal(50, 30, (ROWS, COLUMNS))
    plain = folder / "plain.csv"
    brazilian = folder / "brazilian.csv"
    np.savetxt(plain, values, "%.4f", ",", header=",".join(f"v{n}" for n in range(COLUMNS)), comments="")
    brazilian.write_text(plain.read_text().replace(",", ";").replace(".", ","))
    named = folder / "named.csv"
    lines = plain.read_text().splitlines()
    named.write_text("\n".join(f"São Paulo {row},{line}" for row, line in enumerate(lines)), encoding="utf-8")
    # All are set against the plain file, the easiest case for csv and float().
    for label, path in (("plain", plain), ("semicolon with decimal commas", brazilian), ("with names", named)):
        yield Figure(f"{label} / the csv module", _ratio(path, plain), at_most=3)


def _ratio(path: Path, plain: Path) -> float:
    pairs = [
        (timeit(lambda: read_table(path), number=1), timeit(lambda: _with_csv(plain), number=1)) for _ in range(REPEATS)
    ]
    ours, baseline = np.min(pairs, axis=0)
    return float(ours / baseline)


def _with_csv(path: Path) -> list[list[float]]:
    with path.open(newline="") as file:
        rows = csv.reader(file)
        next(rows)
        return [[float(cell) for cell in row] for row in rows]
