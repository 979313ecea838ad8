"""What single calls of one auction mean: by the user's word, or by the alerts in a record."""

import re
from collections.abc import Iterable, Mapping, Sequence

from pbntools.agreements.card import ConventionCard
from pbntools.agreements.card_lines import Line, Scope
from pbntools.agreements.clauses import check_text, read_meaning
from pbntools.agreements.hands import share_of
from pbntools.agreements.meaning import TRUMPS, Context
from pbntools.agreements.tables import Row
from pbntools.agreements.written_calls import WrittenCall, written_call
from pbntools.board.board import Auction
from pbntools.bridge.auction import judge
from pbntools.bridge.calls import CALLS
from pbntools.bridge.contracts import NO_CONTRACT
from pbntools.bridge.seats import SEAT_BY_NAME, side
from pbntools.core.errors import UsageError
from pbntools.core.words import listed
from pbntools.formats.text import without_lookalikes
from pbntools.options.spelling import option

TYPED, ALERTED = -2, -1  # As layers of a card. Both outrank all its own.

_TYPED = re.compile(
    r"\s*(?:(?:call )?(?P<number>\d{1,3})(?=\s*[:=])"
    r"|(?:(?P<seat>[a-z]+)(?:'s)? +)?(?P<call>[^\s:=]+))"
    r"\s*[:=](?P<text>.+)",
    re.IGNORECASE | re.DOTALL,
)

Said = Mapping[tuple[int, ...], tuple[int, str]]  # A layer and a text, by the calls up to its own.


def said_of(auction: Auction, means: object, *, bids_on: bool) -> Said:
    """Return the alerts that are understood, and what the user `means` by some calls.

    If the question `bids_on`, that may also be the next call.
    """
    texts = [] if means is None else [means] if isinstance(means, str) else means
    if not isinstance(texts, Sequence) or not all(isinstance(text, str) for text in texts):
        raise UsageError(f"{option('means')} must be text, not {means!r:.60}.")
    said = {auction.calls[: turn + 1]: (ALERTED, text) for turn, text in usable_alerts(auction)}
    for text in texts:
        calls, meaning = _typed(without_lookalikes(text), auction, bids_on)
        if said.get(calls, (ALERTED,))[0] == TYPED:
            raise UsageError(f"{CALLS[calls[-1]]} is given two meanings. Join them with ';'.")
        said[calls] = TYPED, meaning
    return said


def next_calls_in(auction: Auction, means: object) -> list[int]:
    """Return the calls that the user has given a meaning, and that have yet to be made."""
    said = said_of(auction, means, bids_on=True)
    return [calls[-1] for calls in said if len(calls) > len(auction.calls)]


def refuse_unmade(calls: Iterable[int]) -> None:
    for call in calls:
        raise UsageError(
            f"{option('means')} is about {CALLS[call]}, and the auction has no such call. "
            "Check the calls."
        )


def usable_alerts(auction: Auction) -> list[tuple[int, str]]:
    """Return the turns and texts of the alerts that describe a hand, in words that are certain."""
    usable = []
    for turn, text in auction.alerts:
        # BBO cuts a long explanation short, so a bare `14+` may have been total points.
        context = Context(auction.calls[turn], has_bare_points=not re.search(";|--", text))
        if len(text) < 400 and not {"{", "}"} & set(text):
            test = read_meaning(text, context).test
            usable += [(turn, text)] if test and share_of(frozenset([test])) else []
    return usable


def alerts_as_typed(auction: Auction) -> list[str]:
    """Return what a user would type to give a record's calls the meanings of their alerts."""
    return [f"call {turn + 1}: {text}" for turn, text in usable_alerts(auction)]


def within(part: Auction, whole: Auction, means: Sequence[str], *, bids_on: bool) -> list[str]:
    """Return what is typed about a whole auction, as far as it bears on the first part of it."""
    kept = []
    for text in means:
        calls, meaning = _typed(without_lookalikes(text), whole, bids_on=True)
        if len(calls) <= len(part.calls):
            is_plain = part.calls.count(calls[-1]) == 1
            kept.append(f"{CALLS[calls[-1]] if is_plain else f'call {len(calls)}'}: {meaning}")
        elif bids_on and len(calls) == len(part.calls) + 1 > len(whole.calls):
            kept.append(text)
    return kept


def with_said(card: ConventionCard, said: Said, dealer: int, ours: int) -> ConventionCard:
    """Return one side's card, with a table for each of its calls that something is `said` of."""
    roots: list[Row] = []
    for calls, (layer, text) in said.items():
        if side(dealer + len(calls) - 1) == ours:
            line = Line("", 0, text, Scope(layer, seats=(0,)))
            row = None
            for turn, call in enumerate(calls):
                row = Row(WrittenCall(side(dealer + turn) != ours, (call,)), line, parent=row)
                (row.parent.replies if row.parent else roots).append(row)
                row.text = text if turn == len(calls) - 1 else ""
    return ConventionCard(card.name, (*roots, *card.roots)) if roots else card


def origin_of(row: Row) -> str:
    return "alert" if row.line.scope.layer < 0 else "card"


def source_of(row: Row) -> str:
    """Say in a few words where a meaning comes from."""
    if row.line.scope.layer < 0:
        return "you" if row.line.scope.layer == TYPED else "its alert"
    return row.line.shipped_as or row.line.where


def _typed(text: str, auction: Auction, bids_on: bool) -> tuple[tuple[int, ...], str]:
    found = _TYPED.fullmatch(text)
    written = written_call((found["call"] or "P").strip("()")) if found else None
    seat = (found["seat"] or "").upper() if found else ""
    if not (found and written and len(written.calls) == 1) or seat not in ("", *SEAT_BY_NAME):
        example = option("means", "2D: 6 D; 5-10 HCP")
        raise UsageError(f"{text!r:.60} is not a call and its meaning. Write it as {example}.")
    if found["number"]:
        if not 0 < (number := int(found["number"])) <= len(auction.calls):
            raise UsageError(f"The auction has no call {number}. Check {option('means')}.")
        calls = auction.calls[:number]
    else:
        calls = _calls_up_to(written.calls[0], SEAT_BY_NAME.get(seat), auction, bids_on)
    check_text(meaning := found["text"].strip())
    test = read_meaning(meaning, Context(calls[-1], ((TRUMPS, 0),))).test
    if not meaning or not share_of(frozenset([test])):
        raise UsageError(f"No hand fits {text!r:.60}. Check its points and lengths.")
    return calls, meaning


def _calls_up_to(call: int, seat: int | None, auction: Auction, bids_on: bool) -> tuple[int, ...]:
    """Find the one call that the user named."""
    longer = Auction(auction.dealer, (*auction.calls, call))
    is_open = bids_on and auction.contract == NO_CONTRACT and judge(longer.codes[None]).fault[0] < 0
    numbers = [
        turn + 1
        for turn, made in enumerate(longer.calls if is_open else auction.calls)
        if made == call and seat in (None, auction.seat_at(turn))
    ]
    if not numbers:
        raise UsageError(
            f"{option('means')} is about {CALLS[call]}, and the auction has no such call"
            f"{'' if seat is None else ' by that player'}. Check the calls."
        )
    if numbers[1:] and numbers[1] <= len(auction.calls):
        which = listed([str(number) for number in numbers if number <= len(auction.calls)])
        raise UsageError(
            f"Calls {which} are each {CALLS[call]}. Say which, as in "
            f"{option('means', f'call {numbers[0]}: 0-5 HCP')}."
        )
    return longer.calls[: numbers[0]]
