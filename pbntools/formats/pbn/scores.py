"""Each game's score for North-South: by the Laws, or else as the file has it."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.play import TRICKS
from pbntools.bridge.scoring import score
from pbntools.bridge.seats import NORTH_SOUTH, side
from pbntools.core.adjustments import is_award
from pbntools.formats.pbn import values
from pbntools.formats.pbn.bidding import GameBidding
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.pbn.tags import SCORE_TAGS
from pbntools.formats.problems import quoted

# A caret marks a score that the director gave. With 40, 50 or 60 it is a percentage.
_POINTS = re.compile(
    r"(NS|EW)? *(?:\^(?![456]0$))?([+-]?(?:[1-9][,. ']?[0-9]{2}|[0-9]{0,3})0)(?:[.,]00?)?"
    r"(?: +(?:NS|EW) *[+-]?[0-9]+)?"
)
_NO_SCORE = re.compile(r"(?:NS|EW)? *(?:|\?|-+|N/?A)")


def read_scores(games: Games, bidding: GameBidding, vulnerable: Ints) -> pl.Series:
    # With no vulnerability, the Laws allow two scores. They are one for a part-score that makes.
    at_risk = is_vulnerable(vulnerable, bidding.declarer)
    by_law = _by_law(bidding, at_risk)
    or_else = _by_law(bidding, at_risk ^ (vulnerable < 0)) if (vulnerable < 0).any() else by_law
    stated, unread = _stated(games, bidding.declarer)
    for game, name in unread:
        if np.isnan(by_law[game]) and np.isnan(stated[game]):
            said = quoted(games.value(games.first(name)[game]))
            games.flag(game, name, "bad-value", f"The {name} tag says {said}, which is no score.")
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


def tricks_by_score(games: Games, bidding: GameBidding, vulnerable: Ints, rows: Ints) -> Ints:
    """Return the one number of tricks that gives each row's stated score, or else -1."""
    contracts, declarers = bidding.contract[rows, None], bidding.declarer[rows]
    declarers_score = _stated(games, bidding.declarer)[0][rows] * _sign(declarers)
    fits = np.zeros((len(rows), TRICKS + 1), dtype=bool)
    for at_risk in (False, True):
        may_be = (vulnerable[rows] < 0) | (is_vulnerable(vulnerable[rows], declarers) == at_risk)
        points = score(contracts, np.arange(TRICKS + 1), at_risk)
        fits |= may_be[:, None] & (points == declarers_score[:, None])
    return np.where(fits.sum(axis=1) == 1, fits.argmax(axis=1), values.UNKNOWN)


def points_in(text: str) -> tuple[str | None, float]:
    """Return the side that a score names, if any, and its points, or NaN if it has none."""
    text = text.strip().upper().replace("–", "-")
    if match := _POINTS.fullmatch(text):
        return match[1], float(re.sub("[,. ']", "", match[2]))
    return ("NS", 0) if values.contract(text.removeprefix("NS")) == PASSED_OUT else (None, np.nan)


def _is_unreadable(text: str) -> bool:
    text = text.strip().upper()
    cell = re.sub("^(?:NS|EW) *", "", text)
    return not (_NO_SCORE.fullmatch(text) or is_award(cell) or values.NOT_PLAYED.fullmatch(cell))


def _by_law(bidding: GameBidding, at_risk: Mask) -> NDArray[np.float64]:
    """Return North-South's scores by the Laws, and NaN where they are unknown."""
    points = score(bidding.contract, bidding.tricks, at_risk) * _sign(bidding.declarer)
    known = (bidding.contract >= 0) & (bidding.declarer >= 0) & (bidding.tricks >= 0)
    return np.where(bidding.contract == PASSED_OUT, 0, np.where(known, points, np.nan))


def _stated(games: Games, declarer: Ints) -> tuple[NDArray[np.float64], list[tuple[int, str]]]:
    """Return North-South's scores as the file has them, and the games and tags that give none.

    A number with no side is declarer's, unless the tag's name gives the side.
    """
    stated, ruled = np.full(len(games), np.nan), np.zeros(len(games), dtype=bool)
    unread: list[tuple[int, str]] = []
    for name in (name for name in SCORE_TAGS if name in games.names):
        texts, which = games.raw.distinct(*games.value_spans(name))
        found = [points_in(text.decode()) for text in texts]
        points = np.array([number for _, number in found])
        odd = [at for at in np.flatnonzero(np.isnan(points)) if _is_unreadable(texts[at].decode())]
        unread += [(game, name) for game in np.flatnonzero(np.isin(which, odd)).tolist()]
        points, sides = points[which], [said or name[-2:] for said, _ in found]
        sign = np.array([{"NS": 1, "EW": -1}.get(said, np.nan) for said in sides])[which]
        sign = np.where(np.isnan(sign) & (declarer >= 0), _sign(declarer), sign)
        sign[points == 0] = 1
        # Of two columns, the losers' may have 0. If both gain, as in 60 and 40, it is a ruling.
        ruled |= stated * points * sign < 0
        stated = np.where((np.nan_to_num(stated) != 0) | np.isnan(points), stated, points * sign)
    return np.where(ruled, np.nan, stated + 0.0), unread


def _sign(declarer: Ints) -> Ints:
    return np.where(side(declarer) == NORTH_SOUTH, 1, -1)
