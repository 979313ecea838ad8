"""Claims, against a search of every layout and every card that shares nothing with the code."""

from functools import cache
from itertools import combinations

import numpy as np

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.claims import claims_among
from pbntools.board.board import Auction, Board
from pbntools.bridge.cards import HOLDS
from pbntools.bridge.contracts import CONTRACTS


def cards_in(hand):
    return frozenset(np.flatnonzero(HOLDS[hand]).tolist())


def legal(hand, trick):
    return [card for card in hand if trick and card // 13 == trick[0] // 13] or list(hand)


@cache
def is_sure(layouts, trick, seat, ours, trumps):
    """Tell whether one plan wins every trick on all these layouts."""
    if len(trick) == 4:
        power = [(c // 13 == trumps, c // 13 == trick[0] // 13, c) for c in trick]
        seat = (seat + power.index(max(power))) % 4
        is_over = not next(iter(layouts))[seat]
        return seat in ours and (is_over or is_sure(layouts, (), seat, ours, trumps))
    cards = {card for hands in layouts for card in legal(hands[seat], trick)}
    outcomes = (is_sure_after(layouts, trick, seat, ours, trumps, card) for card in cards)
    return any(outcomes) if seat in ours else all(outcomes)


def is_sure_after(layouts, trick, seat, ours, trumps, card):
    left = frozenset(
        tuple(hand - {card} for hand in hands)
        for hands in layouts
        if card in legal(hands[seat], trick)
    )
    return is_sure(left, (*trick, card), (seat + 1) % 4, ours, trumps)


def random_ending(rng):
    """Deal, and play at random until three or four tricks are left."""
    owners = rng.permutation(52).reshape(4, 13) // 13
    deal = np.uint16([(owners == seat) @ (1 << np.arange(13)) for seat in range(4)])
    contract = CONTRACTS.index(str(rng.choice(["1S", "1NT"])))
    auction = Auction(contract=contract, declarer=2)
    [state], played = Board(deal, auction, 0, ()).states(deal[None]), []
    for _ in range(rng.integers(36, 43)):
        played.append(int(rng.choice(sorted(cards_in(state.legal[0])))))
        state = state.after(np.array(played[-1]))
    return Board(deal, auction, 0, tuple(played))


def test_a_claim_is_never_wrong_and_seldom_missed():
    rng, claimed, possible = np.random.default_rng(1), 0, 0
    for _ in range(400):
        board = random_ending(rng)
        position, state = board.seen_by(board.next_chooser, cards=52), board.state
        hands, (one, other) = [cards_in(hand) for hand in state.hands[0]], position.unseen
        layouts, unseen = set(), hands[one] | hands[other]
        for some in map(frozenset, combinations(unseen, len(hands[one]))):
            hands[one], hands[other] = some, unseen - some
            if not any(board.shown_out[s, c // 13] for s in (one, other) for c in hands[s]):
                layouts.add(tuple(hands))
        ours = (0, 2) if position.seat == 2 else (position.seat,)
        now = tuple(state.trick[0].tolist()), int(state.to_play[0]), ours, int(state.trumps[0])

        cards = Candidates.of(position, None).cards
        claims = claims_among(position, cards, np.zeros((0, len(cards))))
        truths = np.array([is_sure_after(frozenset(layouts), *now, card) for card in cards])
        assert not (claims & ~truths).any(), position
        claimed, possible = claimed + claims.sum(), possible + truths.sum()
    assert claimed >= 0.85 * possible > 30
