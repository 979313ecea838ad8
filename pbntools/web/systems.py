"""What a review or a practice board assumes of the two sides, fixed when it is begun."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from pbntools.models.bidder import Bidder
from pbntools.options.lookup import options_in
from pbntools.options.table import ModelOptions
from pbntools.web.forms import Form
from pbntools.web.library.cards import CardTexts, own_card

_CARD_OPTIONS = ("system", "opponents")


@dataclass(frozen=True)
class Systems:
    """It has its own copy of the user's cards, so that an edit changes no earlier verdict."""

    chosen: Mapping[str, Any]  # The options, with each card by its name.
    cards: CardTexts = ()

    @classmethod
    def of(cls, form: Form, cards: CardTexts) -> Self:
        names = {name: form.text_of(name) for name in form.given(*_CARD_OPTIONS)}
        is_own = not dict(cards).keys().isdisjoint(names.values())
        return cls(form.given("signals", "aggression") | names, cards if is_own else ())

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        return cls(stored["chosen"], tuple((name, text) for name, text in stored["cards"]))

    @property
    def options(self) -> dict[str, Any]:
        """Return them as the keywords of a command."""
        own = (name for name in _CARD_OPTIONS if self.chosen.get(name) in dict(self.cards))
        return {**self.chosen, **{name: own_card(self.chosen[name], self.cards) for name in own}}


BiddingOptions = tuple[tuple[str, Hashable], ...]


def of_bidding(options: Mapping[str, Any]) -> BiddingOptions:
    return tuple((name, options[name]) for name in options_in(ModelOptions) if name in options)


@lru_cache(maxsize=8)
def bidder_with(options: BiddingOptions) -> Bidder:
    """Return a bidder that is used again, since it remembers what it has worked out of a card."""
    return Bidder.checked(**dict(options))
