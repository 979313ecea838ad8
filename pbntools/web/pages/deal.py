"""One's own deal: step through it, see where the cards are, and ask what to do."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pbntools.agreements.single_calls import alerts_as_typed, said_of, within
from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.trials import MOST_DEALS
from pbntools.board.board import Auction, Position
from pbntools.board.recorded import chosen_record, dealt_hands, recorded_board
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, LENGTH, RANKS, SUIT_NAMES, SUITS, hand_text
from pbntools.bridge.seats import SEAT_NAMES, SEATS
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
from pbntools.options.table import InferenceOptions, ModelOptions
from pbntools.query.typed_names import choices_in
from pbntools.report.diagram import call_text
from pbntools.report.wording import card_text
from pbntools.web.forms import Field, Form, address, number
from pbntools.web.jobs import Job
from pbntools.web.pages.fields import field_of, suit_fields, suit_options
from pbntools.web.pages.own_view import Standpoint, legal_calls, whole_board
from pbntools.web.questions import SEED, Asked, Page, Panel
from pbntools.web.record_store import RecordStore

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
_MODEL_FIELDS = [*(name for name, row in options_in(ModelOptions).items() if row.label), "means"]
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
    Field("step", "Step", read=number(0, 400), kind="hidden"),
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
    *(field_of("locate", name) for name in (*_MODEL_FIELDS, *_PLAY_FIELDS) if name != "means"),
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
        "steps": [],
    }
    if whole is None or form.errors:
        return Asked(extras=extras)

    view = Standpoint.chosen(form, whole, asked)
    steps = [call_text(CALLS[call]) for call in whole.auction.calls]
    if asked not in ("compare", "explain"):
        steps += [card_text(CARD_NAMES[card]) for card in whole.played]
    extras |= {"view": view, "seat": SEATS[view.seat], "steps": [] if asked == "lead" else steps}
    if (needed := view.needed_seat(asked)) is not None:
        return Asked(extras=extras | {"needed": SEATS[needed]})
    position = view.position()
    if asked == "suit" and len(position.unseen) > 2:
        return Asked(extras=extras | {"lacks_dummy": True})
    if asked == "compare":
        position = view.position_for_choices(is_alone=bool(form["alone"]))
    means = within(
        position.auction,
        whole.auction,
        form["means"] or [],
        bids_on=asked in ("explain", "compare"),
    )
    return Asked(_panels(form, asked, position, means), extras)


def _errors_in(record: Record) -> list[str]:
    return [each["message"] for each in record["problems"] if each["severity"] == "error"]


def _panels(form: Form, asked: str, position: Position, means: list[str]) -> list[Panel[Any]]:
    """Return the question's panel, or none while it lacks its suit or its choices."""
    bidding: dict[str, Any] = form.given(*_MODEL_FIELDS) | {"means": means}
    options = bidding if asked == "explain" else form.given("where") | bidding | {"seed": SEED}
    reading = form.given(*_PLAY_FIELDS)

    def panel_of(analysis: Callable[..., Any], *given: str, **more: Any) -> Panel[Any]:
        said = command_words(asked, *given, **position.as_options(), **options, **more)
        return Panel(asked, "", [said], partial(analysis, position, **options, **more))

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


DEAL = Page(_PATH, "My deal", "deal.html", _FIELDS, _ask, example=_EXAMPLE, other_labels=_STEPPER)
