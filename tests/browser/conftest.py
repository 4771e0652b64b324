import os
import shutil

import pytest

from tests.browser import driver
from tests.helpers import COMMAND


@pytest.fixture(scope="package")
def browser():
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def shared_page(browser):
    """One tab for all tests, since a new tab spends most of a load compiling scripts again."""
    with driver.create_context(browser) as context:
        yield context.new_page()


@pytest.fixture
def page(shared_page):
    """A blank page with no stored state, which must request nothing from any other host."""
    urls, context = [], shared_page.context

    def record_url(request):
        urls.append(request.url)

    context.on("request", record_url)
    yield shared_page
    context.remove_listener("request", record_url)
    for other_page in context.pages[1:]:
        other_page.close()
    shared_page.goto("about:blank")
    shared_page.set_viewport_size(driver.VIEWPORT)
    shared_page.emulate_media(color_scheme="light")
    shared_page.set_default_timeout(driver.TIMEOUT_MS)
    context.set_storage_state({})
    local_prefixes = "http://127.0.0.1:", "blob:", "data:"
    assert [url for url in urls if not url.startswith(local_prefixes)] == []


@pytest.fixture(scope="package")
def site():
    with driver.serving([*COMMAND, "serve"]) as (address, _):
        yield address
