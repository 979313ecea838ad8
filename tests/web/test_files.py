"""Giving the explorer files, as a person does: by dropping them, and without waiting."""

import io
import re
import shlex
import zipfile

import polars as pl
import pytest
from playwright.sync_api import expect

from tests.web.person import PHONE, answered, command_of, download, drop, go_to, slow_server

DEAL = "N:AKQJ.432.432.432 T98.AKQJ.765.765 765.T98.AKQJ.T98 432.765.T98.AKQJ"


def boards(event, count, more=""):
    game = f'[Event "{event}"]\n[Board "{{}}"]\n[Deal "{DEAL}"]\n{more}\n'
    return "".join(game.format(number + 1) for number in range(count))


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return save


def expect_open(page, *names):
    expect(page.locator(".open-files b")).to_have_text([*names])


def test_files_are_added_with_their_problems_and_closed(page, explorer, fixtures, saved):
    club = saved(
        "club.pbn", boards("Club", 2, "[North \"<img src=x onerror='document.title=1'>\"]\n")
    )
    page.goto(explorer.address)
    page.locator("#file").set_input_files(
        [club, fixtures / "cases/duplicate-card.pbn", saved("notes.txt", "Nothing here.")]
    )
    expect(page.locator("#files")).to_contain_text("Read 3 records from 2 files")
    expect(page.locator("#problems-panel")).to_contain_text("duplicate-card.pbn, line 1")
    expect(page.locator("#reading .mistake")).to_contain_text("notes.txt")
    expect(page.locator("#reading .mistake")).not_to_contain_text("encoding")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("#reading .mistake")).to_have_count(0)

    go_to(page, "Archive", "Deals")
    expect(answered(page, "boards")).to_contain_text("<img src=x")
    assert page.locator("img").count() == 0

    go_to(page, "Start")
    page.get_by_role("button", name="Close the files").click()
    expect(page.locator("main")).to_contain_text("a model of experts' bidding answers")


def test_reading_goes_on_across_drops_and_pages(page, explorer, saved):
    explorer.gate.clear()
    page.goto(explorer.address)
    drop(page, saved("first.pbn", boards("A", 2)))
    expect(page.locator("#reading")).to_contain_text("first.pbn")
    assert explorer.gate.reached.wait(60)
    drop(page, saved("second.pbn", boards("B", 3)))
    go_to(page, "My deal")
    expect(page.locator("#south")).to_be_visible()
    drop(page, saved("third.pbn", boards("C", 4)))
    expect(page.locator("#reading")).to_contain_text("2 more to come")
    go_to(page, "Archive", "Deals")
    expect(page.locator(".empty")).to_contain_text("when your files have been read")
    page.locator("#board").press_sequentially("1")
    explorer.gate.set()
    expect(page.locator(".counting")).to_contain_text("9 records, in first.pbn, second.pbn, third")
    expect(page.locator("#board")).to_be_focused()
    expect(page.locator("#board")).to_have_value("1")


def test_a_link_waits_for_a_slow_server_to_take_the_files(page, explorer, saved):
    page.goto(explorer.address)
    with slow_server(page, "**/upload?*"):
        drop(page, saved("a.pbn", boards("A", 2)), saved("b.pbn", boards("B", 3)))
        expect(page.locator("#sending")).to_contain_text("a.pbn")
        go_to(page, "Archive")
    expect(page.locator(".counting")).to_contain_text("5 records")


def test_a_drop_leaves_the_page_and_its_form_alone(page, explorer, fixtures):
    page.goto(f"{explorer.address}/odds/luck?times=4&tries=15")
    page.locator("#chance").fill("70%")
    drop(page, fixtures / "lin/match.lin")
    expect(page.locator("#reading")).to_contain_text("3 records, in match.lin")
    expect(page.locator(".opened")).to_be_in_viewport()
    expect(page.locator("#chance")).to_have_value("70%")


def test_stop_ends_the_reading_and_leaves_the_count_right(page, explorer, saved):
    page.goto(explorer.address)
    drop(page, saved("a.pbn", boards("A", 2)))
    expect_open(page, "a.pbn")
    explorer.gate.clear()
    drop(page, saved("b.pbn", boards("B", 3)))
    expect(page.locator("#reading")).to_contain_text("b.pbn")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#reading")).to_contain_text("b.pbn was not opened")
    explorer.gate.set()
    drop(page, saved("c.pbn", boards("C", 4)))
    expect(page.locator("#files")).to_contain_text("Read 6 records from 2 files")


def test_a_folder_is_read_whole_as_the_command_reads_it(page, explorer, saved, tmp_path, cli):
    saved("season/may/round1.pbn", boards("May", 2))
    saved("season/june/round1.pbn", boards("June", 3))
    saved("season/june/round1.pbn.bak", boards("June", 3))
    saved("season/notes.txt", "Bring biscuits.")
    (tmp_path / "empty").mkdir()
    page.goto(explorer.address)
    drop(page, tmp_path / "season", tmp_path / "empty")
    expect(page.locator("#files")).to_contain_text("Read 5 records from 2 files")
    expect(page.locator("#reading")).to_contain_text("The folder empty holds no files")
    assert "Read 5 records from 2 files" in cli("show", tmp_path / "season").err


