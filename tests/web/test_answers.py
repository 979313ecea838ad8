"""The explorer answers what was asked, in words that fit its pages, and stops when told to."""

import io
import re
import threading
from urllib.parse import urlencode

import polars as pl
import pytest
from playwright.sync_api import expect

import pbntools
from pbntools.solver import connect
from pbntools.web.jobs import MOST_JOBS
from pbntools.web.pages import auctions
from tests.solver.fake import FakeSolver
from tests.web.client import ask, last_event, upload
from tests.web.person import answered, command_of, download, drop, enter, slow_server

HANDS = {
    "south": "AJ965.K4.A83.Q72",
    "north": "KT72.A53.KJ4.J83",
    "west": "84.98.QT9652.K64",
    "east": "Q3.QJT762.7.AT95",
}
DEAL = "N:" + " ".join(HANDS[seat] for seat in ("north", "east", "south", "west"))
PLAYED = {"dealer": "E", "calls": "2H 2S P 4S AP", "play": "H9 H3 HT HK"}


def my_deal(seats, **fields):
    return "/deal?" + urlencode({seat: HANDS[seat] for seat in seats.split()} | PLAYED | fields)


def table(year, auction, declarer, tricks, north="Ash", east="Birch"):
    return (
        f'[Date "{year}.01.01"]\n[Dealer "N"]\n[Vulnerable "None"]\n[Deal "{DEAL}"]\n'
        f'[North "{north}"]\n[East "{east}"]\n[Declarer "{declarer}"]\n[Result "{tricks}"]\n'
        f'[Auction "N"]\n{auction} AP\n\n'
    )


@pytest.fixture
def opened(page, explorer, tmp_path):
    def open_tables(*tables):
        (path := tmp_path / "tables.pbn").write_text("".join(tables), encoding="utf-8")
        page.goto(explorer.address)
        drop(page, path)
        expect(page.locator("#files")).to_be_visible()
        return explorer.address

    return open_tables


@pytest.mark.parametrize(
    ("address", "used"),
    [
        (my_deal("south north"), ["south", "north"]),
        (my_deal("south north west east", step=8, seat="S"), ["south", "north"]),
        (my_deal("south north west east", seat="W"), ["west", "east"]),
        (my_deal("west north"), ["west", "north"]),
        (my_deal("south north", alone=1), ["south"]),
        (my_deal("south north west east", step=1, seat="S"), ["south"]),
    ],
)
def test_compare_uses_the_hands_that_the_player_knows(page, with_files, address, used):
    pytest.importorskip("endplay")
    page.goto(f"{with_files}{address}&ask=compare&n=4")
    enter(page, "choices", "3NT by North, 4♠ by South")
    assert re.findall(r"--hand .(\w+)", command_of(page, "compare")) == used
    expect(page.locator("#compare-panel")).to_contain_text("3NT by North")


def test_the_table_has_the_cards_played_in_its_middle(page, with_files):
    page.goto(with_files + my_deal("south north"))
    expect(page.locator(".trick .card")).to_have_text(["9♥", "3♥", "10♥", "K♥"])
    expect(page.locator(".at-bottom .of-H, .at-top .of-H")).to_have_text(["A♥", "5♥", "4♥"])


def test_the_play_is_read_as_the_player_asks(page, with_files):
    page.goto(with_files + my_deal("south north"))
    expect(answered(page, "locate")).to_contain_text("standard or reverse signals")
    page.get_by_label("Signals").select_option("Reverse")
    expect(page.locator("#locate-panel")).to_contain_text("taken to play reverse signals")
    page.get_by_label("Signals").select_option("Unknown")
    page.get_by_label("Read the choice of cards").select_option("No")
    expect(page.locator("#locate-panel")).to_contain_text("experts' calls and leads")
    assert "--no-infer" in command_of(page, "locate")


