"""Counts and lists, as messages and pages put them."""

import re
from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    """`1 deal`, `2,329 deals`."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a, b and c`."""
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def first_few(names: Sequence[str], separator: str = ", ") -> str:
    """`a, b, c, d, e, ...`."""
    return separator.join([*names[:5], "..."] if len(names) > 5 else names)


def file_name(path: str) -> str:
    """A path's last part, on any system. The folders before it are nobody else's business."""
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1] or path


def without_folders(path: str) -> str:
    """The same, but the place of a file within a zip or a folder of sources is kept."""
    return file_name(path) if re.match(r"[/\\~]|\.\.[/\\]|[A-Za-z]:", path) else path
