import warnings

import pytest

from pbntools.bridge.cards import spell
from pbntools.core.errors import PbnToolsWarning, UsageError
from pbntools.query.predeal import predealt


def spelt(predeal):
    return " ".join(".".join(map(spell, hand)) for hand in predealt(predeal).tolist())


@pytest.mark.parametrize(
    "predeal",
    [
        "south SAQT2, HKJ, CA west DQ5",
        "predeal\n south SAQT2,HKJ,CA\n west DQ5",
        "South: ♠AQ102 ♥KJ ♦- ♣A; W: d5q",
        "south AQT2.KJ..A west ..Q5.",
        "south=AQT2.KJ.-.A west=..Q5.",
        "S:AQT2.KJ..A ..Q5. - -",
        "E:- AQT2.KJ..A ..Q5. -",
        ["south SAQT2", "west DQ5", "south HKJ, CA"],
    ],
)
@pytest.mark.filterwarnings("ignore:.*is predealt")
def test_each_way_to_write_it(predeal):
    assert spelt(predeal) == "... ... AQT2.KJ..A ..Q5."


@pytest.mark.parametrize(
    ("marked", "words"),
    [
        ("south SAK north SQ^A", "SA is predealt twice"),
        ("south SAKQJT98765432, H^A", "South's 14th card"),
        ("^SAKQ", "Name the seat"),
        ("south SAK^xx", "with no x"),
        ("south ^AK.QJ.T9", "Expected a seat or cards"),
        ("^spades(north)==1", "use a condition"),
    ],
)
def test_a_mistake_gets_a_caret(marked, words):
    with pytest.raises(UsageError, match=words) as raised:
        predealt(marked.replace("^", ""))
    assert str(raised.value).split("\n")[2].index("^") == 2 + marked.index("^")


@pytest.mark.parametrize("predeal", ["", "south", 5, {"south": "SA"}])
def test_what_places_no_card_is_refused(predeal):
    with pytest.raises(UsageError, match="Write it as"):
        predealt(predeal)


@pytest.mark.parametrize("predeal", ["south AJ96.K4.A83.Q72", "south SAJ96, HK4, DA83, CQ72"])
def test_four_suits_that_are_not_a_whole_hand_are_warned_of(predeal):
    with pytest.warns(PbnToolsWarning, match="South is predealt 12 cards, not 13"):
        predealt(predeal)


@pytest.mark.parametrize("predeal", ["south AJ965.K4.A83.Q72", "south SAJ96, HK4"])
def test_a_whole_hand_or_a_few_suits_are_not(predeal):
    with warnings.catch_warnings(action="error"):
        assert predealt(predeal).any()
