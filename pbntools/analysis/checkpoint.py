"""A file of results that grows as they are found, so that a stopped run can resume."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pbntools.core.errors import OutputError
from pbntools.core.output import PathLike
from pbntools.options.spelling import command, option


@dataclass(frozen=True)
class Checkpoint:
    """It holds a heading, and then a line of text for each result."""

    path: PathLike
    of_command: str

    @property
    def _heading(self) -> bytes:
        return f"pbntools {self.of_command} checkpoint, version 1\n".encode()

    def lines(self) -> list[str]:
        """Return the whole lines. A closing mark tells them from one that a stop cut short."""
        with self._explaining_failure():
            text = Path(self.path).read_bytes() if Path(self.path).exists() else b""
        if not self._heading.startswith(text[: len(self._heading)]):
            raise OutputError(
                f"{self.path} is not a checkpoint of {command(self.of_command)}. "
                f"Move it away, or name another with {option('checkpoint')}."
            )
        return [line[:-1] for line in text.decode("latin-1").split("\n") if line.endswith(";")]

    def add(self, lines: Iterable[str]) -> None:
        text = "".join(f"\n{line};" for line in lines)
        with self._explaining_failure(), Path(self.path).open("ab") as file:
            file.write(self._heading[file.tell() :] + text.encode())
            file.flush()
            os.fsync(file.fileno())

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise OutputError(
                f"Cannot use the checkpoint {self.path}: {error.strerror or error}. "
                f"Name another with {option('checkpoint')}."
            ) from error
