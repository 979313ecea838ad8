"""Suit play done the plain way, card by card, and a reader that plays out a line from its words.

Nothing here is shared with the product. A layout is West's cards and East's, and ranks are numbers.
"""

import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb

RANKS = "23456789TJQKA"
NAMES = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
NAMES += ["jack", "queen", "king", "ace"]
NORTH, EAST, SOUTH, WEST = SEATS = "North", "East", "South", "West"
ORDER = {NORTH: (NORTH, EAST, SOUTH, WEST), SOUTH: (SOUTH, WEST, NORTH, EAST)}
NONE = -1
BRANCH = re.compile("(.*?), (?:cover and )?(?:next )?((?:cash|low|run|lead|duck|play) .*)")


def cards(text):
    return frozenset(RANKS.index(rank) for rank in text.strip("-"))


def deals(north, south, vacant=(13, 13)):
    """Each deal of the suit, as hands in the order of `SEATS`, with its chance."""
    missing = cards(RANKS) - cards(north + south)
    others = sum(vacant) - len(missing)
    return {
        (cards(north), missing - set(west), cards(south), frozenset(west)): Fraction(
            comb(others, vacant[0] - length), comb(sum(vacant), vacant[0])
        )
        for length in range(min(len(missing), vacant[0]) + 1)
        for west in combinations(missing, length)
        if comb(others, vacant[0] - length)
    }


def held(deal, seat, seen):
    return sorted(deal[SEATS.index(seat)] - {card for _, card in seen}) or [NONE]


def trick_of(seen):
    return seen[len(seen) - len(seen) % 4 :]


def turns(deal, seen):
    """Who may play next."""
    if trick := trick_of(seen):
        return [SEATS[(SEATS.index(trick[-1][0]) + 1) % 4]]
    return [seat for seat in (SOUTH, NORTH) if held(deal, seat, seen) != [NONE]]


def won(seen):
    tricks = [seen[first : first + 4] for first in range(0, len(seen), 4)]
    return sum(max(trick, key=lambda played: played[1])[0] in ORDER for trick in tricks)


def after(possible, seen, seat):
    """For each card that a defender can play, the deals on which he can."""
    plays = {card for deal in possible for card in held(deal, seat, seen)}
    return {card: tuple(d for d in possible if card in held(d, seat, seen)) for card in plays}


@cache
def every_result(possible, seen=()):
    """The tricks on each deal, for every strategy that no other is as good as on all of them."""
    if len(seen) == 4:
        left = tuple(tuple(hand - {card for _, card in seen} for hand in deal) for deal in possible)
        return [
            {deal: won(seen) + result[rest] for deal, rest in zip(possible, left, strict=True)}
            for result in every_result(left)
        ]
    if not (seats := turns(possible[0], seen)):
        return [dict.fromkeys(possible, 0)]
    if seats[0] in ORDER:
        plays = [(seat, card) for seat in seats for card in choices(possible[0], seat, seen)]
        return undominated([r for play in plays for r in every_result(possible, (*seen, play))])
    results = [dict.fromkeys(possible, 13)]
    for card, those in after(possible, seen, seats[0]).items():
        answers = every_result(those, (*seen, (seats[0], card)))
        results = undominated(
            [
                {d: min(t, new.get(d, t)) for d, t in old.items()}
                for old, new in product(results, answers)
            ]
        )
    return results


def undominated(results):
    kept = []
    for result in sorted(results, key=lambda result: -sum(result.values())):
        if not any(all(other[deal] >= t for deal, t in result.items()) for other in kept):
            kept.append(result)
    return kept


def choices(deal, seat, seen):
    """One of each sequence: enough for declarer, and for anyone when all the cards are known."""
    own, gone = held(deal, seat, seen), {card for _, card in seen[: len(seen) - len(seen) % 4]}
    live = sorted(set().union(*deal) - gone)
    return [c for c in own if c == own[0] or live[live.index(c) - 1] not in own]


def double_dummy(deal, seen):
    done = len(seen) - len(seen) % 4
    gone = {card for _, card in seen[:done]}
    return won(seen[:done]) + _to_come(tuple(hand - gone for hand in deal), seen[done:])


@cache
def _to_come(deal, trick):
    seats = turns(deal, trick)
    plays = [(seat, card) for seat in seats for card in choices(deal, seat, trick)]
    results = [double_dummy(deal, (*trick, play)) for play in plays]
    return (max if seats[0] in ORDER else min)(results) if seats else 0


def can_take(needed, seen):
    """Whether one strategy takes the tricks needed on each deal."""
    if any(double_dummy(deal, seen) < tricks for deal, tricks in needed.items()):
        return False
    deal = next(iter(needed))
    if len(needed) == 1 or not (seats := turns(deal, seen)):
        return True
    if seats[0] in ORDER:
        plays = ((seat, card) for seat in seats for card in choices(deal, seat, seen))
        return any(can_take(needed, (*seen, play)) for play in plays)
    return all(
        can_take({deal: needed[deal] for deal in those}, (*seen, (seats[0], card)))
        for card, those in after(needed, seen, seats[0]).items()
    )


