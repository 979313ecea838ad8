import polars as pl
import pytest

import pbntools
from pbntools.analysis.advice.player import Foursome
from pbntools.bridge.cards import NO_CARD
from pbntools.models.training_data import boards

pytest.importorskip("endplay")
pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

AFTER = 36


@pytest.fixture(scope="module")
def real(fixtures):
    records = pbntools.read(fixtures / "teams.pbn")
    return records.filter(pl.col("play").str.count_matches(" ") >= AFTER).head(4)


@pytest.fixture(scope="module")
def played(real):
    with pytest.warns(pbntools.PbnToolsWarning, match="for 4 of the records the play or result"):
        return pbntools.play(real, after=AFTER, seed=1)


def tags_of(record):
    return {tag["name"]: tag for tag in record["tags"]}


def test_endplay_finds_the_play_lawful_and_the_result_right(real, played):
    from endplay.dds import analyse_start
    from endplay.types import Card, Contract, Deal, Player, Vul

    for record, before in zip(played.to_dicts(), real["play"], strict=True):
        contract = Contract(record["contract"] + record["declarer"] + "=")
        deal = Deal(record["deal"], first=contract.declarer.lho, trump=contract.denom)
        assert record["dd_tricks"] == analyse_start(deal)
        cards, won = record["play"].split(), 0
        assert (len(cards), cards[:AFTER]) == (52, before.split()[:AFTER])
        for turn, card in enumerate(map(Card, cards), 1):
            assert card in deal.legal_moves()
            deal.play(card)
            won += turn % 4 == 0 and deal.first % 2 == contract.declarer % 2
        contract.result = won - 6 - contract.level
        sign = 1 if contract.declarer in (Player.north, Player.south) else -1
        score = sign * contract.score(Vul.find(record["vulnerable"]))
        assert (record["tricks"], record["score"]) == (won, score)


@pytest.mark.parametrize("suffix", [".pbn", ".lin", ".csv", ".parquet"])
def test_the_label_and_the_result_are_written(played, tmp_path, suffix):
    pbntools.write(played, path := tmp_path / f"played{suffix}")
    again, columns = pbntools.read(path), ["play", "play_origin", "auction_origin", "tricks"]
    assert again.select(columns).equals(played.select(columns))
    assert set(again["play_origin"]) == {"model"}
    assert again["problems"].list.len().sum() == 0


def test_the_real_play_and_result_are_kept_however_often_it_is_played(real, played):
    for frame in (played, pbntools.play(played, after=AFTER + 8, seed=2)):
        for record, before in zip(frame.to_dicts(), real.to_dicts(), strict=True):
            names = [tag["name"] for tag in record["tags"]]
            assert names.count("RecordedResult") == names.count("RecordedPlay") == 1
            assert tags_of(record)["RecordedResult"]["value"] == str(before["tricks"])
            assert tags_of(before)["Play"]["text"] in tags_of(record)["RecordedPlay"]["text"]


def test_a_note_goes_with_the_auction_or_the_play_that_it_is_about(tmp_path):
    (path := tmp_path / "noted.pbn").write_text(
        '[Dealer "S"]\n[Vulnerable "None"]\n'
        '[Deal "N:.AKQJT98765432.. ..AKQJT98765432. AKQJT98765432... ...AKQJT98765432"]\n'
        '[Result "12"]\n[Score "NS -50"]\n[Auction "S"]\n7S =1= AP\n[Note "1:Long spades"]\n'
        '[Play "W"]\nCA =1= H2 D2 S2\n*\n[Note "1:Hopeful"]\n'
    )
    pbntools.write(pbntools.play(pbntools.read(path), seed=1), path := tmp_path / "played.pbn")
    [record] = pbntools.read(path).to_dicts()
    notes = [tags_of(record)[name]["value"] for name in ("Note", "RecordedNote", "RecordedScore")]
    assert notes == ["1:Long spades", "1:Hopeful", "NS -50"]
    assert (record["tricks"], record["score"]) == (13, 1510)


