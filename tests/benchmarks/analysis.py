"""Assigning, reviewing and the start from Ward's clusters, in seconds of processor time for the whole command."""

import os

import numpy as np
import pandas as pd

from tests.benchmarks.timing import Figure, command, table


def measure(folder):
    def timed(label, *arguments, out="out.xlsx"):
        before = os.times()
        command(*arguments, "-o", folder / out, "--force")
        after = os.times()
        return Figure(
            label, after.children_user + after.children_system - before.children_user - before.children_system
        )

    tables = {rows: table(folder, rows, 6, 5) for rows in (3000, 50_000, 100_000)}
    for rows in (3000, 50_000):
        yield timed(
            f"kmeans --start ward, {rows} rows", "kmeans", tables[rows], "-k", 5, "--start", "ward", out=f"{rows}.xlsx"
        )
    for old, new, suffix in (
        (3000, 3000, "csv"),
        (3000, 100_000, "csv"),
        (3000, 100_000, "xlsx"),
        (50_000, 3000, "csv"),
    ):
        label = f"assign {new} rows to a workbook of {old}, as {suffix}"
        yield timed(label, "assign", folder / f"{old}.xlsx", tables[new], out=f"out.{suffix}")
    for rows in (3000, 100_000):
        labelled = folder / "labelled.csv"
        pd.read_csv(tables[rows]).assign(theirs=np.arange(rows) % 5).to_csv(labelled, index=False)
        yield timed(f"review, {rows} rows with arbitrary labels", "review", labelled, "--labels", "theirs")
