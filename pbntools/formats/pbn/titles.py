"""Title blocks: tags that name the event or give its standings, and belong to no one board."""

import numpy as np

from pbntools.formats.pbn import tags
from pbntools.formats.pbn.games import Games, blanked, only
from pbntools.formats.pbn.spans import Ints, Mask
from pbntools.formats.pbn.tables import DD_TAGS

HANDED_DOWN = ("Event", "Site", "Date")
STANDINGS = "TotalScoreTable"
_OF_A_BOARD = (*tags.COLUMNS.keys() - set(HANDED_DOWN), *DD_TAGS, "Play", "Note", "ScoreTable")


def find_titles(games: Games) -> Mask:
    """Tell which games are titles. A file with nothing else keeps its title as a record."""
    if (games.first("Deal") >= 0).all():
        return np.zeros(len(games), dtype=bool)

    def having(*names: str) -> Mask:
        return np.bincount(games.game[games.is_named(*names)], minlength=len(games)) > 0

    titles = having(*HANDED_DOWN, STANDINGS) & ~having(*_OF_A_BOARD)
    return titles & np.isin(games.piece, games.piece[~titles])


def keep_to_their_events(games: Games, titles: Mask, inherited: Ints) -> None:
    """Blank what a game took from the title of another event than its own, as in joined files."""
    if not titles.any():
        return
    starts, ends = games.value_spans("Event")
    events = games.raw.distinct(starts, ends)[1]
    title = np.maximum.accumulate(np.where(titles, np.arange(len(games)), 0))
    named = ends - starts > len("?")
    foreign = titles[title] & (games.piece[title] == games.piece) & named & named[title]
    foreign &= events != events[title]
    blank = inherited[foreign[games.game[inherited]] & games.is_named(*HANDED_DOWN)[inherited]]
    games.value_end[blank] = games.value_start[blank]


def fold_titles(games: Games, titles: Mask) -> None:
    """Make each a comment of the next game, or of its file's last, which takes its standings."""
    if not titles.any():
        return
    boards = np.flatnonzero(~titles)
    following = np.minimum(np.searchsorted(boards, np.arange(len(games))), len(boards) - 1)
    heir = np.where(games.piece[boards[following]] == games.piece, following, following - 1)
    np.minimum.at(games.lead, boards[heir], games.lead)
    np.maximum.at(games.tail_end, boards[heir], games.tail_end)
    spans = zip(games.start[titles].tolist(), games.end[titles].tolist(), strict=True)
    games.bare = blanked(games.bare, list(spans))
    games.problems = [(int(heir[game]), *problem) for game, *problem in games.problems]  # type: ignore[misc]
    standings = games.is_named(STANDINGS)
    games.game[standings] = boards[heir[games.game[standings]]]
    only(games, ~titles)
