"""`splits` against counting by hand, one record at a time, from the text of each deal."""

from collections import Counter
from statistics import mean

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import pbntools
from pbntools import PbnToolsWarning
from pbntools.core.errors import SourceError, UsageError
from pbntools.core.schema import HOLDING_COLUMNS
from tests.invented import FOUR_HEARTS, bid, records, shuffled

pytestmark = pytest.mark.filterwarnings("ignore:Most of these records share")

P3 = " Pass Pass Pass"
# For each auction: the turns of our first bidder and of declarer, and trumps.
AUCTIONS = {
    FOUR_HEARTS: (0, 0, "H"),
    "Pass 1S Pass 2S Pass 4S" + P3: (1, 1, "S"),
    "Pass Pass 1C Pass 1H Pass 2H Pass 4H" + P3: (2, 0, "H"),
    "1D Pass 1S Pass 2S Pass 4S" + P3: (0, 2, "S"),
    "1NT Pass 3NT" + P3: (0, 0, None),
    "1H 1S Pass 2C" + P3: (1, 3, "C"),
    "1H X Pass 2S" + P3: (3, 3, "S"),
    "1NT 2H" + P3: (1, 1, "H"),
}
H, S, CH, DS, NT, OVERCALL, DOUBLE, THEIRS = AUCTIONS


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(3)
    count = 2500
    return records(
        shuffled(900, rng)[rng.integers(0, 900, count)],
        rng.choice(list(AUCTIONS), count).tolist(),
        rng.integers(0, 4, count),
        vulnerable=rng.choice(["None", "NS", "EW", "All"], count),
        event=rng.choice(["Spring", "Autumn"], count),
        tricks=rng.integers(7, 13, count),
    )


def hands(row, turn):
    """Each hand's suits, going round from the player at this turn."""
    seat = "NESW".index(row["dealer"]) + turn
    texts = row["deal"][2:].split()
    return [dict(zip("SHDC", texts[(seat + n) % 4].split("."), strict=True)) for n in range(4)]


def by_hand(frame, roles, *, missing=6, declarer=False, group=lambda row, turn: None):
    """`roles` names the suits of each auction that counts: a label for each of S, H, D, C."""
    counts = Counter()
    for row in frame.iter_rows(named=True):
        if row["auction"] in roles:
            *turns, trumps = AUCTIONS[row["auction"]]
            _, lho, _, rho = hands(row, turns[declarer])
            for suit, role in zip("SHDC", roles[row["auction"]].split(), strict=True):
                if len(lho[suit]) + len(rho[suit]) == missing:
                    for label in [role] + ["side"] * (suit != trumps):
                        counts[group(row, turns[0]), label, len(lho[suit])] += 1
    return counts


def counts(result):
    rows = result.filter(pl.col("count") > 0).select("group", "suit", "lho", "count").rows()
    return {row[:3]: row[3] for row in rows}


PLAIN = "S H D C"


@pytest.mark.parametrize("missing", [3, 6, 9])
@pytest.mark.parametrize(
    ("pattern", "roles"),
    [
        ("1H-2H-4H", {H: PLAIN}),
        ("1M-2M-4M", {H: "oM M D C", S: "M oM D C"}),
        ("1m-1M-2M-4M", {CH: "oM M om m", DS: "M oM m om"}),
        ("1x-1y-...", {CH: "unbid y unbid x", DS: "y unbid x unbid"}),
        ("1C-1x-...", {CH: "unbid x unbid C"}),
        ("(1H)-1S-2C", {OVERCALL: PLAIN}),
        ("(1H)-X-2S", {DOUBLE: PLAIN}),
        ("1NT-(...)", {NT: PLAIN}),
        ("uncontested", dict.fromkeys([H, S, CH, DS, NT], PLAIN)),
    ],
)
def test_counts_from_our_first_bidder(frame, pattern, roles, missing):
    result = pbntools.splits(frame, auctions=[pattern], missing=missing)
    assert counts(result) == by_hand(frame, roles, missing=missing)
    counted = frame.filter(pl.col("auction").is_in(list(roles)))
    assert set(result.select("records", "deals").rows()) == {
        (counted.height, counted["deal"].n_unique())
    }


