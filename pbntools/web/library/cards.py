"""The user's own convention cards, which the library keeps as text."""

import io
import re
import zipfile
from dataclasses import dataclass
from functools import lru_cache

from pbntools.agreements.card import ConventionCard, sound_card
from pbntools.agreements.card_lines import MOST_BYTES
from pbntools.core.errors import RefusalError, UsageError
from pbntools.web.library.database import Library, now

SUFFIX = ".bml"
CardTexts = tuple[tuple[str, str], ...]  # Names and texts. Each card may include the others.


def card_name(typed: str) -> str:
    """Return a card's name, which is that of its file when it is exported."""
    stem = re.sub(rf"(?i)\{SUFFIX}$", "", " ".join(typed.split()))
    if not re.fullmatch(r"\w[\w ()&',+.-]{0,59}", stem):
        raise UsageError(
            "Give a name of up to 60 letters, digits, spaces and hyphens, such as Ann and me."
        )
    return stem + SUFFIX


def card_file(name: str, texts: CardTexts) -> zipfile.Path:
    """Return a card as a file among the others, from which no file on the disk can be reached."""
    archive = zipfile.ZipFile(io.BytesIO(), "w")
    for each, text in texts:
        archive.writestr(each, text)
    return zipfile.Path(archive, name)


@lru_cache(maxsize=16)
def own_card(name: str, texts: CardTexts) -> ConventionCard:
    return sound_card(card_file(name, texts), "The page “My system”")


@dataclass(frozen=True)
class KeptCards:
    library: Library

    def texts(self) -> CardTexts:
        rows = self.library.rows("SELECT name, text FROM cards ORDER BY name")
        return tuple((name, text) for name, text in rows)

    def saved_at(self, name: str) -> str | None:
        rows = self.library.rows("SELECT saved FROM cards WHERE name = ? COLLATE NOCASE", name)
        return rows[0]["saved"] if rows else None

    def save(self, name: str, text: str, *, over: str | None) -> None:
        """Keep a card. It may replace only the one that was saved at the time `over`."""
        if len(text.encode()) > MOST_BYTES:
            raise RefusalError(f"A card may have {MOST_BYTES:,} bytes. Leave some out.")
        with self.library.transaction() as database:
            if self.saved_at(name) not in (None, over):
                why = "was changed in another window" if over else "is the name of another card"
                raise RefusalError(f"{name} {why}. To keep both, give this one another name.")
            database.execute("DELETE FROM cards WHERE name = ? COLLATE NOCASE", [name])
            database.execute("INSERT INTO cards VALUES (?, ?, ?)", (name, text, now()))

    def remove(self, name: str) -> None:
        with self.library.transaction() as database:
            database.execute("DELETE FROM cards WHERE name = ?", [name])
            database.execute("DELETE FROM settings WHERE name != 'name' AND value = ?", [name])
