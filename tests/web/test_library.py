"""The library: nothing is written until it is asked for, and then nothing saved is lost."""

import html
import io
import json
import os
import re
import shutil
import signal
import sqlite3
import threading
import zipfile
from contextlib import closing, suppress

import polars as pl
import pytest

import pbntools
from pbntools.web.examples import MATCH
from tests.web.client import ask, do, finished, get, gone_to, last_event, upload, words_of

CARD = "#INCLUDE acol\n2D = Ours -- 6 D; 5-10 HCP\n"
needs_signals = pytest.mark.skipif(
    os.name == "nt", reason="it needs the signals and limits of Unix"
)


def save_card(address, name, text=CARD, **more):
    return do(address, "/system", "save", name=name, text=text, **more)


def ready(server):
    last_event(ask(server.address, "/ready"))
    return server.address


def rows(folder, query):
    with closing(sqlite3.connect(folder / "library.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return database.execute(query).fetchall()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my library"


@pytest.fixture
def club(fixtures):
    return (fixtures / "clubs/tuesday.xml").read_bytes()


def test_nothing_is_written_until_the_user_asks(serve, tmp_path, club):
    pytest.importorskip("endplay")
    places = dict.fromkeys(("TMPDIR", "PBNTOOLS_CACHE"), str(tmp_path))
    env = os.environ | places | {"PBNTOOLS_LIBRARY": str(tmp_path / "usual")}
    with serve("--port", 0, env=env, cwd=tmp_path) as server:
        address = server.address
        upload(address, "tuesday.xml", club)
        save_card(address, "Ours")
        do(address, "/practice", "deal")
        review = gone_to(do(address, "/review", "begin", games=MATCH, player="Beech", board="2"))[
            "review"
        ]
        assert "All fine" in finished(address, review)
        solved = get(address, "/answer/play", panel="cards", games=MATCH, by="side", solve=1)
        assert "Tricks given away" in solved
        assert not list(tmp_path.iterdir())
        assert "error" not in do(address, "/library", "keep")
    assert [path.name for path in tmp_path.iterdir()] == ["usual"]
    with serve("--port", 0, env=env) as server:
        said = words_of(ready(server), "/library")
    assert all(each in said for each in ("tuesday.xml", "Ours.bml", "Review for Beech", "Board 1"))


def test_a_kept_file_gives_the_same_answers_and_is_plain_parquet(serve, folder, fixtures):
    def answers(address):
        asked = [("/", "problems"), ("/deals", "boards"), ("/auctions", "contracts")]
        return [get(address, f"/download{path}", panel=name, format="csv") for path, name in asked]

    with serve("--port", 0, "--library", folder) as server:
        for name in ("teams.pbn", "cases/duplicate-card.pbn"):
            upload(server.address, name, (fixtures / name).read_bytes())
        before = answers(server.address)
    with serve("--port", 0, "--library", folder) as server:
        assert answers(ready(server)) == before and "two hands" in before[0]
        assert (
            "open already"
            in upload(server.address, "again", (fixtures / "teams.pbn").read_bytes())["error"]
        )
    kept = pbntools.read(folder / "files").filter(file="teams.pbn")
    assert kept.drop("source").equals(pbntools.read(fixtures / "teams.pbn").drop("source"))


def test_sources_on_the_command_line_are_counted_alone_and_not_kept(serve, folder, fixtures, club):
    with serve("--port", 0, "--library", folder) as server:
        upload(server.address, "tuesday.xml", club)
    with serve(fixtures / "lin/match.lin", "--port", 0, "--library", folder) as server:
        assert "Read 3 records" in words_of(ready(server), "/")
    assert rows(folder, "SELECT name, is_open FROM files") == [("tuesday.xml", 1)]


def test_the_stored_library_of_format_1_opens_whole(serve, folder, fixtures):
    pytest.importorskip("endplay")
    shutil.copytree(fixtures / "stored/library-v1", folder, copy_function=shutil.copy)
    held = json.loads((fixtures / "stored/library-v1.json").read_text(encoding="utf-8"))
    results = rows(folder, "SELECT count(*) FROM results")
    with serve("--port", 0, "--library", folder) as server:
        address = ready(server)
        finished(address, held["review"])
        do(address, "/review/game", "watch", review=held["practice_review"], seen=1)
        for path, sayings in held["pages"].items():
            said = words_of(address, path)
            assert not [saying for saying in sayings if saying not in said], (path, said)
        verdicts = get(address, "/download/review/game", review=held["review"], format="review.csv")
        found = pl.read_csv(io.StringIO(verdicts)).select("chosen", "best", "verdict").rows()
        assert found == [*map(tuple, held["verdicts"])]
        drill = gone_to(do(address, "/practice", "deal", source="mistakes"))
        assert "Find a better card" in words_of(address, "/practice/board", **drill)
        assert do(address, "/practice/board", "move", **held["next_move"]) == {"done": True}
    assert rows(folder, "SELECT count(*) FROM results") == results, "A verdict was not found again."


@needs_signals
@pytest.mark.parametrize("event", ["open", "os.rename"])
def test_a_kill_while_a_file_is_saved_loses_nothing(serve, folder, tmp_path, fixtures, club, event):
    with serve("--port", 0, "--library", folder) as server:
        upload(server.address, "tuesday.xml", club)
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        f"sys.addaudithook(lambda event, values: event == {event!r} "
        "and '.unfinished' in str(values[0]) and os.kill(os.getpid(), 9))"
    )
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    teams = (fixtures / "teams.pbn").read_bytes()
    with serve("--port", 0, "--library", folder, env=os.environ | {"PYTHONPATH": path}) as server:
        with suppress(Exception):
            upload(ready(server), "teams.pbn", teams)
        assert server.wait(60) == -9
    [left] = (folder / "files").glob("*.unfinished")
    os.utime(left, (0, 0))
    with serve("--port", 0, "--library", folder) as server:
        assert "Read 84 records from 1 file" in words_of(ready(server), "/")
        assert upload(server.address, "teams.pbn", teams) == {"reload": True}
    assert len(rows(folder, "SELECT * FROM files")) == len(list((folder / "files").iterdir())) == 2


@needs_signals
def test_a_kill_within_a_transaction_loses_nothing_that_was_saved(serve, folder):
    text, saved = "// " + "padding " * 100_000, []
    with serve("--port", 0, "--library", folder) as server:

        def save_cards():
            with suppress(Exception):
                while "go" in save_card(server.address, name := f"Card {len(saved)}", text):
                    saved.append(f"{name}.bml")

        (saving := threading.Thread(target=save_cards)).start()
        while (
            saving.is_alive()
        ):  # It is frozen first, so that it surely dies with its journal open.
            if len(saved) >= 3 and (folder / "library.sqlite-journal").exists():
                server.send_signal(signal.SIGSTOP)
                os.waitpid(server.pid, os.WUNTRACED)
                if (folder / "library.sqlite-journal").exists():
                    server.kill()
                    saving.join()
                else:
                    server.send_signal(signal.SIGCONT)
        assert server.wait(60) == -9
    with serve("--port", 0, "--library", folder) as server:
        assert "go" in save_card(server.address, "Afterwards", text)
    assert rows(folder, "SELECT name, text FROM cards ORDER BY saved") == [
        (name, text) for name in (*saved, "Afterwards.bml")
    ]


def test_a_full_disk_is_told_and_loses_nothing(serve, folder, club, fixtures):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("another process's limits cannot be set here")
    with serve("--port", 0, "--library", folder) as server:
        address = server.address
        upload(address, "tuesday.xml", club)
        save_card(address, "Before")
        usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1000, usual[1]))
        assert "See that the disk has room" in save_card(address, "During")["error"]
        upload(address, "teams.pbn", (fixtures / "teams.pbn").read_bytes())
        said = words_of(address, "/library")
        assert "teams.pbn is open, but has not been kept" in said and "Before.bml" in said
        assert len(list((folder / "files").iterdir())) == 1

        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
        do(address, "/library", "keep-file", id="teams.pbn")
        save_card(address, "After")
    assert rows(folder, "SELECT name FROM cards ORDER BY saved") == [
        ("Before.bml",),
        ("After.bml",),
    ]
    assert pbntools.read(folder / "files").height == 84 + 95


