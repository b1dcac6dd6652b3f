"""Working in an open LibreOffice, as a user does: its saved values stand until an edit reaches them.

LibreOffice's bridge belongs to the system's Python, so this file also runs there as a script.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

SYSTEM_PYTHON = "/usr/bin/python3"


def edited_live(path, scripts, names, saved_as=None):
    """For each list of actions (see `_act`), open the workbook afresh, apply them, and read the named cells."""
    import pytest

    has_bridge = Path(SYSTEM_PYTHON).exists() and not subprocess.run([SYSTEM_PYTHON, "-c", "import uno"]).returncode
    if not has_bridge and not os.environ.get("CI"):
        pytest.skip("LibreOffice's Python bridge (python3-uno) is not installed")
    request = json.dumps([path.as_uri(), scripts, names, saved_as and saved_as.as_uri()])
    return json.loads(
        subprocess.run([SYSTEM_PYTHON, __file__, request], check=True, stdout=subprocess.PIPE, timeout=300).stdout
    )


def _connect(pipe):
    import uno
    from com.sun.star.connection import NoConnectException

    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            context = resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def _properties(**values):
    from com.sun.star.beans import PropertyValue

    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def _cells(document, name):
    if "." in name:
        return document.Sheets.getCellRangesByName(name)[0]
    return document.NamedRanges.getByName(name).ReferredCells


def _act(document, action, target, *arguments):
    import uno
    from com.sun.star.table import CellAddress, TableSortField

    match action, arguments:
        case "type", (row, column, value):
            _cells(document, target).getCellByPosition(column, row).Value = value
        case "delete_row", (row,):
            document.Sheets.getByName(target).Rows.removeByIndex(row, 1)
        case "insert_row", (row,):
            document.Sheets.getByName(target).Rows.insertByIndex(row, 1)
        case "insert_column", (column,):
            document.Sheets.getByName(target).Columns.insertByIndex(column, 1)
        case "move", (column, row):
            cells = _cells(document, target)
            cells.Spreadsheet.moveRange(CellAddress(cells.RangeAddress.Sheet, column, row), cells.RangeAddress)
        case "sort", (column,):
            fields = uno.Any("[]com.sun.star.table.TableSortField", (TableSortField(Field=column, IsAscending=True),))
            _cells(document, target).sort(_properties(SortFields=fields, ContainsHeader=False))
        case _:
            raise ValueError(action)


if __name__ == "__main__":
    address, scripts, names, saved_as = json.loads(sys.argv[1])
    pipe = f"pipe,name={uuid.uuid4().hex};urp"
    with tempfile.TemporaryDirectory() as profile:
        command = ["soffice", f"-env:UserInstallation=file://{profile}", "--headless", f"--accept={pipe};"]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            desktop = _connect(pipe)
            try:
                found = []
                for actions in scripts:
                    document = desktop.loadComponentFromURL(address, "_blank", 0, ())
                    for action in actions:
                        _act(document, *action)
                    found.append([_cells(document, name).getDataArray() for name in names])
                    if saved_as:
                        document.storeToURL(saved_as, _properties(FilterName="Calc MS Excel 2007 XML"))
                    document.close(True)
                print(json.dumps(found))
            finally:
                desktop.terminate()
