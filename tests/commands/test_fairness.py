import json

import numpy as np
import polars as pl
import pytest

import pbntools
from pbntools.analysis.fair_dealing.deal_counts import DealCounts
from pbntools.bridge.cards import HCP, LENGTH
from pbntools.commands.fairness import judge
from pbntools.core.errors import PbnToolsWarning
from pbntools.dealing.dealer import deal
from tests.invented import from_deals

SEATS = ("north", "east", "south", "west")


def judged(deals):
    counter = DealCounts()
    counter.add(deals)
    return judge(counter)


def failed(tests):
    return tests.filter(pl.col("p_adjusted") < 0.05)["test"].to_list()


def favouring_north_south(count, rng, extra):
    """Deals in which North-South average `extra` HCP more than their due."""
    pool = deal(8 * count, rng)
    points = HCP[pool[:, ::2]].sum(axis=(1, 2))
    weights = np.exp(extra / points.var() * points)
    return pool[rng.choice(len(pool), count, replace=False, p=weights / weights.sum())]


def redealing_shortness(count, rng):
    deals = deal(count, rng).copy()
    again = (LENGTH[deals] <= 1).any(axis=(1, 2)) & (rng.random(count) < 1 / 3)
    deals[again] = deal(int(again.sum()), rng)
    return deals


@pytest.mark.calibration
@pytest.mark.parametrize(("size", "sets"), [(32, 500), (10_000, 300)])
def test_fair_sets_are_seldom_rejected(size, sets):
    rng = np.random.default_rng(size)
    results = [judged(deal(size, rng)) for _ in range(sets)]
    assert np.mean([bool(failed(tests)) for tests in results]) <= 0.06
    # No test may pass by never speaking, or by leaning on the caution of the others.
    alone = np.mean([tests["p_value"].to_numpy() < 0.1 for tests in results], axis=0)
    assert alone.max() < 0.1 + 4 * (0.09 / sets) ** 0.5
    assert np.sort(alone)[2] > 0.04


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("dealer", "culprit"),
    [
        (lambda rng: favouring_north_south(2000, rng, extra=1), "Average HCP, North-South"),
        (lambda rng: redealing_shortness(2000, rng), "Deals with a singleton or void"),
    ],
    ids=["half a point a hand", "redeals a third"],
)
def test_a_crooked_dealer_is_nearly_always_caught(dealer, culprit):
    rng = np.random.default_rng(4)
    assert sum(culprit in failed(judged(dealer(rng))) for _ in range(50)) >= 49


@pytest.mark.calibration
def test_the_bias_called_detectable_is_caught_four_times_in_five():
    rng = np.random.default_rng(5)
    name = "Average HCP, North-South"
    extra = judged(deal(300, rng)).filter(test=name)["detectable"].item()
    caught = [name in failed(judged(favouring_north_south(300, rng, extra))) for _ in range(200)]
    assert 0.65 < np.mean(caught) < 0.9


def test_one_card_that_favours_one_seat_is_named():
    rng = np.random.default_rng(6)
    pool = deal(2000, rng)
    west_has_club_three = pool[:, 3, 3] & 2 > 0
    deals = np.concatenate([pool[west_has_club_three][:100], deal(900, rng)])
    assert "Most lopsided card: ♣3 with West" in failed(pbntools.fairness(from_deals(deals)))


def test_suits_that_break_badly_are_caught():
    rng = np.random.default_rng(7)
    pool = deal(3000, rng)
    east, west = LENGTH[pool[:, 1]], LENGTH[pool[:, 3]]
    kind = ((east + west == 5) & (abs(east - west) == 1)).any(axis=1)
    tests = judged(pool[~kind | (rng.random(3000) < 0.5)])
    assert "5 missing cards split 3-2" in failed(tests)


def test_playing_deals_at_more_tables_or_turned_round_changes_nothing():
    deals = deal(200, np.random.default_rng(8))
    again = np.concatenate([deals, deals, np.roll(deals, 1, axis=1)])
    once, thrice = pbntools.fairness(from_deals(deals)), pbntools.fairness(from_deals(again))
    assert thrice.drop("records").equals(once.drop("records"))


