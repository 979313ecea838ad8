"""Each game's score for North-South: by the Laws, or else as the file has it."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.scoring import score
from pbntools.bridge.seats import NORTH_SOUTH, side
from pbntools.formats.pbn.bidding import GameBidding
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.pbn.tags import SCORE_TAGS

_POINTS = re.compile(r"(NS|EW)? *([+-]?[0-9]{0,3}0)(?: +(?:NS|EW) *[+-]?[0-9]+)?")


def read_scores(games: Games, bidding: GameBidding, vulnerable: Ints) -> pl.Series:
    # With no vulnerability, the Laws allow two scores. They are one for a part-score that makes.
    at_risk = is_vulnerable(vulnerable, bidding.declarer)
    by_law = _by_law(bidding, at_risk)
    or_else = _by_law(bidding, at_risk ^ (vulnerable < 0)) if (vulnerable < 0).any() else by_law
    stated = _stated(games, bidding.declarer)
    wrong = (np.abs(by_law - stated) > 0) & (or_else != stated)
    for game in np.flatnonzero(wrong).tolist():
        lawful = " or ".join(f"{points:.0f}" for points in sorted({by_law[game], or_else[game]}))
        message = (
            f"The file gives North-South {stated[game]:.0f}, which was not used: "
            f"by the Laws it is {lawful}."
        )
        games.flag(game, "Score", "score-mismatch", message)
    stated[wrong | bidding.made_up] = np.nan
    return pl.Series(np.where(by_law == or_else, by_law, stated), nan_to_null=True).cast(pl.Int16)


def _by_law(bidding: GameBidding, at_risk: Mask) -> NDArray[np.float64]:
    """Return North-South's scores by the Laws, and NaN where they are unknown."""
    points = score(bidding.contract, bidding.tricks, at_risk) * _sign(bidding.declarer)
    known = (bidding.contract >= 0) & (bidding.declarer >= 0) & (bidding.tricks >= 0)
    return np.where(bidding.contract == PASSED_OUT, 0, np.where(known, points, np.nan))


def _stated(games: Games, declarer: Ints) -> NDArray[np.float64]:
    """Return North-South's scores as the file has them.

    A number with no side is declarer's, unless the tag's name gives the side.
    """
    stated, ruled = np.full(len(games), np.nan), np.zeros(len(games), dtype=bool)
    for name in (name for name in SCORE_TAGS if name in games.names):
        texts, which = games.raw.distinct(*games.value_spans(name))
        found = [_POINTS.fullmatch(text.decode().strip().upper()) for text in texts]
        points = np.array([float(match[2]) if match else np.nan for match in found])[which]
        sides = [(match and match[1]) or name[-2:] for match in found]
        sign = np.array([{"NS": 1, "EW": -1}.get(said, np.nan) for said in sides])[which]
        sign = np.where(np.isnan(sign) & (declarer >= 0), _sign(declarer), sign)
        # Of two columns, the losers' may have 0. If both gain, as in 60 and 40, it is a ruling.
        ruled |= stated * points * sign < 0
        stated = np.where((np.nan_to_num(stated) != 0) | np.isnan(points), stated, points * sign)
    return np.where(ruled, np.nan, stated + 0.0)


def _sign(declarer: Ints) -> Ints:
    return np.where(side(declarer) == NORTH_SOUTH, 1, -1)