def test_two_explorers_share_a_library_and_neither_overwrites_the_other(serve, folder, club):
    env = os.environ | {"PBNTOOLS_LIBRARY": str(folder)}
    with serve("--port", 0, env=env) as first, serve("--port", 0, env=env) as second:
        for number, server in enumerate((first, second)):
            upload(server.address, "tuesday.xml", club)
            save_card(server.address, "Ours", f"2D = {number + 5} D")
            assert "error" not in do(server.address, "/library", "keep")
        [(saved,)] = rows(folder, "SELECT saved FROM cards WHERE name = 'Ours.bml'")
        editing = {"name": "Ours", "card": "Ours.bml", "over": saved}
        assert "go" in save_card(first.address, **editing, text="2D = 7 D")
        refusal = save_card(second.address, **editing, text="2D = 8 D")["error"]
        assert "changed in another window" in refusal
    assert rows(folder, "SELECT name, text FROM cards ORDER BY name") == [
        ("Ours (2).bml", "2D = 6 D"),
        ("Ours.bml", "2D = 7 D"),
    ]
    assert pbntools.read(folder / "files").height == 84


@pytest.mark.parametrize("fault", ["newer", "damaged", "foreign"])
def test_a_library_that_cannot_be_used_is_left_as_it_is(serve, cli, folder, fixtures, fault):
    shutil.copytree(fixtures / "stored/library-v1", folder, copy_function=shutil.copy)
    if fault == "damaged":
        (folder / "library.sqlite").write_bytes(b"Not a database. " * 100)
    else:
        rows(folder, f"PRAGMA {'user_version' if fault == 'newer' else 'application_id'} = 99")
    before = (folder / "library.sqlite").read_bytes()
    refused = cli("serve", "--no-browser", "--port", 0, "--library", folder)
    assert refused.status == 1 and "left as it is" in refused.err
    with serve("--port", 0, env=os.environ | {"PBNTOOLS_LIBRARY": str(folder)}) as server:
        assert "left as it is" in words_of(server.address, "/")
        assert "left as it is" in do(server.address, "/library", "keep")["error"]
    assert (folder / "library.sqlite").read_bytes() == before


