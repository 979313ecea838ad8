import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.auction import judge
from pbntools.bridge.calls import encode
from pbntools.bridge.cards import LENGTH
from pbntools.core.records import Stream, holdings

DEAL = '[Deal "N:AKQJT98.A2.K2.32 765.KQJ.QJT.AKQJ 432.T98.987.T987 .76543.A6543.654"]\n'
SETTING = '[Dealer "N"]\n[Vulnerable "None"]\n'


@pytest.fixture(scope="module")
def random_boards():
    return pbntools.bid(pbntools.simulate(15_000, seed=1), seed=1)


@pytest.fixture
def through_pbn(cli, tmp_path):
    """Bid some PBN text with the command, and read back the file that it writes."""

    def bid(text):
        done = cli("bid", "-", "--seed", 1, "-o", tmp_path / "bid.pbn", stdin=text.encode())
        assert done.status == 0, done.err
        return pbntools.read(tmp_path / "bid.pbn"), done.err

    return bid


def tags(records):
    return {tag["name"]: (tag["value"], tag["text"]) for tag in records["tags"][0]}


def test_every_auction_is_legal_and_finished(random_boards):
    outcomes = judge(encode(random_boards["auction"]))
    assert (outcomes.fault < 0).all()
    assert (outcomes.end > 0).all()
    assert set(random_boards["auction_origin"]) == {"model"}


def test_the_model_is_silent_as_often_as_experts_and_on_the_same_hands(random_boards):
    silent = random_boards.filter(pbntools.matches("uncontested"))
    assert silent.height / random_boards.height == pytest.approx(0.45, abs=0.04)
    lengths, rows = LENGTH[holdings(silent)], np.arange(silent.height)
    defender = silent["opener"].is_in(["N", "S"]).to_numpy().astype(int)
    one, other = lengths[rows, defender], lengths[rows, defender + 2]
    assert (one[one + other == 6] == 3).mean() == pytest.approx(0.407, abs=0.025)


def test_the_seed_decides_however_the_records_are_cut_up(random_boards):
    deals = pbntools.simulate(15_000, seed=1).head(200)
    pieces = Stream(lambda columns: deals.iter_slices(77))
    assert pbntools.bid(pieces, seed=1).equals(random_boards.head(200))
    assert not pbntools.bid(deals, seed=2).equals(random_boards.head(200))


def test_the_command_and_its_threads_bid_as_the_function_does(cli, random_boards, tmp_path):
    pbntools.write(pbntools.simulate(15_000, seed=1).head(200), tmp_path / "in.pbn")
    cli("bid", tmp_path / "in.pbn", "--seed", 1, "-o", tmp_path / "out.parquet")
    assert pbntools.read(tmp_path / "out.parquet")["auction"].equals(random_boards["auction"][:200])


@pytest.mark.parametrize(("aggression", "low", "high"), [("never", 0, 0), (10, 0.95, 1)])
def test_aggression_is_east_wests(aggression, low, high):
    deals = pbntools.simulate(200, seed=1).with_columns(dealer=pl.lit("N"))
    calls = encode(pbntools.bid(deals, seed=1, aggression=aggression)["auction"])
    assert (judge(calls).end > 0).all()
    assert low <= (calls[:, 1::2] > 0).any(axis=1).mean() <= high


def test_records_with_an_auction_or_without_a_deal_are_untouched(tmp_path):
    games = [DEAL + '[Auction "N"]\n1S =1= X\n[Note "1:forcing"]\n', DEAL, '[Contract "3NT"]\n']
    text = "\n".join(f'[Board "{n}"]\n{SETTING}{game}' for n, game in enumerate(games, 1))
    (tmp_path / "in.pbn").write_text(text)
    before = pbntools.read(tmp_path / "in.pbn")
    after = pbntools.bid(before, seed=1)
    assert after[[0, 2]].equals(before[[0, 2]])
    assert after["auction_origin"].to_list() == ["recorded", "model", None]


def test_the_real_result_is_kept_but_not_passed_off_as_the_models(through_pbn, tmp_path):
    records, err = through_pbn(
        SETTING + DEAL + '[Declarer "W"]\n[Contract "7C"] {A misunderstanding.}\n[Result "4"]\n'
        '[Score "NS 450"]\n[Annotator "Nobody"]\n[Play "N"]\nSA S5 S2 C4 {ruffed}\n*\n'
    )
    assert records.select("auction_origin", "tricks", "problems").row(0) == ("model", None, [])
    assert records["contract"][0] != "7C"
    found = tags(records)
    assert found.pop("RecordedContract")[1].strip() == "{A misunderstanding.}"
    assert found == {
        "Annotator": ("Nobody", None),
        "RecordedDeclarer": ("W", None),
        "RecordedPlay": ("N", "{SA S5 S2 C4\n*}\n{ruffed}"),
        "RecordedResult": ("4", None),
        "RecordedScore": ("NS 450", None),
    }
    assert tags(records)["RecordedContract"][0] == "7C"
    assert "RecordedContract" in err

    pbn = pytest.importorskip("endplay.parsers.pbn")
    (board,) = pbn.loads((tmp_path / "bid.pbn").read_text())
    assert len(board.auction) == len(records["auction"][0].split())


def test_an_illegal_auction_is_kept(through_pbn):
    records, err = through_pbn(SETTING + DEAL + '[Auction "N"]\n2S 1H =1=\n[Note "1:a slip"]\n')
    assert records.select("auction_origin", "problems").row(0) == ("model", [])
    assert tags(records) == {
        "RecordedAuction": ("N", "{2S 1H =1=}"),
        "RecordedNote": ("1:a slip", None),
    }
    assert "RecordedAuction" in err


def test_a_missing_dealer_or_vulnerability_follows_the_board_number(through_pbn):
    games = [
        '[Board "8"]\n[Dealer "Q"]\n',
        '[Board "13a"]\n[Dealer "E"]\n',
        "",
        '[Vulnerable "EW"]\n',
    ]
    records, err = through_pbn("\n".join(game + DEAL for game in games))
    assert records.select("dealer", "vulnerable").rows() == [
        ("W", "None"),
        ("E", "All"),
        ("S", "EW"),
        ("W", "EW"),
    ]
    assert tags(records) == {"RecordedDealer": ("Q", None)}
    assert "by board number: 4 records" in err


def test_double_dummy_tricks_are_for_the_new_contract():
    deals = pbntools.simulate(50, seed=1).with_columns(
        dd_table=pl.lit(list(range(20)), dtype=pl.List(pl.Int8)), dd_tricks=pl.lit(13, pl.Int8)
    )
    for contract, declarer, cell in (
        pbntools.bid(deals, seed=1).select("contract", "declarer", "dd_tricks").rows()
    ):
        assert cell == (declarer and 5 * "NESW".index(declarer) + "SHDCN".index(contract[1]))


def test_filters_see_the_new_auction():
    records = pbntools.bid(pbntools.simulate(200, seed=1), seed=1, position=1)
    assert 50 < records.height < 150
    assert (records["opener"] == records["dealer"]).all()


def test_no_records_give_no_records():
    with pytest.warns(pbntools.PbnToolsWarning, match="no records"):
        assert pbntools.bid(pbntools.simulate(1).clear()).is_empty()
