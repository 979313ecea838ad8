"""Each meaning is tried on hands that were counted by eye."""

import numpy as np
import pytest

from pbntools.agreements.clauses import read_meaning
from pbntools.agreements.hands import fits
from pbntools.agreements.meaning import Context
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import HEARTS, SPADES, holding

HANDS = {
    "flat 13": "KQ72.A53.KJ4.983",
    "flat 16": "AQ7.KJ53.KQ42.J8",
    "weak diamonds": "72.84.KQJ953.Q83",
    "five hearts 8": "Q2.KJ953.Q842.83",
    "both majors 12": "AQ853.KQJ42.7.83",
    "short clubs 11": "KJ83.A742.K952.6",
}


def fitting(text, call="2D", **context):
    meaning = read_meaning(text, Context(CALLS.index(call), **context))
    assert not meaning.unread
    hands = np.uint16([[holding(suit) for suit in hand.split(".")] for hand in HANDS.values()])
    return {name for name, fit in zip(HANDS, fits(meaning.test, hands), strict=True) if fit}


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        (
            [
                "15-17 HCP; balanced",
                "15-17, bal",
                "15--17 BAL",
                "15 – 17 hcp, Balanced.",
                "15-17 NT",
            ],
            {"flat 16"},
        ),
        (
            ["6 D; 5-10 HCP", "6!d 5-10", "6♦, 5 to 10 points", "6 diamonds; HCP 5-10", "6d,5-10"],
            {"weak diamonds"},
        ),
        (
            ["Weak two -- 6 D", "Weak two – 6 D", "6 cards in D", "6-card diamond", "exactly 6 D"],
            {"weak diamonds"},
        ),
        (["5+ H", "5+!h", "at least 5 hearts", "5-6 H"], {"five hearts 8", "both majors 12"}),
        (
            ["no 4M", "3- H; 3- S", "no major", "no 4-card major", "no 4cM", "denies 4 M"],
            {"weak diamonds"},
        ),
        (
            ["5+ M", "5 H or 5 S, 8+ HCP", "5+ in a major", "more than 4 M"],
            {"five hearts 8", "both majors 12"},
        ),
        (["55 MM", "5-5 majors", "5!s-5!h", "5=5=1=2", "55(21)", "5521"], {"both majors 12"}),
        (["1- C", "singleton C", "SPL !c", "4441"], {"short clubs 11"}),
        (
            ["8- HCP", "0-8", "at most 8 HCP", "<9 HCP", "max 8 HCP", "0-8 any"],
            {"weak diamonds", "five hearts 8"},
        ),
        (["13+", "13+HCP"], {"flat 13", "flat 16"}),
        (["15+ total points"], {"flat 16", "both majors 12"}),
        (["twice rebiddable D"], {"weak diamonds"}),
        (["6+ D or 16+ HCP", "a) 6+ D\nb) 16+ HCP"], {"weak diamonds", "flat 16"}),
        (["4+ S; {controls(hand) > 3}"], {"flat 13", "short clubs 11"}),
        (["0 aces", "no stopper in S; 2- S"], {"weak diamonds", "five hearts 8"}),
        (["12-14 HCP -- balanced"], {"flat 13"}),
    ],
)
def test_every_spelling_of_a_meaning_fits_the_same_hands(spellings, expected):
    for text in spellings:
        assert fitting(text) == expected, text


def test_letters_stand_for_the_suits_of_the_auction():
    hearts = {"letters": (("M", HEARTS),)}
    assert fitting("5 M; 2 oM", **hearts) == {"five hearts 8"}
    assert fitting("{M(hand) > oM(hand) + 1}", **hearts) == {"five hearts 8"}
    spades = {"letters": (("T", SPADES),)}
    assert fitting("2 key cards; no trump queen", **spades) == {"short clubs 11"}
    assert fitting("2 or 5 key cards; the trump queen", **spades) == {"flat 13"}


def test_points_may_be_counted_from_what_has_been_promised():
    assert fitting("23-24 HCP together", partners_hcp=12) == {"both majors 12", "short clubs 11"}
    assert fitting("maximum", own_hcp=(12, 14)) == {"flat 13"}
    assert fitting("to play", "2H", is_own_suit=True) == {"five hearts 8", "both majors 12"}


@pytest.mark.parametrize(
    "text",
    [
        "5+ H, INV",
        "usually 5+ H",
        "15-17 HPC",
        "5-5",
        "5-7",
        "6+",
        "1430",
        "11-17(18)",
        "5 H or 5 S 6-10 HCP",
        "12-14, BAL or 18+",
        "6+ C or 5-5 mm FG",
        "5 H and 4 C or 4 D",
        "no 4 H or 4 S",
        "5 S, 4 H or 6 S",
        "5-4 M",
        "artificial",
        "natural",
        "maximum",
        "25+ HCP together",
        "2 key cards",
        "no 3M",
        "4+ oM",
        "5+ H; 14+ tot",
    ],
)
def test_what_is_uncertain_counts_for_nothing(text):
    meaning = read_meaning(text, Context(CALLS.index("2D"), named_suits=frozenset([HEARTS])))
    assert meaning.unread and not meaning.test and meaning.words == text
