"""Cards placed before the deal: `south SAQ542, HKJ87`, `south AQ542.KJ87.32.AK`, or a PBN deal."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from pbntools.bridge.cards import LENGTH, SUITS, SYMBOLS_TO_LETTERS, Holdings, holding
from pbntools.bridge.seats import SEAT_NAMES, SEATS, clockwise, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.words import counted
from pbntools.query.condition_words import mistake

Predeal = str | Sequence[str] | None

SMALL = "X"  # Any small card, in a whole hand.

_RANK = f"10|[2-9TJQKA{SMALL}]"
_ITEM = re.compile(
    rf"""(?:(?P<seat>{"|".join(SEAT_NAMES)})\b\s*[:=]?|(?P<initial>[NESW])\s*[:=])
    |(?:(?P<hand>(?:(?:(?:{_RANK})*|-)\.){{3}}(?:(?:{_RANK})*|-)|-)
       |(?P<suit>[SHDC♠♥♦♣])(?:(?P<ranks>(?:{_RANK})+)|-)
       |predeal
       )(?![^\s,;])
    |(?P<mistake>[^\s,;]+)""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_HOW = 'Write it as "south SAQ542, HKJ87" or "south AQ542.KJ87.32.AK", with no x'


def predealt(predeal: Predeal) -> Holdings:
    """Return the predealt cards as holdings, by (seat, suit)."""
    hands = np.zeros((4, 4), dtype=np.uint16)
    for text in predeal_texts(predeal):
        cards = list(spelled_cards(text))
        if not cards:
            raise UsageError(f"The predeal {text!r:.60} places no card. {_HOW}.")
        for place, seat, suit, rank in cards:
            if rank == SMALL:
                raise mistake(text, place, f"Name this card. {_HOW}")
            card = holding(rank)
            if (hands[:, suit] & card).any():
                raise mistake(text, place, f"{SUITS[suit]}{rank} is predealt twice. Give it once")
            if LENGTH[hands[seat]].sum() == 13:
                whose = seat_name(seat)
                raise mistake(text, place, f"This is {whose}'s 14th card. A hand has 13")
            hands[seat, suit] |= card
    for text in predeal_texts(predeal):
        _warn_of_short_hands(text, hands)
    return hands


def _warn_of_short_hands(text: str, hands: Holdings) -> None:
    """Warn of a hand with four suits but under 13 cards, as a card was probably dropped."""
    suits = {(seat, suit) for _, seat, suit, _ in spelled_cards(text)}
    for seat in sorted({seat for seat, _ in suits}):
        in_four_suits = all((seat, suit) in suits for suit in range(4)) or seat in _dotted(text)
        if in_four_suits and (count := int(LENGTH[hands[seat]].sum())) < 13:
            warn(
                f"{seat_name(seat)} is predealt {counted(count, 'card')}, not 13. "
                "The rest of that hand is dealt at random."
            )


def _dotted(text: str) -> set[int]:
    """Return the seats whose cards are written as a whole hand, with dots between the suits."""
    return {seat for seat, item in _holdings(text) if "." in item[0]}


def predeal_texts(predeal: Predeal) -> list[str]:
    if predeal is None:
        return []
    texts = [predeal] if isinstance(predeal, str) else predeal
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise UsageError(f"A predeal is text, not {predeal!r:.60}. {_HOW}.")
    return list(texts)


def spelled_cards(text: str) -> Iterator[tuple[int, int, int, str]]:
    """Yield each card's place in the text, seat, suit and rank."""
    for seat, item in _holdings(text):
        first = SUITS.index((item["suit"] or SUITS[0]).upper().translate(SYMBOLS_TO_LETTERS))
        for rank in re.finditer(_RANK, item[0].upper()):
            suit = first + item[0].count(".", 0, rank.start())
            yield item.start() + rank.start(), seat, suit, rank[0].replace("10", "T")


def _holdings(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Yield each suit or whole hand in the text, with the seat that holds it."""
    seat, has_hand = None, False
    for item in _ITEM.finditer(text):
        if item["mistake"]:
            cure = "For a suit's length, use a condition" if "(" in item[0] else _HOW
            raise mistake(text, item.start(), f"Expected a seat or cards. {cure}")
        if named := item["seat"] or item["initial"]:
            seat, has_hand = SEATS.index(named[0].upper()), False
        elif item["hand"] or item["suit"]:
            if seat is None:
                raise mistake(text, item.start(), f"Name the seat before its cards. {_HOW}")
            # As in PBN, whole hands that follow one another go round the table.
            if item["hand"]:
                seat, has_hand = clockwise(seat, int(has_hand)), True
            yield seat, item
