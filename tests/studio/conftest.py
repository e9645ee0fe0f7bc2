"""Studios that close with their test, and a real Chromium in which any console error fails the test."""

import shutil
from contextlib import nullcontext

import pytest

from cardlang.studio import workshop
from cardlang.studio.guards import LOOPBACK
from cardlang.studio.table import sharing
from tests.studio.serving import Served

BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def serve(write, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("CARDLANG_TRACEBACK", "1")
    monkeypatch.setattr(sharing, "EVERY_NETWORK", LOOPBACK)
    monkeypatch.setattr(sharing, "USUAL_PORT", 0)
    monkeypatch.setattr(sharing, "local_addresses", lambda: [LOOPBACK])
    monkeypatch.setattr(workshop, "_settling", nullcontext)  # it would go through all that the other tests have made
    started = []

    def start(game=None, port=0, **more):
        started.append(Served(game, port, **more))
        return started[-1]

    yield start
    for served in started:
        served.close()


@pytest.fixture
def studio(serve, orchard):
    return serve(orchard)


@pytest.fixture(scope="package")
def browser(request):
    from playwright.sync_api import sync_playwright

    if not (path := next(filter(None, map(shutil.which, BROWSERS)), None)):
        give_up = pytest.fail if request.config.getoption("--need-browser") else pytest.skip
        give_up(f"The studio's browser tests need one of these on the PATH: {', '.join(BROWSERS)}.")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path)
        launched.path = path
        yield launched


@pytest.fixture
def errors():
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, serve, errors):
    """Opens a studio's own link, as a designer does, and then goes to a page."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    context = browser.new_context(viewport={"width": 1280, "height": 800})

    def open_page(served, path=None):
        page = context.new_page()
        page.on(
            "console",
            lambda message: errors.extend([f"{message.text} {message.location['url']}"] * (message.type == "error")),
        )
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda one: one.url.startswith((served.origin, "data:")) or errors.append(one.url))
        page.goto(served.server.address)
        if path:
            page.goto(served.origin + path)
        return page

    yield open_page
    context.close()
