"""Deals that fit an auction or a condition, as records."""

from dataclasses import replace
from functools import partial
from typing import Any, Unpack

from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.output import PathLike
from pbntools.core.records import Records, Stream
from pbntools.core.seeds import seed_or_new
from pbntools.core.words import counted
from pbntools.dealing.constrained import ConstrainedDeals
from pbntools.dealing.request import Request
from pbntools.dealing.riffles import MOST_RIFFLES
from pbntools.dealing.sampler import Sampler
from pbntools.exact.hands import completions
from pbntools.models.bidder import Bidder
from pbntools.position.options import PositionOptions, checked_position, given_options
from pbntools.query.condition_parser import parse
from pbntools.query.predeal import Predeal, predealt
from pbntools.query.selection import Filters, Selection


def simulate(
    n: int,
    records: Records | None = None,
    *,
    auction: str | None = None,
    where: str | None = None,
    predeal: Predeal = None,
    seed: int | None = None,
    vulnerable: str | None = None,
    position: int | None = None,
    riffles: int | None = None,
    aggression: float | str = 0.0,
    system: str = "natural",
    model: PathLike | None = None,
    **known: Unpack[PositionOptions],
) -> Stream:
    """`n` random deals, as records.

    Every deal that fits `where` and holds the `predeal` cards (`"south SAQ542, HKJ87"`) is equally
    likely. Dealer and vulnerability follow the board number, unless `vulnerable` is `none`, `we`
    (North-South), `they` or `both`.

    With an `auction` pattern, deals come in proportion to the chance that the bidding model bids
    them so, and carry that auction. South is the first of our side to bid. `position` (the seat
    that opens) applies only then, and `aggression`, `system` and `model` only to calls.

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
    filters: Filters = {"where": where, "vulnerable": vulnerable, "position": position}
    selection, cards = Selection.checked(filters, auction), predealt(predeal)
    table = checked_position(records, known, vulnerable=vulnerable, predealt=cards)
    beyond_cards = (
        ["SOURCE"]
        if records is not None
        else [f"--{o}" for o in given_options(known) if o != "hand"]
    )
    model_options: dict[str, Any] = {"aggression": aggression, "system": system, "model": model}

    if auction is not None:
        if beyond_cards:
            raise UsageError(
                f"-a lays out its own table, so it cannot go with {beyond_cards[0]}. "
                "For your own position, give --dealer and --calls in place of -a."
            )
        bidder = Bidder.checked(**model_options)
        request = Request.checked(selection, cards=table.cards, bidder=bidder)
        remark(f"The bidding model's {auction}: {request.setting}.")
    else:
        _refuse_idle_options(position, model_options, has_calls=bool(table.auction.calls))
        if given_options(known):
            request = Request.at(table, parse(where) if where else None, **model_options)
        else:
            request = Request.checked(selection, cards=cards)

    if riffles is not None:
        if beyond_cards:
            raise UsageError(f"--riffles shuffles the whole pack, so leave out {beyond_cards[0]}.")
        if request.bidding or request.position or request.cards.any():
            raise UsageError(
                "--riffles shuffles the whole pack, so it cannot go with an auction or known "
                "cards. Use --where, or deal first and run 'pbntools bid' on the deals."
            )
        request = replace(request, riffles=whole_number(riffles, "--riffles", most=MOST_RIFFLES))

    sampler = Sampler(request)
    at_most: float = completions(request.cards)
    if isinstance(sampler.proposal, ConstrainedDeals):
        at_most = sampler.proposal.at_most
    if n - 1 > at_most / 50:
        warn(f"At most {counted(round(at_most), 'different deal')} can fit, so expect repeats.")
    return Stream(partial(sampler.blocks, n=n, seed=seed))


def _refuse_idle_options(
    position: int | None, model_options: dict[str, Any], *, has_calls: bool
) -> None:
    usual = {"aggression": 0, "system": "natural", "model": None}
    idle = [name for name, value in model_options.items() if value != usual[name] and not has_calls]
    if position is not None and has_calls:
        raise UsageError("The calls say which seat opens. Leave out --position.")
    if idle := ["position"] * (position is not None) + idle:
        raise UsageError(f"--{idle[0]} is about the bidding. Give an auction too: -a 1H-2H-4H.")
