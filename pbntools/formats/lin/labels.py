"""The tags that name a LIN board's match, number, room and players."""

import re

import polars as pl

from pbntools.bridge.seats import SOUTH, clockwise, seat_name

# LIN goes round the table from South, in names, hands and the dealer's number.
SEAT_ORDER = [clockwise(SOUTH, step) for step in range(4)]
_SCORING = {"I": "IMP", "P": "MP", "B": "BAM"}
_IN_A_MATCH = 8
_UNKNOWN = "?"


def part(text: pl.Expr, index: int | pl.Expr) -> pl.Expr:
    return text.str.split(",").list.get(index, null_on_oob=True).str.strip_chars()


def room() -> pl.Expr:
    letter = pl.col("qx").str.head(1).str.to_lowercase()
    return letter.replace_strict({"o": "Open", "c": "Closed"}, default=None)


def number() -> pl.Expr:
    return part(pl.col("qx").str.strip_chars_start("ocOC"), 0)


def place_in_match(headings: pl.DataFrame) -> pl.Expr:
    """Return how many boards of its match come before each board."""

    def whole(text: pl.Expr) -> pl.Expr:
        return text.str.extract("^([0-9]{1,4})$").cast(pl.Int64)

    return whole(number()) - whole(part(pl.lit(headings["title"]), 3)).gather(pl.col("heading"))


def label_tags(headings: pl.DataFrame) -> dict[str, pl.Expr]:
    """Return an expression for each tag, over a table of boards."""

    def of_heading(column: str, index: int) -> pl.Expr:
        return part(pl.lit(headings[column]), index).gather(pl.col("heading"))

    # A heading with eight names has the closed room's last.
    in_second_four = room().eq_missing("Closed") & of_heading("players", 4).is_not_null()
    players = {
        seat_name(seat): pl.when(pl.col("own_players").is_not_null())
        .then(part(pl.col("own_players"), place))
        .when(in_second_four)
        .then(of_heading("players", 4 + place))
        .otherwise(of_heading("players", place))
        .str.replace_many(["%COMMA%", "%PIPE%"], [",", "|"])
        for place, seat in enumerate(SEAT_ORDER)
    }
    board = pl.col("ah").str.replace(r"(?i)^board[\s+#]*", "").replace("", None)
    if (headings["numbers"] != "").any():  # Then `qx` only counts the boards of the file.
        place = place_in_match(headings)
        listed = pl.lit(headings["numbers"]).gather(pl.col("heading"))
        board = part(listed, pl.when(place >= 0).then(place)).replace("", None).fill_null(board)
    return players | {
        "Event": of_heading("title", 0),
        "Stage": of_heading("title", 1),
        "Scoring": of_heading("title", 2).str.to_uppercase().replace_strict(_SCORING, default=None),
        "HomeTeam": of_heading("title", 5),
        "VisitTeam": of_heading("title", 7),
        "Board": board.fill_null(number()),
        "Room": room(),
    }


def lineup(value: str) -> tuple[str, bool]:
    """Return a match's eight names with commas between, and whether all of them are certain.

    A comma within a name, as in `Ash, B`, makes too many. With no space after it, there is no
    telling which of its neighbours an initial belongs to, so these become unknown.
    """
    if value.rstrip(", ").count(",") < _IN_A_MATCH:
        return value, True
    joined = re.sub(r", (?=\S)|,(?=[^,]{1,2}$)", "%COMMA% ", value.rstrip(", ")).split(",")
    if len(joined) == _IN_A_MATCH:
        return ",".join(joined), True
    names = value.rstrip(", ").split(",")
    odd = [at for at, name in enumerate(names) if len(name.replace(".", "")) < 3 or name[0] == " "]
    before, after = (names[: max(odd[0] - 1, 0)], names[odd[-1] + 2 :]) if odd else ([], [])
    if len(before) + len(after) >= _IN_A_MATCH:
        before, after = [], []
    unknown = [_UNKNOWN] * (_IN_A_MATCH - len(before) - len(after))
    return ",".join([*before, *unknown, *after]), False
