import json
import shutil

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.bridge.cards import HCP
from pbntools.core.errors import OutputError, PbnToolsWarning, RefusalError, UsageError
from pbntools.core.records import holdings
from pbntools.models.file import load
from pbntools.models.training_data import boards
from tests.invented import from_deals

pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")


@pytest.fixture(scope="module")
def club():
    """An invented club, where the dealer opens 2D on any 12 HCP and nobody else ever bids."""
    deals = pbntools.simulate(1500, seed=1)
    opens = pl.Series(HCP[holdings(deals)[:, 0]].sum(axis=1) >= 12)
    return deals.with_columns(
        dealer=pl.lit("N"),
        auction=pl.when(opens).then(pl.lit("2D")).otherwise(pl.lit("Pass")) + " Pass" * 3,
        auction_origin=pl.lit("recorded"),
    )


def loss(result, model):
    return result.filter(model=model, system="any", confidence="all")["log_loss"].item()


@pytest.mark.calibration
def test_adapting_learns_the_clubs_ways(club, tmp_path):
    result = pbntools.train(club, output=tmp_path / "club.npz")
    assert loss(result, "trained") < loss(result, "start") / 3
    strong = pbntools.simulate(200, where="hcp(north) >= 14", seed=2).with_columns(
        dealer=pl.lit("N")
    )

    def opens_2d(**options):
        bid = pbntools.bid(strong, seed=1, system="any", **options)
        return bid["auction"].str.starts_with("2D").mean()

    assert opens_2d(model=tmp_path / "club.npz") > 0.5
    assert opens_2d() < 0.1  # The shipped model is as it was.


@pytest.mark.calibration
def test_leads_are_learned_and_tested_on_other_deals(club, tmp_path):
    opened = club.filter(pl.col("auction").str.starts_with("2D"))
    hands = [deal.split()[1].split(".") for deal in opened["deal"]]
    lowest = [next(s + h[-1] for s, h in zip("SHDC", hand, strict=True) if h) for hand in hands]
    records = opened.with_columns(lead=pl.Series(lowest))  # East always leads his lowest spade.
    result = pbntools.train(records, output=tmp_path / "m", from_scratch=True, epochs=30)
    leads = result.drop_nulls("leads").row(0, named=True)
    assert leads["leads"] == boards(records)[0].held_out.sum()
    assert leads["leads_right"] > 0.8


def test_an_adapted_version_1_model_gains_no_part(club, fixtures, tmp_path):
    old = fixtures / "models" / "version-1.npz"
    result = pbntools.train(club[:200], output=tmp_path / "m", model=old, epochs=1)
    adapted = load(tmp_path / "m")
    assert (adapted.honours, adapted.leads, result["leads"].count()) == (None, None, 0)


def test_the_same_records_and_seed_give_the_same_file(club, tmp_path):
    def trained(**options):
        pbntools.train(club[:200], output=tmp_path / "m", from_scratch=True, epochs=2, **options)
        return (tmp_path / "m").read_bytes()

    assert trained() == trained() != trained(seed=1)


def test_held_out_deals_have_no_say_in_the_model(club, tmp_path):
    records = club[:300]
    held_out = pl.Series(boards(records)[0].held_out)
    changed = records.with_columns(
        auction=pl.when(held_out).then(pl.lit("1C Pass Pass Pass")).otherwise("auction")
    )
    results = [
        pbntools.train(frame, output=tmp_path / name, epochs=1)
        for name, frame in (("a", records), ("b", changed))
    ]
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert loss(results[0], "trained") != loss(results[1], "trained")


def test_a_deal_is_held_out_whichever_way_round_it_lies(club):
    turned = from_deals(
        np.roll(holdings(club), 1, axis=1), dealer="S", vulnerable="All", auction=club["auction"]
    )
    held_out = boards(club)[0].held_out
    assert (boards(turned)[0].held_out == held_out).all()
    assert held_out.mean() == pytest.approx(0.1, abs=0.03)


def test_tables_count_but_copies_and_a_models_auctions_do_not(club):
    def copy(source, **columns):
        return club[:10].with_columns(source=pl.lit(source), **columns)

    played, left_out = boards(
        pl.concat(
            [
                *(copy("two tables"), copy("two tables"), copy("a copy")),
                copy("model", auction_origin=pl.lit("model")),
                copy("unfinished", auction=pl.lit("1C Pass")),
            ]
        )
    )
    assert len(played.keys) == 20
    assert left_out == {
        "also in an earlier source": 10,
        "bid by a model": 10,
        "without a finished, legal auction": 10,
    }


