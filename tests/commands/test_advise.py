import re
from math import comb

import polars as pl
import pytest

import pbntools
from pbntools.analysis.advice.look_ahead import LookAhead
from pbntools.core.schema import HOLDING_COLUMNS

pytest.importorskip("endplay")
pytestmark = pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")

NOTRUMP = {"dealer": "S", "calls": "1NT P 3NT AP"}
HOLD_UP = {"hand": ["south A74.AK3.QJT4.K53", "north 85.Q62.K9852.A76"], **NOTRUMP}
ARGUMENTS = [*(f"--hand={hand}" for hand in HOLD_UP["hand"]), "--dealer=S", "--calls=1NT P 3NT AP"]
CASHED = "SJ S2 S3 SA SK S4 S5 S6 SQ S7 S8 S9 HA H2 H3 H4 HK H5 H6 H7 HQ H8 H9 HT"
CASHED += " CA C2 C3 C4 CK C5 C6 C7 CQ C8 C9 CT CJ ST D4 HJ"


def ending(south, north, contract):
    """Return a position in which South has won ten tricks, and only diamonds are left."""
    hands = [f"south AKQ.AKQ.{south}.AKQJ", f"north 852.963.{north}4.963"]
    return {"hand": hands, "contract": f"{contract}:S", "play": CASHED}


def words(frame):
    return " ".join(re.sub("<[^>]*>", "", pbntools.to_html(frame)).replace("&#39;", "'").split())


def test_with_every_hand_given_the_figures_are_endplays(fixtures):
    from endplay.dds import solve_board
    from endplay.types import Deal, Denom, Player

    record = pbntools.read(fixtures / "teams.pbn").row(0, named=True)
    assert (record["contract"], record["declarer"]) == ("3C", "N")
    hands = [" ".join(each) for each in zip("NESW", record["deal"][2:].split(), strict=True)]
    deal, cards = Deal(record["deal"], first=Player.east, trump=Denom.clubs), record["play"].split()
    won = [0, 0]
    for turn, card in enumerate(cards[:24]):
        with pytest.warns(pbntools.PbnToolsWarning, match="cannot see"):
            ranked = pbntools.advise(hand=hands, contract="3C:N", play=" ".join(cards[:turn]))
        found = {c: row["tricks"] for row in ranked.to_dicts() for c in row["equals"].split()}
        assert found == {
            c.suit.name[0].upper() + c.rank.abbr: won[deal.curplayer % 2] + tricks
            for c, tricks in solve_board(deal)
        }
        assert ranked["tricks"][0] == ranked["tricks"].max()
        deal.play(card)
        if turn % 4 == 3:
            won[deal.first % 2] += 1


def test_it_holds_up_and_says_why():
    ranked = pbntools.advise(**HOLD_UP, play="SK S5 S2", n=60, seed=1)
    assert ranked["card"].to_list() == ["S4", "S7", "SA"]
    assert ranked["verdict"][2] == "worse"
    assert ranked["experts"].sum() == pytest.approx(1)
    # Ducking helps only if East has the entry, and runs out of spades.
    assert re.search(r"Against the ♠A, the ♠4 gains [^.]*East has the ♦A", words(ranked))
    assert "Where the ♠4 gains" in words(ranked)


def test_a_safety_play_is_for_imps_and_not_for_matchpoints():
    """Dummy has no other entry. A duck guards against 4-1, and costs a trick when they are 3-2."""
    hands = ["south AK4.A62.43.AQ732", "north 52.743.AKQ652.84"]
    asked = {"hand": hands, **NOTRUMP, "play": "SQ S2 S6 SA D3 D8", "n": 200, "seed": 1}
    assert pbntools.advise(**asked)["card"][0] in ("D2", "D5")
    for_pairs = pbntools.advise(**asked, scoring="Matchpoints")
    assert for_pairs.select("equals", "verdict").row(0) == ("DA DK DQ", "best")
    assert "At matchpoints, the ♦" in words(for_pairs)
    assert "North" in pbntools.to_html(for_pairs.clone())
    assert "from dummy" in words(for_pairs)


def test_a_guess_is_paid_for():
    """Double dummy never loses a two-way finesse. A player must choose a way."""
    guess = ending("AJ3", "KT2", "7NT")
    ranked = pbntools.advise(**guess)
    assert set(ranked["method"]) == {"one plan"}
    assert set(ranked["deals"]) == {comb(6, 3)}
    assert ranked["makes_low"].equals(ranked["makes"], check_names=False)
    assert 0.45 < ranked["makes"].max() < 0.8
    assert not ranked["claims"].any()


def test_a_finesse_wins_as_often_as_locate_says_that_the_king_is_onside():
    finesse = ending("J32", "AQT", "7NT")
    where = pbntools.locate(**finesse, infer=True, seed=1)
    onside = where.filter(card="DK", seat="W")["probability"].item()
    ranked = pbntools.advise(**finesse)
    assert ranked["card"][0] == "DJ"  # It holds the lead, for the second finesse.
    assert ranked["makes"][0] == pytest.approx(onside, abs=0.02)
    supposed = pbntools.advise(**finesse, where="hascard(west, KD)")
    assert supposed.select("makes", "deals").row(0) == (1, comb(5, 2))


def test_it_says_when_the_rest_can_be_claimed():
    ranked = pbntools.advise(**ending("AK3", "QJT", "7NT"))
    assert ranked["claims"].all()
    assert "The rest can be claimed: South then takes all 3 tricks" in words(ranked)
    # Thirteen top tricks, unless the hearts are blocked by winning the lead in the wrong hand.
    hands = ["south AKQ2.A.AKQ2.AKQ2", "north 543.KQJ2.543.543"]
    assert not pbntools.advise(hand=hands, contract="7NT:S", play="SJ S3 S6", n=20)["claims"].any()