@pytest.mark.parametrize(
    ("pattern", "options", "auctions"),
    [
        ("1C-1H-2H-4H", {"relative_to": "declarer"}, [CH]),
        ("contested", {}, [OVERCALL, DOUBLE, THEIRS]),
        ("all", {}, AUCTIONS),
    ],
)
def test_counts_from_declarer(frame, pattern, options, auctions):
    result = pbntools.splits(frame, auctions=pattern, **options)
    assert counts(result) == by_hand(frame, dict.fromkeys(auctions, PLAIN), declarer=True)
    assert set(result["relative_to"]) == {"declarer"}


def test_a_letter_that_was_not_used_names_no_suit(frame):
    result = pbntools.splits(frame, auctions="1M|1NT-...")
    roles = {H: "oM M D C", S: "M oM D C", NT: "- - D C"}
    assert counts(result) == {k: n for k, n in by_hand(frame, roles).items() if k[1] != "-"}


@pytest.mark.parametrize(("seat", "turn"), [("south", 2), ("E", 1)])
def test_random_counts_each_deal_once(frame, seat, turn):
    expected = Counter()
    for deal in set(frame["deal"]):
        _, lho, _, rho = hands({"deal": deal, "dealer": "N"}, turn)
        for suit in "SHDC":
            if len(lho[suit]) + len(rho[suit]) == 6:
                expected.update([(None, suit, len(lho[suit])), (None, "side", len(lho[suit]))])
    assert counts(pbntools.splits(frame, auctions="random", seat=seat)) == expected


def vulnerability(row, turn):
    ours = ("NS", "EW")[("NESW".index(row["dealer"]) + turn) % 2]
    return {"None": "none", "All": "both", ours: "we"}.get(row["vulnerable"], "they")


@pytest.mark.parametrize(
    ("by", "group"),
    [
        ("vulnerable", vulnerability),
        (["position", "event"], lambda row, turn: f"{turn + 1}, {row['event']}"),
        ("year", lambda row, turn: "unknown"),
    ],
)
def test_groups(frame, by, group):
    result = pbntools.splits(frame, auctions="uncontested", by=by)
    assert counts(result) == by_hand(frame, dict.fromkeys([H, S, CH, DS, NT], PLAIN), group=group)


def test_we_are_vulnerable_whichever_side_opened(frame):
    result = pbntools.splits(frame, auctions="(1H)-1S-2C", vulnerable="we", by="vulnerable")
    expected = by_hand(frame, {OVERCALL: PLAIN}, group=vulnerability)
    assert counts(result) == {key: n for key, n in expected.items() if key[0] == "we"}


def test_theory_trumps_and_mean_hands(frame):
    result = pbntools.splits(frame, auctions="1C-1H-2H-4H")
    diamonds = result.filter(suit="D")
    published = [0.7453, 7.2671, 24.2236, 35.5280, 24.2236, 7.2671, 0.7453]
    assert (100 * diamonds["expected"]).to_list() == pytest.approx(published, abs=1e-4)
    assert (diamonds["deviation"] + diamonds["expected"]).to_list() == pytest.approx(
        [count / diamonds["count"].sum() for count in diamonds["count"]]
    )
    assert set(result.filter("trump")["suit"]) == {"H"}

    tables = [hands(row, 2) for row in frame.filter(auction=CH).iter_rows(named=True)]
    for steps, player in enumerate(["player", "lho", "partner", "rho"]):
        held = [table[steps] for table in tables]
        points = [sum("JQKA".find(card) + 1 for card in "".join(h.values())) for h in held]
        assert diamonds[f"{player}_hcp"][0] == pytest.approx(mean(points))
        assert diamonds[f"{player}_length"][0] == pytest.approx(mean(len(h["D"]) for h in held))
        assert diamonds[f"{player}_trumps"][0] == pytest.approx(mean(len(h["H"]) for h in held))


