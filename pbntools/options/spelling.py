"""How a message names an option or a command, in the words of the face that shows it.

Code below the faces never writes a flag. It writes `f"Add {option('contract', '4S:S')}."`, which
reads `--contract 4S:S` on the command line, `contract="4S:S"` in Python, and a field's label in the
explorer. Options and commands are always given by their Python keyword and their command name.
"""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_FLAGS = {"auction": "-a", "auctions": "-a", "n": "-n", "output": "-o"}


def flags(**options: object) -> list[str]:
    """Return the words that give these options on a command line, leaving out None and False."""
    words: list[str] = []
    for name, value in options.items():
        flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
        for each in value if isinstance(value, list) else [value]:
            if each is True:
                words.append(flag)
            elif isinstance(each, tuple):
                words += [flag, *map(str, each)]
            elif each is not None and each is not False:
                words += [flag, str(each)]
    return words


def command_words(name: str, /, *arguments: object, **options: object) -> list[str]:
    """Return the command line that does the same as a call with these arguments and keywords."""
    return [*name.split(), *map(str, arguments), *flags(**options)]


class Spelling:
    def option(self, name: str, value: object) -> str:
        return name if value is None else f"{name}={value!r}"

    def command(self, name: str, *arguments: object, **options: object) -> str:
        return f"pbntools.{name}"


class CommandLineSpelling(Spelling):
    def option(self, name: str, value: object) -> str:
        words = flags(**{name: True if value is None else value})
        return " ".join(f'"{word}"' if " " in word else word for word in words)

    def command(self, name: str, *arguments: object, **options: object) -> str:
        return f"'pbntools {shlex.join(command_words(name, *arguments, **options))}'"


_CURRENT: ContextVar[Spelling] = ContextVar("spelling")


@contextmanager
def spelled_by(spelling: Spelling) -> Iterator[None]:
    """Have the messages that are made in this block spelled for one face."""
    before = _CURRENT.set(spelling)
    try:
        yield
    finally:
        _CURRENT.reset(before)


def option(name: str, value: object = None) -> str:
    """Name an option in a message, with a value for it if one is given."""
    return _CURRENT.get(Spelling()).option(name, value)


def command(name: str, /, *arguments: object, **options: object) -> str:
    """Name a command in a message, such as `command("solve", table=True)`."""
    return _CURRENT.get(Spelling()).command(name, *arguments, **options)
