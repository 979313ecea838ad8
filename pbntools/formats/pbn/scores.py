"""Each game's score for North-South: by the Laws, or else as the file has it."""

import re
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.scoring import score
from pbntools.bridge.seats import NORTH_SOUTH, side
from pbntools.formats.pbn.bidding import Bidding
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints
from pbntools.formats.pbn.tags import SCORE_TAGS

_POINTS = re.compile(r"(NS|EW)? *([+-]?[0-9]{0,3}0)(?: +(?:NS|EW) *[+-]?[0-9]+)?")


def read_scores(games: Games, bidding: Bidding, vulnerable: Ints) -> pl.Series:
    by_law, stated = _by_law(bidding, vulnerable), _stated(games, bidding.declarer)
    for game in np.flatnonzero(np.abs(by_law - stated) > 0).tolist():
        message = (
            f"The file gives North-South {stated[game]:.0f}, but the contract, tricks and "
            f"vulnerability give {by_law[game]:.0f}, which was used."
        )
        games.flag(game, "Score", "score-mismatch", message)
    scores = np.where(np.isnan(by_law) & ~bidding.made_up, stated, by_law)
    return pl.Series(scores, nan_to_null=True).cast(pl.Int16)


def _by_law(bidding: Bidding, vulnerable: Ints) -> NDArray[np.float64]:
    """NaN where unknown. A part-score that makes needs no vulnerability."""
    scored = partial(score, bidding.contract, bidding.tricks)
    at_risk = is_vulnerable(vulnerable, bidding.declarer)
    points = scored(at_risk)
    known = (bidding.contract >= 0) & (bidding.declarer >= 0) & (bidding.tricks >= 0)
    if (vulnerable < 0).any():
        known &= (vulnerable >= 0) | (points == scored(~at_risk))
    ours = np.where(known, points * _sign(bidding.declarer), np.nan)
    return np.where(bidding.contract == PASSED_OUT, 0, ours + 0.0)


def _stated(games: Games, declarer: Ints) -> NDArray[np.float64]:
    """A number with no side is declarer's, unless the tag's name gives the side."""
    stated = np.full(len(games), np.nan)
    for name in (name for name in SCORE_TAGS if name in games.names):
        texts, which = games.raw.distinct(*games.value_spans(name))
        found = [_POINTS.fullmatch(text.decode().strip().upper()) for text in texts]
        points = np.array([float(match[2]) if match else np.nan for match in found])[which]
        sides = [(match and match[1]) or name[-2:] for match in found]
        sign = np.array([{"NS": 1, "EW": -1}.get(said, np.nan) for said in sides])[which]
        sign = np.where(np.isnan(sign) & (declarer >= 0), _sign(declarer), sign)
        # Of two columns, a scorer may fill the losers' with 0.
        stated = np.where(
            (np.nan_to_num(stated) != 0) | np.isnan(points), stated, points * sign + 0.0
        )
    return stated


def _sign(declarer: Ints) -> Ints:
    return np.where(side(declarer) == NORTH_SOUTH, 1, -1)
