"""Driving the built page in Chromium, from disk."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
_PATIENCE = 60_000  # milliseconds


@contextmanager
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Put chromium on the PATH, or name it in CHROMIUM."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


class Visit:
    """One opening of the page. Each action waits until the page has nothing left to do."""

    def __init__(self, browser, html, *, locale="en-GB", offline=True, width=1366):
        viewport = {"width": width, "height": 768}
        self.page = browser.new_context(offline=offline, locale=locale, viewport=viewport).new_page()
        self.page.set_default_timeout(_PATIENCE)
        self.complaints = []
        self.page.on("pageerror", lambda error: self.complaints.append(error))
        self.page.on("dialog", lambda dialog: self.complaints.append(dialog))
        self.page.on("console", lambda message: message.type == "error" and self.complaints.append(message.text))
        self.page.goto(Path(html).absolute().as_uri())
        self.settle()

    def settle(self):
        self.page.wait_for_selector("body[data-state=ready]")

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def give_file(self, path, control="#file"):
        self.page.set_input_files(control, path)
        # The page empties the control once it has read the file.
        expect(self.page.locator(control)).to_have_value("")
        self.settle()

    def pick_method(self, name):
        self.page.locator(f"label:has(#method-{name})").click()
        self.settle()

    def fill(self, values, prefix="option"):
        for name, value in values.items():
            control = self.page.locator(f"#{prefix}-{name}")
            if not control.is_visible():
                control.locator("xpath=ancestor::details[1]/summary").click()
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)
                control.blur()
        self.settle()

    def choose(self, selector, value):
        self.page.select_option(selector, value)
        self.settle()

    def download(self, selector, folder):
        assert self.page.locator(selector).is_visible(), self.text("main")
        downloads = []
        self.page.once("download", lambda download: downloads.append(download))
        self.page.click(selector)
        self.settle()
        assert not self.page.locator(".refusal").count(), self.text("main")
        download = downloads[0] if downloads else self.page.wait_for_event("download")
        download.save_as(folder / download.suggested_filename)
        return folder / download.suggested_filename
