"""Runs in Pyodide while the page is built: each module that the page may import gives way to its bytecode."""

from __future__ import annotations

import pkgutil
import py_compile
import sys
from importlib import import_module
from pathlib import Path

_PACKAGE = Path(__file__).parents[2]
# It has no build for a browser, so the modules that need it stay as they are.
_COMMAND_LINE_ONLY = "formualizer"
# Imported only once a file needs them.
_IMPORTED_LATE = ("chardet", "python_calamine", "numpy.ma", "numpy.random", "encodings.cp437", "encodings.utf_8_sig")


def compile_imports(stdlib: str) -> None:
    """`stdlib` is the folder into which Pyodide's zipped library was unpacked."""
    for name in _IMPORTED_LATE:
        import_module(name)
    for found in pkgutil.walk_packages([str(_PACKAGE)], f"{_PACKAGE.name}.", onerror=lambda name: None):
        try:
            import_module(found.name)
        except ModuleNotFoundError as error:
            if error.name != _COMMAND_LINE_ONLY:
                raise

    files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    for file in files:
        _, is_zipped, inner = file.partition(".zip/")
        source = Path(stdlib, inner) if is_zipped else Path(file)
        if source.suffix == ".py" and source.is_relative_to(Path(stdlib).parent) and source.exists():
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(str(source), f"{source}c", doraise=True, invalidation_mode=unchecked)
            source.unlink()
