import shutil

import pytest

from tests.conftest import run_cli


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_report(browser, tmp_path):
    """Return a function that writes and opens a campaign's page or a suite's index.

    A console message, an uncaught exception, a dialog or a network request fails the test.
    """
    context, errors = browser.new_context(offline=True), []

    def record_dialog(dialog):
        errors.append(dialog.message)
        dialog.dismiss()

    def record_network_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            errors.append(request.url)

    def open_report(directory):
        is_suite = (directory / "suite.toml").exists()
        run_cli("compute", directory)
        run_cli("report", directory, "-o", "site" if is_suite else "page.html")
        page = context.new_page()
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("dialog", record_dialog)
        page.on("request", record_network_request)
        page.goto((tmp_path / ("site/index.html" if is_suite else "page.html")).as_uri())
        return page

    yield open_report
    context.close()
    assert errors == []
