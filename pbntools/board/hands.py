"""Whole hands, as people type and paste them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pbntools.board.board import PlayedCard
from pbntools.board.typed import plain
from pbntools.bridge.cards import (
    RANKS,
    SMALL_CARDS,
    SUIT_NAMES,
    SUITS,
    Holdings,
    hand_text,
    spell,
    undealt,
)
from pbntools.bridge.seats import SEAT_NAMES, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark
from pbntools.core.words import counted, listed
from pbntools.query.predeal import SMALL, spelled_cards

_HOW = 'Write it as "south AJ965.K4.A83.Q72" or "south SAJ965 HK4 DA83 CQ72"'
_NAMES = "|".join(SEAT_NAMES).upper()
_ONE_HAND = re.compile(rf"\s*(?P<seat>{_NAMES}|[NESW](?=[\s:=]))[\s:=]*(?P<cards>.*)", re.DOTALL)
_RANKS = rf"[{RANKS}{SMALL}]"
# In "S AJ965 H K4 D A83 C Q72" the S is a suit, and the seat is missing.
_SPADES_FIRST = re.compile(rf"S[\s:]*(?:{_RANKS}|-)[^SHDC]*(?:[HDC][^SHDC]+){{1,3}}")
_HOLDING = re.compile(rf"[\s,]*(?:-+|(?:{_RANKS}[\s,]*)*)")
_DASH_WITHIN = re.compile(rf"(?<={_RANKS})-(?={_RANKS})")

Card = tuple[int, int, str]  # Seat, suit and rank.


def typed_hands(
    texts: Sequence[str], predealt: Holdings, play: Sequence[PlayedCard]
) -> tuple[int, Holdings]:
    """Return the seat of the first hand, and all the hands together with the `predealt` cards."""
    cards = [card for text in texts for card in _cards(text)]
    hands = predealt.copy()
    for seat, count in Counter(seat for seat, _, _ in cards).items():
        if count == 26:
            raise UsageError(f"{seat_name(seat)} is given two hands. Check the seats.")
        if count != 13:
            played = " It is the hand as dealt, with the cards since played." if play else ""
            raise UsageError(
                f"{seat_name(seat)}'s hand has {counted(count, 'card')}, not 13: "
                f"{_written(cards, seat)}.{played}"
            )
        if hands[seat].any():
            raise UsageError(f"{seat_name(seat)} has both a hand and predealt cards. Give one.")
    for seat, suit, rank in cards:
        if rank != SMALL:
            _place(hands, seat, suit, rank)
    _choose_small_cards(hands, Counter(card[:2] for card in cards if card[2] == SMALL), play)
    return cards[0][0], hands


def names_its_seat(text: str) -> bool:
    """Tell whether a typed hand begins by saying whose it is."""
    return bool(_ONE_HAND.fullmatch(plain(text))) and not _SPADES_FIRST.fullmatch(plain(text))


def _cards(text: str) -> list[Card]:
    """Read the cards of a text. It is tried as a predeal first, which may give several hands."""
    try:
        cards = list(spelled_cards(text))
    except UsageError:
        parts = filter(str.strip, re.split(rf"(?=\b(?:{_NAMES})\b)", plain(text)))
        cards = list(spelled_cards(" ".join(_respelled(part, text) for part in parts)))
    if not cards:
        raise UsageError(f"The hand {text!r:.60} has no cards. {_HOW}.")
    return [(seat, suit, rank) for _, seat, suit, rank in cards]


def _respelled(part: str, text: str) -> str:
    """Write one seat and its cards again, as a predeal has them."""
    part = re.sub(r"!(?=[SHDC])", "", part.replace("VOID", "-")).strip(" \t\n,;")
    hand = _ONE_HAND.fullmatch(part)
    if not hand or _SPADES_FIRST.fullmatch(part):
        raise UsageError(f"The hand {text!r:.60} does not begin with its seat. {_HOW}.")
    for holdings in _readings(hand["cards"]):
        if holdings and all(_HOLDING.fullmatch(ranks.strip()) for _, ranks in holdings):
            spelled = (suit + ("".join(re.findall(_RANKS, r)) or "-") for suit, r in holdings)
            return f"{hand['seat']}: {' '.join(spelled)}"
    raise UsageError(
        f"Cannot tell the four suits in {hand['cards']!r:.60}. Write the cards as AJ965.K4.A83.Q72 "
        "or SAJ965 HK4 DA83 CQ72."
    )


def _readings(cards: str) -> Iterator[list[tuple[str, str]]]:
    """Yield each way to pair suits with ranks: suits named before, after, or not at all."""
    if cards[:1] in SUITS:
        marked = re.findall(r"([SHDC])\s*:?([^SHDC]*)", _DASH_WITHIN.sub("", cards))
        yield [(suit, ranks.rstrip(" \t\n.,;/|")) for suit, ranks in marked]
    elif cards[-1:] in SUITS:
        yield [(suit, ranks) for ranks, suit in re.findall(r"([^SHDC]*)([SHDC])", cards)]
    for separator in (r"[.;/|\n]", ",", r"\s+", "-"):
        if len(holdings := re.split(separator, cards)) == len(SUITS):
            yield list(zip(SUITS, holdings, strict=True))


def _place(hands: Holdings, seat: int, suit: int, rank: str) -> None:
    card = 1 << RANKS.index(rank)
    for other in range(4):
        if hands[other, suit] & card:
            where = "to " if other == seat else f"to {seat_name(other)} and to "
            raise UsageError(f"{SUITS[suit]}{rank} is given twice: {where}{seat_name(seat)}.")
    hands[seat, suit] |= card


def _choose_small_cards(
    hands: Holdings, wanted: Counter[tuple[int, int]], play: Sequence[PlayedCard]
) -> None:
    """Make each x a small card that its holder has played, or else the lowest that nobody has."""
    for (seat, suit), count in wanted.items():
        own = sum({p.holding for p in play if (p.seat, p.suit) == (seat, suit)})
        gone = sum({p.holding for p in play if p.suit == suit})
        free = int(undealt(hands)[suit]) & SMALL_CARDS
        ranks = (spell(free & own) + spell(free & ~gone)[::-1])[:count]
        if len(ranks) < count:
            raise UsageError(
                f"{seat_name(seat)} has {count} x in {SUIT_NAMES[suit]}, but only "
                f"{counted(len(ranks), 'card')} below the ten can be. Name the honours."
            )
        for rank in ranks:
            _place(hands, seat, suit, rank)
    if wanted:
        seats = dict.fromkeys(seat for seat, _ in wanted)
        chosen = [f"{seat_name(s)} {hand_text(hands[s])}" for s in seats]
        remark(f"With small cards chosen for each x: {listed(chosen)}.")


def _written(cards: list[Card], seat: int) -> str:
    holdings = ("".join(rank for *at, rank in cards if at == [seat, suit]) for suit in range(4))
    return f"{'.'.join(holdings).replace(SMALL, 'x'):.60}"
