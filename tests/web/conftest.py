import os
import shutil
import threading

import httpx
import pytest
from playwright.sync_api import sync_playwright

from frictionloop.web.server import Server


@pytest.fixture
def serve(home):
    """Starts the real server on loopback, showing one project or all."""
    started = []

    def start(project=None):
        started.append(Server(project and str(project)))
        threading.Thread(target=started[-1].serve, daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def client(serve):
    url = serve().url
    with httpx.Client(base_url=url, headers={"Origin": url.rsplit("/", 2)[0]}, trust_env=False, timeout=60) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    environment = {"HOME": str(tmp_path_factory.mktemp("browser")), "PATH": os.defpath}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, env=environment)


@pytest.fixture
def page(browser):
    """Fails the test on any script error, dialog or breach of the content security policy."""
    troubles = []
    with browser.new_context() as context:
        opened = context.new_page()
        opened.on("pageerror", troubles.append)
        opened.on("dialog", lambda dialog: troubles.append(dialog.message))
        opened.on("console", lambda line: "Content Security Policy" in line.text and troubles.append(line.text))
        yield opened
    assert troubles == []
