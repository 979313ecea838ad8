import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import uvicorn

from pbntools.core.notes import check_stop
from pbntools.web.app import application
from pbntools.web.home import Home
from pbntools.web.library.database import Library
from tests.web.person import PHONE


@contextmanager
def running(*arguments, cwd=None, env=None):
    """A real server. Its `address` has no slash at the end."""
    command = [sys.executable, "-m", "pbntools", "serve", "--no-browser", *map(str, arguments)]
    server = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=cwd, env=env
    )
    with server:
        try:
            server.address = server.stdout.readline().strip().removesuffix("/")
            yield server
        finally:
            server.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


@pytest.fixture(scope="session")
def serve():
    return running


@pytest.fixture(scope="module")
def with_files(fixtures):
    with running("study.zip", "lin/match.lin", "--port", 0, cwd=fixtures) as server:
        (connection := HTTPConnection(urlsplit(server.address).netloc)).request("GET", "/ready")
        connection.getresponse().read()
        yield server.address


@pytest.fixture(scope="module")
def without_files():
    with running("--port", 0) as server:
        yield server.address


@pytest.fixture(scope="module")
def browser(chromium):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    yield from _watched_page(browser.new_context())


@pytest.fixture
def phone(browser):
    yield from _watched_page(browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True))


def _watched_page(context):
    """It fails the test if a script fails, or if anything is asked of another machine."""
    faults = []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on(
        "request",
        lambda asked: asked.url.startswith("http://127.0.0.1:") or faults.append(asked.url),
    )
    yield context.new_page()
    context.close()
    assert not faults


class Gate(threading.Event):
    """While it is clear, no file gets to the end of its reading."""

    def __init__(self):
        super().__init__()
        self.reached = threading.Event()

    def __call__(self, _store):
        self.reached.set()
        while not self.wait(0.02):
            check_stop()


@pytest.fixture
def explorer(tmp_path):
    """A server of the test's own, in this process, with an `address`, a `home` and a `gate`."""
    (gate := Gate()).set()
    home, listener = (
        Home(Library(tmp_path / "library"), gate),
        socket.create_server(("127.0.0.1", 0)),
    )
    port = listener.getsockname()[1]
    config = uvicorn.Config(application(home, port), log_config=None, lifespan="off", ws="none")
    server = uvicorn.Server(config)
    (thread := threading.Thread(target=server.run, args=[[listener]], daemon=True)).start()
    yield SimpleNamespace(address=f"http://127.0.0.1:{port}", home=home, gate=gate)
    home.files.stop_reading()
    for [review] in home.library.rows("SELECT id FROM reviews"):
        home.reviews.stop(review)
    server.should_exit = server.force_exit = True
    thread.join()
