import polars as pl
import pytest

import pbntools
from pbntools.core.errors import UsageError
from pbntools.query.condition_parser import parse
from pbntools.query.where import number


@pytest.fixture(scope="module")
def match(fixtures):
    """South makes 4S on the diamond ten, and is one down in 3NTX. A board is passed out."""
    return pbntools.read(fixtures / "lin" / "match.lin")


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("level", [4, 3, 0]),
        ("doubled", [0, 1, 0]),
        ("taken", [10, 8, None]),
        ("made", [1, 0, None]),
        ("contract(3NT)", [0, 1, 0]),
        ("contract(3nx) + contract(4SX) + 2 * contract(4♠)", [2, 1, 0]),
        ("strain(notrumps) + strain(NT)", [0, 2, 0]),
        ("lead(trumps)", [0, None, None]),
        ("lead(TD) + lead(D10) + lead(diamonds) + lead(spades)", [3, None, None]),
        ("trumps(declarer) + trumps(leader)", [6, 0, None]),
        ("hcp(third) - hcp(east)", [0, 0, None]),
        ("10 * fit(dummy) + fit(leader)", [88, 88, None]),
        ("level = 9; fit = 1; level + fit", [10, 10, 10]),
    ],
)
def test_each_word(match, text, values):
    assert match.select(number(parse(text))).to_series().to_list() == values


def test_a_fit_is_played_by_the_better_declarer(match):
    # North-South's longest suit is spades, and East-West's diamonds.
    table = [9, 0, 0, 0, 0, 0, 0, 7, 0, 0, 10, 0, 0, 0, 0, 0, 0, 6, 0, 0]
    solved = match.head(1).with_columns(dd_table=pl.Series([table]))
    assert solved.select(number(parse("100 * fittricks(north) + fittricks(west)"))).item() == 1007


def test_the_odds_of_a_fit_are_the_published_ones():
    assert pbntools.chance("fit(north) == 8")["probability"].item() == pytest.approx(
        0.457447, abs=1e-6
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "made"}, "needs records"),
        ({"where": "made", "auction": "1NT"}, "asks for the result"),
        ({"where": "contract(8S)"}, "Expected a contract"),
        ({"where": "lead(ace)"}, "Expected a card"),
    ],
)
def test_what_cannot_be_known_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        pbntools.simulate(1, **options)