def test_a_lesson_has_the_scripts_number_its_key_hand_and_a_title(page, with_files, tmp_path):
    page.goto(f"{with_files}/odds/lesson")
    page.locator("#script").fill("produce 24\nhcp(north) >= 18 and hcp(south) <= 5")
    page.get_by_label("Key hand", exact=True).select_option("N")
    page.get_by_label("Turn the key hand to").select_option("W")
    enter(page, "title", "Week 3: <b>strong</b> hands")
    expect(answered(page, "lesson").locator(".board")).to_have_count(24)
    page.evaluate("scrollTo(0, 0)")
    expect(page.get_by_role("link", name="Hand record to print")).to_be_in_viewport()
    record = download(page, "lesson", "Hand record to print").decode()
    assert "<h1>Week 3: &lt;b&gt;strong&lt;/b&gt; hands</h1>" in record
    (path := tmp_path / "set.pbn").write_bytes(
        download(page, "lesson", "PBN for a dealing machine")
    )
    hands = [deal.split()[3] for deal in pbntools.read(path)["deal"]]
    wests = [sum(" JQKA".find(rank) for rank in hand if rank in "JQKA") for hand in hands]
    assert len(wests) == 24 and min(wests) >= 18

    page.locator("#script").fill("produce 500\nhcp(north) >= 18")
    page.locator("#go").click()
    expect(page.locator("#n-error")).to_contain_text("500 boards")


def test_a_players_contracts_are_said_to_be_theirs(page, opened):
    theirs = [table(1998, "1NT Pass 3NT", "N", 9, "Birch", "Ash")] * 2
    address = opened(table(1998, "1NT Pass 3NT", "N", 8), *theirs)
    page.goto(f"{address}/auctions?auction=1NT-3NT&player=Ash")
    contracts = answered(page, "contracts")
    expect(contracts.locator("thead")).to_have_text(re.compile("Records.*Declared.*Makes"))
    expect(contracts.locator("tbody tr")).to_have_text(re.compile(r"3NT\s*3\s*1\s*0"))
    expect(contracts).to_contain_text("only the contracts that the side of Ash declared")


def test_the_filters_leave_out_only_records_that_fit(page, opened):
    fitting = [table(year, "1NT Pass 3NT", "N", 9) for year in (1998, 1999, 2000)]
    address = opened(*fitting, *[table(1999, "1S Pass 4S", "N", 9)] * 4)
    page.goto(f"{address}/auctions?auction=1NT-3NT&year=1998")
    for name in ("contracts", "splits"):
        expect(answered(page, name)).to_contain_text("Left out by the filters: 2.")


def test_a_finished_auction_is_said_to_be_over(page, opened):
    address = opened(table(1998, "1NT Pass 3NT", "N", 9))
    page.goto(f"{address}/auctions?auction=1NT-(P)-3NT-(P)-P-(...)")
    page.locator("#call-Pass").click()
    expect(page.locator("#outcome")).to_contain_text("The auction is over")
    expect(answered(page, "contracts")).to_contain_text("3NT")
    expect(page.locator("#calls-panel")).to_have_count(0)


@pytest.mark.parametrize("contract", ["3N", "3nt", "3NT by North"])
def test_every_download_of_deals_has_all_that_fit(page, opened, contract):
    address = opened(*[table(1998, "1NT Pass 3NT", "N", 9)] * 15, table(1998, "1S", "N", 9))
    page.goto(f"{address}/deals")
    enter(page, "contract", contract)
    expect(answered(page, "boards").locator(".board")).to_have_count(12)
    assert pl.read_csv(io.BytesIO(download(page, "boards", "CSV"))).height == 15
    assert download(page, "boards", "Deals as PBN").count(b"[Deal ") == 15
    assert download(page, "boards", "Deals as LIN").count(b"md|") == 15
    assert download(page, "boards", "Page").count(b'class="board"') == 15


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/deals?where=tricks(north,spades)>9", "'pbntools solve --table' (on the command line)"),
        ("/odds/lesson?auction=1NT&n=4&seat=round&dealer=N", "“Dealer” (By board number)"),
        ("/odds/luck?times=15&tries=4", "15 times"),
    ],
)
def test_messages_are_in_the_pages_words(page, with_files, address, words):
    page.goto(with_files + address)
    expect(page.locator("main")).to_contain_text(words)


