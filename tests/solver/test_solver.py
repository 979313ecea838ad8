"""The solver at any point of the play, against a search of every line that is written here."""

from functools import cache

import numpy as np
import pytest

import pbntools
from pbntools.bridge.cards import HOLDS, NO_CARD, deal_text
from pbntools.bridge.play import PlayState
from pbntools.core.errors import RefusalError
from pbntools.dealing.dealer import deal
from pbntools.solver import connect
from tests.solver.fake import FakeSolver


@pytest.fixture
def dds():
    pytest.importorskip("endplay")
    return connect.load_solver()


@pytest.fixture(params=["dds", "fake"])
def solver(request):
    return FakeSolver() if request.param == "fake" else request.getfixturevalue("dds")


def random_play(count, cards, seed):
    """The states before each of so many random legal cards and after the last, and the cards."""
    rng = np.random.default_rng(seed)
    trumps, declarers = rng.integers(5, size=count), rng.integers(4, size=count)
    states, played = [PlayState.start(deal(count, rng), trumps, declarers)], []
    for _ in range(cards):
        legal = HOLDS[states[-1].legal].reshape(count, 52)
        played.append((legal * (1 + rng.random(legal.shape))).argmax(axis=1))
        states.append(states[-1].after(played[-1]))
    return states, np.array(played).T.reshape(count, cards)


def searched(state, board):
    """Declarer's tricks after each card that can be played, by trying every line."""
    trumps, declarer = state.trumps[board], state.declarers[board]

    @cache
    def after_each(hands, leader, trick):
        seat = (leader + len(trick)) % 4
        following = [card for card in hands[seat] if trick and card // 13 == trick[0] // 13]
        return {card: rest(hands, leader, (*trick, card)) for card in following or hands[seat]}

    def rest(hands, leader, trick):
        hands, won = tuple(hand - set(trick) for hand in hands), 0
        if len(trick) == 4:
            best = max(trick, key=lambda c: (c // 13 == trumps, c // 13 == trick[0] // 13, c))
            leader, trick = (leader + trick.index(best)) % 4, ()
            won = int(leader % 2 == declarer % 2)
        choose = max if (leader + len(trick)) % 2 == declarer % 2 else min
        return won + choose(after_each(hands, leader, trick).values(), default=0)

    hands = tuple(frozenset(np.flatnonzero(HOLDS[hand]).tolist()) for hand in state.hands[board])
    found = after_each(hands, int(state.leaders[board]), tuple(state.trick[board].tolist()))
    return {card: state.declarers_tricks[board] + tricks for card, tricks in found.items()}


@pytest.mark.calibration
@pytest.mark.parametrize("cards", [37, 38, 39, 40, 47, 48, 49, 50, 51])
def test_each_card_of_an_ending(dds, cards):
    state = random_play(25, cards, seed=cards)[0][-1]
    by_card, best = dds.card_tricks(state), dds.best_tricks(state)
    for board in range(len(state)):
        expected = searched(state, board)
        assert {c: t for c, t in enumerate(by_card[board]) if t >= 0} == expected
        choose = max if (state.to_play[board] - state.declarers[board]) % 2 == 0 else min
        assert best[board] == choose(expected.values())


def test_more_boards_than_one_batch_holds(dds):
    state = random_play(450, 45, seed=1)[0][-1]
    last = {card: tricks for card, tricks in enumerate(dds.card_tricks(state)[-1]) if tricks >= 0}
    assert last == searched(state, 449)


def test_the_trace_of_a_whole_board_is_endplays(dds):
    from endplay.dds import analyse_play
    from endplay.types import Deal, Denom, Player

    from pbntools.bridge.cards import CARD_NAMES

    (start, *_, end), cards = random_play(3, 52, seed=2)
    trace = dds.trace(start, cards)
    for board, text in enumerate(deal_text(start.hands)):
        theirs = Deal(text, first=Player(start.leaders[board]), trump=Denom(start.trumps[board]))
        expected = list(analyse_play(theirs, [CARD_NAMES[card] for card in cards[board]]))
        assert trace[board].tolist() == expected + 4 * [end.declarers_tricks[board]]


def test_whole_tables_are_endplays(dds):
    from endplay.dds import calc_all_tables
    from endplay.types import Deal, Denom, Player

    deals = deal(4, np.random.default_rng(6))
    theirs = calc_all_tables([Deal(text) for text in deal_text(deals)])
    expected = [[table[denom, seat] for seat in Player for denom in Denom] for table in theirs]
    assert dds.tables(deals).tolist() == expected


def test_a_board_that_recurs_is_solved_once(dds, monkeypatch):
    from endplay import _dds

    state, real, calls = random_play(3, 44, seed=7)[0][-1], _dds.SolveBoard, []
    alone = dds.card_tricks(state)
    monkeypatch.setattr(_dds, "SolveBoard", lambda *board: calls.append(1) or real(*board))
    rows = np.array([2, 0, 2, 1, 0])
    assert (dds.card_tricks(state[rows]) == alone[rows]).all()
    assert len(calls) == 3


def test_a_trace_agrees_with_each_position_and_stops_with_the_play(solver):
    states, cards = random_play(2, 43, seed=3)
    cards[1, 30:] = NO_CARD
    trace = solver.trace(states[0], cards)
    for played in (27, 30, 43):
        assert trace[0, played] == solver.best_tricks(states[played])[0]
    assert trace[1, 30] == solver.best_tricks(states[30])[1]
    assert trace[1, 31:].tolist() == 13 * [-1]


def test_a_finished_board_and_an_empty_batch(solver):
    states, _ = random_play(3, 52, seed=4)
    assert solver.best_tricks(states[-1]).tolist() == states[-1].declarers_tricks.tolist()
    assert (solver.card_tricks(states[-1]) == -1).all()
    assert solver.card_tricks(states[0][:0]).shape == (0, 52)
    assert solver.tables(states[0].hands[:0]).shape == (0, 20)
    assert solver.trace(states[0][:0], np.zeros((0, 4), int)).shape == (0, 5)


def test_bad_input_is_refused_and_leaves_no_dump(dds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (start, _, _), cards = random_play(1, 2, seed=5)
    with pytest.raises(RefusalError, match="illegal card"):
        dds.trace(start, cards[:, ::-1])
    start.hands[0, 0] = start.hands[0, 1]
    with pytest.raises(RefusalError, match="has one twice"):
        dds.card_tricks(start)
    assert not list(tmp_path.iterdir())


def test_the_commands_run_on_a_fake(monkeypatch):
    monkeypatch.setattr(connect, "load_solver", FakeSolver)
    leads = pbntools.lead(hand="west AKQJT98765432...", contract="1NT:S", n=5, seed=1)
    assert set(leads["tricks"]) == {13}
    deals = pbntools.simulate(2, where="spades(north) == 13", seed=1)
    assert pbntools.solve(deals, contract="7S:N")["dd_tricks"].to_list() == [13, 13]
