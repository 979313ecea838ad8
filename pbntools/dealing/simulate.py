"""Deals that fit an auction or a condition, as records."""

from functools import partial

from pbntools.arguments import whole_number
from pbntools.bidding.bidder import Bidder
from pbntools.dealing.constrained import ConstrainedDeals
from pbntools.dealing.request import Request
from pbntools.dealing.sampler import Sampler
from pbntools.errors import UsageError
from pbntools.notes import remark, warn
from pbntools.output import PathLike
from pbntools.query.predeal import Predeal, predealt
from pbntools.query.selection import Filters, Selection
from pbntools.records import Stream
from pbntools.seeds import seed_or_new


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
) -> Stream:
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
    n, seed = whole_number(n, "The number of deals", least=1), seed_or_new(seed)
    if not isinstance(where, str | None):
        raise UsageError("To simulate, give the condition as text, such as 'hcp(south) >= 15'.")
    filters: Filters = {"where": where, "vulnerable": vulnerable, "position": position}
    selection, cards, bidder = Selection.checked(filters, auction), predealt(predeal), None
    if auction is None:
        about_bidding = {
            "position": position is not None,
            "aggression": aggression != 0,
            "system": system != "natural",
            "model": model is not None,
        }
        if name := next((name for name, given in about_bidding.items() if given), None):
            raise UsageError(f"--{name} is about the bidding. Give an auction too: -a 1H-2H-4H.")
    elif cards.any():
        raise UsageError(
            "Cards cannot be predealt for an auction. "
            'Use a condition instead, such as --where "hascard(south, AS)".'
        )
    else:
        bidder = Bidder.checked(aggression=aggression, system=system, model=model)

    request = Request.checked(selection, cards=cards, bidder=bidder)
    sampler = Sampler(request)
    if auction is not None:
        remark(f"The bidding model's {auction}: {request.setting}.")
    if isinstance(proposal := sampler.proposal, ConstrainedDeals) and n - 1 > proposal.at_most / 50:
        warn(f"At most {proposal.at_most:,.0f} different deals fit, so expect some to be repeated.")
    return Stream(partial(sampler.blocks, n=n, seed=seed))
