"""LIN's hands, calls and cards, spelled as PBN has them."""

import re

from pbntools.bridge.calls import SPELLINGS
from pbntools.bridge.cards import RANKS, SUITS, SYMBOLS_TO_LETTERS

# Calls need no space between them, so `pd` is two calls, and so are `dr` and `xxx`.
_WORDS = sorted((word for words in SPELLINGS.values() for word in words), key=len, reverse=True)
CALL = "|".join(["[1-7] ?(?:NT?|[SHDC♠♥♦♣])", "ALL ?PASS", "AP", "[X×](?=[X×]{2})", *_WORDS])
AWAITED = "?"  # A lesson puts it where the next call is due.

_SMALL = "X"
_CALL = re.compile(rf"(?:({CALL})([!*]?))|(\?)|([^\s?_-]+)")
_CARD = re.compile(r"[SHDC][2-9TJQKA]|\S+")
_NOT_IN_A_HAND = re.compile(r"[\s.:;_+–—-]")
# A damaged call must stay one unreadable word, so PBN's own marks become their wide twins.
_INERT = {ord(mark): ord(mark) + 0xFEE0 for mark in '{}[];%"*+=$!^'}


def calls_in(value: str, *, alerts: bool) -> list[str]:
    """Return the calls of an `mb` value in capitals. With `alerts`, one may end in `!`."""
    return [
        call.replace(" ", "")
        + ("!" if alerts and alert else "")
        + awaited
        + other.translate(_INERT)
        for call, alert, awaited, other in _CALL.findall(value)
    ]


def cards_in(value: str) -> list[str]:
    """Return the cards of a `pc` value in capitals."""
    return _CARD.findall(value.replace("10", "T"))


def hand_size(text: str) -> int:
    return len(re.findall("[2-9TJQKAX]", _plain(text)))


def deal_of(hands: list[str]) -> str:
    """Spell the hands of an `md` value, which start from South.

    As in BBO's viewer, three whole hands give the fourth, though some of its cards were left out.
    A hand that has an `x` for a small card is unknown.
    """
    spelled, sizes = [_hand(hand) for hand in hands], [hand_size(hand) for hand in hands]
    cards = [
        (suit, rank)
        for hand in spelled
        for suit, ranks in enumerate(hand.split("."))
        for rank in ranks.strip("-").replace(_SMALL, "")
    ]
    if len(set(cards)) == len(cards) and all(rank in RANKS for _, rank in cards):
        is_short = [size < 13 and sizes.count(13) == 3 for size in sizes]
        spelled = [
            "-" if short or _SMALL in hand else hand
            for hand, short in zip(spelled, is_short, strict=True)
        ]
    return "S:" + " ".join(spelled)


def _plain(hand: str) -> str:
    hand = _NOT_IN_A_HAND.sub("", hand.upper().translate(SYMBOLS_TO_LETTERS))
    return re.sub("10?", "T", hand)


def _hand(text: str) -> str:
    """Spell a hand as PBN does. Suits may come in any order, or be left out."""
    before, *suits = re.split("([SHDC])", _plain(text))
    ranks = dict.fromkeys(SUITS, "")
    for suit, cards in zip(suits[0::2], suits[1::2], strict=True):
        ranks[suit] += cards
    if before:
        return text
    return ".".join(ranks.values()) if any(ranks.values()) else "-"
