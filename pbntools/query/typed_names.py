"""Contracts, seats and vulnerabilities as people type them, and as our own pages print them."""

import re
from typing import NamedTuple

from pbntools.bridge.boards import BY_COMPASS, WHO_IS_VULNERABLE
from pbntools.bridge.cards import DENOMINATIONS, RANKS, SUIT_NAMES, SUITS
from pbntools.bridge.seats import SEAT_BY_NAME, SEAT_NAMES
from pbntools.core.errors import UsageError
from pbntools.options.spelling import option

# Suit symbols may be hollow, or carry the invisible mark that makes them emoji.
_GLYPHS = str.maketrans("♠♥♦♣♤♡♢♧–—−‐‑×", "SHDCSHDC-----X", "\ufe0e\ufe0f\u200b")
_STRAIN = "|".join(
    [r"NO[ -]?TRUMPS?", *(f"{name.upper()}?" for name in SUIT_NAMES), "NT", "[NSHDC]"]
)
_DOUBLES = {"REDOUBLED": "XX", "RDBL": "XX", "XX": "XX", "DOUBLED": "X", "DBL": "X", "X": "X"}
_SEAT = "|".join([*map(str.upper, SEAT_NAMES), "[NESW]"])
_BID = rf"(?P<level>[1-7]) ?(?P<strain>{_STRAIN})(?:,? ?(?P<doubles>{'|'.join(_DOUBLES)}))?"
_BY_DECLARER = rf"(?:[ :=/,-]|BY)*(?P<declarer>{_SEAT})"
_CONTRACT = re.compile(f"{_BID}(?:{_BY_DECLARER})?")
_CHOICE = re.compile(rf"(?:{_BID}{_BY_DECLARER}|[1-7] (?:{_STRAIN})|NO BID|[^ ,;]+)(?![^ ,;])")

_VULNERABLE = {
    **{name.upper(): name for name in (*WHO_IS_VULNERABLE, *BY_COMPASS)},
    **dict.fromkeys(("NOBODY", "NEITHER", "LOVE", "LOVEALL"), "none"),
    **dict.fromkeys(("ALL", "GAMEALL"), "both"),
    **{"OUR": "we", "THEIR": "they", "NORTHSOUTH": "NS", "EASTWEST": "EW"},
}
_ABOUT_VULNERABILITY = re.compile(r"\b(?:JUST|ARE|SIDES?|VUL|VULNERABLE)\b|[ /.-]")


class TypedContract(NamedTuple):
    name: str  # As `CONTRACTS` spells it.
    declarer: int | None


def _plain(text: object) -> str:
    """Return a text in capitals, with letters for suits and single spaces between its words."""
    return " ".join(str(text).translate(_GLYPHS).upper().split())


def contract_in(text: object) -> TypedContract | None:
    """Read a contract such as `3N`, `4S:W` or `4♠ doubled by West`. Any other text gives None."""
    if not (found := _CONTRACT.fullmatch(_plain(text).removesuffix("."))):
        return None
    name = f"{found['level']}{strain_in(found['strain'])}{_DOUBLES.get(found['doubles'], '')}"
    return TypedContract(name, SEAT_BY_NAME.get(found["declarer"]))


def choices_in(text: str) -> list[str]:
    """Split a list of contracts and calls, such as `3NT by North, 4♠ by South, Pass`."""
    return [found[0] for found in _CHOICE.finditer(_plain(text))]


def strain_in(text: object) -> str | None:
    """Return the one of `DENOMINATIONS` that a letter, a symbol or a word names, if any."""
    if not re.fullmatch(_STRAIN, plain := _plain(text)):
        return None
    return plain[0] if plain[0] in SUITS else DENOMINATIONS[-1]


def card_in(text: object) -> str | None:
    """Return a card as `CARDS` spells it, from `♠10`, `ST` or `10s`. Any other text gives None."""
    plain = _plain(text).replace("10", "T").replace(" ", "")
    cards = (card for card in (plain, plain[::-1]) if len(card) == 2)
    return next((card for card in cards if card[0] in SUITS and card[1] in RANKS), None)


def seat_in(text: object) -> int | None:
    """Return the seat that an initial or a name stands for, if any."""
    return SEAT_BY_NAME.get(re.sub(r"(?: DEALS|['’]S)$", "", _plain(text)))


def seat_named(seat: object, what: str = "seat") -> int:
    """Return the seat that a user gave, and refuse anything else."""
    if (found := seat_in(seat)) is None:
        raise UsageError(f"The {what} must be one of N, E, S and W, or its name, not {seat!r:.40}.")
    return found


def vulnerability_in(text: object) -> str | None:
    """Return the one of `WHO_IS_VULNERABLE` or `BY_COMPASS` that a text names, if any."""
    return _VULNERABLE.get(_ABOUT_VULNERABILITY.sub("", _plain(text)))


def who_is_vulnerable(given: object) -> str | None:
    """Return who is vulnerable, from the option as a user gave it, and refuse anything else."""
    if given is None:
        return None
    if (found := vulnerability_in(given)) is None:
        raise UsageError(
            f"{option('vulnerable')} cannot be {given!r:.40}. Give none, we, they, both, NS or EW."
        )
    return found
