"""One's own deal: step through it, see where the cards are, and ask what to do."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pbntools.agreements.single_calls import alerts_as_typed, said_of, within
from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.trials import MOST_DEALS
from pbntools.board.board import Auction, Board, Position
from pbntools.board.moves import after_first, moves_of
from pbntools.board.recorded import chosen_record, dealt_hands, recorded_board
from pbntools.bridge.cards import CARDS, LENGTH, RANKS, SUIT_NAMES, SUITS, hand_text
from pbntools.bridge.seats import NOBODY, SEAT_NAMES, SEATS
from pbntools.commands.advise import advise
from pbntools.commands.compare import CompareAnswer, compare
from pbntools.commands.explain import explain
from pbntools.commands.lead import LeadAnswer, lead
from pbntools.commands.locate import locate
from pbntools.commands.simulate import simulate
from pbntools.commands.suit import suit_play
from pbntools.core.errors import SourceError
from pbntools.core.records import Records
from pbntools.formats.limits import Limits
from pbntools.formats.paths import linked
from pbntools.formats.reading import SourceReader
from pbntools.formats.stored_sections import Record
from pbntools.options.lookup import options_in
from pbntools.options.spelling import command_words
from pbntools.options.table import InferenceOptions
from pbntools.query.typed_names import choices_in
from pbntools.web.forms import Field, Form, address, number
from pbntools.web.jobs import Event, Job
from pbntools.web.pages.fields import (
    MODEL_OPTIONS,
    field_of,
    own_system_fields,
    suit_fields,
    suit_options,
)
from pbntools.web.pages.own_view import Standpoint, legal_calls, whole_board
from pbntools.web.questions import SEED, Asked, FollowUp, Page, Panel, whole_document
from pbntools.web.record_store import RecordStore
from pbntools.web.table.questions import without_the_deal
from pbntools.web.table.study import STUDY_FIELDS, Lines, Study
from pbntools.web.table.view import CardTable

_PATH = "/deal"
_SAMPLE = 100  # Deals to download for a position.
_QUESTIONS = {
    "locate": "Where are the cards?",
    "explain": "The calls",
    "lead": "Best lead",
    "advise": "Which card now?",
    "compare": "Compare contracts",
    "suit": "Play a suit",
}
# The fields that stand beside the answer, and the questions that they are for.
_OWN_FIELDS = {
    "choices": ["compare"],
    **{name: ["suit"] for name in ("suit", "tricks", "north_entries", "south_entries")},
    "n": ["lead", "advise", "compare"],
    "scoring": ["advise"],
    "alone": ["compare"],
}
_STEPPER = {"at_call": "‹ Back", "after": "On ›"}
_COPY_AGAIN = "The link may have been cut off. Copy it again, whole."
_VULNERABLE = {"NS": "North-South", "EW": "East-West", "all": "Both sides"}
_MODEL_FIELDS = [*MODEL_OPTIONS, "means"]
_BETWEEN_MEANINGS = " | "
_PLAY_FIELDS = list(options_in(InferenceOptions))
_FIELDS = (
    Field(
        "link", "Or paste a link to BBO's hand viewer", "https://www.bridgebase.com/…", kind="wide"
    ),
    *(
        Field(name, name.title(), "AJ965.K4.A83.Q72" if name == "south" else "", kind="wide")
        for name in ("south", "north", "west", "east")
    ),
    *(field_of("locate", name) for name in ("dealer", "calls", "contract", "play", "seat")),
    field_of("locate", "vulnerable", example="Nobody", choices=_VULNERABLE),
    *STUDY_FIELDS,
    Field("ask", "Question", choices=_QUESTIONS, kind="hidden"),
    Field(
        "choices",
        "Contracts, or calls to make now",
        "3NT by North, 4S by North",
        read=choices_in,
        kind="wide",
    ),
    Field("alone", "From my hand alone", kind="tick"),
    Field("suit", "Suit", "Choose", dict(zip(SUITS, map(str.title, SUIT_NAMES), strict=True))),
    *suit_fields("Dummy's", "Declarer's"),
    field_of("lead", "n", example="Until clear", read=number(1, MOST_DEALS)),
    field_of("advise", "scoring"),
    field_of("locate", "where", label="Suppose that", example="spades(west) >= 2"),
    field_of(
        "locate",
        "means",
        label="Calls that mean something else",
        example=f"2D: 6 D; 5-10 HCP{_BETWEEN_MEANINGS}2NT: 15+ HCP; forcing",
        read=lambda text: [
            each for each in map(str.strip, re.split(r"(?<!\|)\|(?!\|)", text)) if each
        ],
        kind="wide",
    ),
    *own_system_fields("locate"),
    *(field_of("locate", name) for name in ("model", "aggression", "infer")),
)
_EXAMPLE = {"south": "AJ965.K4.A83.Q72", "north": "KT72.A53.KJ4.J83", "dealer": "E"}
_EXAMPLE |= {"calls": "2H 2S P 4S AP", "play": "H9"}


def address_of(record: Record) -> str:
    """Return the address that opens a record from declarer's seat, once dummy is down."""
    with Job():
        board = recorded_board(record)
    seen = [seat for seat in range(4) if seat not in board.unseen]
    return address(
        _PATH,
        **{SEAT_NAMES[seat]: hand_text(board.given[seat]) for seat in seen},
        **board.as_options(),
        means=_BETWEEN_MEANINGS.join(alerts_as_typed(board.auction)),
        seat=None if board.unseen else record["declarer"],
        step=len(board.auction.calls) + 1 if board.played else None,
    )


