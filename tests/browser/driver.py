"""A dashboard server on loopback, and a Chromium page that waits for it."""

import functools
import os
import re
import shutil
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

from playwright.sync_api import expect, sync_playwright

_INPUTS = ("combobox", "textbox", "searchbox", "spinbutton")
TIMEOUT_MS = 30_000
VIEWPORT = {"width": 1440, "height": 1000}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@contextmanager
def serving(command, port_option="--port", **popen):
    """Yields the address and the process, once it answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    environment = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | popen.pop("env", {})
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen(
        [*command, f"{port_option}={port}"], env=environment, stdout=subprocess.DEVNULL, **popen
    ) as server:
        try:
            for _ in range(3000):
                assert server.poll() is None
                with suppress(OSError), urllib.request.urlopen(f"{address}/_stcore/health"):
                    break
                time.sleep(0.02)
            yield address, server
        finally:
            server.kill()


@contextmanager
def chromium():
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


def create_context(browser, **options):
    """Return a context without animations.

    With no GPU, Streamlit's loading animation is drawn by a high-priority process, which on a busy
    machine starves the renderer that would end it.
    """
    return browser.new_context(viewport=VIEWPORT, reduced_motion="reduce", **options)


def settle(page):
    """Wait until the script has run and its elements are drawn."""
    page.wait_for_selector("h1, [data-testid=stAlert], [data-testid=stPlotlyChart]")
    for _ in range(2):
        page.wait_for_timeout(150)
        page.wait_for_selector("[data-test-script-state=notRunning]")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)


def visit(page, address):
    page.goto(address)
    settle(page)


def main(page):
    return page.get_by_test_id("stMain")


def tabs(page, **named):
    return page.get_by_role("radiogroup", name="View").get_by_role("radio", **named)


def box(page, label):
    """The input that has this label, whatever kind of widget it belongs to."""
    name = re.compile(rf"(^|\W){re.escape(label)}$")
    found = [main(page).get_by_role(role, name=name) for role in _INPUTS]
    return functools.reduce(lambda either, other: either.or_(other), found)


def enter(page, label, text):
    box(page, label).click()
    box(page, label).fill(text)
    page.keyboard.press("Enter")
    settle(page)
    if page.get_by_role("listbox").count():
        page.keyboard.press("Escape")


def clear(page, label):
    widget = page.get_by_test_id("stMultiSelect").filter(
        has=page.get_by_role("combobox", name=label)
    )
    widget.get_by_role("button", name="Clear all").click()
    settle(page)


def choose(page, label, text):
    """Pick the first option that holds `text`."""
    box(page, label).click()
    box(page, label).fill(text)
    page.get_by_role("option").filter(has_text=text).first.click()
    settle(page)
    if page.get_by_role("listbox").count():
        page.keyboard.press("Escape")


def go(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("h1")).to_have_text(title)
    settle(page)


def answer(page):
    return main(page).locator("h2.answer").first


def unfold(page, title):
    main(page).get_by_text(title, exact=True).click()
    page.wait_for_function("!document.getAnimations().length")
