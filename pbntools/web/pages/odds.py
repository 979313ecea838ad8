"""Odds and dealing: a form and an answer for each."""

import re
from typing import cast

import polars as pl

from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.commands.fairness import fairness
from pbntools.commands.lesson import lesson
from pbntools.commands.odds.event import chance
from pbntools.commands.odds.luck import MOST_TRIES, luck
from pbntools.commands.odds.split import split_odds
from pbntools.commands.show import show
from pbntools.commands.suit import suit_play
from pbntools.core.errors import UsageError
from pbntools.options.spelling import command_words
from pbntools.web.forms import Field, Form, address, checked_by, number
from pbntools.web.jobs import Job
from pbntools.web.pages.deals import with_openers
from pbntools.web.pages.fields import SCRIPT, field_of, fields_of, suit_fields, suit_options
from pbntools.web.questions import SEED, Asked, Page, Panel, always, panel
from pbntools.web.record_store import RecordStore

MOST_BOARDS = 100
_SCRIPT_FILE = "lesson.dlr"
_FOR_A_CLASS = {
    "html": "Hand record to print",
    "pbn": "PBN for a dealing machine",
    "lin": "LIN for BBO",
}


def _vacant_fields(left: str, right: str) -> list[Field]:
    names = {"left": left, "right": right}
    return [
        Field(name, f"{whose} vacant places", "13", read=number(0, 13))
        for name, whose in names.items()
    ]


def _vacant(form: Form) -> dict[str, tuple[int, int]]:
    places = form.given("left", "right")
    return {"vacant": (places.get("left", 13), places.get("right", 13))} if places else {}


def _splits(form: Form, _: RecordStore) -> Asked:
    if not form.has_all("missing"):
        return Asked()
    text, arguments, options = form["missing"], [], _vacant(form)
    with form.blaming("missing"):
        if re.fullmatch(r"\d+(\W+\d+)*", text):  # Two numbers are two suits.
            arguments = [*map(number(0, 13), re.findall(r"\d+", text))]
        if arguments[2:]:
            raise UsageError("Give the number missing in one suit, or in each of two.")
        cards = {} if arguments else {"cards": text}
        split_odds(*arguments, **cards)
    if form.errors:
        return Asked()
    return Asked([panel("odds", "odds split", split_odds, *arguments, **cards, **options)])


def _suit(form: Form, _: RecordStore) -> Asked:
    if not form.given("north", "south"):
        return Asked()
    north, south = form["north"] or "-", form["south"] or "-"
    with form.blaming("south"), Job():
        typed_suit(north, south)
    options = _vacant(form) | suit_options(form)
    return Asked([panel("suit", "suit", suit_play, north, south, **options)])


def _event(form: Form, store: RecordStore) -> Asked:
    if not form.has_all("event"):
        return Asked()
    event, options = form["event"], form.given("given", "predeal")
    if not form["observed"]:
        return Asked([panel("chance", "odds event", chance, event, **options, seed=SEED)])
    if not store:
        form.errors["observed"] = "No file is open. Drop one on this page, or take the tick away."
    said = command_words("odds event", event, *store.sources, **options)
    return Asked([Panel("chance", "", [said], lambda: chance(event, store.stream(), **options))])


def _luck(form: Form, _: RecordStore) -> Asked:
    if not form.has_all("times", "tries"):
        return Asked()
    counts = form.given("times", "tries")
    with form.blaming("times"):
        luck(*counts.values(), chance=0.5)
    return Asked([panel("luck", "odds luck", luck, *counts.values(), **form.options("odds luck"))])


def _fairness(form: Form, store: RecordStore) -> Asked:
    options = form.options("fairness")
    said = command_words("fairness", *store.sources, **options)
    tests = Panel("fairness", "", [said], lambda: fairness(store.stream(), **options))
    return Asked([tests] if store else [], {"lacks_files": not store})


