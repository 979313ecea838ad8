"""Tilted deals with their weights must come to the same as listing every deal."""

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.cards import CARDS, HOLDS, LENGTH, points
from pbntools.core.records import holdings
from pbntools.dealing.belief import ENOUGH, Belief
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.tilt import Tilt
from pbntools.dealing.tilted_deals import TiltedDeals
from pbntools.exact.hands import cell_index
from pbntools.exact.layouts import Layouts

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

SOUTH, NORTH = "south AKJ96.AJT.A83.72", "north QT72.K93.KJ4.J83"
WEST = "west 53.Q52.T752.AKQT"
BIDDING = {"dealer": "S", "calls": "1S P 3S P 4S AP"}
PLAY = "CA C3 C4 C2 CK C8 C5 C7 CQ CJ C6 S6 SA S3 S2 S4 SK S5 S7 S8 HJ H2 H3 H4"
LATER = f"{PLAY} HT H5 H9 H6 SJ D2 ST C9 HA HQ HK H7"


def every_deal(position):
    return np.concatenate([deals for deals, _ in Layouts(position).every_deal()])


def card_chances(deals, weights):
    return np.average(HOLDS[deals], weights=weights, axis=0)


def exactly(position, **options):
    """Weigh every deal by all the evidence, with no sampling."""
    request, deals = PositionRequest.checked(position, None, options), every_deal(position)
    proposal = request.proposal()
    evidence = proposal.belief(proposal.propose(1, np.random.default_rng(1))[0]).evidence
    weights = Belief.of(position, evidence, deals).weights
    for seat in position.unseen:
        weights *= proposal.calls.weights[seat].ravel()[cell_index(deals[:, seat])]
    return card_chances(deals, weights)


@pytest.mark.parametrize(("hands", "play"), [([SOUTH, NORTH], PLAY), ([NORTH], LATER)])
def test_any_tilt_changes_the_effort_and_not_the_answer(hands, play):
    rng = np.random.default_rng(1)
    position = pbntools.position(hand=hands, contract="4S:S", play=play)
    cells = rng.random((4, 560, 38)) ** 2
    source = TiltedDeals(position, cells)
    tilt = Tilt(source.seats, rng.lognormal(0, 0.4, Tilt.flat(source.seats).factors.shape))
    drawn = source.draw(30_000, tilt, rng)

    deals = every_deal(position)
    by_seat = [cells[seat].ravel()[cell_index(deals[:, seat])] for seat in position.unseen]
    expected = card_chances(deals, np.prod(by_seat, axis=0))
    assert card_chances(drawn, 1 / tilt.of(drawn)) == pytest.approx(expected, abs=0.025)
    assert card_chances(drawn, None) != pytest.approx(expected, abs=0.05)
    assert (LENGTH[drawn].sum(axis=2) == 13).all()
    assert (points(drawn).sum(axis=1) == 40).all()


@pytest.mark.parametrize(
    ("hands", "play"), [([SOUTH, NORTH], PLAY), ([WEST, NORTH], PLAY), ([NORTH], LATER)]
)
def test_locate_agrees_with_weighing_every_deal(hands, play):
    position = pbntools.position(hand=hands, **BIDDING, play=play)
    expected = exactly(position)
    rows = pbntools.locate(position, seed=1).filter(kind="card")
    for seat, card, chance in rows.select("seat", "card", "probability").iter_rows():
        place = "NESW".index(seat), *divmod(CARDS[card], 13)
        assert chance == pytest.approx(expected[place], abs=0.025)


def test_simulated_deals_come_by_their_chance():
    position = pbntools.position(hand=[SOUTH, NORTH], **BIDDING, play=PLAY)
    deals = holdings(pbntools.simulate(4000, position, seed=1))
    assert card_chances(deals, None) == pytest.approx(exactly(position), abs=0.03)


@pytest.mark.calibration
def test_the_intervals_cover_the_exact_answer():
    position = pbntools.position(hand=[SOUTH, NORTH], **BIDDING, play=PLAY)
    expected = exactly(position)[3].ravel()
    runs = pl.concat(pbntools.locate(position, n=1500, seed=seed) for seed in range(30))
    rows = runs.filter(pl.col("textbook").is_between(0.01, 0.99), kind="card", seat="W")
    truth = expected[[CARDS[card] for card in rows["card"]]]
    assert 0.92 < rows.select(pl.lit(truth).is_between("low", "high").mean()).item() < 0.99


def test_a_belief_that_is_mended_card_by_card_stays_right_and_large():
    rng, [lead, *cards] = np.random.default_rng(1), PLAY.split()
    start = pbntools.position(hand=[SOUTH, NORTH], **BIDDING, play=lead)
    proposal = PositionRequest.checked(start, None, {}).proposal()
    belief = unmended = proposal.belief(proposal.propose(8000, rng)[0])
    for card in cards:
        belief, unmended = belief.after(CARDS[card]).mended(rng), unmended.after(CARDS[card])
        assert belief.effective >= ENOUGH
    assert unmended.effective < 100
    assert len(belief.deals) < 4 * ENOUGH
    chances = card_chances(belief.deals, belief.weights)
    assert chances == pytest.approx(exactly(belief.position), abs=0.035)


def test_the_tilt_leaves_most_deals_effective():
    position = pbntools.position(hand=[SOUTH, NORTH], **BIDDING, play=PLAY)
    assert pbntools.locate(position, n=4000, seed=1)["deals"][0] > 2800
