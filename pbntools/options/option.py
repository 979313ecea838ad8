"""What the table says of one option. Nothing here is heavy to import, so `--help` stays quick."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    import polars as pl

Takes = Literal["text", "whole number", "number", "two numbers", "file", "nothing"]


@dataclass(frozen=True)
class Option:
    """One row of the table of options."""

    # The commands that take it, with spaces between. Those under `odds` go by their last word.
    commands: str
    # What `--help` says. Where that differs by command, the keys name the commands.
    help: str | Mapping[str, str]
    # What stands for its value in `--help`, such as `N`.
    metavar: str | None = None
    takes: Takes = "text"  # An option that takes nothing is a switch.
    _: KW_ONLY
    name: str = ""  # The Python keyword. The table fills it in.
    default: Any = None  # Only for an option in a group. Any other has its function's default.
    # The command line and the explorer check these limits. In Python, the function does.
    least: int | None = None
    most: int | None = None
    choices: Sequence[str] = ()  # The only texts allowed, or words that may stand for a number.
    has_other_spellings: bool = False  # Whether the library reads more texts than the choices.
    repeats: bool = False  # Whether the flag may be given several times.
    required_by: str = ""  # The commands that cannot do without it.
    # Its flags, if they are not just the keyword with two dashes. Messages use the first.
    flags: Sequence[str] = ()
    # A label gives it a field in the explorer. The example shows while the field is empty.
    label: str = ""
    example: str = ""
    choice_labels: Mapping[str, str] | None = None  # They make the field a menu of these values.
    # A filter may say here what it does. `read` checks the user's value, `keeps` gives the test of
    # a record from `fact(column)` and that value, and `phrase` completes "Only records ...".
    read: Callable[[Any], Any] | None = None
    keeps: Callable[[Callable[[str], "pl.Expr"], Any], "pl.Expr"] | None = None
    phrase: str = ""

    @property
    def all_flags(self) -> Sequence[str]:
        return self.flags or [f"--{self.name.replace('_', '-')}"]

    def help_in(self, command: str) -> str:
        """Return what `--help` says of it under this command."""
        if isinstance(self.help, str):
            return self.help
        return next(text for names, text in self.help.items() if is_among(command, names))


def is_among(command: str, names: str) -> bool:
    """Tell whether a command, such as `odds event`, is one of those that a row names."""
    return command.split()[-1] in names.split()
