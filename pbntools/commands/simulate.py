"""Deals that fit an auction or a condition, as records."""

from functools import partial
from typing import Unpack

from pbntools.analysis.call_readings import AuctionReading, reading_of
from pbntools.board.board import Position
from pbntools.board.position import checked_position
from pbntools.bridge.calls import CALLS
from pbntools.bridge.seats import seat_name
from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records, Stream
from pbntools.core.seeds import seed_or_new
from pbntools.core.words import counted
from pbntools.dealing.by_auction import request_for
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.constrained import ConstrainedDeals, RandomRequest
from pbntools.dealing.request import Request
from pbntools.dealing.riffles import MOST_RIFFLES, RiffleRequest
from pbntools.dealing.sampler import Sampler
from pbntools.exact.hands import completions
from pbntools.models.bidder import Bidder
from pbntools.options.lookup import given_of
from pbntools.options.spelling import command, option
from pbntools.options.table import (
    InferenceOptions,
    MeaningOptions,
    ModelOptions,
    PlayedDealOptions,
    PositionOptions,
)
from pbntools.query.condition_parser import parse
from pbntools.query.predeal import Predeal, predealt
from pbntools.query.selection import Selection


def simulate(
    n: int,
    records: Records | Position | None = None,
    *,
    auction: str | None = None,
    where: str | None = None,
    predeal: Predeal = None,
    seed: int | None = None,
    vulnerable: str | None = None,
    position: int | None = None,
    riffles: int | None = None,
    **known: Unpack[PlayedDealOptions],
) -> Stream:
    """Deal `n` random deals, as records.

    Every deal that fits `where` and holds the `predeal` cards (`"south SAQ542, HKJ87"`) is equally
    likely. Dealer and vulnerability follow the board number, unless `vulnerable` is `none`, `we`
    (North-South), `they` or `both`.

    With an `auction` pattern, deals come in proportion to the chance that the bidding model bids
    them so, and carry that auction. South is the first of our side to bid. `position` (the seat
    that opens) applies only then, and the options of the model only to calls.

    A position, given as for `locate`, takes the place of a pattern: its deals come by their chance.

    With `riffles`, the pack is gathered in tricks, riffled so many times, cut and dealt.

    >>> import pbntools
    >>> deals = pbntools.simulate(3, where="hcp(south) == 37", seed=1)
    >>> deals.select("board", "dealer", "vulnerable").rows()
    [('1', 'N', 'None'), ('2', 'E', 'NS'), ('3', 'S', 'EW')]
    """
    n, seed = whole_number(n, "The number of deals", least=1), seed_or_new(seed)
    if not isinstance(where, str | None):
        raise UsageError("To simulate, give the condition as text, such as 'hcp(south) >= 15'.")
    filters = {"where": where, "vulnerable": vulnerable, "position": position}
    selection, cards = Selection.checked(filters, auction), predealt(predeal)
    table = checked_position(records, known, vulnerable=vulnerable, predealt=cards)
    in_position = given_of(PositionOptions, known)
    beyond_cards = [option(name) for name in in_position if name != "hand"]
    if records is not None:
        beyond_cards = ["a position" if isinstance(records, Position) else "a record"]

    if not beyond_cards and (idle := given_of(InferenceOptions, known)):
        raise UsageError(
            f"{option(idle[0])} is about a position's play. Give {option('play')} too."
        )

    if given_of(MeaningOptions, known) and not table.auction.calls:
        raise UsageError(
            f"{option('means')} is about one auction. Give {option('dealer')} and "
            f"{option('calls')}, or put the meaning on a card for {option('system')}."
        )

    request: Request
    if auction is not None:
        if beyond_cards:
            raise UsageError(
                f"{option('auction')} lays out its own table, so it cannot go with "
                f"{beyond_cards[0]}. For your own position, give {option('dealer')} and "
                f"{option('calls')} in its place."
            )
        request = request_for(selection, Bidder.checked(**known), table.cards)
        remark(f"The bidding model's {auction}: {request.setting}.")
    else:
        _refuse_idle_options(position, known, has_calls=bool(table.auction.calls))
        if in_position or records is not None:
            request = PositionRequest.checked(table, parse(where) if where else None, known)
            _say_meanings(reading_of(request))
        else:
            request = RandomRequest.checked(selection, cards)

    if riffles is not None:
        shuffles = f"{option('riffles')} shuffles the whole pack"
        if beyond_cards:
            raise UsageError(f"{shuffles}, so leave out {beyond_cards[0]}.")
        if not isinstance(request, RandomRequest) or request.cards.any():
            raise UsageError(
                f"{shuffles}, so it cannot go with an auction or known cards. "
                f"Use {option('where')}, or deal first and run {command('bid')} on the deals."
            )
        riffles = whole_number(riffles, option("riffles"), most=MOST_RIFFLES)
        request = RiffleRequest(request.cards, request.selection, riffles)

    sampler = Sampler(request)
    at_most: float = completions(request.cards)
    if isinstance(sampler.proposal, ConstrainedDeals):
        at_most = sampler.proposal.at_most
    if n - 1 > at_most / 50:
        warn(f"At most {counted(round(at_most), 'different deal')} can fit, so expect repeats.")
    return Stream(partial(sampler.blocks, n=n, seed=seed))


def _say_meanings(reading: AuctionReading | None) -> None:
    """Say what the calls are taken to mean, since records have no page that would."""
    for each in reading.calls if reading else ():
        if not each.is_idle_pass:
            call = f"{seat_name(each.seat)}'s {CALLS[each.call]}"
            name = f"{each.name}: " if each.name else ""
            remark(f"{call} is taken to mean {name}{each.meaning} (from {each.source}).")


def _refuse_idle_options(
    position: int | None, known: PlayedDealOptions, *, has_calls: bool
) -> None:
    if position is not None and has_calls:
        raise UsageError(f"The calls say which seat opens. Leave out {option('position')}.")
    idle = given_of(ModelOptions, known) if position is None else ["position"]
    if known.get("infer"):  # A model also reads the play of a bare contract.
        idle = [name for name in idle if name != "model"]
    if idle and not has_calls:
        raise UsageError(
            f"{option(idle[0])} is about the bidding. Give an auction too: "
            f"{option('auction', '1H-2H-4H')}."
        )
