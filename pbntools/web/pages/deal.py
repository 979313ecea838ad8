"""One's own deal: step through it, see where the cards are, and ask what to do."""

from dataclasses import replace
from typing import Any

from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.trials import MOST_DEALS
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, LENGTH, SUIT_NAMES, SUITS, hand_text
from pbntools.bridge.seats import NOBODY, SEAT_NAMES, SEATS
from pbntools.commands.compare import CompareAnswer, compare
from pbntools.commands.lead import LeadAnswer, lead
from pbntools.commands.locate import locate
from pbntools.commands.simulate import simulate
from pbntools.commands.suit import suit_play
from pbntools.core.records import Records
from pbntools.formats.limits import Limits
from pbntools.formats.paths import linked
from pbntools.formats.reading import Reading
from pbntools.formats.stored_sections import Record, plays_in_order
from pbntools.position.recorded import chosen_record, dealt_hands, recorded_auction
from pbntools.position.typed import typed_contract
from pbntools.report.diagram import call_text
from pbntools.report.wording import card_text
from pbntools.web.forms import Field, Form, address, checked_by, number
from pbntools.web.jobs import Job
from pbntools.web.pages import fields
from pbntools.web.pages.own_view import View, legal_calls, whole_deal
from pbntools.web.questions import Asked, Page, Panel, panel, words
from pbntools.web.record_store import RecordStore

_PATH = "/deal"
_SAMPLE = 100  # Deals to download for a position.
_QUESTIONS = {
    "locate": "Where are the cards?",
    "lead": "Best lead",
    "compare": "Compare contracts",
    "suit": "Play a suit",
}
_VULNERABLE = {"NS": "North-South", "EW": "East-West", "all": "Both sides"}
_FIELDS = (
    Field(
        "link", "Or paste a link to BBO's hand viewer", "https://www.bridgebase.com/…", kind="wide"
    ),
    *(
        Field(name, name.title(), "AJ965.K4.A83.Q72" * (name == "south"), kind="wide")
        for name in SEAT_NAMES
    ),
    Field("dealer", "Dealer", "Unknown", fields.SEAT_CHOICES),
    Field("vulnerable", "Vulnerable", "Nobody", _VULNERABLE),
    Field("calls", "Calls", "2H 2S P 4S AP", kind="wide"),
    Field("contract", "Or just the contract", "4S:S", read=checked_by(typed_contract)),
    Field("play", "Cards played", "H9 H3 HT HK", kind="wide"),
    Field("seat", "My seat", "Any given", fields.SEAT_CHOICES),
    Field("step", "Step", read=number(0, 400)),
    Field("ask", "Question", choices=_QUESTIONS),
    Field("choices", "Contracts, or calls to make now", "3NT:N 4S:N", kind="wide"),
    Field("suit", "Suit", "Choose", dict(zip(SUITS, map(str.title, SUIT_NAMES), strict=True))),
    Field("n", "Deals", "Until clear", read=number(1, MOST_DEALS)),
    replace(fields.WHERE, label="Suppose that", example="spades(west) >= 2"),
)
_EXAMPLE = {"south": "AJ965.K4.A83.Q72", "north": "KT72.A53.KJ4.J83", "dealer": "E"}
_EXAMPLE |= {"calls": "2H 2S P 4S AP", "play": "H9"}


def address_of(record: Record) -> str:
    """From declarer's seat, once dummy is down."""
    dealt = zip(SEAT_NAMES, dealt_hands(record), strict=True)
    hands = {name: hand_text(hand) for name, hand in dealt if LENGTH[hand].sum() == 13}
    with Job():
        auction, [play] = recorded_auction(record), plays_in_order([record])
    is_bare = not auction.calls and auction.declarer != NOBODY
    return address(
        _PATH,
        **hands,
        dealer=record["dealer"],
        vulnerable={"NS": "NS", "EW": "EW", "All": "all"}.get(record["vulnerable"]),
        calls=auction.text.replace("Pass", "P"),
        contract=f"{record['contract']}:{record['declarer']}" if is_bare else None,
        play=" ".join(play),
        seat=record["declarer"] if len(hands) == 4 else None,
        step=len(auction.calls) + 1 if play else None,
    )


def _ask(form: Form, _: RecordStore) -> Asked:
    if form["link"]:
        with form.blaming("link"):
            records = Reading([linked(form["link"])], Limits(), None, False).stream()
            return Asked(instead=address_of(chosen_record(records, None, 1)))
    whole, asked = whole_deal(form), form["ask"] or "locate"
    extras: dict[str, Any] = {"questions": _QUESTIONS, "asked": asked, "box": legal_calls(form)}
    if form.errors or whole is None:
        return Asked(extras=extras)

    view = View.chosen(form, whole, asked)
    calls = [call_text(CALLS[call]) for call in whole.auction.calls]
    extras |= {"steps": [*calls, *(card_text(CARD_NAMES[played.card]) for played in whole.play)]}
    extras |= {"calls": len(calls), "step": view.step, "seat": SEATS[view.seat]}
    extras |= {"seats": [seat for index, seat in enumerate(SEATS) if index not in whole.unseen]}
    if (needed := view.needed_seat(asked)) is not None:
        return Asked(extras=extras | {"needed": SEATS[needed]})
    options = view.options(form)
    if asked == "suit" and len(options["hand"]) < 2:
        return Asked(extras=extras | {"lacks_dummy": True})
    return Asked(_panels(form, asked, options), extras)


def _panels(form: Form, asked: str, options: dict[str, Any]) -> list[Panel[Any]]:
    """There is none while the question lacks its suit, or its choices."""

    def sample(_: Answer) -> Records:
        return simulate(_SAMPLE, **options)

    def solved(result: LeadAnswer | CompareAnswer) -> Records:
        return result.solved_deals()

    if asked == "locate":
        return [replace(panel(asked, "locate", locate, **options), deals=sample)]
    if asked == "suit" and form["suit"]:
        return [replace(panel(asked, "suit", suit_play, form["suit"], **options), deals=sample)]
    if asked == "lead":
        return [replace(panel(asked, "lead", lead, **options, **form.given("n")), deals=solved)]
    if asked == "compare" and form["choices"]:
        choices = form["choices"].replace(",", " ").split()
        options = options | form.given("n") | {"contract": None}
        said = words("compare", *choices, **options)
        return [Panel(asked, "", [said], lambda: compare(choices, **options), deals=solved)]
    return []


DEAL = Page(_PATH, "My deal", "deal.html", _FIELDS, _ask, example=_EXAMPLE)
