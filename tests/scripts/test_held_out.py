import pytest
from held_out import ARCHIVES, located, read_boards, sample

from pbntools.bridge.cards import CARDS, holds, keys_however_turned


@pytest.fixture(scope="module")
def played(small_archives):
    return read_boards([small_archives / name for name in ARCHIVES])


def test_the_boards_are_different_deals_that_the_model_never_saw(played):
    boards = sample(played, 30, seed=1)
    keys = {keys_however_turned(board.deal[None])[0] for board in boards}
    assert len(keys) == 30
    assert keys.isdisjoint(played.keys[~played.held_out])
    assert all(holds(board.deal[board.leader], CARDS[board.lead]) for board in boards)


def test_each_unseen_card_happened_to_lie_in_one_hand(played):
    [board] = sample(played, 1, seed=1)
    cards = located(board, "leader").filter(kind="card")
    assert cards.height == 3 * 39
    assert cards.filter("happened")["card"].value_counts()["count"].to_list() == [1] * 39