def test_a_small_set_from_scratch_is_warned_of(club, tmp_path):
    with pytest.warns(PbnToolsWarning, match="100 auctions are too few"):
        pbntools.train(club[:100], output=tmp_path / "m", from_scratch=True, epochs=1)


@pytest.mark.parametrize(
    ("rows", "options", "error", "message"),
    [
        (0, {}, RefusalError, "0 recorded auctions"),
        (5, {}, RefusalError, "5 recorded auctions on 5 deals"),
        (99, {"epochs": 0}, UsageError, "epochs"),
        (99, {"from_scratch": True, "model": "other.npz"}, UsageError, "Choose one"),
        (99, {"output": "games.pbn"}, UsageError, "End it in .npz"),
        (99, {"output": "nowhere/m.npz"}, OutputError, "no folder"),
    ],
)
def test_refusals_write_nothing(club, tmp_path, monkeypatch, rows, options, error, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(error, match=message):
        pbntools.train(club[:rows], **{"output": "m.npz", **options})
    assert not list(tmp_path.iterdir())


def test_the_model_to_adapt_is_not_overwritten(club, fixtures, tmp_path):
    path = shutil.copy(fixtures / "models" / "version-1.npz", tmp_path / "mine.npz")
    with pytest.raises(OutputError, match="it is the model to adapt"):
        pbntools.train(club, output=path, model=path)


def test_the_command_reports_loss_and_calibration(cli, club, tmp_path):
    pbntools.write(club[:200], tmp_path / "club.pbn")
    arguments = "train", tmp_path / "club.pbn", "-o", tmp_path / "club.npz", "--epochs", 1
    table = cli(*arguments).out
    assert "Log loss" in table
    assert "Calibration" in table
    rows = json.loads(cli(*arguments, "--format", "json").out)
    rows = [row for row in rows if (row["model"], row["system"]) == ("trained", "any")]
    assert rows[0]["calls"] == 4 * rows[0]["deals"] == sum(row["calls"] for row in rows[1:])


@pytest.fixture(scope="module")
def teams(fixtures):
    return pbntools.read(fixtures / "teams.pbn")


def test_the_play_is_adapted_and_tested_on_other_deals(teams, fixtures, tmp_path):
    """The solver played this match, and it has habits that no expert has."""
    old = fixtures / "models" / "version-2.npz"
    result = pbntools.train(teams, output=tmp_path / "m", model=old, epochs=6)
    before, after = result.drop_nulls("cards").to_dicts()
    assert 0 < before["cards"] == after["cards"] < 48 * boards(teams)[0].held_out.sum()
    assert after["card_loss"] < before["card_loss"] - 0.05
    assert load(tmp_path / "m").play is not None
    assert "later cards" in pbntools.to_html(result)


def test_a_play_with_a_fault_or_by_a_model_is_not_learned_from(teams):
    def plays(records):
        return len(boards(records)[0].with_play())

    assert plays(teams) == teams["play"].str.contains(" ").sum()
    assert plays(teams.with_columns(play=pl.col("play").str.head(24) + pl.col("lead"))) == 0
    assert plays(teams.with_columns(play_origin=pl.lit("model"))) == 0


def test_a_few_plays_are_not_learned_from_scratch(teams, tmp_path):
    with pytest.warns(PbnToolsWarning, match="plays are too few to learn card play"):
        pbntools.train(teams, output=tmp_path / "m", from_scratch=True, epochs=1)
    assert load(tmp_path / "m").play is None


def test_enough_plays_are_learned_from_scratch(teams, tmp_path, monkeypatch):
    monkeypatch.setattr("pbntools.models.fitting.FEWEST_PLAYS_FROM_SCRATCH", 50)
    pbntools.train(teams, output=tmp_path / "m", from_scratch=True, epochs=1)
    own, shipped = (load(path).play.cards.weights[0] for path in (tmp_path / "m", None))
    assert own.shape == shipped.shape
    assert abs(np.corrcoef(own.ravel(), shipped.ravel())[0, 1]) < 0.99