def test_a_damaged_file_costs_only_itself(serve, folder, fixtures):
    shutil.copytree(fixtures / "stored/library-v1", folder, copy_function=shutil.copy)
    [(id,)] = rows(folder, "SELECT id FROM files WHERE is_open")
    (folder / "files" / id / "00000.parquet").write_bytes(b"PAR1")
    with serve("--port", 0, "--library", folder) as server:
        said = words_of(ready(server), "/library")
    assert "is missing or damaged" in said and "Review for Beech" in said


def test_an_export_is_a_library_and_each_thing_can_be_removed(serve, folder, fixtures, tmp_path):
    shutil.copytree(fixtures / "stored/library-v1", folder, copy_function=shutil.copy)
    with serve("--port", 0, "--library", folder) as server:
        content = ask(ready(server), "/download/library?format=zip").read()
        for table, kind in (
            ("files", "file"),
            ("practice", "board"),
            ("reviews", "review"),
            ("cards", "card"),
            ("mistakes", "mistake"),
        ):
            for [id, *_] in rows(folder, f"SELECT * FROM {table}"):
                assert "done" in do(server.address, "/library", f"remove-{kind}", id=id)
        do(server.address, "/library", "name", name="")
        do(server.address, "/system", "choose")
    assert [path.name for path in folder.rglob("*.*")] == ["library.sqlite"]
    assert b"Beech" not in (folder / "library.sqlite").read_bytes()

    zipfile.ZipFile(io.BytesIO(content)).extractall(copy := tmp_path / "copy")
    shutil.copytree(fixtures / "stored/library-v1", original := tmp_path / "original")
    for [table] in rows(folder, "SELECT name FROM sqlite_master WHERE type = 'table'"):
        assert not rows(folder, f"SELECT * FROM {table}")
        exported, whole = (rows(each, f"SELECT * FROM {table}") for each in (copy, original))
        assert sorted(exported) == sorted(whole) or (table == "practice" and len(exported) == 1)
    assert (
        pbntools.read(copy / "files")
        .drop("source")
        .equals(pbntools.read(original / "files").drop("source"))
    )
    assert pbntools.check(copy / "cards").is_empty()


def test_an_export_that_is_given_back_is_added_once(serve, folder, fixtures, tmp_path):
    shutil.copytree(fixtures / "stored/library-v1", original := tmp_path / "original")
    with serve("--port", 0, "--library", original) as server:
        content = ask(ready(server), "/download/library?format=zip").read()
    with serve("--port", 0, env=os.environ | {"PBNTOOLS_LIBRARY": str(folder)}) as server:
        address = server.address
        assert "Keep my work" in upload(address, "export.zip", content)["error"]
        save_card(address, "ours", "2D = 7 D")
        do(address, "/library", "keep")
        for _ in range(2):
            assert upload(address, "export.zip", content) == {}
            assert "Read 32 records from 1 file" in words_of(ready(server), "/")
    for query in (
        "SELECT name, digest, batch, is_open FROM files",
        *(f"SELECT * FROM {table}" for table in ("reviews", "results", "mistakes")),
    ):
        assert sorted(rows(folder, query)) == sorted(rows(original, query))
    assert dict(rows(folder, "SELECT name, text FROM cards")) == {
        "ours.bml": "2D = 7 D",
        "Ours (2).bml": rows(original, "SELECT text FROM cards")[0][0],
    }


