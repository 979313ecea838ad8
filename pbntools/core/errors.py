"""What can go wrong. Each message is one line that names the cause and the cure."""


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