def test_a_player_is_followed_from_seat_to_seat():
    deals = deal(400, np.random.default_rng(9))
    points = HCP[deals].sum(axis=2)
    names = {
        name: pl.Series(np.where(points.argmin(axis=1) == seat, "LEE, Ann", "Other"))
        for seat, name in enumerate(SEATS)
    }
    records = from_deals(deals, **names)
    assert not failed(pbntools.fairness(records))
    hers = pbntools.fairness(records, player="Ann Lee")
    observed = dict(hers.select("test", "observed").iter_rows())
    to_her_left = points[np.arange(400), (points.argmin(axis=1) + 1) % 4]
    assert observed["Average HCP, the player"] == pytest.approx(points.min(axis=1).mean())
    assert observed["Average HCP, LHO"] == pytest.approx(to_her_left.mean())
    assert "Average HCP, the player" in failed(hers)


def test_namesakes_are_pointed_out():
    records = from_deals(deal(2, np.random.default_rng(1)), north=pl.Series(["Ann Lee", "Bo Lee"]))
    with pytest.warns(PbnToolsWarning, match="Ann Lee; Bo Lee"):
        pbntools.fairness(records, player="Lee")


@pytest.fixture
def club(tmp_path):
    """Invented: deals 0 and 1 come back in other sessions, and deal 2 as another board."""
    places = [
        (0, "Monday", "2020.01.06", "1"),
        (0, "Monday", "2020.01.13", "1"),
        (1, "Monday", "2020.01.06", "2"),
        (1, "<script>Cup", "2020.01.06", "2"),
        (2, "Monday", "2020.01.06", "3"),
        (2, "Monday", "2020.01.06", "4"),
        (3, "Monday", "2020.01.06", "5"),
        (3, "MONDAY", "2020.??.??", "05"),
        (3, None, None, "5"),
    ]
    which, event, date, board = map(pl.Series, zip(*places, strict=True))
    deals = deal(4, np.random.default_rng(10))[which]
    pbntools.write(from_deals(deals, event=event, date=date, board=board), tmp_path / "club.pbn")
    return tmp_path / "club.pbn"


def test_repeats_are_counted_and_listed(cli, club):
    counts = pbntools.fairness(pbntools.read(club)).filter(group="repeats")
    assert counts["statistic"].to_list() == [2, 1]
    listed = json.loads(cli("fairness", club, "--repeats", "--format", "json").out)
    assert [(row["kind"], row["board"]) for row in listed] == [
        *[("event", "1")] * 2,
        *[("event", "2")] * 2,
        ("board", "3"),
        ("board", "4"),
    ]
    assert cli("fairness", club, "--repeats").out.count("N:") == 3


def test_the_page_has_plots_limits_and_harmless_names(cli, club):
    done = cli("fairness", club, "--format", "html")
    assert done.out.count("<figure>") == 5
    assert "With 4 deals, a bias could go unseen" in done.out
    assert "&lt;script&gt;Cup" in done.out
    assert "<script>" not in done.out
    assert "Warning" not in done.err


def test_a_player_who_is_not_there_is_no_error(cli, club):
    done = cli("fairness", club, "--player", "Nobody")
    assert done.status == 0
    assert "No record passes" in done.err
    assert "no deals to test" in done.out


def test_the_real_archives(archives):
    assert not failed(pbntools.fairness(pbntools.read(archives / "wbridge5.zip")))
    with pytest.warns(PbnToolsWarning):
        records = pbntools.scan(archives / "tournaments.zip")
        tournaments = pbntools.fairness(records)
        with_placeholders = pbntools.fairness(records, keep_suspect=True)
    # Its compilers put four whole suits where a deal was lost.
    assert "Deals with a suit of 12 or 13" in failed(with_placeholders)
    assert not failed(tournaments)