def split_outside_brackets(text, separator):
    parts = [""]
    for piece in text.split(separator):
        if parts[-1].count("(") > parts[-1].count(")"):
            parts[-1] += separator + piece
        else:
            parts.append(piece)
    return parts[1:]


def parsed(text):
    """A line as its play, its branches and what follows otherwise."""
    first, *rest = split_outside_brackets(text, ", then ")
    play, *bare = split_outside_brackets(first, "; if ")
    if bare:
        return play, [BRANCH.fullmatch(text.removeprefix(f"{play}; if ")).groups()], None
    play, _, branches = first.partition(" (if ")
    following = re.sub("^the ", "cash the ", ", then ".join(rest)) if rest else None
    each = split_outside_brackets(branches[:-1], "; if ") if branches else []
    return play, [BRANCH.fullmatch(branch).groups() for branch in each], following


class Reader:
    """Plays a line on the deals that are possible, against every card that the defenders have."""

    def __init__(self, possible):
        self.possible = tuple(possible)
        north, east, south, west = self.possible[0]
        above = [card for card in north | south if card > min(east | west, default=13)]
        self.small = {card for card in east | west if card < min(above, default=13)}

    def tricks(self, sentence, seen=()):
        return self.line(sentence[0].lower() + sentence[1:-1], self.possible, seen)

    def named(self, text):
        small = self.small if "a small card" in text else set()
        return small | {NAMES.index(word) for word in re.findall(r"\w+", text) if word in NAMES}

    def marked(self, possible, seen):
        """The result if no guess is left."""
        best = {deal: double_dummy(deal, seen) for deal in possible}
        return best if can_take(best, seen) else None

    def line(self, text, possible, seen):
        if seen and (result := self.marked(possible, seen)):
            return result
        if not turns(possible[0], seen):
            return dict.fromkeys(possible, won(seen))
        assert text is not None, f"The line is silent at a guess: {seen}"
        if text == "play from the top":
            top = max(max(held(possible[0], seat, seen)) for seat in ORDER)
            text = f"lead the {NAMES[top]}, then play from the top"
        play, *_ = line = parsed(text)
        seat, lead, third = self.plan(
            play.removesuffix(" again").partition(" (but ")[0], possible[0], seen
        )
        assert lead in held(possible[0], seat, seen)
        seen, (_, second_seat, _, _) = (*seen, (seat, lead)), ORDER[seat]
        return worst(
            self.third_hand(line, third, those, (*seen, (second_seat, card)))
            for card, those in after(possible, seen, second_seat).items()
        )

    def plan(self, play, deal, seen):
        """Who leads which card, and the card that is meant for third hand."""
        if seat := re.fullmatch("(?:duck a round|low) from (.*)", play):
            return seat[1], held(deal, seat[1], seen)[0], None
        first, *second = (NAMES.index(name) for name in re.findall(r"the (\w+)", play))
        holder, other = (NORTH, SOUTH) if first in deal[0] else (SOUTH, NORTH)
        if play.startswith("low to"):
            return other, held(deal, other, seen)[0], first
        return holder, first, second[0] if second else held(deal, other, seen)[0]

    def third_hand(self, line, meant, possible, seen):
        if result := self.marked(possible, seen):
            return result
        (play, branches, otherwise), ((leader, lead), (_, second)) = line, seen[-2:]
        _, _, seat, last = ORDER[leader]
        own = held(possible[0], seat, seen)
        card = own[0] if meant is None else meant
        if meant is not None and second > max(lead, meant):
            card = next((card for card in own if card > second), own[0])
        for instead in filter(None, play.partition(" (but ")[2].split(" and ")):
            answer, _, when = instead.partition(" if ")
            if second in self.named(when):
                card = min(self.named(answer), default=own[0])
        assert card in own
        results, is_meant = [], not card > second > max(lead, NONE if meant is None else meant)
        for fourth, those in after(possible, (*seen, (seat, card)), last).items():
            trick = (*seen[-2:], (seat, card), (last, fourth))
            text = next(
                (then for sign, then in branches if self.shows(sign, trick, is_meant)), otherwise
            )
            results.append(self.line(text, those, (*seen[:-2], *trick)))
        return worst(results)

    def shows(self, sign, trick, is_meant):
        if sign.startswith("it "):
            is_card = " to " not in sign or trick[3][1] in self.named(sign)
            return won(trick) == (sign == "it holds") and is_card and is_meant
        return all(
            any(
                card in self.named(part) and part.startswith((seat, "either"))
                for seat, card in trick[1::2]
            )
            for part in sign.split(" and ")
        )


def worst(results):
    tricks = {}
    for result in results:
        tricks |= {deal: min(made, tricks.get(deal, made)) for deal, made in result.items()}
    return tricks
