"""The explorer's own HTML. Whatever is put into it is escaped."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pbntools.bridge.calls import STRAINS
from pbntools.bridge.cards import RANKS, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.core.words import counted, first_few, inert
from pbntools.report.diagram import call_text
from pbntools.report.html import marked_up


def rendered(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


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
        text=marked_up, inert=inert, call=call_text, counted=counted, first_few=first_few
    )
    suits = list(zip(SUITS, SUIT_SYMBOLS, SUIT_NAMES, strict=True))
    templates.globals.update(STRAINS=STRAINS, SUITS=suits, RANKS=RANKS[::-1])
    return templates
