"""A real Chromium. Without one its tests skip, and in CI they fail."""

import os
import shutil

import pypdfium2
import pytest
from playwright.sync_api import sync_playwright

from indexer.report.page import render


# Not for the whole session: Playwright keeps an event loop running in this thread.
@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("TRUNGLAP_TEST_BROWSER"), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, filter(None, names))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("NOT TESTED IN A BROWSER: install chromium, or give its path in TRUNGLAP_TEST_BROWSER.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report from a file, as its readers do."""

    def open_page(*answers, language="en", **options):
        path = tmp_path / "report.html"
        path.write_text("".join(render(answers, language)), "utf-8")
        page = browser.new_page(**options)
        page.goto(path.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()


def printed(page):
    """The words of the page as a PDF."""
    pdf = pypdfium2.PdfDocument(page.pdf(format="A4"))
    return " ".join(" ".join(one.get_textpage().get_text_range() for one in pdf).split())
