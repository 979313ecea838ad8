import numpy as np
import pytest

import pbntools
from pbntools.bridge.cards import CARDS, LENGTH, SPADES, holders
from pbntools.bridge.seats import EAST, WEST
from pbntools.core.errors import UsageError
from pbntools.dealing.belief import Belief
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.evidence import Evidence

HANDS = ["south AT876.AK4.A83.Q7", "north K932.Q53.KJ4.J83"]


def belief(tries=40_000, **options):
    position = pbntools.position(hand=HANDS, **options)
    proposal = PositionRequest.checked(position, None, {}).proposal()
    return proposal.belief(proposal.propose(tries, np.random.default_rng(1))[0])


def after(believed, cards):
    for card in cards.split():
        believed = believed.after(CARDS[card])
    return believed


def test_restricted_choice_gives_the_textbooks_odds_for_the_finesse():
    """With nine trumps, East drops the jack under the ace, and West follows low twice.

    West has 13 - 3 places for the queen. East has 13 - 2, but would play her half the time.
    """
    believed = belief(400_000, contract="4S:S", play="H2 H3 H6 HA")
    believed = after(believed, "SA S4 S2 SJ S6 S5")
    has_queen = holders(believed.deals, np.full(len(believed.deals), CARDS["SQ"])) == WEST
    assert np.average(has_queen, weights=believed.weights) == pytest.approx(10 / 15.5, abs=0.02)


def test_card_by_card_is_the_same_as_all_at_once():
    before = belief(dealer="S", calls="1S P 3S P 4S AP")
    stepped = after(before, "HJ H3 H6 HA SA S4 S2 SJ")
    whole = Belief.of(stepped.position, before.evidence, stepped.deals)
    assert 20 < len(stepped.deals) < len(before.deals)
    assert np.ptp(stepped.log_weights) > 1
    assert stepped.log_weights == pytest.approx(whole.log_weights, abs=1e-4)


def test_a_discard_leaves_only_the_deals_with_a_void():
    believed = after(belief(contract="4S:S", play="H2 H3 H6 HA"), "SA S4 S2 C2")
    assert set(LENGTH[believed.deals[:, EAST, SPADES]]) == {0}


def test_a_new_kind_of_evidence_needs_only_its_log_likelihood():
    class LeadsFromLength(Evidence):
        def of_card(self, position, turn, deals):
            seat, card = position.play[turn]
            return np.log(LENGTH[deals[:, seat, card // 13]])

    plain = belief(200, contract="4S:S", play="H2")
    weighed = Belief.of(plain.position, [LeadsFromLength()], plain.deals)
    assert weighed.weights == pytest.approx(LENGTH[plain.deals[:, WEST, 1]], rel=0.01)


@pytest.mark.parametrize(("card", "cause"), [("HA", "South holds it"), ("S2", "revokes")])
def test_a_card_that_cannot_be_played_is_refused(card, cause):
    with pytest.raises(UsageError, match=cause):
        after(belief(10, contract="4S:S", play="H2"), card)
