"""`locate`: each unseen card, each suit's split, and each hand's points."""

from dataclasses import dataclass
from itertools import product
from math import isclose
from typing import Any, ClassVar, Literal, Self, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.answer import Answer, NoPageError
from pbntools.analysis.intervals import interval
from pbntools.analysis.reasons import Inference, reasons_for
from pbntools.analysis.weighted_deals import (
    CARD_PLACES,
    HCP_PLACES,
    LENGTH_PLACES,
    WeightedDeals,
    as_chances,
    estimate,
)
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.bridge.cards import HOLDS, LENGTH, RANKS, SUITS, points, undealt
from pbntools.bridge.seats import SEATS
from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark
from pbntools.core.records import Records, holdings
from pbntools.core.schema import MODEL
from pbntools.core.seeds import seed_or_new
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.constrained import impossible
from pbntools.dealing.sampler import Sampler
from pbntools.exact.hands import POINT_COUNTS
from pbntools.exact.layouts import Floats, Layouts, can_be_listed
from pbntools.options.spelling import option
from pbntools.options.table import PlayedDealOptions
from pbntools.query.condition_parser import parse

_COLUMNS = pl.Schema(
    {
        **dict.fromkeys(("kind", "seat", "card", "suit"), pl.String()),
        **dict.fromkeys(("length", "hcp"), pl.Int64()),
        **dict.fromkeys(("probability", "low", "high", "textbook"), pl.Float64()),
        "method": pl.String(),
        "deals": pl.Int64(),
    }
)


@dataclass(frozen=True, kw_only=True)
class LocateAnswer(Answer):
    """The chances of where the unseen cards are."""

    kind: ClassVar[Literal["locate"]] = "locate"
    marks = ("kind", "seat", "card", "length", "hcp", "textbook")
    lost = "The position, the seed, and any condition or warning"
    alike = ("method", "deals")

    position: Position | None = None  # A copy has none.
    where: str | None = None
    seed: int | None = None
    inference: Inference | None = None  # If a model was used.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        frame = frame.select(_COLUMNS.names()).cast(_COLUMNS)
        if not all(map(_is_whole_table, frame.partition_by("kind", "suit"))):
            raise NoPageError("a table of cards, lengths or points has lost rows, or their order")
        return super().from_frame(frame)

    def means(self) -> pl.DataFrame:
        """Return each hand's mean length in each `suit`, and where that is null its mean HCP."""
        amount = pl.coalesce("length", "hcp")
        return (
            self.frame.filter(pl.col("kind") != "card")
            .group_by("seat", "suit", maintain_order=True)
            .agg(mean=amount.dot("probability"), textbook=amount.dot("textbook"))
        )


def locate(
    records: Records | Position | None = None,
    *,
    where: str | None = None,
    vulnerable: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    **known: Unpack[PlayedDealOptions],
) -> LocateAnswer:
    """Find where the unseen cards are, given a position.

    A position is one `hand` or several, the `dealer` and `calls` (or a `contract`), and the `play`.
    Or it is a record, as the player in `seat` saw it `at_call` so many calls or `after` so many
    cards; `board` and `record` choose it from several. Or it is what `pbntools.position` made.

    There are rows of three `kind`s: that a `seat` holds a `card`, was dealt a `length` in a `suit`,
    or was dealt so many `hcp`. `textbook` is the chance from the cards seen and played alone.
    Without calls that is the answer, and it is exact. With them it is the model's estimate, from
    `n` deals or as many as narrow intervals need; `deals` is their effective number.

    With calls, the players' choices of card are evidence too, unless `infer` is False; True makes
    them so with a bare contract. `signals` is the defenders' carding, `standard` or `reverse`.

    >>> import pbntools
    >>> hands = ["south AJ965.K4.A83.Q72", "north KT72.A53.KJ4.J83"]
    >>> cards = pbntools.locate(hand=hands, dealer="E", calls="2H 2S P 4S AP", play="H9", seed=1)
    >>> queen = cards.filter(card="SQ", seat="W").row(0, named=True)
    >>> queen["probability"] > 0.6, round(queen["textbook"], 2)
    (True, 0.49)
    """
    n = None if n is None else whole_number(n, "The number of deals", least=1)
    seed, condition = seed_or_new(seed), None if where is None else parse(where)
    position = checked_position(records, known, vulnerable=vulnerable)
    if len(position.unseen) == 4:
        raise UsageError(
            f"Give a hand, such as {option('hand', 'south AJ965.K4.A83.Q72')}, or a record."
        )
    if not position.unseen:
        raise UsageError("All four hands are given, so no card is unseen. Leave some out.")
    is_timed = known.get("after") is not None or known.get("at_call") is not None
    if isinstance(records, Records) and not is_timed:
        remark(f"This is before the opening lead. {option('after', 1)} adds the lead and dummy.")
    request = PositionRequest.checked(position, condition, known)

    whereabouts, inference = Layouts(position).whereabouts(), None
    textbook = _tidy(as_chances(whereabouts))
    answer: dict[str, Any] = {"method": "exact", "deals": None}
    is_settled = bool(np.isin(textbook, (0, 1)).all())  # There is only one deal.
    if is_settled and condition:
        _counted(request)  # It refuses a condition that this deal does not meet.
    if is_settled or not (request.is_by_model or condition):
        answer |= dict.fromkeys(("probability", "low", "high"), textbook)
    elif not request.is_by_model and can_be_listed(position):
        answer |= dict.fromkeys(("probability", "low", "high"), _counted(request))
    else:
        proposal = request.proposal()
        weighted = estimate(Sampler(request, proposal), position.unseen, n, seed)
        answer = _estimated(weighted, textbook, is_free=not condition)
        answer["method"] = MODEL if request.is_by_model else "simulated"
        if request.is_by_model:
            inference = Inference.of(request, reasons_for(request, proposal, weighted, whereabouts))

    rows = _rows(position)
    chosen = {
        name: values[rows["place"]] if isinstance(values, np.ndarray) else pl.lit(values)
        for name, values in (answer | {"textbook": textbook}).items()
    }
    frame = rows.with_columns(**chosen).select(_COLUMNS.names()).cast(_COLUMNS)
    return LocateAnswer(frame, position=position, where=where, seed=seed, inference=inference)


