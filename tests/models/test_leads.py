import numpy as np
import pytest

from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARDS, holding, holds
from pbntools.models.file import load
from pbntools.models.leads import lead_chances, lead_features, lead_index


def hand(text):
    return np.array([[holding(ranks) for ranks in text.split(".")]], dtype=np.uint16)


def auction(text):
    return np.array([CALLS.index(call) for call in f"{text} Pass Pass Pass".split()], dtype=np.int8)


def chances(cards, calls):
    return {
        name: lead_chances(load(None).leads, hand(cards), auction(calls), card)[0]
        for name, card in CARDS.items()
        if holds(hand(cards)[0], card)
    }


def test_cards_are_counted_from_the_top_of_each_suit():
    cards = np.array([CARDS[name] for name in ("SA", "S2", "HJ", "C2")])
    assert lead_index(hand("AJT32.JT832.32.2").repeat(4, axis=0), cards).tolist() == [0, 4, 13, 39]


def test_who_dealt_changes_nothing():
    cards = hand("AJT32.JT832.32.2")
    first, later = (lead_features(cards, auction(c)[None]) for c in ("1H X 2H", "Pass 1H X 2H"))
    assert (first == later).all()


@pytest.mark.parametrize(
    ("cards", "calls", "textbook"),
    [
        ("QJT94.832.K4.752", "1NT Pass 3NT", ["SQ", "SJ"]),
        ("8642.5.Q973.J752", "1H Pass 2H 2S 4H", ["S2", "S4", "S6", "S8"]),  # Partner's suit.
        ("A42.5.Q9763.J752", "1S Pass 2S Pass 4S", ["H5"]),
    ],
)
def test_the_textbook_lead_is_the_likeliest(cards, calls, textbook):
    found = chances(cards, calls)
    assert sum(found.values()) == pytest.approx(1)
    assert sum(found[card] for card in textbook) > 0.6
