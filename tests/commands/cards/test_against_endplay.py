"""Every word for a card, and the questions that the manual asks, beside a plain loop."""

from collections import Counter, defaultdict

import polars as pl
import pytest

import pbntools
from tests.commands.cards.by_endplay import cards_of, costs_of

pytest.importorskip("endplay")

COLUMNS = ["record", "number", "trick", "turn", "seat", "role", "card", "action", "won"]
WORDS = {
    **{word: lambda row, word=word: row[word] for word in ("number", "trick", "turn", "rank")},
    **{word: lambda row, word=word: row[word] for word in ("won", "forced", "place", "length")},
    **{w: lambda row, w=w: row[w] for w in ("covers", "could_cover", "could_win")},
    "rank(led)": lambda row: row["led_rank"],
    "rank(winning)": lambda row: row["winning_rank"],
    "rank == queen": lambda row: row["card"][1] == "Q",
    "card(Q) or led(ten)": lambda row: row["rank"] == 12 or row["led_rank"] == 10,
    "turn > 1 and rank >= J": lambda row: row["turn"] > 1 and row["rank"] >= 11,
    "place(left)": lambda row: row["place_left"],
    "length(left)": lambda row: row["length_left"],
    "length(dummy)": lambda row: row["dummys_length"],
    "length(partner, left)": lambda row: row["partners_left"],
    "role(defender)": lambda row: row["role"] in ("leader", "third"),
    "role(dummy)": lambda row: row["role"] == "dummy",
    "role(west)": lambda row: row["seat"] == "W",
    "action(ruff)": lambda row: row["action"] == "ruff",
    "card(trumps)": lambda row: row["is_trump"],
    "card(10♥)": lambda row: row["card"] == "HT",
    "led(clubs)": lambda row: row["led"][0] == "C",
    "led(dummy)": lambda row: row["led_from"] == "dummy",
    "winning(partner)": lambda row: row["partner_is_winning"],
    "holding(Kxx)": lambda row: row["holding"] == "Kxx",
    "holding(KQ+)": lambda row: row["holding"].startswith("KQ"),
    "holding(hxx)": lambda row: row["length"] == 3 and row["holding"].count("x") == 2,
    "left(?)": lambda row: row["length_left"] == 1,
    "left(partner, -)": lambda row: row["partners_left"] == 0,
    "hcp(hand)": lambda row: row["hcp"],
    "turn == 1 and strain(NT)": lambda row: row["turn"] == 1 and row["is_notrump"],
}


@pytest.fixture(scope="module")
def looped(teams):
    return cards_of(teams)


def mean_of(rows, value):
    return sum(map(value, rows)) / len(rows)


def test_the_rows_are_endplays(teams, looped):
    assert pbntools.cards(teams).select(COLUMNS).rows() == [
        tuple(row[name] for name in COLUMNS) for row in looped
    ]


@pytest.mark.parametrize("word", WORDS)
def test_a_word_has_the_loops_value_for_every_card(teams, looped, word):
    found = pbntools.cards(teams, by=["number", word])
    expected = Counter((row["number"], WORDS[word](row)) for row in looped)
    if word.startswith("rank") and word != "rank == queen":
        found = found.with_columns(
            pl.col(f"by({word})").replace_strict(list("23456789TJQKA"), range(2, 15), default=None)
        )
    if word == "number":
        found = found.with_columns(again=pl.col("by(number)"))
    counts = found.select("by(number)", "again" if word == "number" else f"by({word})", "cards")
    assert {(number, value): cards for number, value, cards in counts.rows()} == expected
    assert len({value for _, value in expected}) > 1


@pytest.mark.parametrize("key", ["seat", "role", "action", "card", "led", "holding"])
def test_a_key_has_the_loops_counts(teams, looped, key):
    found = pbntools.cards(teams, by=key)
    assert dict(found.select("group", "cards").rows()) == Counter(row[key] for row in looped)
    records = Counter(label for label, _ in {(row[key], row["record"]) for row in looped})
    assert dict(found.select("group", "records").rows()) == records


def check_fourth_best(records, rows):
    found = pbntools.cards(records, where="number == 1 and strain(NT)", mean="place == 4")
    leads = [row for row in rows if row["number"] == 1 and row["is_notrump"]]
    expected = len(leads), pytest.approx(mean_of(leads, lambda row: row["place"] == 4))
    assert found.select("cards", "mean(place == 4)").rows() == [expected]


def check_covers(records, rows):
    where = "turn == 2 and rank(led) >= ten and could_cover"
    found = pbntools.cards(records, where=where, mean="covers")
    seconds = [r for r in rows if r["turn"] == 2 and r["led_rank"] >= 10 and r["could_cover"]]
    expected = len(seconds), pytest.approx(mean_of(seconds, lambda row: row["covers"]))
    assert found.select("cards", "mean(covers)").rows() == [expected]


def check_costs(records, rows):
    traces, by_trick = costs_of(records), defaultdict(int)
    for row in rows:
        before, row["dd_tricks"] = traces[row["record"]][row["number"] - 1 :][:2]
        side = "declarer" if row["role"] in ("declarer", "dummy") else "defence"
        row["dd_cost"] = (before - row["dd_tricks"]) * (1 if side == "declarer" else -1)
        by_trick[row["trick"], side] += row["dd_cost"]

    played = pbntools.cards(records, solve=True)
    assert played.select("dd_tricks", "dd_cost").rows() == [
        (row["dd_tricks"], row["dd_cost"]) for row in rows
    ]
    assert played["dd_cost"].sum() > len(records) / 2
    found = pbntools.cards(records, solve=True, by=["trick", "side"])
    assert {
        (t, s): n for t, s, n in found["by(trick)", "by(side)", "given_away"].rows()
    } == by_trick

    # The costs and the claim take us from double dummy to the result.
    gain = pl.when(pl.col("role").is_in(["leader", "third"])).then(1).otherwise(-1)
    gaps = played.group_by("record").agg(
        gap=(gain * pl.col("dd_cost")).sum() + pl.col("dd_claim").sum(),
        is_whole=pl.col("dd_claim").count() == 1,
    )
    whole = gaps.filter("is_whole").sort("record")
    assert whole.height > 0.9 * len(records)
    results = pbntools.solve(records).select(pl.col("tricks") - pl.col("dd_tricks")).to_series()
    assert whole["gap"].to_list() == results.gather(whole["record"]).to_list()


def test_the_three_questions_on_an_invented_match(teams, looped):
    check_fourth_best(teams, looped)
    check_covers(teams, looped)
    check_costs(teams.head(24), cards_of(teams.head(24)))


def test_the_three_questions_on_experts_boards(experts):
    rows = cards_of(experts)
    assert pbntools.cards(experts).select(COLUMNS).rows() == [
        tuple(row[name] for name in COLUMNS) for row in rows
    ]
    check_fourth_best(experts, rows)
    check_covers(experts, rows)
    check_costs(experts[::6], cards_of(experts[::6]))


@pytest.mark.parametrize("cards", [1, 47, 48, 49, 51, 52])
def test_costs_where_the_solver_stops_short_of_the_last_trick(teams, cards):
    whole = teams.filter(pl.col("play").str.len_bytes() == 3 * 52 - 1).head(2)
    records = whole.with_columns(pl.col("play").str.head(3 * cards - 1))
    expected = [tricks for trace in costs_of(whole) for tricks in trace[1 : cards + 1]]
    assert pbntools.cards(records, solve=True)["dd_tricks"].to_list() == expected
