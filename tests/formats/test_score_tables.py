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


def table(tmp_path, header, *rows, before=""):
    head = f'[Vulnerable "None"]\n[Deal "{DEAL}"]\n{before}[ScoreTable "{header}"]\n'
    return read(tmp_path, head + "\n".join(rows), score_tables=True)


def field(fixtures, name):
    return pbntools.read(fixtures / "field" / name, score_tables=True)


def test_a_row_counts_as_often_as_its_multiplicity(tmp_path):
    own = '[Contract "4S"]\n[Declarer "S"]\n[Result "10"]\n'
    records = table(
        tmp_path, "Score_NS;Multiplicity", "420 9", "980 1", "-50 10", "90 0", before=own
    )
    assert sorted(records["score"]) == [-50] * 10 + [420] * 9 + [980]
    assert records["contract"].count() == 1
    pbntools.write(records, tmp_path / "out.pbn")
    assert pbntools.read(tmp_path / "out.pbn", score_tables=True).height == 20


def test_a_row_of_several_tables_names_only_one(tmp_path):
    records = table(tmp_path, "PairId_NS;Names_NS;Score_NS;Multiplicity", '7 "Ash;Elm" 420 3')
    assert records.select("pair_ns", "north").rows() == [("7", "Ash"), (None, None), (None, None)]


@pytest.mark.parametrize("count", ["many", "999999999"])
def test_a_multiplicity_beyond_belief_is_a_bad_table(tmp_path, count):
    assert kinds(table(tmp_path, "Score_NS;Multiplicity", f"420 {count}")) == [["bad-table"]]


def test_a_pair_keeps_its_names_when_it_changes_direction(fixtures):
    names = field(fixtures, "howell-direction.pbn").select("north", "south", "east", "west")
    assert names.row(0) == ("Cy Cedar", "Di Dogwood", "Ann Ash", "Bob Birch")


@pytest.mark.parametrize(
    ("standings", "names"),
    [
        ('1 B "E-W" "Ash - Birch"\n2 C "N-S" "Elm - Fir"', ("Ash", "Elm")),  # They have moved.
        ('1 A "N-S" "Ash - Birch"\n1 A "Ø-V" "Oak - Yew"\n2 A "Ö-V" "Elm - Fir"', ("Ash", "Elm")),
        ('01 A - "Ash - Birch"\n01 B - "Oak - Yew"\n02 A - "Elm - Fir"', ("Ash", "Elm")),
        ('1 A - "Ash - Birch"\n1 A - "Oak - Yew"\n2 A - "Elm - Fir"', (None, "Elm")),
    ],
)
def test_section_and_direction_only_tell_two_of_one_number_apart(tmp_path, standings, names):
    before = f'[TotalScoreTable "PairId;Section;Direction;Names"]\n{standings}\n'
    records = table(tmp_path, "PairId_NS;PairId_EW;Section;Score_NS", "1 2 A 90", before=before)
    assert records.select("north", "east").row(0) == names


def test_the_players_of_an_individual(fixtures):
    names = field(fixtures, "individual-names.pbn").select("north", "south", "east", "west")
    assert names.rows() == [("Ann Ash", "Bob Birch", "Cy Cedar", "Di Dogwood")]


def test_a_double_written_as_d(fixtures):
    assert field(fixtures, "doubled-as-d.pbn").select("contract", "score").row(0) == ("3SX", -100)


def test_an_adjusted_score_is_a_table_and_a_bye_is_none(cli, fixtures, tmp_path):
    records = field(fixtures, "adjusted-and-bye.pbn").select("pair_ns", "score", "adjustment")
    assert records.rows() == [("1", 120, None), ("3", 90, None), ("5", None, "60/40")]
    path = fixtures / "field" / "adjusted-and-bye.pbn"
    said = cli("convert", path, "--score-tables", "-o", tmp_path / "a.csv").err
    assert "Read 3 records" in said
    assert "no tables, and were left out: 1" in said


HEADER = (
    "PairId_NS;PairId_EW;Contract;Declarer;Result;Score_NS;Score_EW;Percentage_NS;Percentage_EW"
)


@pytest.mark.parametrize(
    "row",
    [
        "7 - - - - - - - -",
        "7 8 - - - - - - -",
        '7 - - - - "BYE" - 60 -',
        '- 7 "Sit out" - - - - - -',
        "7 8 NP - - - - - -",
        '7 8 - - - "Not played" - - -',
        "7 Bye - - - - - 50 -",
        '7 0 - - - "A+" - - -',
        "7 - - - - - - 55 -",
    ],
)
def test_rows_that_are_no_table(tmp_path, row):
    assert table(tmp_path, HEADER, "1 2 1NT N 7 90 - 50 50", row)["pair_ns"].to_list() == ["1"]


