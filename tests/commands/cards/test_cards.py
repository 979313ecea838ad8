"""`cards` on plays worked out by hand: what counts, what is left out, and how it is written."""

import io
import json

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import pbntools
from pbntools.analysis.card_play import summary
from pbntools.commands import cards as command
from tests.formats.samples import DEAL
from tests.formats.test_play import GAME, HEAD, PLAY, REVOKE, as_lin

pytestmark = pytest.mark.filterwarnings("error::pbntools.PbnToolsWarning")

NAMED = '[North "Nan"]\n[East "Eve"]\n[South "Sam"]\n[West "Wes"]\n'
CUT = "ends the play of 1 record."


@pytest.fixture
def file(tmp_path):
    def written(*games, name="games.pbn"):
        (path := tmp_path / name).write_text("\n".join(games), encoding="utf-8")
        return path

    return written


def test_a_trick_with_a_ruff(file):
    played = pbntools.cards(pbntools.read(file(NAMED + GAME)))
    assert played.filter(trick=4).drop("record", "trick", "board", "origin").rows() == [
        (13, 1, "E", "third", "DK", "lead", False, "Eve"),
        (14, 2, "S", "declarer", "S7", "ruff", True, "Sam"),
        (15, 3, "W", "leader", "D6", "follow", False, "Wes"),
        (16, 4, "N", "dummy", "DQ", "follow", False, "Sam"),
    ]


def test_nobody_has_won_an_unfinished_trick(file):
    records = pbntools.read(file(GAME.replace("D6 DQ DK S7", "- - DK S7")))
    assert pbntools.cards(records)["won"].to_list()[-3:] == [False, None, None]


def test_a_record_keeps_its_row_of_the_input_whatever_is_filtered(teams, cli, fixtures):
    expected = [row for row, contract in enumerate(teams["contract"]) if contract.startswith("3NT")]
    for records, where in (
        (teams, "contract(3NT)"),
        (teams.lazy(), pl.col("contract").str.head(3) == "3NT"),
    ):
        assert pbntools.cards(records, where=where)["record"].unique().to_list() == expected
    source = fixtures / "teams.pbn"
    done = cli(
        "cards", source, source, "--where", "contract(3NT) and number == 1", "--format", "csv"
    )
    assert pl.read_csv(io.StringIO(done.out))["record"].to_list()[: len(expected)] == expected


@pytest.mark.parametrize("extension", ["pbn", "lin", "csv", "json", "parquet"])
@pytest.mark.parametrize(
    ("game", "sound"), [(REVOKE, 10), (GAME.replace("S3 SA ST", "S3 SQ ST"), 6)]
)
def test_a_fault_ends_the_rows_and_is_counted_in_any_format(cli, file, game, sound, extension):
    source = file(GAME, game)
    pbntools.write(pbntools.read(source), stored := source.with_name(f"stored.{extension}"))
    done = cli("cards", stored, "--format", "csv")
    assert pl.read_csv(io.StringIO(done.out))["record"].to_list() == [0] * 16 + [1] * sound
    assert CUT in done.err


def test_a_fault_is_counted_in_lin_that_has_a_claim_and_in_a_table(cli, file):
    lin = file(as_lin(PLAY.replace("D5", "H2")) + "mc|10|", name="a.lin")
    table = file(f"deal,contract,declarer,play\n{DEAL},4S,S,DT D3 H3 DA\n", name="a.csv")
    assert all(CUT in cli("cards", source).err for source in (lin, table))
    assert "ends the play" not in cli("cards", file(as_lin(PLAY) + "mc|10|", name="b.lin")).err


def test_a_mean_counts_the_cards_that_it_leaves_out(cli, file):
    done = cli("cards", file(GAME), "--mean", "rank(winning)")
    assert "Left out of the mean of rank(winning), as it is unknown: 4 cards." in done.err


