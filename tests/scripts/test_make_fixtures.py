import make_fixtures
import pytest

import pbntools

pytest.importorskip("endplay")


def test_it_makes_a_study_a_club_and_a_match(script, tmp_path, monkeypatch):
    monkeypatch.setattr(make_fixtures, "KIDDS_AUCTIONS", ["1H-2H-4H"])
    sizes = ("--deals", 3, "--boards", 2, "--match", 1, "--round", 1)
    script("make_fixtures", "--folder", tmp_path, "--examples", tmp_path, *sizes)

    assert pbntools.read(tmp_path / "clubs").height == 2 * 7 * 4
    assert pbntools.rank(pbntools.read(tmp_path / "invented-club.xml")).height == 6
    assert pbntools.read(tmp_path / "invented-match.pbn")["play"].count() == 4
    study = pbntools.read(tmp_path / "study.zip")
    assert study.select("file", "contract").rows() == [
        *[("1H-2H-4H.pbn", "4H")] * 3,
        *[("random.pbn", None)] * 3,
    ]
    club = pbntools.read(tmp_path / "club.pbn")
    assert club["board"].to_list() == list("11112222")
    assert (club["deal"].n_unique(), club["north"].n_unique(), club["score"].count()) == (2, 4, 8)
    assert set(club["auction_origin"]) == {"recorded"}
    assert pbntools.check(club).is_empty()
    teams = pbntools.read(tmp_path / "teams.pbn")
    assert teams["room"].to_list() == ["Open", "Closed"]
    assert (teams["play"].str.count_matches(" ") >= 27).all()
    assert pbntools.check(teams).is_empty()
