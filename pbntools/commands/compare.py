"""`compare`: contracts or calls against each other."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal, Unpack

import numpy as np
import polars as pl

from pbntools.agreements.single_calls import next_calls_in, refuse_unmade
from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.bidding_on import endings
from pbntools.analysis.choices.every_deal import try_all_or_some
from pbntools.analysis.choices.figures import Experiment, Figures, Ranking, solved_deals
from pbntools.analysis.choices.trials import Choices, Trials, our_scores, try_out
from pbntools.board.board import Auction, Position
from pbntools.board.position import checked_position
from pbntools.board.typed import typed_calls
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import Holdings
from pbntools.bridge.contracts import CONTRACTS, NO_CONTRACT, PASSED_OUT, Contracts
from pbntools.bridge.play import TRICKS
from pbntools.bridge.scoring import IMP_STEPS, imps
from pbntools.bridge.seats import NOBODY, SEATS, Seats, seat_name, side
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.output import PathLike
from pbntools.core.records import Records
from pbntools.core.seeds import seed_or_new
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.doubts import warn_of_choices
from pbntools.formats.writing import check_output, write
from pbntools.models.bidder import Bidder
from pbntools.options.spelling import option
from pbntools.options.table import DealOptions
from pbntools.query.condition_parser import parse
from pbntools.query.typed_names import choices_in, contract_in
from pbntools.solver.solver import solve_contracts

MOST_CHOICES = 20
_CONTRACTS_LISTED = 3


@dataclass(frozen=True, kw_only=True)
class CompareAnswer(Answer):
    """Contracts or calls, tried on the same deals."""

    kind: ClassVar[Literal["compare"]] = "compare"
    marks = ("choice", "imps", "contracts", "verdict")
    lost = "The position, any condition or warning, and the example deals"
    alike, key = ("deals",), "choice"

    ranking: Ranking | None = None  # A copy has none.

    def both_declare(self) -> list[bool]:
        """Return for each choice whether its figures may mix our contracts with theirs."""
        if self.ranking is None:
            return [":" not in choice for choice in self.frame["choice"]]
        by_choice = self.ranking.trials.declarers.T
        return [len(set(side(seats[seats != NOBODY]))) > 1 for seats in by_choice]

    def solved_deals(self) -> pl.DataFrame:
        """Return the deals as records, with each choice's contract and score in a tag."""
        assert self.ranking is not None
        trials, names = self.ranking.trials, self.ranking.names
        texts = [
            [
                f"{name} {contract} {points}"
                for name, contract, points in zip(names, *row, strict=True)
            ]
            for row in zip(_reached(trials), trials.scores.tolist(), strict=True)
        ]
        return solved_deals(trials, "Choices", texts)


def compare(
    choices: str | Sequence[str],
    records: Records | Position | None = None,
    *,
    where: str | None = None,
    vulnerable: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    save_deals: PathLike | None = None,
    cluster: str | None = None,
    **known: Unpack[DealOptions],
) -> CompareAnswer:
    """Compare contracts or calls with each other, in a position as `locate` takes one.

    `"3NT:N"` is a final contract and its declarer. A bare call, such as `"P"` or `"2NT"`, is made
    now, and the model bids on for all four. Each `choice` is tried double dummy on the same deals:
    `n` of them, or else as many as its `verdict` needs. It needs endplay.

    `makes` and `tricks` are declarer's, whoever that is. `score` is for the side of the first hand,
    and so are `imps`, against the first choice, and `matchpoints`, against the other choices. Each
    has `_low` and `_high` columns. `contracts` lists those most often reached. Where only a few
    deals fit, each is tried once, and both ends of an interval are its figure.

    `save_deals` names a file for the solved deals, and `cluster` a Dask scheduler to solve them.

    >>> import pbntools
    >>> hands = ["south AKQJT9.A2.A32.A2", "north 8765.K43.K54.K43"]
    >>> pbntools.compare(["4S:S", "6S:S"], hand=hands, n=12, seed=1)["imps"].to_list()
    [0.0, 11.0]
    """
    seed, condition = seed_or_new(seed), None if where is None else parse(where)
    if save_deals is not None:
        check_output(save_deals)
    position = checked_position(records, known, vulnerable=vulnerable)
    if position.tricks:
        raise UsageError(
            "Contracts and calls are compared before any play. Leave out "
            f"{option('play' if records is None else 'after')}."
        )
    if known.get("contract"):
        raise UsageError(f"Give the contracts to compare as choices, without {option('contract')}.")
    position = position.to_score()
    auctions = _auctions(choices, position)
    bids_on = any(auction.calls for auction in auctions)
    request = PositionRequest.checked(position, condition, known, bids_on=bids_on)
    calls = [auction.calls[-1] for auction in auctions if auction.calls]
    refuse_unmade(set(next_calls_in(position.auction, known.get("means"))) - set(calls))
    if request.bidder:
        warn_of_choices(position, request.bidder, calls)
    tried = _choices(auctions, position, request.bidder)
    as_answer = partial(_answer, auctions, tried, Experiment.of(request, where, seed, calls))
    if any(auction.contract == NO_CONTRACT for auction in auctions):  # The model's calls vary.
        answer = try_out(request, tried, n, seed, cluster, partial(as_answer, is_exact=False))
    else:
        answer = try_all_or_some(request, tried, n, seed, cluster, as_answer)
    if save_deals is not None:
        write(answer.solved_deals(), save_deals)
    return answer


