"""Tests in headless Chromium. They reach only the servers that they start themselves."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def browser():
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    if not (path := next(filter(None, found), None)):
        pytest.fail("These tests need Chromium or Chrome on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that notes its `faults`. A request to the outside is one, and is not sent."""

    def refuse(route):
        page.faults.append(f"loads {route.request.url}")
        route.abort()

    page = browser.new_page()
    page.faults = []
    page.route(lambda url: not url.startswith("http://127.0.0.1:"), refuse)
    page.on("console", lambda line: line.type == "error" and page.faults.append(line.text))
    page.on("pageerror", lambda error: page.faults.append(error.message))
    yield page
    page.close()
