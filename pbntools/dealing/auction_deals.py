"""Deals drawn in proportion to the chance that the model bids them as a pattern says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.bidding.bidder import Bidder
from pbntools.bidding.features import Tables
from pbntools.bidding.styles import NATURAL, Numbers
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import FIRST_BID, NO_CALL, Calls
from pbntools.bridge.cards import Holdings
from pbntools.bridge.seats import NORTH, PARTNER, SEATS, SOUTH
from pbntools.dealing.dealer import check_count, generator
from pbntools.dealing.four_hands import WEIGHTS, FourHands
from pbntools.dealing.routes import PASSED_OUT, Plan, plans, routes
from pbntools.errors import RefusalError, warn
from pbntools.output import PathLike
from pbntools.query.filters import Filters, condition, vulnerable_index
from pbntools.query.matching import fits, our_side, selection
from pbntools.query.patterns import ALL, CONTESTED, RANDOM, Pattern, parse
from pbntools.records import Stream, auction_columns, from_deals, named
from pbntools.schema import MODEL

# Fewer records of an auction than these, in all and by natural bidders, earn a warning.
THIN, THIN_NATURAL = 20, 5

_ORDINALS = ("first seat", "second seat", "third seat", "fourth seat", "passed out")
_WHO = ("nobody", "our side", "their side", "both sides")

# Effort is counted in attempts at a deal, some millions a second. It is not timed, so that a
# seed succeeds or fails alike on every machine.
_EFFORT_OF_A_RECORD = _EFFORT_OF_A_CALL = 10
_FAIR_TRIAL = 10_000_000
_MOST_EFFORT = 3_000_000_000
_MOST_ATTEMPTS = 1 << 16

_NO_BIDDING = Plan(SOUTH, (), 0, (frozenset(), frozenset()))


def auction_deals(
    pattern: str,
    n: int,
    *,
    seed: int | None = None,
    aggression: float | str = 0.0,
    system: str = "natural",
    model: PathLike | None = None,
    vulnerable: str | None = None,
    position: int | None = None,
    where: str | pl.Expr | None = None,
) -> Stream:
    """`n` independent records. Our side is North-South, and the first of us to bid is South."""
    parsed = parse(pattern)
    n = check_count(n)
    generator(seed)
    filters: Filters = {"where": where, "vulnerable": vulnerable, "position": position}
    wanted = selection(pattern, filters)
    assert wanted is not None
    bidder = Bidder.checked(aggression=aggression, system=system, model=model)
    vulnerability = vulnerable_index(vulnerable or "none")

    if parsed.keyword == RANDOM:
        possible = []
        wanted = condition({"where": where})  # No auction, so no position.
    else:
        possible = _plans(parsed, _position(parsed, position), bidder)
        _warn_if_thin(parsed, bidder)
        if not parsed.keyword:
            # One such as `P|1C-1S` fits some auctions twice, once for each side.
            wanted &= our_side(parsed) == NORTH

    def produce(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        # Not made sooner, since a study may hold a hundred streams in waiting.
        sources = _sources(parsed, possible, vulnerability, bidder)
        return _records(pattern, sources, bidder, wanted, n, seed, columns)

    return Stream(produce)


def setting(pattern: str, *, vulnerable: str | None = None, position: int | None = None) -> str:
    """Where the simulated table stands, in words: `first seat, nobody vulnerable`."""
    parsed = parse(pattern)
    who = f"{_WHO[vulnerable_index(vulnerable or 'none')]} vulnerable"
    if parsed.keyword == RANDOM:
        return who
    return f"{_ORDINALS[_position(parsed, position) - 1]}, {who}"


def _position(pattern: Pattern, position: int | None) -> int:
    """The position asked for, or else the earliest that the pattern allows."""
    condition({"position": position})
    possible = [seat for seat in range(1, PASSED_OUT + 1) if plans(pattern, seat)]
    if position is None or position in possible:
        return int(position or possible[0])
    others = " or ".join(str(seat) for seat in possible if seat != PASSED_OUT)
    raise RefusalError(
        f"{pattern.text} cannot be opened in {_ORDINALS[position - 1]}. "
        + (f"Give position {others}, or none." if others else "Leave the position out.")
    )


@dataclass(frozen=True)
class _Source:
    """The deals that begin with certain calls. With a `table`, the model bids on from there."""

    hands: FourHands
    plan: Plan
    vulnerability: int
    calls: tuple[int, ...]
    table: Tables | None

    def attempt(
        self, count: int, bidder: Bidder, rng: np.random.Generator
    ) -> tuple[Holdings, Calls, int]:
        """The deals that were kept, their auctions, and the effort that they cost."""
        deals = self.hands.attempt(count, rng)
        calls = np.tile(np.array(self.calls, dtype=np.int8), (len(deals), 1))
        if self.table is None:
            return deals, calls, count
        turn = len(self.calls)
        rest, finished = bidder.bid_out(
            deals,
            np.full(len(deals), self.plan.dealer + turn),
            self.table,
            np.zeros(len(deals), dtype=np.intp),
            rng,
            lambda later: self.plan.allowed(turn + later, self.calls),
        )
        effort = count + _EFFORT_OF_A_CALL * int((rest != NO_CALL).sum())
        return deals[finished], np.hstack([calls, rest])[finished], effort


def _plans(pattern: Pattern, position: int, bidder: Bidder) -> list[Plan]:
    possible = plans(pattern, position, opponents_act=not bidder.opponents_never_act)
    if bidder.opponents_never_act and (not possible or pattern.keyword == CONTESTED):
        raise RefusalError(
            f"In {pattern.text} the opponents act, but with aggression 'never' they always pass. "
            "Give an uncontested pattern, or a number such as -1 for timid opponents."
        )
    return possible


def _sources(
    pattern: Pattern, possible: Sequence[Plan], vulnerability: int, bidder: Bidder
) -> list[_Source]:
    if pattern.keyword == RANDOM:
        return [_Source(FourHands(np.ones(WEIGHTS)), _NO_BIDDING, vulnerability, (), None)]
    # For these words "we" are whoever declares, which is not known until the bidding is over.
    either_side = pattern.keyword in (ALL, CONTESTED) and vulnerability in (1, 2)
    sources = [
        _Source(
            FourHands(route.weights),
            plan,
            vulnerable,
            route.calls,
            None if route.table.finished[0] else route.table,
        )
        for plan in possible
        for vulnerable in ((1, 2) if either_side else (vulnerability,))
        for route in routes(plan, vulnerable, bidder)
    ]
    if not any(source.hands.mass for source in sources):
        raise RefusalError(
            f"The model never bids {pattern.text} here. Check the pattern, or try another position."
        )
    return sources


def _warn_if_thin(pattern: Pattern, bidder: Bidder) -> None:
    if pattern.keyword:
        return
    experience = bidder.model.experience
    seen, natural = experience.filter(fits(pattern)).select("records", "natural").sum().row(0)
    of_this_style = bidder.style == NATURAL
    if seen < THIN or (of_this_style and natural < THIN_NATURAL):
        warn(
            f"Thin support: {pattern.text} occurs {seen:,} time{'s' * (seen != 1)} in the "
            f"{experience['records'].sum():,} auctions that the model learned from"
            + (f", {natural:,} of them by natural bidders" if seen and of_this_style else "")
            + ". It is guessing from auctions like it, so look at some deals before trusting it."
        )


def _records(
    text: str,
    sources: Sequence[_Source],
    bidder: Bidder,
    wanted: pl.Expr | None,
    n: int,
    seed: int | None,
    columns: Sequence[str],
) -> Iterator[pl.DataFrame]:
    rng = generator(seed)
    mass = np.array([source.hands.mass for source in sources])
    needed = list(dict.fromkeys([*columns, *([] if wanted is None else wanted.meta.root_names())]))
    made = attempts = effort = 0
    while made < n:
        count = int(np.clip(1.1 * (n - made) * (attempts + 1) / (made + 1), 200, _MOST_ATTEMPTS))
        drawn = []
        for source, share in zip(sources, rng.multinomial(count, mass / mass.sum()), strict=True):
            if share:
                deals, calls, cost = source.attempt(share, bidder, rng)
                drawn.append(_block(source, deals, calls, needed))
                effort += cost + _EFFORT_OF_A_RECORD * len(deals)
        block = pl.concat(drawn)
        block = block if wanted is None else block.filter(wanted)
        block = block[rng.permutation(block.height)[: n - made]]
        if block.height:
            boards = pl.int_range(made + 1, made + block.height + 1, eager=True)
            yield block.with_columns(board=boards.cast(pl.String))
        made, attempts = made + block.height, attempts + count
        if made < n and effort > _FAIR_TRIAL:
            _give_up_if_hopeless(text, n, made, attempts, effort)


def _block(source: _Source, deals: Holdings, calls: Calls, columns: Sequence[str]) -> pl.DataFrame:
    dealers: Numbers = np.full(len(deals), source.plan.dealer)
    bidding: dict[str, pl.Series | str | None] = {}
    if calls.shape[1]:
        # Partners change places where that makes South the first of us to bid.
        seats = (source.plan.dealer + np.arange(calls.shape[1])) % 4
        first = seats[((calls >= FIRST_BID) & (seats % 2 == NORTH)).argmax(axis=1)]
        turned = first == NORTH
        deals = np.where(turned[:, None, None], np.roll(deals, PARTNER, axis=1), deals)
        dealers = dealers + PARTNER * turned
        bidding = {**auction_columns(calls, dealers), "auction_origin": MODEL}
    vulnerable = VULNERABILITIES[source.vulnerability]
    return from_deals(
        deals, columns, dealer=named(SEATS, dealers), vulnerable=vulnerable, **bidding
    )


def _give_up_if_hopeless(text: str, n: int, made: int, attempts: int, effort: int) -> None:
    if not made:
        raise RefusalError(
            f"No deal fitted {text} in {attempts:,} attempts: it is impossible or too rare. "
            "Loosen the condition, or give a commoner auction."
        )
    each = effort / made
    if each > 2000 and each * n > _MOST_EFFORT:
        raise RefusalError(
            f"Only {made:,} of {attempts:,} attempts fitted {text}: too rare to make {n:,}. "
            f"Ask for {float(f'{_MOST_EFFORT / each / 2:.1g}'):,.0f} or fewer, or loosen the "
            "pattern or condition."
        )
