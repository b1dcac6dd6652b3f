"""Timing whole processes, and the tables that they are timed on."""

import math
import os
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

from xlcluster.audit.engines import strip_values
from xlcluster.audit.libreoffice import libreoffice_program


class Figure(NamedTuple):
    label: str
    value: float
    at_least: float = -math.inf
    at_most: float = math.inf

    @property
    def is_missed(self):
        return not self.at_least <= self.value <= self.at_most

    def __str__(self):
        bounds = ((">=", self.at_least), ("<=", self.at_most))
        goal = "".join(f" (goal {sign} {bound:g})" for sign, bound in bounds if math.isfinite(bound))
        return f"  {self.value:8.2f}  {self.label}{goal}{' MISSED' * self.is_missed}"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(*command, repeats=1):
    costs = []
    for _ in range(repeats):
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, command
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(costs)


def command(*arguments, repeats=1):
    return process(sys.executable, "-m", "xlcluster", *arguments, repeats=repeats)


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def libreoffice(path, repeats=2):
    """Open with no saved values, calculate every formula, and export the first sheet."""
    bare = path.with_stem("bare")
    strip_values(path, bare)
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    arguments = [profile, "--headless", "--convert-to", "csv", "--outdir", path.parent, bare]
    return process(libreoffice_program(), *arguments, repeats=repeats).seconds


def table(folder, rows, variables, centres, spread=3.0):
    """Overlapping clouds, so that a run takes many iterations."""
    random = np.random.default_rng(rows + variables)
    middles = random.normal(0, spread, (centres, variables))
    values = middles[random.integers(centres, size=rows)] + random.normal(size=(rows, variables))
    path = folder / f"table-{rows}x{variables}.csv"
    np.savetxt(path, values, "%.4f", ",", header=",".join(f"v{n}" for n in range(variables)), comments="")
    return path
