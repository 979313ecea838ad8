import zipfile

import pytest

from tests.formats.test_play import GAME, PLAY, REVOKE, as_lin

check_play = pytest.importorskip("check_play", reason="it needs endplay")


def test_each_record_is_accounted_for(script, tmp_path):
    not_held, repeated = GAME.replace("SA ST", "SQ ST"), GAME.replace("D4 D8", "D4 D3")
    with zipfile.ZipFile(tmp_path / "games.zip", "w") as archive:
        archive.writestr("match.pbn", "\n".join([GAME, REVOKE, not_held, repeated]))
        archive.writestr("board.lin", as_lin(PLAY))
    assert " ".join(script("check_play", tmp_path / "games.zip").out.split()) == (
        "games.zip: 5 records 2 the same cards 1 we stop before a revoke "
        "1 we stop before a card that is not in the hand to play "
        "1 we stop before a card that was already played"
    )


@pytest.mark.parametrize("play", ["DT D3", PLAY.replace("S4 S3", "S3 S4")])
def test_a_wrong_play_would_be_noticed(play):
    deal = GAME.split('"')[5]
    record = {"deal": deal, "contract": "4S", "declarer": "S", "play": play}
    assert check_play.verdict(record, GAME) == check_play.UNEXPLAINED


@pytest.mark.parametrize(("name", "every", "same"), [("bbo", 1, 301), ("championships", 15, 2000)])
def test_the_real_archives_agree(archives, name, every, same):
    counts = check_play.compare(archives / f"{name}.zip", every)
    assert counts[check_play.SAME] >= same
    assert counts[check_play.UNEXPLAINED] == 0