@pytest.mark.parametrize(
    "damage",
    ["PRAGMA user_version = 99", "DROP TABLE results", "UPDATE mistakes SET state = '{}'", None],
)
def test_nothing_is_taken_from_a_damaged_export(explorer, fixtures, tmp_path, damage):
    shutil.copytree(
        fixtures / "stored/library-v1", copy := tmp_path / "copy", copy_function=shutil.copy
    )
    if damage:
        with closing(sqlite3.connect(copy / "library.sqlite")) as database, database:
            database.execute(damage)
    else:
        next(copy.glob("files/*/*.parquet")).unlink()
    shutil.make_archive(tmp_path / "export", "zip", copy)
    do(explorer.address, "/library", "keep")
    said = upload(explorer.address, "export.zip", (tmp_path / "export.zip").read_bytes())
    assert "Nothing has been taken" in said["error"]
    assert not (explorer.home.cards.texts() or explorer.home.files.kept.all())


def test_files_given_together_stay_together_next_week(serve, folder, fixtures):
    def give(address, name, batch):
        query = f"/upload?name={name}&batch={batch}"
        last_event(ask(address, query, "POST", (fixtures / name).read_bytes()))

    with serve("--port", 0, "--library", folder) as server:
        give(server.address, "lin/match.lin", "monday")
        give(server.address, "teams.pbn", "monday")
        give(server.address, "clubs/tuesday.xml", "tuesday")
    with serve("--port", 0, "--library", folder) as server:
        address = ready(server)
        assert "In tuesday.xml:" in words_of(address, "/review")
        assert "In match.lin, teams.pbn:" in words_of(address, "/review", games="/monday")
        assert re.search('data-confirm="[^"]+">Remove all<', get(address, "/library"))
        do(address, "/library", "remove-batch", id="tuesday")
        assert "In match.lin, teams.pbn:" in words_of(address, "/review")
        do(address, "/library", "close-batch", id="monday")
    assert rows(folder, "SELECT name, is_open FROM files") == [("match.lin", 0), ("teams.pbn", 0)]


def test_the_example_in_a_new_card_works_once_its_marks_are_taken_off(explorer):
    page = html.unescape(get(explorer.address, "/system", base="acol"))
    text = re.search(r"(?s)#INCLUDE acol.*?(?=</textarea>)", page)[0]
    found = do(explorer.address, "/system", "check", text=re.sub(r"//(?= *\d)", "", text))
    assert "no mistakes. Of your 2 calls with a meaning, 2 can" in found["fill"]["problems"]


def test_no_other_site_can_change_or_take_anything(explorer):
    address, foreign = (
        explorer.address,
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "document"},
    )
    for headers in (foreign, {"Origin": "http://example.invalid"}, {"Host": "example.invalid"}):
        for path in (
            "/do/library?action=keep",
            "/do/practice?action=deal",
            "/upload?name=a.bml",
            "/library",
        ):
            assert ask(address, path, "POST", b"2D = 6 D", **headers).status == 403
        assert ask(address, "/download/library?format=zip", **headers).status == 403
    assert ask(address, "/do/library?action=keep").status == 405
    assert ask(address, "/library?action=keep", **foreign).status == 200
    home = explorer.home
    assert not (home.library.is_kept or home.games.latest() or home.cards.texts())


def test_a_card_can_name_and_include_no_file_on_the_disk(explorer, fixtures):
    path = fixtures / "cards/weak-notrump.bml"
    assert "Give a name" in save_card(explorer.address, "../outside")["error"]
    for name in (path, os.path.relpath(path)):
        found = do(explorer.address, "/system", "check", text=f"#INCLUDE {name}")["fill"][
            "problems"
        ]
        assert "cannot be used" in found
    for field in ("system", "model"):
        assert "Choose one from the list" in get(explorer.address, "/deal", **{field: path})
