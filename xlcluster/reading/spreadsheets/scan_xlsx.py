"""An .xlsx sheet's extent and its formulas with no saved value. Patterns outrun an XML parser here."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from openpyxl.utils import column_index_from_string

from xlcluster.reading.cells.grid import UNSAVED
from xlcluster.reading.spreadsheets.scan import Scan

WORKBOOK_PART = "xl/workbook.xml"
_SHARED_PART = "xl/sharedStrings.xml"
_SHORT_TEXT = 100
_LARGEST_INDEX = 2**24
_PREFIX = re.compile(rb"(</?)\w+:")
_PREFIXED = re.compile(rb":(?:row|si)[ >]")
_SHARED = re.compile(rb't="s"[^>]*><v>(\d+)')
_FILLED = re.compile(rb"<c\s[^>]*?\br=[\"']([A-Za-z]+)(\d+)[^>]*(?<!/)>")
_UNADDRESSED = re.compile(rb"<c(?:>|\s(?![^>]*?\br=))")
_ROW_OR_CELL = re.compile(rb"<(row|c)\b(?:[^>]*?\br=[\"']([A-Za-z]*)(\d+))?[^>]*?(/?)>")
_FORMULA = re.compile(
    rb"<c(\s[^>]*?\br=[\"']([A-Za-z]+)(\d+)[^>]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(<v\b[^>]*>([^<]*)|<is)?"
)
_RECALCULATE = re.compile(rb"fullCalcOnLoad=[\"'](?:1|true)")


def scan_xlsx(archive: ZipFile, sheet: str) -> Scan:
    scan = Scan(sheet)
    workbook = _index(archive, WORKBOOK_PART)
    zeros: dict[tuple[int, int], object] = {}
    only_zeros = bool(_RECALCULATE.search(workbook))
    row = column = 0
    long_texts = _long_shared_texts(archive)
    for xml in _chunks(archive, _sheet_part(archive, workbook, sheet), b"</c>"):
        if long_texts:
            scan.copy_text(sum(long_texts.get(index, 0) for index in _SHARED.findall(xml)))
        if _UNADDRESSED.search(xml):
            row, column = _walk(xml, row, column, scan)
        elif filled := _FILLED.findall(xml):
            letters, digits = map(set, zip(*filled, strict=True))
            row = max(map(int, digits))
            scan.reach(row, max(map(_column, letters)))
        for attributes, letter, digit, saved, value in _FORMULA.findall(xml) if b"<f" in xml else ():
            if not value and saved != b"<is" and not (saved and b'"str"' in attributes):
                scan.corrections[int(digit), _column(letter)] = UNSAVED
            elif only_zeros := only_zeros and value == b"0":
                zeros[int(digit), _column(letter)] = UNSAVED
    if only_zeros:  # XlsxWriter saves 0 for every formula, and asks for a recalculation
        scan.corrections |= zeros
    return scan


def _column(letters: bytes) -> int:
    return column_index_from_string(letters.decode())


def _walk(xml: bytes, row: int, column: int, scan: Scan) -> tuple[int, int]:
    """Addresses are optional: a row or cell without one follows the one before."""
    for tag, letters, digits, empty in _ROW_OR_CELL.findall(xml):
        if tag == b"row":
            row = int(digits or row + 1)
            column = 0
        else:
            column = _column(letters) if letters else column + 1
            if not empty:
                scan.reach(int(digits or row), column)
    return row, column


def _long_shared_texts(archive: ZipFile) -> dict[bytes, int]:
    """Their sizes, by index."""
    if _SHARED_PART not in archive.namelist():
        return {}
    texts = (text for xml in _chunks(archive, _SHARED_PART, b"</si>") for text in xml.split(b"</si>")[:-1])
    return {b"%d" % index: size for index, size in enumerate(map(len, texts)) if size > _SHORT_TEXT}


def _chunks(archive: ZipFile, part: str, closing_tag: bytes) -> Iterator[bytes]:
    """The part's XML without namespace prefixes, in pieces that end with that tag."""
    rest = b""
    with archive.open(part) as stream:
        while block := stream.read(2**20):
            xml = rest + block
            if _PREFIXED.search(xml):
                xml = _PREFIX.sub(rb"\1", xml)
            cut = xml.rfind(closing_tag)
            cut = cut + len(closing_tag) if cut >= 0 else max(len(xml) - 2**17, 0)
            yield xml[:cut]
            rest = xml[cut:]


def _index(archive: ZipFile, part: str) -> bytes:
    with archive.open(part) as stream:
        return stream.read(_LARGEST_INDEX)


def _sheet_part(archive: ZipFile, workbook: bytes, sheet: str) -> str:
    sheets = ElementTree.fromstring(workbook).iterfind("{*}sheets/{*}sheet")
    entry = next(entry for entry in sheets if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(_index(archive, "xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    part = posixpath.normpath(posixpath.join("xl", target)).lstrip("/").lower()
    return next(name for name in archive.namelist() if name.replace("\\", "/").lower() == part)
