"""What one declarer did in one suit, in words, up to the point where no guess was left.

The table is turned so that North has the first holding, and ranks are those of the combination as
typed, in which small cards are the lowest. So like plays get like words.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pbntools.analysis.suit_play.words import RANK_NAMES
from pbntools.bridge.cards import ranks_in
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST, seat_name

# How the story of a suit ends. Only a line that was played out is judged.
PLAYED_OUT, CLAIMED, DISTURBED, UNRECORDED = "played out", "claimed", "disturbed", "not recorded"
NO_GUESS = "no guess"  # The suit is settled before a card is played.
ENDINGS = (PLAYED_OUT, CLAIMED, DISTURBED, UNRECORDED, NO_GUESS)

# What a hand may play in place of a card of the suit. Both are under every rank.
RUFF, DISCARD = -1, -2


class SuitCard(NamedTuple):
    seat: int
    rank: int  # As typed, or `RUFF` or `DISCARD`.
    real_rank: int

    @property
    def is_ours(self) -> bool:
        return self.seat in (NORTH, SOUTH)


Trick = Sequence[SuitCard]


@dataclass
class RealLine:
    """It follows the suit trick by trick, as if declarer used no small card of it elsewhere."""

    hands: list[int]  # The holdings that are left, by seat.
    their_small_cards: int  # Those that the defenders have left, by their real ranks.
    target: int  # The tricks that are wanted from the suit.
    steps: list[str] = field(default_factory=list)
    start: str = ""  # The first step, without what the defenders then showed.
    lost: int = 0  # The rounds that the defenders have won.
    is_marked: bool = False  # Whether a show-out, or a finesse that won, has placed the cards.
    first_leader: int = SOUTH
    spent: Counter[int] = field(default_factory=Counter)  # By seat, small cards used elsewhere.
    disturbance: str = ""

    def follow(self, tricks: Iterable[Trick]) -> str:
        """Go through the tricks that have a card of the suit, and return one of `ENDINGS`."""
        for trick in tricks:
            if self.is_settled or self.disturbance:
                break
            if trick[0].rank < 0:
                self._other_suit_led(trick)
            elif len(trick) == 4:
                self._round(trick)
        return DISTURBED if self.disturbance else PLAYED_OUT if self.is_settled else CLAIMED

    def in_words(self, ending: str) -> str:
        if ending == DISTURBED:
            return self.disturbance
        steps = [
            step.removeprefix("cash ") if before.startswith("cash ") else step
            for before, step in zip(["", *self.steps], self.steps, strict=False)
        ]
        if ending == CLAIMED:
            steps.append("claim" if steps else "claim before the suit is played")
        return capitalised(", then ".join(steps))

    @property
    def _theirs(self) -> int:
        return self.hands[WEST] | self.hands[EAST]

    @property
    def is_settled(self) -> bool:
        """Tell whether no guess is left, or all can see that the tricks are there or are gone."""
        north, south, theirs = self.hands[NORTH], self.hands[SOUTH], self._theirs
        rounds_left = max(north.bit_count(), south.bit_count())
        masters = min(((north | south) >> theirs.bit_length()).bit_count(), rounds_left)
        wanted = self.target - (len(self.steps) - self.lost)
        is_decided = not masters < wanted <= rounds_left
        return is_decided or self.is_marked or _has_no_guess(north, south, theirs)

    def _above(self, rank: int) -> int:
        """Count the defenders' cards that beat this rank. Cards with the same count are equals."""
        return (self._theirs >> rank + 1).bit_count()

    def _is_low(self, rank: int) -> bool:
        return rank < 0 or self._above(rank) == self._theirs.bit_count()

    def _other_suit_led(self, trick: Trick) -> None:
        for card in trick:
            if card.rank >= 0 and not card.is_ours:
                self.disturbance = "A defender ruffs with the suit, or discards it"
            elif card.rank >= 0 and not self._is_low(card.rank):
                self.disturbance = "Declarer ruffs with a high card of the suit, or discards one"
            elif card.rank >= 0:
                self.spent[card.seat] += 1

    def _has_run_out(self, seat: int) -> bool:
        """Tell whether a hand lacks a small card that it would have, had it used none elsewhere."""
        return 0 < self.spent[seat] >= sum(map(self._is_low, ranks_in(self.hands[seat])))

    def _round(self, played: Trick) -> None:
        best = max(card.rank for card in played if card.is_ours)
        if any(card.is_ours and card.rank == RUFF for card in played):
            self.disturbance = "Declarer ruffs the suit"
        elif self._has_run_out(NORTH) or self._has_run_out(SOUTH):
            self.disturbance = "Declarer ruffs with a hand's last small card, or discards it"
        elif self._is_low(best) and self._is_played_to_win(played):
            self.disturbance = "A small card is finessed, or wins"
        if not self.disturbance:
            self._take_in([self._as_spoken(card) for card in played])

    def _take_in(self, trick: Trick) -> None:
        """Put one round into words, and take its cards from the hands."""
        best = max(card.rank for card in trick if card.is_ours)
        step = self._our_lead(*trick[:3]) if trick[0].is_ours else self._their_lead(trick, best)
        is_won = best == max(card.rank for card in trick)
        news, theirs = self._news(trick, is_won), self._theirs
        is_a_finesse, is_a_duck = self._is_a_finesse(trick, best), self._is_low(best)
        is_news = is_won and self._promotes(max(card.rank for card in trick if not card.is_ours))
        if not self.steps:
            self.start, self.first_leader = step, trick[0].seat
        for card in trick:
            self.hands[card.seat] &= ~_mask(card.rank)
            self.their_small_cards &= ~_mask(card.real_rank)
        self.steps.append(step)
        self.lost += not is_won
        has_shown_out = any(card.rank < 0 and not card.is_ours for card in trick)
        self.is_marked = has_shown_out or (is_a_finesse and is_won)

        # A line says so if the defenders' cards cut it short, or change what comes next. Its last
        # play must not, or it would be parted into the times that it worked and that it did not.
        after_small_cards = theirs & ~sum(map(_mask, ranks_in(theirs)[:2]))
        north, south = self.hands[NORTH], self.hands[SOUTH]
        was_due_to_end = is_a_finesse or is_a_duck or _has_no_guess(north, south, after_small_cards)
        if "(" not in step and (not was_due_to_end if self.is_settled else is_news):
            self.steps[-1] += f" ({news})"

    def _promotes(self, rank: int) -> bool:
        """Tell whether a defender's card is above one of ours that could take a trick."""
        ours = ranks_in(self.hands[NORTH] | self.hands[SOUTH])
        return any(own < rank and not self._is_low(own) for own in ours)

    def _is_a_finesse(self, trick: Trick, best: int) -> bool:
        """Tell whether our best card, which is under a master of ours, gives last hand a chance."""
        ours = self.hands[NORTH] | self.hands[SOUTH]
        has_a_master = ours.bit_length() > self._theirs.bit_length()
        is_winning = best == max(card.rank for card in trick[:3]) and not trick[3].is_ours
        return has_a_master and is_winning and self._above(best) > 0 and not self._is_low(best)

    def _is_played_to_win(self, played: Trick) -> bool:
        """Tell whether a card that we count as low really won, or could lose only to an honour.

        To leave out only those that win would make such finesses look worse than they are.
        """
        early, last = (
            max(cards, key=lambda card: card.real_rank) for cards in (played[:3], played)
        )
        beats_small_cards = early.real_rank >= self.their_small_cards.bit_length()
        return last.is_ours or (early.is_ours and not played[3].is_ours and beats_small_cards)

    def _as_spoken(self, card: SuitCard) -> SuitCard:
        """Return the top of the card's equals in its hand, which is how a player would name it."""
        if card.rank < 0 or not card.is_ours:
            return card
        held = ranks_in(self.hands[card.seat])
        return card._replace(rank=max(r for r in held if self._above(r) == self._above(card.rank)))

    def _our_lead(self, lead: SuitCard, second: SuitCard, third: SuitCard) -> str:
        led, best = self._ours(lead.rank), max(lead.rank, third.rank)
        opposite = [rank for rank in ranks_in(self.hands[third.seat]) if not self._is_low(rank)]
        if not self._above(lead.rank):
            is_unblocked = self._above(third.rank) and not self._is_low(third.rank)
            return f"cash {led}" + (
                f" and unblock {self._ours(third.rank)}" if is_unblocked else ""
            )

        # Second hand may take the choice away, and then nothing shows what declarer meant to do.
        start = f"low from {seat_name(lead.seat)}" if led == "low" else f"lead {led}"
        if second.rank < 0 and opposite:
            return f"{start} ({seat_name(second.seat)} shows out)"
        if second.rank > lead.rank and led != "low":
            return f"{start} ({seat_name(second.seat)} covers)"
        if second.rank > lead.rank and opposite and second.rank > opposite[0]:
            return f"{start} ({seat_name(second.seat)} plays {self._their_card(second.rank)})"

        if led != "low" and self._above(best) < self._above(lead.rank):
            return f"lead {led} to {self._ours(best)}"
        if not self._above(best):
            return f"cash {self._ours(best)}"
        if self._is_low(best):
            return "duck a round" if third.rank >= 0 else start
        if led == "low":
            return f"low to {self._ours(best)}"
        can_overtake = opposite and self._above(opposite[-1]) < self._above(lead.rank)
        return f"run {led}" if can_overtake else start

    def _their_lead(self, trick: Trick, best: int) -> str:
        return f"play {self._ours(best)} on {seat_name(trick[0].seat)}'s lead"

    def _news(self, trick: Trick, is_won: bool) -> str:
        lowest, highest = sorted(card.rank for card in trick if not card.is_ours)
        if lowest < 0:
            return "a defender shows out"
        fate = "falls" if trick[0].is_ours else "appears"
        return f"{self._their_card(highest)} {fate if is_won else 'wins'}"

    def _ours(self, rank: int) -> str:
        return "low" if self._is_low(rank) else f"the {RANK_NAMES[rank]}"

    def _their_card(self, rank: int) -> str:
        """Name a defender's card, unless another would have been the same."""
        ours = self.hands[NORTH] | self.hands[SOUTH]
        equals = [r for r in ranks_in(self._theirs) if ours >> r << r == ours >> rank << rank]
        return f"the {RANK_NAMES[rank]}" if len(equals) == 1 else "a high card"


def capitalised(words: str) -> str:
    return words[0].upper() + words[1:]


def _mask(rank: int) -> int:
    return 1 << rank if rank >= 0 else 0


def _has_no_guess(north: int, south: int, theirs: int) -> bool:
    """Tell whether no finesse is left: the top cards are all equal, or are masters or worthless."""
    rounds = min(max(north.bit_count(), south.bit_count()), theirs.bit_count())
    top = ranks_in(north | south)[::-1][:rounds]
    beaten_by = {(theirs >> rank).bit_count() for rank in top}
    return len(beaten_by) <= 1 or beaten_by <= {0, theirs.bit_count()}
