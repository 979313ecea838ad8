import pytest

import pbntools
from tests.invented import FOUR_HEARTS, bid

NAMES = ["Fern Ash", "ASH, Fern", "Ivo Ash", "Ash", "Holly Birch"]


@pytest.mark.parametrize(
    ("player", "warning"),
    [
        ("ash", "matches 3 names, taken as one person"),
        ("Fern Ash", "shorter names, which were left out: Ash.$"),
        ("Holy Birch", "The nearest: Holly Birch"),
    ],
)
@pytest.mark.parametrize(
    "ask",
    [
        pbntools.splits,
        pbntools.auctions,
        pbntools.openings,
        pbntools.fairness,
        pbntools.bid,
        lambda records, player: pbntools.chance("hcp(north) > 9", records, player=player),
    ],
)
@pytest.mark.filterwarnings("ignore::pbntools.PbnToolsWarning")
def test_a_name_that_takes_in_too_many_or_too_few(ask, player, warning):
    with pytest.warns(pbntools.PbnToolsWarning, match=warning):
        ask(bid(*[FOUR_HEARTS] * len(NAMES), north=NAMES), player=player)
