"""The count of what a pass over some sources read, and of what it could not."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class FileProblem:
    """A file problem concerns a whole file, or text that belongs to no record."""

    source: str
    file: str
    severity: str
    kind: str
    message: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{place(self.source, self.file, self.line)}: {self.message}"


def place(source: str | None, file: str | None, line: int | None) -> str:
    """Say where something is: the source, the file if that says more, and the line."""
    inside = file and source and source != "-" and not source.replace("\\", "/").endswith(file)
    name = f"{source}, {file}" if inside else file if source in (None, "-") else source
    return ", ".join(filter(None, [name, f"line {line}" if line else None]))


@dataclass
class Tally:
    """A tally counts what was read. It is whole only once all the blocks have gone by."""

    files: Counter[str] = field(default_factory=Counter)  # By source.
    records: Counter[str] = field(default_factory=Counter)  # By source, before any filter.
    with_errors: int = 0  # Records that lost a value.
    with_warnings: int = 0  # Records that were only repaired or suspect.
    score_rows: int = 0  # Tables that were read from the rows of a ScoreTable.
    kinds: Counter[tuple[str, str]] = field(default_factory=Counter)  # By (severity, kind).
    file_problems: list[FileProblem] = field(default_factory=list)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    @property
    def has_errors(self) -> bool:
        return self.with_errors > 0 or any(p.severity == "error" for p in self.file_problems)
