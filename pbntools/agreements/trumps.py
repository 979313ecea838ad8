"""The suit that a side would play in, which decides its key cards."""

from typing import NamedTuple

from pbntools.agreements.meaning import GAME, NO_SUIT, Meaning
from pbntools.bridge.calls import CALLS, DENOMINATION, FIRST_BID
from pbntools.bridge.cards import HEARTS, NOTRUMP, SPADES

_ASKING = CALLS.index("4NT")


class SuitsShown(NamedTuple):
    """The suits that have been bid or shown, as the side's next player to call sees them."""

    own: frozenset[int] = frozenset()
    partners: frozenset[int] = frozenset()
    theirs: frozenset[int] = frozenset()
    agreed: int = NO_SUIT
    latest: int = NO_SUIT  # The last that the side bid naturally, unless it has bid notrump since.

    def trumps(self, *, is_free: bool) -> int:
        """Return the agreed suit; or else the latest, if partner's bid `is_free` of interference."""
        return self.agreed if self.agreed != NO_SUIT or not is_free else self.latest

    def after_theirs(self, call: int) -> "SuitsShown":
        suit = int(DENOMINATION[call])
        if self.agreed != NO_SUIT or suit in (NO_SUIT, NOTRUMP, *self.own, *self.partners):
            return self
        return self._replace(theirs=self.theirs | {suit})

    def after_ours(self, call: int, meaning: Meaning, *, is_free: bool) -> "SuitsShown":
        shown, agreed = self._shown_by(call, meaning), self.agreed
        if meaning.agrees != NO_SUIT:
            agreed = meaning.agrees
        elif agreed == NO_SUIT and call == _ASKING:
            agreed = self.trumps(is_free=is_free)
        elif agreed == NO_SUIT:
            agreed = min(shown & self.partners, default=NO_SUIT)  # Spades come first.
        if agreed in (SPADES, HEARTS) or (agreed != NO_SUIT and call >= _ASKING):
            return SuitsShown(agreed=agreed)

        # A fit in a minor gives way to one in a major, and to 3NT.
        if majors := shown & self.partners & {SPADES, HEARTS}:
            return SuitsShown(agreed=min(majors))
        suit = int(DENOMINATION[call])
        latest = suit if suit in shown else NO_SUIT if suit == NOTRUMP else self.latest
        agreed = NO_SUIT if call == GAME else agreed
        return SuitsShown(self.partners, self.own | shown, self.theirs, agreed, latest)

    def _shown_by(self, call: int, meaning: Meaning) -> frozenset[int]:
        (low, high), suit = meaning.ranges, int(DENOMINATION[call])
        shown = {s for s in range(4) if low[s] >= (3 if s in (suit, *self.partners) else 4)}
        is_natural = not (shown or meaning.is_artificial or suit in self.theirs)
        if call >= FIRST_BID and suit != NOTRUMP and is_natural and high[suit] > 4:
            shown.add(suit)
        return frozenset(shown)
