"""The library's messages, for somebody who is filling in a form."""

import re

_FOR_A_TERMINAL = re.compile(
    r" --keep-suspect counts them\.| 'pbntools auctions' lists those that occur\."
)


def for_a_form(message: str) -> str:
    """An option goes by the name of its field."""
    first, newline, caret = _FOR_A_TERMINAL.sub("", message).partition("\n")
    return re.sub(r"(?<![\w-])--(?=[a-z])", "", first) + newline + caret
