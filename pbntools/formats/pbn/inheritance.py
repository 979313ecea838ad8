"""What a game takes from others: `#`, `##`, a title, and a second table's missing board."""

from dataclasses import dataclass, field

import numpy as np

from pbntools.formats.pbn.games import Games
from pbntools.formats.pbn.spans import PADDING, Buffer, Ints
from pbntools.formats.pbn.titles import HANDED_DOWN, find_titles, fold_titles, keep_to_their_events

_BOARD = ("Deal", "Board", "Dealer", "Vulnerable")
_MOST_STANDING = 100
_NEVER_HANDED_DOWN = ("Deal", "Declarer", "Contract", "Auction", "Play", "Note")


@dataclass
class Inheritance:
    """A resolver of inherited tags, which remembers what each block hands down to the next."""

    _latest: dict[str, bytes] = field(default_factory=dict)
    _standing: set[str] = field(default_factory=set)  # Names given with `##`.
    _board: dict[str, bytes] = field(default_factory=dict)  # Of the game before.

    def resolve(self, games: Games) -> None:
        if not games.pieces[games.piece[0]].continued:
            self._latest, self._standing, self._board = {}, set(), {}
        store = _Store(games)
        hashed = np.flatnonzero(games.raw.codes[games.value_start] == ord("#"))
        lengths = games.value_end[hashed] - games.value_start[hashed]
        standing = hashed[
            (lengths > 1) & (games.raw.codes[games.value_start[hashed] + 1] == ord("#"))
        ]
        games.value_start[standing] += 2
        titles = find_titles(games)
        if titles.any():
            standing = np.union1d(
                standing, np.flatnonzero(titles[games.game] & games.is_named(*HANDED_DOWN))
            )
        standing = self._within_reason(games, standing)
        dittos = hashed[lengths == 1]
        is_deal = games.is_named("Deal")[dittos]

        inherited = self._extend_standing(games, standing)
        dittos = np.concatenate([dittos[~is_deal], inherited])
        if len(dittos):
            self._copy_latest(games, dittos, store)
        store.settle()
        keep_to_their_events(games, titles, inherited)
        self._share_boards(games, hashed[lengths == 1][is_deal], store)
        store.settle()
        self._remember(games, standing)
        fold_titles(games, titles)

    def _within_reason(self, games: Games, standing: Ints) -> Ints:
        """Limit the number of `##` tags.

        Each `##` name adds a tag to every later game, so thousands would fill the memory.
        """
        names = dict.fromkeys(games.name[standing].tolist())
        new = [name for name in names if games.names[name] not in self._standing]
        surplus = np.isin(games.name[standing], new[_MOST_STANDING - len(self._standing) :])
        for game in np.unique(games.game[standing[surplus]]).tolist():
            message = f"More than {_MOST_STANDING} tags have ##. The rest hold for this game only."
            games.flag(game, None, "malformed-tag", message)
        return np.compress(~surplus, standing)

    def _extend_standing(self, games: Games, standing: Ints) -> Ints:
        """Add a tag, as if it said `#`, to each game that omits one given with `##` before it."""
        known = len(games.game)
        names = self._standing | {games.names[name] for name in np.unique(games.name[standing])}
        for name in sorted(names - set(_NEVER_HANDED_DOWN)):
            since = np.full(len(games.pieces), len(games))
            givers = games.game[standing[games.is_named(name)[standing]]][::-1]
            since[games.piece[givers]] = givers
            if name in self._standing:
                since[games.piece[0]] = 0
            lacking = (np.arange(len(games)) >= since[games.piece]) & (games.first(name) < 0)
            heirs = np.flatnonzero(lacking)
            games.add_tags(heirs, name, heirs * 0, heirs * 0)
        return np.arange(known, len(games.game))

    def _copy_latest(self, games: Games, dittos: Ints, store: "_Store") -> None:
        is_ditto = np.zeros(len(games.game), dtype=bool)
        is_ditto[dittos] = True
        has_ditto = np.bincount(games.name[dittos], minlength=len(games.names)) > 0
        tags = np.flatnonzero(has_ditto.take(games.name))
        tags = tags[np.lexsort((games.game[tags], games.name[tags]))]
        name, game = games.name[tags], games.game[tags]
        first_in_game = (np.diff(name, prepend=-1) != 0) | (np.diff(game, prepend=-1) != 0)
        giver = np.maximum.accumulate(
            np.where(first_in_game & ~is_ditto[tags], np.arange(len(tags)), -1)
        )
        found = (
            (giver >= 0) & (name[giver] == name) & (games.piece[game[giver]] == games.piece[game])
        )

        takers = is_ditto[tags] & found
        for values in (games.value_start, games.value_end):
            values[tags[takers]] = values[tags[giver[takers]]]
        orphans = tags[is_ditto[tags] & ~found]
        games.value_end[orphans] = games.value_start[orphans]
        orphans = orphans[games.piece[games.game[orphans]] == games.piece[0]]
        for number in np.unique(games.name[orphans]):
            heirs = orphans[games.name[orphans] == number]
            span = store.add(self._latest.get(games.names[number], b""))
            games.value_start[heirs], games.value_end[heirs] = span

    def _share_boards(self, games: Games, deal_dittos: Ints, store: "_Store") -> None:
        """Give a game with no deal the board of the game before.

        A deal comes only from the very game before: an older one would be a wrong one.
        """
        holders = games.game[deal_dittos]
        dittos = set(holders[games.first("Deal")[holders] == deal_dittos].tolist())
        lacking = np.flatnonzero((games.first("Deal") < 0) & (games.first("Auction") >= 0))
        boards = {-1: self._board}
        added: dict[str, list[tuple[int, int, int]]] = {name: [] for name in _BOARD}
        for game in sorted({*dittos, *lacking.tolist()}):
            own = boards[game] = _board(games, game)
            before = boards[game - 1] if game - 1 in boards else _board(games, game - 1)
            if game and games.piece[game - 1] != games.piece[game]:
                before = {}
            same_board = own.get("Board", before.get("Board")) == before.get("Board")
            if game in dittos:
                own["Deal"] = before.get("Deal", b"")
                tag = games.first("Deal")[game]
                games.value_start[tag], games.value_end[tag] = store.add(own["Deal"])
                if not same_board and own["Deal"]:
                    message = 'The Deal is "#", so it is the game before\'s, but the Board differs.'
                    games.flag(game, "Deal", "shared-deal", message)
            elif same_board and "Deal" in before:
                for name in before.keys() - own.keys():
                    own[name] = before[name]
                    added[name].append((game, *store.add(own[name])))
                message = "It has no Deal, so it was read as another table of the board before it."
                games.flag(game, None, "shared-deal", message)
        last = len(games) - 1
        self._board = boards[last] if last in boards else _board(games, last)
        for name, tags in added.items():
            if tags:
                heirs, starts, ends = np.array(tags).T
                games.add_tags(heirs, name, starts, ends)

    def _remember(self, games: Games, standing: Ints) -> None:
        last_file = games.piece[-1]
        if last_file != games.piece[0]:
            self._latest, self._standing = {}, set()
        in_file = games.game >= np.searchsorted(games.piece, last_file)
        self._standing |= {
            games.names[n] for n in np.unique(games.name[standing[in_file[standing]]])
        }
        if not games.pieces[last_file].final:
            latest = np.full(len(games.names), -1)
            np.maximum.at(latest, games.name[in_file], games.game[in_file])
            # Of the tags in the last game that has a name, the first is the one that counts.
            for tag in np.flatnonzero(latest.take(games.name) == games.game)[::-1].tolist():
                self._latest[games.names[games.name[tag]]] = games.value(tag)


def _board(games: Games, game: int) -> dict[str, bytes]:
    tags = ((name, games.first(name)[game]) for name in _BOARD)
    return {name: games.value(tag) for name, tag in tags if tag >= 0}


class _Store:
    """A store is room at the end of a block's buffer for values that are not in it."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._added = bytearray()

    def add(self, value: bytes) -> tuple[int, int]:
        start = len(self._games.raw.data) + len(self._added)
        self._added += value + b"\n"
        return start, start + len(value)

    def settle(self) -> None:
        if self._added:
            self._games.raw = Buffer(b"".join([self._games.raw.data, self._added, PADDING]))
            self._added.clear()
