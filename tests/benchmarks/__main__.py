"""`python -m tests.benchmarks [NAME...]` runs every benchmark, or those named."""

import compileall
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import xlcluster

NAMES = ("reading", "writing", "recalculation", "auditing", "features")

# As an installed package is; otherwise every command would be timed compiling itself.
compileall.compile_dir(Path(xlcluster.__file__).parent, quiet=1)

if len(sys.argv) == 2:
    with tempfile.TemporaryDirectory() as folder:
        figures = import_module(f"tests.benchmarks.{sys.argv[1]}").measure(Path(folder))
    print(sys.argv[1], *(f"  {value:8.2f}  {label}" for label, value in figures.items()), sep="\n", flush=True)
else:
    # Each in a process of its own, so that none inherits another's memory.
    for name in sys.argv[1:] or NAMES:
        subprocess.run([sys.executable, "-m", "tests.benchmarks", name], check=True)