def _answer(
    auctions: list[Auction], tried: Choices, experiment: Experiment, trials: Trials, is_exact: bool
) -> CompareAnswer:
    figures = Figures(trials, tried, is_exact=is_exact)
    frame = pl.DataFrame(
        {
            "choice": tried.names,
            **figures.makes("makes"),
            **figures.tricks(),
            **figures.score(),
            **figures.imps(against=0),
            **figures.matchpoints(),
            "deals": len(trials.scores),
            "contracts": [_commonest(reached) for reached in zip(*_reached(trials), strict=True)],
            "verdict": trials.verdicts,
        }
    ).fill_nan(None)
    passes_out = pl.Series([auction.contract == PASSED_OUT for auction in auctions])
    frame = frame.with_columns(
        pl.when(~passes_out).then(end).otherwise(0.0) for end in ("score_low", "score_high")
    )
    return CompareAnswer(frame, ranking=figures.ranking(experiment))


def _auctions(choices: str | Sequence[str], position: Position) -> list[Auction]:
    """Return each choice as the auction that it makes: one more call, or else just a contract."""
    given = [choices] if isinstance(choices, str) else choices
    if not isinstance(given, Sequence) or not all(isinstance(text, str) for text in given):
        raise UsageError(f'The choices are text, such as ["3NT:N", "4S:N"], not {choices!r:.60}.')
    texts = choices_in(" ".join(given))  # A shell parts the words of "3NT by North".
    if not 1 <= len(texts) <= MOST_CHOICES:
        raise UsageError(f"Give from 1 to {MOST_CHOICES} choices, such as 3NT:N 4S:N.")
    auctions = [_auction(text, position) for text in texts]
    auction, times = Counter(auctions).most_common(1)[0]
    if times > 1:
        raise UsageError(f"{_name(auction)} is among the choices twice. Give it once.")
    return auctions


def _auction(text: str, position: Position) -> Auction:
    typed = contract_in(text)
    if typed and typed.declarer is not None:
        return Auction(NOBODY, (), CONTRACTS.index(typed.name), typed.declarer)
    if ":" in text or (typed and typed.name.endswith("X")):
        raise UsageError(
            f"{text!r:.30} is not a contract and its declarer. Write it as 4S:S or 3NTX by North."
        )
    return _with_call(typed.name if typed else text, position)


def _with_call(text: str, position: Position) -> Auction:
    so_far = position.auction
    if so_far.dealer == NOBODY or so_far.contract != NO_CONTRACT:
        cause = "no dealer is given"
        if so_far.contract != NO_CONTRACT:
            cause = f"the auction is over. Cut it short, in a record with {option('at_call')}"
        raise UsageError(
            f"{text[:20]!r} would be a call made now, but {cause}. "
            "For a contract, add its declarer, as in 4S:N."
        )
    caller = so_far.seat_at(len(so_far.calls))
    if side(caller) != side(position.seat):
        name = seat_name(caller)
        raise UsageError(
            f"{text[:20]!r} would be a call made now, but it is {name}'s turn. "
            f"Let the auction stop at your side's turn, or take {name}'s seat."
        )
    if caller in position.unseen and position.seat not in position.unseen:
        warn(f"It is {seat_name(caller)}'s turn, so the calls compared are partner's.")
    calls = typed_calls(text, so_far.dealer, so_far.calls)
    if len(calls) != len(so_far.calls) + 1:
        raise UsageError(f"{text[:20]!r} is not one call. Give a choice such as P, 2NT or 4S:N.")
    return Auction.of_calls(so_far.dealer, calls)


def _name(auction: Auction) -> str:
    return (
        CALLS[auction.calls[-1]] if auction.calls else _contract(auction.contract, auction.declarer)
    )


def _contract(contract: int, declarer: int) -> str:
    return "Pass" if contract == PASSED_OUT else f"{CONTRACTS[contract]}:{SEATS[declarer]}"


def _choices(auctions: list[Auction], position: Position, bidder: Bidder | None) -> Choices:
    assert position.vulnerability is not None
    vulnerability = position.vulnerability

    def outcomes(deals: Holdings, rng: np.random.Generator) -> tuple[Contracts, Seats]:
        return endings(auctions, vulnerability, bidder, deals, int(rng.integers(1 << 62)))

    names = [_name(auction) for auction in auctions]
    return Choices(names, outcomes, solve_contracts, len(names), _largest_swing(auctions, position))


def _largest_swing(auctions: list[Auction], position: Position) -> int:
    if any(auction.contract == NO_CONTRACT for auction in auctions):
        return len(IMP_STEPS)
    contracts, declarers = np.array([(a.contract, a.declarer) for a in auctions]).T[..., None]
    extremes = our_scores(position, contracts, declarers, np.array([0, TRICKS]))
    return max(int(imps(np.ptp(extremes))), 1)


def _reached(trials: Trials) -> list[list[str]]:
    """Return the contract and its declarer, by (deal, choice)."""
    rows = zip(trials.contracts.tolist(), trials.declarers.tolist(), strict=True)
    return [list(map(_contract, contracts, declarers)) for contracts, declarers in rows]


def _commonest(reached: Sequence[str]) -> str:
    """List the contracts most often reached, as in `4S:N 61%, 3S:N 30%`."""
    counts = Counter(reached).most_common(_CONTRACTS_LISTED)
    shares = [(name, count / len(reached)) for name, count in counts]
    return ", ".join(f"{name} {share:.0%}" for name, share in shares if share >= 0.005)
