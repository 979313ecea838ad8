"""Ways to look things up in the table of options."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from pbntools.options.option import Option, is_among
from pbntools.options.table import GROUPS, SINGLE_OPTIONS


def options_in(group: type) -> dict[str, Option]:
    """Return the rows of a group such as `Filters`, by keyword."""
    rows = {name: get_args(annotation)[1] for name, annotation in group.__annotations__.items()}
    return {name: replace(row, name=name) for name, row in rows.items()}


EVERY_OPTION = (
    *(replace(row, name=name) for name, row in SINGLE_OPTIONS),
    *(row for group in GROUPS for row in options_in(group).values()),
)


def options_of(command: str) -> dict[str, Option]:
    """Return the rows of the options that a command takes, by keyword."""
    return {row.name: row for row in EVERY_OPTION if is_among(command, row.commands)}


def option_named(name: str) -> Option:
    """Return the first row for a keyword. All its rows give it the same flag."""
    return {row.name: row for row in reversed(EVERY_OPTION)}[name]


def values_of(group: type, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Pick a group's options out of some keywords, with the default for any that is absent."""
    return {name: keywords.get(name, row.default) for name, row in options_in(group).items()}


def given_of(group: type, keywords: Mapping[str, Any]) -> list[str]:
    """Return the names of a group's options that are set to something other than the default."""
    rows = options_in(group)
    values = values_of(group, keywords)
    return [name for name, row in rows.items() if values[name] not in (row.default, (), [])]
