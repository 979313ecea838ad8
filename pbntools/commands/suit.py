"""`suit`: the best play of one suit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, Literal, Unpack

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.reasons import Inference
from pbntools.analysis.suit_play.advice import Advice, Adviser, StatedLine, Target
from pbntools.analysis.suit_play.holdings import (
    Suit,
    checked_entries,
    remark_on_small_cards,
    suit_left,
    suit_named,
    typed_suit,
)
from pbntools.analysis.suit_play.layout_table import LayoutRow, layout_rows
from pbntools.analysis.suit_play.odds import (
    Figure,
    by_counting,
    by_sampling,
    by_the_cards,
    by_vacant_places,
)
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.commands.odds.split import checked_vacant
from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.records import Records
from pbntools.core.schema import MODEL
from pbntools.core.seeds import seed_or_new
from pbntools.dealing.by_position import PositionRequest
from pbntools.exact.splits import NOTHING_SEEN, Vacant
from pbntools.options.lookup import given_of
from pbntools.options.spelling import option
from pbntools.options.table import PlayedDealOptions
from pbntools.query.condition_parser import parse

_COLUMNS = pl.Schema(
    {
        "tricks": pl.Int64(),
        "probability": pl.Float64(),
        **dict.fromkeys(("fraction", "line"), pl.String()),
        **dict.fromkeys(("low", "high", "mean", "best_mean"), pl.Float64()),
        "matchpoint_line": pl.String(),
        "textbook": pl.Float64(),
        "textbook_line": pl.String(),
        "changed": pl.Boolean(),
        **dict.fromkeys(("gain", "gain_low", "gain_high"), pl.Float64()),
        "method": pl.String(),
        **dict.fromkeys(("deals", "north_entries", "south_entries"), pl.Int64()),
    }
)


@dataclass(frozen=True)
class SuitStudy:
    """The lines that are worth naming, and how each of them fares."""

    suit: Suit
    advice: list[Advice]  # For the most tricks on average, and then for each number of tricks.
    figures: dict[StatedLine, dict[Target, Figure]]
    layouts: list[LayoutRow]


@dataclass(frozen=True, kw_only=True)
class SuitAnswer(Answer):
    """The best line for each number of tricks in a suit."""

    kind: ClassVar[Literal["suit"]] = "suit"
    marks = ("tricks", "probability", "line", "matchpoint_line")
    texts = ("fraction",)
    lost = "The holdings, the layouts, and any position, condition or warning"
    alike, key = ("best_mean", "matchpoint_line", "method"), "tricks"

    study: SuitStudy | None = None  # A copy has none.
    wanted: int | None = None  # The number of tricks that was asked for.
    where: str | None = None
    vacant: Vacant = NOTHING_SEEN
    position: Position | None = None
    index: int | None = None  # In a position, which suit it is.
    seed: int | None = None
    inference: Inference | None = None  # If a model was used.


def suit_play(
    north: str,
    south: str | Records | Position | None = None,
    *,
    vacant: Sequence[int] | None = None,
    entries: Sequence[int] | None = None,
    tricks: int | None = None,
    where: str | None = None,
    vulnerable: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    **known: Unpack[PlayedDealOptions],
) -> SuitAnswer:
    """Find the best `line` for each number of `tricks` in one suit, with its `probability`.

    Give North's and South's holdings, with West's and East's `vacant` places if any are known. Or
    give a suit's letter, and a position as for `locate`: its options, a record, or one ready made.

    Declarer sees only the cards played, and the defenders see everything. Either hand may lead at
    will, unless `entries` gives North's and South's entries in other suits (in a position, dummy's
    and declarer's). `tricks` asks for just that number.

    `mean` is the line's average number of tricks, and `best_mean` that of the `matchpoint_line`.
    With a position, `changed` says whether the evidence overturns the `textbook_line`.

    >>> import pbntools
    >>> pbntools.suit_play("AQx", "xxx").select("tricks", "fraction", "line").row(0)
    (2, '2032/4025', 'Cash the ace, then low to the queen.')
    """
    outside = checked_entries(entries)
    wanted = (
        None if tricks is None else whole_number(tricks, "The number of tricks", least=1, most=13)
    )
    if (index := suit_named(north)) is None:
        if south is None and isinstance(north, str) and "/" in north:
            north, _, south = north.partition("/")
        if south is None:
            raise _how_to_ask()
        if given_of(PlayedDealOptions, known) or (where, vulnerable, n) != (None, None, None):
            raise UsageError(
                f"Two holdings take only {option('vacant')}, {option('entries')} and "
                f"{option('tricks')}. Any other option goes with a position: "
                f"a suit's letter, and {option('hand')} for declarer and for dummy."
            )
        suit = replace(typed_suit(north, south), entries=outside)
        remark_on_small_cards(suit)
        places = checked_vacant(
            NOTHING_SEEN if vacant is None else vacant, suit.missing.bit_count()
        )
        textbook = by_vacant_places(suit, places)
        answer = _answer(suit, Adviser(suit, textbook, textbook, textbook), wanted)
        return replace(answer, vacant=places)

    if isinstance(south, str):
        raise _how_to_ask()
    if vacant is not None:
        raise UsageError(f"A position gives the vacant places. Leave out {option('vacant')}.")
    n = None if n is None else whole_number(n, "The number of deals", least=1)
    position = checked_position(south, known, vulnerable=vulnerable)
    suit = replace(suit_left(position, index), entries=outside)
    condition = None if where is None else parse(where)
    request = PositionRequest.checked(position, condition, known)
    textbook = to_choose = to_judge = by_the_cards(suit, index, position)
    inference = None
    if request.is_by_model and position.unseen[1:]:
        seed = seed_or_new(seed)
        to_choose, to_judge, inference = by_sampling(suit, index, request, textbook, n, seed)
    elif condition:
        to_choose = to_judge = by_counting(suit, index, request)
    answer = _answer(suit, Adviser(suit, textbook, to_choose, to_judge), wanted)
    return replace(
        answer, where=where, position=position, index=index, seed=seed, inference=inference
    )


def _how_to_ask() -> UsageError:
    return UsageError(
        "Give two holdings, such as AKJT and 432, or a suit such as S and a position with "
        f"{option('hand')}."
    )


def _answer(suit: Suit, adviser: Adviser, wanted: int | None) -> SuitAnswer:
    most, *by_tricks = advice = adviser.advice(wanted)
    odds, textbook = adviser.odds, adviser.textbook
    rows = [_row(each, adviser) for each in by_tricks or [Advice(0, most.line, most.textbook)]]
    common = {
        "best_mean": float(most.line.figure(None, odds).value),
        "matchpoint_line": most.line.words,
        "method": MODEL if odds.effective else "exact",
        "deals": odds.effective and round(odds.effective),
    }
    if suit.entries:
        common["north_entries"], common["south_entries"] = suit.entries
    lines = list(dict.fromkeys([*(a.line for a in advice), *(a.textbook for a in advice)]))
    figures = {line: {a.target: line.figure(a.target, odds) for a in advice} for line in lines}
    study = SuitStudy(
        suit, advice, figures, layout_rows(adviser.combination, lines, odds, textbook)
    )
    return SuitAnswer(
        pl.DataFrame([row | common for row in rows], _COLUMNS), study=study, wanted=wanted
    )


def _row(advice: Advice, adviser: Adviser) -> dict[str, Any]:
    chance, low, high = advice.line.figure(advice.target, adviser.odds)
    gains = map(float, advice.gain or (0, 0, 0))
    return {
        "tricks": advice.target,
        "probability": float(chance),
        "fraction": str(chance) if isinstance(chance, Fraction) else None,
        "line": advice.line.words,
        "low": low,
        "high": high,
        "mean": float(advice.line.figure(None, adviser.odds).value),
        "textbook": float(advice.textbook.figure(advice.target, adviser.textbook).value),
        "textbook_line": advice.textbook.words,
        "changed": advice.is_changed,
        **dict(zip(("gain", "gain_low", "gain_high"), gains, strict=True)),
    }
