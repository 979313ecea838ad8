"""Auction patterns in bridge players' notation: `1M-(X)-2M-...`.

Our calls are joined by hyphens and the opponents' stand in brackets. Parsing fills in the passes
that were left out, and lists the legal ways to give suits to the letters.
"""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NoReturn

from pbntools.bridge.auction import AFTER, IS_LEGAL, IS_OVER, LONGEST_AUCTION, STANDING_BID, START
from pbntools.bridge.calls import CALLS, DOUBLE, REDOUBLE
from pbntools.bridge.cards import SUITS
from pbntools.core.errors import UsageError

# The patterns that are words.
UNCONTESTED, CONTESTED, ALL, RANDOM = KEYWORDS = ("uncontested", "contested", "all", "random")

ANY_CALL = frozenset(range(len(CALLS)))
FREE_LETTERS = ("x", "y", "z")
PAIRED_LETTERS = {("M", "oM"): ("S", "H"), ("m", "om"): ("D", "C")}

# What may follow the written calls: only passes; any calls of ours; any calls at all.
Ending = Literal["closed", "silent", "open"]


@dataclass(frozen=True)
class PatternTurn:
    """One player's turn in a pattern, with the calls that it may be.

    Each choice is a call as `CALLS` spells it, a bid with a letter for its suit, or `*`.
    """

    ours: bool
    choices: tuple[str, ...]
    typed: str = ""  # Empty for a pass that was left out.


@dataclass(frozen=True)
class Reading:
    """One way to give suits to a pattern's letters, and the calls that each turn then allows."""

    suits: Mapping[str, str]  # Such as {"M": "H", "oM": "S"}.
    calls: tuple[frozenset[int], ...]


@dataclass(frozen=True)
class Pattern:
    """A parsed pattern. Any number of passes may come before its turns, which alternate sides."""

    text: str
    keyword: str | None = None  # A keyword has no turns and no readings.
    turns: tuple[PatternTurn, ...] = ()
    ending: Ending = "closed"
    readings: tuple[Reading, ...] = ()

    @property
    def we_start(self) -> bool:
        """Return whether the first turn is ours. With no turns, we are the side that opens."""
        return not self.turns or self.turns[0].ours

    @property
    def written(self) -> str:
        """Return the pattern in the standard spelling, such as `1H-2NT` for `1h 2n`."""
        ending = {"closed": [], "silent": ["..."], "open": ["(...)"]}[self.ending]
        return self.keyword or "-".join([*self.calls, *ending])

    @property
    def calls(self) -> list[str]:
        """Return the calls that the user wrote, in the standard spelling."""
        words = ((turn.ours, "|".join(turn.choices)) for turn in self.turns if turn.typed)
        return [(word if ours else f"({word})").replace("Pass", "P") for ours, word in words]

    @property
    def strains(self) -> set[str]:
        """Return the suits, letters and NT that the pattern names."""
        return _strains(self.turns)


def parse(text: str) -> Pattern:
    """Parse a pattern, or raise a `UsageError` that names the call at fault."""
    if not isinstance(text, str):
        raise UsageError(f"A pattern is text such as '1H-2H-4H', not {type(text).__name__}.")
    # A page's headings add a word to these, as in "Random control".
    if (keyword := re.sub(r"\s+(?:auctions|control)$", "", text.strip().lower())) in KEYWORDS:
        return Pattern(text, keyword=keyword)

    written = list(_words(text))
    ending: Ending = "closed"
    if written[-1][1] == "...":
        ending = "silent" if written.pop()[0] else "open"

    turns: list[PatternTurn] = []
    for ours, word in written:
        if turns and turns[-1].ours == ours:
            turns.append(PatternTurn(not ours, ("Pass",)))
        choices = tuple(dict.fromkeys(_call(text, choice) for choice in word.split("|")))
        turns.append(PatternTurn(ours, choices, word if ours else f"({word})"))
    if len(turns) > LONGEST_AUCTION:
        _refuse(text, f"no auction has more than {LONGEST_AUCTION} calls.")
    return Pattern(text, None, tuple(turns), ending, _readings(text, turns))


_SPELLINGS = str.maketrans(
    dict(zip("♠♤♥♡♦♢♣♧–—−‐‑[]", "SSHHDDCC-----()", strict=True)) | {"…": "...", "\ufe0f": ""}
)
_NAMES = {
    **dict.fromkeys(("p", "pass"), "Pass"),
    **dict.fromkeys(("x", "dbl", "double"), "X"),
    **dict.fromkeys(("xx", "rdbl", "redouble"), "XX"),
    "*": "*",
}