@pytest.mark.filterwarnings("ignore:The random control is blind")
@pytest.mark.parametrize("by", ["event", ["vulnerable", "position"]])
def test_order_and_blocks_change_nothing(frame, monkeypatch, by):
    solved = frame.with_columns(dd_tricks=(pl.col("north_clubs") % 4 + 8).cast(pl.Int8))
    options = {"auctions": ["all", "random", "1x-1y-..."], "by": by, "missing": [5, 6]}
    whole = pbntools.splits(solved, **options), pbntools.auctions(solved, auction="...", depth=3)
    monkeypatch.setattr("pbntools.core.records.BLOCK_ROWS", 97)
    mixed = solved.sample(fraction=1, shuffle=True, seed=1).lazy()
    assert_frame_equal(pbntools.splits(mixed, **options), whole[0], check_exact=True)
    assert_frame_equal(pbntools.auctions(mixed, auction="...", depth=3), whole[1], check_exact=True)


def test_a_thin_row_says_how_many_records_it_needs():
    def spades(count):
        frame = records(shuffled(count, np.random.default_rng(count)))
        return pbntools.splits(frame, auctions="1H-2H-4H").filter(suit="S").row(0, named=True)

    # A one-sample test of 35.5% against 40.5%, at 5% and with 80% power, takes 731 cases.
    few, many = spades(400), spades(4000)
    assert (few["thin"], many["thin"]) == (True, False)
    assert few["records_needed"] == pytest.approx(400 * 731 / few["cases"], rel=0.005)


def test_with_no_pattern_it_shows_the_control_and_the_commonest(frame):
    shown = pbntools.splits(frame)["auction"].unique(maintain_order=True).to_list()
    assert shown[:3] == ["random", "uncontested", "contested"]
    assert set(shown[3:]) == {
        *("1H-2H-4H", "1S-2S-4S", "1C-1H-2H-4H", "1D-1S-2S-4S", "1NT-3NT"),
        *("(1H)-1S-2C", "(1H)-X-2S", "(1NT)-2H"),
    }
    assert set(pbntools.splits(bid(*[None] * 20))["auction"]) == {"random"}


def test_model_made_auctions_are_never_pooled_with_records():
    both = pl.concat([bid(*[H] * 60), bid(*[H] * 40, seed=1, origin="model")])
    result = pbntools.splits(both, auctions="1H-2H-4H")
    assert set(result.select("origin", "records", "compared_with").rows()) == {
        ("records", 60, None),
        ("model", 40, "records"),
    }
    assert set(pbntools.splits(both, auctions="random")["deals"]) == {60}
    assert set(pbntools.splits(both.tail(40), auctions="random")["origin"]) == {"model"}


def test_how_often_the_contract_makes(frame):
    solved = frame.with_columns(
        dd_tricks=pl.when(pl.row_index() % 5 > 0).then(pl.col("north_clubs") % 4 + 8).cast(pl.Int8),
        tricks=pl.when(pl.row_index() % 7 > 0).then("tricks"),
    )
    assert "dd_makes" not in pbntools.splits(frame, auctions="1H-2H-4H").columns
    row = pbntools.splits(solved, auctions="1H-2H-4H").filter(suit="S", lho=3).row(0, named=True)

    everyone = solved.filter(pl.col("dd_tricks").is_not_null(), auction=H).to_dicts()
    even = [r for r in everyone if [len(h["S"]) for h in hands(r, 0)[1::2]] == [3, 3]]
    for prefix, some in (("overall_", everyone), ("", even)):
        for kind, column in (("dd", "dd_tricks"), ("real", "tricks")):
            made = [r[column] >= 10 for r in some if r[column] is not None]
            cases, makes, low, high = (
                row[f"{prefix}{kind}_{p}"] for p in ("cases", "makes", "low", "high")
            )
            assert (cases, makes) == (len(made), pytest.approx(mean(made)))
            assert low < makes < high


