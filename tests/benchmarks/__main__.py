"""`python -m tests.benchmarks [NAME [CASE...]]` runs every benchmark, or one. It exits with 1 if a goal is missed."""

import compileall
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import xlcluster

NAMES = ("reading", "writing", "editing", "recalculation", "auditing", "features", "analysis", "distances")


def run_one(name, *cases):
    if name not in NAMES:
        sys.exit(f"Choose a benchmark from: {', '.join(NAMES)}")
    print(name, flush=True)
    missed = False
    with tempfile.TemporaryDirectory() as folder:
        for figure in import_module(f"tests.benchmarks.{name}").measure(Path(folder), *cases):
            print(figure, flush=True)
            missed |= figure.is_missed
    return int(missed)


def run_all():
    """Each in a process of its own, so that none inherits another's memory."""
    return max(subprocess.run([sys.executable, "-m", "tests.benchmarks", name]).returncode != 0 for name in NAMES)


# As an installed package is; otherwise every command would be timed compiling itself.
compileall.compile_dir(Path(xlcluster.__file__).parent, quiet=1)
sys.exit(run_one(*sys.argv[1:]) if sys.argv[1:] else int(run_all()))
