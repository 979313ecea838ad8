"""A convention card: one of ours by its name, or a user's file."""

import os
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import blake2b
from pathlib import Path
from zipfile import is_zipfile

from pbntools.agreements.card_lines import NAMES, CardFile, CardLines, Mistake, shipped_file
from pbntools.agreements.clauses import read_meaning
from pbntools.agreements.meaning import TRUMPS, Context
from pbntools.agreements.tables import Row, Tables
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CLUBS, SPADES
from pbntools.core.errors import SourceError, UsageError
from pbntools.options.spelling import command, option

ANY = "any"  # The system of the whole field, which has no agreements.
# A context in which every letter has a suit, and every range is known.
_EASIEST = Context(
    CALLS.index("1S"),
    (("m", CLUBS), *((letter, SPADES) for letter in ("M", "X", "Y", "Z", TRUMPS))),
    partners_hcp=12,
    own_hcp=(12, 14),
    is_own_suit=True,
    notrump_hcp=(12, 14),
)


@dataclass(frozen=True, eq=False)
class ConventionCard:
    name: str
    roots: tuple[Row, ...] = ()  # The first row of each table.

    def __str__(self) -> str:
        """Return what a command line would call it."""
        return self.name

    @cached_property
    def rows(self) -> list[Row]:
        return [row for root in self.roots for row in root.with_all_below()]

    @cached_property
    def general_tables(self) -> list[Row]:
        """Return the heads of the tables that hold after any auction with a trump suit."""
        return [root for root in self.roots if root.written is None]

    @cached_property
    def unread_rows(self) -> list[Row]:
        """Return the user's own rows that cannot be understood, wherever they may apply."""
        rows = (row for row in self.rows if row.written and not row.written.is_theirs)
        return [r for r in rows if not r.line.shipped_as and read_meaning(r.text, _EASIEST).unread]

    @property
    def digest(self) -> str:
        """Return a short text that changes whenever the card does."""
        rows = [(row.written, row.line.scope, row.text, len(row.replies)) for row in self.rows]
        return blake2b(repr((self.name, rows)).encode(), digest_size=16).hexdigest()


def read_card(file: CardFile, name: str = "") -> tuple[ConventionCard, list[Mistake]]:
    """Return the card in a file, without the rows that have mistakes; and those mistakes."""
    lines, tables = CardLines(), Tables()
    tables.read(lines.of(file))
    return ConventionCard(name or file.name, tuple(tables.roots)), lines.mistakes + tables.mistakes


def load_card(given: object, keyword: str) -> ConventionCard:
    """Return the card that an option names, and refuse one that has a mistake."""
    if isinstance(given, ConventionCard):
        return given
    if isinstance(given, str) and given.strip().lower() == ANY:
        return ConventionCard(ANY)
    if isinstance(given, str) and (file := shipped_file(given.strip())):
        return _shipped(file)
    if not (isinstance(given, str | os.PathLike) and os.path.isfile(given)):  # noqa: PTH113
        raise UsageError(
            f"{option(keyword)} must be {', '.join(NAMES)}, {ANY}, or the file of a convention "
            f"card. There is no {str(given)!r:.80}."
        )
    if is_zipfile(given):
        raise SourceError(
            f"{Path(given).name} is a zip or a word processor's file. Give a card as plain text."
        )
    return sound_card(Path(given), command("check", Path(given).name))


def sound_card(file: CardFile, checker: str) -> ConventionCard:
    """Return the card in a file, or refuse it and name the `checker` that lists its mistakes."""
    card, mistakes = read_card(file)
    if mistakes:
        (line, message), more = mistakes[0], len(mistakes) - 1
        first, _, caret = message.partition("\n")
        others = f" {checker} lists {more:,} more." if more else ""
        raise SourceError(f"{line.where}: {first}{others}\n{caret}".rstrip())
    if not any(row.text for row in card.rows):
        raise SourceError(
            f"{card.name} gives no call a meaning. A card has rows such as 1NT = 12-14; balanced."
        )
    return card


@cache
def _shipped(file: Path) -> ConventionCard:
    return read_card(file, file.stem)[0]
