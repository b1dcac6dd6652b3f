"""Changing a workbook's XML, which keeps every saved value that is not aimed at."""

import re
from zipfile import ZipFile

from tests.support import ANY_SIZE
from xlcluster.format.stored import read_stored
from xlcluster.notation.addresses import address

# What a cell becomes, from its opening tag, its formula and its saved value.
TYPED_OVER = r"\1\3"
CLEARED = r"\1"
HARMLESS = r"\1<f>\2+0</f>\3"
HARMFUL = r"\1<f>1+\2</f>\3"
STALE = r"\1<f>\2</f><v>-123.5</v>"


def rewrite(path, part, action, folder=None):
    """A copy in which `action` has changed the text of each part whose name matches."""
    target = (folder or path.parent) / f"{path.stem}-rewritten.xlsx"
    with ZipFile(path) as original, ZipFile(target, "w") as changed:
        for name in original.namelist():
            content = original.read(name)
            changed.writestr(name, action(content.decode()) if re.search(part, name) else content)
    assert _parts(target) != _parts(path)
    return target


def plant(stored, sheet, cell, new, folder=None):
    pattern = re.compile(rf'(<c r="{address(*cell)}"[^>]*>)<f>([^<]*)</f>(<v>[^<]*</v>)')
    return rewrite(stored.path, re.escape(stored.parts[sheet]), lambda xml: pattern.sub(new, xml), folder)


def with_property(path, name, value):
    pattern = re.compile(rf'(name="xlcluster\.{name}".*?lpwstr[^>]*>)[^<]*')
    return rewrite(path, "custom", lambda xml: pattern.sub(rf"\g<1>{value}", xml, count=1))


def read(path):
    return read_stored(path, ANY_SIZE)


def first_cell(stored, name):
    sheet, area = stored.locate(name)
    return sheet, (area.top, area.left)


def places(report, kind=None):
    return [(found.kind, found.sheet, found.address) for found in report.differences if kind in (None, found.kind)]


def _parts(path):
    with ZipFile(path) as archive:
        return [archive.read(name) for name in archive.namelist()]
