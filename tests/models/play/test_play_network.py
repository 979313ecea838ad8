import numpy as np
import pytest

from pbntools.board.board import Auction, Board
from pbntools.bridge.calls import NO_CALL
from pbntools.bridge.cards import CARDS, HOLDS, LENGTH
from pbntools.bridge.seats import NORTH
from pbntools.dealing.by_position import PositionRequest
from pbntools.models.file import load
from pbntools.models.model import play_widths
from pbntools.models.optimisers import learn
from pbntools.models.play.examples import card_examples, choices_at
from pbntools.models.play.network import PlayNetwork
from pbntools.models.play.reader import SLIPS
from pbntools.models.training_data import TrainingBoards


@pytest.fixture
def examples(played):
    return card_examples(played.history(), played.plays)


def loss(network, examples):
    return -np.log(network.chances(examples)[np.arange(len(examples)), examples.made]).mean()


def test_the_legal_cards_share_all_the_chance(examples):
    chances = load(None).play.chances(examples)
    assert ((chances > 0) == HOLDS[examples.legal].reshape(-1, len(CARDS))).all()
    assert chances.sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_gradients_match_finite_differences(examples):
    rng, some = np.random.default_rng(1), examples.only(slice(None, None, 20))
    network = PlayNetwork.untrained(*play_widths((12, 8), (10, 6)), rng)
    network.cards.weights[-1] *= 10
    for biases in network.biases:
        biases += rng.normal(size=biases.shape) / 4
    gradients = network.gradients(some)
    for parameter, gradient in zip(network.weights + network.biases, gradients, strict=True):
        nudge = 5e-4 * gradient / (gradient**2).sum()  # It should add 0.0005 to the loss.
        parameter += nudge
        higher = loss(network, some)
        parameter -= 2 * nudge
        assert higher - loss(network, some) == pytest.approx(1e-3, rel=0.05)
        parameter += nudge


def test_muon_learns_a_rule(examples):
    """The rule is to play the lowest card of the first suit that may be played."""
    rng = np.random.default_rng(1)
    examples.made[:] = HOLDS[examples.legal].reshape(-1, len(CARDS)).argmax(axis=1)
    following = examples.only(np.flatnonzero((examples.legal > 0).sum(axis=1) == 1))
    network = PlayNetwork.untrained(*play_widths((16, 16), (16,)), rng)
    batches = (((step + 0.5) / 60, following.only(slice(0, None, 2))) for step in range(60))
    learn(network, batches, peak_rate=0.05, weight_decay=0, by_muon=True)
    assert loss(network, following.only(slice(1, None, 2))) < 0.05


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
@pytest.mark.parametrize("row", range(3))
def test_sharing_the_work_between_deals_gives_what_each_deal_alone_would(played, row):
    board = played.only(np.flatnonzero(played.plays[:, 27] >= 0)[[row]])
    calls = board.calls[0][board.calls[0] != NO_CALL]
    auction = Auction.of_calls(NORTH, tuple(calls.tolist()))
    whole = Board(board.deals[0], auction, 0, tuple(board.plays[0, :28].tolist()))
    position = whole.seen_by((auction.declarer + [0, 1, 3][row]) % 4, cards=28)
    request = PositionRequest.checked(position, None, {"system": "any"})
    proposal = request.proposal()
    deals = proposal.belief(proposal.propose(60, np.random.default_rng(1))[0]).deals

    copies = board.only(np.zeros(len(deals), dtype=int))
    copies = TrainingBoards(**vars(copies) | {"deals": deals})
    compared = []
    for turn, (_, history, cards) in enumerate(copies.history().turns(copies.plays[:, :28])):
        if turn in request.turns_read:
            choices = choices_at(history, cards)
            alone = request.reader.network.chances(choices)[:, cards[0]]
            expected = (1 - SLIPS) * alone + SLIPS / LENGTH[choices.legal].sum(axis=1)
            assert request.reader.chances(position, turn, deals) == pytest.approx(
                expected, abs=1e-4
            )
            compared.append(turn)
    assert len(compared) >= 13
