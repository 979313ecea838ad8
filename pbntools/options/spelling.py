"""How a message names an option or a command, in the words of the face that shows it.

Code below the faces never writes a flag. It writes `f"Add {option('contract', '4S:S')}."`, which
reads `--contract 4S:S` on the command line, `contract='4S:S'` in Python, and a field's label in the
explorer. An option is always given by its keyword, and a command by its name on the command line.
"""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from pbntools.options.lookup import option_named

# The public function of each command that it is not named after.
FUNCTIONS = {
    "suit": "suit_play",
    "dealer": "run_dealer",
    "convert": "write",
    "odds split": "split_odds",
    "odds table": "distribution",
    "odds event": "chance",
    "odds openings": "openings",
    "odds luck": "luck",
}
_ELSEWHERE = " (on the command line)"


def flags(**options: object) -> list[str]:
    """Return the words that give these options on a command line.

    A list repeats its option, and a tuple gives it several values. None leaves it out, and so does
    False unless the option has a flag for turning it off.
    """
    words: list[str] = []
    for name, value in options.items():
        flag, _, opposite = option_named(name).all_flags[0].partition("/")
        for each in value if isinstance(value, list) else [value]:
            if each is True:
                words.append(flag)
            elif each is False:
                words += opposite.split()
            elif isinstance(each, tuple):
                words += [flag, *map(str, each)]
            elif each is not None:
                words += [flag, str(each)]
    return words


def command_words(name: str, /, *arguments: object, **options: object) -> list[str]:
    """Return the command line that does the same as a call with these arguments and keywords."""
    return [*name.split(), *map(str, arguments), *flags(**options)]


class PythonSpelling:
    """Python's spelling, which holds unless another face has set its own."""

    def option(self, name: str, value: object) -> str:
        if value is None and option_named(name).takes == "nothing":
            value = True
        return f"`{name}`" if value is None else f"{name}={value!r}"

    def command(self, name: str, *arguments: object, **options: object) -> str:
        given = [*map(repr, arguments), *(f"{key}={value!r}" for key, value in options.items())]
        function = f"pbntools.{FUNCTIONS.get(name, name)}"
        return f"{function}({', '.join(given)})" if given else function


class CommandLineSpelling(PythonSpelling):
    def option(self, name: str, value: object) -> str:
        words = flags(**{name: True if value is None else value})
        return " ".join(f'"{word}"' if " " in word else word for word in words)

    def command(self, name: str, *arguments: object, **options: object) -> str:
        return f"'pbntools {shlex.join(command_words(name, *arguments, **options))}'"


@dataclass(frozen=True)
class FormSpelling(CommandLineSpelling):
    """The explorer's spelling. For what its page cannot do, it points to the command line."""

    labels: Mapping[str, str]  # Those of the page's fields, by keyword.
    choices: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # And of their menus.

    def option(self, name: str, value: object) -> str:
        if name not in self.labels:
            return f"{super().option(name, value)}{_ELSEWHERE}"
        label = f"“{self.labels[name]}”"
        if value is None or value is True:
            return label
        return f"{label} ({self.choices.get(name, {}).get(str(value), value)})"

    def command(self, name: str, *arguments: object, **options: object) -> str:
        return f"{super().command(name, *arguments, **options)}{_ELSEWHERE}"

    @staticmethod
    def tidied(message: str) -> str:
        """Return a message that points to the command line only once."""
        first, pointer, rest = message.partition(_ELSEWHERE)
        return first + pointer + rest.replace(_ELSEWHERE, "")


_CURRENT: ContextVar[PythonSpelling] = ContextVar("spelling")


@contextmanager
def spelled_by(spelling: PythonSpelling) -> Iterator[None]:
    """Have the messages that are made in this block spelled for one face."""
    before = _CURRENT.set(spelling)
    try:
        yield
    finally:
        _CURRENT.reset(before)


def option(name: str, value: object = None) -> str:
    """Name an option in a message, with a value for it if one is given."""
    return _CURRENT.get(PythonSpelling()).option(name, value)


def command(name: str, /, *arguments: object, **options: object) -> str:
    """Name a command in a message, such as `command("solve", table=True)`."""
    return _CURRENT.get(PythonSpelling()).command(name, *arguments, **options)