def _counted(request: PositionRequest) -> Floats:
    weighted = WeightedDeals(request.position.unseen)
    for deals in request.every_deal():
        weighted.add(holdings(deals), 1 / deals["against"].to_numpy())
    if not weighted.deals:
        raise impossible(request.cards)
    return _tidy(weighted.chances()[0])


def _estimated(weighted: WeightedDeals, textbook: Floats, *, is_free: bool) -> dict[str, Any]:
    chances, sizes = weighted.chances()
    if is_free:
        # The textbook counts as one more deal, so that nothing possible is given no chance.
        chances += (textbook - chances) / (weighted.effective + 1)
    is_settled = (textbook == 0) | (textbook == 1)
    figures = _tidy(chances), *interval(chances, sizes)
    return {
        name: np.where(is_settled, textbook, values)
        for name, values in zip(("probability", "low", "high"), figures, strict=True)
    } | {"deals": round(weighted.effective)}


def _tidy(chances: Floats) -> Floats:
    """Round up a certainty, which may fall a hair short when it is summed in floats."""
    return np.where(chances > 1 - 1e-13, 1, chances)


def _rows(position: Position) -> pl.DataFrame:
    """Return what each row is about, and its `place` among the chances."""
    free, missing = undealt(position.cards), undealt(position.given)
    rows: list[tuple[object, ...]] = []
    for suit, name in enumerate(SUITS):
        for rank, seat in product(np.flatnonzero(HOLDS[free[suit]])[::-1], position.unseen):
            place = CARD_PLACES[seat, suit, rank]
            rows.append(("card", SEATS[seat], name + RANKS[rank], name, None, None, place))
    for (suit, name), seat in product(enumerate(SUITS), position.unseen):
        for length in range(LENGTH[missing[suit]] + 1):
            place = LENGTH_PLACES[seat, suit, length]
            rows.append(("length", SEATS[seat], None, name, length, None, place))
    for seat, hcp in product(position.unseen, range(min(int(points(missing)) + 1, POINT_COUNTS))):
        rows.append(("hcp", SEATS[seat], None, None, None, hcp, HCP_PLACES[seat, hcp]))
    return pl.DataFrame(
        rows, [*_COLUMNS.names()[:6], "place"], orient="row", infer_schema_length=None
    )


def _is_whole_table(rows: pl.DataFrame) -> bool:
    """Return whether rows of one kind and suit account for all that the unseen hands share."""
    kind = rows["kind"][0]
    values, *others = (seat[kind].to_list() for seat in rows.partition_by("seat"))
    if any(other != values for other in others):
        return False
    if kind == "card":
        return isclose(rows["textbook"].sum(), len(set(values)))
    shared = rows.select(pl.col(kind).dot("textbook")).item()
    most = min(round(shared), POINT_COUNTS - 1)
    is_certain = isclose(rows["textbook"].sum(), 1 + len(others))
    return is_certain and isclose(shared, round(shared)) and values == [*range(most + 1)]
