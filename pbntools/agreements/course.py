"""What any auction leaves one side with: a suit to play in, and how far it must go on bidding."""

from typing import NamedTuple

from pbntools.agreements.meaning import GAME, NO_SUIT, Meaning
from pbntools.bridge.calls import CALLS, DENOMINATION, FIRST_BID, NO_CALL, PASS
from pbntools.bridge.cards import HEARTS, NOTRUMP, SPADES

_ASKING = CALLS.index("4NT")
_DENOMINATIONS: list[int] = DENOMINATION.tolist()


class SuitsShown(NamedTuple):
    """The suits that have been bid or shown, as the side's next player to call sees them."""

    own: frozenset[int] = frozenset()
    partners: frozenset[int] = frozenset()
    theirs: frozenset[int] = frozenset()
    agreed: int = NO_SUIT
    latest: int = NO_SUIT  # The last that the side bid naturally, unless it has bid notrump since.

    def after_theirs(self, call: int) -> "SuitsShown":
        suit = _DENOMINATIONS[call]
        if self.agreed != NO_SUIT or suit in (NO_SUIT, NOTRUMP, *self.own, *self.partners):
            return self
        return self._replace(theirs=self.theirs | {suit})

    def after_ours(self, call: int, meaning: Meaning, in_view: int) -> "SuitsShown":
        """Take in our call. If that is 4NT, it agrees the suit that was `in_view`."""
        shown, agreed = self._shown_by(call, meaning), self.agreed
        fit = min(shown & self.partners, default=NO_SUIT)  # Spades come first.
        if meaning.agrees != NO_SUIT:
            agreed = meaning.agrees
        elif call == _ASKING:
            agreed = in_view
        elif agreed == NO_SUIT or (agreed > HEARTS and fit in (SPADES, HEARTS) and call < _ASKING):
            agreed = fit
        if agreed in (SPADES, HEARTS) or call >= _ASKING:
            return SuitsShown(agreed=agreed)
        # A fit in a minor may still give way to one in a major, or to 3NT.
        suit = _DENOMINATIONS[call]
        latest = suit if suit in shown else NO_SUIT if suit == NOTRUMP else self.latest
        agreed = NO_SUIT if call == GAME else agreed
        return SuitsShown(self.partners, self.own | shown, self.theirs, agreed, latest)

    def _shown_by(self, call: int, meaning: Meaning) -> frozenset[int]:
        (low, high), suit = meaning.ranges, _DENOMINATIONS[call]
        shown = {s for s in range(4) if low[s] >= (3 if s == suit or s in self.partners else 4)}
        is_natural = not (shown or meaning.is_artificial or suit in self.theirs)
        if call >= FIRST_BID and suit != NOTRUMP and is_natural and high[suit] > 4:
            shown.add(suit)
        return frozenset(shown)


class Course(NamedTuple):
    suits: SuitsShown = SuitsShown()
    forced_to: int = NO_CALL  # We have yet to reach this bid, and must.
    is_free: bool = False  # Our last call was a bid, and the opponents have not acted over it.
    is_signed_off: bool = False
    may_pass: bool = False  # The force is only implied, so a row for a pass overrules it.

    @property
    def trumps(self) -> int:
        """Return the agreed suit; or else partner's last, unless the opponents have acted since."""
        is_agreed = self.suits.agreed != NO_SUIT
        return self.suits.agreed if is_agreed or not self.is_free else self.suits.latest

    def after_ours(self, call: int, meaning: Meaning) -> "Course":
        suits = self.suits.after_ours(call, meaning, self.trumps)
        # An artificial bid is not meant to be passed, unless it happens to be in our own suit.
        is_astray = meaning.is_artificial and _DENOMINATIONS[call] not in (NO_SUIT, suits.agreed)
        stated = max(self.forced_to, meaning.forces_to)
        forced_to = max(stated, call + is_astray)
        return Course(
            suits,
            forced_to if forced_to > call else NO_CALL,
            call >= FIRST_BID,
            meaning.is_sign_off,
            forced_to > stated,
        )

    def after_theirs(self, call: int) -> "Course":
        if call == PASS:
            return self
        forced_to = self.forced_to if self.forced_to > call else NO_CALL
        return Course(self.suits.after_theirs(call), forced_to)

    def without_suits(self) -> "Course":
        return self._replace(suits=SuitsShown())