def test_some_boards(teams):
    played = pbntools.cards(teams, board="2-3", where="turn == 1")
    assert played["board"].unique().sort().to_list() == ["2", "3"]
    page = pbntools.to_html(played)
    assert "Only records of board 2-3. The chosen cards are those where turn == 1." in page
    assert "--board 2-3" in page


def test_a_play_that_was_set_by_hand_is_checked(file):
    records = pbntools.read(file(GAME)).with_columns(play=pl.lit("DT D3 H3 DA"))
    played = pbntools.cards(records)
    assert played["card"].to_list() == ["DT", "D3"]
    assert CUT in pbntools.to_html(played)


def test_all_that_is_left_out_is_counted_by_reason(cli, file):
    no_contract = f'[Deal "{DEAL}"]\n[Lead "DT"]\n'
    games = GAME, HEAD, HEAD, f'{HEAD}[Play "W"]\nDA DT\n', no_contract, f'{HEAD}[Lead "DT"]\n'
    done = cli("cards", file(*games), "--mean", "won")
    assert "There are 17 cards, in 2 records of 1 deal." in done.out
    assert (
        "Left out: 2 with no play, 1 whose first card is impossible, 1 with a play but no contract"
    ) in done.err
    assert "With no card but the opening lead: 1 record." in done.err


def test_without_a_deal_the_holdings_are_unknown(file):
    records = pbntools.read(file(GAME.replace(DEAL, "?")))
    assert pbntools.cards(records, by="action")["cards"].to_list() == [4, 11, 1]
    for key in ("holding", "forced", "could_cover", "place", "hcp(hand)"):
        assert pbntools.cards(records, by=key).select(f"by({key})", "cards").rows() == [(None, 16)]
    with pytest.warns(pbntools.PbnToolsWarning, match="No card has a value for length"):
        assert pbntools.cards(records, mean="length")["mean(length)"].to_list() == [None]


def test_declarer_answers_for_dummy_and_capitals_make_no_second_player(file):
    records = pbntools.read(file(NAMED + GAME, NAMED.replace("Sam", "SAM ") + GAME))
    assert pbntools.cards(records, by="player")["group", "cards"].rows() == [
        ("Eve", 8),
        ("Sam", 16),
        ("Wes", 8),
    ]
    assert pbntools.cards(records, by="pair")["group"].to_list() == ["Eve & Wes", "Nan & Sam"]


def test_a_models_cards_are_not_pooled_with_peoples(file):
    records = pbntools.read(file(GAME, '[PlayOrigin "model"]\n' + GAME))
    found = pbntools.cards(records, by="side")
    assert found["origin", "share"].rows() == [("records", 0.5)] * 2 + [("model", 0.5)] * 2
    assert "Played by a model" in pbntools.to_html(found)


def test_a_share_is_of_the_cards_that_agree_in_the_other_keys(file):
    found = pbntools.cards(pbntools.read(file(GAME)), by=["trick", "action"])
    assert found.tail(3)["group", "share", "low"].rows() == [
        ("4, lead", 0.25, None),
        ("4, follow", 0.5, None),
        ("4, ruff", 0.25, None),
    ]


def test_the_keys_of_results_serve_too(teams):
    for key in ("strain", "lead-kind", "vulnerable", "board", "hcp(declarer) > 14"):
        expected = pbntools.results(teams, by=key)["records"].to_list()
        found = pbntools.cards(teams, by=key)["records"].to_list()
        assert found == expected or (key == "vulnerable" and sorted(found) == sorted(expected))


def test_the_interval_of_a_mean_is_clustered_by_deal(teams):
    rows = pbntools.cards(teams).with_columns(deal=pl.lit(teams["deal"]).gather("record"))
    mean = rows["trick"].mean()
    residuals = rows.group_by("deal").agg((pl.col("trick") - mean).sum())["trick"].to_numpy()
    error = np.sqrt((residuals**2).sum() * 48 / 47) / rows.height
    found = pbntools.cards(teams, mean="trick").row(0, named=True)
    assert found["deals"] == len(residuals) == 48
    assert found["mean(trick)_high"] == pytest.approx(mean + 2.01174 * error)  # Student, 47.


