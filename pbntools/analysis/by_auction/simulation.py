"""The model's side of `splits`: the deals to simulate for a pattern, and at which tables."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from pbntools.analysis.by_auction.grouping import OF_THE_TABLE
from pbntools.errors import RefusalError
from pbntools.output import PathLike
from pbntools.query.filters import Filters
from pbntools.query.patterns import RANDOM, Pattern
from pbntools.records import Stream, blocks

# The auctions of Matthew Kidd's "The Silence of the Lambs" (2015), and his control.
KIDDS_STUDY = (
    *("1H-2H-4H", "1S-2S-4S", "1C-1H-2H-4H", "1D-1H-2H-4H"),
    *("1C-1S-2S-4S", "1D-1S-2S-4S", "1C-1H-1S-4S", "1C-1D-1S-4S"),
    RANDOM,
)


@dataclass(frozen=True)
class Run:
    """The deals for one pattern and one aggression, at each table that `by` asks for."""

    aggression: str
    deals: dict[str | None, Stream]  # By the group's label.
    settings: dict[str | None, str]

    def records(self, advance: Callable[[int], None]) -> Stream:
        def produce(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
            for deals in self.deals.values():
                for block in blocks(deals, columns):
                    advance(block.height)
                    yield block

        return Stream(produce)


@dataclass(frozen=True)
class Simulation:
    """Every run takes the same seed, so that `simulate` can give the very deals behind a table."""

    deals: int
    aggressions: Sequence[float | str]
    system: str
    model: PathLike | None
    seed: int
    by: tuple[str, ...]  # Only keys that are `OF_THE_TABLE`.
    filters: Filters

    def runs(self, pattern: Pattern, *, asked_for: bool) -> list[Run]:
        """Nothing is dealt yet. What the model cannot bid is refused only if it was asked for."""
        runs = {}
        # Nobody bids in the control, so one aggression is as good as another.
        for aggression in self.aggressions[: 1 if pattern.keyword == RANDOM else None]:
            try:
                run = self._run(pattern, aggression)
            except RefusalError:
                if asked_for:
                    raise
            else:
                runs[run.aggression] = run
        return list(runs.values())

    def _run(self, pattern: Pattern, aggression: float | str) -> Run:
        from pbntools.dealing.auction_deals import auction_deals, setting

        deals, settings, refusals = {}, {}, []
        for label, vulnerable, position in self._tables(pattern):
            try:
                deals[label] = auction_deals(
                    pattern.text,
                    self.deals,
                    seed=self.seed,
                    aggression=aggression,
                    system=self.system,
                    model=self.model,
                    vulnerable=vulnerable,
                    position=position,
                    where=self.filters.get("where"),
                )
            except RefusalError as refusal:  # A passed hand cannot be in first seat.
                refusals.append(refusal)
            else:
                settings[label] = setting(pattern.text, vulnerable=vulnerable, position=position)
        if not deals:
            raise refusals[0]
        name = aggression.lower() if isinstance(aggression, str) else f"{aggression + 0:g}"
        return Run(name, deals, settings)

    def _tables(self, pattern: Pattern) -> Iterator[tuple[str | None, str | None, int | None]]:
        """Each group's label, vulnerability and position. A filter leaves its key one value."""
        by = [key for key in self.by if not (pattern.keyword == RANDOM and key == "position")]
        fixed = {
            key: str(value).lower()
            for key, value in self.filters.items()
            if key in OF_THE_TABLE and value is not None
        }
        choices = ([fixed[key]] if key in fixed else OF_THE_TABLE[key] for key in by)
        for values in itertools.product(*choices):
            table = fixed | dict(zip(by, values, strict=True))
            position = int(table["position"]) if "position" in table else None
            yield ", ".join(values) or None, table.get("vulnerable"), position
