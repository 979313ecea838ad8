"""Counts and lists, as messages and pages put them."""

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """`1 deal`, `2,329 deals`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(names: Sequence[str], separator: str = ", ") -> str:
    """`a, b, c, d, e, ...`."""
    return separator.join([*names[:5], "..."] if len(names) > 5 else names)
