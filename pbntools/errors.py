"""What can go wrong. Each message is one line that names the cause and the cure."""

import inspect
import warnings


class PbnToolsError(Exception):
    """The root of every error that pbntools raises."""


class UsageError(PbnToolsError):
    """An option, pattern or condition that is written wrongly. Commands exit with status 2."""


class SourceError(PbnToolsError):
    """A source that is missing, unreadable, past a limit, or holds nothing usable."""


class OutputError(PbnToolsError):
    """An output that cannot be written."""


class RefusalError(PbnToolsError):
    """A well-formed question that has no answer: impossible, too rare, or beyond the data."""


class PbnToolsWarning(UserWarning):
    """Something to know before quoting a result."""


def warn(message: str) -> None:
    """Tell the user. Commands print it as a line on standard error, and reports repeat it."""
    # Python names the line that a warning came from: let that be the caller's own, not ours.
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith("pbntools."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, PbnToolsWarning, stacklevel=level)
