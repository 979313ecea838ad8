"""The auction explorer: each next call, who made it with what, and how the auctions ended."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.compact_records import UNKNOWN, CompactRecords, Mask, Numbers
from pbntools.analysis.by_auction.pattern_match import PatternMatch
from pbntools.bridge.auction import CLOSING_PASSES
from pbntools.bridge.calls import CALLS, DENOMINATION, LEVEL, NO_CALL, PASS, Calls, encode
from pbntools.bridge.cards import NOTRUMP, SUIT_NAMES, deal_text
from pbntools.bridge.contracts import CONTRACTS, PASSED_OUT, TRICKS_NEEDED
from pbntools.bridge.seats import NOBODY, Seats, seated, side, steps_to
from pbntools.core.records import holdings, named
from pbntools.core.schema import MODEL

CONTRACTS_SHOWN = HANDS_SHOWN = 3
COLUMNS = (
    *("auction", "records", "deals", "share", "origin", "call", "caller", "depth", "parent"),
    *("hcp_min", "hcp_low", "hcp_mean", "hcp_high", "hcp_max", *SUIT_NAMES, "call_length"),
    *("played", "made"),
    *(
        f"contract_{rank}{part}"
        for rank in range(1, CONTRACTS_SHOWN + 1)
        for part in ("", "_share", "_made")
    ),
    *("score", "hands"),
)

_ROLES = ("opener", "lho", "responder", "rho")  # By steps from the opener.
_SUIT_BID = np.where(DENOMINATION == NOTRUMP, UNKNOWN, DENOMINATION)  # By call.
_NODE = ["is_model", "auction"]


def origins_and_deals(records: CompactRecords, rows: Numbers) -> pl.DataFrame:
    deals = pl.Series(records.deal[rows]).replace(UNKNOWN, None)
    return pl.DataFrame({"is_model": records.is_model[rows], "deal": deals})


def tallies(found: pl.DataFrame) -> pl.DataFrame:
    """Count the `records` and distinct `deals` of each auction, people's and a model's apart."""
    return (
        found.group_by(_NODE)
        .agg(records=pl.len(), deals=pl.col("deal").drop_nulls().n_unique())
        .cast({"records": pl.Int64, "deals": pl.Int64})
        .with_columns(origin=pl.when("is_model").then(pl.lit(MODEL)).otherwise(pl.lit("records")))
    )


def next_calls(
    records: CompactRecords, match: PatternMatch, *, depth: int, top: int | None
) -> pl.DataFrame:
    """Return a row for each call, followed at once by the rows of the calls that come after it."""
    levels: list[pl.DataFrame] = []
    for level, found in enumerate(_levels(records, match, depth), 1):
        rows = _described(found, records).with_columns(depth=pl.lit(level, dtype=pl.Int64))
        siblings = ["is_model", "parent"]
        rows = rows.sort("records", "code", "auction", descending=[True, False, False])
        rows = rows.with_columns(
            share=pl.col("records") / pl.col("records").sum().over(siblings),
            rank=pl.int_range(pl.len()).over(siblings),
        )
        path = ["rank"]  # The ranks from the trunk to a row sort it into its place in the tree.
        if levels:
            # Once nobody bids again, the remaining passes tell nothing.
            rows = rows.filter(~pl.col("is_over").all().over(siblings))
            parents = levels[-1].select("is_model", "path", parent="auction")
            rows, path = rows.join(parents, on=siblings), ["path", "rank"]
        rows = rows.filter(pl.col("rank") < top if top else True)
        levels.append(rows.select("is_model", *COLUMNS, path=pl.concat_list(path)))
        if rows.is_empty():
            break
    return pl.concat(levels).sort("is_model", "path").select(COLUMNS)


def _levels(records: CompactRecords, match: PatternMatch, depth: int) -> Iterator[pl.DataFrame]:
    """Yield a frame for each turn ahead, with a row for each record whose auction gets that far."""
    pattern, fitting = match.pattern, np.flatnonzero(match.fits)
    calls = encode(records.auctions.frame["auction"][fitting])
    calls = np.pad(calls, ((0, 0), (0, 1)), constant_values=NO_CALL)
    rows = np.flatnonzero(match.fits[records.auction])
    auction = np.searchsorted(fitting, records.auction[rows])
    our_side, closing = match.our_side[fitting], (calls != NO_CALL).sum(axis=1) - CLOSING_PASSES

    only_ours = pattern.ending == "silent"
    ending = "..." if only_ours else "(...)"
    turn = match.first_turn[fitting].astype(np.intp) + len(pattern.turns)
    turn += only_ours & (side(turn) != our_side)
    so_far = pl.Series([pattern.written.removesuffix(ending)] * len(fitting), dtype=pl.String)
    outcomes = origins_and_deals(records, rows).hstack(_contracts(records, rows, our_side[auction]))

    for _ in range(depth):
        code = calls[np.arange(len(fitting)), turn.clip(max=calls.shape[1] - 1)]
        call = _names(code, side(turn) == our_side, match)
        nodes = pl.DataFrame(
            {
                "auction": so_far + call + "-" + ending,
                "parent": so_far + ending,
                "call": call,
                "caller": named(_ROLES, steps_to(turn, start=records.auctions.opener[fitting])),
                "code": code,
                "is_over": turn >= closing,
            }
        ).with_columns(pl.col(pl.String).cast(pl.Categorical))
        caller = seated(records.dealer[rows], turn[auction])
        held = _held(records, rows, caller, _SUIT_BID[code[auction]])
        yield nodes[auction].hstack(outcomes).hstack(held).filter(pl.col("code") != NO_CALL)
        so_far, turn = so_far + call + "-", turn + (2 if only_ours else 1)


def _names(calls: Calls, ours: Mask, match: PatternMatch) -> pl.Series:
    """Write each auction's call as a pattern does: after `1M`, a major is `M` or `oM`."""
    names = named(CALLS, calls).scatter(np.flatnonzero(calls == PASS), "P")
    for letter in {"M", "oM", "m", "om"} & match.suits.keys():
        meant = match.suits[letter][:, match.fits]
        if meant.any(axis=0).all():
            bids = np.flatnonzero(meant.argmax(axis=0) == _SUIT_BID[calls])
            names = names.scatter(bids, pl.Series(LEVEL[calls[bids]]).cast(pl.String) + letter)
    return names.zip_with(pl.Series(ours), "(" + names + ")")


