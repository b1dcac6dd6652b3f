"""The figures of docs/page.md, and its picture:  python -m tests.page.measure xlcluster.html [PICTURE.png]"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.page.browser import Visit, chromium
from tests.page.cases import table_text

OPENINGS = 3
GOAL_SECONDS = 6


def timed(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - started


def measure(html, folder, picture=None):
    print(f"Size: {html.stat().st_size / 1e6:.1f} MB")
    with chromium() as browser:
        openings = []
        for _ in range(OPENINGS):
            for context in browser.contexts:
                context.close()
            started = time.perf_counter()
            visit = Visit(browser, html)
            openings.append(time.perf_counter() - started)
        print(f"Python is ready: {statistics.median(openings):.1f} s (goal: {GOAL_SECONDS} s)")

        shown = timed(visit.choose, "#example", "iris")
        print(f"iris: results {shown:.1f} s, workbook {timed(visit.download, '#download', folder):.1f} s")
        if picture:
            visit.choose("#example", "buyers")
            visit.page.set_viewport_size({"width": 1366, "height": 900})
            visit.page.mouse.move(0, 0)
            visit.page.screenshot(path=picture)
        for rows in (1000, 10_000):
            (folder / "shops.csv").write_text(table_text(rows))
            visit.give_file(folder / "shops.csv")
            shown = timed(visit.fill, {"k": "3"})
            print(f"{rows:,} rows: results {shown:.1f} s, workbook {timed(visit.download, '#download', folder):.1f} s")
    return statistics.median(openings) <= GOAL_SECONDS


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        sys.exit(not measure(Path(sys.argv[1]), Path(name), *sys.argv[2:]))
