"""Checks on the arguments of public functions, so that a slip never gives a wrong number."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

from pbntools.core.errors import UsageError


def whole_number(value: object, what: str, *, least: int = 0, most: int | None = None) -> int:
    """`value`, if it is a whole number in range."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    bounds = f"of {least} or more" if most is None else f"from {least} to {most:,}"
    raise UsageError(f"{what} must be a whole number {bounds}, not {value!r}.")


def one_of(value: object, what: str, choices: Collection[str]) -> str:
    """`value` as `choices` spells it, whatever its case."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise UsageError(f"{what} must be one of {', '.join(choices)}, not {value!r}.")


def each(given: object) -> list[Any]:
    """One value or several, each once."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        values = list(given)
        return [value for place, value in enumerate(values) if value not in values[:place]]
    return [] if given is None else [given]
