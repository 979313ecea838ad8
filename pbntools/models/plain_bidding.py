"""Bidding by points and fit alone.

Once a side has made a call that the model takes in another sense, the model's next calls would be
answers to a different hand. So where the card is then silent, the side bids as a beginner is taught
to: it adds partner's points and suits to its own, and heads for the contract that they suggest.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pbntools.agreements.hands import POINTS, Ranges
from pbntools.agreements.meaning import GAME, NO_SUIT
from pbntools.agreements.place import Place
from pbntools.bridge.calls import CALLS, DENOMINATION, DOUBLE, FIRST_BID, LEVEL, PASS
from pbntools.bridge.cards import DENOMINATIONS, HEARTS, NOTRUMP, SPADES
from pbntools.models.flags import Flags, Numbers
from pbntools.models.network import Floats

_TO_INVITE, _FOR_GAME, _FOR_FIVE, _FOR_SLAM, _TO_COMPETE = 23, 25, 28, 33, 15  # Points together.
_FIT = 8
_JUDGEMENT = {-1: 0.1, 0: 0.8, 1: 0.1}  # The chance of valuing a hand at so many points more.
_BLACKWOOD, _NO_BID = CALLS.index("4NT"), len(CALLS)
_IS_MAJOR = np.isin(range(len(DENOMINATIONS)), (SPADES, HEARTS))
_A_LEVEL = len(DENOMINATIONS)
# By denomination, its bid at the one level and its game.
_ONE = np.array([CALLS.index(f"1{name}") for name in DENOMINATIONS])
_GAMES = np.array([CALLS.index(bid) for bid in ("4S", "4H", "5D", "5C", "3NT")])


class Situation(NamedTuple):
    """All that a plain bidder goes by, beside the hand. The fields may be stacked by hand."""

    own_low: Any  # The ends of the `Ranges` that each player has shown.
    partners_low: Any
    partners_high: Any
    standing: Any  # The last bid.
    is_ours: Any
    can_double: Any
    must_bid: Any
    is_forced_to_game: Any
    key_card_suit: Any  # The suit for which 4NT would ask, if the card has that.

    @classmethod
    def at(cls, place: Place, own: Ranges, partner: Ranges) -> "Situation":
        latest = [(call, back) for back, call in enumerate(reversed(place.calls or ())) if call]
        standing, back = next((each for each in latest if each[0] >= FIRST_BID), (FIRST_BID - 1, 0))
        asking = place.agreements.get(_BLACKWOOD)
        asks = asking is not None and asking.meaning.forces_to > _BLACKWOOD
        return cls(
            own.low,
            *partner,
            standing,
            is_ours=back % 2 == 1,
            can_double=bool(latest) and latest[0][0] == standing,
            must_bid=place.must_bid,
            is_forced_to_game=place.course.forced_to >= GAME,
            key_card_suit=place.course.trumps if asks else NO_SUIT,
        )

    def cheapest(self, denominations: Any) -> Any:
        one = _ONE[denominations]
        return np.minimum(one + _A_LEVEL * ((self.standing - one) // _A_LEVEL + 1), _NO_BID)


def plain_chances(situations: Sequence[Situation], at: Numbers, measures: Numbers) -> Floats:
    """Return the chances by (hand, call), given each hand's situation, lengths and points."""
    here = Situation(*(np.array(field)[at] for field in zip(*situations, strict=True)))
    lengths, rows = measures[:POINTS].T.astype(int), np.arange(len(at))
    chances = np.zeros((len(at), len(CALLS)), dtype=np.float32)
    chances[:, PASS] = 0.002  # A last resort, if the card forbids the call that is wanted.
    for change, chance in _JUDGEMENT.items():
        chances[rows, _calls(here, lengths, measures[POINTS] + change)] += chance
    return chances


def _calls(here: Situation, lengths: Numbers, hcp: Numbers) -> Numbers:
    together, is_major = lengths + here.partners_low[:, :POINTS].clip(min=1), _IS_MAJOR[:POINTS]
    best = (together + is_major * np.where(together >= _FIT, 2.5, 0.5)).argmax(axis=1)
    trumps = together[np.arange(len(best)), best]
    has_fit = trumps >= _FIT
    has_major = has_fit & _IS_MAJOR[best]

    # Shortness counts only with a fit, and in a minor only for more than 3NT.
    ruffs = has_fit * ((lengths == 0) * 1.5 + (lengths <= 1) + (lengths <= 2) * 0.5).sum(axis=1)
    spread = (here.partners_high - here.partners_low)[:, POINTS].clip(max=5)
    sure = hcp + here.partners_low[:, POINTS] + ruffs * has_major + has_major * (trumps - _FIT)
    likely = sure + spread / 2.5
    in_suit = likely + ruffs * ~has_major

    invitation = np.where(has_major, _GAMES[best], GAME) - _A_LEVEL
    can_invite = here.is_ours & (invitation > here.standing) & (spread > 1)
    is_game = (np.where(can_invite, sure, likely + 0.5) >= _FOR_GAME) | here.is_forced_to_game
    invites = can_invite & (likely >= _TO_INVITE + 0.5)
    in_minor = has_fit & (in_suit >= _FOR_FIVE) & (trumps > _FIT + 1)
    game = _GAMES[np.where(has_major | in_minor | (here.standing > GAME), best, NOTRUMP)]
    slam = _ONE[np.where(has_fit, best, NOTRUMP)] + 5 * _A_LEVEL
    slam[has_fit & (best == here.key_card_suit) & (here.standing < _BLACKWOOD)] = _BLACKWOOD

    new_suit = _new_suit(here, lengths, is_game | invites, is_game) * ~has_major
    # A side that is forced to game has no need to hurry there without a fit.
    waits = here.is_forced_to_game & ~has_fit & (here.cheapest(NOTRUMP) < GAME) & here.is_ours
    wish = np.select(
        [new_suit > 0, waits, in_suit >= _FOR_SLAM, is_game, invites],
        [new_suit, here.cheapest(NOTRUMP), slam, game, invitation],
    )
    # A side with a fit can afford to bid for as many tricks as it has trumps.
    competes = has_fit & (LEVEL[here.cheapest(best)] + 6 <= trumps) & (likely >= _TO_COMPETE)
    calls = np.select(
        [wish > here.standing, here.is_ours, competes, is_game & here.can_double],
        [wish, _stay_or_run(here, together, best, trumps), here.cheapest(best), DOUBLE],
    )
    return np.where(calls < _NO_BID, calls, PASS)


