"""What a `dealer` script asks for."""

from dataclasses import dataclass

from pbntools.bridge.cards import Holdings
from pbntools.query.conditions import Condition

SHUFFLES, PRINTED_DEALS = 10_000_000, 40  # As in Debian's `dealer`, unless the script says.


@dataclass(frozen=True)
class Print:
    """An action that prints each deal as it is produced."""

    layout: str  # The action's name.
    items: tuple[str | Condition, ...] = ()  # Those of `printes`, or a layout's one number.


@dataclass(frozen=True)
class Pages:
    """The `print` action, which ends with a page of hands for each of these players."""

    seats: tuple[int, ...]


@dataclass(frozen=True)
class Axis:
    """One number of a frequency. It is counted at each value in a range, and under and over."""

    number: Condition
    low: int
    high: int

    @property
    def labels(self) -> list[str]:
        return ["Low", *map(str, range(self.low, self.high + 1)), "High"]


@dataclass(frozen=True)
class Average:
    label: str | None
    number: Condition


@dataclass(frozen=True)
class Frequency:
    label: str | None
    axes: tuple[Axis, ...]


Statistic = Average | Frequency
Action = Print | Pages | Statistic


def numbers(action: Action) -> list[Condition]:
    """Return every expression that an action evaluates for a deal."""
    match action:
        case Print():
            return [item for item in action.items if isinstance(item, Condition)]
        case Average():
            return [action.number]
        case Frequency():
            return [axis.number for axis in action.axes]
    return []


@dataclass(frozen=True, eq=False)
class Script:
    """A parsed script. A setting that the script does not give is None."""

    condition: Condition  # This includes any suit lengths that are predealt.
    predealt: Holdings
    actions: tuple[Action, ...]
    generate: int | None = None
    produce: int | None = None
    dealer: int | None = None
    vulnerability: int | None = None

    @property
    def statistics(self) -> list[Statistic]:
        return [action for action in self.actions if isinstance(action, Statistic)]

    @property
    def prints_deals(self) -> bool:
        return len(self.statistics) < len(self.actions)
