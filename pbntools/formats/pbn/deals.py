"""Deal tags to holdings."""

import re
from dataclasses import dataclass
from functools import reduce

import numpy as np

from pbntools.bridge.cards import (
    LENGTH,
    RANKS,
    SUITS,
    WHOLE_SUIT,
    Holdings,
    holding,
    spell,
    undealt,
)
from pbntools.bridge.seats import NORTH, SEATS, clockwise, from_seat, seat_name, steps_to
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Buffer, Ints, Mask
from pbntools.formats.problems import quoted

_HAND_BYTES = 13 + 4  # Its cards, and the mark before each suit.
_MARKS = np.frombuffer(b":... ... ... ...", dtype=np.uint8)
_BIT = np.zeros(256, dtype=np.uint16)
_BIT[list((RANKS + RANKS.lower()).encode())] = [holding(rank) for rank in RANKS] * 2
_SEAT = np.full(256, -1)
_SEAT[list("".join(SEATS).encode())] = range(4)
_LETTERED = re.compile(r"[S♠]([^.]*?)\.?[H♥]([^.]*?)\.?[D♦]([^.]*?)\.?[C♣]([^.]*)")


class _BadDeal(Exception):
    """A deal that cannot be, with the reason."""


@dataclass(frozen=True)
class Deals:
    holdings: Holdings
    known: Mask


def read_deals(games: Games) -> Deals:
    starts, ends = games.value_spans("Deal")
    holdings = np.zeros((len(games), 4, 4), dtype=np.uint16)
    known = np.zeros(len(games), dtype=bool)
    no_fourth = (games.raw.codes[ends - 2] == ord(" ")) & (games.raw.codes[ends - 1] == ord("-"))
    for given, lengths in ((4, ends - starts), (3, ends - starts - 2 * no_fourth)):
        if len(tidy := np.flatnonzero(lengths == 1 + given * _HAND_BYTES)):
            holdings[tidy], known[tidy] = _tidy_deals(games.raw, starts[tidy], given)

    for game in np.flatnonzero(~known & (ends > starts)).tolist():
        text = games.raw.data[starts[game] : ends[game]].decode().strip().upper()
        try:
            hands = _hands(text) if text not in ("", "?", "-") else None
        except _BadDeal as fault:
            games.flag(game, "Deal", "bad-deal", str(fault))
        else:
            if hands is not None:
                holdings[game], known[game] = hands, True
    holdings[~known] = 0
    for game in np.flatnonzero((holdings[:, 0] == WHOLE_SUIT).view(np.uint32)).tolist():
        message = (
            "North holds a whole suit. Archives put such a deal in place of one that was lost."
        )
        games.flag(game, "Deal", "suspect-deal", message)
    return Deals(holdings, known)


def _tidy_deals(buffer: Buffer, starts: Ints, given: int) -> tuple[Holdings, Mask]:
    """Read at once the sound deals that give so many hands plainly. `_hands` judges the others."""
    first_seat, suits = _SEAT[buffer.codes[starts]], 4 * given
    text = buffer.rows(starts + 1, given * _HAND_BYTES)
    bits = _BIT.take(text)
    is_mark = bits == 0
    sound = (first_seat >= 0) & (np.count_nonzero(is_mark, axis=1) == suits)
    if not sound.all():
        is_mark[~sound] = np.arange(given * _HAND_BYTES) < suits
    marks = np.flatnonzero(is_mark)
    sound &= (text.ravel()[marks].reshape(-1, suits) == _MARKS[:suits]).all(axis=1)
    sound &= (text[:, ::_HAND_BYTES] == _MARKS[:suits:4]).all(axis=1)  # So each has thirteen cards.

    running = np.cumsum(bits.ravel(), dtype=np.uint16)
    hands = np.diff(running.take(marks), append=running[-1:]).view(np.uint64).reshape(-1, given)
    seen = reduce(np.bitwise_or, hands.T)
    sound &= np.bitwise_count(seen) == 13 * given  # A card given twice would leave fewer.
    if given == 3:
        pack = np.full(4, WHOLE_SUIT, dtype=np.uint16).view(np.uint64)
        hands = np.column_stack([hands, pack ^ seen])
    from_north = from_seat(hands, steps_to(np.full(1, NORTH), start=first_seat))
    return from_north.view(np.uint16).reshape(-1, 4, 4), sound


def _hands(text: str) -> Holdings | None:
    """Return the deal, or None for a sound one that does not give all the cards."""
    seat, colon, rest = (part.strip() for part in text.partition(":"))
    if not colon or seat not in SEATS:
        raise _BadDeal(f"The deal {quoted(text)} does not start with a seat, as in N:.")
    written = rest.replace("10", "T").split()
    if len(written) > 4:
        raise _BadDeal(f"The deal has {len(written)} hands, not four.")
    hands = np.zeros((4, 4), dtype=np.uint16)
    for step, hand in enumerate(written):
        player = clockwise(SEATS.index(seat), step)
        hands[player] = _hand(hand, seat_name(player))

    seen = np.bitwise_or.accumulate(hands)
    for suit, twice in zip(
        SUITS, np.bitwise_or.reduce(hands[1:] & seen[:-1]).tolist(), strict=True
    ):
        if twice:
            raise _BadDeal(f"The card {suit}{spell(twice)[0]} is in two hands.")
    sizes = LENGTH[hands].sum(axis=1).tolist()
    if len(set(sizes) - {0}) > 1 or max(sizes) > 13:
        counts = ", ".join(f"{seat} {size}" for seat, size in zip(SEATS, sizes, strict=True))
        raise _BadDeal(f"The hands do not have 13 cards each: {counts}.")
    if sizes.count(13) < 3:
        return None
    hands[sizes.index(min(sizes))] |= undealt(hands)
    return hands


def _hand(text: str, player: str) -> list[int]:
    if text in ("-", "?"):
        return [0] * 4
    lettered = _LETTERED.fullmatch(text) if len(text) < 100 else None
    suits = [suit.strip("-–—") for suit in (lettered.groups() if lettered else text.split("."))]
    if len(suits) != 4:
        raise _BadDeal(f"{player}'s hand {quoted(text)} has {len(suits)} suits, not four.")
    for name, ranks in zip(SUITS, suits, strict=True):
        if strange := next((rank for rank in ranks if rank not in RANKS), None):
            raise _BadDeal(f"{player}'s hand has {quoted(strange)}, which is not a card.")
        if twice := next((rank for rank in RANKS if ranks.count(rank) > 1), None):
            raise _BadDeal(f"{player}'s hand has the card {name}{twice} twice.")
    return [holding(ranks) for ranks in suits]
