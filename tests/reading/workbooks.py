"""Small workbooks, each written by a library other than the one that reads it."""

import io
import zipfile

import openpyxl
import xlwt
from odf import opendocument, table, text


def _content(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return _content(book)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    return _content(book)


def ods(**sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        book.spreadsheet.addElement(sheet)
        for cells in rows:
            sheet.addElement(row := table.TableRow())
            for cell in cells or [None]:
                row.addElement(_ods_cell(cell))
    return _content(book)


def _ods_cell(value):
    if value is None:
        return table.TableCell()
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value)
    if value.startswith("="):
        return table.TableCell(formula="of:" + value)
    cell = table.TableCell(valuetype="string")
    cell.addElement(text.P(text=value))
    return cell


def edited(content, part, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name).decode()) if name == part else old.read(name))
    return stream.getvalue()
