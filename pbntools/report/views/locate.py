"""Where the unseen cards are, beginning with what the evidence changed."""

from collections.abc import Iterator, Sequence

import polars as pl

from pbntools.bridge.cards import DENOMINATIONS, SUIT_NAMES, SUIT_SYMBOLS, SUITS
from pbntools.bridge.contracts import DENOMINATION, PASSED_OUT
from pbntools.bridge.seats import SEATS, seat_name
from pbntools.commands.locate import LocateAnswer
from pbntools.core.schema import MODEL
from pbntools.report.document import Beside, Document, Heading, Paragraph, Table
from pbntools.report.reasons import inferred_position, model_used, reason_blocks
from pbntools.report.wording import Values, card_text, decimal, given_that, hedged_percent, percent

_WORTH_SAYING = 0.05
_WORTH_A_ROW = 0.005
_MARGIN = pl.max_horizontal(
    pl.col("high") - pl.col("probability"), pl.col("probability") - pl.col("low")
)


def view(answer: LocateAnswer) -> Document:
    frame = answer.frame.with_columns(margin=_MARGIN)
    # With neither a model nor a condition, the textbook's figure is the answer.
    compared = frame["method"][0] != "exact" or bool(answer.where) or _is_moved(frame)
    means, method = answer.means(), frame["method"][0]
    blocks = inferred_position(answer.position, answer.inference)
    # A copy may hold only some of the tables.
    if means["suit"].n_unique() > len(SUITS):
        blocks += [
            Paragraph(text, "finding") for text in _findings(frame, answer, compared=compared)
        ]
        blocks.append(_averages(means, compared=compared))
    blocks.append(Paragraph(_method(frame, answer), "note"))
    blocks += reason_blocks(answer.position, answer.inference)
    for suit, symbol, name in zip(SUITS, SUIT_SYMBOLS, SUIT_NAMES, strict=True):
        tables = [
            _table(rows, compared=compared) for rows in frame.filter(suit=suit).partition_by("kind")
        ]
        side_by_side = frame["seat"].n_unique() <= 2
        if tables:
            blocks.append(Heading(f"{symbol} {name.title()}", 2))
            blocks += [Beside(tables)] if side_by_side else tables
    if (points := frame.filter(kind="hcp")).height:
        blocks += [Heading("High-card points", 2), _table(points, compared=compared)]
    subtitle = {MODEL: "The model's estimate", "simulated": "By simulation", "exact": "Exact odds"}
    given = given_that(answer.where)
    if answer.is_copy and compared and method == "exact":
        given = ", given a condition"
    return Document("Where are the cards?", blocks, f"{subtitle[method]}{given}")


def _is_moved(frame: pl.DataFrame) -> bool:
    return bool((frame["probability"] != frame["textbook"]).any())


def _findings(frame: pl.DataFrame, answer: LocateAnswer, *, compared: bool) -> list[str]:
    """Describe the greatest changes from the textbook, or else the most surely placed honours."""
    if frame["textbook"].is_in([0.0, 1.0]).all():
        return ["Every card is placed: only one deal fits."]
    contract = answer.position.auction.contract if answer.position else PASSED_OUT
    start = pl.col("textbook") if compared else 1 / frame["seat"].n_unique()
    gains = (
        frame.with_columns(gain=pl.col("probability") - start)
        .filter(pl.col("gain") > pl.max_horizontal(_WORTH_SAYING, "margin"))
        # A split has a row for each hand, alike but for rounding. The longer hand is named first.
        .sort(pl.col("gain").round(9), "length", descending=True, maintain_order=True)
    )
    is_honour = pl.col("card").str.contains("[AKQJ]$")
    # The best of the missing trumps is always of interest.
    strain = DENOMINATIONS[DENOMINATION[contract]] if contract > PASSED_OUT else None
    trumps = frame.filter(is_honour, pl.col("suit").eq_missing(strain))
    trumps = trumps.filter(pl.col("card") == pl.first("card")).top_k(1, by="probability")
    honours = pl.concat([trumps, gains.filter(is_honour).drop("gain")])
    splits = gains.filter(pl.col("probability") < 1, kind="length")
    if not compared:
        splits = frame.filter(kind="length").sort(
            "probability", descending=True, maintain_order=True
        )
        splits = splits.filter(pl.col("probability").is_between(0.5, 1, closed="none"))
    said = [
        " ".join(
            f"{_seat(row)} has the {card_text(row['card'])} {_how_often(row, compared)}."
            for row in honours.unique("suit", maintain_order=True).head(3).iter_rows(named=True)
        ),
        " ".join(
            f"{_split(frame, row)} {_how_often(row, compared)}."
            for row in splits.unique("suit", maintain_order=True).head(2).iter_rows(named=True)
        ),
    ]
    means = answer.means().filter(pl.col("suit").is_null())
    row = means.sort(pl.col("mean") - pl.col("textbook")).row(-1, named=True)
    if row["mean"] - row["textbook"] >= 0.5:
        said.append(
            f"{_seat(row)} has {row['mean']:.1f} points on average, not {row['textbook']:.1f}."
        )
    nothing = (
        "The evidence moves no honour or split by five percentage points from the textbook's odds."
        if compared
        else "No missing honour is much likelier in one hand than in another."
    )
    return [text for text in said if text] or [nothing]


