"""Check the convention cards that come with pbntools. It takes about a quarter of an hour.

    python scripts/check_cards.py DATA [PART...] [--deals N] [--boards N] [--solved FILE]

DATA is a folder with the archives. The exit status is 1 if a target is missed.
"""

import argparse
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from multiprocessing import get_context

import numpy as np
import polars as pl
from held_out import Finding, PlayedBoard, located, parsed, report
from textbook_auctions import COMMON, HARDEST

import pbntools
from pbntools.agreements.card import load_card, read_card
from pbntools.agreements.finding import cards_in
from pbntools.agreements.hands import fits
from pbntools.agreements.place import Place
from pbntools.agreements.problems import CardSurvey
from pbntools.bridge.auction import judge
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import NO_CALL, PASS, encode
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.scoring import imps, score
from pbntools.bridge.seats import NORTH, SEATS, turned
from pbntools.core.records import holdings
from pbntools.formats.paths import find

CARDS = ("standard", "two-over-one", "acol", "precision")
PARTS = ["sequences", "bidding", "matches", "locating", "notes"]
LOOKED_AT = 400  # WBridge5's first boards were seen while the cards were written, so are not used.
IS_SLAM = pl.col("contract").str.contains("^[67]")
IS_GAME = pl.col("contract").str.contains("^(3NT|4[HSN]|5)")