def test_files_are_told_apart_by_their_records_and_closed_singly(page, explorer, saved, tmp_path):
    page.set_viewport_size(PHONE)
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("may.pbn", boards("May", 2))
        archive.writestr("july.pbn", boards("July", 4))
    page.goto(explorer.address)
    drop(page, saved("may/ROUND1.PBN", boards("May", 2)))
    drop(page, saved("june/ROUND1.PBN", boards("June", 3)))
    drop(page, saved("copy.pbn", boards("May", 2).replace("\n", "\r\n")))
    expect(page.locator("#reading")).to_contain_text("open already, in ROUND1.PBN")
    expect_open(page, "ROUND1.PBN", "ROUND1 (2).PBN")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    drop(page, tmp_path / "both.zip", on="#reading")
    expect(page.locator("main")).to_contain_text("1 file in common with ROUND1.PBN")
    page.get_by_role("button", name="Close ROUND1.PBN").click()
    expect(page.locator("#files")).to_contain_text("Read 9 records from 3 files")
    expect(page.locator("main")).not_to_contain_text("in common")
    go_to(page, "Archive", "Deals")
    events = pl.read_csv(io.BytesIO(download(page, "boards", "CSV")))["event"]
    assert events.to_list() == ["June"] * 3 + ["May"] * 2 + ["July"] * 4


def test_a_file_past_the_limit_is_refused_unsent(page, explorer, tmp_path):
    with (tmp_path / "huge.pbn").open("wb") as file:
        file.truncate(201_000_000)
    page.goto(explorer.address)
    drop(page, tmp_path / "huge.pbn")
    expect(page.locator("#reading")).to_contain_text("huge.pbn is over 200 MB")


def test_the_problems_are_those_of_check_with_the_errors_first(page, explorer, saved, cli):
    revoke = '[Contract "1NT"]\n[Declarer "N"]\n[Play "E"]\nHA S7 H7 H4\n*\n'
    repaired = boards("A", 150, '[Contract "2NT"]\n[Auction "N"]\n1NT AP\n')
    path = saved(
        "a.pbn", repaired + boards("B", 1, revoke) + boards("C", 1).replace("T98.A", "A98.A")
    )
    theirs = pl.read_csv(io.StringIO(cli("check", path, "--format", "csv").out))
    assert theirs["severity"].to_list().index("error") >= 100 and "revoke" in theirs["kind"]
    page.goto(explorer.address)
    drop(page, path)
    ours = pl.read_csv(io.BytesIO(download(page, "problems", "CSV")))
    assert ours.drop("source").equals(theirs.drop("source"))
    page.get_by_text("Each problem").click()
    rows = page.locator("#problems-panel .aside tbody tr")
    expect(rows).to_have_count(100)
    expect(rows.first).to_contain_text("error")
    expect(rows.filter(has_text="revoke")).to_have_count(1)


def test_club_results_in_score_tables_are_counted(page, explorer, saved, cli, monkeypatch):
    table = (
        '[Vulnerable "None"]\n[ScoreTable "Contract;Declarer;Result"]\n1NT N 8\n1NT N 6\n2S N 8\n'
    )
    monkeypatch.chdir((path := saved("club.pbn", boards("Pairs", 1, table))).parent)
    page.goto(f"{explorer.address}/auctions")
    drop(page, path)
    row = answered(page, "contracts").locator("tbody tr").first
    expect(row).to_have_text(re.compile(r"1NT\s*2\s*50"))
    printed = cli(*shlex.split(command_of(page, "contracts"))[1:], "--format", "csv").out
    assert printed.splitlines() == download(page, "contracts", "CSV").decode().splitlines()
    row.get_by_role("link").click()
    expect(answered(page, "boards").locator(".board")).to_have_count(2)


def test_the_files_of_clubs_and_machines_are_opened(page, explorer, fixtures):
    page.goto(explorer.address)
    for path in [*sorted((fixtures / "other-formats").iterdir()), fixtures / "field/one-board.dup"]:
        drop(page, path)
        expect(page.locator(".open-files")).to_contain_text(path.name)
    assert explorer.home.files.store.records.height == 3 + 4 + 5 + 2 + 1


def test_a_script_dropped_on_its_box_is_the_script(page, explorer, saved):
    page.goto(f"{explorer.address}/odds/lesson")
    drop(page, saved("strong.txt", "produce 3\r\nhcp(south) > 15\r\n"), on="#script")
    expect(answered(page, "lesson").locator(".board")).to_have_count(3)
    expect(page.locator("#script")).to_have_value("produce 3\nhcp(south) > 15\n")
    assert not explorer.home.files.store and not explorer.home.files.refusals
