"""The pages about files that the auction tree does not cover: the play, one suit, and rankings."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

from pbntools.analysis.answer import Answer
from pbntools.analysis.double_dummy.kept_results import ResultsInMemory
from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.commands.cards import cards
from pbntools.commands.rank import rank
from pbntools.commands.suit_records import suit_records
from pbntools.options.lookup import options_of
from pbntools.options.spelling import command_words
from pbntools.query.condition_parser import parse
from pbntools.query.patterns import parse as parse_pattern
from pbntools.web.examples import CLUB, EXAMPLES, MATCH
from pbntools.web.forms import Field, Form, address, checked_by, number
from pbntools.web.home import Home
from pbntools.web.jobs import Job
from pbntools.web.pages.fields import GAMES, field_of
from pbntools.web.questions import Asked, Page, Panel, always
from pbntools.web.record_store import RecordStore

_ANY_GAMES = replace(GAMES, example="All the open files")
_OF_CARDS = checked_by(partial(parse, of_cards=True))
_KEYS = {
    **{key: key.title() for key in ("trick", "role", "side", "suit", "rank", "card", "holding")},
    "turn": "Place in the trick",
    "action": "Lead, follow, ruff or discard",
    "lead-kind": "Kind of opening lead",
    **{key: key.title() for key in ("contract", "strain", "player", "pair", "year")},
}
_QUESTIONS_OF_PLAY = {
    "What is led against notrump?": {"where": "number == 1 and strain(NT)", "by": "lead-kind"},
    "Does second hand cover an honour?": {
        "where": "turn == 2 and rank(led) >= ten and could_cover",
        "by": "side",
        "mean": "covers",
    },
    "Who ruffs, and who discards?": {"where": "turn > 1", "by": "role", "then_by": "action"},
    "At which trick are tricks given away?": {"by": "trick", "solve": "1"},
}
_RULES = {
    "scoring": ("Scoring", ("Matchpoints", "Butler IMPs", "Cross-IMPs", "Teams of four")),
    "sections": ("Sections", ("As one field", "Each by itself")),
    "short_boards": ("Boards played less often", ("Neuberg", "An average each", "Own top")),
    "averages": ("An average plus is", ("60%", "60%, or the pair's own")),
    "by": ("Several games, by", ("Pair", "Player", "Game")),
}


def pages(home: Home) -> list[Page]:
    def page(
        path: str, title: str, fields: Sequence[Field], ask: Callable[..., Asked], **more: Any
    ) -> Page:
        return Page(
            path, title, "archive.html", fields, partial(ask, home), counts_files=always, **more
        )

    solved = ResultsInMemory()
    return [
        page(
            "/play",
            "The play",
            [
                _ANY_GAMES,
                field_of(
                    "cards",
                    "where",
                    label="Only cards where",
                    example="turn == 2 and could_cover",
                    read=_OF_CARDS,
                ),
                Field("by", "Count them by", "Nothing", _KEYS),
                Field("then_by", "And then by", "Nothing", _KEYS),
                Field("mean", "How often, or on average", "covers", read=_OF_CARDS, kind="wide"),
                *(field_of("cards", name) for name in ("auction", "player", "year")),
                Field(
                    "solve",
                    "Find what each card cost, double dummy (slow for a large archive)",
                    kind="tick",
                ),
                field_of("cards", "keep_suspect"),
            ],
            partial(_play, solved),
            about="What players do with their cards, in the records that have the play.",
            example={"games": MATCH, **next(iter(_QUESTIONS_OF_PLAY.values()))},
        ),
        page(
            "/suit",
            "A suit in real play",
            [
                _ANY_GAMES,
                Field(
                    "north",
                    "One hand holds",
                    "AJx",
                    read=checked_by(lambda text: typed_suit(text, "x")),
                ),
                Field("south", "And the other", "xx"),
                field_of("suit", "tricks", example="The most in doubt"),
                field_of(
                    "suit",
                    "use",
                    label="The suit is",
                    example="Any",
                    choices={"trumps": "Trumps", "side": "A side suit", "notrump": "In notrump"},
                ),
                *(field_of("suit", name) for name in ("player", "year", "keep_suspect")),
            ],
            _suit,
            about="How declarers played a combination, and how they fared beside the best "
            "line. Write x for each small card. Any one combination is rare, so this "
            "wants a large archive.",
            example={"games": MATCH, "north": "AQxx", "south": "x"},
        ),
        page(
            "/rank",
            "Rankings",
            [
                GAMES,
                field_of("rank", "pair", label="One pair's scorecard", example="7, or a name"),
                *map(_rule, _RULES),
                field_of(
                    "rank",
                    "winners",
                    label="Winners",
                    example="As the file says",
                    choices={"1": "One ranking", "2": "One in each direction"},
                ),
                field_of(
                    "rank",
                    "best",
                    label="Count each one's best",
                    example="Every game",
                    read=number(1, 1000),
                ),
                field_of(
                    "rank",
                    "drop",
                    label="Butler: drop at each end",
                    example="As the file says",
                    read=number(0, 1000),
                ),
                field_of("rank", "solve", label="Find par and the makeable contracts"),
            ],
            _rank,
            about="A club's game from its travellers, checked against the official figures. "
            "Several games make a series. The page to download is ready to publish.",
            example={"games": CLUB},
        ),
    ]


def _rule(name: str) -> Field:
    label, labels = _RULES[name]
    choices = dict(zip(options_of("rank")[name].choices, labels, strict=True))
    return field_of(
        "rank",
        name,
        label=label,
        example="The usual" if name == "by" else "As the file says",
        choices=choices,
    )


def _asked(form: Form, chosen: RecordStore, panel: Panel[Any] | None, **extras: object) -> Asked:
    is_example = form["games"] in EXAMPLES
    panels = [replace(panel, store=chosen)] if panel and chosen else []
    return Asked(panels, {"chosen": chosen, "is_example": is_example, "questions": {}, **extras})


def _play(solved: ResultsInMemory, home: Home, form: Form, store: RecordStore) -> Asked:
    chosen, panel = home.files_chosen(form, store, or_latest=False), None
    keys = list(dict.fromkeys(form.given("by", "then_by").values()))
    options = form.given("where", "mean", "auction", "player", "year", "solve", "keep_suspect")
    if keys or options:
        options["by"] = keys or ([] if form["mean"] else ["role"])
        pattern = parse_pattern(form["auction"]) if form["auction"] else None
        keeping: dict[str, Any] = {"checkpoint": solved} if form["solve"] else {}
        said = command_words("cards", *chosen.sources, **options)

        def answer() -> Answer:
            return cast(Answer, cards(chosen.stream(pattern), **options, **keeping))

        panel = Panel("cards", "", [said], answer)
    games = form["games"] or (None if store else MATCH)
    questions = {
        text: address(form.path, games=games, **asks) for text, asks in _QUESTIONS_OF_PLAY.items()
    }
    return _asked(form, chosen, panel, questions=questions)


def _suit(home: Home, form: Form, store: RecordStore) -> Asked:
    chosen = home.files_chosen(form, store, or_latest=False)
    if not form.given("north", "south"):
        return _asked(form, chosen, None)
    holdings, options = (form["north"] or "-", form["south"] or "-"), form.options("suit")
    with form.blaming("south"), Job():
        typed_suit(*holdings)
    names = [each.name for each in chosen.files]
    said = [*command_words("suit", *holdings, records=names, **options), *chosen.options]
    return _asked(
        form,
        chosen,
        Panel("suit", "", [said], lambda: suit_records(*holdings, chosen.stream(), **options)),
    )


def _rank(home: Home, form: Form, store: RecordStore) -> Asked:
    chosen, options = home.files_chosen(form, store, or_latest=True), form.options("rank")
    said = command_words("rank", *chosen.sources, **options)
    ranking = Panel("ranking", "", [said], lambda: rank(chosen.stream(), **options), is_long=True)
    return _asked(form, chosen, replace(ranking, download_labels={"html": "Page to publish"}))
