"""Counts and lists, as messages and pages put them."""

import re
from collections.abc import Sequence

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def counted(number: int, noun: str) -> str:
    """Spell a count with its noun: `1 deal`, `2,329 deals`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Sequence[str], last: str = "and") -> str:
    """Join items as a sentence does: `a, b and c`."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(names: Sequence[str], separator: str = ", ") -> str:
    """Join the first five names, and mark that there are more: `a, b, c, d, e, ...`."""
    return separator.join([*names[:5], "..."] if len(names) > 5 else names)


def file_name(path: str) -> str:
    """Return a path's last part, on any system.

    The folders before it are nobody else's business.
    """
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] or path


def without_folders(path: str) -> str:
    """Return a path without its private folders.

    A place within a zip or a source folder is kept.
    """
    return file_name(path) if re.match(r"[/\\~]|\.\.[/\\]|[A-Za-z]:", path) else path


def inert(text: str) -> str:
    """Return text without the control codes that could steer a terminal or reverse a line."""
    return _CONTROLS.sub("\ufffd", text)
