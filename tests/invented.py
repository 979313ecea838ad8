"""Invented records: shuffled deals, under auctions that have nothing to do with their cards."""

import numpy as np
import polars as pl

from pbntools.bridge.calls import encode
from pbntools.bridge.seats import SEATS
from pbntools.core.records import auction_columns, completed, holding_columns, named
from pbntools.query.condition_parser import parse
from pbntools.query.where import value_of

FOUR_HEARTS = "1H Pass 2H Pass 4H Pass Pass Pass"


def shuffled(count, rng):
    """Deals by (deal, seat, suit), made without the package's dealer."""
    owners = rng.permuted(np.tile(np.arange(52, dtype=np.int8) % 4, (count, 1)), axis=1)
    ranks = (1 << np.arange(13)).astype(np.uint16)
    return np.stack([(owners.reshape(-1, 4, 13) == seat) @ ranks for seat in range(4)], axis=1)


def from_deals(deals, **columns):
    given = {k: pl.lit(v) if isinstance(v, str | None) else v for k, v in columns.items()}
    return completed(pl.DataFrame(holding_columns(deals)).with_columns(**given))


def value_on(deals, condition):
    return value_of(parse(condition), pl.DataFrame(holding_columns(deals)))


def records(deals, auctions=FOUR_HEARTS, dealers=0, *, origin="recorded", **columns):
    """One auction and dealer for all the deals, or one for each."""
    count = len(deals)
    auctions = [auctions] * count if isinstance(auctions, str | None) else list(auctions)
    dealers = np.broadcast_to(dealers, count)
    given = {k: v if isinstance(v, str) else pl.Series(v) for k, v in columns.items()}
    bidding = auction_columns(encode(pl.Series(auctions, dtype=pl.String)), dealers)
    known = {"source": "invented", "vulnerable": "None", "auction_origin": origin}
    return from_deals(deals, **known | bidding | given, dealer=named(SEATS, dealers))


def bid(*auctions, seed=0, **columns):
    """A record for each auction, each on a deal of its own."""
    return records(shuffled(len(auctions), np.random.default_rng(seed)), auctions, **columns)
