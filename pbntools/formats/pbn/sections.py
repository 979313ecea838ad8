"""Auction and Play sections laid out as export format has them, with nothing left out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from pbntools.bridge.cards import CARDS
from pbntools.formats.pbn import auctions

Parts = list[tuple[bool, str]]  # Whether it is a comment, and its text.

# Rows of four plain cards, and perhaps a short last row and a star: best left as they are.
_CARD = "(?:[SHDC][AKQJT2-9]|-)"
TIDY_PLAY = rf"^(?: *(?:{_CARD} +){{3}}{_CARD} *(?:\n|$))*(?: *{_CARD}){{0,4}}\s*\*?$"
_NOTED_CALL = "[A-Za-z1-7]+ (?:=[0-9]+= )*"
# The short spellings of LIN, and PBN's own for the closing passes.
_SHORT_CALLS = {"P": "Pass", "D": "X", "R": "XX", "([1-7])N": "${1}NT", "AP": "Pass Pass Pass"}
_SUFFIXES = ("!", "?", "!!", "??", "!?", "?!")
_PLAY_PART = re.compile(
    r"(=[^=\s]*=|\$\d+|[!?]{1,2})|\*|(?:\^[RL]\s*)?[^\s=$!?*]+|\S", re.IGNORECASE
)


@dataclass
class _Item:
    """A call or a card, with what follows it."""

    text: str
    glyphs: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)

    def annotate(self, mark: str, first_glyph: int) -> None:
        if mark.startswith("="):
            self.notes.append(mark)
        elif mark.startswith("*"):  # An alert, which PBN has no sign for.
            self.comments.append("{alert}")
        else:
            self.glyphs.append(
                f"${first_glyph + _SUFFIXES.index(mark)}" if mark in _SUFFIXES else mark
            )

    def words(self) -> list[str]:
        # Any PBN reader takes a glyph with no space before it, and endplay takes no other.
        comments = (text if text.startswith("{") else f"\n{text}\n" for text in self.comments)
        return [word for word in (self.text + "".join(self.glyphs), *self.notes, *comments) if word]


def noted_auctions(calls: pl.Series, texts: pl.Series) -> pl.Series:
    """Lay out at once the many sections that have just their calls and notes. Others are null."""
    words = texts.str.strip_chars().str.replace_all("\n", " ", literal=True)
    for short, full in _SHORT_CALLS.items():
        words = words.str.replace_all(rf"(?-u:\b){short}(?-u:\b)", full)
    rows = (words + " ").str.replace_all(rf"((?:{_NOTED_CALL}){{4}})", "$1\n")
    rows = rows.str.replace_all(" \n", "\n", literal=True).str.strip_chars_end()
    return rows.set(words.str.replace_all(" =[0-9]+=", "").ne_missing(calls), None)


def auction_section(calls: list[str], parts: Parts) -> str:
    items = [_Item(""), *map(_Item, calls)]
    made, ending = 0, []
    for is_comment, text in parts:
        if is_comment:
            items[made].comments.append(text)
            continue
        for code, mark in (part for word in text.encode().split() for part in auctions.parts(word)):
            if code <= auctions.ALL_PASS:
                made = len(calls) if code == auctions.ALL_PASS else min(made + 1, len(calls))
            elif code == auctions.ANNOTATION:
                items[made].annotate(mark, first_glyph=1)
            elif code in (auctions.STOP, auctions.AWAITED):
                ending = [mark]
    return _joined([*_in_rows(items), *ending])


def play_section(parts: Parts) -> str | None:
    """Lay out a Play section, or return None if it holds anything but cards and their marks."""
    items, end = [_Item("")], _Item("")
    for is_comment, text in parts:
        if is_comment:
            (end if end.text else items[-1]).comments.append(text)
            continue
        for part in _PLAY_PART.finditer(text):
            irregular, card = re.split(r"(?<=^\^[RL])\s*|^(?!\^[RL])", part[0].upper(), maxsplit=1)
            if end.text or not (part[1] or card in CARDS or card in ("-", "+", "*")):
                return None
            if part[1]:
                items[-1].annotate(part[1], first_glyph=7)
            elif card == "*":
                end.text = card
            else:
                items.append(_Item(f"{irregular} {card}".lstrip()))
    if items[-1].comments and len(items) % 4 == 1:
        # Closing remarks go below a star, where readers of the play have stopped.
        end.text, end.comments, items[-1].comments = "*", items[-1].comments + end.comments, []
    star, *remarks = end.words() or [""]
    return _joined([*_in_rows(items), f"\n{star}\n", *remarks])


def _in_rows(items: list[_Item]) -> list[str]:
    words = []
    for turn, item in enumerate(items):
        words += item.words()
        if turn % 4 == 0:
            words.append("\n")
    return words


def _joined(words: Iterable[str]) -> str:
    text = ""
    for word in words:
        if not text or text.endswith("\n"):
            text += word.lstrip("\n")
        else:
            text += word if word.startswith("\n") else f" {word}"
    return text.rstrip()
