"""Split a condition's text into words, and point out a mistake in it."""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple, NoReturn

from pbntools.core.errors import UsageError
from pbntools.core.words import listed

_WORD = re.compile(
    r"(?P<gap>\s+|(?:\#|//)[^\n]*|/\*.*?\*/)|(?P<name>[A-Za-z0-9_]+)"
    r'|"[^"]*"|\\n|/\*|[<>=!]=|&&|\|\||.',
    re.DOTALL,
)
_SAME = {"&&": "and", "||": "or", "!": "not", "≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "–": "-"}
_SHOWN = 36  # Characters on each side of a mistake, so that the line does not wrap.
LARGEST_NUMBER = 2**31 - 1


class Word(NamedTuple):
    text: str  # It is empty at the end of the text.
    start: int
    is_name: bool = False  # Whether it is made of letters and digits.

    @property
    def key(self) -> str:
        """Return the word in its standard spelling: in lower case, and `and` for `&&`."""
        return _SAME.get(self.text, self.text.lower())


def words_in(text: str) -> Iterator[Word]:
    for match in _WORD.finditer(text):
        if match.lastgroup != "gap":
            yield Word(match[0], match.start(), match.lastgroup == "name")


def comments_in(text: str) -> Iterator[Word]:
    for match in _WORD.finditer(text):
        if match.lastgroup == "gap" and not match[0].isspace():
            yield Word(match[0], match.start())


class Words:
    """The words of a condition or a script, read from left to right."""

    def __init__(self, text: str, *, is_script: bool = False, is_of_cards: bool = False) -> None:
        self.text, self.is_script, self.is_of_cards = text, is_script, is_of_cards
        self._unread = words_in(text)
        self.last = Word("", 0)  # The word that was taken most recently.
        self.next = self._read()
        self.after_next = self._read()

    def _read(self) -> Word:
        word = next(self._unread, None) or Word("", len(self.text.rstrip()))
        if word.text == "/*":
            self.refuse(word, "This comment never ends. Close it with */")
        return word

    def take(self) -> Word:
        self.last, self.next, self.after_next = self.next, self.after_next, self._read()
        return self.last

    def skip(self, key: str) -> bool:
        """Take the next word if it is this one, and return whether it was."""
        return self.next.key == key and bool(self.take())

    def expect(self, key: str, example: str) -> None:
        if not self.skip(key):
            self.unexpected(f"'{key}'", f"Write it as in {example}")

    def choose(self, choices: Collection[str], what: str, shown: Iterable[str] = ()) -> str:
        """Take the next word, which must be one of these."""
        if self.next.key not in choices:
            self.unexpected(
                what, guess(self.next, choices) or f"Use {listed([*(shown or choices)], 'or')}"
            )
        return self.take().key

    def number(self) -> int:
        sign = -1 if self.skip("-") else 1
        if not self.next.text.isdecimal():
            self.unexpected("a whole number")
        digits = self.next.text.lstrip("0") or "0"
        if len(digits) > len(str(LARGEST_NUMBER)) or int(digits) > LARGEST_NUMBER:
            self.refuse(self.next, f"This number is too large. The most is {LARGEST_NUMBER}")
        self.take()
        return sign * int(digits)

    def unexpected(self, wanted: str, cure: str = "") -> NoReturn:
        whole = "script" if self.is_script else "condition"
        found = f"not {quoted(self.next)}" if self.next.text else f"but the {whole} ends"
        self.refuse(self.next, f"Expected {wanted}, {found}" + (f". {cure}" if cure else ""))

    def refuse(self, word: Word, message: str) -> NoReturn:
        raise mistake(self.text, word.start, message, numbered=self.is_script)


def mistake(text: str, start: int, message: str, *, numbered: bool = False) -> UsageError:
    """Return an error that has the message, then the line at fault with a caret under it."""
    line_start = text.rfind("\n", 0, start) + 1
    before = text[line_start:start]
    after = text[start:].partition("\n")[0].rstrip()
    before = before if len(before) <= _SHOWN + 3 else "..." + before[-_SHOWN:]
    after = after if len(after) <= _SHOWN + 3 else after[:_SHOWN] + "..."
    line = "".join(letter if letter.isprintable() else " " for letter in before + after)
    if numbered or "\n" in text.strip():
        message = f"Line {line_number(text, start)}, column {start - line_start + 1}: {message}"
    stop = "" if message.endswith("?") else "."
    return UsageError(f"{message}{stop}\n  {line}\n  {' ' * len(before)}^")


def line_number(text: str, start: int) -> int:
    return text.count("\n", 0, start) + 1


def quoted(word: Word) -> str:
    return repr(word.text if len(word.text) <= 20 else word.text[:20] + "...")


def guess(word: Word, choices: Iterable[str]) -> str:
    """Return a hint at the word that was meant, or an empty string if none is close."""
    close = get_close_matches(word.key[:40], list(choices), n=1, cutoff=0.7)
    return f"Did you mean {close[0]}?" if close else ""
