"""Drives one private LibreOffice for tests/live.py: a line of JSON in, a line of JSON out.

LibreOffice's bridge belongs to the system's Python, which runs this file as a script.
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
import traceback
import uuid
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.table import CellAddress, TableSortField


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


class Actions:
    """What a user does. A `target` is a defined name, or cells such as `Data.C5:D9`. Offsets count from 0."""

    def __init__(self, desktop):
        self._desktop = desktop
        self._document = None

    def open(self, path):
        self.close()
        self._document = self._desktop.loadComponentFromURL(Path(path).as_uri(), "_blank", 0, ())

    def close(self):
        if self._document:
            self._document.close(True)
        self._document = None

    def save_as(self, path):
        self._document.storeToURL(Path(path).as_uri(), properties(FilterName="Calc MS Excel 2007 XML"))

    def read(self, target):
        return self._cells(target).getDataArray()

    def read_cell(self, target, row, column):
        return self._cells(target).getCellByPosition(column, row).getDataArray()[0][0]

    def read_shown(self, target):
        """The text that one cell displays."""
        return self._cells(target).getCellByPosition(0, 0).String

    def recalculate(self):
        """Whatever an edit has reached, on screen or not."""
        self._document.calculate()

    def recalculate_hard(self):
        self._document.calculateAll()

    def type(self, target, row, column, value):
        """None clears the cell."""
        cell = self._cells(target).getCellByPosition(column, row)
        if value is None:
            cell.Formula = ""
        elif isinstance(value, str):
            cell.String = value
        else:
            cell.Value = value

    def undo(self):
        self._document.UndoManager.undo()

    def paste(self, target, rows):
        self._cells(target).getCellRangeByPosition(0, 0, len(rows[0]) - 1, len(rows) - 1).setDataArray(rows)

    def delete_row(self, sheet, row):
        self._document.Sheets.getByName(sheet).Rows.removeByIndex(row, 1)

    def insert_row(self, sheet, row):
        self._document.Sheets.getByName(sheet).Rows.insertByIndex(row, 1)

    def insert_column(self, sheet, column):
        self._document.Sheets.getByName(sheet).Columns.insertByIndex(column, 1)

    def rename_sheet(self, sheet, name):
        self._document.Sheets.getByName(sheet).Name = name

    def move(self, target, column, row):
        cells = self._cells(target)
        cells.Spreadsheet.moveRange(CellAddress(cells.RangeAddress.Sheet, column, row), cells.RangeAddress)

    def sort(self, target, column, ascending=True):
        field = TableSortField(Field=column, IsAscending=ascending)
        fields = uno.Any("[]com.sun.star.table.TableSortField", (field,))
        self._cells(target).sort(properties(SortFields=fields, ContainsHeader=False))

    def _cells(self, target):
        if "." in target:
            return self._document.Sheets.getCellRangesByName(target)[0]
        return self._document.NamedRanges.getByName(target).ReferredCells


@contextlib.contextmanager
def private_desktop():
    pipe = f"pipe,name={uuid.uuid4().hex};urp"
    with tempfile.TemporaryDirectory() as profile:
        command = ["soffice", f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", f"--accept={pipe};"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            desktop = connect(pipe)
            try:
                yield desktop
            finally:
                desktop.terminate()


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(1200):
        try:
            context = resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.1)
    raise TimeoutError("LibreOffice did not start")


def serve(actions):
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        try:
            reply = {"result": getattr(actions, name)(*arguments)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply), flush=True)
    actions.close()


if __name__ == "__main__":
    with private_desktop() as desktop:
        serve(Actions(desktop))
