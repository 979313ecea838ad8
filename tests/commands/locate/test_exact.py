"""Positions with a contract and no calls."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

import pbntools

RANKS = "23456789TJQKA"
NINE = ["south AKJT9.A2.A32.AK2", "north 8765.K43.K54.Q43"]


def chance(frame, **row):
    return frame.filter(**row)["probability"].item()


@pytest.mark.parametrize(
    "hands",
    [
        ["south AKQJ.A32.A32.AK2", "north T987.K54.K54.Q43"],
        ["south AKQ5.A32.A32.AK2", "north J432.K54.K54.Q43"],
        ["south AKQ8.A32.A32.AK2", "north JT63.K54.K54.Q43"],
    ],
)
def test_five_missing_split_3_2_more_often_once_both_have_followed(hands):
    ours = [hand.split()[1].split(".")[0] for hand in hands]
    lead, follow = [rank for rank in RANKS if rank not in "".join(ours)][:2]
    play = f"S{lead} S{ours[1][-1]} S{follow} SA"
    frame = pbntools.locate(hand=hands, contract="4S:S", play=play)
    three_two = sum(chance(frame, seat="W", suit="S", length=length) for length in (2, 3))
    assert three_two == pytest.approx(0.7059, abs=5e-5)


def test_nine_never():
    position = {"hand": NINE, "contract": "6S:S", "play": "S2 S5 S3 SA SJ S4"}
    frame = pbntools.locate(**position)
    assert chance(frame, card="SQ", seat="E") == pytest.approx(12 / 23)
    assert frame["probability"].equals(frame["low"]) and set(frame["method"]) == {"exact"}
    assert pbntools.chance("hascard(east, QS)", **position)["fraction"].item() == "12/23"


def test_the_second_finesse_by_restricted_choice():
    hands = ["south 8754.A2.A32.AK32", "north AJT96.K43.K5.Q54"]
    # East has won with the king and West has followed low twice. Only the spades are looked at.
    frame = pbntools.locate(hand=hands, contract="6S:S", play="S2 SJ SK S4")
    drop, finesse = (
        pbntools.chance(event, hand=hands, contract="6S:S", play="S2 SJ SK S4")["probability"][0]
        for event in ("spades(east) == 2 and hascard(east, QS)", "spades(east) == 1")
    )
    assert finesse / (finesse + drop) == pytest.approx(11 / 17)
    assert chance(frame, seat="E", suit="S", length=1) == pytest.approx(finesse)


@pytest.mark.parametrize(("fallen", "last"), [("TJ", "9"), ("T9", "J")])
def test_with_two_of_three_equals_fallen_the_finesse_is_nearly_three_to_one(fallen, last):
    """East would play these two 1 time in 2 from them alone, and 1 in 6 with the third."""
    play = "D7 DK D8 D2 SA S{} S2 S6 SK S{} S3 S5 H4 H7 HA H8 S4 S7".format(*fallen)
    hands = ["south 432.A32.A32.AK32", "north AKQ8.K54.K54.Q54"]
    frame = pbntools.locate(hand=hands, contract="6NT:S", play=play)
    assert chance(frame, card=f"S{last}", seat="W") == pytest.approx(30 / 41, abs=0.005)


def test_an_honour_led_does_not_put_the_next_with_partner():
    hands = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
    frame = pbntools.locate(hand=hands, contract="4S:S", play="HQ")
    assert chance(frame, card="HJ", seat="W") == pytest.approx(12 / 25)


def test_a_small_card_says_nothing_of_which_others_its_player_holds():
    hands = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
    frame = pbntools.locate(hand=hands, contract="4S:S", play="H9 H3 HT HK SA S3 S2 H2")
    chances = [chance(frame, card=card, seat="W") for card in ("H8", "H7", "H6")]
    assert chances == pytest.approx([chances[0]] * 3)


def test_with_no_play_it_is_the_table_of_splits():
    frame = pbntools.locate(hand=["south AKQJ.A32.A32.AK2", "north T987.K54.K54.Q43"])
    assert chance(frame, seat="E", suit="S", length=2) == pytest.approx(39 / 115)


def test_one_hand_alone_gives_the_hypergeometric():
    frame = pbntools.locate(hand="west AKQJT98765.2.2.2")
    assert chance(frame, seat="N", suit="S", length=3) == pytest.approx(13 * 12 * 11 / 39 / 38 / 37)
    points = frame.filter(kind="hcp", seat="E")
    assert points["hcp"].dot(points["probability"]) == pytest.approx(10)


@pytest.mark.calibration
def test_a_condition_is_counted_exactly_too():
    frame = pbntools.locate(hand=NINE, contract="6S:S", where="hearts(west) == 6")
    assert chance(frame, card="SQ", seat="W") == pytest.approx(7 / 18)
    assert frame.filter(card="SQ", seat="W").select("textbook", "method").row(0) == (
        pytest.approx(0.5),
        "exact",
    )


def played_at_random(rng, cards):
    """A deal in notrump by South, and its first cards as (seat, card)."""
    pack = [suit + rank for suit in "SHDC" for rank in RANKS]
    rng.shuffle(pack)
    deal = [set(pack[seat::4]) for seat in range(4)]
    left, play, seat = [set(hand) for hand in deal], [], 3
    while len(play) < cards:
        trick = play[len(play) // 4 * 4 :]
        following = [card for card in left[seat] if trick and card[0] == trick[0][1][0]]
        trick.append((seat, rng.choice(sorted(following or left[seat]))))
        play.append(trick[-1])
        left[seat].remove(play[-1][1])
        seat = (seat + 1) % 4
        if len(trick) == 4:
            seat = max(trick, key=lambda p: (p[1][0] == trick[0][1][0], RANKS.index(p[1][1])))[0]
    return deal, play


def likelihood(deal, play, unseen):
    """The manual's rule, card by card."""
    left, weight = [set(hand) for hand in deal], Fraction(1)
    for first in range(0, len(play), 4):
        trick = play[first : first + 4]
        for seat, card in trick:
            suit = card[0]
            if suit != trick[0][1][0] and any(c[0] == trick[0][1][0] for c in left[seat]):
                return 0
            ranked = [c for c in (suit + rank for rank in RANKS) if any(c in hand for hand in left)]
            ours = [n for n, c in enumerate(ranked) if c in left[seat] | left[(seat + 2) % 4]]
            groups, small = [[]], []
            for other in ranked:
                if other not in left[seat]:
                    groups.append([])
                else:
                    (small if other[1] in "2345678" else groups[-1]).append(other)
            theirs = [[c[1] for c in deal[(seat + n) % 4] if c[0] == suit] for n in (1, 3)]
            tops = sum(rank in "TJQKA" for hand in theirs for rank in hand)
            guards = "8" in theirs[0] + theirs[1] and tops < max(map(len, theirs))
            small += [suit + "9"] * ([suit + "9"] in groups and not guards)
            if (seat, card) == trick[0] and card[1] in "TJQKA":
                groups = [[card]]
            if ours[-1] - ours[0] < len(ours):
                small = [c for c in ranked if c in left[seat]]
            if seat in unseen:
                weight /= len(next(group for group in [small, *groups] if card in group))
        for seat, card in trick:
            left[seat].remove(card)
    return weight


