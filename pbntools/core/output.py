"""Files written whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import ENOSPC
from pathlib import Path
from threading import Lock
from typing import BinaryIO

from pbntools.core.errors import OutputError
from pbntools.core.notes import check_stop

PathLike = str | os.PathLike[str]

_DRAFTS: dict[Path, BinaryIO] = {}  # Those that are being written.
_CHANGING_DRAFTS = Lock()


def check_writable(path: PathLike) -> None:
    """Refuse a hopeless output now, before any long work is spent on it."""
    target = Path(path)
    if os.path.isdir(target):  # noqa: PTH112 - unlike Path.is_dir, it never raises.
        raise OutputError(f"Cannot write {target}: it is a folder. Give a file name.")
    if not os.path.isdir(target.parent):  # noqa: PTH112
        raise OutputError(
            f"Cannot write {target}: there is no folder {target.parent}. Create it first."
        )
    if not os.access(target if os.path.lexists(target) else target.parent, os.W_OK):
        raise OutputError(f"Cannot write {target}: permission denied. Choose another place.")


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that takes `path`'s place once it is complete.

    A pipe or a device has no content to replace, so it is written to as it stands.
    """
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        if Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as file:
                yield file
            return
        with _CHANGING_DRAFTS:
            _DRAFTS[draft] = draft.open("xb")
        with _DRAFTS[draft] as file:
            yield file
        check_stop()
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cure = "Make room" if error.errno == ENOSPC else "Close it if another program has it open"
        raise OutputError(
            f"Cannot write {path}: {error.strerror or error}. {cure}, or choose another place."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
        _DRAFTS.pop(draft, None)


def discard_drafts() -> None:
    """Delete the unfinished files, and let no more be begun. The process must then end."""
    _CHANGING_DRAFTS.acquire(timeout=1)
    for draft, file in _DRAFTS.copy().items():
        # Windows cannot delete an open file. Another thread may be writing, so we do not close it,
        # but turn its writes away.
        with suppress(OSError, ValueError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), file.fileno())
        with suppress(OSError):
            draft.unlink()
