"""The cards of the suit that are in play: as typed, or as a position leaves them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbntools.board.board import Position
from pbntools.bridge.cards import (
    RANKS,
    SUIT_NAMES,
    SUITS,
    SYMBOLS_TO_LETTERS,
    WHOLE_SUIT,
    holding,
    spell,
)
from pbntools.bridge.contracts import DENOMINATION, PASSED_OUT
from pbntools.bridge.seats import (
    LHO,
    NOBODY,
    PARTNER,
    SIDE_NAMES,
    SOUTH,
    clockwise,
    seat_name,
    side,
    steps_to,
)
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import remark
from pbntools.exact.suit_play.combination import VOID, Entries
from pbntools.options.spelling import option
from pbntools.query.predeal import SMALL


@dataclass(frozen=True)
class Suit:
    """One suit's cards, with the table turned so that the player whose suit it is sits South."""

    north: int
    south: int
    missing: int
    trick: tuple[tuple[int, int], ...] = ()  # In progress: seats and ranks, or VOID.
    turned_by: int = 0
    entries: Entries | None = None  # None if they are free.
    on_lead: int = NOBODY  # The hand that can lead the suit now without using an entry.
    small: int = 0  # The cards that were typed as x.

    @property
    def west(self) -> int:
        """Return the real seat of the defender who is West once the table is turned."""
        return clockwise(SOUTH, self.turned_by + LHO)


def suit_named(text: object) -> int | None:
    name = text.strip().translate(SYMBOLS_TO_LETTERS).lower() if isinstance(text, str) else ""
    for suit, (letter, plural) in enumerate(zip(SUITS, SUIT_NAMES, strict=True)):
        if name in (letter.lower(), plural, plural[:-1]):
            return suit
    return None


def typed_suit(north: object, south: object) -> Suit:
    """Read two typed holdings. Each x is the lowest card that is not named."""
    texts = [_ranks(north), _ranks(south)]
    both = "".join(texts)
    if len(both) > len(RANKS):
        raise UsageError(f"The two holdings have {len(both)} cards, and a suit has 13.")
    if not both:
        raise UsageError("Both hands are void, so there is nothing to play.")
    for rank in RANKS:
        if both.count(rank) > 1:
            raise UsageError(f"The {rank.replace('T', '10')} is given twice. A suit has one.")
    free = (rank for rank in RANKS if rank not in both)
    lower, upper = (re.sub(SMALL, lambda _: next(free), text) for text in reversed(texts))
    masks = holding(upper), holding(lower)
    return Suit(
        *masks, WHOLE_SUIT ^ sum(masks), small=sum(masks) ^ holding(both.replace(SMALL, ""))
    )


def remark_on_small_cards(suit: Suit) -> None:
    if suit.small:
        upper, lower = (spell(mask).replace("T", "10") or "-" for mask in (suit.north, suit.south))
        remark(f"With the lowest cards for x: {upper} opposite {lower}.")


def _ranks(text: object) -> str:
    if not isinstance(text, str):
        raise UsageError(f"A holding is text, such as 'AQ10x', not {text!r:.40}.")
    ranks = re.sub(r"[-–—\s,.♠♥♦♣]", "", text).upper().replace("10", "T")
    if ranks == "VOID":
        return ""
    if wrong := re.search(f"[^{RANKS}{SMALL}]", ranks):
        raise UsageError(
            f"{wrong[0]!r} in {text!r:.40} is not a card. Write AQ10x, or - for a void."
        )
    return ranks


def suit_left(position: Position, suit: int) -> Suit:
    own, opposite = position.seat, clockwise(position.seat, PARTNER)
    if (declarer := position.auction.declarer) != NOBODY and side(declarer) != side(own):
        raise UsageError(
            f"{seat_name(declarer)} declares, so {SIDE_NAMES[side(own)]} are defending, and cannot "
            "see each other's cards. The lines of play are declarer's: take the seat of "
            f"{seat_name(declarer)}, with that hand and dummy's, or check who declares."
        )
    if {own, opposite} & set(position.unseen):
        raise UsageError(
            f"Give declarer's hand and dummy's, each with {option('hand')}; or from a record, "
            f"declarer's {option('seat')} and {option('after', 1)} or more."
        )
    gone = sum(played.holding for played in position.play if played.suit == suit)
    north, south = (int(position.given[seat, suit]) & ~gone for seat in (opposite, own))
    if not north | south:
        raise RefusalError(
            f"{seat_name(own)} and {seat_name(opposite)} have no {SUIT_NAMES[suit]} left to play."
        )
    turned_by = steps_to(own, start=SOUTH)
    trick = tuple((steps_to(seat, start=turned_by), rank) for seat, rank in _begun(position, suit))
    missing, leader = WHOLE_SUIT ^ north ^ south ^ gone, _leader(position)
    on_lead = steps_to(leader, start=turned_by) if leader in (own, opposite) else NOBODY
    return Suit(north, south, missing, trick, turned_by, on_lead=on_lead)


def _leader(position: Position) -> int:
    """Return who won the last trick, if no card has been played since."""
    if not position.played or len(position.played) % 4:
        return NOBODY
    return int(position.states(position.given[None])[-1].to_play[0])


def checked_entries(given: object) -> Entries | None:
    if given is None:
        return None
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) != 2:
        raise UsageError(
            f"{option('entries')} takes two numbers, one for each hand, not {given!r:.40}."
        )
    north, south = (whole_number(count, "The number of entries", most=13) for count in given)
    return north, south


def _begun(position: Position, suit: int) -> list[tuple[int, int]]:
    """Return the trick in progress, if this suit was led to it."""
    trick = position.tricks[-1] if position.tricks else []
    if len(trick) in (0, 4) or trick[0].suit != suit:
        return []
    contract = position.auction.contract
    trumps = DENOMINATION[contract] if contract > PASSED_OUT else None
    if any(suit != played.suit == trumps for played in trick):
        raise RefusalError("This trick has been ruffed. Play it to its end, and then ask.")
    return [(p.seat, p.card % len(RANKS) if p.suit == suit else VOID) for p in trick]
