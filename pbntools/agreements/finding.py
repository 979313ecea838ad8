"""The convention cards among the files that a user has named."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pbntools.agreements.card_lines import CardFile
from pbntools.formats.containers import DAMAGE
from pbntools.formats.paths import Input
from pbntools.formats.problems import Unreadable
from pbntools.formats.text import plain_text

_SUFFIX = ".bml"
_OF_RECORDS = re.compile(r"(?i).*\.(?:pbn|lin|zip|gz|csv|parquet|json)")
_ROW = re.compile(rb"(?im)^[ \t]*(?:#INCLUDE\b|\(?[1-7](?:[CDHSM]|NT?)\)?[-\w()]*[ \t]*=[ \t]*\S)")
_SAMPLE = 20_000


@contextmanager
def cards_in(given: Input) -> Iterator[tuple[dict[str, CardFile], bool]]:
    """Give the cards in a file or a zip by name, and whether it has records beside them."""
    path = given.path
    if path is None or not path.is_file():
        yield {}, False
    elif archive := _archive(path):
        with archive:
            names = sorted(archive.namelist())
            cards = [name for name in names if name.lower().endswith(_SUFFIX)]
            yield (
                {name: zipfile.Path(archive, name) for name in cards},
                any(map(may_hold_records, names)),
            )
    else:
        is_card = path.suffix.lower() == _SUFFIX or (given.named and _looks_like_a_card(path))
        yield {given.file: path} if is_card else {}, False


def may_hold_records(name: str) -> bool:
    """Tell a file of records from a licence or the like, which may lie beside some cards."""
    return bool(_OF_RECORDS.fullmatch(name))


def _archive(path: Path) -> zipfile.ZipFile | None:
    with suppress(*DAMAGE):
        return zipfile.ZipFile(path)
    return None


def _looks_like_a_card(path: Path) -> bool:
    with suppress(OSError, Unreadable), path.open("rb") as file:
        sample = b"".join(plain_text(iter([file.read(_SAMPLE)]), "latin-1"))
        return bool(_ROW.search(sample)) and not re.search(rb'\[\w+ +"|\|', sample)
    return False
