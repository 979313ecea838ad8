"""The user's files in the library: a folder of Parquet parts for each, and a row that lists it.

The parts are written and synced under another name, and the row comes last. So a file that is
listed is whole.
"""

import json
import os
import shutil
import time
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

import polars as pl

from pbntools.core.errors import SourceError
from pbntools.core.tally import FileProblem, Tally
from pbntools.web.library.database import Library, now
from pbntools.web.open_files import OpenFile

FOLDER = "files"
_UNFINISHED = ".unfinished"
_LONGEST_SAVE = 3600  # Seconds. An unfinished folder that is older was left by a crash.


@dataclass(frozen=True)
class KeptFile:
    id: str
    name: str
    parts: int
    records: int
    batch: str
    saved: str
    is_open: bool  # It is opened when the explorer starts.

    @property
    def paths(self) -> list[Path]:
        """Return its parts, from the library's folder."""
        return _paths(Path(FOLDER, UUID(self.id).hex), self.parts)


@dataclass(frozen=True)
class KeptFiles:
    library: Library

    def all(self) -> list[KeptFile]:
        query = "SELECT id, name, parts, records, batch, saved, is_open FROM files ORDER BY saved"
        return [KeptFile(*row) for row in self.library.rows(query)]

    def save(self, file: OpenFile, *, is_open: bool = True) -> str:
        """Keep a file, unless the same records are kept already, and return their id."""
        library, digest, id = self.library, file.digest(), uuid4().hex
        folder = library.folder / FOLDER / id
        draft, is_listed = folder.with_suffix(_UNFINISHED), False
        try:
            with library.explaining_failure():
                self._remove_what_crashes_left()
                draft.mkdir(parents=True)
                for path, (_, pack) in zip(_paths(draft, len(file.packs)), file.packs, strict=True):
                    with path.open("xb") as part:
                        part.write(pack)
                        part.flush()
                        os.fsync(part.fileno())
                _sync(draft)
                draft.rename(folder)
                _sync(folder.parent)
            facts = len(file.packs), file.records.height, _tally_text(file.tally)
            given = json.dumps(file.warnings), file.batch, now()
            with library.transaction() as database:
                database.execute(
                    "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                    "ON CONFLICT (digest) DO UPDATE SET is_open = is_open OR excluded.is_open",
                    (id, file.name, digest, *facts, *given, is_open),
                )
                [[kept_as]] = database.execute("SELECT id FROM files WHERE digest = ?", [digest])
            is_listed = kept_as == id
            return str(kept_as)
        finally:
            for each in () if is_listed else (draft, folder):
                shutil.rmtree(each, ignore_errors=True)

    def load(self, kept: KeptFile, name: str, others: pl.DataFrame) -> OpenFile:
        """Open a file under this name, in frames that can join the `others`."""
        rows = self.library.rows("SELECT tally, warnings FROM files WHERE id = ?", kept.id)
        try:
            [(tally, warnings)] = rows
            packs = [(self.library.folder / path).read_bytes() for path in kept.paths]
            file = OpenFile.of_packs(
                name, packs, _tally(json.loads(tally)), json.loads(warnings), others
            )
            return replace(file, batch=kept.batch)
        except (OSError, ValueError, pl.exceptions.PolarsError) as error:
            raise SourceError(
                f"The library's copy of {kept.name} is missing or damaged. Remove it under "
                "Library, and give the file again."
            ) from error

    def mark(self, id: str, *, is_open: bool) -> None:
        self.library.change("UPDATE files SET is_open = ? WHERE id = ?", is_open, id)

    def remove(self, id: str) -> None:
        if self.library.change("DELETE FROM files WHERE id = ?", id):
            shutil.rmtree(self.library.folder / FOLDER / UUID(id).hex, ignore_errors=True)

    def _remove_what_crashes_left(self) -> None:
        for draft in (self.library.folder / FOLDER).glob(f"*{_UNFINISHED}"):
            if draft.stat().st_mtime < time.time() - _LONGEST_SAVE:
                shutil.rmtree(draft, ignore_errors=True)


def _paths(folder: Path, parts: int) -> list[Path]:
    return [folder / f"{part:05}.parquet" for part in range(parts)]


def _sync(folder: Path) -> None:
    """See that a folder's list of names is on the disk. Windows has no such call."""
    if os.name != "nt":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _tally_text(tally: Tally) -> str:
    kinds = [[*kind, count] for kind, count in tally.kinds.items()]
    problems = [*map(asdict, tally.file_problems)]
    return json.dumps(vars(tally) | {"kinds": kinds, "file_problems": problems})


def _tally(stored: dict[str, Any]) -> Tally:
    rebuilt: dict[str, Any] = {
        "files": Counter(stored["files"]),
        "records": Counter(stored["records"]),
        "kinds": Counter({(severity, kind): count for severity, kind, count in stored["kinds"]}),
        "file_problems": [FileProblem(**each) for each in stored["file_problems"]],
    }
    return Tally(**stored | rebuilt)
