import pytest

import pbntools
from tests.formats.samples import DEAL, OTHER_DEAL, kinds, read

RESULT = ("deal", "north", "west", "contract", "declarer", "tricks", "dd_tricks")


def test_rows_become_records_only_on_request(fixtures):
    path = fixtures / "score-tables" / "travellers.pbn"
    assert pbntools.read(path).height == 2
    records = pbntools.read(path, score_tables=True)
    assert records.select(RESULT).rows() == [
        (DEAL, "Ash", "Elm", "4S", "S", 10, 10),
        (DEAL, "Fir", "Ivy", "3NT", "S", 10, 9),
        (DEAL, "Larch", "Pine", "Pass", None, None, None),
        # The game's own table is counted once, and alone has the auction.
        (OTHER_DEAL, "Ash", None, "4H", "N", 12, None),
        (OTHER_DEAL, "Fir", None, "4H", "N", 12, None),
        (OTHER_DEAL, "Oak", None, "4SX", "E", 7, None),
    ]
    assert records["auction"].count() == 1
    assert kinds(records) == [[]] * 6
    assert {"name": "Score_NS", "value": "430", "text": None} in records["tags"][1].to_list()


def test_converted_rows_are_not_counted_again(cli, fixtures, tmp_path):
    path = fixtures / "score-tables" / "travellers.pbn"
    assert "Read 6 records" in cli("convert", path, "--score-tables", "-o", tmp_path / "a.pbn").err
    again = pbntools.read(tmp_path / "a.pbn", score_tables=True).select(RESULT)
    assert again.equals(pbntools.read(path, score_tables=True).select(RESULT))


def test_a_table_with_a_cell_missing_is_not_guessed_at(fixtures, tmp_path):
    text = (fixtures / "score-tables" / "travellers.pbn").read_text().replace("4S   S 10", "4S 10")
    records = read(tmp_path, text, score_tables=True)
    assert (records.height, kinds(records)[0]) == (4, ["bad-table"])


def test_a_row_does_not_take_the_games_own_result(tmp_path):
    text = f'[Deal "{DEAL}"]\n[Result "14"] {{odd}}\n[ScoreTable "Contract"]\n4S\n'
    tags = read(tmp_path, text, score_tables=True)["tags"][0].to_list()
    assert tags == [{"name": "Result", "value": None, "text": " {odd}"}]


def test_rows_that_stand_for_several_tables_are_warned_of(tmp_path):
    text = f'[Deal "{DEAL}"]\n[ScoreTable "Contract;Multiplicity"]\n4S 9\n6S 1\n3NT 10\n'
    with pytest.warns(UserWarning, match=r"several tables \(Multiplicity\): 2\."):
        assert read(tmp_path, text, score_tables=True).height == 3
