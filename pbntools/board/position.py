"""The options that give a position: the one place where they are read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from pbntools.board.board import Auction, Board, Position
from pbntools.board.hands import typed_hands
from pbntools.board.laws import check_order_of_play, check_play
from pbntools.board.recorded import chosen_record, recorded_board
from pbntools.board.typed import typed_calls, typed_cards, typed_contract
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import CARDS, NO_CARDS, Holdings
from pbntools.bridge.seats import NOBODY, SOUTH, seat_name
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.core.records import Records
from pbntools.core.words import counted
from pbntools.options.lookup import given_of
from pbntools.options.spelling import command, option
from pbntools.options.table import PositionOptions, RecordedPositionOptions, TypedPositionOptions
from pbntools.query.selection import seat_named, vulnerability_for, who_is_vulnerable

_LONGEST = 4000  # Characters in one option. The longest legal auction has 319 calls.


def position(
    records: Records | None = None,
    *,
    vulnerable: str | None = None,
    **known: Unpack[PositionOptions],
) -> Position:
    """Make a position once, to give in place of the records to `locate`, `lead` and the others.

    A position is one `hand` or several, the `dealer` and `calls` (or a `contract`), and the `play`.
    Or it is a record, as the player in `seat` saw it `at_call` so many calls or `after` so many
    cards; `board` and `record` choose it from several. It holds nothing that they could not see.

    >>> import pbntools
    >>> here = pbntools.position(hand="west KQJT92.A2.432.32", contract="3NT:S")
    >>> here
    <West's position: west KQJT92.A2.432.32; 3NT:S>
    >>> pbntools.chance("hascard(east, AS)", here)["fraction"].item()
    '1/3'
    """
    return checked_position(records, known, vulnerable=vulnerable)


def checked_position(
    source: Records | Position | None,
    options: Mapping[str, Any],
    *,
    vulnerable: str | None,
    predealt: Holdings = NO_CARDS,
    to_play: bool = False,
    needs_seat: bool = True,
) -> Position:
    """Return the position that a user gave: ready made, typed, or to be taken from a record.

    With `to_play`, a record is seen by whoever chooses the next card, unless another is named.
    Unless the question `needs_seat`, a record may be seen with no hand at all.
    """
    who = who_is_vulnerable(vulnerable)
    if source is not None and predealt.any():
        what = "position that is already made" if isinstance(source, Position) else "record"
        raise UsageError(f"A {what} cannot be predealt. Use a condition with hascard(south, AS).")
    if isinstance(source, Position):
        if names := given_of(PositionOptions, options) or (["vulnerable"] if who else []):
            raise UsageError(f"The position is already made, so leave out {option(names[0])}.")
        return source
    if source is None:
        seen = _typed(options, predealt)
    else:
        seen = _recorded(source, options, to_play, needs_seat)
    if who:
        seen = replace(seen, vulnerability=vulnerability_for(who, seen.seat))
    elif seen.vulnerability is None and seen.auction.calls:
        if source is not None:
            cure = f"{option('vulnerable')} sets it."
            warn(f"The record has no vulnerability, so nobody is taken to be. {cure}")
        seen = replace(seen, vulnerability=VULNERABILITIES.index("None"))
    check_play(seen)
    return seen


def _typed(options: Mapping[str, Any], predealt: Holdings) -> Position:
    if names := given_of(RecordedPositionOptions, options):
        raise UsageError(f"{option(names[0])} is about a record. Give a file or a link to BBO too.")
    calls, contract, play = (" ".join(_texts(options, n)) for n in ("calls", "contract", "play"))
    dealer = NOBODY if options.get("dealer") is None else seat_named(options["dealer"], "dealer")
    if calls.strip() and contract:
        raise UsageError(
            f"{option('contract')} stands in place of {option('calls')}. Give one of them."
        )
    if calls.strip() and dealer == NOBODY:
        raise UsageError(f"The calls begin with the dealer. Say who: {option('dealer', 'N')}.")
    if contract:
        auction = Auction(dealer, (), *typed_contract(contract))
    else:
        auction = Auction.of_calls(dealer, typed_calls(calls, dealer))
    typed = Position(predealt, auction, None, tuple(typed_cards(play)), SOUTH)
    check_order_of_play(typed)
    if not (texts := _texts(options, "hand")):
        return typed
    seat, hands = typed_hands(texts, predealt, typed.play)
    return replace(typed, seat=seat, given=hands)


def _texts(options: Mapping[str, Any], name: str) -> list[str]:
    value = options.get(name)
    texts = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise UsageError(f"{option(name)} must be text, not {value!r:.60}.")
    if sum(map(len, texts)) > _LONGEST:
        raise UsageError(
            f"{option(name)} has more than {_LONGEST:,} characters. No deal needs so many."
        )
    return list(texts)


def _recorded(
    records: Records, options: Mapping[str, Any], to_play: bool, needs_seat: bool
) -> Position:
    if names := given_of(TypedPositionOptions, options):
        raise UsageError(
            f"The record gives the position, so leave out {option(names[0])}, or the source."
        )
    if options.get("seat") is None and needs_seat and not to_play:
        raise UsageError(f"Say whose view of the record to take: {option('seat', 'S')}.")
    seat = None if options.get("seat") is None else seat_named(options["seat"])
    at_call, after = options.get("at_call"), options.get("after")
    calls = None if at_call is None else whole_number(at_call, option("at_call"))
    cards = 0 if after is None else whole_number(after, option("after"), most=len(CARDS))

    record = chosen_record(records, options.get("board"), options.get("record"))
    board = recorded_board(
        record, for_its_calls=(calls is not None or not needs_seat) and not cards
    )
    _check_it_got_so_far(board, calls, cards)
    if to_play and cards and seat == board.auction.dummy:
        seat = board.auction.declarer
    if seat is None and not needs_seat:
        return replace(board, given=NO_CARDS).seen_by(SOUTH, calls=calls)
    if seat is None:
        if board.auction.declarer == NOBODY:
            raise RefusalError("The record has no declarer, so nobody is on lead.")
        seat = replace(board, played=board.played[:cards]).next_chooser
    if seat in board.unseen:
        name = seat_name(seat)
        raise RefusalError(f"The record lacks {name}'s hand. Check {option('seat')}.")
    return board.seen_by(seat, calls=calls, cards=cards)


def _check_it_got_so_far(board: Board, calls: int | None, cards: int) -> None:
    made, played = len(board.auction.calls), len(board.played)
    for name, asked, there, what in (
        ("at_call", calls or 0, made, counted(made, "call")),
        ("after", cards, played, f"{counted(played, 'card')} of the play"),
    ):
        if asked > there:
            cure = f"{option(name, there)} or less" if there else option(name, 0)
            raise RefusalError(
                f"The record has {what}, not {asked}. Give {cure}. If its file has more, "
                f"{command('check')} says what is wrong with them."
            )
    if cards and calls is not None and calls < made:
        raise UsageError(
            f"No card is played before the auction is over. Leave out {option('after')}, or "
            f"{option('at_call')}."
        )
