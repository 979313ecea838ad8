"""The columns of the records frame. Unknown is null, never a default."""

from itertools import product

import polars as pl

from pbntools.bridge.cards import DENOMINATIONS, SUIT_NAMES
from pbntools.bridge.seats import SEAT_NAMES

HOLDING_COLUMNS = tuple(f"{seat}_{suit}" for seat in SEAT_NAMES for suit in SUIT_NAMES)

# The values of `auction_origin` and `play_origin`.
RECORDED, MODEL = "recorded", "model"

# The kinds of problem that keep a record out of an analysis.
PLACEHOLDER, MISSEATED = "suspect-deal", "misseated-auction"

# By version of the stored format, the columns that it added. Records without them are accepted.
ADDED_COLUMNS = {
    2: ("lead", "score"),
    3: ("play", "play_origin", "session", "section", "pair_ns", "pair_ew", "adjustment"),
}
LATER_COLUMNS = (*ADDED_COLUMNS[2], *ADDED_COLUMNS[3])
# How many cards a record's tags give, sound or not. No frame keeps this column, but `blocks` makes
# it on request.
CARDS_RECORDED = "cards_recorded"

# The (declarer, denomination) of each place in `dd_table`. A cell may be null.
DD_CELLS = tuple(product(range(4), range(len(DENOMINATIONS))))

PROBLEM = pl.Struct(
    {"kind": pl.String, "severity": pl.String, "line": pl.Int64, "message": pl.String}
)
# `text` is whatever follows the tag: calls, cards, table rows, comments.
TAG = pl.Struct({"name": pl.String, "value": pl.String, "text": pl.String})

SCHEMA = pl.Schema(
    {
        "source": pl.String(),
        "file": pl.String(),
        "line": pl.Int64(),
        **dict.fromkeys(("event", "site", "date", "board", "room", *SEAT_NAMES), pl.String()),
        "dealer": pl.String(),
        "vulnerable": pl.String(),
        "deal": pl.String(),
        "auction": pl.String(),
        "auction_origin": pl.String(),
        "opener": pl.String(),
        "contract": pl.String(),
        "declarer": pl.String(),
        "tricks": pl.Int8(),
        "dd_tricks": pl.Int8(),
        "dd_table": pl.List(pl.Int8),
        "par": pl.Int16(),
        "problems": pl.List(PROBLEM),
        "tags": pl.List(TAG),
        **dict.fromkeys(HOLDING_COLUMNS, pl.UInt16()),
        "lead": pl.String(),
        "score": pl.Int16(),
        **dict.fromkeys(ADDED_COLUMNS[3], pl.String()),
    }
)