def test_more_tables_with_the_same_cards_narrow_no_interval(teams):
    options = {"where": "number == 1", "by": "strain(NT)", "mean": ["place", "rank > ten"]}
    once, often = (pbntools.cards(pl.concat([teams] * n), **options) for n in (1, 20))
    assert often["cards"].to_list() == (20 * once["cards"]).to_list()
    for end in ("low", "mean(place)_low", "mean(rank > ten)_low"):
        assert often[end].to_list() == pytest.approx(once[end].to_list(), abs=0.03)


def test_the_answer_does_not_depend_on_how_the_records_are_parted(teams, monkeypatch):
    options = {"by": ["role", "action"], "mean": ["won", "rank"]}
    whole, rows = pbntools.cards(teams, **options), pbntools.cards(teams)
    monkeypatch.setattr(summary, "BLOCK_ROWS", 7)
    for module in (summary, command):
        monkeypatch.setattr(module, "RECORDS_AT_ONCE", 5)
    shuffled = teams.sample(fraction=1, shuffle=True, seed=1)
    assert_frame_equal(pbntools.cards(shuffled, **options), whole)
    assert pbntools.cards(teams).equals(rows)


def test_every_format_has_the_same_rows(teams, cli, fixtures, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "RECORDS_AT_ONCE", 10)
    expected = pbntools.cards(teams)
    for extension in ("csv", "json", "parquet"):
        assert cli("cards", fixtures / "teams.pbn", "-o", tmp_path / f"a.{extension}").status == 0
    assert pl.read_parquet(tmp_path / "a.parquet").equals(expected)
    assert json.loads((tmp_path / "a.json").read_text()) == expected.to_dicts()
    assert (tmp_path / "a.csv").read_text() == expected.write_csv()
    assert f"The first 520 of {expected.height:,} cards" in cli("cards", fixtures / "teams.pbn").out


@pytest.mark.parametrize("options", [(), ("--by", "trick")])
def test_no_card_gives_a_warning_and_an_empty_answer(cli, fixtures, options):
    none = "cards", fixtures / "teams.pbn", "--where", "trick == 14", *options
    assert "No card meets the condition" in cli(*none).err
    assert cli(*none, "--format", "json").out == "[]\n"
    assert cli(*none, "--format", "csv").out.count("\n") == 1
    assert "No record has a play" in cli("cards", fixtures / "club.pbn", *options).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--by", "tricks"), "Did you mean trick?"),
        (("--where", "turn = 2"), "To compare, use =="),
        (("--where", "trick = 2"), "To compare, use =="),
        (("--where", "could_covr"), "Did you mean could_cover?"),
        (("--where", "led > 10"), "led(QS) or rank(led)"),
        (("--where", "holding(xK)"), "from the top down"),
        (("--where", "role(west"), "Expected ')'"),
        (("--where", "action(trump)"), "lead, follow, ruff or discard"),
        (("--where", "ruffs"), "Write it as action(ruff)"),
        (("--where", "suit(S)"), "Write it as card(spades)"),
        (("--mean", "dd_cost"), "Add --solve"),
        (("--cluster", "tcp://127.0.0.1:1"), "Add --solve"),
    ],
)
def test_a_slip_gets_its_cure(cli, fixtures, options, message):
    done = cli("cards", fixtures / "teams.pbn", *options)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def test_other_commands_say_where_a_word_for_a_card_belongs(cli, fixtures):
    done = cli("results", fixtures / "teams.pbn", "--where", "forced")
    assert "speaks of one card of the play. It serves in 'pbntools cards'" in done.err


def test_the_old_meanings_of_trick_and_ace_stand(teams):
    aces = pbntools.cards(teams, where="rank == ace and ace(hand) == 1 and aces(partner) < 4")
    assert set(aces["card"].str.tail(1)) == {"A"}
    with pytest.warns(pbntools.PbnToolsWarning, match="double-dummy tricks"):
        pbntools.cards(teams, where="trick(north, spades) > 3")