def test_a_message_points_to_the_command_line_once(page, opened):
    address = opened(table(1998, "1NT Pass 3NT", "N", "?"))
    page.goto(f"{address}/auctions?auction=1NT-3NT")
    assert answered(page, "contracts").inner_text().count("on the command line") == 1


def test_stopped_leads_leave_the_solver_and_their_places_free(page, explorer, monkeypatch):
    begun, may_end = threading.Semaphore(0), threading.Event()

    class StuckSolver(FakeSolver):
        def card_tricks(self, state):
            begun.release()
            may_end.wait()
            return super().card_tricks(state)

    monkeypatch.setattr(connect, "load_solver", StuckSolver)
    lead = f"{explorer.address}/deal?west={HANDS['west']}&contract=4S:S&ask=lead&n=5000"
    page.goto(lead)
    try:
        for _ in range(MOST_JOBS + 1):
            expect(page.get_by_role("button", name="Stop")).to_be_visible()
            assert begun.acquire(timeout=60)
            page.get_by_role("button", name="Stop").click()
            expect(page.locator("#lead-panel")).to_contain_text("Stopped.")
            page.locator("#ask-now").click()
        assert begun.acquire(timeout=60)
        page.goto(f"{explorer.address}/odds/splits?missing=5")
        answered(page, "odds")
    finally:
        may_end.set()
    assert not begun.acquire(timeout=1), "A lead went on to another batch."


def test_stop_holds_for_every_panel_of_the_page(page, with_files):
    with slow_server(page, "**/answer/**") as asked:
        page.goto(f"{with_files}/auctions?auction=1S-(X)-(...)")
        page.get_by_role("button", name="Stop").click()
        expect(page.locator(".answer").filter(has_text="Stopped.")).to_have_count(3)
    assert len(asked) == 1


def test_the_calls_are_explained_by_the_chosen_card_and_by_what_is_typed(page, explorer):
    page.goto(explorer.address + my_deal("south north", ask="explain", system="acol"))
    expect(answered(page, "explain")).to_contain_text("Weak two: 6")
    page.locator("#means").fill("2H: Ours -- 5 H; 4+ C | 4S: 3+ S")
    page.locator("#means").press("Enter")
    expect(answered(page, "explain")).to_contain_text("Ours: 5")
    assert command_of(page, "explain").count("--means") == 2
    for _ in range(4):  # The 4S is now still to come.
        page.locator("#back").click()
    expect(answered(page, "explain")).not_to_contain_text("3+")
    page.locator("#means").fill("7NT: 37 HCP")
    page.locator("#means").press("Enter")
    expect(page.locator("#question")).to_contain_text("the auction has no such call")


def test_advice_is_for_whoever_is_to_play_at_each_step(page, explorer, monkeypatch):
    monkeypatch.setattr(connect, "load_solver", FakeSolver)
    page.goto(explorer.address + my_deal("south north west east", ask="advise", n=4))
    expect(answered(page, "advise")).to_contain_text("South should lead the")
    assert command_of(page, "advise").count("--hand") == 2
    page.locator("#back").click()
    page.locator("#back").click()
    expect(page.locator(".answers")).to_contain_text("East chooses the next card")
    page.locator("#needed").click()
    expect(answered(page, "advise")).to_contain_text("East should play the")
    page.locator("#scoring").select_option("matchpoints")
    page.locator("#ask-now").click()
    expect(answered(page, "advise")).to_contain_text("At matchpoints")


def test_steps_that_were_prepared_are_not_worked_out_again(explorer, fixtures, monkeypatch):
    upload(explorer.address, "study.zip", (fixtures / "study.zip").read_bytes())
    auctions.warm_up(explorer.home.files.store)
    monkeypatch.setattr(auctions, "auctions", lambda *_, **__: 1 / 0)
    assert "answer" in last_event(ask(explorer.address, "/answer/auctions?panel=calls"))
