"""Fields that several pages share."""

from pbntools.bridge.seats import SEAT_NAMES, SEATS
from pbntools.query import condition_parser, patterns
from pbntools.query.selection import Selection
from pbntools.web.forms import Field, checked_by, number

SEAT_CHOICES = {seat: name.title() for seat, name in zip(SEATS, SEAT_NAMES, strict=True)}

AUCTION = Field(
    "auction", "Auction", "1H-(X)-2H-(...)", read=checked_by(patterns.parse), kind="wide"
)
WHERE = Field(
    "where", "Condition", "hcp(opener) >= 15", read=checked_by(condition_parser.parse), kind="wide"
)
SEED = Field("seed", "Seed", "1", read=number(0, 10**15))
YEAR = Field("year", "Year", "2010-2015", read=checked_by(lambda y: Selection.checked({"year": y})))
PLAYER = Field(
    "player", "Player", "Any", read=checked_by(lambda p: Selection.checked({"player": p}))
)
FILTERS = (
    Field(
        "vulnerable",
        "Vulnerable",
        "Any",
        {"none": "Nobody", "we": "We are", "they": "They are", "both": "Both sides"},
    ),
    Field(
        "position",
        "Opened in",
        "Any seat",
        {"1": "First seat", "2": "Second seat", "3": "Third seat", "4": "Fourth seat"},
        int,
    ),
    YEAR,
    PLAYER,
    WHERE,
)
FILTER_NAMES = tuple(each.name for each in FILTERS)
