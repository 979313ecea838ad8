"""Whether the players' choices of card are evidence in a position, going by the user's options."""

from collections.abc import Mapping
from typing import Any

from pbntools.board.board import Position
from pbntools.core.arguments import one_of
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark, warn
from pbntools.models.bidder import Bidder
from pbntools.models.file import load, play_of
from pbntools.models.model import Model
from pbntools.models.play.reader import CardReader
from pbntools.models.play.signals import SIGNALS, UNTOLD
from pbntools.options.lookup import values_of
from pbntools.options.spelling import option
from pbntools.options.table import SignalOptions


def checked_reader(
    position: Position, bidder: Bidder | None, options: Mapping[str, Any]
) -> CardReader | None:
    """Return what reads the cards, or None if the play is to count by the textbook's rule alone."""
    infer, signals = options.get("infer"), checked_signals(options)
    if not isinstance(infer, bool | None):
        raise UsageError(f"{option('infer')} must be True, False or None, not {infer!r:.40}.")
    if not (bool(position.auction.calls) if infer is None else infer):
        if SIGNALS[signals] != UNTOLD:
            warn(f"No card is read as a signal without {option('infer', True)}.")
        return None
    if not position.played or len(position.unseen) < 2:
        return None
    if position.auction.dummy in position.unseen:
        if position.played[1:] or not bidder:
            (warn if infer else remark)(
                "Nothing is read into the choice of cards, since the players saw dummy and it is "
                "not given. Give dummy's hand too."
            )
        return None
    return reader_for(position, bidder.model if bidder else load(options.get("model")), signals)


def checked_signals(options: Mapping[str, Any]) -> str:
    """Return the defenders' method, as one of `SIGNALS`."""
    return one_of(values_of(SignalOptions, options)["signals"], option("signals"), SIGNALS)


def reader_for(position: Position, model: Model, signals: str) -> CardReader:
    """Return a model's reader of the cards. If there are calls, another network reads the lead."""
    has_read_the_lead = bool(position.auction.calls and model.leads)
    return CardReader(play_of(model), signals, from_turn=int(has_read_the_lead))
