"""What one call means, and what must be known of the auction to read its text."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pbntools.agreements.hands import POINTS, Ranges, usual_ranges
from pbntools.bridge.calls import CALLS, NO_CALL

NO_SUIT = -1
GAME = CALLS.index("3NT")
TRUMPS = "T"  # The letter for the suit that the side has agreed.

Letters = tuple[tuple[str, int], ...]  # Letters such as M, each with the suit that it stands for.


class Context(NamedTuple):
    call: int
    letters: Letters = ()
    named_suits: frozenset[int] = frozenset()  # Those that anybody has bid before it.
    partners_hcp: int | None = None  # The fewest that partner has promised, if that is known.
    own_hcp: tuple[int, int] | None = None  # The range that the caller has promised, likewise.
    is_own_suit: bool = False  # Partner has shown no suit, so a natural bid is no raise.
    is_forced_to_game: bool = False  # By an earlier call.
    notrump_hcp: tuple[int, int] | None = None  # The range of the card's 1NT opening.
    has_bare_points: bool = True  # Whether a bare `15-17` may be taken for points.


@dataclass(frozen=True)
class Meaning:
    name: str = ""
    words: str = ""  # As they were understood, or else as they were written.
    test: str = ""  # A condition that the caller's `hand` meets. It is empty if any hand may.
    unread: str = ""  # The first words that were not understood. If there are any, nothing counts.
    forces_to: int = NO_CALL  # Partner may not pass out a bid that is below this one.
    is_sign_off: bool = False
    is_forced: bool = False  # The player is expected to make this call with any hand.
    is_artificial: bool = False
    agrees: int = NO_SUIT

    @property
    def counts(self) -> bool:
        """Tell whether it says something, and all of that was understood."""
        return bool(self.words) and not self.unread

    @cached_property
    def ranges(self) -> Ranges:
        return usual_ranges(frozenset([self.test]))

    @property
    def long_suits(self) -> set[int]:
        return {suit for suit in range(4) if self.ranges.low[suit] >= 4}

    def is_like(self, other: "Meaning") -> bool:
        """Tell whether replies that were written for the other meaning will serve for this one."""
        if self.words == other.words or not (self.words and other.words):
            return True
        if self.unread or other.unread or self.long_suits != other.long_suits:
            return False
        if self.is_artificial and not other.is_artificial:
            return False
        if not (self.long_suits or "hcp(" in self.test + other.test):
            return self.test == other.test  # Such as two numbers of key cards.
        return abs(self.ranges.low[POINTS] - other.ranges.low[POINTS]) <= 5


NO_MEANING = Meaning()
