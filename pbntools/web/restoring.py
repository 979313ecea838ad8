"""An exported library that is given back. All that it holds is added, and nothing is replaced."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from pbntools.core.errors import PbnToolsError, RefusalError
from pbntools.formats.limits import MEGABYTE
from pbntools.web.home import Home
from pbntools.web.library.database import DATABASE, Library
from pbntools.web.library.kept_files import KeptFiles
from pbntools.web.open_files import no_records
from pbntools.web.practice.games import Games
from pbntools.web.practice.mistakes import Mistakes
from pbntools.web.reviews.stored import StoredReviews

MOST_UNPACKED_MB = 1000
_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, LookupError, TypeError, ValueError)


def export_in(contents: bytes | Sequence[tuple[str, bytes]]) -> zipfile.ZipFile | None:
    """Return the export that a zip or a folder is, if it is one."""
    if isinstance(contents, bytes):
        try:
            archive = zipfile.ZipFile(io.BytesIO(contents))
        except _DAMAGE:
            return None
        return archive if DATABASE in archive.namelist() else None
    if DATABASE not in (files := dict(contents)):
        return None
    archive = zipfile.ZipFile(io.BytesIO(), "w")
    for path, content in files.items():
        archive.writestr(path, content)
    return archive


def restore(home: Home, name: str, export: zipfile.ZipFile) -> None:
    if not home.library.is_kept:
        raise RefusalError(
            f"{name} is an exported library. To bring it back, press “Keep my work” under "
            "Library, and then give it again."
        )
    if sum(each.file_size for each in export.infolist()) > MOST_UNPACKED_MB * MEGABYTE:
        raise RefusalError(f"{name} would be over {MOST_UNPACKED_MB:,} MB when unpacked.")
    with (
        home.library.explaining_failure(),
        TemporaryDirectory() as folder,
        closing(other := Library(Path(folder))),
    ):
        try:
            export.extractall(folder)
            other.keep()
            # A row that cannot be read would spoil every page that lists its kind.
            for listed in (Games(other).latest, Mistakes(other).all, StoredReviews(other).of_games):
                listed()
            files = [
                (KeptFiles(other).load(each, each.name, no_records()), each.is_open)
                for each in KeptFiles(other).all()
            ]
            Library(Path(folder)).take_in(other)  # A trial in memory, where only damage can fail.
        except (PbnToolsError, *_DAMAGE) as error:
            raise RefusalError(
                f"{name} is a library that is damaged, or is from a later pbntools. Nothing has "
                "been taken from it."
            ) from error
        home.library.take_in(other)
    saved = {home.files.kept.save(file, is_open=is_open) for file, is_open in files}
    for kept in home.files.kept.all():
        if kept.is_open and kept.id in saved:
            home.files.open_kept(kept)
