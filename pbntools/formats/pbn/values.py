"""The short values of tags: seats, vulnerability, contracts and results."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import SYMBOLS_TO_LETTERS
from pbntools.bridge.contracts import CONTRACTS, PASSED_OUT
from pbntools.bridge.seats import SEAT_BY_NAME
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.problems import quoted

UNKNOWN, BAD = -1, -2
# Added to a result that counts a side's tricks, not declarer's.
BY_NORTH_SOUTH = 100

_NOTHING = ("", "?", "-")
_VULNERABILITIES = {
    spelling: VULNERABILITIES.index(name)
    for name, spellings in {
        "None": "NONE LOVE - NEITHER NIL O 0",
        "NS": "NS N-S N/S NZ N-Z",
        "EW": "EW E-W E/W OW O-W",
        "All": "ALL BOTH",
    }.items()
    for spelling in spellings.split()
}
_CONTRACT = re.compile(r"([1-7]) ?(NT?|[SHDC]) ?(XX|X|R|\*\*|\*)?")
_SIDE_TRICKS = re.compile(r"(NS|EW) *([0-9]{1,2})(?: +(?!\1)(?:NS|EW) *([0-9]{1,2}))?")


def seat(text: str) -> int:
    return SEAT_BY_NAME.get(text.removeprefix("^"), UNKNOWN if text in _NOTHING else BAD)


def vulnerability(text: str) -> int:
    return _VULNERABILITIES.get(text, UNKNOWN if text in _NOTHING else BAD)


def contract(text: str) -> int:
    if text in ("PASS", "PAS", "P", "AP", "ALL PASS", "PASSED OUT"):
        return PASSED_OUT
    if match := _CONTRACT.fullmatch(text.translate(SYMBOLS_TO_LETTERS)):
        level, strain, doubled = match.groups("")
        doubled = "XX" if doubled == "R" else "X" * len(doubled)
        return CONTRACTS.index(level + ("NT" if strain == "N" else strain) + doubled)
    # An ending has a strain but no level.
    return UNKNOWN if text in (*_NOTHING, "S", "H", "D", "C", "NT") else BAD


def result(text: str) -> int:
    text = text.removeprefix("^").strip()
    if re.fullmatch("[0-9]{1,2}", text) and int(text) <= 13:
        return int(text)
    if (match := _SIDE_TRICKS.fullmatch(text)) and int(match[2]) <= 13:
        tricks = int(match[2])
        if match[3] and tricks + int(match[3]) != 13:  # The play is unfinished, or miscounted.
            return UNKNOWN if tricks + int(match[3]) < 13 else BAD
        return BY_NORTH_SOUTH + (tricks if match[1] == "NS" else 13 - tricks)
    return UNKNOWN if text in _NOTHING else BAD


@dataclass(frozen=True)
class Values:
    code: Ints  # `UNKNOWN` where there is none to use.
    irregular: Mask  # Marked with a caret.


def read_values(games: Games, name: str, parse: Callable[[str], int], what: str) -> Values:
    """Return each game's value of a tag. One that makes no sense is a problem."""
    texts, which = games.raw.distinct(*games.value_spans(name))
    codes = np.array([parse(text.decode().strip().upper()) for text in texts])[which]
    for game in np.flatnonzero(codes == BAD).tolist():
        message = f"The {name} tag says {quoted(texts[which[game]])}, which is not {what}."
        games.flag(game, name, "bad-value", message)
    carets = np.array([b"^" in text for text in texts])[which]
    return Values(np.maximum(codes, UNKNOWN), carets)


def read_text(games: Games, name: str) -> pl.Series:
    """Return each game's value of a tag, as given, or null for one of the ways to say "unknown"."""
    values = games.values(name)
    unknown = values.str.strip_chars().is_in([*_NOTHING, "????.??.??"])
    return values.set(unknown, None)
