"""SOURCE arguments to the files that they name."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pbntools.core.errors import OutputError, SourceError, UsageError
from pbntools.core.output import PathLike

STANDARD_INPUT = "-"
_LEFTOVER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)[^/]*|~\$[^/]*|#[^/]*#)$|(?:~|\.(?:tmp|bak|swp|orig|part|crdownload))$",
    re.IGNORECASE,
)
_LINK = re.compile(r"\s*(?:https?://|(?://)?(?:www\.)?bridgebase\.com/)", re.IGNORECASE)
_CARDS_IN_LINK = re.compile(r"[?&;](?:lin|[nesw])=|%(?:3F|26)(?:lin|[nesw])%3D", re.IGNORECASE)
_RESULT_SUFFIXES = (".html", ".md", ".csv", ".json")


@dataclass(slots=True)
class Input:
    source: str
    file: str
    path: Path | None  # None for standard input, and for what is in memory.
    named: bool  # Asked for by name, not merely found in a folder or by a glob.
    # An upload; or a link to BBO's viewer, which holds the board itself, so nothing is fetched.
    content: bytes | None = None


def find(sources: Iterable[PathLike]) -> list[Input]:
    """Return every file of the sources, in order."""
    inputs: list[Input] = []
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            raise UsageError(f"A source is a path, a glob or '-', not {type(source).__name__}.")
        inputs += _files(os.fspath(source))
    if not inputs:
        raise UsageError("No source was given. Name a file, folder or zip.")
    return inputs


def linked(link: str) -> Input:
    if not _CARDS_IN_LINK.search(link):
        raise SourceError(
            "The link holds no deal: it is cut short, or only names a board that pbntools would "
            "have to fetch. Give the whole of a link to BBO's handviewer that has the cards in it, "
            "or save the board as a file."
        )
    return Input("link", "link", None, named=True, content=_printable(link).encode())


def _files(source: str) -> list[Input]:
    name = _printable(source)
    if source == STANDARD_INPUT:
        return [Input(name, "standard input", None, named=True)]
    if _LINK.match(source):
        return [linked(source)]
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's raises on an unknown user.
    if source and os.path.isdir(path):  # noqa: PTH112 - Path's raises on an impossible name.
        found = {file: file.relative_to(path) for file in _walk(path)}
        if not found:
            raise SourceError(f"The folder {name} holds no files. Check the path.")
    elif source and os.path.lexists(path):
        return [Input(name, _printable(path.name), path, named=True)]
    else:
        matches = _matches(str(path)) if source else []
        found = {file: file for m in matches for file in (_walk(m) if m.is_dir() else [m])}
        if not found:
            raise SourceError(f"Cannot find {name or repr(name)}. Check the name and the folder.")
    return [
        Input(name, _printable(as_.as_posix()), file, named=False) for file, as_ in found.items()
    ]


def _matches(pattern: str) -> list[Path]:
    """Return the paths that fit a glob.

    Brackets are first taken as they stand, since Windows names its copies `d[1]`.
    """
    for spelling in (pattern.replace("[", "[[]"), pattern):
        if found := sorted(glob.glob(spelling, recursive=True)):  # noqa: PTH207
            return [*map(Path, found)]
    return []


def is_leftover(given: Input) -> bool:
    """Tell whether a file is hidden or is an editor's backup, and so may be a second copy."""
    return not given.named and bool(_LEFTOVER.search(given.file))


def _walk(folder: Path) -> list[Path]:
    """Return the files below a folder. One that cannot be listed is given too, to be reported."""
    files: list[Path] = []

    def unlistable(error: OSError) -> None:
        files.append(Path(error.filename))

    for parent, folders, names in os.walk(folder, onerror=unlistable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files.extend(filter(Path.is_file, (Path(parent, name) for name in names)))
    return sorted(files, key=lambda file: file.parts)


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def other_than(output: Path, inputs: list[Input]) -> Iterator[Input]:
    """Return the inputs, and refuse one that is also the output."""
    for given in inputs:
        if given.content is not None or not _is_same_file(given, output):
            yield given
        # A report that an earlier run left in the folder being read is no input.
        elif given.named or output.suffix.lower() not in _RESULT_SUFFIXES:
            raise OutputError(f"Cannot write {output}: it is also an input. Choose another name.")


def _is_same_file(given: Input, output: Path) -> bool:
    with suppress(OSError, ValueError):
        status = given.path.stat() if given.path else os.fstat(sys.stdin.fileno())
        return os.path.samestat(status, output.stat())
    return False