def _words(text: str) -> Iterator[tuple[bool, str]]:
    """Yield, for each written turn, whether it is ours and its text."""
    plain = re.sub(r"\s+", " ", text.translate(_SPELLINGS))
    plain = re.sub(r" ?\| ?", "|", plain).replace(")|(", "|")
    words = re.findall(r"\([^()]*\)|\.+|[^-\s(),.]+|[()]", plain)
    if not words:
        _refuse(text, "it has no calls. Write one such as 1H-2H-4H.")
    if re.search(r"- ?-", plain):
        _refuse(text, "a call is missing between two hyphens. Write * for any call, P for a pass.")
    if plain.strip().endswith("-"):
        _refuse(text, "it ends in a hyphen. Add a call, or ... for any continuation.")
    for place, word in enumerate(words, 1):
        if word in "()":
            _refuse(text, "a bracket has no partner. Write an opponent's call as (1S).")
        inner = word.strip("() ")
        if inner == "..." and place < len(words):
            _refuse(text, "... can only come last. Write * for any one call.")
        yield not word.startswith("("), inner


def _call(text: str, word: str) -> str:
    if word.lower() in _NAMES:
        return _NAMES[word.lower()]
    if not (bid := re.fullmatch(r"([0-9]+)(nt|n|[shdcxyz]|o?m)", word, re.IGNORECASE | re.ASCII)):
        _refuse(
            text,
            f"{word!r} is not a call. Write calls such as 1H, 3NT, 2M, P, X or *, "
            f"joined by hyphens, or one of the words {', '.join(KEYWORDS)}.",
        )
    level, strain = bid.groups()
    if level not in tuple("1234567"):
        _refuse(text, f"{word} is not a bid. Levels run from 1 to 7.")
    if strain[-1] in "Mm":
        return level + strain[:-1].lower() + strain[-1]
    if strain.lower() in FREE_LETTERS:
        return level + strain.lower()
    return level + ("NT" if strain[0] in "Nn" else strain.upper())


def _strains(turns: Sequence[PatternTurn]) -> set[str]:
    return {choice[1:] for turn in turns for choice in turn.choices if choice[0].isdigit()}


def _bindings(text: str, strains: set[str]) -> Iterator[dict[str, str]]:
    """Yield every way to give suits to the letters."""
    ways = []
    for (letter, other), suits in PAIRED_LETTERS.items():
        if letter in strains:
            ways.append([{letter: a, other: b} for a, b in itertools.permutations(suits)])
        elif other in strains:
            _refuse(text, f"{other} is the other suit than {letter}, but no call has {letter}.")
    free = [letter for letter in FREE_LETTERS if letter in strains]
    ways.append([dict(zip(free, s, strict=True)) for s in itertools.permutations(SUITS, len(free))])
    for parts in itertools.product(*ways):
        yield {letter: suit for part in parts for letter, suit in part.items()}


def _objection(state: int, call: int) -> str:
    """Return the reason why the laws do not allow this call."""
    if IS_OVER[state]:
        return (
            "comes after the auction has ended. Our calls stand bare and the opponents' in "
            "brackets, and their passes may be left out: 1H-2H, or 1H-(P)-2H."
        )
    if call == DOUBLE:
        return "has no bid of the other side to double. Put the opponents' calls in brackets."
    if call == REDOUBLE:
        return "has no double by the other side to redouble. Put their calls in brackets."
    return f"is not higher than {CALLS[STANDING_BID[state]]}."


def _readings(text: str, turns: Sequence[PatternTurn]) -> tuple[Reading, ...]:
    """Return the readings that some legal auction fits, or else refuse the latest fault."""
    readings, faults = [], []
    for suits in _bindings(text, _strains(turns)):
        states, allowed = {START}, []
        for place, turn in enumerate(turns):
            calls = _codes(turn, suits)
            legal = [(state, call) for state in states for call in calls if IS_LEGAL[state, call]]
            if not legal:
                culprit = next(later.typed for later in turns[place:] if later.typed)
                faults.append((place, f"{culprit} {_objection(min(states), max(calls))}"))
                break
            states = {int(AFTER[state, call]) for state, call in legal}
            allowed.append(frozenset(call for _, call in legal))
        else:
            readings.append(Reading(suits, tuple(allowed)))
    if not readings:
        _refuse(text, max(faults, key=lambda fault: fault[0])[1])
    return tuple(readings)


def _codes(turn: PatternTurn, suits: Mapping[str, str]) -> frozenset[int]:
    if "*" in turn.choices:
        return ANY_CALL
    return frozenset(
        CALLS.index(call[0] + suits[call[1:]] if call[1:] in suits else call)
        for call in turn.choices
    )


def _refuse(text: str, reason: str) -> NoReturn:
    shown = text if len(text) <= 80 else text[:77] + "..."
    raise UsageError(f"Bad pattern {shown!r}: {reason}")