def test_a_defender_leads_the_top_of_a_sequence_and_signals():
    hands = ["west QJT9.A72.653.864", "north 854.KQ3.KQJ2.J73"]
    led = pbntools.advise(hand=hands[0], **NOTRUMP, n=20, seed=1)
    assert led.filter(equals="SQ SJ ST S9")["card"].item() == "SQ"
    # Partner leads the king, and East has the ace. The spots are equal, so only the method decides.
    hands = ["east A432.9864.87.T95", "north 765.KQ3.KQJ2.J73"]
    low = {
        method: pbntools.advise(hand=hands, **NOTRUMP, play="SK S5", n=20, seed=1, signals=method)
        .filter(equals="S4 S3 S2")["card"]
        .item()
        for method in ("standard", "reverse")
    }
    assert low == {"standard": "S4", "reverse": "S2"}


def test_lead_is_its_first_case():
    asked = {"hand": "west KQJT92.A2.432.32", **NOTRUMP, "n": 12, "seed": 1}
    leads, ranked = pbntools.lead(**asked), pbntools.advise(**asked)
    leads = leads.unique("equals", maintain_order=True).with_columns(makes=1 - pl.col("beats"))
    columns = "equals", "tricks", "tricks_low", pl.col("makes").round(9), "imps", "verdict"
    assert leads["equals"][0] == ranked["equals"][0]
    assert sorted(leads.select(columns).rows()) == sorted(ranked.select(columns).rows())


def with_unseen_cards_swapped(record, after):
    """Give East the unplayed cards of West's in one suit, and West as many of East's."""
    gone, hands = record["play"].item().split()[:after], record["deal"].item()[2:].split()
    east, west = ([list(holding) for holding in hands[seat].split(".")] for seat in (1, 3))
    for suit, one, other in zip("SHDC", east, west, strict=True):
        free = [[at for at, r in enumerate(h) if suit + r not in gone] for h in (one, other)]
        for here, there in zip(*free, strict=False):
            one[here], other[there] = other[there], one[here]
    hands[1], hands[3] = (".".join(map("".join, hand)) for hand in (east, west))
    return record.drop(HOLDING_COLUMNS).with_columns(
        deal=pl.lit("N:" + " ".join(hands)), play=pl.lit(" ".join(gone)), tags=pl.lit(None)
    )


@pytest.mark.parametrize("after", [10, 31])
def test_cards_that_a_player_cannot_see_change_neither_the_advice_nor_the_card(
    fixtures, tmp_path, after
):
    real = pbntools.read(fixtures / "teams.pbn").head(1)
    other = with_unseen_cards_swapped(real, after).select(
        "deal", "dealer", "vulnerable", "auction", "play"
    )
    other.write_csv(tmp_path / "other.csv")
    other = pbntools.read(tmp_path / "other.csv")
    assert other["deal"].item() != real["deal"].item()
    n = 20 if after < 20 else None
    advice = [pbntools.advise(one, seat="N", after=after, n=n, seed=1) for one in (real, other)]
    assert advice[0].height > 1
    assert advice[0].equals(advice[1])
    for seed in range(1 if after < 20 else 3):
        plays = [pbntools.play(one, after=after, seed=seed)["play"].item() for one in (real, other)]
        assert plays[0].split()[after] == plays[1].split()[after]


def test_a_record_is_seen_by_whoever_is_to_play(fixtures, cli):
    record = pbntools.read(fixtures / "teams.pbn").head(1)
    asked = {"after": 1, "n": 3, "seed": 1}
    for_dummy = pbntools.advise(record, **asked)
    assert set(for_dummy["seat"]) == {"S"}
    assert all(pbntools.advise(record, seat=seat, **asked).equals(for_dummy) for seat in "NS")
    done = cli("advise", fixtures / "teams.pbn", "--record=1", "--seat=E", "--after=1")
    assert done.status == 2
    assert "it is dummy's turn, and North chooses the card" in done.err


def test_ctrl_c_during_the_plan_gives_double_dummy(cli, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(LookAhead, "tricks", stop)
    guess = ending("AJ3", "KT2", "7NT")
    hands = [f"--hand={hand}" for hand in guess["hand"]]
    done = cli("advise", *hands, "--contract=7NT:S", "--play", CASHED, "--format=csv")
    first = pl.read_csv(done.out.encode()).row(0, named=True)
    assert (done.status, first["method"], first["makes"]) == (130, "double dummy", 1)
    assert "Stopped early" in done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (ARGUMENTS, "After 0 cards it is West's turn"),
        ([*ARGUMENTS, "--play=SK S5"], "After 2 cards it is East's turn"),
        ([*ARGUMENTS[:1], *ARGUMENTS[2:], "--play=SK S5 S2"], "Give North's hand too"),
        (ARGUMENTS[:2], "needs a contract"),
        ([*ARGUMENTS[:3], "--calls=AP"], "passed out"),
        ([*ARGUMENTS, "--play=SK", "--scoring=rubber"], "matchpoints"),
        ([*ARGUMENTS, "--play=SK", "--no-infer"], "No such option"),
        ([*ARGUMENTS, "--play=SK", "-n", "2000000"], "from 1 to 1,000,000"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, message):
    done = cli("advise", *arguments)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err
