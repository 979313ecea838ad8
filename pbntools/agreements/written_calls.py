"""A call as a card writes it. It may stand for several: `2HS`, `3M`, `(1X)`, `1step`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pbntools.agreements.meaning import TRUMPS, Letters
from pbntools.bridge.calls import CALLS, DENOMINATION, FIRST_BID, NO_CALL, PASS, SPELLINGS
from pbntools.bridge.cards import (
    CLUBS,
    DENOMINATIONS,
    DIAMONDS,
    HEARTS,
    SPADES,
    SYMBOLS_TO_LETTERS,
)

_WORDS = {word: CALLS.index(call) for call, words in SPELLINGS.items() for word in words}
_BID = re.compile(
    r"(?P<level>[1-7n])?(?:(?P<letter>o?[Mm]|[XYZxyzT])|(?P<strains>(?i:[CDHS]|NT?)+))"
)
_STEPS = re.compile(r"([1-9])steps?", re.IGNORECASE)
_SUITS_OF = {"M": (HEARTS, SPADES), "m": (CLUBS, DIAMONDS)}
_ASCENDING = "XYZ"


class Trail(NamedTuple):
    """What the earlier calls of a table have fixed."""

    letters: Letters = ()
    suits: frozenset[int] = frozenset()  # Those that have been bid.
    last_bid: int = NO_CALL


class WrittenCall(NamedTuple):
    is_theirs: bool
    calls: tuple[int, ...] = ()  # Those that it names outright.
    by_letter: tuple[tuple[int, str], ...] = ()  # Levels, each with a letter for its suit.
    steps: int = 0  # It is so many bids above the last one.

    def readings(self, trail: Trail) -> Iterator[tuple[int, Trail]]:
        """Yield each call that it can stand for, legal or not, and the trail that it leaves."""
        calls = [(call, trail.letters) for call in self.calls]
        if self.steps and trail.last_bid != NO_CALL and trail.last_bid + self.steps < len(CALLS):
            calls.append((trail.last_bid + self.steps, trail.letters))
        for level, letter in self.by_letter:
            calls += [(_bid(level, suit), letters) for suit, letters in _suits_for(letter, trail)]
        for call, letters in calls:
            if call < FIRST_BID:
                yield call, trail
            else:
                yield call, Trail(letters, trail.suits | {int(DENOMINATION[call])}, call)

    @property
    def letters(self) -> set[str]:
        return {letter[-1] for _, letter in self.by_letter}

    @property
    def is_pass(self) -> bool:
        return self.calls == (PASS,)


@lru_cache(maxsize=1024)
def written_call(text: str) -> WrittenCall | None:
    """Read a call as a card writes it, or return None if the text is no such thing."""
    is_theirs = text.startswith("(") and text.endswith(")")
    text = (text[1:-1] if is_theirs else text).translate(SYMBOLS_TO_LETTERS).replace("!", "")
    if steps := _STEPS.fullmatch(text):
        return WrittenCall(is_theirs, steps=int(steps[1]))
    calls, by_letter, levels = list[int](), list[tuple[int, str]](), range(0)
    for part in text.replace("red", "DH").replace("black", "CS").split("/"):
        if not levels and text.upper() in _WORDS:
            return WrittenCall(is_theirs, (_WORDS[text.upper()],))
        if not (bid := _BID.fullmatch(part)) or not (levels or bid["level"]):
            return None
        if level := bid["level"]:
            levels = range(1, 8) if level == "n" else range(int(level), int(level) + 1)
        if letter := bid["letter"]:
            by_letter += [
                (each, letter if letter[-1] == "m" else _capital(letter)) for each in levels
            ]
        for strain in re.findall("[CDHSN]", (bid["strains"] or "").upper()):
            calls += [CALLS.index(f"{each}{strain.replace('N', 'NT')}") for each in levels]
    return WrittenCall(is_theirs, tuple(calls), tuple(by_letter))


def _capital(letter: str) -> str:
    return letter[:-1] + letter[-1].upper()


def _bid(level: int, suit: int) -> int:
    return CALLS.index(f"{level}{DENOMINATIONS[suit]}")


def _suits_for(letter: str, trail: Trail) -> list[tuple[int, Letters]]:
    """Return the suits that a letter can be. As in BML, a new letter is a suit not yet bid."""
    fixed = dict(trail.letters)
    if letter in fixed:
        return [(fixed[letter], trail.letters)]
    if letter[0] == "o" and letter[1] in fixed:
        return [(sum(_SUITS_OF[letter[1]]) - fixed[letter[1]], trail.letters)]
    if letter[0] == "o" or letter == TRUMPS:
        return []
    if letter in _SUITS_OF:  # People write 3m even when both minors have been bid artificially.
        free = [suit for suit in _SUITS_OF[letter] if suit not in trail.suits] or _SUITS_OF[letter]
        return [(suit, tuple(sorted((fixed | {letter: suit}).items()))) for suit in free]
    suits = []
    for suit in (CLUBS, DIAMONDS, HEARTS, SPADES):
        now = fixed | {letter: suit}
        ranks = [-now[each] for each in _ASCENDING if each in now]  # Spades are suit 0.
        if suit not in trail.suits and ranks == sorted(ranks):
            suits.append((suit, tuple(sorted(now.items()))))
    return suits
