"""Bidding by points and fit alone.

Once a side has made a call that the model takes in another sense, the model's next calls would be
answers to a different hand. So where the card is then silent, the side bids as a beginner is taught
to: it adds partner's points and suits to its own, and heads for the contract that they suggest.
"""

from dataclasses import dataclass

import numpy as np

from pbntools.agreements.hands import POINTS, Ranges
from pbntools.agreements.meaning import GAME
from pbntools.agreements.place import Place
from pbntools.bridge.calls import CALLS, DENOMINATION, DOUBLE, FIRST_BID, LEVEL, PASS
from pbntools.bridge.cards import DENOMINATIONS, HEARTS, NOTRUMP, SPADES
from pbntools.models.flags import Flags, Numbers
from pbntools.models.network import Floats

_FOR_GAME, _FOR_FIVE, _FOR_SLAM, _FIT = 25, 28, 33, 8
_JUDGEMENT = {-1: 0.1, 0: 0.8, 1: 0.1}  # The chance of valuing a hand at so many points more.
_BLACKWOOD, _NO_BID = CALLS.index("4NT"), len(CALLS)
_IS_MAJOR = np.isin(range(len(DENOMINATIONS)), (SPADES, HEARTS))
_ONE_OF = np.array([CALLS.index(f"1{name}") for name in DENOMINATIONS])
_A_LEVEL = len(DENOMINATIONS)


