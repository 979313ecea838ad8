"""Deals that fit an auction or a condition, as records."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from pbntools.bridge.boards import VULNERABILITIES, board_settings
from pbntools.bridge.seats import SEATS
from pbntools.dealing.constrained import (
    FittingDeals,
    refuse_impossible_hands,
    refuse_roles,
    refuse_tricks,
)
from pbntools.dealing.dealer import check_count, generator
from pbntools.errors import UsageError, warn
from pbntools.output import PathLike
from pbntools.query import patterns
from pbntools.query.condition_parser import parse
from pbntools.query.filters import vulnerable_index
from pbntools.query.predeal import Predeal, predeal_texts, predealt
from pbntools.records import Stream, collect, from_deals, named


def simulate(
    n: int,
    *,
    auction: str | None = None,
    where: str | None = None,
    predeal: Predeal = None,
    seed: int | None = None,
    vulnerable: str | None = None,
    position: int | None = None,
    aggression: float | str = 0.0,
    system: str = "natural",
    model: PathLike | None = None,
) -> pl.DataFrame:
    """`n` random deals, as records.

    Every deal that fits `where` and holds the `predeal` cards (`"south SAQ542, HKJ87"`) is equally
    likely. Dealer and vulnerability follow the board number, unless `vulnerable` is `none`, `we`
    (North-South), `they` or `both`.

    With an `auction` pattern, deals come in proportion to the chance that the bidding model bids
    them so, and carry that auction. South is the first of our side to bid. `position` (the seat
    that opens), `aggression`, `system` and `model` apply only then.

    >>> import pbntools
    >>> deals = pbntools.simulate(3, where="hcp(south) == 37", seed=1)
    >>> deals.select("board", "dealer", "vulnerable").rows()
    [('1', 'N', 'None'), ('2', 'E', 'NS'), ('3', 'S', 'EW')]
    """
    return collect(simulated(**locals()))


def simulated(
    n: int,
    *,
    auction: str | None = None,
    where: str | None = None,
    predeal: Predeal = None,
    seed: int | None = None,
    vulnerable: str | None = None,
    position: int | None = None,
    aggression: float | str = 0.0,
    system: str = "natural",
    model: PathLike | None = None,
) -> Stream:
    """As `simulate`, a block at a time."""
    n = check_count(n)
    generator(seed)
    condition = None if where is None else parse(where)
    if condition:
        refuse_tricks(condition)

    if auction is not None:
        from pbntools.dealing.auction_deals import auction_deals

        if predeal_texts(predeal):
            raise UsageError(
                "Cards cannot be predealt for an auction. "
                'Use a condition instead, such as --where "hascard(south, AS)".'
            )
        if condition:
            if patterns.parse(auction).keyword == patterns.RANDOM:
                refuse_roles(condition, "give a real auction")
            refuse_impossible_hands(condition)
        return auction_deals(
            auction,
            n,
            seed=seed,
            aggression=aggression,
            system=system,
            model=model,
            vulnerable=vulnerable,
            position=position,
            where=where,
        )

    about_bidding = {
        "position": position is not None,
        "aggression": aggression != 0,
        "system": system != "natural",
        "model": model is not None,
    }
    for name, given in about_bidding.items():
        if given:
            raise UsageError(f"--{name} is about the bidding. Give an auction too: -a 1H-2H-4H.")
    if condition:
        refuse_roles(condition, "give an auction with -a")
    vulnerability = None if vulnerable is None else vulnerable_index(vulnerable)
    fitting = FittingDeals(condition, predealt(predeal))
    if n - 1 > fitting.at_most / 50:
        warn(f"At most {fitting.at_most:,.0f} different deals fit, so expect some to be repeated.")
    return Stream(lambda columns: _boards(fitting, n, seed, vulnerability, columns))


def _boards(
    fitting: FittingDeals,
    n: int,
    seed: int | None,
    vulnerability: int | None,
    columns: Sequence[str],
) -> Iterator[pl.DataFrame]:
    made = 0
    for deals in fitting.take(n, generator(seed)):
        boards = made + 1 + np.arange(len(deals))
        made += len(deals)
        dealers, by_board = board_settings(boards)
        vulnerable = by_board if vulnerability is None else np.full(len(deals), vulnerability)
        yield from_deals(
            deals,
            columns,
            board=pl.Series(boards),
            dealer=named(SEATS, dealers),
            vulnerable=named(VULNERABILITIES, vulnerable),
        )
