import json

import pytest

import pbntools
from pbntools.core.errors import PbnToolsWarning, UsageError

pytest.importorskip("endplay")

# South takes all thirteen in spades, and West all thirteen in clubs.
FREAK = [
    "south AKQJT98765432...",
    "north .AKQJT98765432..",
    "west ...AKQJT98765432",
]
INVITATION = {"hand": "south K74.Q54.QJ82.J97", "dealer": "N", "calls": "1NT P"}


def test_scores_are_the_first_hands_whoever_declares():
    choices = ["4S:S", "7S:S", "7NTX:S", "7CX:W"]
    frame = pbntools.compare(choices, hand=FREAK, vulnerable="we", n=3, seed=1)
    assert frame.select("choice", "makes", "tricks", "score", "imps").rows() == [
        ("4S:S", 1, 13, 710, 0),
        ("7S:S", 1, 13, 2210, 17),
        ("7NTX:S", 0, 0, -3800, -24),
        ("7CX:W", 1, 13, -1630, -20),
    ]
    assert frame["matchpoints"].to_list() == pytest.approx([2 / 3, 1, 0, 1 / 3])
    theirs = pbntools.compare(choices, hand=FREAK[::-1], vulnerable="they", n=3, seed=1)
    assert (theirs["score"] == -frame["score"]).all()


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_a_pass_that_ends_the_auction_scores_nothing():
    frame = pbntools.compare(["P", "4S:S"], hand=FREAK, dealer="W", calls="P P P", n=2, seed=1)
    figures = "choice", "makes", "tricks", "score", "contracts"
    assert frame.select(figures).row(0) == ("Pass", None, None, 0, "Pass 100%")


def test_after_a_call_the_model_bids_on(tmp_path):
    saved = tmp_path / "deals.parquet"
    frame = pbntools.compare(
        ["P", "3NT"], **INVITATION, aggression="never", n=12, seed=1, save_deals=saved
    )
    assert frame["contracts"].to_list() == ["1NT:N 100%", "3NT:N 100%"]
    tricks = pbntools.solve(pbntools.read(saved), contract="3NT:N", fresh=True)["dd_tricks"]
    assert frame["makes"].to_list() == [(tricks >= 7).mean(), (tricks >= 9).mean()]


def test_partner_answers_a_transfer():
    position = INVITATION | {"hand": "south 74.KT8542.J82.97"}
    frame = pbntools.compare(["2D"], **position, aggression="never", n=10, seed=1)
    assert frame["contracts"][0][1:4] == "H:N"


def test_a_call_that_misleads_partner_is_warned_of():
    with pytest.warns(PbnToolsWarning, match="hardly ever choose 4H"):
        pbntools.compare(["P", "4H"], **INVITATION, n=2, seed=1)


def test_a_call_for_partner_is_pointed_out():
    with pytest.warns(PbnToolsWarning, match="North's turn, so the calls compared are partner's"):
        pbntools.compare(["P"], **INVITATION | {"dealer": "S", "calls": "P P"}, n=1, seed=1)


def test_a_condition_alone_is_enough(cli):
    done = cli("compare", "1S:S", "7S:S", "--where=spades(south) == 13", "--format=json")
    assert [(row["score"], row["verdict"]) for row in json.loads(done.out)] == [
        (260, "worse"),
        (1510, "best"),
    ]
    assert (
        "7♠ by South is best" in cli("compare", "1S:S", "7S:S", "--where=spades(south) == 13").out
    )


def test_the_source_follows_the_choices(cli, fixtures):
    source = fixtures / "lin" / "match.lin"
    done = cli("compare", "4S:S", "3NT:S", source, "--record=1", "--seat=S", "-n2", "--format=json")
    assert [row["choice"] for row in json.loads(done.out)] == ["4S:S", "3NT:S"]
    assert "--seat" in cli("compare", "4S:S", source).err


@pytest.mark.parametrize(
    ("choices", "options", "message"),
    [
        (["P", "1S"], {}, "South's 1S, is illegal"),
        (["P", "X"], {}, "South's X, is illegal"),
        (["P", "8S:N"], {}, "not a contract"),
        (["P", "four"], {}, "not a call"),
        (["P", "AP"], {}, "not one call"),
        (["P", "pass"], {}, "Pass is among the choices twice"),
        ([], {}, "from 1 to 20"),
        (["P"], {"calls": "1NT"}, "it is East's turn"),
        (["4S"], {"calls": "1NT AP"}, "auction is over.*4S:N"),
        (["4S"], {"calls": None, "dealer": None}, "no dealer"),
        (["4S:S"], {"calls": "1NT AP", "play": "S2"}, "before any play"),
    ],
)
def test_a_mistake_gets_one_line(choices, options, message):
    with pytest.raises(UsageError, match=message):
        pbntools.compare(choices, **INVITATION | options)


@pytest.mark.parametrize("choices", [["6S:S", "6NT:S"], ["6NT:S", "6S:S"]])
def test_the_page_says_when_only_matchpoints_tell_two_apart(cli, choices):
    """Both take thirteen top tricks, and ten points are no IMP."""
    hands = ["--hand=south AKQJ5.KQ4.A83.K2", "--hand=north T972.AJ3.K54.AQ3"]
    page = " ".join(cli("compare", *choices, *hands, "-n40", "--seed=1").out.split())
    assert "6NT by South scores 100.0%" in page


@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_a_figure_that_mixes_our_contracts_with_theirs_is_marked(cli):
    position = ["--hand=west 3.AQJ832.K32.K92", "--dealer=W", "--calls=1H 1S 4H 4S"]
    page = cli("compare", "5H", "5H:W", *position, "-n20", "--seed=1", "--format=markdown").out
    call, contract = [line for line in page.splitlines() if line.startswith("| ") and "±" in line]
    assert "†" in call and "†" not in contract and "ours and theirs together" in page