def _held(records: CompactRecords, rows: Numbers, caller: Seats, suit_bid: Numbers) -> pl.DataFrame:
    """Describe the caller's hand, where the deal and the caller are known."""
    lengths = records.lengths[rows, caller]
    in_suit_bid = pl.Series(lengths[np.arange(len(rows)), suit_bid])
    held = pl.DataFrame(lengths, SUIT_NAMES, orient="row").with_columns(
        hcp=records.hcp[rows, caller],
        hand=rows * 4 + caller,
        call_length=pl.when(pl.Series(suit_bid != UNKNOWN)).then(in_suit_bid),
    )
    is_known = pl.Series(records.has_deal[rows] & (caller != NOBODY))
    return held.select(pl.when(is_known).then(pl.all()))


def _contracts(records: CompactRecords, rows: Numbers, our_side: Seats) -> pl.DataFrame:
    """Return each contract (in brackets if the opponents'), whether it made, and our score."""
    auction, tricks = records.auction[rows], records.numbers["tricks"][rows]
    contract, declarer = records.auctions.contract[auction], records.auctions.declarer[auction]
    is_theirs = (declarer != NOBODY) & (side(declarer) != our_side)
    names = pl.Series([*CONTRACTS, *(f"({name})" for name in CONTRACTS)])
    was_played = pl.Series((tricks != UNKNOWN) & (contract != PASSED_OUT))
    we = seated(records.dealer[rows], our_side)
    sign = pl.when(pl.Series(we != NOBODY)).then(pl.Series(1 - 2 * side(we)))
    return pl.select(
        score=sign * records.labels["score"].gather(rows),
        contract=names.cast(pl.Enum(names)).gather(is_theirs * len(CONTRACTS) + contract),
        made=pl.when(was_played).then(pl.Series(tricks >= TRICKS_NEEDED[contract])),
    )


def _examples(found: pl.DataFrame, records: CompactRecords) -> pl.DataFrame:
    """Pick a few different hands that made each call, whatever the order of the records."""
    deal, known = pl.col("deal"), found.select(*_NODE, "deal", "hand").drop_nulls("hand")
    first = known.filter(deal <= deal.unique().bottom_k(HANDS_SHOWN).max().over(_NODE))
    first = first.sort(deal, pl.col("hand") % 4).unique(
        [*_NODE, "deal"], maintain_order=True, keep="first"
    )
    rows, seats = np.divmod(first["hand"].to_numpy(), 4)
    deals = deal_text(holdings(records.labels[rows])).str.strip_prefix("N:")
    hands = deals.str.split(" ").list.get(pl.Series(seats))
    return first.with_columns(hands=hands).group_by(_NODE).agg(pl.col("hands").str.join(" "))


def _described(found: pl.DataFrame, records: CompactRecords) -> pl.DataFrame:
    hcp = pl.col("hcp").cast(pl.Int64)
    about = found.group_by(_NODE).agg(
        pl.col("parent", "call").first(),
        pl.col("code").min(),
        pl.col("is_over").all(),
        pl.col(*SUIT_NAMES, "call_length", "made", "score").mean(),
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
    rows = (
        tallies(found).join(about, on=_NODE).join(_examples(found, records), on=_NODE, how="left")
    )
    for rank in range(1, CONTRACTS_SHOWN + 1):
        name = f"contract_{rank}"
        ranked = contracts.filter(rank=rank).select(
            *_NODE, **{name: "contract", f"{name}_share": "share", f"{name}_made": "made"}
        )
        rows = rows.join(ranked, on=_NODE, how="left")
    return rows.with_columns(pl.selectors.by_dtype(pl.Categorical, pl.Enum).cast(pl.String))
