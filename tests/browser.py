"""Headless Chromium, which can reach nothing but loopback."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def new_page():
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page(viewport={"width": 1100, "height": 620})
        page.on("pageerror", problems.append)
        yield page
        browser.close()
    assert problems == []


def column(page, table, number):
    return page.locator(f"{table} td:nth-child({number})").all_inner_texts()


def keep_picture(page, name, **options):
    """G4ANNOT_PICTURES names a folder for screenshots."""
    if folder := os.environ.get("G4ANNOT_PICTURES"):
        page.wait_for_timeout(1000)
        page.screenshot(path=Path(folder, name), **options)
