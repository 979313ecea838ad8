"""What the opening leader sees, a suit at a time.

One network scores the cards of each suit from the top down, and the thirteen cards then compete.
A model's file depends on these features, and on their order.
"""

from functools import cache

import numpy as np

from pbntools.bridge import contracts
from pbntools.bridge.auction import judge
from pbntools.bridge.calls import BIDS, DOUBLE, FIRST_BID, NO_CALL, STRAIN, STRAINS, Calls
from pbntools.bridge.cards import HCP, HOLDS, LENGTH, RANKS, Cards, Holdings, points
from pbntools.bridge.seats import LHO, clockwise, steps_to
from pbntools.models.flags import Flags, Numbers, at_least, one_hot, side_by_side
from pbntools.models.network import Floats, Network, masked_softmax

_SUITS = np.arange(4)
_AS_STRAINS = _SUITS[::-1]


def lead_chances(network: Network, hands: Holdings, auction: Calls, card: int) -> Floats:
    """Return the chance that each hand leads this card, which all hold, after one auction."""
    held = _hand_features(hands, auction[None]).swapaxes(0, 1)
    scores = network.scores(
        held.reshape(4 * len(hands), -1),
        _auction_features(auction[None])[0],
        _SUITS.repeat(len(hands)),
    )
    by_hand = scores.reshape(4, len(hands), -1).swapaxes(0, 1).reshape(len(hands), -1)
    chances = masked_softmax(by_hand, possible_leads(hands))
    return chances[np.arange(len(hands)), lead_index(hands, np.array(card))]


def lead_features(hands: Holdings, auctions: Calls) -> Flags:
    """Return the features by (board, suit, feature), for leaders' hands and whole auctions."""
    return np.concatenate([_hand_features(hands, auctions), _auction_features(auctions)], axis=2)


def possible_leads(hands: Holdings) -> Flags:
    """Return which leads each hand has, by (hand, `lead_index`)."""
    return side_by_side(at_least(LENGTH[hands], 1, len(RANKS)))


def lead_index(hands: Holdings, cards: Cards) -> Numbers:
    """Return the network's index for each card: by suit, then from the top of the holding."""
    suits, ranks = np.divmod(cards, len(RANKS))
    higher = hands[np.arange(len(hands)), suits] >> (ranks + 1)
    return np.asarray(suits * len(RANKS) + LENGTH[higher])


def _hand_features(hands: Holdings, auctions: Calls) -> Flags:
    denominations = contracts.DENOMINATION[judge(auctions).contract]
    trumps = np.pad(hands, ((0, 0), (0, 1)))[np.arange(len(hands)), denominations]
    lengths, hcp = LENGTH[hands], points(hands)
    of_hand = side_by_side(
        at_least(hcp // 2, 1, 8),
        at_least(LENGTH[trumps], 1, 5),
        HOLDS[trumps, RANKS.index("T") :],
        at_least(HOLDS[hands, RANKS.index("A")].sum(axis=1), 1, 2),
    )
    return np.concatenate(
        [
            _holding_features().take(hands, axis=0),
            at_least((hcp[:, None] - HCP[hands]) // 3, 1, 4),  # Entries.
            (lengths == lengths.max(axis=1, keepdims=True))[..., None],
            of_hand[:, None].repeat(4, axis=1),
        ],
        axis=2,
    )


@cache
def _holding_features() -> Flags:
    """Return the features of every holding: its cards, its length and its four highest ranks."""
    highest_first = np.sort(np.where(HOLDS, np.arange(len(RANKS)), -1), axis=1)[:, ::-1]
    top_four = one_hot(highest_first[:, :4], len(RANKS))
    return side_by_side(HOLDS, at_least(LENGTH, 1, 7), LENGTH % 2 == 1, top_four)


def _auction_features(auctions: Calls) -> Flags:
    """Return the auctions' features by (board, suit, feature). Seats count from the leader."""
    outcomes, count = judge(auctions), len(auctions)
    leaders = clockwise(outcomes.declarer, LHO)
    seats = steps_to(np.arange(auctions.shape[1]), start=leaders[:, None])

    bids = np.zeros((count, 4, len(BIDS)), dtype=bool)
    boards, turns = np.nonzero(auctions >= FIRST_BID)
    bids[boards, seats[boards, turns], auctions[boards, turns] - FIRST_BID] = True
    doubled = np.zeros((count, 4, len(STRAINS)), dtype=bool)
    boards, turns = np.nonzero(auctions == DOUBLE)
    standing = np.maximum.accumulate(auctions, axis=1)[boards, turns]
    doubled[boards, seats[boards, turns], STRAIN[standing]] = True

    made = np.where(bids, np.arange(len(BIDS)) + FIRST_BID, NO_CALL)
    first = np.where(bids.any(axis=2), bids.argmax(axis=2) + FIRST_BID, NO_CALL)
    by_level = bids.reshape(count, 4, -1, len(STRAINS))
    of_table = side_by_side(
        at_least(contracts.LEVEL[outcomes.contract], 2, 7),
        one_hot(contracts.DENOMINATION[outcomes.contract], len(STRAINS)),
        contracts.DOUBLED[outcomes.contract] > 0,
        one_hot(steps_to(outcomes.opener, start=leaders), 4),
        bids[..., : 3 * len(STRAINS)],
        bids[:, 1::2, 3 * len(STRAINS) : 4 * len(STRAINS)],
        bids.any(axis=2),
        doubled.any(axis=2),
    )
    by_suit = [
        side_by_side(
            of_table,
            np.broadcast_to(suit == _SUITS, (count, 4)),
            contracts.DENOMINATION[outcomes.contract] == suit,
            by_level[:, :, :5, strain],
            by_level[:, :, :, strain].sum(axis=2) >= 2,
            by_level[:, :, :3, strain - 1],  # A transfer names the strain below.
            STRAIN[first] == strain,
            STRAIN[made.max(axis=2)] == strain,
            doubled[..., strain],
        )
        for suit, strain in zip(_SUITS, _AS_STRAINS, strict=True)
    ]
    return np.stack(by_suit, axis=1)
