from fractions import Fraction

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.core.errors import PbnToolsWarning, RefusalError, UsageError

TABLES = ["hcp", "side-hcp", "length", "pattern", "fit"]
DEAL = "N:AK52.K74.Q83.J62 QJT.Q93.KJ72.T84 9874.AJ2.A5.AK93 63.T865.T964.Q75"


@pytest.mark.parametrize(
    ("table", "value", "column", "published"),
    [
        ("hcp", 10, "probability", 9.4051),
        ("hcp", 13, "at_least", 26.7903),
        ("pattern", "4-4-3-2", "probability", 21.5512),
        ("fit", 7, "probability", 15.7363),
        ("fit", 8, "probability", 45.7447),
        ("fit", 9, "probability", 28.0999),
        ("fit", 10, "probability", 8.6729),
    ],
)
def test_the_published_figures(table, value, column, published):
    row = pbntools.distribution(table).filter(value=value)
    assert round(100 * row[column].item(), 4) == published


@pytest.mark.parametrize("table", TABLES)
def test_the_fractions_make_a_whole(table):
    assert sum(map(Fraction, pbntools.distribution(table)["fraction"])) == 1


@pytest.fixture
def records(tmp_path):
    (tmp_path / "deals.pbn").write_text(f'[Deal "{DEAL}"]\n[West "Ann Lee"]\n\n' * 3)
    return pbntools.read(tmp_path / "deals.pbn")


@pytest.mark.parametrize(
    ("table", "options", "counts"),
    [
        ("hcp", {}, {13: 1, 9: 1, 16: 1, 2: 1}),
        ("hcp", {"seat": "E"}, {9: 1}),
        ("hcp", {"player": "Ann Lee"}, {2: 1}),
        ("side-hcp", {}, {29: 1}),
        ("side-hcp", {"seat": "w"}, {11: 1}),
        ("length", {}, {2: 2, 3: 8, 4: 6}),
        ("pattern", {}, {"4-3-3-3": 2, "4-4-3-2": 2}),
        ("fit", {}, {8: 1}),
    ],
)
def test_a_deal_counted_by_hand_counts_once(records, table, options, counts):
    seen = pbntools.distribution(table, records, **options).filter(pl.col("count") > 0)
    assert dict(seen.select("value", "count").iter_rows()) == counts


@pytest.mark.calibration
@pytest.mark.parametrize("table", TABLES)
def test_intervals_cover_the_exact_odds_though_hands_share_a_deal(table):
    sets = pbntools.simulate(n=100 * 100, seed=3).iter_slices(100)
    results = [pbntools.distribution(table, deals) for deals in sets]
    covered = np.array([r["probability"].is_between(r["low"], r["high"]) for r in results])
    common = results[0]["probability"].to_numpy() > 0.05
    assert 0.935 <= covered[:, common].mean() < 0.99
    assert covered.mean(axis=0).min() >= 0.88
    assert np.mean([r["p_adjusted"].min() < 0.05 for r in results]) <= 0.06


def test_a_selection_by_the_cards_is_warned_of_and_stated(cli, records, tmp_path):
    done = cli("odds", "table", "fit", tmp_path / "deals.pbn", "--where", "hcp(north) > 9")
    assert "need not match" in done.err
    assert "Only records where hcp(north) > 9" in " ".join(done.out.split())


def test_no_match_is_no_error_and_no_estimate(records):
    with pytest.warns(PbnToolsWarning, match="No record passes"):
        result = pbntools.distribution("fit", records, player="Nobody")
    assert result["observed"].null_count() == result.height


def test_mistakes(records, tmp_path):
    with pytest.raises(UsageError, match="side-hcp"):
        pbntools.distribution("points")
    with pytest.raises(UsageError, match=r"^`where` narrows records"):
        pbntools.distribution("hcp", where="hcp(north) > 9")
    with pytest.raises(UsageError, match="a seat or a player"):
        pbntools.distribution("hcp", records, seat="N", player="Ann Lee")
    (tmp_path / "none.pbn").write_text('[Event "No cards"]\n[Board "1"]\n')
    with pytest.raises(RefusalError, match="whole deal"):
        pbntools.distribution("hcp", pbntools.read(tmp_path / "none.pbn"))


@pytest.mark.parametrize("table", ["hcp", "pattern"])
def test_pages_have_a_plot(records, table):
    assert "<svg" in pbntools.to_html(pbntools.distribution(table))
    assert "1 distinct deal," in pbntools.to_html(pbntools.distribution(table, records))


def test_deals_that_a_model_bid_are_pointed_out(fixtures):
    with pytest.warns(pbntools.PbnToolsWarning, match="bid 12,000 of the 13,500"):
        pbntools.distribution("hcp", pbntools.read(fixtures / "study.zip"))
