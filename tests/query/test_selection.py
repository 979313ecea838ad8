import pytest

from pbntools.errors import UsageError
from pbntools.query.selection import Selection
from tests.invented import FOUR_HEARTS, bid

FRAME = bid(
    FOUR_HEARTS,
    f"Pass {FOUR_HEARTS}",
    f"Pass Pass Pass {FOUR_HEARTS}",
    None,
    dealers=[0, 3, 2, 1],
    board=["1", "2", "3", "4"],
    date=["2015.03.??", "31/12/1999", "20100102", "????.??.??"],
    vulnerable=["NS", "EW", "All", None],
    north=["Ann Lee", "Leeson", None, "a.b"],
    west=[None, "", "LEE, Ann", "axb"],
)


@pytest.mark.parametrize(
    ("filters", "boards"),
    [
        ({"vulnerable": "we"}, "1"),
        ({"vulnerable": "They"}, "2"),
        ({"vulnerable": "none"}, ""),
        ({"position": 2}, "2"),
        ({"position": 4}, "3"),
        ({"year": 1999}, "2"),
        ({"year": "2010-2015"}, "13"),
        ({"player": "ann lee"}, "13"),
        ({"player": "Lee", "year": 2010}, "3"),
        ({"player": "a.c"}, ""),
        ({"where": "hcp(north) >= 0", "position": 1}, "1"),
    ],
)
def test_filters(filters, boards):
    assert "".join(FRAME.filter(Selection.checked(filters).passes())["board"]) == boards


def test_no_filter_takes_every_record():
    assert FRAME.filter(Selection.checked({"year": None}).passes()).height == 4


@pytest.mark.parametrize(
    "filters",
    [
        {"vulnerable": "NS"},
        {"position": 0},
        {"year": 15},
        {"year": "2015-2010"},
        {"player": " "},
        {"yaer": 1},
    ],
)
def test_a_wrong_filter_is_refused(filters):
    with pytest.raises(UsageError):
        Selection.checked(filters)