def shares(cards, rooms):
    if not rooms:
        yield []
        return
    for some in combinations(sorted(cards), rooms[0]):
        yield from ([set(some), *rest] for rest in shares(cards - set(some), rooms[1:]))


def spelled(seat, hand):
    return f"{'NESW'[seat]}: " + ".".join("".join(c[1] for c in hand if c[0] == s) for s in "SHDC")


@pytest.mark.calibration
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("seen", "cards"), [((2, 0), 34), ((1, 0), 37), ((3,), 43)])
def test_small_endings_agree_with_brute_force(seed, seen, cards):
    deal, play = played_at_random(random.Random(seed), cards)
    unseen = [seat for seat in range(4) if seat not in seen]
    gone = [{card for player, card in play if player == seat} for seat in range(4)]
    hidden = set().union(*(deal[seat] - gone[seat] for seat in unseen))
    expected, total = Counter(), 0
    for rests in shares(hidden, [13 - len(gone[seat]) for seat in unseen]):
        layout = list(deal)
        for seat, rest in zip(unseen, rests, strict=True):
            layout[seat] = gone[seat] | rest
        total += (weight := likelihood(layout, play, unseen))
        for seat in unseen:
            hand, name = layout[seat], "NESW"[seat]
            facts = [*hand, *((suit, sum(c[0] == suit for c in hand)) for suit in "SHDC")]
            facts.append(sum("JQKA".find(card[1]) + 1 for card in hand))
            expected.update({(name, fact): weight for fact in facts})

    position = {
        "hand": [spelled(seat, deal[seat]) for seat in seen],
        "contract": "1NT:S",
        "play": [card for _, card in play],
    }
    frame = pbntools.locate(**position)
    assert frame.filter(kind="card").height == len(hidden) * len(unseen)
    for row in frame.iter_rows(named=True):
        fact = {"card": row["card"], "length": (row["suit"], row["length"]), "hcp": row["hcp"]}
        assert row["probability"] == pytest.approx(expected[row["seat"], fact[row["kind"]]] / total)

    card, name = min(hidden), "NESW"[unseen[0]]
    player = ("north", "east", "south", "west")[unseen[0]]
    answer = pbntools.chance(f"hascard({player}, {card[::-1]})", **position, n=1500, seed=1)
    if len(unseen) == 2:
        assert Fraction(answer["fraction"].item()) == expected[name, card] / total
    else:
        assert answer["probability"].item() == pytest.approx(expected[name, card] / total, abs=0.05)