def test_shared_deals_are_announced_and_cancel_in_a_difference():
    one = bid(*[H] * 300, source="a")
    with pytest.warns(
        PbnToolsWarning, match="300 of 300 distinct deals are in more than one of a, b"
    ):
        result = pbntools.splits(
            pl.concat([one, one.with_columns(source=pl.lit("b"))]), auctions="all", by="source"
        )
    assert set(result["difference"]) == {0}
    assert set(result["difference_p_value"]) == {1}


def test_files_of_one_name_in_two_sources_stay_apart():
    parts = [bid(*[H] * 20, seed=n, source=source, file="1.pbn") for n, source in enumerate("ab")]
    result = pbntools.splits(pl.concat(parts), auctions="all", by="file")
    assert set(result["group"]) == {"a/1.pbn", "b/1.pbn"}


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"auctions": "1H-2H-3H"}, "No record matches '1H-2H-3H'. The nearest .*: 1H-2H-4H"),
        ({"auctions": "1NT-(2H)"}, "where the opponents declare"),
        ({"auctions": "1NT-3NT", "missing": 13}, "never hold 13"),
        ({"year": 1850}, "No record passes the filters"),
    ],
)
def test_an_empty_selection_is_explained(frame, options, warning):
    with pytest.warns(PbnToolsWarning, match=warning):
        result = pbntools.splits(frame, **options)
    assert result.is_empty()
    assert result.schema == pbntools.splits(frame, auctions="all").schema


def test_records_without_any_deal_are_unusable(frame):
    with pytest.raises(SourceError, match="whole deal"):
        pbntools.splits(frame.with_columns(pl.when(False).then(pl.col(HOLDING_COLUMNS))))


@pytest.mark.parametrize(
    "options",
    [
        {"missing": 14},
        {"missing": "6"},
        {"by": "table"},
        {"seat": "up"},
        {"relative_to": "lho"},
        {"aggression": 1},
        {"simulate": 0},
        {"auction": "1H"},
    ],
)
def test_wrong_options_are_refused(frame, options):
    with pytest.raises(UsageError):
        pbntools.splits(frame, **options)


def test_deals_chosen_for_their_auctions_are_no_control(frame, recwarn):
    pbntools.splits(frame.with_columns(auction=pl.lit(None, pl.String)), auctions="random")
    assert not recwarn
    with pytest.warns(PbnToolsWarning, match="control is not random"):
        pbntools.splits(frame, auctions="random")


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"auctions": "random", "where": "spades(west) == 3"}, "need not match the exact odds"),
        ({"auctions": "random", "by": "position"}, "not split by position"),
        ({"auctions": "all", "seat": "N"}, "only the random control"),
    ],
)
def test_options_that_spoil_or_miss_the_control(frame, options, warning):
    with pytest.warns(PbnToolsWarning, match=warning):
        pbntools.splits(frame, **options)


def test_three_two_either_way_has_tests_of_its_own():
    """One event has 3-2 and the other 2-3, far more than theory, but the sum is as in theory."""
    deals = shuffled(30_000, np.random.default_rng(5))
    lho, rho = (np.bitwise_count(deals[:, seat, 0]) for seat in (1, 3))
    even = np.flatnonzero((lho + rho == 5) & (abs(lho.astype(int) - rho) == 1))
    events = np.array(["A", "B"])[np.arange(len(deals)) % 2]
    events[even] = np.where(lho[even] == 3, "A", "B")
    result = pbntools.splits(
        records(deals, event=events.tolist()), auctions="1H-2H-4H", missing=5, by="event"
    )
    row = result.filter(suit="S", group="A", lho=3).row(0, named=True)
    assert max(row["p_adjusted"], row["difference_p_adjusted"]) < 1e-9
    assert row["either_way_p_adjusted"] == row["either_way_difference_p_adjusted"] == 1
    assert result.filter(lho=1)["either_way_p_adjusted"].count() == 0
