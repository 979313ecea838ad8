"""A line of play in a player's words."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbntools.bridge.seats import LHO, PARTNER, RHO, clockwise, seat_name
from pbntools.core.words import listed
from pbntools.exact.suit_play.combination import LOWEST, Combination
from pbntools.exact.suit_play.lines import LineOfPlay, Sign, TrickPlan

RANK_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)


@dataclass(frozen=True)
class Wording:
    combination: Combination
    turned_by: int  # From the solver's seats to the table's.
    has_played: bool = False  # Whether a trick has begun, and awaits only a defender's card.

    def sentence(self, line: LineOfPlay) -> str:
        text = self._line(line, is_last=True)
        return f"{text[0].upper()}{text[1:]}."

    def main_line(self, line: LineOfPlay) -> str:
        """Write a line without its exceptions."""
        return self.sentence(_pruned(line))

    def _line(self, line: LineOfPlay, before: TrickPlan | None = None, *, is_last: bool) -> str:
        """Write a line. Branches stand in brackets after their trick, unless nothing follows."""
        if line.play is None:
            return "play from the top"
        is_repeated = line.play == before and not line.play.instead
        text = self._play(line.play) + (" again" if is_repeated else "")
        is_bare = is_last and not line.otherwise and len(line.branches) == 1
        branches = "; ".join(
            f"if {self._sign(sign, line.play)}, {'cover and ' if sign.is_covered else ''}"
            f"{'next ' if sign.is_lost is None else ''}{self._line(then, is_last=is_bare)}"
            for sign, then in line.branches
        )
        if branches:
            text += f"; {branches}" if is_bare else f" ({branches})"
        if line.otherwise is None:
            return text
        then = self._line(line.otherwise, line.play, is_last=is_last)
        is_cashing = line.play.kind == "cash" and not branches and not line.play.instead
        return f"{text}, then {then.removeprefix('cash ') if is_cashing else then}"

    def _play(self, play: TrickPlan) -> str:
        seat, opposite = self._seat(play.seat), self._seat(clockwise(play.seat, PARTNER))
        if play.kind in ("follow", "hold up") or play.lead is None:
            cards = [] if play.lead is None else [f"{_card(play.lead)} from {seat}"]
            text = f"play {listed([*cards, f'{_card(play.third)} from {opposite}'])}"
            text = "see what falls" if self.has_played else text
        elif play.kind in ("duck", "low"):
            text = f"{'duck a round' if play.kind == 'duck' else 'low'} from {seat}"
        elif play.kind == "unblock":
            text = f"lead {_card(play.lead)} and unblock {_card(play.third)}"
        elif play.lead == LOWEST:
            text = f"low to {_card(play.third)}"
        else:
            text = f"{play.kind} {_card(play.lead)}"
            text += f" to {_card(play.third)}" if play.third != LOWEST else ""
        answers = defaultdict(list)
        for second, third in play.instead:
            answers[third].append(second)
        who = self._seat(clockwise(play.seat, LHO))
        instead = [
            f"{_card(third)} if {who} plays {self._theirs(seconds)}"
            for third, seconds in answers.items()
        ]
        return f"{text} (but {' and '.join(instead)})" if instead else text

    def _sign(self, sign: Sign, play: TrickPlan) -> str:
        if sign.either:
            return f"either defender plays {self._theirs(sign.either)}"
        if sign.is_lost is not None:
            to = f" to {self._theirs(sign.fourth)}" if sign.fourth else ""
            whose = f"{self._seat(clockwise(play.seat, RHO))}'s"
            return f"it loses{to.replace(' the ', f' {whose} ', 1)}" if sign.is_lost else "it holds"
        return " and ".join(
            f"{self._seat(clockwise(play.seat, steps))} plays {self._theirs(cards)}"
            for steps, cards in ((LHO, sign.second), (RHO, sign.fourth))
            if cards
        )

    def _theirs(self, cards: Sequence[int]) -> str:
        """Name the defenders' cards, each of which stands for its whole run of equals."""
        lowest, *_ = runs = self.combination.runs
        is_low = lowest[0] in cards and lowest[-1] < RANK_NAMES.index("ten") and len(lowest) > 1
        named = [run for run in runs[is_low:] if run[0] in cards]
        names = [RANK_NAMES[rank] for run in reversed(named) for rank in reversed(run)]
        if not names:
            return "a small card"
        return "the " + listed([*names, "a small card"] if is_low else names, "or")

    def _seat(self, seat: int) -> str:
        return seat_name(clockwise(seat, self.turned_by))


def _pruned(line: LineOfPlay) -> LineOfPlay:
    return LineOfPlay(
        line.play and replace(line.play, instead=()), (), line.otherwise and _pruned(line.otherwise)
    )


def _card(card: int) -> str:
    return "low" if card == LOWEST else f"the {RANK_NAMES[card]}"