@pytest.mark.parametrize(
    ("cells", "adjustment"),
    [
        ("- - - A6040 - - -", "60/40"),
        ('- - - "60%-40%" - - -', "60/40"),
        ("- - - Ave- Ave+ - -", "40/60"),
        ("- - - ^60 ^50 - -", "60/50"),
        ("- - - - - 60 40", "60/40"),
        ('- - - A+ A- "62,5" 40', "62.5/40"),
        ("AVE - - - - - -", "50/50"),
        ("A+/A- - - - - - -", "60/40"),
        ("- - A-+ - - - -", "40/60"),
        ("NP - - A+ A+ - -", "60/60"),
    ],
)
def test_spellings_of_an_artificial_score(tmp_path, cells, adjustment):
    records = table(tmp_path, HEADER, f"5 6 {cells}")
    assert records.select("adjustment", "score").rows() == [(adjustment, None)]
    assert kinds(records) == [[]]


def test_headings_in_any_case_and_under_other_names(tmp_path):
    records = table(tmp_path, "NS_Pair;pairid_ew;CONTRACT;By;Tricks", "1 2 4S N 10")
    assert records.select("pair_ns", "pair_ew", "score").rows() == [("1", "2", 420)]


def test_one_board_of_overtricks_is_read_like_the_others_of_its_file(tmp_path):
    head = f'[Deal "{DEAL}"]\n[ScoreTable "Contract;Declarer;Result"]\n'
    records = read(tmp_path, f"{head}1N N 4\n\n{head}4S N =\n4S N -1\n", score_tables=True)
    assert (records["tricks"].to_list(), kinds(records)) == ([11, 10, 9], [[]] * 3)


@pytest.mark.parametrize("score_tables", [True, False])
def test_a_table_of_matches_is_refused_as_such(fixtures, tmp_path, score_tables):
    path = fixtures / "field" / "team-matches.pbn"
    with pytest.raises(pbntools.PbnToolsError, match="lists matches, not boards"):
        pbntools.read(path, score_tables=score_tables)
    text = f'{path.read_text(encoding="utf-8")}\n[Deal "{DEAL}"]\n'
    problems = read(tmp_path, text, score_tables=score_tables)["problems"].to_list()
    assert [len(each) for each in problems] == [1, 0]
    assert "lists matches, not boards" in problems[0][0]["message"]


def test_a_command_says_that_it_left_the_rows_out(cli, fixtures, tmp_path):
    path = fixtures / "score-tables" / "travellers.pbn"
    assert "give --score-tables" in cli("convert", path, "-o", tmp_path / "a.pbn").err


def with_standings(standings):
    return (
        f'[Deal "{DEAL}"]\n[TotalScoreTable "PairId;Names;Club"]\n{standings}\n'
        '[ScoreTable "PairId_NS;PairId_EW;Contract;Declarer;Result"]\n1 2 4S S 10\n'
    )


def test_a_line_that_breaks_inside_a_quoted_cell(tmp_path):
    text = with_standings('1 "Ann Ash -\nBob Birch" "Moss"\n2 "Cy Cedar - Di Elm" "Old\nTown"')
    records = read(tmp_path, text, score_tables=True)
    assert records.select("north", "south", "east").row(0) == ("Ann Ash", "Bob Birch", "Cy Cedar")


def test_a_damaged_row_of_the_standings_costs_only_that_row(tmp_path):
    text = with_standings('1 "Ann Ash - Bob Birch"\n2 "Cy Cedar - Di Elm" "Moss"')
    with pytest.warns(pbntools.PbnToolsWarning, match="TotalScoreTable has 5 cells"):
        records = read(tmp_path, text, score_tables=True)
    assert records.select("north", "east").row(0) == (None, "Cy Cedar")


def test_a_row_may_give_the_board_and_the_room(tmp_path):
    table = '[ScoreTable "Board;Room;Contract;Declarer;Result"]\n7 Open 4S S 10\n7 Closed 4S S 9\n'
    records = read(tmp_path, f'[Deal "{DEAL}"]\n{table}', score_tables=True)
    assert records.select("board", "room").rows() == [("7", "Open"), ("7", "Closed")]