def _new_suit(here: Situation, lengths: Numbers, invites: Flags, is_game: Flags) -> Numbers:
    """Return the bid of the longest suit that may still be a fit, or 0. A minor needs a force."""
    calls, longest = np.zeros(len(lengths), dtype=int), np.zeros(len(lengths))
    for suit in range(POINTS):
        bid, length = here.cheapest(suit), lengths[:, suit]
        is_long = (length >= _shown_by_a_new_suit(here.own_low[:, suit], bid)) & (length > longest)
        is_possible = is_long & (length + here.partners_high[:, suit] >= _FIT) & (bid < GAME)
        has_values = np.where(LEVEL[bid] < 3, invites, is_game)
        is_bid = is_possible & (has_values if _IS_MAJOR[suit] else here.is_forced_to_game)
        calls, longest = np.where(is_bid, bid, calls), np.where(is_bid, length, longest)
    return calls


def _shown_by_a_new_suit(shown: Any, bid: Any) -> Any:
    return np.maximum(shown + 1, 4 + (LEVEL[bid] > 1))


def _stay_or_run(here: Situation, together: Numbers, best: Numbers, trumps: Numbers) -> Numbers:
    """Return a pass if our last bid will do, or else the cheapest bid that is playable."""
    strain, in_suit, in_notrump = DENOMINATION[here.standing], *map(here.cheapest, (best, NOTRUMP))
    has_fit, is_notrump = trumps >= _FIT, strain == NOTRUMP
    ours = together[np.arange(len(best)), np.where(is_notrump, best, strain)]
    will_do = np.where(
        is_notrump,
        ~has_fit | (here.standing > GAME) | ((here.standing == GAME) & ~_IS_MAJOR[best]),
        ours >= np.where(has_fit, _FIT, trumps - (in_suit > GAME)),
    )
    to_notrump = ~has_fit & ~is_notrump & (in_notrump <= GAME)
    to_notrump &= (trumps < _FIT - 1) | (in_notrump < in_suit)
    return np.select([will_do & ~here.must_bid, to_notrump], [PASS, in_notrump], in_suit)


def shown_plainly(here: Situation, own: Ranges, call: int) -> Ranges:
    """Return what partner takes a plain call to show, on top of the ranges shown before."""
    low, high, strain = list(own.low), list(own.high), int(DENOMINATION[call])
    fewest, most = 0, _TO_INVITE  # Points together.
    if call >= FIRST_BID:
        is_new = strain != NOTRUMP and here.partners_low[strain] < 3 and call < GAME
        is_invitation = call == _GAMES[strain] - _A_LEVEL and (_IS_MAJOR[strain] or call < GAME)
        if call >= _BLACKWOOD and call != _GAMES[strain]:
            fewest, most = _FOR_SLAM - 3, 40
        elif call >= _GAMES[strain]:
            fewest, most = _TO_INVITE - 1, _FOR_SLAM - 2
        elif is_new and _IS_MAJOR[strain] and not here.must_bid:
            fewest, most = _TO_INVITE - 1 if LEVEL[call] < 3 else _FOR_GAME, 40
        elif is_invitation and here.is_ours:
            fewest, most = _TO_INVITE - 2, _FOR_GAME - 1
        if is_new:
            low[strain] = int(_shown_by_a_new_suit(low[strain], call))
        elif strain != NOTRUMP:
            low[strain] = max(low[strain], _FIT - max(here.partners_low[strain], 2))
    elif call == DOUBLE:
        fewest, most = _TO_INVITE, 40
    if not here.is_forced_to_game or fewest >= _FOR_GAME:
        partners = here.partners_low[POINTS]
        low[POINTS] = min(max(low[POINTS], fewest - partners), high[POINTS])
        high[POINTS] = max(min(high[POINTS], most - partners), low[POINTS])
    return Ranges(tuple(low), tuple(map(max, low, high)))