@dataclass(frozen=True)
class PlainBidder:
    place: Place
    own: Ranges  # What each player has shown so far.
    partner: Ranges

    def chances(self, lengths: Numbers, hcp: Numbers) -> Floats:
        """Return the chances by (hand, call). Pass always has a little, as a last resort."""
        changes = np.repeat(list(_JUDGEMENT), len(hcp))
        lengths, hcp = (
            np.tile(lengths.astype(int), (len(_JUDGEMENT), 1)),
            np.resize(hcp, len(changes)),
        )
        calls = self._calls(lengths, hcp + changes).reshape(len(_JUDGEMENT), -1)
        chances = np.zeros((calls.shape[1], len(CALLS)), dtype=np.float32)
        chances[:, PASS] = 0.002
        for chosen, chance in zip(calls, _JUDGEMENT.values(), strict=True):
            chances[np.arange(len(chosen)), chosen] += chance
        return chances

    @property
    def _standing(self) -> tuple[int, bool]:
        """Return the last bid, and whether it is ours."""
        calls = reversed(self.place.calls or ())
        found = ((call, bool(back % 2)) for back, call in enumerate(calls) if call >= FIRST_BID)
        return next(found, (FIRST_BID - 1, False))

    def _cheapest(self, strains: Numbers) -> Numbers:
        lowest = _ONE_OF[strains]
        return np.asarray(lowest + _A_LEVEL * ((self._standing[0] - lowest) // _A_LEVEL + 1))

    def _calls(self, lengths: Numbers, hcp: Numbers) -> Numbers:
        (standing, is_ours), rows = self._standing, np.arange(len(hcp))
        together = lengths + np.maximum(self.partner.low[:4], 1)
        best = (together + 2 * ((together >= _FIT) & _IS_MAJOR[:4]) + 0.1 * _IS_MAJOR[:4]).argmax(1)
        trumps = together[rows, best]
        has_fit, has_major = trumps >= _FIT, (trumps >= _FIT) & _IS_MAJOR[best]

        # Shortness counts only with a fit, and in a minor only for more than 3NT.
        ruffs = has_fit * ((lengths <= 1) + (lengths == 0) + 0.5 * (lengths <= 2)).sum(axis=1)
        spread = min(self.partner.high[POINTS] - self.partner.low[POINTS], 5)
        sure = hcp + self.partner.low[POINTS] + ruffs * has_major + 0.5 * (trumps - _FIT) * has_fit
        likely = sure + spread / 2.5
        in_suit = likely + ruffs * ~has_major

        invitation = np.where(has_major, _ONE_OF[best] + 2 * _A_LEVEL, _ONE_OF[NOTRUMP] + _A_LEVEL)
        invites = (sure + spread > _FOR_GAME) & (invitation > standing) & (spread > 1) & is_ours
        is_game = np.where(invites, sure, likely) >= _FOR_GAME - 0.25
        is_game |= self.place.forced_to >= GAME
        in_minor = has_fit & (in_suit >= _FOR_FIVE) & ((standing > GAME) | (trumps > _FIT + 1))
        strain = np.where(has_major | in_minor | (standing > GAME), best, NOTRUMP)
        game = _ONE_OF[strain] + _A_LEVEL * np.select(
            [strain == NOTRUMP, _IS_MAJOR[strain]], [2, 3], 4
        )
        slam = _ONE_OF[np.where(has_fit, best, NOTRUMP)] + 5 * _A_LEVEL
        if (asking := self.place.agreements.get(_BLACKWOOD)) and asking.meaning.forces_to > 0:
            agreed = self.place.suits.trumps(is_free=self.place.is_free)
            slam = np.where((best == agreed) & has_fit & (standing < _BLACKWOOD), _BLACKWOOD, slam)

        new_suit = self._new_suit(lengths, is_game | invites, is_game) * ~has_major
        wish = np.select(
            [new_suit > 0, in_suit >= _FOR_SLAM, is_game, invites & (likely >= _FOR_GAME - 1.5)],
            [new_suit, slam, game, invitation],
        )
        if is_ours:
            otherwise = self._escape(together, best, has_fit)
        else:  # A side with a fit can afford to bid for as many tricks as it has trumps.
            raised = self._cheapest(best).clip(max=_NO_BID)
            competes = has_fit & (LEVEL[raised] + 6 <= trumps) & (likely >= 15)
            can_double = self.place.calls and not set(self.place.calls[-3:]) & {DOUBLE, DOUBLE + 1}
            otherwise = np.select([competes, is_game & bool(can_double)], [raised, DOUBLE])
        calls = np.where(wish > standing, wish, otherwise)
        return np.where(calls < _NO_BID, calls, PASS)

    def _new_suit(self, lengths: Numbers, has_values: Flags, is_game: Flags) -> Numbers:
        """Return the bid of a major that may still be a fit, or 0."""
        calls = np.zeros(len(lengths), dtype=int)
        for suit in (HEARTS, SPADES):
            bid, length = int(self._cheapest(np.array(suit))), lengths[:, suit]
            fewest = max(self.own.low[suit] + 1, 4 if LEVEL[min(bid, _NO_BID)] == 1 else 5)
            is_possible = (length >= fewest) & (length + self.partner.high[suit] >= _FIT)
            if bid < GAME:
                calls[is_possible & (has_values if LEVEL[bid] < 3 else is_game)] = bid
        return calls

    def _escape(self, together: Numbers, best: Numbers, has_fit: Flags) -> Numbers:
        """Return a pass if our last bid will do, or else the cheapest bid that is playable."""
        standing, rows = self._standing[0], np.arange(len(best))
        trumps, strain = together[rows, best], int(DENOMINATION[standing])
        in_suit, in_notrump = self._cheapest(best), int(self._cheapest(np.array(NOTRUMP)))
        if strain == NOTRUMP:
            will_do = ~has_fit | ((standing >= GAME) & ~(_IS_MAJOR[best] & (standing == GAME)))
        else:
            will_do = together[:, strain] >= np.minimum(trumps, _FIT) - (in_suit > GAME) * (
                trumps < _FIT
            )
        is_notrump = (trumps < _FIT - 1) | (
            ~has_fit & (in_notrump < in_suit) & (in_notrump <= GAME)
        )
        bid = np.where(is_notrump & (strain != NOTRUMP) & (in_notrump <= GAME), in_notrump, in_suit)
        return np.where(will_do & (not self.place.must_bid), PASS, bid)