def _ask(form: Form, _: RecordStore) -> Asked:
    asked, readable = form["ask"] or "locate", ""
    if form["link"]:
        with form.blaming("link"):
            records = SourceReader([linked(form["link"])], Limits(), None, False).stream()
            record = chosen_record(records, None, 1)
            has_a_hand = (LENGTH[dealt_hands(record)].sum(axis=1) == len(RANKS)).any()
            readable, errors = address_of(record) if has_a_hand else "", _errors_in(record)
            if readable and not errors:
                return Asked(instead=readable)
            raise SourceError(f"{next(iter(errors), 'The link has no whole hand.')} {_COPY_AGAIN}")
    if whole := whole_board(form):
        with form.blaming("means"):
            said_of(whole.auction, form["means"], bids_on=True)
    extras: dict[str, Any] = {
        "questions": _QUESTIONS,
        "asked": asked,
        "own_fields": _OWN_FIELDS,
        "model_fields": [*_MODEL_FIELDS, *_PLAY_FIELDS],
        "box": legal_calls(form),
        "readable": readable,
        "seats": [SEATS[seat] for seat in range(4) if SEAT_NAMES[seat] in form.typed],
        "view": None,
    }
    if whole is None or form.errors:
        return Asked(extras=extras)

    view, study = _study(form, whole, asked)
    extras |= {"view": view, "study": study}
    follow_up = FollowUp(form.action("reply"), 0.5) if study.model_replies else None
    at_the_table = Asked((), extras, table=_table(form, study, asked), follow_up=follow_up)
    if (needed := view.needed_seat(asked)) is not None:
        return replace(at_the_table, extras=extras | {"needed": SEATS[needed]})
    position = view.position()
    if asked == "suit" and len(position.unseen) > 2:
        return replace(at_the_table, extras=extras | {"lacks_dummy": True})
    if asked == "compare":
        position = view.position_for_choices(is_alone=bool(form["alone"]))
    bids_on = asked in ("explain", "compare")
    means = within(position.auction, view.whole.auction, study.options["means"], bids_on=bids_on)
    return replace(at_the_table, panels=[] if follow_up else _panels(form, asked, position, means))


