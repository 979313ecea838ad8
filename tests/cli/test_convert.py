import pytest

import pbntools
from tests.formats.samples import DEAL, OTHER_DEAL


@pytest.fixture
def games(tmp_path):
    tables = [(DEAL, "S", "1NT P 3NT AP"), (OTHER_DEAL, "N", "1NT P 3NT AP"), (DEAL, "S", "1NT AP")]
    text = "\n".join(
        f'[Deal "{deal}"]\n[Auction "{seat}"]\n{calls}\n' for deal, seat, calls in tables
    )
    (tmp_path / "games.pbn").write_text(text)
    return tmp_path / "games.pbn"


def test_the_deals_behind_a_table(cli, games, tmp_path):
    out = tmp_path / "out.zip"
    finished = cli("convert", games, "-a", "1NT-3NT", "--where", "hcp(opener) >= 15", "-o", out)
    assert (finished.status, finished.out) == (0, "")
    assert pbntools.read(out).select("deal", "contract").rows() == [(DEAL, "3NT")]


def test_no_match_is_no_error_and_names_the_nearest(cli, games, tmp_path):
    finished = cli("convert", games, "-a", "1NT-4NT", "-o", tmp_path / "out.pbn")
    assert finished.status == 0
    assert "1NT-3NT (2)" in finished.err


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [("games.pbn", 1, "also an input"), ("no/out.pbn", 1, "no folder"), ("out.txt", 2, ".parquet")],
)
@pytest.mark.parametrize("whole_folder", [False, True])
def test_bad_outputs(cli, games, tmp_path, name, status, cause, whole_folder):
    before = games.read_bytes()
    finished = cli("convert", tmp_path if whole_folder else games, "-o", tmp_path / name)
    [line] = finished.err.splitlines()
    assert (finished.status, cause in line, games.read_bytes()) == (status, True, before)


def test_a_report_may_be_rewritten_in_the_folder_that_is_read(cli, games, tmp_path):
    statuses = [cli("auctions", tmp_path, "-o", tmp_path / "report.csv").status for _ in range(2)]
    assert statuses == [0, 0]


def test_it_says_when_splits_would_count_fewer(cli, tmp_path):
    games = (f'[Deal "{DEAL}"]\n[Auction "E"]\n1H 1S {rest}\n' for rest in ("AP", "4H AP"))
    (tmp_path / "a.pbn").write_text("\n".join(games))
    finished = cli("convert", tmp_path / "a.pbn", "-a", "(1H)-1S-(...)", "-o", tmp_path / "b.pbn")
    assert "Of the 2 records, splits would not count 1" in finished.err
