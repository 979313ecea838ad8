"""Checks on the arguments of public functions, so that a slip never gives a wrong number."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Integral
from typing import Any, Self

from pbntools.core.errors import UsageError

MOST_COUNTED = 10**12  # More than any run could reach, and well within an array's whole numbers.


def whole_number(
    value: object, what: str, *, least: int = 0, most: int | None = MOST_COUNTED
) -> int:
    """Return the value if it is a whole number in range, and refuse it otherwise."""
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    number = int(value) if isinstance(value, Integral) else 0
    if is_whole and number >= least and (most is None or number <= most):
        return number
    has_top = most is not None and (most != MOST_COUNTED or number > most)
    bounds = f"from {least} to {most:,}" if has_top else f"of {least} or more"
    shown = "so large a number" if abs(number) > 10**40 else f"{value!r:.60}"
    raise UsageError(f"{what} must be a whole number {bounds}, not {shown}.")


def one_of(value: object, what: str, choices: Collection[str]) -> str:
    """Return the choice that the value names, whatever its case, and refuse any other value."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise UsageError(f"{what} must be one of {', '.join(choices)}, not {value!r}.")


def unknown_option(name: str, known: Collection[str], function: str) -> UsageError:
    """Return the error for a keyword that a function does not take."""
    close = get_close_matches(name.lower()[:40], known, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return UsageError(f"There is no option {name!r}.{hint} {function} takes {', '.join(known)}.")


def each(given: object) -> list[Any]:
    """Return one value, or several, as a list that has each of them once."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        values = list(given)
        return [value for place, value in enumerate(values) if value not in values[:place]]
    return [] if given is None else [given]


def whole_number_in(text: str) -> int | None:
    """Read a whole number as pages print it, such as `10,000`. `4,5` and `4 5` give None."""
    found = re.fullmatch(r"[+-]?(?:[0-9]{1,30}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9})", text.strip())
    return int(found[0].replace(",", "")) if found else None


def seat_number_in(value: object) -> int | None:
    """Read a seat that is counted from the dealer's, such as 3 or `3rd seat`."""
    found = re.fullmatch(r"(1|2|3|4)(?:\.0|st|nd|rd|th)?(?: seat)?", str(value).strip().lower())
    return int(found[1]) if found else None


def opening_seat(position: object) -> int:
    """Return the seat that opens the bidding, counted from the dealer's as 1."""
    if (seat := seat_number_in(position)) is None:
        raise UsageError(f"There is no position {position!r:.40}. Give 1 (the dealer), 2, 3 or 4.")
    return seat


@dataclass(frozen=True)
class Years:
    """A span of years, which may be a single one."""

    first: int
    last: int

    @classmethod
    def checked(cls, years: int | str) -> Self:
        """Read a year such as 2015, or a span such as `2010-2015`."""
        found = re.fullmatch(r"([0-9]{4})(?:\s*[-–]\s*([0-9]{4}))?", str(years).strip())
        if not found or found[1] > (found[2] or found[1]):
            raise UsageError(f"{years!r} is no year. Give one such as 2015, or a span: 2010-2015.")
        return cls(int(found[1]), int(found[2] or found[1]))

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"