def _split(frame: pl.DataFrame, row: Values) -> str:
    plural, length = SUIT_NAMES[SUITS.index(row["suit"])], row["length"]
    lengths = frame.filter(kind="length", suit=row["suit"])
    dealt = f"{_seat(row)} was dealt {length or 'no'} {plural[:-1] if length == 1 else plural}"
    if len(others := lengths.filter(pl.col("seat") != row["seat"]).unique("seat")) != 1:
        return dealt
    rest = max(lengths["length"]) - length
    return f"{dealt} and {_seat(others.row(0, named=True))} {rest or 'none'},"


def _how_often(row: Values, compared: bool) -> str:
    if row["probability"] == 1:
        return "for certain"
    ours, textbook = hedged_percent(row["probability"]), hedged_percent(row["textbook"])
    return f"{ours}% of the time" + (f", not {textbook}%" if compared and ours != textbook else "")


def _seat(row: Values) -> str:
    return seat_name(SEATS.index(row["seat"]))


def _averages(means: pl.DataFrame, *, compared: bool) -> Table:
    def cell(row: Values) -> str:
        return decimal(row["mean"]) + (f" ({decimal(row['textbook'])})" if compared else "")

    hands = (hand.to_dicts() for hand in _from_west(means).partition_by("seat"))
    rows = [[_seat(hand[0]), *map(cell, hand)] for hand in hands]
    caption = "The average hand, as dealt" + (
        ", with the textbook's in brackets" if compared else ""
    )
    return Table(["", *SUIT_SYMBOLS, "HCP"], rows, caption=caption, stacks=compared)


def _method(frame: pl.DataFrame, answer: LocateAnswer) -> str:
    rule = "from the cards seen and played alone, a player with equal cards choosing at random"
    if frame["method"][0] == "exact":
        return f"Chances are in percent. No model is used: the odds are {rule}."
    source = model_used(answer.inference) if frame["method"][0] == MODEL else "simulation"
    seed = "" if answer.seed is None else f" and seed {answer.seed}"
    return (
        f"Chances are in percent, by {source}, from {frame['deals'][0]:,} effective deals{seed}. "
        "The ± covers a 95% interval for the luck of those deals only. "
        f"The textbook's odds are {rule}."
    )


def _table(rows: pl.DataFrame, *, compared: bool) -> Table:
    """Return a table with a row for each card, length or point count, and columns by seat."""
    kind, by_seat = rows["kind"][0], _from_west(rows).partition_by("seat")
    seats = [_seat(part.row(0, named=True)) for part in by_seat]
    labels = [card_text(v) if kind == "card" else str(v) for v in by_seat[0][kind]]
    corner = {"card": "Card", "length": "Length", "hcp": "HCP"}[kind]
    if kind != "card" and len(by_seat) == 2:  # One hand's share tells the other's.
        labels = [f"{one}–{other}" for one, other in zip(labels, labels[::-1], strict=True)]
        corner, seats, by_seat = "–".join(seats), ["Chance"], by_seat[:1]
    least = 0 if kind == "card" else _WORTH_A_ROW
    lines = [
        [label, *_cells(chances, compared)]
        for label, *chances in zip(labels, *(part.to_dicts() for part in by_seat), strict=True)
        if max(max(c["probability"], c["textbook"]) for c in chances) > least
    ]
    header = [corner, *(name for seat in seats for name in [seat, "Textbook"][: 1 + compared])]
    is_cut = len(lines) < by_seat[0].filter(pl.col("textbook") > 0).height
    note = "Rows that never reach 0.5% are left out." if is_cut else ""
    accent = range(1, len(header), 2) if compared else ()
    return Table(header, lines, note=note, accent=accent, stacks=len(header) > 5)


def _cells(chances: Sequence[Values], compared: bool) -> Iterator[str]:
    for row in chances:
        margin = f" ±{percent(max(row['margin'], 0.001))}" if row["margin"] > 0 else ""
        yield hedged_percent(row["probability"], 1) + margin
        if compared:
            yield hedged_percent(row["textbook"], 1)


def _from_west(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.sort(pl.col("seat").cast(pl.Enum(list("WNES"))), maintain_order=True)
