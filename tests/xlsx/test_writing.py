"""The writer's own parts: rows from strips, the thread that makes them, and the styles of highlights."""

import errno
import io
import os
import threading

import openpyxl
import pytest

import xlcluster
from xlcluster.building import build
from xlcluster.xlsx import package
from xlcluster.xlsx.strips import Strip, joined
from xlcluster.xlsx.styles import tint


@pytest.fixture(scope="module")
def xyz():
    return xlcluster.example("xyz")


def test_strips_are_joined_row_by_row_whatever_their_order_and_length():
    strips = [
        Strip(7, range(10, 14), ["|"]),
        Strip(2, range(12, 14), ["c", ["12", "13"], "=", ["x", "y"], ";"]),
        Strip(2, range(10, 11), ["c", ["10"], ";"]),
        Strip(0, range(11, 13), [["a11;", "a12;"]]),
    ]
    assert joined(strips, range(10, 14)) == "c10;|a11;|a12;c12=x;|c13=y;|"


@pytest.mark.parametrize("failure", [MemoryError, KeyboardInterrupt])
def test_a_failure_in_making_rows_leaves_no_file_and_no_thread(failure, xyz, tmp_path, monkeypatch):
    def failing_rows(*_):
        yield b"<row/>"
        raise failure

    monkeypatch.setattr(package, "sheet_rows", failing_rows)
    threads = set(threading.enumerate())
    with pytest.raises(failure):
        xyz.save(tmp_path / "xyz.xlsx")
    assert not os.listdir(tmp_path) and set(threading.enumerate()) <= threads


def test_a_full_disk_stops_the_thread_that_makes_rows(xyz):
    class SmallDisk(io.BytesIO):
        def write(self, content):
            if self.tell() + len(content) > 10_000:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(content)

    threads = set(threading.enumerate())
    with pytest.raises(OSError, match="No space"):
        package.write_book(build(xyz.plan), SmallDisk())
    assert set(threading.enumerate()) <= threads


def test_progress_rises_to_one_in_the_callers_thread(xyz):
    reports = []
    package.write_book(build(xyz.plan), io.BytesIO(), lambda share: reports.append((share, threading.get_ident())))
    shares, threads = zip(*reports, strict=True)
    assert list(shares) == sorted(shares) and shares[0] < shares[-1] == 1
    assert set(threads) == {threading.get_ident()}


def test_each_clusters_highlight_has_its_tint(xyz, tmp_path):
    workbook = openpyxl.load_workbook(xyz.save(tmp_path / "xyz.xlsx"))
    rules = [rule for sheet in workbook for cells in sheet.conditional_formatting for rule in cells.rules]
    fills = {(rule.formula[0], rule.dxf.fill.bgColor.rgb[2:]) for rule in rules if rule.type == "cellIs"}
    assert fills == {("1", tint(0)), ("2", tint(1))}