def test_it_is_never_pooled_with_people(real, played):
    both = pl.concat([real, played])
    for frame in (pbntools.results(both), pbntools.cards(both, by="side").filter(group="declarer")):
        assert sorted(frame.select("origin", "records").rows()) == [("model", 4), ("records", 4)]
    assert pbntools.chance("hcp(north) > 9", both)["origin"].to_list() == ["records", "model"]
    alone, beside = (pbntools.results(each).filter(origin="records") for each in (real, both))
    assert alone.equals(beside[alone.columns])
    learned, _ = boards(played)
    assert len(learned) == 4
    assert {*learned.leads.tolist(), *learned.plays.ravel().tolist()} == {NO_CARD}


def test_a_seed_gives_a_board_the_same_play_in_any_company(real, played):
    again = pbntools.play(real.reverse().head(3), after=AFTER, seed=1)
    assert again["play"].to_list() == played["play"].reverse().head(3).to_list()


@pytest.mark.calibration
def test_simulate_bid_and_play_make_whole_boards():
    where = "spades(south) >= 9 and hcp(south) >= 20"  # Such deals are quick to solve.
    whole = pbntools.play(pbntools.bid(pbntools.simulate(2, where=where, seed=1), seed=1), seed=1)
    assert whole["play"].str.count_matches(" ").to_list() == [51, 51]
    assert pbntools.results(whole).select("origin", "records", "solved").row(0) == ("model", 2, 2)


def test_a_record_that_cannot_be_played_costs_only_itself(real):
    nulls = {name: pl.lit(None, pl.String) for name in ("contract", "declarer")}
    bad = [
        real[0].with_columns(**nulls),
        real[1].with_columns(play=pl.lit("SA SA")),
        real[2].with_columns(contract=pl.lit("Pass")),
    ]
    with pytest.warns(pbntools.PbnToolsWarning) as warned:
        frame = pbntools.play(pl.concat([*bad, real[3]]), after=AFTER, seed=1)
    assert frame.head(3).equals(pl.concat(bad))
    assert frame["play_origin"][3] == "model"
    said = " ".join(str(warning.message) for warning in warned)
    assert all(why in said for why in ("1 without a contract", "1 whose play is", "1 passed out"))
    with pytest.raises(pbntools.RefusalError, match=r"No record can be played.*bid"):
        pbntools.play(pbntools.simulate(2, seed=1))


def test_too_many_boards_are_refused_before_any_is_played(real, monkeypatch):
    monkeypatch.setattr(Foursome, "play_out", None)
    with pytest.raises(pbntools.RefusalError, match="over 100,000 boards"):
        pbntools.play(real.sample(100_001, with_replacement=True, seed=1))


def test_it_carries_on_after_a_stop_with_the_same_seed(real, cli, tmp_path, monkeypatch):
    pbntools.write(real, source := tmp_path / "real.pbn")
    command = "play", source, "--after", AFTER, "-o", (output := tmp_path / "played.pbn")
    saved, play_out = tmp_path / "played.pbn.checkpoint", Foursome.play_out

    def stopped_at_the_last(table, solver, board):
        if board.as_options()["play"] in real["play"][-1]:
            raise KeyboardInterrupt
        return play_out(table, solver, board)

    monkeypatch.setattr(Foursome, "play_out", stopped_at_the_last)
    first = cli(*command)
    assert (first.status, output.exists(), saved.exists()) == (130, False, True)
    monkeypatch.undo()
    second = cli(*command)
    seed = int(first.err.split("from seed ")[1].split(".")[0])
    assert f"from seed {seed}. Known from an earlier run: " in second.err
    assert not saved.exists()
    assert pbntools.read(output)["play"].equals(pbntools.play(real, after=AFTER, seed=seed)["play"])


def test_a_checkpoint_serves_only_the_same_question(real, cli, tmp_path):
    pbntools.write(real.head(1), source := tmp_path / "real.pbn")
    command = "play", source, "--after", AFTER, "-o", tmp_path / "out.pbn", "--checkpoint"
    asked = [(), ("--seed=1",), ("--scoring=matchpoints",), ("--signals=reverse",), ("--seed=2",)]
    said = [cli(*command, tmp_path / "kept", *(more or ["--seed=1"])).err for more in asked]
    assert ["Known from" in text for text in said] == [False, True, False, False, False]
    assert "is not a checkpoint of" in cli(*command, source).err
