"""Every function and operator, against the real `dealer` on the deals that it dealt."""

import random
import shutil
import subprocess

import numpy as np
import pytest

import pbntools
from pbntools.bridge.cards import holding
from tests.invented import from_deals, value_on

DEALER = shutil.which("dealer") or shutil.which("dealer", path="/usr/games")
pytestmark = [
    pytest.mark.skipif(not DEALER, reason="dealer is not installed"),
    pytest.mark.filterwarnings("ignore:As in dealer"),
]

SEATS = ("north", "east", "south", "west")
SUITS = ("spades", "hearts", "diamonds", "clubs")
COUNTS = (
    *("hcp", "hcps", "control", "controls", "loser", "losers", "c13"),
    *("ten", "tens", "jack", "jacks", "queen", "queens", "king", "kings", "ace", "aces"),
    *(f"top{n}" for n in range(2, 6)),
    *(f"pt{n}" for n in range(10)),
)


def ask_dealer(expressions, *, script="", deals=200):
    """The deals, and each expression's value on each."""
    values = ', " ", '.join(expressions)
    program = f'{script}\nproduce {deals}\naction printoneline, printes({values}, "\n")\n'
    done = subprocess.run([DEALER, "-v", "-s", "7"], input=program, capture_output=True, text=True)
    assert done.returncode == 0 and not done.stderr, done.stderr
    words = np.array(done.stdout.split()).reshape(deals, 8 + len(expressions))
    hands = [[[holding(s) for s in hand.split(".")] for hand in row] for row in words[:, 1:8:2]]
    return np.array(hands, dtype=np.uint16), words[:, 8:].astype(int).T


def agree(expressions, *, script="", only_dealer="", deals=200):
    dealt, values = ask_dealer(expressions, script=f"{only_dealer}\n{script}", deals=deals)
    records = from_deals(dealt)
    for text, expected in zip(expressions, values, strict=True):
        ours = value_on(dealt, f"{script}\ncondition {text}")
        assert ours.known is None or ours.known.all()
        assert ours.numbers.astype(int).tolist() == expected.tolist(), text
        met = records.select(pbntools.where(f"{script}\ncondition {text}")).to_series()
        assert met.to_list() == (expected != 0).tolist(), text


@pytest.mark.parametrize("seat", SEATS)
def test_counts_and_lengths(seat):
    suits = [*SUITS, *(suit[:-1] for suit in SUITS)]
    agree(
        [f"{name}({seat})" for name in (*COUNTS, *suits, "cccc")]
        + [f"{name}({seat}, {suit})" for name in (*COUNTS, "quality") for suit in suits[2:6]]
    )


@pytest.mark.parametrize(
    "cards", ["", "S65432", "SAKQ5432, HT9", "SJT9876543", "S98765432, HK", "HAQ8765432, CQ"]
)
def test_valuations_of_freak_hands(cards):
    agree(
        [f"{name}({seat})" for name in ("cccc", "losers") for seat in SEATS]
        + [f"quality({seat}, {suit})" for seat in SEATS for suit in SUITS],
        only_dealer=cards and f"predeal north {cards}",
        deals=2000,
    )


def test_every_card():
    agree([f"hascard(west, {rank}{suit})" for rank in "23456789TJQKA" for suit in "SHDC"])


def test_shapes():
    lists = [
        *("4333", "any 4333", "any 4333 + any 4432 + any 5332", "5xxx", "xx4x", "xxx2", "any 0xxx"),
        *("any 4333 + any 4432 - 4xxx", "any 4432 - 4xxx + 4234", "xxxx - 4xxx - x4xx", "any 55xx"),
        *("any 4333 + 54xx - any 0xxx", "4234 3334 any 5431", "-4333", "+4333", "4xxx-any 1xxx"),
        *("xxxx-any 4333-any 4432+4xxx", "any 43xx", "x45x + x46x", "any 7xxx + any 8xxx"),
    ]
    agree([f"shape({SEATS[i % 4]}, {shapes})" for i, shapes in enumerate(lists)], deals=2000)


def test_scores_and_imps():
    tricks = "(hcp(north) + spades(east)) % 14"
    contracts = [f"x{level}{strain}" for level in range(1, 8) for strain in "CDHSN"]
    agree([f"score({vul}, {bid}, {tricks})" for vul in ("nv", "vul") for bid in contracts])
    agree(["imp(score(nv, x2S, 6 + aces(north)) - score(nv, x1N, 5 + kings(south)))"])


def test_imps_follow_the_laws_where_dealer_slips():
    by_law_78 = {42: 9} | dict.fromkeys(range(120, 130), 15)
    agree([f"imps({t} * 10)" for t in range(-420, 420) if abs(t) not in by_law_78], deals=1)
    dealt, _ = ask_dealer(["1"], deals=1)
    for tens, imps in by_law_78.items():
        assert value_on(dealt, f"imps({tens * 10})").numbers[0] == imps
    agree([f"imps({points})" for points in range(-60, 100)], deals=1)


@pytest.mark.calibration
def test_operators_in_random_expressions():
    choose = random.Random(1).choice
    atoms = ["hcp(north)", "spades(east)", "losers(south)", "aces(west)", "0", "1", "3", "-2", "40"]
    joins = ["+", "-", "*", "<", "<=", ">", ">=", "==", "!=", "and", "or", "&&", "||"]

    def write(depth):
        if not depth:
            return choose(atoms)
        a, b, c = (write(choose(range(depth))) for _ in range(3))
        divisor = choose(["2", "7", "-3", "(clubs(north) + 1)"])
        return choose(
            [f"{a} {choose(joins)} {b}"] * 3
            + [f"({a} {choose(joins)} {b}) {choose(joins)} {c}", f"{a} ? {b} : {c}"]
            + [f"{choose(['not ', '!'])}{a}", f"({a} - {b}) {choose('/%')} {divisor}"]
            + [f"{a} {choose('/%')} {divisor}"]
        )

    agree([write(4) for _ in range(400)], deals=50)


def test_definitions_and_comments():
    script = """# A comment on a line of its own
        fit = spades(north) + spades(south)  // and one at the end of a line
        Fit = hearts(north) /* and one that
        spans lines */ + hearts(south)
        points = hcp(north) + hcp(south)
        lho = hcp(west)
        best = fit > Fit ? fit : Fit"""
    agree(["best", "best >= 8 and points > 24", "fit * fit - lho"], script=script)


def test_other_point_counts():
    agree(["hcp(north)", "hcp(east, hearts)", "controls(south)"], script="pointcount 9 6 3 2 1")
    agree(["early", "hcp(west)"], script="early = hcp(north)\npointcount 7 5 3 1")


@pytest.mark.parametrize("number", range(6))
def test_alternate_counts(number):
    # Its manual says that altcount N changes ptN, as ours does. The program needs N + 2.
    count = f"pt{number}(north) + 100 * pt{number}(east, clubs)"
    dealt, (theirs,) = ask_dealer([count], script=f"altcount {number + 2} 13 9 5 2 1 1")
    ours = value_on(dealt, f"altcount {number} 13 9 5 2 1 1 condition {count}")
    assert ours.numbers.tolist() == theirs.tolist()


def test_rnd_has_the_same_range():
    dealt, (theirs,) = ask_dealer(["rnd(6)"], deals=500)
    assert set(value_on(dealt, "rnd(6)").numbers) == set(theirs)
