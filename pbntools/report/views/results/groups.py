"""The rows of a `results` frame, with the names and the sizes that a page needs."""

from dataclasses import dataclass

from pbntools.analysis.at_the_table.groups import UNKNOWN, Grouping
from pbntools.analysis.at_the_table.summary import EVERYTHING
from pbntools.commands.results import ResultsAnswer
from pbntools.report.labels import label_text, short_labels
from pbntools.report.wording import FEWEST_FOR_A_MARGIN, THIN, Values, give_or_take, share_and_span


@dataclass(frozen=True)
class Group:
    name: str
    row: Values
    deals: dict[str, int]  # How many distinct deals stand behind each figure.
    is_fact: bool  # Whether it is what some people or boards scored, which estimates nothing.

    @property
    def is_unknown(self) -> bool:
        return UNKNOWN in self.row["group"].split(", ")

    def is_thin(self, column: str) -> bool:
        return not self.is_fact and self.deals[column] < THIN

    def share(self, prefix: str = "") -> str:
        """Write how often the contract makes: as played, or with `dd_` double dummy."""
        return share_and_span(*(self.row[prefix + name] for name in ("makes", "low", "high")))

    def mean(self, column: str, digits: int = 2, *, scale: int = 1, signed: bool = False) -> str:
        has_margin = f"{column}_low" in self.row and self.deals[column] >= FEWEST_FOR_A_MARGIN
        return give_or_take(
            self.row, column, digits, scale=scale, signed=signed, has_margin=has_margin
        )


def groups_of(answer: ResultsAnswer) -> list[Group]:
    grouping = answer.grouping
    short = short_labels(answer.frame["group"], grouping.keys)
    return [
        Group(
            _name(short.get(row["group"], row["group"]), grouping), row, deals, grouping.is_of_facts
        )
        for row, deals in zip(answer.frame.to_dicts(), answer.sizes.to_dicts(), strict=True)
    ]


def expression_of(column: str) -> str:
    return " ".join(column.removeprefix("mean(").removesuffix(")").split())


def _name(label: str, grouping: Grouping) -> str:
    """Return a group's name. Commas part its labels, but an event or a person may have some too."""
    parts = label.split(", ") if len(grouping.keys) > 1 else [label]
    if len(parts) != len(grouping.keys):
        return "All" if label == EVERYTHING and not grouping.keys else label
    return ", ".join(
        _part(key, part, grouping) for key, part in zip(grouping.keys, parts, strict=True)
    )


def _part(key: str, label: str, grouping: Grouping) -> str:
    if label == UNKNOWN:
        return label
    if key in grouping.questions:
        return "yes" if int(label) else "no"
    return label_text(key, label)
