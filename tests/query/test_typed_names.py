"""What a page prints can be typed back, in every option that takes it."""

import polars as pl
import pytest

import pbntools
from pbntools.bridge.contracts import CONTRACTS
from pbntools.core.errors import UsageError
from pbntools.query.typed_names import choices_in, contract_in, seat_named, who_is_vulnerable
from pbntools.report.diagram import contract_text, setting
from tests.invented import bid

# North deals. The contracts are 3NT by North, 4SX by West and 3NT by South.
PLAYED = bid(
    "3NT Pass Pass Pass",
    "Pass Pass Pass 4S X Pass Pass Pass",
    "Pass Pass 3NT Pass Pass Pass",
    board=["1", "2", "3"],
    lead=["ST", "H2", "D3"],
    vulnerable=["None", "EW", "All"],
)


def boards(**options):
    return "".join(pbntools.show(PLAYED, **options)["board"])


def test_every_contract_reads_back_as_it_is_printed():
    for code, name in enumerate(CONTRACTS[1:], 1):
        for seat in range(4):
            assert contract_in(contract_text(code, seat)) == (name, seat)


@pytest.mark.parametrize(
    ("text", "fitting"),
    [
        *((text, "13") for text in ("3N", "3nt", "3 no trumps")),
        *((text, "1") for text in ("3NT by North", "3nt n", "3NN", "3NT:N")),
        *((text, "2") for text in ("4♠X by W", "4SX:W", "4sxw", "4S doubled by West", "4♠X")),
        ("3NS", "3"),
    ],
)
def test_a_contract_finds_its_records_as_a_group_and_in_a_condition(text, fitting):
    assert boards(by="contract", group=text) == fitting
    assert boards(where=f"contract({text})") == fitting


@pytest.mark.parametrize(
    ("by", "group", "fitting"),
    [
        ("strain", "♠", "2"),
        ("strain", "notrump", "13"),
        ("declarer", "West", "2"),
        ("lead", "♠10", "1"),
        ("lead", "2h", "2"),
        ("lead-suit", "diamonds", "3"),
        ("position", "4th seat", "2"),
        ("vulnerable", "We are vul", "2"),
        ("vulnerable", "None vul", "1"),
    ],
)
def test_a_group_goes_by_its_printed_name(by, group, fitting):
    assert boards(by=by, group=group) == fitting


def test_filters_take_what_is_printed():
    assert boards(position="3rd seat") == boards(vulnerable="Both sides vulnerable") == "3"
    assert boards(where="strain(♠) and lead(♥)") == boards(auction="Contested auctions") == "2"


def test_the_dealer_and_vulnerability_of_a_diagram_read_back():
    for index, who in enumerate(["none", "NS", "EW", "both"]):
        dealer, vulnerability = setting(index, index)
        assert (seat_named(dealer), who_is_vulnerable(vulnerability)) == (index, who)


def test_choices_are_parted_where_a_reader_would_part_them():
    found = choices_in("3NT by North, 4♠ doubled by West 2N Pass 4S:S 3nt n X 2 S")
    assert found == [
        "3NT BY NORTH",
        "4S DOUBLED BY WEST",
        "2N",
        "PASS",
        "4S:S",
        "3NT N",
        "X",
        "2 S",
    ]


def test_compare_takes_the_words_of_a_contract_as_a_shell_parts_them(cli):
    hands = "--hand=south AKQJT9.A2.A32.A2", "--hand=north 8765.K43.K54.K43"
    done = cli("compare", *["3NT", "by", "North", "4♠X", "by", "S"], *hands, "-n2", "--format=csv")
    assert pl.read_csv(done.out.encode())["choice"].to_list() == ["3NT:N", "4SX:S"]


def test_a_number_may_have_its_thousands_marked_but_two_numbers_are_not_one(cli):
    assert "10000" in cli("odds", "luck", "7,000", "10,000", "--format=csv").out
    assert "'4,5' is not a whole number" in cli("odds", "luck", "4,5", "100").err
    with pytest.raises(UsageError, match="may be two numbers of cards"):
        pbntools.split_odds(cards="5 6")
