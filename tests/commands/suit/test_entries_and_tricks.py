"""Suit play when entries are few, or when only one number of tricks will do."""

import random
from fractions import Fraction

import pytest

import pbntools
from pbntools.core.errors import RefusalError, UsageError
from tests.commands.suit.by_hand import RANKS, deals
from tests.commands.suit.test_suit import by_tricks, chance, mean
from tests.commands.suit.with_entries import ReaderWithEntries, every_result

HANDS = ["south 43.AK65.A832.Q72", "north AKQ52.432.K4.J83"]


def test_a_long_suit_with_no_entry_is_ducked():
    """Five tricks come on the 3-2 break, which is 67.83%. Cashing two would strand the rest."""
    row = by_tricks("AKxxxx", "xx", entries=(0, 3))[5]
    assert 100 * row["probability"] == pytest.approx(67.83, abs=0.01)
    assert row["line"].startswith("Duck a round from South")


def test_a_finesse_that_cannot_be_repeated():
    """With one entry, the king must be onside and fall under the ace."""
    assert by_tricks("AQJ", "432", entries=(0, 2))[3]["fraction"] == "1/2"
    odds = deals("AQJ", "432")
    falls = sum(p for (*_, west), p in odds.items() if RANKS.index("K") in west and len(west) < 3)
    assert Fraction(by_tricks("AQJ", "432", entries=(0, 1))[3]["fraction"]) == falls


def test_a_blocked_suit_needs_an_entry():
    assert max(by_tricks("KQJ2", "A", entries=(1, 1))) == 4
    assert max(by_tricks("KQJ2", "A", entries=(0, 1))) == 1


def test_plenty_of_entries_are_free_entries():
    free, plenty = (pbntools.suit_play("J98", "AK32", entries=e) for e in (None, (13, 13)))
    assert free.drop("^.*_entries$").equals(plenty.drop("^.*_entries$"))


@pytest.mark.calibration
@pytest.mark.parametrize("seed", range(8))
def test_chances_and_their_words_against_brute_force(seed):
    rng = random.Random(seed)
    cards, length = rng.sample(RANKS, 9), rng.choice([5, 5, 6])
    north, south = "".join(cards[:length]), "".join(cards[length:])
    entries = rng.choice([(0, 1), (1, 0), (1, 1), (0, 2)])
    odds, frame = deals(north, south), pbntools.suit_play(north, south, entries=entries)
    results = every_result(tuple(odds), (None, *entries))
    stated = dict(frame.select("tricks", "fraction").iter_rows())
    for least in range(1, 8):
        assert max(chance(odds, each, least) for each in results) == Fraction(stated.get(least, 0))
    assert frame["best_mean"][0] == pytest.approx(max(mean(odds, each) for each in results))
    for row in frame.iter_rows(named=True):
        played = ReaderWithEntries(odds, entries).tricks(row["line"])
        assert chance(odds, played, row["tricks"]) == Fraction(row["fraction"]), row


def test_the_hand_that_won_the_last_trick_needs_no_entry():
    position = {"hand": HANDS, "contract": "3NT:S", "entries": (0, 0)}
    won_in_hand = pbntools.suit_play("S", **position, play="HQ H2 H7 HA")
    assert won_in_hand["tricks"][0] == 5
    assert "South is on lead" in pbntools.to_html(won_in_hand)
    with pytest.raises(RefusalError, match="can get the lead"):
        pbntools.suit_play("S", **position, play="HQ H2 H7 H5")


def test_the_tricks_wanted_are_the_only_row_and_lead_the_page(cli):
    wanted = pbntools.suit_play("J98", "AK32", tricks=3)
    assert wanted.equals(pbntools.suit_play("J98", "AK32").filter(tricks=3))
    said = " ".join(cli("suit", "J98", "AK32", "--tricks", "3").out.split())
    assert "For 3 tricks: cash the ace, then low to the nine. It succeeds 78.26%" in said
    with pytest.raises(RefusalError, match="No line makes 5 tricks"):
        pbntools.suit_play("J98", "AK32", tricks=5)


@pytest.mark.parametrize(
    "options", [{"entries": 1}, {"entries": "11"}, {"entries": (1, -1)}, {"tricks": 0}]
)
def test_entries_and_tricks_that_make_no_sense(options):
    with pytest.raises(UsageError):
        pbntools.suit_play("AQ", "32", **options)


@pytest.mark.parametrize("auction", [{"contract": "4S:W"}, {"dealer": "W", "calls": "1NT AP"}])
def test_the_defenders_are_given_no_line(auction):
    with pytest.raises(UsageError, match="West declares, so North-South are defending"):
        pbntools.suit_play("S", hand=HANDS, **auction)
