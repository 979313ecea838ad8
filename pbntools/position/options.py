"""The options that give a position: the one place where they are read and checked."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import CARD_NAMES, NO_CARDS, Holdings, hand_text
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import NOBODY, SEAT_NAMES, SEATS, SOUTH
from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.records import Records
from pbntools.position.hands import typed_hands
from pbntools.position.laws import check_play, in_tricks
from pbntools.position.position import Auction, Position
from pbntools.position.recorded import chosen_record, view_from
from pbntools.position.typed import typed_calls, typed_cards, typed_contract
from pbntools.query.selection import seat_named, vulnerability_for, who_is_vulnerable

Texts = str | Sequence[str] | None

_TYPED = ("hand", "dealer", "calls", "contract", "play")
_OF_A_RECORD = ("board", "record", "seat", "after")
_LONGEST = 4000  # Characters in one option. The longest legal auction has 319 calls.


class PositionOptions(TypedDict, total=False):
    """Keyword arguments that say what a player knows. One that is None is not given."""

    hand: Texts  # "south AJ965.K4.A83.Q72", or several such.
    dealer: str | None
    calls: Texts  # "2H 2S P 4S AP".
    contract: str | None  # "4S:S", in place of the calls.
    play: Texts  # "H9 H5 HQ HK".
    # In place of all those, with records:
    board: int | str | None
    record: int | None  # Which of them, or of those of the board, counting from 1.
    seat: str | None
    after: int | None  # How many cards have been played.


def given_options(options: Mapping[str, object]) -> list[str]:
    """The names of those that are about a position, and have a value."""
    return [name for name in (*_TYPED, *_OF_A_RECORD) if options.get(name) not in (None, (), [])]


def checked_position(
    records: Records | None,
    options: Mapping[str, Any],
    *,
    vulnerable: str | None,
    predealt: Holdings = NO_CARDS,
    on_lead: bool = False,
) -> Position:
    """From `PositionOptions` as a user gave them. A record's player `on_lead` needs no `seat`."""
    if unknown := [name for name in options if name not in PositionOptions.__annotations__]:
        raise UsageError(
            f"There is no option {unknown[0]!r}. A position has "
            f"{', '.join(PositionOptions.__annotations__)}."
        )
    who = who_is_vulnerable(vulnerable)
    if records is None:
        position = _typed(options, who, predealt)
    elif predealt.any():
        raise UsageError("A record cannot be predealt. Use a condition with hascard(south, AS).")
    else:
        position = _recorded(records, options, who, on_lead=on_lead)
    check_play(position)
    return position


def _typed(options: Mapping[str, Any], who: str | None, predealt: Holdings) -> Position:
    if names := [name for name in given_options(options) if name in _OF_A_RECORD]:
        raise UsageError(f"--{names[0]} is about a record. Give a file or a link to BBO too.")
    calls, contract, play = (" ".join(_texts(options, name)) for name in _TYPED[2:])
    dealer = NOBODY if options.get("dealer") is None else seat_named(options["dealer"], "dealer")
    if calls.strip() and contract:
        raise UsageError("--contract stands in place of --calls. Give one of them.")
    if calls.strip() and dealer == NOBODY:
        raise UsageError("The calls begin with the dealer. Say who that is: --dealer N.")
    if contract:
        auction = Auction(dealer, (), *typed_contract(contract))
    else:
        auction = Auction.of_calls(dealer, typed_calls(calls, dealer))
    tricks = in_tricks(typed_cards(play), auction)

    seat, hands = SOUTH, predealt
    if texts := _texts(options, "hand"):
        seat, hands = typed_hands(texts, predealt, [card for trick in tricks for card in trick])
    who = who or ("none" if auction.calls else None)
    return Position(seat, hands, auction, vulnerability_for(who, seat) if who else None, tricks)


def _texts(options: Mapping[str, Any], name: str) -> list[str]:
    value = options.get(name)
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise UsageError(f"{name} must be text, not {value!r:.60}.")
    if sum(map(len, texts)) > _LONGEST:
        raise UsageError(f"--{name} has more than {_LONGEST:,} characters. No deal needs so many.")
    return list(texts)


def _recorded(
    records: Records, options: Mapping[str, Any], who: str | None, *, on_lead: bool
) -> Position:
    if names := [name for name in given_options(options) if name in _TYPED]:
        raise UsageError(
            f"The record gives the position, so leave out --{names[0]}, or the source."
        )
    if options.get("seat") is None and not on_lead:
        raise UsageError("Say whose view of the record to take: --seat S.")
    seat = None if options.get("seat") is None else seat_named(options["seat"])
    after = options.get("after")
    after = 0 if after is None else whole_number(after, "--after", most=52)
    record = chosen_record(records, options.get("board"), options.get("record"))
    view = view_from(record, seat, after)
    vulnerability = vulnerability_for(who, view.seat) if who else view.vulnerability
    if vulnerability is None and view.auction.calls:
        warn("The record has no vulnerability, so nobody is taken to be. --vulnerable sets it.")
        vulnerability = VULNERABILITIES.index("None")
    return Position(
        view.seat, view.hands, view.auction, vulnerability, in_tricks(view.cards, view.auction)
    )


def as_typed(position: Position) -> str:
    """On one line, for a frame to say what it is about."""
    auction, vulnerability = position.auction, position.vulnerability
    said = [
        f"{name} {hand_text(hand)}"
        for name, hand in zip(SEAT_NAMES, position.given, strict=True)
        if hand.any()
    ]
    if auction.calls:
        said += [f"dealer {SEATS[auction.dealer]}", auction.text]
    elif auction.declarer != NOBODY:
        said.append(f"{CONTRACTS[auction.contract]}:{SEATS[auction.declarer]}")
    if vulnerability is not None:
        said.append(f"vulnerable {VULNERABILITIES[vulnerability]}")
    if position.play:
        said.append("play " + " ".join(CARD_NAMES[played.card] for played in position.play))
    return "; ".join(said)