def _lesson(form: Form, _: RecordStore) -> Asked:
    if not form.given("script", "auction"):
        return Asked()
    options = form.options("lesson")
    if not form["auction"]:  # A script makes no calls, so the user's usual system has no bearing.
        options = {name: value for name, value in options.items() if name in form.typed}
    options.setdefault("seed", SEED)
    if form["script"] and (form["n"] or form["script"].produce or 0) > MOST_BOARDS:
        form.errors["n"] = (
            f"The script would produce {form['script'].produce:,} boards, and a set here may have "
            f"{MOST_BOARDS}. Say how many you want."
        )
    said = command_words("lesson", *([_SCRIPT_FILE] if form["script"] else []), **options)
    boards = Panel(
        "lesson",
        "",
        [said],
        lambda: show(cast(pl.DataFrame, lesson(form["script"], **options))),
        with_openers,
        lambda result: result.records,
        download_labels=_FOR_A_CLASS,
        is_long=True,
        is_for_machines=lambda _: True,
        key=form.typed.get("script"),
    )
    source = "script" if form["script"] else "auction"
    practice = address("/practice", source=source, **{source: form.typed[source]})
    return Asked([boards], {"practice": practice})


TOOLS = [
    Page(
        "/odds/splits",
        "Suit splits",
        "tool.html",
        [
            Field("missing", "Cards missing", "5, or Qxxx, or 5 6 for two suits", kind="wide"),
            *_vacant_fields("LHO's", "RHO's"),
        ],
        _splits,
        "The exact odds of how the defenders' cards divide. A hand's vacant places are 13, less "
        "the cards that it is known to hold in other suits.",
        {"missing": "5", "left": "7", "right": "11"},
    ),
    Page(
        "/odds/suit",
        "Suit play",
        "tool.html",
        [
            Field(
                "north", "North holds", "AQ10x", read=checked_by(lambda text: typed_suit(text, "x"))
            ),
            Field("south", "South holds", "xxx"),
            *_vacant_fields("West's", "East's"),
            *suit_fields("North's", "South's"),
        ],
        _suit,
        "The best line for each number of tricks in one suit, against the best defence.",
        {"north": "J98", "south": "AK32"},
    ),
    Page(
        "/odds/event",
        "Chance of anything",
        "tool.html",
        [
            field_of(
                "event", "where", name="event", label="The chance that", example="hcp(south) >= 15"
            ),
            field_of("event", "given"),
            field_of("event", "predeal"),
            Field("observed", "Count it in my files", kind="tick"),
        ],
        _event,
        "Conditions are in the language of dealer: hcp(north), spades(east), hascard(west, QS) and "
        "shape(south, any 4333), joined by and, or and not.",
        {"event": "spades(north) + spades(south) >= 8", "given": "spades(south) == 5"},
        counts_files=lambda form: bool(form["observed"]),
    ),
    Page(
        "/odds/luck",
        "Luck",
        "tool.html",
        [
            Field("times", "It happened", "4", read=number(0, MOST_TRIES)),
            Field("tries", "Out of", "15", read=number(1, MOST_TRIES)),
            *fields_of("luck", chance={"read": checked_by(lambda p: luck(1, 2, chance=p))}),
        ],
        _luck,
        "Is it just bad luck? Without a chance, it is that of your side's holding an opening hand.",
        {"times": "4", "tries": "15", "chance": "70%"},
    ),
    Page(
        "/odds/fairness",
        "Fair dealing",
        "tool.html",
        fields_of("fairness"),
        _fairness,
        "Do the deals in your files look random? Name a player to follow their cards.",
        counts_files=always,
    ),
    Page(
        "/odds/lesson",
        "Lesson sets",
        "tool.html",
        [
            SCRIPT,
            *fields_of(
                "lesson",
                Field("key_hand", "Key hand", "Usually South", field_of("locate", "seat").choices),
                auction={"label": "Or an auction", "example": "1NT-2C-2H-4H"},
                n={
                    "label": "Boards",
                    "example": "The script's, or 16",
                    "read": number(1, MOST_BOARDS),
                },
                first_board={"read": number(1, 999)},
                system={"follows_setting": True},
                opponents={"follows_setting": True},
            ),
        ],
        _lesson,
        "Boards for a class: PBN for a dealing machine, LIN for BBO, or a page to print. Another "
        f"seed gives other deals. For the command, save the script as {_SCRIPT_FILE}.",
        {
            "script": "dealer south\nopens = spades(south) >= 5 and hcp(south) >= 12\n"
            "raises = spades(north) >= 3 and hcp(north) >= 6 and hcp(north) <= 9\nopens and raises",
            "seat": "round",
        },
    ),
]
