"""A board as a line of moves, beside endplay's laws."""

import random

import pytest

import pbntools
from pbntools.board.moves import after_first, legal_moves, moves_of, with_moves
from pbntools.board.recorded import recorded_board
from pbntools.core.errors import UsageError


@pytest.fixture(scope="module")
def records(fixtures):
    return pbntools.read(fixtures / "teams.pbn").head(6).to_dicts()


def test_the_legal_cards_are_endplays(records):
    types, rng = pytest.importorskip("endplay.types"), random.Random(1)
    for record in records:
        board = recorded_board(record)
        board, deal = after_first(board, len(board.auction.calls)), types.Deal(record["deal"])
        deal.trump = types.Denom.find(record["contract"][1:].rstrip("X"))
        deal.first = types.Player.find(record["declarer"]).lho
        for _ in range(52):
            theirs = [card.suit.name[0].upper() + card.rank.abbr for card in deal.legal_moves()]
            assert sorted(legal_moves(board)) == sorted(theirs)
            deal.play(card := rng.choice(theirs))
            board = with_moves(board, [card])
        assert legal_moves(board) == []


def test_a_record_is_replayed_from_any_point(records):
    for record in records:
        board, moves = recorded_board(record), f"{record['auction']} {record['play']}".split()
        for step in (0, 3, len(board.auction.calls), len(moves) - 1):
            assert moves_of(earlier := after_first(board, step)) == moves[:step]
            assert with_moves(earlier, moves[step:]).in_one_line() == board.in_one_line()


def test_the_legal_calls(records):
    board = with_moves(after_first(recorded_board(records[0]), 0), ["7H", "X"])
    assert legal_moves(board) == ["Pass", "XX", "7S", "7NT"]
    with pytest.raises(UsageError, match="not a legal"):
        with_moves(board, ["X"])


def test_an_unseen_hand_may_play_any_unseen_card_of_a_suit_that_it_has_not_denied():
    hands = ["south AKQJT98765.A.A.A", "north 4.KQJT.KQJT.KQJT"]
    position = pbntools.position(hand=hands, contract="7S:S", play="H2 HT H3 HA SA D2 S4 S2 SK")
    assert set(legal_moves(position)) == {s + r for s in "HDC" for r in "23456789"} - {
        "H2",
        "H3",
        "D2",
    }
