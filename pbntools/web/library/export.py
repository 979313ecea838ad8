"""The whole library as one zip. Unpacked into a folder, that is a library again."""

import io
import zipfile

from pbntools.core.notes import progress
from pbntools.core.words import file_name
from pbntools.web.library.database import DATABASE, Library
from pbntools.web.library.kept_files import KeptFiles

# A board that is still being played has hands that the browser must not be given.
_UNFINISHED = (
    "DELETE FROM practice WHERE id NOT IN (SELECT practice FROM reviews WHERE practice NOT NULL)"
)


def exported(library: Library) -> bytes:
    with library.copied() as copy, zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        listed = {id for (id,) in copy.execute("SELECT id FROM files")}
        for done, kept in enumerate(each for each in KeptFiles(library).all() if each.id in listed):
            progress("Packing", done, len(listed))
            with library.explaining_failure("read"):
                for path in kept.paths:
                    archive.writestr(path.as_posix(), (library.folder / path).read_bytes())
        for name, text in copy.execute("SELECT name, text FROM cards"):
            archive.writestr(f"cards/{file_name(name)}", text, zipfile.ZIP_DEFLATED)
        copy.execute(_UNFINISHED)
        copy.execute("VACUUM")
        archive.writestr(DATABASE, copy.serialize(), zipfile.ZIP_DEFLATED)
    return content.getvalue()
