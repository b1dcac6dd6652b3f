"""The figures of docs/page.md, and its picture:  python -m tests.page.measure xlcluster.html [PICTURE.png]"""

import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.page.browser import Visit, chromium
from tests.page.cases import table_text


@contextmanager
def timed(browser, title):
    """The processor time is that of all Chromium's processes, which other work on the machine hardly changes."""
    session = browser.new_browser_cdp_session()

    def processor_time():
        return sum(process["cpuTime"] for process in session.send("SystemInfo.getProcessInfo")["processInfo"])

    used = processor_time()
    started = time.perf_counter()
    yield
    print(f"{title}: {time.perf_counter() - started:.1f} s, with {processor_time() - used:.1f} s of processor time")


def measure(html, folder, picture=None):
    print(f"Size: {html.stat().st_size / 1e6:.1f} MB")
    with chromium() as browser:
        with timed(browser, "From opening until Python is ready"):
            visit = Visit(browser, html)
        with timed(browser, "iris, results"):
            visit.choose("#example", "iris")
        with timed(browser, "iris, workbook"):
            visit.download("#download", folder)
        for rows in (10_000, 100_000):
            (folder / "shops.csv").write_text(table_text(rows))
            visit.give_file(folder / "shops.csv")
            with timed(browser, f"{rows:,} rows, results"):
                visit.fill({"k": "3"})
            with timed(browser, f"{rows:,} rows, workbook"):
                visit.download("#download", folder)
        if picture:
            visit.choose("#example", "buyers")
            visit.page.mouse.move(0, 0)
            visit.page.screenshot(path=picture, full_page=True, clip={"x": 0, "y": 0, "width": 1366, "height": 875})


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        measure(Path(sys.argv[1]), Path(name), *sys.argv[2:])
