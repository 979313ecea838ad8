"""Practice boards: what the browser is told, the laws, claims, and mistakes that come back."""

import datetime
import io
import json
import re
import sqlite3
import zipfile
from dataclasses import replace

import pytest

import pbntools
from pbntools.bridge.cards import CARDS, hand_text
from pbntools.web.examples import MATCH
from pbntools.web.library.boards import board_from_json
from pbntools.web.practice import mistakes
from pbntools.web.practice.games import Game
from pbntools.web.systems import Systems
from tests.web.client import ask, do, finished, get, gone_to, upload, words_of
from tests.web.person import cards_of

pytest.importorskip("endplay")

TABLE = "/practice/board"
NORTH, EAST = "KT72.A53.KJ4.J83", "Q3.QJT762.7.AT95"
SOUTH, WEST = "AJ965.K4.A83.Q72", "84.98.QT9652.K64"
CALLS = ["2H", "2S", "Pass", "4S", "Pass", "Pass", "Pass"]
HONOURS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}
SUITS = {"S": ("♠", "spades"), "H": ("♥", "hearts"), "D": ("♦", "diamonds"), "C": ("♣", "clubs")}


def seated(explorer, hands=(NORTH, EAST, SOUTH, WEST), calls=CALLS, play="", seat=2, **auction):
    """Put a board on a practice table, and return its id."""
    is_over = calls == CALLS
    stored = {"deal": "N:" + " ".join(hands), "dealer": "E", "vulnerable": "None", "alerts": []}
    stored |= {"calls": calls, "play": play.split()}
    stored |= {"contract": "4S" if is_over else None, "declarer": "S" if is_over else None}
    game = Game("A board", board_from_json(stored | auction), seat, Systems({}), "imps", {})
    explorer.home.games.add(game)
    return game.id


def moves_offered(page):
    return re.findall(r'data-move="(\w+)"', page)


def names_a_card(text, card):
    """Tell whether a card is in a page, in any of the ways in which pages write one."""
    (symbol, suit), rank = SUITS[card[0]], card[1].replace("T", "10")
    spoken = f"{HONOURS.get(card[1], card[1])} of {suit}"
    drawn = re.search(f"<b>{rank}</b><i>{symbol}|{symbol}(</span>)?{rank}(?![-+.\\d])", text)
    return bool(drawn or spoken in text or re.search(rf"\b{card}\b", text))


