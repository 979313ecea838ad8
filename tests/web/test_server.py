"""What the server refuses, and how it starts and stops."""

import os
import signal
from urllib.parse import quote, urlsplit

import pytest

from pbntools.web.jobs import MOST_JOBS
from tests.web.client import ask, last_event

ENDLESS = "/answer/deal?panel=lead&west=AJT32.JT832.32.2&contract=3NT:S&ask=lead&n=5000"


def test_it_listens_on_the_loopback_address_alone(without_files):
    psutil = pytest.importorskip("psutil")
    port = urlsplit(without_files).port
    listening = [c.laddr for c in psutil.net_connections() if c.status == "LISTEN"]
    assert [place.ip for place in listening if place.port == port] == ["127.0.0.1"]


def test_a_foreign_host_or_origin_is_refused(without_files):
    port = urlsplit(without_files).port
    assert ask(without_files, "/", Host=f"localhost:{port}", Origin=without_files).status == 200
    for headers in (
        {"Host": f"example.invalid:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.invalid"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "image"},
    ):
        for method, path in (("GET", "/"), ("GET", "/static/pack.js"), ("POST", "/upload?name=a")):
            assert ask(without_files, path, method, **headers).status == 403


def test_no_request_reaches_a_file_of_its_choosing(without_files, fixtures):
    path = quote(str(fixtures / "raises.dlr"))
    assert ask(without_files, "/static/../app.py").status == 404
    assert (
        "Line 1"
        in last_event(ask(without_files, f"/answer/odds/lesson?panel=lesson&script={path}"))[
            "error"
        ]
    )
    assert (
        b"holds no deal"
        in ask(without_files, f"/deal?link={quote(str(fixtures / 'club.pbn'))}").read()
    )
    upload = ask(without_files, f"/upload?name={quote(str(fixtures / 'club.pbn'))}", "POST", b"")
    assert "error" in last_event(upload)


def test_an_upload_past_the_limit_is_refused_unread(without_files):
    response = ask(without_files, "/upload?name=big.pbn", "POST", Content_Length=str(10**9))
    assert "over 200 MB" in last_event(response)["error"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send one process a Ctrl-C")
def test_jobs_are_limited_and_ctrl_c_stops_them_at_once_and_leaves_nothing(
    serve, tmp_path, fixtures
):
    pytest.importorskip("endplay")
    with serve("--port", 0, env=os.environ | {"TMPDIR": str(tmp_path)}, cwd=tmp_path) as server:
        upload = ask(
            server.address, "/upload?name=s.zip", "POST", (fixtures / "study.zip").read_bytes()
        )
        assert last_event(upload) == {"reload": True}
        held = [ask(server.address, ENDLESS) for _ in range(MOST_JOBS)]
        assert "being worked on" in last_event(ask(server.address, ENDLESS))["error"]
        assert held[0].readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=5) == 0
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_gets_one_line_or_another(serve, cli):
    with serve() as first, serve() as second:
        assert first.address != second.address
        assert ask(second.address, "/").status == 200
        finished = cli("serve", "--no-browser", "--port", urlsplit(first.address).port)
        assert finished.status == 1 and finished.err.count("\n") == 1 and "in use" in finished.err


def test_a_source_that_is_missing_stops_it_and_one_that_is_useless_is_shown(serve, cli, tmp_path):
    assert "Cannot find" in cli("serve", "--no-browser", tmp_path / "absent.pbn").err
    (tmp_path / "notes.txt").write_text("Nothing here.")
    with serve("notes.txt", "--port", 0, cwd=tmp_path) as server:
        assert last_event(ask(server.address, "/ready")) == {"reload": True}
        assert b"notes.txt" in ask(server.address, "/").read()


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(serve, tmp_path):
    """Some programs for Windows leave its registry saying that `.js` is plain text."""
    (tmp_path / "sitecustomize.py").write_text(
        "import mimetypes\nfor suffix in ('.js', '.css'): mimetypes.add_type('text/plain', suffix)",
        encoding="utf-8",
    )
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    with serve("--port", 0, env=os.environ | {"PYTHONPATH": path}) as server:
        for name, kind in (("explorer.js", "text/javascript"), ("explorer.css", "text/css")):
            assert ask(server.address, f"/static/{name}").headers.get_content_type() == kind


def test_a_program_can_add_a_file_and_close_it_again(explorer, fixtures):
    content = (fixtures / "lin/match.lin").read_bytes()
    assert last_event(ask(explorer.address, "/upload?name=m", "POST", content)) == {"reload": True}
    assert b"Read 3 records" in ask(explorer.address, "/").read()
    assert ask(explorer.address, "/upload/close", "POST").status == 303
    assert b"Read 3 records" not in ask(explorer.address, "/").read()


@pytest.mark.parametrize("body", [b"", b'{"a": 1}\n', b'[["a", "b"]]\n', b"[[1, 1]]\nx"])
def test_a_folder_that_is_not_whole_is_refused(explorer, body):
    upload = ask(explorer.address, "/upload?name=f&folder=1", "POST", body)
    assert "did not arrive whole" in last_event(upload)["error"]
