"""The auction explorer: each next call, who made it with what, and how the auctions ended."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.by_auction import summaries
from pbntools.analysis.by_auction.ledger import UNKNOWN, Ledger
from pbntools.analysis.by_auction.roles import Fit, tricks_needed
from pbntools.bridge.calls import CALLS, FIRST_BID, NO_CALL, PASS, STRAINS, encode
from pbntools.bridge.cards import SUIT_NAMES, SUITS
from pbntools.bridge.contracts import CONTRACTS
from pbntools.query.patterns import Pattern
from pbntools.records import named

CONTRACTS_SHOWN = 3
COLUMNS = (
    *("auction", "records", "deals", "share", "origin", "call", "caller", "depth", "parent"),
    *("hcp_min", "hcp_low", "hcp_mean", "hcp_high", "hcp_max", *SUIT_NAMES, "call_length"),
    *("played", "made"),
    *(
        f"contract_{rank}{part}"
        for rank in range(1, CONTRACTS_SHOWN + 1)
        for part in ("", "_share", "_made")
    ),
)

_ROLES = ("opener", "lho", "responder", "rho")  # By steps from the opener.
_SUIT_OF_CALL = np.array([SUITS.index(c[1:]) if c[1:] in SUITS else UNKNOWN for c in CALLS])
_NODE = ["is_model", "auction"]


def tallies(found: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """The `records` and distinct `deals` for each value of the keys, which include `is_model`."""
    deal = pl.col("deal")
    # The records of a deal are neighbours, and most deals of a large file have only one.
    replayed = found.filter(deal != 0, (deal == deal.shift(1)) | (deal == deal.shift(-1)))
    repeats = replayed.group_by(keys).agg(repeats=pl.len() - deal.n_unique())
    return (
        found.group_by(keys)
        .agg(records=pl.len().cast(pl.Int64), deals=(deal != 0).sum().cast(pl.Int64))
        .join(repeats, on=keys, how="left")
        .with_columns(
            deals=pl.col("deals") - pl.col("repeats").fill_null(0),
            origin=pl.when("is_model").then(pl.lit("model")).otherwise(pl.lit("records")),
        )
    )


def next_calls(
    ledger: Ledger, pattern: Pattern, fitting: Fit, *, depth: int, top: int | None
) -> pl.DataFrame:
    """A row for each call, followed at once by the rows of the calls that come after it."""
    levels: list[pl.DataFrame] = []
    for level, found in enumerate(_levels(ledger, pattern, fitting, depth), 1):
        rows = _described(found).with_columns(depth=pl.lit(level, dtype=pl.Int64))
        siblings = ["is_model", "parent"]
        rows = rows.sort(
            "records", "code", "auction", descending=[True, False, False]
        ).with_columns(
            share=pl.col("records") / pl.col("records").sum().over(siblings),
            # Text that sorts each row into its place in the tree.
            place=pl.int_range(pl.len()).over(siblings).cast(pl.String).str.zfill(2),
        )
        if levels:
            # Once nobody bids again, the remaining passes tell nothing.
            rows = rows.filter(~pl.col("is_over").all().over(siblings))
            parents = levels[-1].select("is_model", parent="auction", above="place")
            rows = rows.join(parents, on=siblings).with_columns(
                place=pl.col("above") + pl.col("place")
            )
        if top:
            rows = rows.filter(pl.col("place").str.tail(2).cast(pl.Int64) < top)
        levels.append(rows.select("is_model", "place", *COLUMNS))
        if rows.is_empty():
            break
    return pl.concat(levels).sort("is_model", "place").select(COLUMNS)


def _levels(ledger: Ledger, pattern: Pattern, fitting: Fit, depth: int) -> Iterator[pl.DataFrame]:
    """For each turn ahead, a row for each record whose auction gets that far."""
    known, chosen = ledger.auctions, np.flatnonzero(fitting.matches)
    calls = np.pad(
        encode(known.frame["auction"][chosen]), ((0, 0), (0, 1)), constant_values=NO_CALL
    )
    rows = np.flatnonzero(fitting.matches[ledger.auction])
    auction = np.searchsorted(chosen, ledger.auction[rows])
    our_side, last_act = fitting.our_side[chosen], (calls != NO_CALL).sum(axis=1) - 4

    is_silent = pattern.ending == "silent"
    ending = "..." if is_silent else "(...)"
    turn = fitting.first_turn[chosen].astype(np.intp) + len(pattern.turns)
    turn += is_silent & (turn % 2 != our_side)
    path = pl.Series([pattern.written.removesuffix(ending)] * len(chosen), dtype=pl.String)
    endings = _endings(ledger, rows, our_side[auction])

    for _ in range(depth):
        code = calls[np.arange(len(chosen)), turn.clip(max=calls.shape[1] - 1)]
        call = _names(code, turn % 2 == our_side, pattern, fitting, chosen)
        nodes = pl.DataFrame(
            {
                "auction": path + call + "-" + ending,
                "parent": path + ending,
                "call": call,
                "caller": named(_ROLES, (turn - known.opener[chosen]) % 4),
                "code": code,
                "is_over": turn > last_act,
            }
        ).with_columns(pl.col(pl.String).cast(pl.Categorical))
        hands = ledger.hands[rows, (ledger.dealer[rows] + turn[auction]) % 4]
        hands[ledger.dealer[rows] == UNKNOWN] = 0  # Nobody can say whose call it was.
        found = [nodes[auction], endings, _held(hands, _SUIT_OF_CALL[code[auction]])]
        yield pl.concat(found, how="horizontal").filter(pl.col("code") != NO_CALL)
        path, turn = path + call + "-", turn + (2 if is_silent else 1)


def _names(
    code: NDArray[np.int8],
    ours: NDArray[np.bool_],
    pattern: Pattern,
    fitting: Fit,
    chosen: NDArray[np.intp],
) -> pl.Series:
    """Each call as a pattern writes it. After `1M`, a bid in a major is `2M` or `2oM`."""
    names = named(CALLS, code).scatter(np.flatnonzero(code == PASS), "P")
    suit = _SUIT_OF_CALL[code]
    for letter in {"M", "oM", "m", "om"} & pattern.readings[0].suits.keys():
        suits = np.broadcast_to(fitting.suits.get(letter, 0), len(fitting.matches))[chosen]
        if suits.all():
            bids = np.flatnonzero(
                (suit != UNKNOWN) & (suits == summaries.suit_set(suit.clip(min=0)))
            )
            levels = (code[bids] - FIRST_BID) // len(STRAINS) + 1
            names = names.scatter(bids, pl.Series(levels).cast(pl.String) + letter)
    return names.zip_with(pl.Series(ours), "(" + names + ")")


def _held(hands: summaries.Summaries, suit_bid: NDArray[np.intp]) -> pl.DataFrame:
    shapes = summaries.shapes(hands)
    held = pl.DataFrame(
        {
            "hcp": summaries.points(hands),
            **{name: summaries.length(shapes, suit) for suit, name in enumerate(SUIT_NAMES)},
            "call_length": summaries.length(shapes, suit_bid.clip(min=0).astype(np.uint16)),
        }
    )
    return held.with_columns(pl.when(pl.Series(suit_bid != UNKNOWN)).then("call_length")).select(
        pl.when(pl.Series(hands != 0)).then(pl.all())
    )


def _endings(ledger: Ledger, rows: NDArray[np.intp], our_side: NDArray[np.int8]) -> pl.DataFrame:
    """Each record's contract, in brackets if it is the opponents', and whether it made."""
    known, auction = ledger.auctions, ledger.auction[rows]
    contract, tricks = known.contract[auction], ledger.numbers["tricks"][rows]
    is_theirs = (contract > 0) & (known.declarer[auction] % 2 != our_side)
    names = pl.Series([*CONTRACTS, *(f"({name})" for name in CONTRACTS)])
    made = pl.Series(tricks >= tricks_needed(contract))
    return pl.DataFrame(
        {
            "is_model": ledger.is_model[rows],
            "deal": ledger.deal[rows],
            "contract": names.cast(pl.Enum(names)).gather(is_theirs * len(CONTRACTS) + contract),
            "made": made.scatter(np.flatnonzero((tricks == UNKNOWN) | (contract == 0)), None),
        }
    )


def _described(found: pl.DataFrame) -> pl.DataFrame:
    hcp = pl.col("hcp").cast(pl.Int64)
    about = found.group_by(_NODE).agg(
        pl.col("parent", "call").first(),
        pl.col("code").min(),
        pl.col("is_over").all(),
        pl.col(*SUIT_NAMES, "call_length", "made").mean(),
        caller=pl.when(pl.col("caller").n_unique() == 1).then(pl.col("caller").first()),
        hcp_min=hcp.min(),
        hcp_low=hcp.quantile(0.05, "lower").cast(pl.Int64),
        hcp_mean=hcp.mean(),
        hcp_high=hcp.quantile(0.95, "higher").cast(pl.Int64),
        hcp_max=hcp.max(),
        played=pl.col("made").count().cast(pl.Int64),
    )
    contracts = (
        found.group_by(*_NODE, "contract")
        .agg(pl.len(), pl.col("made").mean())
        .sort("len", "contract", descending=[True, False])
        .with_columns(
            share=pl.col("len") / pl.col("len").sum().over(_NODE),
            rank=pl.int_range(1, pl.len() + 1).over(_NODE),
        )
    )
    rows = tallies(found, _NODE).join(about, on=_NODE)
    for rank in range(1, CONTRACTS_SHOWN + 1):
        name = f"contract_{rank}"
        ranked = contracts.filter(rank=rank).select(
            *_NODE, **{name: "contract", f"{name}_share": "share", f"{name}_made": "made"}
        )
        rows = rows.join(ranked, on=_NODE, how="left")
    return rows.with_columns(pl.selectors.by_dtype(pl.Categorical, pl.Enum).cast(pl.String))