@pytest.mark.parametrize("seat", "NESW")
def test_no_page_or_reply_holds_a_hidden_card_until_the_board_is_over(explorer, seat):
    address, games = explorer.address, explorer.home.games
    dealing = do(address, "/practice", "deal", source="match", games=MATCH, seat=seat)
    id, replies = gone_to(dealing)["game"], [json.dumps(dealing)]
    hands = [hand_text(hand) for hand in games.get(id).board.given]
    while not (game := games.get(id)).is_finished:
        auction, played = game.board.auction, game.moves[len(game.board.auction.calls) :]
        own = "NESW".index(seat)
        seen = {own, auction.declarer} if auction.dummy == own else {own}
        seen |= {auction.dummy} if played else set()
        hidden = [hands[other] for other in {0, 1, 2, 3} - seen]
        # A line, a seat or "open" in the address would show more at any other table.
        replies += [page := get(address, TABLE, game=id, open=1, seat="W", line="0 Pass")]
        replies += [json.dumps(do(address, TABLE, "fill", game=id, open=1), ensure_ascii=False)]
        replies += [get(address, TABLE, game=id, step=len(game.moves) // 2)]
        replies += [json.dumps(do(address, TABLE, "finish", game=id))]
        if len(played) < 2:
            lists = (get(address, path) for path in ("/", "/practice", "/library"))
            replies += [re.sub('(?s)<div class="tasks">.*id="upload"', "", each) for each in lists]
        text = "\n".join(replies)
        assert not [hand for hand in hidden if hand in text]
        unplayed = {card for hand in hidden for card in cards_of(hand)} - set(played)
        assert not [card for card in unplayed if names_a_card(text, card)]
        assert all(names_a_card(page, card) for card in cards_of(hands[game.playing_seat]))

        offered = moves_offered(page)
        assert bool(offered) == ("action=reply" not in page)
        action = {"action": "move", "move": offered[0]} if offered else {"action": "reply"}
        replies = [json.dumps(do(address, TABLE, **action, game=id))]
    end = gone_to(do(address, TABLE, "finish", game=id))
    do(address, "/review/game", "watch", review=end["review"], seen=1)
    shown = get(address, "/review/board", **end)
    assert all(names_a_card(shown, card) for hand in hands for card in cards_of(hand))


@pytest.mark.parametrize(("calls", "play"), [(["2H"], ""), (CALLS, "H9")])
def test_hints_and_odds_are_the_same_wherever_the_hidden_cards_lie(explorer, calls, play):
    def all_that_is_sent(east, west):
        id = seated(explorer, (NORTH, east, SOUTH, west), calls, play)
        do(explorer.address, TABLE, "hint", game=id)
        sent = [json.dumps(do(explorer.address, TABLE, "fill", game=id))]
        for panel in ("advice", "odds"):
            asked = {"game": id, "ask": "odds", "panel": panel}
            sent += [get(explorer.address, f"/answer{TABLE}", **asked).splitlines()[-1]]
            sent += [get(explorer.address, f"/download{TABLE}", **asked, format="csv")]
        sent += [get(explorer.address, TABLE, game=id, ask="odds")]
        assert '"error"' not in "".join(sent) and "South" in sent[1]
        return "".join(sent).replace(id, "")

    assert all_that_is_sent(EAST, WEST) == all_that_is_sent("84.QJT762.Q.KT95", "Q3.98.T97652.A64")


def test_an_export_has_no_board_that_is_still_being_played(explorer, tmp_path):
    seated(explorer)
    do(explorer.address, "/library", "keep")
    exported = ask(explorer.address, "/download/library?format=zip").read()
    content = zipfile.ZipFile(io.BytesIO(exported)).read("library.sqlite")
    assert WEST.encode() in (tmp_path / "library/library.sqlite").read_bytes()
    assert WEST.encode() not in content
    (copy := sqlite3.connect(":memory:")).deserialize(content)
    assert copy.execute("SELECT count(*) FROM practice").fetchone() == (0,)


def test_a_move_must_be_legal_and_the_users_and_is_made_once(explorer):
    address, id = explorer.address, seated(explorer, play="H9")
    assert sorted(moves_offered(get(address, TABLE, game=id))) == ["H3", "H5", "HA"]
    # A hidden card is refused in the same words as any other, wherever it lies.
    refusals = {
        do(address, TABLE, "move", game=id, move=card)["error"][4:] for card in ("SK", "HQ", "H8")
    }
    assert refusals == {" is not a legal call or card at that point."}
    for card in ("H3", "H3", "HT"):
        assert do(address, TABLE, "move", game=id, move=card, version=0) == {"done": True}
    do(address, TABLE, "move", game=id, move="HT")
    assert explorer.home.games.get(id).moves[7:] == ["H9", "H3"]


def test_undo_goes_back_to_before_the_users_last_choice(explorer):
    address, id = explorer.address, seated(explorer, play="H9 H3 HT")
    for left in ([*CALLS, "H9"], CALLS[:5], ["2H"], ["2H"]):
        do(address, TABLE, "undo", game=id)
        assert explorer.home.games.get(id).moves == left
    assert explorer.home.games.get(id).undos == 3


def test_dummy_takes_declarers_seat_and_is_judged_on_its_own_calls_alone(explorer):
    address, id = explorer.address, seated(explorer, play="H9 H3 HT", seat=0)
    assert sorted(moves_offered(get(address, TABLE, game=id))) == ["H4", "HK"]
    do(address, TABLE, "move", game=id, move="HK")
    do(address, TABLE, "claim", game=id, tricks=0)
    review = gone_to(do(address, TABLE, "finish", game=id))["review"]
    run = explorer.home.reviews.run_of(review)
    while run.is_running:
        do(address, "/review/game", "watch", review=review, seen=run.version)
    assert run.answer().frame.select("seat", "chosen").rows() == [
        ("N", "4S"),
        ("S", "H3"),
        ("S", "HK"),
    ]
    # Four spades with one trick is nine down, not vulnerable.
    assert "You score −450" in words_of(address, "/review/board", review=review)


# South has cashed eight tricks in 3NT, and has ♠AJ10 opposite ♠K632 and two more winners.
ENDING = (
    "H2 H3 H4 HA HK H5 H6 H7 HQ H8 H9 HT DA D2 D3 D4 "
    "DK D5 D6 D7 DQ D8 D9 DT CA C2 C3 C4 CK C5 C6 C7"
)


@pytest.mark.parametrize(("tricks", "is_agreed"), [(5, False), (4, True), (0, True)])
@pytest.mark.parametrize("queen", ["east", "west"])
def test_a_claim_may_not_rest_on_a_two_way_finesse(explorer, queen, tricks, is_agreed):
    spades = ("Q54", "987") if queen == "east" else ("987", "Q54")
    hands = (
        "K632.963.963.863",
        f"{spades[0]}.T74.T74.JT74",
        "AJT.AKQ.AKQJ.AKQ",
        f"{spades[1]}.J852.852.952",
    )
    id = seated(explorer, hands, [], ENDING, contract="3NT", declarer="S")
    said = do(explorer.address, TABLE, "claim", game=id, tricks=tricks)
    assert ("do not agree" not in said.get("error", "")) == is_agreed
    game = explorer.home.games.get(id)
    assert game.claimed == (8 + tricks if is_agreed else None)
    # Double dummy, the finesse is taken the right way.
    assert game.claim_cost == (5 - tricks if is_agreed else 0)


@pytest.mark.parametrize("seat", "SW")
def test_a_lessons_key_hand_is_the_users(explorer, seat):
    def dealt(**source):
        game = explorer.home.games.get(
            gone_to(do(explorer.address, "/practice", "deal", **source))["game"]
        )
        return game, hand_text(game.board.given["NESW".index(seat)])

    first, hand = dealt(source="script", script="spades(south) >= 7", seat=seat)
    second, other = dealt(after=first.id)
    assert hand != other and min(hand.index("."), other.index(".")) >= 7
    assert (first.number, second.number) == ("1", "2")

    game, hand = dealt(source="auction", auction="1NT-3NT", seat=seat)
    assert 13 <= sum(" JQKA".find(rank) for rank in hand if rank in "JQKA") <= 19
    assert game.board.auction.seat_at(game.script.index("1NT")) == "NESW".index(seat)
    while not (game := explorer.home.games.get(game.id)).board.auction.contract > 0:
        action = "move" if game.is_users_turn else "reply"
        do(explorer.address, TABLE, action, game=game.id, move=game.script[len(game.moves)])
    assert [call for call in game.moves if call != "Pass"] == ["1NT", "3NT"]


def test_a_lesson_set_is_bid_by_the_users_usual_system(explorer):
    do(explorer.address, "/system", "choose", system="acol")
    for source, has_system in (({"auction": "1NT-3NT"}, True), ({"script": "1"}, False)):
        sent = get(explorer.address, "/answer/odds/lesson", panel="lesson", n=2, **source)
        assert ("--system acol" in json.loads(sent.splitlines()[-1])["answer"]) == has_system


def test_a_real_board_is_scored_against_its_tables_and_is_not_dealt_again(explorer):
    def table(south, contract, tricks):
        return (
            f'[Event "Final"]\n[Board "2"]\n[Dealer "E"]\n[Vulnerable "None"]\n[South "{south}"]\n'
            f'[Deal "N:{NORTH} {EAST} {SOUTH} {WEST}"]\n[Declarer "S"]\n[Contract "{contract}"]\n'
            f'[Result "{tricks}"]\n\n'
        )

    address = explorer.address
    upload(address, "final.pbn", (table("Ash", "4S", 10) + table("Elm", "4S", 9)).encode())
    id = gone_to(do(address, "/practice", "deal", source="match"))["game"]
    assert "420" not in get(address, TABLE, game=id).replace(id, "")
    played = explorer.home.games.get(seated(explorer, play="H9"))
    game = explorer.home.games.get(id)
    explorer.home.games.update(replace(game, board=played.board, claimed=9))
    said = words_of(address, "/review/board", **gone_to(do(address, TABLE, "finish", game=id)))
    # By the IMP table, 470 points are 10 IMPs.
    assert "You score −50" in said and "Ash 4♠ S =+420−10" in said and "Elm 4♠ S −1−500" in said
    assert "played every board" in do(address, "/practice", "deal", after=id)["error"]


def test_a_mistake_comes_back_on_later_days_until_it_is_got_right(explorer, monkeypatch):
    address, day = explorer.address, [datetime.date(2027, 3, 1)]
    monkeypatch.setattr(mistakes, "today", lambda: day[0])
    begun = do(address, "/review", "begin", games=MATCH, player="Beech", board="7")
    assert "Error ♥4, trick 2" in finished(address, gone_to(begun)["review"])
    # East has led a heart and West has played the nine, so from ♥AQ84 only the queen will do.
    [ducking] = [each for each in explorer.home.mistakes.all() if each.chosen == "H4"]

    def try_with(card, *, hint=False):
        id = gone_to(do(address, "/practice", "deal", source="mistakes", mistake=ducking.id))[
            "game"
        ]
        assert "is-best" not in (page := get(address, TABLE, game=id)) and "gains" not in page
        for action in ["hint"] * hint + ["move", "rule"]:
            assert do(address, TABLE, action, game=id, move=card) == {"done": True}
        return explorer.home.games.get(id).is_right, explorer.home.mistakes.get(ducking.id).due

    assert try_with("H8") == (False, "2027-03-02")
    assert try_with("HQ") == (True, "2027-03-02")
    assert ducking.id not in [each.id for each in explorer.home.mistakes.due()]
    day[0] += datetime.timedelta(days=3)
    assert ducking.id in [each.id for each in explorer.home.mistakes.due()]
    assert try_with("HQ", hint=True) == (True, "2027-03-05")
    day[0] += datetime.timedelta(days=1)
    assert try_with("HQ") == (True, None)


def test_any_card_that_is_as_good_as_the_best_mends_a_mistake(explorer, tmp_path):
    """South is in 7NT, and throws the ace of spades under dummy's king."""
    deal = "N:K32.432.5432.432 JT98.JT9.JT9.JT9 AQ4.AKQ.AKQ.AKQ5 765.8765.876.876"
    (path := tmp_path / "slam.pbn").write_text(
        f'[Board "1"]\n[Dealer "S"]\n[Vulnerable "None"]\n[Deal "{deal}"]\n[Scoring "IMP"]\n'
        '[Declarer "S"]\n[Contract "7NT"]\n[Play "W"]\nS7 SK S8 SA\n*\n'
    )
    assert pbntools.read(path)["play"][0] == "S7 SK S8 SA"
    upload(explorer.address, "slam.pbn", path.read_bytes())
    finished(
        explorer.address, gone_to(do(explorer.address, "/review", "begin", seat="S"))["review"]
    )
    [mistake] = [each for each in explorer.home.mistakes.all() if each.chosen == "SA"]
    assert [mistake.is_mended_by(card) for card in ("S4", "SQ", "SA")] == [True, False, False]
    # Had dummy played low, the four would be the blunder, and the ace and the queen both fine.
    board = replace(mistake.board, played=tuple(CARDS[card] for card in ("S7", "S2", "S8")))
    other = replace(
        mistake, board=board, chosen="S4", judgement=replace(mistake.judgement, best=CARDS["SA"])
    )
    assert [other.is_mended_by(card) for card in ("S4", "SQ", "SA")] == [False, True, True]
