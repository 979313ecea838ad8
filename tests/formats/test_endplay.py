import pickle

import pytest

import pbntools
from pbntools.core.errors import PbnToolsWarning, RefusalError, UsageError

types = pytest.importorskip("endplay.types")
pbn = pytest.importorskip("endplay.parsers.pbn")

DEAL = "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 63.T865.T964.Q75"
GAME = f"""[Event "Invented Pairs"]
[Board "7"]
[South "Ann Lee"]
[Dealer "S"]
[Vulnerable "EW"]
[Deal "{DEAL}"]
[Scoring "IMP"]
[Declarer "S"]
[Contract "4SX"]
[Result "9"]
[Auction "S"]
1NT Pass 2C =1= Pass
2S Pass 4S X
Pass Pass Pass
[Note "1:asks for majors"]
[Play "W"]
DT D3 D2 DA
S3 SA ST S4
S6 SK - -
*
[OptimumResultTable "Declarer;Denomination\\2R;Result\\2R"]
S  S 10

"""
COLUMNS = (
    *("event", "board", "south", "dealer", "vulnerable", "deal", "auction", "auction_origin"),
    *("contract", "declarer", "tricks", "dd_table", "par"),
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "in.pbn").write_text(text)
        return pbntools.read(tmp_path / "in.pbn")

    return read


def test_a_board_is_what_endplay_itself_would_read(read):
    ours, theirs = pbntools.to_endplay(read(GAME))[0], pbn.loads(GAME)[0]
    for name in ("board_num", "dealer", "vul", "auction", "contract", "claimed", "info"):
        assert getattr(ours, name) == getattr(theirs, name)
    assert ours.contract.score(ours.vul) == -100
    assert (ours.deal.to_pbn(), ours.deal.first, ours.deal.trump) == (DEAL, 3, 0)
    # South wins the first trick and North the second, who leads to the third.
    played = "DT D3 D2 DA S4 S3 SA ST SK"
    assert ours.play == [types.Card(card) for card in played.split()]


def test_endplays_board_is_what_we_would_read(read):
    records = pbntools.from_endplay(pbn.loads(GAME))
    assert records.select(COLUMNS).equals(read(GAME).select(COLUMNS))
    assert "1:asks for majors" in records["tags"][0].struct.field("value")
    assert pbntools.splits(records, auctions=["contested"], missing=[5])["count"].sum() > 0


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_there_and_back_changes_nothing(fixtures):
    records = pbntools.read(sorted((fixtures / "cases").glob("*.pbn")))
    assert records["tricks"].null_count() > 0
    back = pbntools.from_endplay(pickle.loads(pickle.dumps(pbntools.to_endplay(records))))
    assert back.select(COLUMNS).equals(records.select(COLUMNS))


def test_a_models_auction_and_solved_results_survive(read):
    records = pbntools.solve(read('[AuctionOrigin "model"]\n' + GAME), table=True)
    assert records["auction_origin"].item() == "model"
    back = pbntools.from_endplay(pbntools.to_endplay(records))
    assert back.select(COLUMNS).equals(records.select(COLUMNS))


def test_what_is_unknown_stays_unknown_in_a_board(read):
    board = pbntools.to_endplay(read(f'[Board "2"]\n[Deal "{DEAL}"]\n[Contract "4S"]\n'))[0]
    assert (board.board_num, board.dealer, board.vul, board.contract) == (2, None, None, None)
    unfinished = f'[Dealer "S"]\n[Deal "{DEAL}"]\n[Auction "S"]\n1NT Pass *\n'
    assert pbntools.to_endplay(read(unfinished))[0].contract is None


def test_an_unknown_result_is_not_just_made(read):
    board = pbntools.to_endplay(read(GAME.replace('[Result "9"]\n', "")))[0]
    assert '[Result "?"]' in pbn.dumps([board])
    with pytest.raises(RefusalError, match="unknown"):
        board.contract.copy().score(board.vul)
    board.contract.result = 0
    assert pbntools.from_endplay([board])["tricks"].item() == 10


def test_endplays_defaults_do_not_leak_in():
    unknown = f'[Board "2"]\n[Deal "{DEAL}"]\n[Declarer "?"]\n[Contract "4S"]\n[Result "?"]\n\n'
    with pytest.warns(PbnToolsWarning):
        records = pbntools.from_endplay(pbn.loads(unknown + unknown.replace("4S", "")))
    assert records.select("dealer", "vulnerable", "declarer", "tricks", "contract").rows() == [
        (None, None, None, None, "4S"),
        (None, None, None, None, None),
    ]


def test_a_file_with_no_results_does_not_make_every_contract():
    with pytest.warns(PbnToolsWarning, match="taken as unknown"):
        records = pbntools.from_endplay(pbn.loads(GAME.replace('[Result "9"]\n', "") * 6))
    assert records["tricks"].null_count() == 6


def test_the_auction_and_not_endplays_north_decides_the_declarer():
    records = pbntools.from_endplay(pbn.loads(GAME.replace('[Declarer "S"]\n', "")))
    assert records.select("declarer", "problems").row(0) == ("S", [])


def test_bare_deals_nothing_and_nonsense():
    assert pbntools.from_endplay(types.Deal(DEAL))["deal"].item() == DEAL
    assert pbntools.from_endplay([types.Board(), types.Board()]).height == 2
    assert pbntools.from_endplay([]).is_empty()
    with pytest.raises(UsageError, match="not str"):
        pbntools.from_endplay("deals.pbn")
