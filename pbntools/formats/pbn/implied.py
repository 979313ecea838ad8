"""The tricks of a game that gives no Result, where its play or its score leaves no doubt."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS, Holdings
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.play import TRICKS
from pbntools.core.play_tags import PLAYED_CARDS, read_leads, read_play
from pbntools.core.schema import MODEL
from pbntools.core.tag_columns import ADJUSTMENT
from pbntools.formats.pbn.bidding import ORIGINS, GameBidding
from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.scores import tricks_by_score
from pbntools.formats.pbn.spans import Ints
from pbntools.formats.pbn.tags import SCORE_TAGS
from pbntools.formats.pbn.values import UNKNOWN

_SHORTEST_WHOLE_PLAY = len(CARDS) * len("SA")


def with_implied_tricks(
    games: Games, deals: Holdings, bidding: GameBidding, vulnerable: Ints
) -> GameBidding:
    """Fill in the tricks that are not stated. A score outranks the play, as it allows for rulings.

    A board with an artificial score has no result, whatever was played.
    """
    lacking = bidding.no_result & (bidding.contract > PASSED_OUT) & (bidding.declarer >= 0)
    lacking &= ~bidding.made_up
    if not lacking.any():
        return bidding
    starts, ends = games.value_spans(ADJUSTMENT)
    lacking &= ends == starts
    tricks = bidding.tricks.copy()

    plays, (starts, ends) = games.first("Play"), games.value_spans(PLAYED_CARDS)
    sizes = (games.text_end[plays] - games.text_start[plays]) * (plays >= 0) + (ends - starts)
    if len(rows := np.flatnonzero(lacking & (sizes >= _SHORTEST_WHOLE_PLAY))):
        tags = _SomeGames(games, rows)
        board = deals[rows], bidding.contract[rows], bidding.declarer[rows]
        played = read_play(tags, *board, read_leads(tags, *board))
        tricks[rows] = np.where(played.sound == 4 * TRICKS, played.declarers_tricks, UNKNOWN)

    if set(SCORE_TAGS).intersection(games.names):
        rows = np.flatnonzero(lacking & (bidding.origin != ORIGINS.index(MODEL)))
        scored = tricks_by_score(games, bidding, vulnerable, rows)
        tricks[rows] = np.where(scored >= 0, scored, tricks[rows])
    unused = bidding.unused | {"Result": bidding.unused["Result"] & (tricks == bidding.tricks)}
    return replace(bidding, tricks=tricks, unused=unused)


@dataclass(frozen=True)
class _SomeGames:
    """The `Tags` of a few of a block's games."""

    games: Games
    rows: Ints

    @property
    def names(self) -> list[str]:
        return self.games.names

    def values(self, name: str) -> pl.Series:
        return self.games.values(name).gather(self.rows)

    def sections(self, name: str) -> pl.Series:
        tags = self.games.first(name)[self.rows]
        starts = self.games.text_start[tags]
        return self.games.bare.strings(
            starts, np.where(tags < 0, starts, self.games.text_end[tags])
        )
