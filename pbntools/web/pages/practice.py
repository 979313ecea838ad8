"""The way into practice: choose where the boards come from."""

from functools import partial

from pbntools.bridge.seats import SEATS
from pbntools.core.errors import RefusalError, UsageError
from pbntools.web.forms import Field, Form, address
from pbntools.web.home import Home
from pbntools.web.jobs import Event
from pbntools.web.pages.fields import GAMES, SCRIPT, field_of, hidden, own_system_fields
from pbntools.web.practice import sources
from pbntools.web.practice.games import Game
from pbntools.web.questions import Asked, Page, always
from pbntools.web.record_store import RecordStore
from pbntools.web.systems import Systems

PATH, TABLE_PATH = "/practice", "/practice/board"
_SOURCES = {
    "match": "A real match, from my files",
    "auction": "An auction",
    "script": "A lesson script",
    "mistakes": "My own mistakes",
}
_OWN_FIELDS = {"games": "match", "auction": "auction", "script": "script"}
_MOST_LISTED = 8
_FIELDS = [
    Field("source", "Boards from", "A shuffled pack", _SOURCES, kind="wide"),
    GAMES,
    field_of("lesson", "auction", label="The auction", example="1NT-2C-2H-4H"),
    SCRIPT,
    field_of("locate", "seat", example="South"),
    field_of("play", "scoring"),
    *own_system_fields("play"),
    field_of("locate", "aggression"),
    *hidden("after", "mistake", "review"),
]


def page(home: Home) -> Page:
    ask, actions = partial(_ask, home), {"deal": partial(_deal, home)}
    return Page(
        PATH, "Practice", "practice.html", _FIELDS, ask, counts_files=always, actions=actions
    )


def _ask(home: Home, form: Form, _: RecordStore) -> Asked:
    mistakes = home.mistakes.all()
    extras = {
        "own_fields": _OWN_FIELDS,
        "options": ("seat", "scoring", "system", "opponents", "signals", "aggression"),
        "due": sum(each.is_due for each in mistakes),
        "later": sum(bool(each.due) and not each.is_due for each in mistakes),
        "learnt": sum(not each.due for each in mistakes),
        "games": home.games.latest(_MOST_LISTED),
    }
    return Asked(extras=extras)


def _deal(home: Home, form: Form) -> Event:
    """Deal a board. `after` names one whose form is to be used again."""
    if form["after"]:
        form = Form(form.path, [*form.fields.values()], home.games.get(form["after"]).source)
        form.insist()
    if not (
        game := _next_mistake(home, form) if form["source"] == "mistakes" else _new(home, form)
    ):
        return {"go": PATH}
    home.games.add(game)
    return {"go": address(TABLE_PATH, game=game.id)}


def _next_mistake(home: Home, form: Form) -> Game | None:
    """Return the mistake that is named, or else the next that is due, from any `review` first."""
    due = sorted(home.mistakes.due(), key=lambda each: each.review != form["review"])
    mistake = home.mistakes.get(form["mistake"]) if form["mistake"] else next(iter(due), None)
    if not mistake and form["mistake"]:
        raise RefusalError("That mistake has been removed.")
    source = form.given("source", "review")
    return sources.of_a_mistake(mistake, source) if mistake else None


def _new(home: Home, form: Form) -> Game:
    source, seat = form["source"], SEATS.index(form["seat"] or "S")
    systems, scoring = Systems.of(form, home.cards.texts()), form["scoring"] or "imps"
    typed = {
        name: text for name, text in form.typed.items() if _OWN_FIELDS.get(name, source) == source
    }
    seating, played = sources.Seating(seat, systems, scoring, typed), home.games.latest()
    if source == "match":
        if not (chosen := home.files_to_act_on(form)):
            raise UsageError("No file is open. Drop a match on this page, or choose an example.")
        return sources.from_a_match(seating, chosen.records, played)
    if source and not form[source]:
        raise UsageError(f"Give the {source} first, or take the boards from a shuffled pack.")
    number = 1 + sum(not game.real_results and not game.start for game in played)
    lesson = (form[name] if source == name else None for name in ("script", "auction"))
    return sources.dealt(seating, number, *lesson)