def _study(form: Form, whole: Board, asked: str) -> tuple[Standpoint, Study]:
    lines, means = Lines.of(whole, form), form["means"] or []
    if lines.fork is not None and lines.fork < len(whole.auction.calls):
        shared = after_first(whole, lines.fork).auction
        kept = said_of(shared, within(shared, whole.auction, means, bids_on=False), bids_on=False)
        means = [f"call {len(calls)}: {text}" for calls, (_, text) in kept.items()]
    view = Standpoint.chosen(form, lines.tried, asked)
    options = form.given(*MODEL_OPTIONS, "signals", "scoring") | {"means": means}
    return view, Study(form, lines, view.seat, view.step, options, view.seat)


def _table(form: Form, study: Study, asked: str) -> CardTable:
    """Return the table. A move at the very end of what was typed is added to its field."""
    table, real, seat = study.table(), study.lines.real, SEATS[study.seat]
    is_at_end = study.lines.fork is None and study.step == len(moves_of(real))
    if asked == "lead":  # That question always stands before the lead.
        return replace(table, moves={})
    if is_at_end and real.unseen:
        added = {
            move: form.address(play=f"{form['play'] or ''} {move}".strip(), step=None, seat=seat)
            for move in table.moves
            if move in CARDS  # For the calls, the form has a bidding box of its own.
        }
        return replace(table, moves=added)
    return table


def _reply(form: Form) -> Event | None:
    whole = whole_board(form)
    return _study(form, whole, form["ask"] or "locate")[1].reply() if whole else None


def _errors_in(record: Record) -> list[str]:
    return [each["message"] for each in record["problems"] if each["severity"] == "error"]


def _panels(form: Form, asked: str, position: Position, means: list[str]) -> list[Panel[Any]]:
    """Return the question's panel, or none while it lacks its suit or its choices."""
    bidding: dict[str, Any] = form.given(*_MODEL_FIELDS) | {"means": means}
    if not position.auction.calls and position.auction.declarer != NOBODY:
        bidding = {name: bidding[name] for name in bidding if name in form.typed}
    options = bidding if asked == "explain" else form.given("where") | bidding | {"seed": SEED}
    reading = form.given(*_PLAY_FIELDS)

    def panel_of(analysis: Callable[..., Any], *given: str, **more: Any) -> Panel[Any]:
        said = command_words(asked, *given, **position.as_options(), **options, **more)
        # Only a comparison may use other hands than those on the table.
        shown = whole_document if asked == "compare" else partial(without_the_deal, position)
        return Panel(asked, "", [said], partial(analysis, position, **options, **more), shown)

    def sample(_: Answer) -> Records:
        of_calls = bidding if position.auction.calls else {}
        return simulate(_SAMPLE, position, seed=SEED, **form.given("where"), **of_calls, **reading)

    if asked == "explain":
        return [panel_of(explain)]
    if asked == "locate":
        return [replace(panel_of(locate, **reading), deals=sample)]
    if asked == "suit" and (suit := form["suit"]):
        played = panel_of(partial(suit_play, suit), suit, **suit_options(form), **reading)
        return [replace(played, deals=sample)]
    if asked == "lead":
        return [replace(panel_of(lead, **form.given("n")), deals=LeadAnswer.solved_deals)]
    if asked == "advise":
        return [replace(panel_of(advise, **form.given("n", "scoring", "signals")), deals=sample)]
    if asked == "compare" and form["choices"]:
        choices = form["choices"]
        if not position.auction.calls:  # The choices take the place of a bare contract.
            position = replace(position, auction=Auction(position.auction.dealer))
        compared = panel_of(partial(compare, choices), *choices, **form.given("n"))
        return [replace(compared, deals=CompareAnswer.solved_deals)]
    return []


DEAL = Page(
    _PATH,
    "My deal",
    "deal.html",
    _FIELDS,
    _ask,
    example=_EXAMPLE,
    other_labels=_STEPPER,
    actions={"reply": _reply},
)
