import re
import sys

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.cards import CARDS
from pbntools.solver import connect
from tests.solver.fake import FakeSolver

pytest.importorskip("endplay")

PROBLEM = {"hand": "west AJT32.JT832.32.2", "dealer": "S", "calls": "1NT P 3NT AP"}
ARGUMENTS = [f"--{name}={value}" for name, value in PROBLEM.items()]
# North-South have thirteen tricks unless West cashes six spades first.
CASH_OUT = {
    "hand": ["west AKQJT9.432.432.2", "north 32.AKQ.AKQ.AKQJT", "south 54.JT9.JT9.98765"],
    "contract": "3NT:S",
}


def test_a_deal_worked_out_by_hand():
    leads = pbntools.lead(**CASH_OUT, vulnerable="they", seed=1)
    figures = "tricks", "beats", "imps", "matchpoints", "verdict"
    assert leads.select("card", "equals").row(5) == ("S9", "SA SK SQ SJ ST S9")
    assert leads.select(figures).row(0) == (6, 1, 0, 1, "best")
    # Eleven tricks are there to cash: 660 against 200 the other way is 13 IMPs.
    assert leads.filter(card="C2").select(figures).row(0) == (
        2,
        0,
        -13,
        pytest.approx(1 / 3),
        "worse",
    )
    assert (leads.height, leads["deals"][0]) == (13, 1)


def test_the_figures_are_those_of_the_saved_deals(tmp_path):
    from endplay.dds import solve_board
    from endplay.types import Card, Contract, Deal, Denom, Player, Vul

    leads = pbntools.lead(**PROBLEM, n=16, seed=1, save_deals=tmp_path / "deals.pbn")
    records = pbntools.read(tmp_path / "deals.pbn")
    assert records["problems"].list.len().sum() == 0
    solved = [
        dict(solve_board(Deal(d, first=Player.west, trump=Denom.nt))) for d in records["deal"]
    ]
    assert records["dd_tricks"].to_list() == [13 - max(tricks.values()) for tricks in solved]

    def declarers_scores(card):
        results = [4 - tricks[Card(card)] for tricks in solved]
        contracts = [Contract(level=3, denom=Denom.nt, result=result) for result in results]
        return np.array([contract.score(Vul.none) for contract in contracts])

    steps = [20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600, 750]
    for row in leads.iter_rows(named=True):
        gains = declarers_scores(leads["card"][0]) - declarers_scores(row["card"])
        swings = np.sign(gains) * np.searchsorted(steps, abs(gains), side="right")
        assert row["imps"] == pytest.approx(swings.mean())
        assert row["beats"] == (declarers_scores(row["card"]) < 0).mean()
        assert row["tricks"] == np.mean([tricks[Card(row["card"])] for tricks in solved])


def test_a_record_is_seen_from_the_leaders_seat(fixtures):
    records = pbntools.read(fixtures / "lin" / "match.lin").head(1)
    assert records["declarer"].item() == "S"
    leads = pbntools.lead(records, n=3, seed=1)
    assert leads.equals(pbntools.lead(records, seat="W", n=3, seed=1))


def test_ctrl_c_gives_what_there_is(cli, monkeypatch):
    calls = []

    class Interrupted(FakeSolver):
        def card_tricks(self, state):
            if calls:
                raise KeyboardInterrupt
            calls.append(state)
            return super().card_tricks(state)

    monkeypatch.setattr(connect, "load_solver", Interrupted)
    done = cli("lead", *ARGUMENTS, "-n", 500, "--format=csv")
    assert done.status == 130
    assert "Stopped early. The figures are those of 40 deals." in done.err
    assert set(pl.read_csv(done.out.encode())["deals"]) == {40}


def test_the_page_says_when_matchpoints_disagree_and_aces_are_flattered(cli, monkeypatch):
    class Invented(FakeSolver):
        def card_tricks(self, state):
            """The ace beats it 1 time in 4, and otherwise gives an overtrick."""
            tricks = np.full((len(state), len(CARDS)), 9)
            tricks[:, CARDS["SA"]] = np.where(np.arange(len(state)) % 4, 10, 8)
            return tricks

    monkeypatch.setattr(connect, "load_solver", Invented)
    for format in ("markdown", "html"):
        page = cli("lead", *ARGUMENTS, "-n", 200, "--seed=1", f"--format={format}").out
        text = " ".join(re.sub("<[^>]*>", "", page).split())
        assert "At IMPs, the ♠A is best. It gains 1.75 IMPs a board" in text
        assert re.search("Matchpoints disagree: the .. scores 75.0%", text)
        assert "Double dummy flatters the ♠A" in text
        assert text.count("♠A lead: down 1") == text.count("♠A lead: makes +1") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--dealer=S", "--calls=AP"], "passed out"),
        (["--dealer=S", "--calls=1NT P 3NT"], "not over"),
        (["--dealer=N", "--calls=1NT P 3NT AP"], "North declares 3NT, so East leads"),
        ([], "needs a contract"),
        (["--contract=3NT:S", "--play=SA"], "has been made"),
        (["--contract=3NT:S", "--save-deals=deals.txt"], "Cannot tell a format"),
        (["--contract=3NT:S", "-n", "2000000"], "from 1 to 1,000,000"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, message):
    done = cli("lead", ARGUMENTS[0], *arguments)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err


def test_without_endplay_it_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "endplay", None)
    done = cli("lead", *ARGUMENTS)
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert "is not installed. To get it, run: " in done.err