class Checks:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments

    def sequences(self) -> Iterator[Finding]:
        for name, sequences in (("hardest", HARDEST), ("common", COMMON)):
            chosen = sequences[: self.arguments.sequences]
            shares = {sequence: sequence.share(2000) for sequence in chosen}
            worst = min(shares, key=shares.get)
            right = sum(share >= 0.95 for share in shares.values())
            yield (
                f"{right} of {len(chosen)} {name} sequences are right 95% of the time; the worst "
                f"is {worst.calls} in {worst.system}, at {shares[worst]:.1%}",
                right == len(chosen),
            )

    def bidding(self) -> Iterator[Finding]:
        experts = pbntools.scan(self.arguments.data / "vugraph.zip").select("contract")
        game, slam = _game_and_slam(experts.collect().drop_nulls())
        yield f"experts reach game on {game:.1%} of boards, and slam on {slam:.1%}", None
        deals = pbntools.simulate(self.arguments.deals, seed=1)
        for card in ("natural", *CARDS):
            boards = pbntools.bid(deals, system=card, seed=1)
            outcomes = judge(encode(boards["auction"]))
            illegal = int(((outcomes.fault >= 0) | (outcomes.end < 0)).sum())
            ours, broken = _game_and_slam(boards), share_broken(boards, card)
            yield (
                f"{card}: {illegal} of {boards.height:,} auctions illegal; {broken:.3%} of calls "
                f"break the card; game {ours[0]:.1%}, slam {ours[1]:.1%}",
                not illegal
                and broken < 0.02
                and abs(ours[0] - game) < 0.06 > 3 * abs(ours[1] - slam),
            )

    @cached_property
    def _solved(self) -> pl.DataFrame:
        if self.arguments.solved:
            return pbntools.read(self.arguments.solved)
        return pbntools.solve(pbntools.simulate(self.arguments.deals // 5, seed=25), table=True)

    def matches(self) -> Iterator[Finding]:
        """Play each card against the model: North-South in one room, and East-West in the other."""
        for card in CARDS:
            for rival in ("natural", "any"):
                rooms = (
                    _scores(pbntools.bid(self._solved, system=ours, opponents=theirs, seed=1))
                    for ours, theirs in ((card, rival), (rival, card))
                )
                swings = imps(np.subtract(*rooms))
                error = swings.std() / len(swings) ** 0.5
                yield (
                    f"{card} against {rival}: {swings.mean():+.2f} IMPs a board "
                    f"(standard error {error:.2f}, {len(swings):,} boards)",
                    swings.mean() >= -0.5,
                )

    def locating(self) -> Iterator[Finding]:
        records = pbntools.read(self.arguments.data / "wbridge5.zip")
        records = records.filter(pl.col("file").str.contains("sayc"), pl.col("contract") != "Pass")
        boards = _as_boards(records[LOOKED_AT:].sample(self.arguments.boards, seed=1))
        with get_context("spawn").Pool(2) as pool:
            for view in ("leader", "declarer"):
                losses = {
                    system: np.array(pool.map(partial(_losses, view, system), boards, chunksize=10))
                    for system in ("any", "standard")
                }
                gains = losses["any"] - losses["standard"]
                for at, what in enumerate(("card", "length")):
                    error = gains[:, at].std() / len(boards) ** 0.5
                    yield (
                        f"{view}, {what} loss on {len(boards):,} boards: any "
                        f"{losses['any'][:, at].mean():.4f}, standard "
                        f"{losses['standard'][:, at].mean():.4f} (standard error {error:.4f})",
                        gains[:, at].mean() > 0,
                    )

    def notes(self) -> Iterator[Finding]:
        [archive] = find([self.arguments.data / "systems.zip"])
        with cards_in(archive) as (files, _):
            surveys = [CardSurvey(*read_card(file)) for file in files.values()]
        rows = sum(len(survey.own_rows) for survey in surveys)
        read = [
            (row, survey.meanings[row][0]) for survey in surveys for row in survey.understood_rows
        ]
        yield f"{len(read):,} of {rows:,} rows are understood: {len(read) / rows:.1%}", None
        for at in sorted(np.random.default_rng(1).permutation(len(read))[:100]):
            row, meaning = read[at]
            yield f"{row.line.where}: {' '.join(row.line.text.split())}  ->  {meaning.words}", None


def _game_and_slam(boards: pl.DataFrame) -> tuple[float, float]:
    return boards.select(game=IS_GAME.mean(), slam=IS_SLAM.mean()).row(0)


def share_broken(boards: pl.DataFrame, system: str) -> float:
    """Return the share of calls that do not fit their meaning, or that pass a forcing bid."""
    card, deals = load_card(system, "system"), holdings(boards)
    hands, made, passed = defaultdict(list), 0, 0
    for deal, dealer, calls in zip(deals, boards["dealer"], encode(boards["auction"]), strict=True):
        places = [Place(card, is_ours, (False, False)) for is_ours in (True, False)]
        for turn, call in enumerate(calls[calls != NO_CALL].tolist()):
            place, made = places[turn % 2], made + 1
            if call in place.agreements:
                test = place.agreements[call].meaning.test
                hands[test].append(deal[(SEATS.index(dealer) + turn) % 4])
            else:
                passed += call == PASS and place.must_bid
            places = [place.after(call) for place in places]
    return (
        passed + sum((~fits(test, np.array(some))).sum() for test, some in hands.items())
    ) / made


def _scores(boards: pl.DataFrame) -> np.ndarray:
    """Return North-South's scores, double dummy."""
    contracts = np.array([CONTRACTS.index(contract) for contract in boards["contract"]])
    is_theirs = boards["declarer"].is_in(["E", "W"]).fill_null(False).to_numpy()
    who = np.array([VULNERABILITIES.index(each) for each in boards["vulnerable"]])
    points = score(
        contracts, boards["dd_tricks"].fill_null(0).to_numpy(), who >> is_theirs & 1 == 1
    )
    return np.where(is_theirs, -points, points)


def _as_boards(records: pl.DataFrame) -> list[PlayedBoard]:
    """Return the boards, turned so that North deals."""
    dealers = np.array([SEATS.index(dealer) for dealer in records["dealer"]])
    boards = []
    for deal, dealer, record in zip(
        turned(holdings(records), dealers, to=NORTH), dealers, records.rows(named=True), strict=True
    ):
        vulnerable = {"NS": "EW", "EW": "NS"} if dealer % 2 else {}
        boards.append(
            PlayedBoard(
                deal,
                record["auction"],
                vulnerable.get(record["vulnerable"], record["vulnerable"]),
                CONTRACTS.index(record["contract"]),
                (SEATS.index(record["declarer"]) - dealer) % 4,
                record["lead"] or "",
            )
        )
    return boards


def _losses(view: str, system: str, board: PlayedBoard) -> list[float]:
    """Return the mean log loss of the unseen cards' seats, and of one hand's lengths."""
    rows = located(board, view, system=system, n=4000).filter("happened")
    return [-rows.filter(kind=kind)["probability"].log().mean() for kind in ("card", "length")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=20_000, help="a fifth of them play matches")
    parser.add_argument("--boards", type=int, default=600, help="of WBridge5's, to locate")
    parser.add_argument("--sequences", type=int, help="try only so many of each kind")
    parser.add_argument("--solved", help="deals with double-dummy tables, for the matches")
    arguments = parsed(parser, PARTS)
    warnings.simplefilter("ignore", pbntools.PbnToolsWarning)
    return report(Checks(arguments), arguments.parts)


if __name__ == "__main__":
    sys.exit(main())
