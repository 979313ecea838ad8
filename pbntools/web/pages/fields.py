"""The fields that come from the table of options."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pbntools.board.typed import typed_contract
from pbntools.options.lookup import options_in, options_of
from pbntools.options.option import Option
from pbntools.options.table import Filters, ModelOptions
from pbntools.query import condition_parser, patterns
from pbntools.query.predeal import predealt
from pbntools.query.script_parser import parse_script
from pbntools.query.selection import Selection
from pbntools.web.forms import Field, Form, checked_by, decimal_number, number

FILTERS = tuple(options_in(Filters))
MODEL_OPTIONS = tuple(options_in(ModelOptions))
# `Home` gives it its choices: the open files, and the examples.
GAMES = Field("games", "Files", "Those given last", kind="wide")
SCRIPT = Field(
    "script",
    "A dealer script, pasted or dropped here",
    "hcp(south) >= 15 and …",
    read=parse_script,
    kind="script",
)
_LARGEST = 10**15
_ENTRIES, _PLENTY = ("north_entries", "south_entries"), 13
# These are tried on their own, so that a mistake is shown beside its field.
_CHECKS: dict[str, Callable[[str], object]] = {
    "auction": patterns.parse,
    "where": condition_parser.parse,
    "given": condition_parser.parse,
    "predeal": predealt,
    "contract": typed_contract,
}
_WIDE = ("PATTERN", "CONDITION", "CALLS", "CARDS")


def fields_of(command: str, *others: Field, **changes: dict[str, Any]) -> list[Field]:
    """Return the fields of a command's labelled options, with any changes, and a page's others."""
    rows = [row for row in options_of(command).values() if row.label]
    fields = [field_of(command, row.name, **changes.get(row.name, {})) for row in rows]
    return sorted([*fields, *others], key=lambda each: each.kind == "tick")


def field_of(command: str, option: str, /, **changes: Any) -> Field:
    """Return the field for one option of a command."""
    row = options_of(command)[option]
    choices = row.choice_labels or {choice: choice for choice in row.choices}
    field = Field(row.name, row.label, row.example, choices, _reader(row))
    if row.takes == "nothing" and choices:  # A switch that may also be left unsaid.
        field = replace(field, read={"True": True, "False": False}.__getitem__)
    elif row.takes == "nothing":
        field = replace(field, kind="tick")
    elif row.metavar in _WIDE:
        field = replace(field, kind="wide")
    return replace(field, **changes)


def hidden(*names: str) -> list[Field]:
    """Return fields that links and buttons fill in."""
    return [Field(name, name.title(), kind="hidden") for name in names]


def own_system_fields(command: str) -> list[Field]:
    """Return the fields for each side's card, which start from the user's own, and the signals."""
    cards = [field_of(command, name, follows_setting=True) for name in ("system", "opponents")]
    return [*cards, field_of(command, "signals")]


def suit_fields(north: str, south: str) -> list[Field]:
    """Return the fields for the tricks wanted from a suit, and for the entries of its two hands."""
    entries = [
        Field(name, f"{whose} entries", "Plenty", read=number(0, _PLENTY))
        for name, whose in zip(_ENTRIES, (north, south), strict=True)
    ]
    return [*entries, field_of("suit", "tricks")]


def suit_options(form: Form) -> dict[str, Any]:
    """Return what the `suit_fields` hold, as options of `suit`."""
    options = form.given("tricks")
    if counts := form.given(*_ENTRIES):
        options["entries"] = tuple(counts.get(name, _PLENTY) for name in _ENTRIES)
    return options


def _reader(row: Option) -> Callable[[str], Any]:
    if row.takes == "whole number":
        return number(row.least or 0, row.most or _LARGEST)
    if row.takes == "number":
        return lambda text: text if text in row.choices else decimal_number(text)
    if row.name in _CHECKS:
        return checked_by(_CHECKS[row.name])
    if row.name in FILTERS and not row.choice_labels:
        return checked_by(lambda text: Selection.checked({row.name: text}))
    return str
