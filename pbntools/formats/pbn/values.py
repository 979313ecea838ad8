"""The short values of tags: seats, vulnerability, contracts and results."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import polars as pl

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import SPELLINGS
from pbntools.bridge.cards import SUIT_NAMES, SUITS, SYMBOLS_TO_LETTERS
from pbntools.bridge.contracts import CONTRACTS, PASSED_OUT, RESULT, tricks_from_result
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import SEAT_BY_NAME
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.problems import quoted

UNKNOWN, BAD = -1, -2
# Added to a result that counts overtricks, and to one that counts a side's tricks.
AGAINST_THE_CONTRACT, BY_NORTH_SOUTH = 50, 100
# What scorers write where a pair sat out, or a table did not play the board.
NOT_PLAYED = re.compile(
    r"BYE|SIT[ -]?OUT|PHANTOM|N/?P|NO(?:T PLAYED| PLAY)|UNPLAYED|SKIP(?:PED)?", re.IGNORECASE
)

_NOTHING = ("", "?", "-")
_VULNERABILITIES = {
    spelling: VULNERABILITIES.index(name)
    for name, spellings in {
        "None": "NONE LOVE - NEITHER NIL O 0 NOBODY",
        "NS": "NS N-S N/S NZ N-Z N NORTH-SOUTH",
        "EW": "EW E-W E/W OW O-W E EAST-WEST",
        "All": "ALL BOTH B GAME",
    }.items()
    for spelling in spellings.split()
}
_PASSED_OUT = re.compile(r"(?:ALL-?)?PAS(?:S|SE|SED)?-?(?:OUT|IN|HAND)?|P|AP|PO|NOBID")
_STRAINS = dict.fromkeys(("NOTRUMPS", "NOTRUMP", "NT", "SA"), "NT") | {
    spelling: suit
    for name, suit in zip(SUIT_NAMES, SUITS, strict=True)
    for spelling in (name.upper(), name.upper()[:-1], suit)
}
_DOUBLES = {"**": "XX", "DD": "XX", "*": "X"} | {
    spelling: call for call in ("XX", "X") for spelling in SPELLINGS[call]
}
_DOUBLE = "|".join(map(re.escape, _DOUBLES))
# Scorers may add the declarer, before or after a double, and then the result.
_CONTRACT = re.compile(
    rf"([1-7])({'|'.join(_STRAINS)}|N)({_DOUBLE})?"
    rf"(?:(?:BY|[-/:,])?({'|'.join(SEAT_BY_NAME)})(?(3)|({_DOUBLE})?))?,?({RESULT})?"
)
_SIDE_TRICKS = re.compile(r"(NS|EW) *([0-9]{1,2})(?: +(?!\1)(?:NS|EW) *([0-9]{1,2}))?")


class Outcome(NamedTuple):
    """What a text such as `4SxN-1` says. Each part may be `UNKNOWN`."""

    contract: int = UNKNOWN
    declarer: int = UNKNOWN
    tricks: int = UNKNOWN


@lru_cache(maxsize=4096)
def outcome(text: str) -> Outcome:
    """Read a contract in capitals, with its declarer and result if they follow."""
    text = "".join(text.split()).translate(SYMBOLS_TO_LETTERS).replace("–", "-")
    if _PASSED_OUT.fullmatch(text):
        return Outcome(PASSED_OUT)
    if not (match := _CONTRACT.fullmatch(text)):
        return Outcome()
    level, strain, doubled, by, doubled_later, over = match.groups("")
    tricks = tricks_from_result(int(level), over) if over else UNKNOWN
    if over and not 0 <= tricks <= TRICKS:
        return Outcome()
    name = level + _STRAINS.get(strain, "NT") + _DOUBLES.get(doubled or doubled_later, "")
    return Outcome(CONTRACTS.index(name), SEAT_BY_NAME.get(by, UNKNOWN), tricks)


def seat(text: str) -> int:
    return SEAT_BY_NAME.get(text.removeprefix("^"), UNKNOWN if text in _NOTHING else BAD)


def vulnerability(text: str) -> int:
    text = re.sub(r"[\s&]+", "", text).replace("–", "-")
    return _VULNERABILITIES.get(text, UNKNOWN if text in _NOTHING else BAD)


def contract(text: str) -> int:
    if (code := outcome(text).contract) != UNKNOWN:
        return code
    # An ending has a strain but no level.
    return UNKNOWN if text in (*_NOTHING, *SUITS, "NT") or NOT_PLAYED.fullmatch(text) else BAD


def result(text: str) -> int:
    text = text.removeprefix("^").strip().replace("–", "-")
    if re.fullmatch("[0-9]{1,2}", text) and int(text) <= 13:
        return int(text)
    if (match := _SIDE_TRICKS.fullmatch(text)) and int(match[2]) <= 13:
        tricks = int(match[2])
        if match[3] and tricks + int(match[3]) != 13:  # The play is unfinished, or miscounted.
            return UNKNOWN if tricks + int(match[3]) < 13 else BAD
        return BY_NORTH_SOUTH + (tricks if match[1] == "NS" else 13 - tricks)
    if re.fullmatch(RESULT, over := text.replace(" ", "")):
        overtricks = int(over.replace("=", "0"))
        return AGAINST_THE_CONTRACT + overtricks if abs(overtricks) <= TRICKS else BAD
    if outcome(text).contract != UNKNOWN:
        return outcome(text).tricks
    return UNKNOWN if text in _NOTHING or NOT_PLAYED.fullmatch(text) else BAD


@dataclass(frozen=True)
class Values:
    code: Ints  # `UNKNOWN` where there is none to use.
    irregular: Mask  # Marked with a caret.
    bad: Mask
    texts: list[str]  # The different values, in capitals.
    which: Ints  # Each game's, among `texts`.

    def outcomes(self) -> Ints:
        """Return the contract, declarer and tricks that each game's value gives, as three rows."""
        return np.array([outcome(text) for text in self.texts]).T.take(self.which, axis=1)


def read_values(games: Games, name: str, parse: Callable[[str], int], what: str) -> Values:
    """Return each game's value of a tag. One that makes no sense is a problem."""
    texts, which = games.raw.distinct(*games.value_spans(name))
    capitals = [text.decode().strip().upper() for text in texts]
    codes = np.array([parse(text) for text in capitals])[which]
    for game in np.flatnonzero(codes == BAD).tolist():
        message = f"The {name} tag says {quoted(texts[which[game]])}, which is not {what}."
        games.flag(game, name, "bad-value", message)
    carets = np.array([b"^" in text for text in texts])[which]
    return Values(np.maximum(codes, UNKNOWN), carets, codes == BAD, capitals, which)


def read_text(games: Games, name: str) -> pl.Series:
    """Return each game's value of a tag, as given, or null for one of the ways to say "unknown"."""
    values = games.values(name)
    unknown = values.str.strip_chars().is_in([*_NOTHING, "????.??.??"])
    return values.set(unknown, None)
