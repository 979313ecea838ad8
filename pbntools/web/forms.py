"""A page's fields, and what was typed in them. The address holds all of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlencode

from pbntools.core.arguments import whole_number_in
from pbntools.core.errors import PbnToolsError, UsageError
from pbntools.options.lookup import options_of
from pbntools.options.spelling import FormSpelling
from pbntools.web.jobs import Job

_LONGEST = 4000  # Characters in any field but a script.


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    example: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)  # Labels, by value.
    read: Callable[[str], Any] = str  # It refuses what is wrong.
    kind: Literal["text", "wide", "script", "tick", "hidden"] = "text"
    follows_setting: bool = False  # If the library has a setting of its name, that is its default.
    default: str = ""  # What is read when nothing is typed.


def checked_by(check: Callable[[str], object]) -> Callable[[str], str]:
    """Return a reader that checks a text and passes it on. The analysis gives any warnings."""

    def read(text: str) -> str:
        with Job():
            check(text)
        return text

    return read


def number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if (value := whole_number_in(text)) is None or not least <= value <= most:
            raise UsageError(f"Give a whole number from {least:,} to {most:,}.")
        return value

    return read


def decimal_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise UsageError("Give a number, such as 0.5.") from None


class Form:
    def __init__(self, path: str, fields: Sequence[Field], query: Mapping[str, str]) -> None:
        self.path, self.fields = path, {each.name: each for each in fields}
        self.typed = {name: query[name] for name in self.fields if query.get(name, "").strip()}
        self.values: dict[str, Any] = {}
        self.errors: dict[str, str] = {}
        for name, each in self.fields.items():
            if text := self.text_of(name):
                with self.blaming(name):
                    self.values[name] = _read(each, text)

    def text_of(self, name: str) -> str:
        """Return what was typed in a field, or else its default."""
        return self.typed.get(name, self.fields[name].default)

    def __getitem__(self, name: str) -> Any:
        """Return a field's value, or None if it is empty or wrong."""
        return self.values.get(name)

    def given(self, *names: str) -> dict[str, Any]:
        return {name: self.values[name] for name in names if name in self.values}

    def options(self, command: str) -> dict[str, Any]:
        """Return the values of the fields that are options of a command, by keyword."""
        return self.given(*options_of(command))

    def has_all(self, *names: str) -> bool:
        """Tell whether these fields have values, and ask for them unless the form is blank."""
        for name in names:
            if self.typed and name not in self.typed:
                self.errors[name] = "Fill this in too."
        return all(name in self.values for name in names)

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Have any refusal in this block explained beside this field."""
        try:
            yield
        except PbnToolsError as error:
            self.errors.setdefault(name, FormSpelling.tidied(str(error)))

    def address(self, path: str = "", **changes: object) -> str:
        """Return the address of the same question, with these fields changed."""
        return address(path or self.path, **self.typed | changes)

    def action(self, name: str, **changes: object) -> str:
        """Return the address to which the form is posted, to do one of the page's actions."""
        return address(f"/do{self.path}", action=name, **changes)

    def insist(self) -> None:
        """Refuse a form that has a mistake."""
        for name, message in self.errors.items():
            raise UsageError(f"{self.fields[name].label}: {message}")


def address(path: str, **fields: object) -> str:
    query = urlencode({name: value for name, value in fields.items() if value not in (None, "")})
    return f"{path}?{query}" if query else path


def _read(each: Field, text: str) -> Any:
    if each.kind == "script":
        return each.read(text.replace("\r\n", "\n"))
    if len(text) > _LONGEST:
        raise UsageError(f"This has more than {_LONGEST:,} characters.")
    if each.choices and text not in each.choices:
        raise UsageError("Choose one from the list.")
    return True if each.kind == "tick" else each.read(text.strip())
