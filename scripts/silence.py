"""Measure what the opponents' silence is worth to a close vulnerable game.

    python scripts/silence.py [AUCTION...] [--games N] [-n DEALS]

Our 26 cards stay fixed, and the other 26 are dealt at random, as they lie against opponents who
never bid. The same layouts, each weighed by the chance that experts would have kept silent with
it, are how they lie against those.
"""

import argparse
import warnings

import numpy as np
import polars as pl

import pbntools
from pbntools.analysis.by_auction.simulation import KIDDS_STUDY
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import hand_text
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.scoring import imps, score
from pbntools.bridge.seats import EAST, NORTH, SEATS, SOUTH, WEST, clockwise
from pbntools.core.records import holdings
from pbntools.models.bidder import Bidder

BREAK_EVEN = 0.375  # A vulnerable game gains 10 IMPs or loses 6.
PILOT = 16  # Layouts of their own, to tell a close game by.
CLOSE = (0.15, 0.65)


def tricks(record: dict, hands: list[str], n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return random layouts of the defenders' cards, and declarer's tricks on each."""
    deals = pbntools.simulate(n, predeal=hands, seed=seed)
    solved = pbntools.solve(deals, contract=f"{record['contract']}:{record['declarer']}")
    return holdings(solved), solved["dd_tricks"].to_numpy()


def chance_of_silence(record: dict, deals: np.ndarray) -> np.ndarray:
    """Return the chance on each layout that East and West make the record's passes."""
    bidder = Bidder.checked(aggression=0, system="natural", model=None)
    calls = tuple(CALLS.index(call) for call in record["auction"].split())
    dealer, vulnerable = SEATS.index(record["dealer"]), VULNERABILITIES.index(record["vulnerable"])
    chances = np.ones(len(deals))
    for turn, call in enumerate(calls):
        if (seat := clockwise(dealer, turn)) in (EAST, WEST):
            table = bidder.state_after(dealer, vulnerable, calls[:turn])
            at = np.zeros(len(deals), dtype=int)
            chances *= bidder.chances(table, at, np.array([seat]), deals[:, seat])[:, call]
    return chances


def game(record: dict, deal: np.ndarray, n: int, seed: int) -> dict | None:
    """Return how a game fares against each kind of opponents, or None unless it is close."""
    hands = [f"south {hand_text(deal[SOUTH])}", f"north {hand_text(deal[NORTH])}"]
    if not CLOSE[0] <= (tricks(record, hands, PILOT, 2 * seed)[1] >= 10).mean() <= CLOSE[1]:
        return None
    deals, taken = tricks(record, hands, n, 2 * seed + 1)
    four, three = (np.array(CONTRACTS.index(level + record["contract"][1])) for level in "43")
    gain = imps(score(four, taken, True) - score(three, taken, True))
    return {
        f"{what} {who}": np.average(values, weights=weights)
        for who, weights in (("never", None), ("silent", chance_of_silence(record, deals)))
        for what, values in (("makes", taken >= 10), ("imps", gain))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("auctions", nargs="*", default=KIDDS_STUDY[:-1], help="ending in 4H or 4S")
    parser.add_argument("--games", type=int, default=50, help="to try for each auction")
    parser.add_argument("-n", type=int, default=100, help="layouts for each close game")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", pbntools.PbnToolsWarning)
    records = pl.concat(
        pbntools.simulate(arguments.games, auction=auction, vulnerable="we", seed=1)
        for auction in arguments.auctions
    )
    if not records["contract"].is_in(["4H", "4S"]).all():
        parser.error("each auction must end in 4H or 4S")
    tried = enumerate(zip(records.to_dicts(), holdings(records), strict=True))
    games = pl.DataFrame(filter(None, (game(*board, arguments.n, seed) for seed, board in tried)))
    if games.height < 2:
        parser.error("too few of the games are close: try more")
    games = games.with_columns(
        (pl.col(f"makes {who}") >= BREAK_EVEN).cast(int).alias(f"worth bidding {who}")
        for who in ("never", "silent")
    )
    print(f"{games.height} close games of {records.height}, {arguments.n} layouts each")
    for what in ("makes", "imps", "worth bidding"):
        never, silent = games[f"{what} never"], games[f"{what} silent"]
        margin = 1.96 * (silent - never).std() / games.height**0.5
        print(
            f"{what}: {never.mean():.3f} against opponents who never bid, {silent.mean():.3f} "
            f"against silent experts: {(silent - never).mean():+.3f} +/- {margin:.3f}"
        )


if __name__ == "__main__":
    main()
