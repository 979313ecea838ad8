"""The explorer's own HTML. Whatever is put into it is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pbntools.bridge.calls import STRAINS
from pbntools.bridge.cards import CARDS, RANKS, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.bridge.seats import SEATS, seat_name
from pbntools.core.words import counted, first_few, inert, listed
from pbntools.options.lookup import options_in
from pbntools.options.table import ModelOptions
from pbntools.report.diagram import call_text, with_name
from pbntools.report.html import marked_up
from pbntools.report.wording import card_text

_HONOURS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "10"}


def rendered(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def move_text(move: str) -> str:
    return card_text(move) if move in CARDS else call_text(move)


def spoken(card: str) -> str:
    """Name a card for a screen reader: `queen of hearts`."""
    return f"{_HONOURS.get(card[1], card[1])} of {SUIT_NAMES[SUITS.index(card[0])]}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("pbntools.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        text=marked_up,
        inert=inert,
        call=call_text,
        counted=counted,
        first_few=first_few,
        card=card_text,
        move=move_text,
        spoken=spoken,
        listed=listed,
        meant=with_name,
    )
    suits = list(zip(SUITS, SUIT_SYMBOLS, SUIT_NAMES, strict=True))
    templates.globals.update(
        STRAINS=STRAINS,
        SUITS=suits,
        RANKS=RANKS[::-1],
        SEATS=dict(zip(SEATS, map(seat_name, range(4)), strict=True)),
    )
    templates.globals.update(MODEL_OPTIONS=[*options_in(ModelOptions)])
    return templates
